//! A running `tickfit open`, and a browser on it.

use crate::chromium::Chromium;
use crate::sandbox::{Sandbox, TICKFIT};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

/// The page has its answer.
pub const ANSWERED: &str = "$('#answer .answer') && !$('.busy')";

pub struct Served {
    pub child: Child,
    pub address: String,
}

impl Served {
    /// `arguments` have spaces between.
    pub fn new(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(TICKFIT);
        command.args(["open", "--no-browser"]).args(arguments.split_whitespace()).env("TMPDIR", sandbox.path(""));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address }
    }

    /// Once its first question has been answered.
    pub fn page(&self, sandbox: &Sandbox) -> Chromium {
        let mut page = Chromium::new(sandbox, 1280);
        page.go(&self.address);
        page.until(ANSWERED);
        page
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
