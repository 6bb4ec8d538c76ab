//! Downloading scenarios, from a server on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::Duration;

use solvefolio::library::Library;

use super::fixture::Toy;
use crate::support::{Expect, Need, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![
        a_name_is_downloaded_once,
        a_broken_download_leaves_nothing,
        a_local_folder_comes_first,
        a_busy_or_silent_server_is_asked_again,
        the_users_certificates_are_trusted: [Need::Program("openssl"), Need::Python("ssl")],
    ]
}

/// What the server does with a request.
#[derive(Clone, Copy)]
enum Reply {
    Whole,
    Busy,
    /// It hangs up before the last bytes.
    Cut,
    /// It never sends the last bytes.
    Stalled,
}

/// Serves the toy scenario as SAT12-ALL. The first requests for an ARFF file get the `replies`, and all
/// later ones the last of them.
fn serve(toy: &Toy, replies: &'static [Reply]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let folder = toy.path("toy");
    std::thread::spawn(move || {
        let mut replies = replies.iter().chain(std::iter::repeat(&replies[replies.len() - 1]));
        let mut stalled = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { continue };
            let body =
                path.strip_prefix("/SAT12-ALL/").and_then(|file| std::fs::read(folder.join(file)).ok());
            let reply = if path.ends_with(".arff") { *replies.next().unwrap() } else { Reply::Whole };
            let (status, body) = match (reply, body) {
                (Reply::Busy, _) => (503, Vec::new()),
                (_, None) => (404, Vec::new()),
                (_, Some(body)) => (200, body),
            };
            let withheld = if matches!(reply, Reply::Whole) { 0 } else { 30 };
            let _ = write!(
                stream,
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&body[..body.len().saturating_sub(withheld)]);
            stalled.extend(matches!(reply, Reply::Stalled).then_some(stream));
        }
    });
    address
}

fn against(toy: &Toy, address: &str, arguments: &str) -> Command {
    let mut command = toy.run(arguments);
    command.env("SOLVEFOLIO_ASLIB_URL", address).env("NO_PROXY", "127.0.0.1");
    command
}

fn a_name_is_downloaded_once() {
    let toy = Toy::new();
    let address = serve(&toy, &[Reply::Whole]);
    assert_eq!(against(&toy, &address, "evaluate SAT12-ALL --json").json()["instances"], 40);
    std::fs::remove_dir_all(toy.path("toy")).unwrap();
    assert_eq!(
        against(&toy, &address, "fetch SAT12-ALL").succeeds().trim(),
        toy.path("cache/aslib/SAT12-ALL").to_str().unwrap()
    );
    assert!(against(&toy, &address, "fetch SAT12-AL").fails().contains("did you mean 'SAT12-ALL'?"));
    assert!(against(&toy, &address, "fetch ../up").fails().contains("unknown"));
}

fn a_broken_download_leaves_nothing() {
    let toy = Toy::new();
    assert!(
        against(&toy, &serve(&toy, &[Reply::Cut]), "fetch SAT12-ALL").fails().contains("algorithm_runs.arff")
    );
    assert_eq!(toy.path("cache/aslib").read_dir().unwrap().count(), 0);
}

fn a_local_folder_comes_first() {
    let toy = Toy::new();
    let address = serve(&toy, &[Reply::Cut]);
    std::fs::create_dir(toy.path("mine")).unwrap();
    std::fs::rename(toy.path("toy"), toy.path("mine/SAT12-ALL")).unwrap();
    assert_eq!(
        against(&toy, &address, "evaluate SAT12-ALL --json").env("SOLVEFOLIO_ASLIB", "mine").json()["instances"],
        40
    );
}

fn a_busy_or_silent_server_is_asked_again() {
    let toy = Toy::new();
    let library = Library {
        local: None,
        cache: toy.path("cache"),
        address: serve(&toy, &[Reply::Busy, Reply::Stalled, Reply::Whole]),
        patience: Duration::from_secs(2),
        ..Library::from_env()
    };
    library.fetch("SAT12-ALL", &|_| ControlFlow::Continue(())).unwrap();
    assert_eq!(toy.read("cache/SAT12-ALL/algorithm_runs.arff"), toy.read("toy/algorithm_runs.arff"));
}

fn the_users_certificates_are_trusted() {
    const SERVER: &str = "
import http.server as h, ssl, sys, threading
server = h.HTTPServer(('127.0.0.1', 0), h.SimpleHTTPRequestHandler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain('cert.pem', 'key.pem')
server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
print(server.server_port, flush=True)
sys.stdin.read()
";
    let toy = Toy::new();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    Command::new("openssl").args(request.split(' ')).current_dir(toy.path("")).succeeds();
    let mut python = Command::new("python3");
    python.args(["-c", SERVER]).current_dir(toy.path("")).stderr(Stdio::null());
    let mut server = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let fetch = || against(&toy, &format!("https://127.0.0.1:{port}"), "fetch toy");
    assert!(fetch().fails().contains("certificate"));
    fetch().env("SSL_CERT_FILE", "cert.pem").succeeds();
    // Waiting closes its input, at which it ends.
    server.wait().unwrap();
}
