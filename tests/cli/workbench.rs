//! The workbench in a browser, held against the command line.

use crate::chromium::Chromium;
use crate::sandbox::{Sandbox, bounds, verdicts};
use crate::served::{ANSWERED, Served};
use serde_json::Value;

/// Each picture of this clip is flat, and four levels brighter than the last, starting again every 50.
const COUNTING: &str = "-f lavfi -i color=s=64x48:r=60:d=6,geq=lum=20+4*mod(N\\,50):cb=128:cr=128";

fn at_frame(page: &mut Chromium, frame: u64) {
    page.until(&format!("$('#clock').value.startsWith('frame {frame} ')"));
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

/// Runs the command that the page shows, and checks that it gives the page's interval at `pointer`, and its verdicts.
#[track_caller]
fn agrees_with_its_command(page: &mut Chromium, sandbox: &Sandbox, pointer: &str) -> Value {
    page.until(ANSWERED);
    let result = sandbox.run(&format!("{} --json --no-report --no-cache", page.text("#command"))).exits(0).json();
    let ((low, high), shown) = (bounds(result.pointer(pointer).unwrap()), numbers(&page.text("#answer .answer")));
    // The page rounds outwards.
    let slack = (high - low) / 10.0;
    assert!(
        (low - slack..=low).contains(&shown[0]) && (high..=high + slack).contains(&shown[1]),
        "{shown:?}: {low} {high}"
    );
    let said = page.run("[...document.querySelectorAll('#answer .verdict')].map(each => each.textContent)");
    assert_eq!(said, Value::from(verdicts(&result)));
    result
}

fn claim(page: &mut Chromium, kind: &str, typed: &str) {
    page.run(&format!("$('#kind').value = '{kind}'"));
    page.type_in("#claim", typed);
    page.click("#question .row:last-child button");
    page.until(ANSWERED);
}

#[test]
fn every_step_shows_the_picture_of_that_number_in_any_format() {
    let sandbox = Sandbox::new();
    let files = "-g 45 -bf 3 -crf 4 -pix_fmt yuv420p a.mp4 -g 45 -crf 4 -pix_fmt yuv420p b.ts -c:v ffv1 c.mkv -s 65x49 d/%d.png";
    sandbox
        .run(&format!("mkdir d && ffmpeg -v error {} {files}", COUNTING.replace("color=", "'color=") + "'"))
        .exits(0);
    let served = Served::new(&sandbox, "a.mp4 b.ts c.mkv d --fps 60");
    let mut page = served.page(&sandbox);
    for clip in 0..4 {
        page.run(&format!("$('#clip').value = {clip}; $('#clip').dispatchEvent(new Event('change'))"));
        page.until(ANSWERED);
        let moves = [
            ("End", 1, 359),
            ("ArrowRight", 1, 359),
            (",", 70, 289),
            (".", 3, 292),
            ("Home", 1, 0),
            ("ArrowRight", 47, 47),
        ];
        for (key, times, frame) in moves {
            (0..times).for_each(|_| page.press(key));
            at_frame(&mut page, frame);
            let grey = page.run("$('canvas').getContext('2d').getImageData(30, 20, 1, 1).data[1]").as_f64().unwrap();
            let made = (4.0 + 4.0 * (frame % 50) as f64) * 255.0 / 219.0;
            assert!((grey - made).abs() < 2.3, "clip {clip}, frame {frame}: {grey} for {made}");
        }
    }
    page.press(" ");
    page.until("parseInt($('#clock').value.slice(6)) > 60");
}

#[test]
fn a_click_a_drag_and_a_claim_get_the_command_line_s_answer() {
    let sandbox = Sandbox::with_recordings();
    let served = Served::new(&sandbox, "recordings/supertux/run.mp4");
    let mut page = served.page(&sandbox);
    let tux = [340.0 / 800.0, 452.0 / 600.0];
    page.drag("canvas", tux, tux);
    claim(&mut page, "speed_px_s", "300");
    assert!(page.text("#command").contains(" --at "));
    assert_eq!(verdicts(&agrees_with_its_command(&mut page, &sandbox, "/recordings/0/speed_px_s")), ["refuted"]);
    page.click("#chips button:last-child");
    claim(&mut page, "loop_ms", "32f@60");
    let result = agrees_with_its_command(&mut page, &sandbox, "/recordings/0/loop_ms");
    assert_eq!(page.run("document.querySelectorAll('.poses img').length"), 8);
    for change in &result["recordings"][0]["changes"].as_array().unwrap()[..3] {
        page.press("]");
        at_frame(&mut page, (change["time_ms"].as_f64().unwrap() * 0.06).round() as u64);
    }
    page.drag(".plot svg", [0.5, 0.9], [0.5, 0.9]);
    page.until("Math.abs(parseInt($('#clock').value.slice(6)) - 329) <= 1");
    page.keep_pictures("click");

    page.click("[value=mask]");
    page.drag("canvas", [0.5 / 800.0, 0.5 / 600.0], [99.5 / 800.0, 49.5 / 600.0]);
    page.until(ANSWERED);
    assert!(page.text("#command").contains("--ignore 0,0,100,50"), "{}", page.text("#command"));
    page.resize(360);
    page.until("document.documentElement.scrollWidth === document.documentElement.clientWidth");
}

#[test]
fn ticks_give_a_verdict_that_is_saved_below_what_the_file_holds() {
    let sandbox = Sandbox::with_recordings();
    let held = "# Mine.\r\ntitle = 'Armour' # and this\r\n";
    sandbox.run("mkdir own && cp recordings/doom-armor/armor.mp4 own").exits(0);
    sandbox.write(
        "own/capture.toml",
        format!("{held}[[recording]]\r\npath = 'armor.mp4'\r\nregion = [180, 264, 66, 43]\r\nticks = [6, 7]\r\n"),
    );
    let (before, served) = (sandbox.read("own/capture.toml"), Served::new(&sandbox, "own"));
    let mut page = served.page(&sandbox);
    claim(&mut page, "period_ms", "35Hz");
    claim(&mut page, "period_ms", "30");
    assert_eq!(verdicts(&agrees_with_its_command(&mut page, &sandbox, "/period_ms")), ["confirmed", "refuted"]);
    assert_eq!(page.run("document.querySelectorAll('.plot polyline').length"), 2);
    for _ in 0..2 {
        page.run("$('#kept').textContent = ''");
        page.click("#save");
        page.until("$('#kept').textContent.startsWith('Saved')");
    }
    page.keep_pictures("ticks");
    assert!(sandbox.read("own/capture.toml").starts_with(&before));
    assert_eq!(sandbox.run("tickfit verify own --json --no-report").exits(0).json()["passed"], 2);
    page.click("#report");
    page.until("$('#kept').textContent.includes('index.html')");
    assert!(sandbox.read("reports/armor/summary.md").contains("30 ms: **refuted**"));

    claim(&mut page, "period_ms", "soon");
    assert!(page.text("#message").contains("soon"));
    page.keep_pictures("mistyped");
}

#[test]
fn a_clip_and_its_art_can_be_chosen_in_the_page_after_a_damaged_one() {
    let sandbox = Sandbox::with_recordings();
    let (served, file) = (Served::new(&sandbox, ""), |name| sandbox.path("recordings/slimes").join(name));
    let mut page = Chromium::new(&sandbox, 1280);
    page.go(&served.address);
    page.until("!$('#empty').hidden");
    page.choose("#open", &[&sandbox.write("<b>cut.mp4", "no video").path("<b>cut.mp4")]);
    page.until("$('#message').textContent.includes('<b>cut.mp4')");
    page.keep_pictures("empty");
    page.choose("#open", &[&file("play.mp4")]);
    page.until("$('canvas')?.width > 300");
    page.keep_pictures("scanning");
    page.choose("#art", &[&file("slime.spr"), &file("slime.act")]);
    page.until("$('#answer').innerText.includes('slime idle')");
    sandbox.run("cp recordings/slimes/{play.mp4,slime.*} .").exits(0);
    let (low, high) = bounds(&agrees_with_its_command(&mut page, &sandbox, "/period_ms")["period_ms"]);
    assert!(low < 24.0 && 24.0 < high && high < 25.0);
    page.keep_pictures("art");
}

#[test]
fn two_marks_give_a_length_with_a_frame_to_spare_at_each_end() {
    let sandbox = Sandbox::with_recordings();
    let served = Served::new(&sandbox, "recordings/doom-swing/swing.mp4");
    let mut page = served.page(&sandbox);
    for (steps, frame, key) in [(3, 3, "i"), (30, 33, "o")] {
        (0..steps).for_each(|_| page.press("."));
        at_frame(&mut page, frame);
        page.press(key);
    }
    page.until("$('#marks').textContent.includes(' ms')");
    let shown = numbers(page.text("#marks").split_once(": ").unwrap().1);
    assert!((460.0..=483.4).contains(&shown[0]) && (516.6..540.0).contains(&shown[1]), "{shown:?}");
    page.keep_pictures("marks");
}

#[test]
fn a_port_plays_beside_its_original_locked_or_in_real_time() {
    let sandbox = Sandbox::with_recordings();
    let served = Served::new(&sandbox, "recordings/doom-play/play.mp4 recordings/doom-stalls/port.mp4");
    let mut page = served.page(&sandbox);
    let printed = sandbox.run(&format!("{} --no-report", page.text("#command"))).exits(0).stdout;
    assert!(printed.contains(&page.text("#comparison .answer")), "{printed}");
    // By 8 s the port has lost 800 ms.
    page.drag(".plot svg", [0.8, 0.5], [0.8, 0.5]);
    page.until("$('#clock').value.includes(' 7.9')");
    let apart = "(([a, b]) => a.reduce((sum, level, at) => sum + Math.abs(level - b[at]), 0) / a.length)(
        [...document.querySelectorAll('canvas')].map(each => {
            const small = new OffscreenCanvas(32, 24).getContext('2d');
            return small.drawImage(each, 0, 0, 32, 24), small.getImageData(0, 0, 32, 24).data;
        }))";
    page.until(&format!("{apart} < 10"));
    page.keep_pictures("two");
    page.click("#locked");
    page.until(&format!("{apart} > 15"));
}
