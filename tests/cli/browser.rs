//! The written report in a browser.

use crate::chromium::Chromium;
use crate::sandbox::Sandbox;
use serde_json::json;

fn opened(sandbox: &Sandbox, page: &str, width: u32) -> Chromium {
    let mut browser = Chromium::new(sandbox, width);
    browser.go(&format!("file://{}", sandbox.path(page).display()));
    browser
}

/// What `script`, a function of the page's window, gives.
fn evaluate(sandbox: &Sandbox, page: &str, width: u32, script: &str) -> String {
    opened(sandbox, page, width).run(&format!("String(({script})(window))")).as_str().unwrap().to_owned()
}

#[test]
fn a_box_dragged_by_touch_gives_a_command_with_its_region_in_the_recording_s_pixels() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit analyze recordings/doom-armor").exits(0);
    let mut page = opened(&sandbox, "reports/doom-armor/index.html", 480);
    page.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
    let shown = page.run(
        "$('.still').scrollIntoView(); const box = $('.still').getBoundingClientRect(); [box.x, box.y, box.width / $('.still').dataset.width]",
    );
    let [left, top, scale] = [0, 1, 2].map(|nth| shown[nth].as_f64().unwrap());
    assert!(scale < 1.0);
    // Mostly upwards, as a finger that scrolls the page goes.
    for (kind, x, y) in [("Start", 246.0, 307.0), ("Move", 245.0, 270.0), ("Move", 180.0, 264.0), ("End", 180.0, 264.0)]
    {
        let finger = json!({"x": left + x * scale, "y": top + y * scale});
        page.call("Input.dispatchTouchEvent", json!({"type": format!("touch{kind}"), "touchPoints": [finger]}));
    }
    page.until("$('output').value.endsWith(' --region 180,264,66,43')");
    sandbox.run(&format!("cd recordings/doom-armor && {} --no-report", page.text("output"))).exits(0);
}

#[test]
fn the_player_steps_by_frames_and_never_says_that_a_refuted_model_is_in_step() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit verify recordings/ff8-slow recordings/dothack-fast").exits(0);
    for folder in ["ff8-slow", "dothack-fast"] {
        let mut page = opened(&sandbox, &format!("reports/{folder}/index.html"), 1100);
        page.run("$('.player').focus()");
        let mut after = |keys: &[&str]| {
            keys.iter().for_each(|key| page.press(key));
            page.text(".player time").split(' ').next().unwrap().parse::<f64>().unwrap()
        };
        let (start, stepped) = (after(&["Home"]), after(&[".", "ArrowRight", ".", ".", ","]));
        assert!((stepped - start - 0.05).abs() < 0.0015, "{start} {stepped}");
        let said = page.run(
            "[...document.querySelectorAll('.reels small')].filter(each => each.textContent === 'in step').length",
        );
        assert_eq!(said, 1, "{folder}");
        page.keep_pictures(folder);
    }
}

#[test]
fn a_report_follows_a_dark_theme_and_copies_its_summary() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit verify recordings/ff8-slow").exits(0);
    let mut page = opened(&sandbox, "reports/ff8-slow/index.html", 1100);
    page.call("Emulation.setEmulatedMedia", json!({"features": [{"name": "prefers-color-scheme", "value": "dark"}]}));
    page.until("parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 50");
    page.run("navigator.clipboard.writeText = async text => (window.copied = text); $('.share').open = true");
    page.click("[data-copy]");
    let summary = sandbox.read("reports/ff8-slow/summary.md");
    assert_eq!(
        page.run("window.copied").as_str().unwrap().lines().next(),
        summary.lines().find(|line| line.starts_with("**"))
    );
    assert!(summary.contains("last 1 tick,"), "{summary}");
    assert_eq!(page.run("$('.brand a').href"), format!("file://{}", sandbox.path("reports/index.html").display()));
}

#[test]
fn a_report_fits_a_phone_and_its_pictures_load() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit analyze recordings/doom-armor").exits(0);
    let measure = "page => {
        const root = page.document.documentElement, plots = [...page.document.querySelectorAll('picture img')];
        return [root.scrollWidth - root.clientWidth, ...plots.map(plot => plot.naturalWidth)].join(' ');
    }";
    assert_eq!(evaluate(&sandbox, "reports/doom-armor/index.html", 360, measure), "0 400 400 400");
}

/// Drags the scrubber to each share of its length, and gives what every reel then says and shows.
const SCRUB: &str = "page => [0, 0.5].map(share => {
    const scrubber = page.document.querySelector('.player input');
    scrubber.value = Number(scrubber.min) + share * (scrubber.max - scrubber.min);
    scrubber.dispatchEvent(new page.Event('input'));
    const says = reel => reel.querySelector('small').textContent + '/' + reel.querySelectorAll('img:not([hidden])').length;
    return [...page.document.querySelectorAll('.reels > div')].map(says).join();
}).join(';') + ';' + (page.document.documentElement.scrollWidth - page.document.documentElement.clientWidth)";

#[test]
fn scrubbing_shows_a_wrong_claim_fall_behind_and_a_true_one_keep_step() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit analyze recordings/browser-24ms/ticks-4.mp4 --ticks 4 --claim 24 --claim 25").exits(0);
    for width in [360, 1100] {
        let seen = evaluate(&sandbox, "reports/ticks-4/index.html", width, SCRUB);
        let behind = seen
            .strip_prefix("/1,in step/1,in step/1;/1,in step/1,")
            .and_then(|rest| rest.strip_suffix(" ms behind/1;0"));
        // Half-way through 25 s, a clock that is one part in 24 slow has lost 520 ms.
        assert!(behind.is_some_and(|behind| (490..550).contains(&behind.parse::<u32>().unwrap())), "{seen}");
    }
}

#[test]
fn a_comparison_plays_the_port_beside_the_original_and_boxes_each() {
    let sandbox = Sandbox::with_recordings();
    sandbox
        .run("tickfit compare recordings/browser-24ms/ticks-4.mp4 recordings/browser-24ms/ticks-40.mp4 --out both")
        .exits(0);
    let seen = evaluate(&sandbox, "both/index.html", 360, SCRUB);
    assert!(seen.starts_with("/1,in step/1;/1,") && seen.ends_with(" ms behind/1;0"), "{seen}");
    assert_eq!(
        evaluate(&sandbox, "both/index.html", 360, "page => page.document.querySelectorAll('.frames .box').length"),
        "2"
    );
}

#[test]
fn the_first_screen_has_the_subject_the_verdicts_and_what_they_assume() {
    let sandbox = Sandbox::with_recordings();
    sandbox.run("tickfit analyze recordings/browser-24ms/ticks-4.mp4 --ticks 4 --claim 24 --claim 25").exits(0);
    let lowest = "page => ['.subject img:not([hidden])', '.answer', '.claims', '.assumes + ul']
        .every(part => page.document.querySelector(part).getBoundingClientRect().bottom < page.innerHeight)";
    assert_eq!(evaluate(&sandbox, "reports/ticks-4/index.html", 1100, lowest), "true");
    let pasted = sandbox.read("reports/ticks-4/summary.md");
    assert!(
        pasted.contains("- 25 ms: **refuted**.") && pasted.contains("the poses last 4 ticks, as given"),
        "{pasted}"
    );
    assert!(sandbox.path("reports/ticks-4/summary.png").is_file());
}
