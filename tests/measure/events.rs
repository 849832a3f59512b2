//! The events CSV that `detect` writes, fed back to `analyze`.

use crate::damage::{spoiled, zero_the_middle};
use crate::harness::*;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::scene::Scene;

#[test]
fn what_detect_writes_gives_the_same_result_when_fed_back() {
    let lagging = Recorder { stalls: 0.02, missing: 0.05, ..Recorder::new(8.0) };
    let fast = Scene { recorder: Recorder { fps: 144.0, ..Recorder::new(6.0) }, ..plain_scene() };
    let restarted = Game { upsets: vec![(4_100.0, Upset::Restart)], ..Game::new(PERIOD_MS, &[4.0, 12.0, 6.0]) };
    let desks = [plain_scene(), Scene { recorder: lagging, ..plain_scene() }, fast, scene_of(restarted)]
        .map(|scene| (Desk::with(&scene), scene, "clip.mp4"));
    let (desk, scene) = spoiled("clip.ts", "", |bytes| zero_the_middle(bytes));
    for (desk, scene, file) in desks.into_iter().chain([(desk, scene, "clip.ts")]) {
        let (region, ticks) = (commas(&scene.subject().region), commas(&scene.subject().game.ticks));
        desk.write("events.csv", desk.stdout(&format!("detect {file} --region {region}")));
        let direct = desk.analyze(&format!("{file} --region {region} --ticks {ticks} --claim 25"));
        let fed_back = desk.analyze(&format!("events.csv --ticks {ticks} --claim 25"));
        assert_brackets(&direct["period_ms"], PERIOD_MS);
        for part in ["/period_ms", "/recordings/0/loop_ms", "/recordings/0/changes", "/claims/0/first_divergence_ms"] {
            assert_eq!(direct.pointer(part), fed_back.pointer(part), "{part}");
        }
    }
}

#[test]
fn deleting_rows_of_what_detect_writes_is_harmless() {
    let scene = plain_scene();
    let desk = Desk::with(&scene);
    let csv = desk.stdout("detect clip.mp4 --region 51,37,32,32");
    let kept: Vec<&str> = csv.lines().enumerate().filter(|(row, _)| row % 7 != 5).map(|(_, line)| line).collect();
    desk.write("events.csv", kept.join("\n"));
    let result = desk.analyze("events.csv --ticks 6");
    assert_period(&result["period_ms"], PERIOD_MS, &scene.changes_of(scene.subject()), CLEAN.width);
}
