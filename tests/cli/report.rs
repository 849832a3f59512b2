//! What a report holds, and what writing one must never do.

use crate::sandbox::{COUNTS, Sandbox, events, files_under};

#[test]
fn a_report_has_every_plot_twice_and_is_the_same_wherever_it_is_made() {
    let reports = [Sandbox::with_recordings(), Sandbox::with_recordings()].map(|sandbox| {
        let printed = sandbox.run("tickfit analyze recordings/doom-armor --json").exits(0).stdout;
        assert_eq!(sandbox.read("reports/doom-armor/result.json"), printed);
        let page = sandbox.read("reports/doom-armor/index.html");
        let hash = blake3::hash(&std::fs::read(sandbox.path("recordings/doom-armor/armor.mp4")).unwrap());
        for expected in [hash.to_hex().as_str(), env!("CARGO_PKG_VERSION"), "--region 180,264,66,43 --ticks 6,7"] {
            assert!(page.contains(expected), "{expected}");
        }
        assert_eq!(page.matches(" src=\"").count(), page.matches(" src=\"data:").count());

        let mut first = files_under(&sandbox.path("reports/doom-armor"));
        assert!(first.remove(std::path::Path::new(".tickfit-input")).is_some());
        sandbox.run("tickfit analyze recordings/doom-armor --out cached").exits(0);
        assert!(first == files_under(&sandbox.path("cached")), "a rerun from the cache differs");
        first
    });
    assert!(reports[0] == reports[1]);
    let file = |name: String| &reports[0][std::path::Path::new(&name)];
    assert!(file("events.csv".into()).starts_with(b"time_ms,after_ms,step,frame,pose,run\n"));
    for plot in ["divergence", "elimination", "holds", "detector"] {
        assert!(file(format!("{plot}.svg")).starts_with(b"<svg "));
        assert!(image::load_from_memory(file(format!("{plot}.png"))).unwrap().width() > 1000);
    }
}

#[test]
fn names_and_notes_stay_text() {
    let sandbox = Sandbox::new();
    let hostile = r#""<b id=x>&\u001b[2J\u0000]]>""#;
    let toml = format!("title = {hostile}\nnote = {hostile}\n[[claim]]\nname = {hostile}\nperiod_ms = 25\n");
    sandbox.write("a/<b id=x>.csv", COUNTS).write("a/capture.toml", toml);
    let printed = sandbox.run("tickfit analyze a; tickfit verify a --junit reports/junit.xml").exits(1).stdout;
    assert!(printed.contains("<b id=x>&") && !printed.contains(['\x1b', '\0']));
    for (path, contents) in files_under(&sandbox.path("reports")) {
        if path.extension().is_some_and(|kind| kind == "html" || kind == "svg" || kind == "xml") {
            let text = String::from_utf8(contents).unwrap();
            assert!(!text.contains("<b id=x>") && !text.contains(['\x1b', '\0']), "{}", path.display());
        }
    }
}

#[test]
fn a_report_never_replaces_a_stranger_s_file_or_its_own_input() {
    let sandbox = Sandbox::new();
    sandbox.write("idle.csv", events(960.0, 30)).write("site/index.html", "mine");
    sandbox.run("tickfit analyze idle.csv --out site").refuses(&["index.html", "did not write"]);
    assert_eq!(files_under(&sandbox.path("site")).into_values().collect::<Vec<_>>(), [b"mine"]);

    sandbox.run("tickfit analyze idle.csv --out out").exits(0);
    sandbox.run("tickfit analyze out/events.csv --to 9 --out out").refuses(&["events.csv", "replace this input"]);

    sandbox.run("mkdir reports elsewhere && ln -s ../elsewhere reports/idle").exits(0);
    sandbox.run("tickfit analyze idle.csv").refuses(&["reports/idle", "link"]);
    assert!(files_under(&sandbox.path("elsewhere")).is_empty());
}

#[test]
fn a_write_that_fails_leaves_the_last_report_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("counts.csv", COUNTS).run("tickfit analyze counts.csv --claim 24").exits(0);
    let before = files_under(&sandbox.path("reports"));
    // A limit on file size fails a write part-way, as a full disk does.
    sandbox.run("trap '' XFSZ; ulimit -f 16; tickfit analyze counts.csv --claim 25").refuses(&["cannot be written"]);
    assert!(before == files_under(&sandbox.path("reports")));
}

