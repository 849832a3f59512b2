//! Drives headless Chromium over its debugging pipe. It is found on PATH, or named by the CHROMIUM variable.

use crate::sandbox::Sandbox;
use base64::Engine;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

const LAUNCH: &str = r#"
    [ "$(id -u)" != 0 ] || root=--no-sandbox
    exec "${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome)}" $root \
        --headless --disable-gpu --disable-quic --no-first-run --disable-sync --disable-background-networking \
        --disable-component-update --user-data-dir=profile --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1 </dev/null
"#;

pub struct Chromium {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
}

impl Chromium {
    pub fn new(sandbox: &Sandbox, width: u32) -> Self {
        let mut child =
            sandbox.command("bash").args(["-c", LAUNCH]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut browser = Self { replies: BufReader::new(child.stdout.take().unwrap()), child, session: Value::Null };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = attached["sessionId"].clone();
        browser.call("Page.enable", json!({}));
        browser.call("Runtime.enable", json!({}));
        browser.resize(width);
        browser
    }

    pub fn resize(&mut self, width: u32) {
        self.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false}),
        );
    }

    /// A script of the page that throws fails the test.
    fn next(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "these tests need Chromium, which `make test` installs");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(message["method"] != "Runtime.exceptionThrown" && message["error"].is_null(), "{message}");
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn send(&mut self, method: &str, params: Value) {
        let mut message = json!({"id": 1, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{message}\0").unwrap();
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        self.next(|message| message["id"] == 1)["result"].take()
    }

    pub fn go(&mut self, address: &str) {
        self.call("Page.navigate", json!({"url": address}));
        self.next(|message| message["method"] == "Page.loadEventFired");
    }

    /// The value of a script, in which `$` finds an element.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> Value {
        let expression = format!("{{ const $ = selector => document.querySelector(selector); {script} }}");
        let mut ran = self
            .call("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true, "returnByValue": true}));
        assert!(ran["exceptionDetails"].is_null(), "{script}: {ran}");
        ran["result"]["value"].take()
    }

    /// Waits for an expression to be true. The limit is only there to end a hang.
    #[track_caller]
    pub fn until(&mut self, holds: &str) {
        let waited = self.run(&format!(
            "(async () => {{
                for (const end = Date.now() + 120000; Date.now() < end; await new Promise(go => setTimeout(go, 4))) {{
                    if ({holds}) return true;
                }}
                return document.body.innerText;
            }})()"
        ));
        assert_eq!(waited, true, "{holds}");
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.run(&format!("$('{selector}').innerText")).as_str().unwrap().to_owned()
    }

    /// Presses at one place and lets go at another, each a share of the way across and down an element.
    pub fn drag(&mut self, selector: &str, from: [f64; 2], to: [f64; 2]) {
        let place = self.run(&format!(
            "$('{selector}').scrollIntoView({{block: 'nearest'}}); const box = $('{selector}').getBoundingClientRect(); [box.x, box.y, box.width, box.height]"
        ));
        let along = |share: [f64; 2], axis: usize| {
            place[axis].as_f64().unwrap() + share[axis] * place[axis + 2].as_f64().unwrap()
        };
        for (kind, at, buttons) in [("mousePressed", from, 1), ("mouseMoved", to, 1), ("mouseReleased", to, 0)] {
            let event = json!({"type": kind, "x": along(at, 0), "y": along(at, 1), "button": "left", "buttons": buttons, "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.drag(selector, [0.5; 2], [0.5; 2]);
    }

    pub fn press(&mut self, key: &str) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({"type": kind, "key": key}));
        }
    }

    pub fn type_in(&mut self, selector: &str, text: &str) {
        self.click(selector);
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn choose(&mut self, selector: &str, files: &[&Path]) {
        let input =
            self.call("Runtime.evaluate", json!({"expression": format!("document.querySelector('{selector}')")}));
        self.call("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": files}));
    }

    /// With TICKFIT_KEEP set, saves the page there in each theme, wide and narrow, to be looked at.
    pub fn keep_pictures(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("TICKFIT_KEEP") else { return };
        std::fs::create_dir_all(&folder).unwrap();
        for (theme, width) in [("dark", 400), ("light", 400), ("dark", 1280), ("light", 1280)] {
            self.call(
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": theme}]}),
            );
            self.resize(width);
            self.run("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))");
            let taken = self.call("Page.captureScreenshot", json!({"captureBeyondViewport": true}));
            let png = base64::prelude::BASE64_STANDARD.decode(taken["data"].as_str().unwrap()).unwrap();
            std::fs::write(Path::new(&folder).join(format!("{name}-{theme}-{width}.png")), png).unwrap();
        }
    }
}

impl Drop for Chromium {
    /// It ends when its pipe is closed.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let _ = self.child.wait();
    }
}
