//! Chromium on a local file, driven through the pipe of its DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];
/// Chromium takes the protocol on descriptors 3 and 4, and does not start as root with its sandbox.
const START: &str =
    r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"; exec chromium "$@" 3<&0 4>&1 >/dev/null"#;

/// One tab. Any error of the page, and any request that its policy blocks, fails the test.
pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    scratch: tempfile::TempDir,
}

/// Chromium with a new profile in `scratch`, ready for more arguments.
pub fn chromium(scratch: &Path) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", START, "sh"]).args(FLAGS);
    command.arg(format!("--user-data-dir={}", scratch.join("profile").display()));
    command
}

impl Browser {
    /// Opens `page` in a window of this `width`.
    pub fn open(page: &Path, width: u32) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let mut command = chromium(scratch.path());
        command
            .arg("--remote-debugging-pipe")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = command.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: Value::Null, calls: 0, scratch };

        let downloads = json!({"behavior": "allow", "downloadPath": browser.downloads()});
        browser.call("Browser.setDownloadBehavior", downloads);
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached =
            browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = attached["sessionId"].clone();
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        let screen = json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.visit(page);
        browser
    }

    fn downloads(&self) -> PathBuf {
        self.scratch.path().join("downloads")
    }

    fn try_call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let reply: Value = serde_json::from_slice(&bytes).unwrap();
            let is_fault =
                reply["method"] == "Runtime.exceptionThrown" || reply["params"]["entry"]["level"] == "error";
            assert!(!is_fault, "{reply}");
            if reply["id"] == self.calls {
                return reply;
            }
        }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.try_call(method, params);
        assert!(
            reply["error"].is_null() && reply["result"]["exceptionDetails"].is_null(),
            "{method}: {reply}"
        );
        reply["result"].take()
    }

    /// The value of a JavaScript `expression`, in which `$` and `$$` find one element and all.
    pub fn eval(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", evaluation(expression))["result"]["value"].take()
    }

    /// Waits until `condition` is true. While the tab changes its page, it cannot be asked.
    pub fn wait_for(&mut self, condition: &str) {
        patiently(condition, || {
            self.try_call("Runtime.evaluate", evaluation(condition))["result"]["result"]["value"] == true
        });
    }

    pub fn visit(&mut self, page: &Path) {
        self.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        self.wait_until_at(page);
    }

    pub fn wait_until_at(&mut self, page: &Path) {
        self.wait_for(&format!(
            "location.pathname === {} && document.readyState === 'complete'",
            json!(page)
        ));
    }

    /// Clicks with the mouse at `point`, an expression with `x` and `y` in the window.
    pub fn click_at(&mut self, point: &str) {
        let point = self.eval(&format!("const {{ x, y }} = {point}; ({{ x, y }})"));
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": point["x"], "y": point["y"], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str) {
        let element = format!("$({})", json!(selector));
        self.eval(&format!("{element}.scrollIntoView({{ block: 'center', inline: 'center' }})"));
        self.click_at(&format!("(box => ({{ x: box.x + box.width / 2, y: box.y + box.height / 2 }}))({element}.getBoundingClientRect())"));
    }

    pub fn type_into(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Picks the option with this `text` in a menu.
    pub fn choose(&mut self, selector: &str, text: &str) {
        self.eval(&format!(
            "const menu = $({}); [...menu.options].find(option => option.text === {}).selected = true;
             menu.dispatchEvent(new Event('change', {{ bubbles: true }}))",
            json!(selector),
            json!(text)
        ));
    }

    /// The text of each element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let texts = self.eval(&format!("$$({}).map(element => element.textContent)", json!(selector)));
        serde_json::from_value(texts).unwrap()
    }

    /// Clicks a figure's button for this `extension`, and gives the file that it saves.
    pub fn save(&mut self, figure: &str, extension: &str) -> String {
        self.click(&format!("#{figure} [data-extension={extension}]"));
        let path = self.downloads().join(format!("{figure}.{extension}"));
        patiently("the download", || path.metadata().is_ok_and(|file| file.len() > 0));
        let text = std::fs::read_to_string(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        text
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe closes, which waiting does first.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}

fn evaluation(expression: &str) -> Value {
    json!({"expression": format!("{{ {expression} }}"), "returnByValue": true, "includeCommandLineAPI": true})
}

/// The limit only ends a test that would hang.
fn patiently(what: &str, mut has_happened: impl FnMut() -> bool) {
    for _ in 0..2400 {
        if has_happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("waited in vain for {what}");
}