#[test]
fn what_is_set_aside_is_counted_and_marked() {
    let sandbox = Sandbox::new();
    let mut rows: Vec<String> = events(960.0, 60).lines().map(str::to_owned).collect();
    rows[30] = format!("{},2", 30 * 960 + 300);
    let summary = sandbox
        .write("late.csv", rows.join("\n"))
        .run("tickfit analyze late.csv --ticks 40 --claim 24")
        .exits(0)
        .stdout;
    assert!(summary.contains("1 late change (at 29.1 s)"), "{summary}");
    for plot in ["divergence", "detector"] {
        let svg = sandbox.read(&format!("reports/late/{plot}.svg"));
        let rings = svg.lines().filter(|line| line.starts_with("<circle") && line.contains("fill=\"none\"")).count();
        assert!(svg.contains("change set aside") && rings >= 2, "{plot} has {rings} rings, the legend's included");
    }
}

#[test]
fn a_page_of_100_000_changes_stays_small() {
    let sandbox = Sandbox::new();
    sandbox
        .write("long.csv", events(96.0, 100_000))
        .run("tickfit analyze long.csv --ticks 4 --claim 24 --claim 25")
        .exits(0);
    let files = files_under(&sandbox.path("reports/long"));
    let is_data = |path: &std::path::Path| path.ends_with("result.json") || path.ends_with("events.csv");
    let size: usize = files.iter().filter(|(path, _)| !is_data(path)).map(|(_, contents)| contents.len()).sum();
    assert!(size < 5_000_000, "{size} bytes");
}

/// Runs `line` where the only browser is one that notes its page, and gives that page.
#[cfg(target_os = "linux")]
fn opened_by(sandbox: &Sandbox, line: &str) -> std::path::PathBuf {
    sandbox.write("bin/xdg-open", "#!/bin/sh\nprintf %s \"$1\" >opened\n").write("opened", "");
    let wait = "timeout 60 sh -c 'until [ -s opened ]; do sleep 0.1; done'";
    sandbox.run(&format!("chmod +x bin/xdg-open && PATH=$PWD/bin:$PATH {line} && {wait}")).exits(0);
    sandbox.read("opened").into()
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_is_opened_on_request_and_after_a_drop() {
    let sandbox = Sandbox::new();
    sandbox.write("a/log.csv", crate::sandbox::events(960.0, 30));
    sandbox.write("a/capture.toml", "[[claim]]\nloop_ms = 4000\nexpect = 'refuted'");
    for (line, page) in [
        ("tickfit analyze a/log.csv --open --json", "reports/log/index.html"),
        ("tickfit compare a/log.csv a/log.csv --open", "reports/log-vs-log/index.html"),
        ("tickfit verify a --open", "reports/index.html"),
        ("tickfit \"$PWD/a/log.csv\"", "a/reports/log/index.html"),
    ] {
        assert_eq!(opened_by(&sandbox, line), sandbox.path(page).canonicalize().unwrap());
    }
    let without_a_browser = sandbox.run("t=$(command -v tickfit); PATH=/absent $t analyze a/log.csv --open").exits(0);
    assert!(without_a_browser.stderr.contains("no browser could be started"));
}

#[test]
fn a_claim_about_the_update_rate_is_shown_with_that_and_with_no_sprite() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit verify recordings/doom-play recordings/walker").exits(0);
    let page = sandbox.read("reports/doom-play/index.html");
    assert!(page.contains("Time between new pictures") && page.contains("Frame pacing"));
    assert!(!page.contains("<dt>Loop</dt>") && !sandbox.path("reports/doom-play/detector.png").exists());
    assert!(sandbox.read("reports/index.html").contains("28.4"));
    // Its poses are the only steps that it takes.
    assert!(!sandbox.read("reports/walker/index.html").contains("<dt>Updates</dt>"));
}

#[test]
fn the_option_listed_for_a_walk_measures_the_walk_and_an_idle_is_given_no_speed() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit analyze recordings/slimes").exits(0);
    let page = sandbox.read("reports/slimes/index.html");
    let listed = page.lines().find(|line| line.contains("<li><code>") && line.contains("slime walk")).unwrap();
    let option = listed.split_once("<code>").unwrap().1.split_once("</code>").unwrap().0;
    let result = sandbox.analyze(&format!("recordings/slimes/play.mp4 --act recordings/slimes/slime.act {option}"));
    assert_eq!(result["recordings"][0]["name"], "slime walk");
    // It rests on ground that drifts slowly enough for it to stay in one window.
    assert!(sandbox.analyze("recordings/slimes/play.mp4")["recordings"][0]["speed_px_s"].is_null());
}
