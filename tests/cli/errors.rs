//! Bad input gets exit 2, and a message with the file, the cause and the remedy.

use crate::sandbox::{COUNTS, Sandbox};

/// Word for word. `TRYCMD=dump` writes what is printed now, under dump/.
#[test]
fn the_transcripts_of_messages_are_what_is_printed() {
    let sandbox = Sandbox::with_recordings();
    sandbox
        .write("messages.in/empty.mp4", "")
        .write("messages.in/words.mp4", "not a video ".repeat(100))
        .write("messages.in/other.csv", "a,b\n1,2\n");
    sandbox.write("messages.in/counts.csv", COUNTS).write("messages.md", include_str!("messages.md"));
    // trycmd runs a transcript in the folder of the same name.
    std::fs::rename(sandbox.path("recordings"), sandbox.path("messages.in/recordings")).unwrap();
    trycmd::TestCases::new()
        .env("TICKFIT_CACHE_DIR", sandbox.path("cache").to_str().unwrap())
        .case(sandbox.path("messages.md"))
        .run();
    assert!(!sandbox.path("messages.in/reports").exists());
}

#[test]
fn a_pipe_named_by_a_capture_folder_is_refused_without_waiting_for_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a/counts.csv", COUNTS).run("mkdir b && mkfifo a/pipe a/pipe.csv b/capture.toml").exits(0);
    for toml in [
        "[[recording]]\npath = 'pipe'",
        "[[recording]]\npath = 'pipe.csv'",
        "[[recording]]\npath = 'counts.csv'\nact = 'pipe'",
        "[[claim]]\nmodel = { engine = 'ff8', file = 'pipe', animation = 0 }",
    ] {
        sandbox.write("a/capture.toml", toml).run("timeout 60 tickfit analyze a").refuses(&["a/pipe"]);
    }
    sandbox.run("timeout 60 tickfit verify b").refuses(&["capture.toml", "pipe or a device"]);
}

#[test]
fn files_past_the_limits_are_refused_unread() {
    let sandbox = Sandbox::new();
    for name in ["huge.csv", "capture.toml"] {
        std::fs::File::create(sandbox.path(name)).unwrap().set_len(1 << 30).unwrap();
        sandbox.run(&format!("tickfit analyze {name}")).refuses(&[name, "over the limit"]);
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_the_report_is_still_written() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.write("counts.csv", COUNTS).command(crate::sandbox::TICKFIT);
    let output = command.args(["analyze", "counts.csv"]).stdout(writer).output().unwrap();
    assert_eq!(crate::sandbox::Ran::from(output).exits(0).stderr, "");
    assert!(sandbox.path("reports/counts/index.html").is_file());
}

#[test]
fn stdin_that_is_no_csv_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("true | tickfit analyze -").refuses(&["stdin", "nothing came in"]);
    sandbox.run("echo 'a,b' | tickfit analyze -").refuses(&["stdin", "ticks and frames"]);
    sandbox.run("echo 'a,b' | tickfit analyze - -").refuses(&["only once"]);
    sandbox.run("yes | tickfit analyze -").refuses(&["stdin", "over the limit"]);
}
