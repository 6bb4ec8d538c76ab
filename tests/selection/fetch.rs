//! Downloading scenarios, from a server on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use super::fixture::Toy;
use crate::support::{Expect, Trial, tests};

pub fn tests() -> Vec<Trial> {
    tests![a_name_is_downloaded_once, a_broken_download_leaves_nothing, a_local_folder_comes_first]
}

/// Serves the toy scenario as SAT12-ALL, with the last `withheld` bytes of each ARFF file missing.
fn serve(toy: &Toy, withheld: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, folder) = (format!("http://{}", listener.local_addr().unwrap()), toy.path("toy"));
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let file = head[0].split(' ').nth(1).and_then(|path| path.strip_prefix("/SAT12-ALL/"));
            let (status, body) = file
                .and_then(|file| std::fs::read(folder.join(file)).ok())
                .map_or((404, Vec::new()), |body| (200, body));
            let sent = body.len().saturating_sub(if head[0].contains(".arff") { withheld } else { 0 });
            let _ = write!(
                stream,
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&body[..sent]);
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
    let address = serve(&toy, 0);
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
    assert!(against(&toy, &serve(&toy, 30), "fetch SAT12-ALL").fails().contains("algorithm_runs.arff"));
    assert_eq!(toy.path("cache/aslib").read_dir().unwrap().count(), 0);
}

fn a_local_folder_comes_first() {
    let toy = Toy::new();
    let address = serve(&toy, 30);
    std::fs::create_dir(toy.path("mine")).unwrap();
    std::fs::rename(toy.path("toy"), toy.path("mine/SAT12-ALL")).unwrap();
    assert_eq!(
        against(&toy, &address, "evaluate SAT12-ALL --json").env("SOLVEFOLIO_ASLIB", "mine").json()["instances"],
        40
    );
}
