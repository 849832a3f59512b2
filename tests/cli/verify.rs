//! `tickfit verify`, as a test runner.

use crate::sandbox::{COUNTS, Sandbox};

const CLAIM: &str = "[[claim]]\nperiod_ms = 24\n";

#[test]
fn the_shipped_claims_hold_and_each_kind_of_failure_has_its_exit_code() {
    let sandbox = Sandbox::with_recordings();
    let summary = sandbox.run("tickfit verify recordings").exits(0).stdout;
    assert!(summary.contains("23 claims in 12 folders: 23 as expected, 0 not"), "{summary}");
    let index = sandbox.read("reports/index.html");
    for name in ["browser-24ms", "doom-armor", "dothack-fast", "ff8-slow", "ragnarok-counts", "walker"] {
        assert!(index.contains(&format!("href=\"{name}/index.html\"")));
        assert!(sandbox.path(format!("reports/{name}/index.html")).is_file());
    }

    let file = "recordings/ragnarok-counts/capture.toml";
    sandbox.write(file, sandbox.read(file).replacen("\"refuted\"", "\"confirmed\"", 1));
    let summary = sandbox.run("tickfit verify recordings --no-report").exits(1).stdout;
    assert!(summary.contains("25 ms: refuted, but expected to be confirmed"), "{summary}");

    std::fs::remove_file(sandbox.path("recordings/doom-armor/armor.mp4")).unwrap();
    let ran = sandbox.run("tickfit verify recordings --json --junit junit.xml --out again").exits(2);
    assert!(ran.stderr.contains("armor.mp4"));
    assert_eq!(["passed", "failed", "errors"].map(|key| ran.json()[key].as_u64().unwrap()), [20, 1, 1]);
    assert!(sandbox.path("again/ff8-slow/index.html").is_file());
    let junit = sandbox.read("junit.xml");
    assert_eq!(["<testcase ", "<failure ", "<error "].map(|tag| junit.matches(tag).count()), [22, 1, 1]);
    let seconds = |case: &str| case.split_once('>')?.0.split_once(" time=\"")?.1.split_once('"')?.0.parse::<f64>().ok();
    assert!(junit.split("<testcase ").skip(1).all(|case| seconds(case).is_some()), "{junit}");
}

#[test]
fn folders_of_one_name_get_a_report_each_and_none_is_run_twice() {
    let sandbox = Sandbox::new();
    for folder in ["a/idle", "b/idle"] {
        sandbox.write(format!("{folder}/counts.csv"), COUNTS).write(format!("{folder}/capture.toml"), CLAIM);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", sandbox.path("a/idle/loop")).unwrap();
    assert_eq!(sandbox.run("tickfit verify a b a/idle --json").exits(0).json()["passed"], 2);
    for report in ["idle", "idle-2"] {
        assert!(sandbox.read(&format!("reports/{report}/index.html")).contains("tickfit analyze idle"));
    }
}

#[test]
fn a_folder_with_nothing_to_verify_is_an_error_and_not_a_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.md", "nothing");
    sandbox.run("tickfit verify empty").refuses(&["empty", "no capture.toml"]);
    sandbox.run("tickfit verify absent").refuses(&["absent", "no such"]);
    assert!(!sandbox.path("reports").exists());
}

#[test]
fn a_run_that_checked_no_claim_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a/counts.csv", COUNTS).write("a/capture.toml", "title = 'bare'");
    sandbox.run("tickfit verify a").refuses(&["no claim", "[[claim]]"]);
    sandbox.write("a/capture.toml", CLAIM);
    assert_eq!(sandbox.run("tickfit verify a").exits(0).stderr, "");
}

#[test]
fn junit_replaces_its_own_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("a/counts.csv", COUNTS).write("a/capture.toml", CLAIM).write("pom.xml", "<project/>");
    sandbox.run("tickfit verify a --junit out.xml && tickfit verify a --junit out.xml").exits(0);
    sandbox.run("tickfit verify a --junit pom.xml").refuses(&["pom.xml", "did not write"]);
    assert_eq!(sandbox.read("pom.xml"), "<project/>");
}
