//! Times the workbench in a browser, from what a user does to what is then on screen. Prints a Markdown table.
#![allow(dead_code, reason = "the tests and the speed benchmark use the rest of these modules")]

#[path = "../cli/chromium.rs"]
mod chromium;
mod footage;
#[path = "../cli/sandbox.rs"]
mod sandbox;
#[path = "../cli/served.rs"]
mod served;
#[path = "../support/mod.rs"]
mod support;

use chromium::Chromium;
use served::{ANSWERED, Served};
use statrs::statistics::{Data, OrderStatistics};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

fn millis(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

/// Prints a row, and returns whether the median meets the target.
fn judge(name: &str, target: f64, times: Vec<f64>) -> bool {
    let mut times = Data::new(times);
    let (median, worst) = (times.median(), times.quantile(1.0));
    println!("| {name} | {target} | {median:.0} | {worst:.0} |");
    median <= target
}

fn main() -> ExitCode {
    let (folder, sandbox) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed"), sandbox::Sandbox::new());
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::copy(folder.join(footage::still(&folder, 60)), sandbox.path("clip.mp4")).unwrap();
    let (mut page, mut served) = (Chromium::new(&sandbox, 1280), None);
    let first = Vec::from_iter((0..5).map(|_| {
        served = None;
        millis(|| {
            page.go(&served.insert(Served::new(&sandbox, "clip.mp4 --no-cache")).address);
            page.until("$('#clock').value");
        })
    }));
    page.until(ANSWERED);
    let mut steps = |key: &str, frames: Vec<u32>| {
        Vec::from_iter(frames.into_iter().map(|frame| {
            millis(|| {
                page.press(key);
                page.until(&format!("$('#clock').value.startsWith('frame {frame} ')"));
            })
        }))
    };
    let (forward, back) = (steps(".", (1..=200).collect()), steps(",", (100..200).rev().collect()));
    let clicks = Vec::from_iter((0..5).map(|nth| {
        let at = [footage::REGION[0] + 20 + 3 * nth, footage::REGION[1] + 24];
        let (at, before) = ([f64::from(at[0]) / 1920.0, f64::from(at[1]) / 1080.0], page.text("#command"));
        let time = millis(|| {
            page.drag("canvas", at, at);
            page.until(&format!("$('#command').innerText !== {before:?}"));
        });
        assert_eq!(page.run("document.querySelectorAll('.poses img').length"), 4);
        time
    }));

    println!("| The workbench on 60 s of 1080p60 | Target, ms | Median | Slowest |\n|---|--:|--:|--:|");
    let passed = judge("From the command to the first picture", 1000.0, first)
        & judge("A step forward", 50.0, forward)
        & judge("A step back", 50.0, back)
        & judge("From a click to its answer, once scanned", 500.0, clicks);
    ExitCode::from(u8::from(!passed))
}
