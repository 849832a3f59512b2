use crate::desk::{Desk, each, json};
use crate::support::chain::{Game, NTSC_FPS, Recorder, changes, events_csv};
use crate::support::random::Random;
use serde_json::{Value, json};

#[test]
fn all_50_published_cells_are_reproduced() {
    // From the Ragnarok Research Lab's page on animation systems.
    let published = [
        [2, 3, 6, 12, 24, 48, 96, 192, 384, 60],
        [2, 3, 6, 12, 24, 47, 93, 186, 372, 58],
        [2, 3, 6, 12, 24, 47, 93, 185, 369, 58],
        [2, 3, 6, 12, 23, 46, 92, 183, 365, 57],
        [2, 3, 6, 12, 23, 45, 89, 177, 354, 56],
    ];
    let plan = json("plan --period 25 24.165 24 23.75 23 --ticks 1,2,4,8,16,32,64,128,256,40");
    assert_eq!(each(&plan["table"], "earliest_frame"), json!(published.as_flattened()));
}

#[test]
fn a_hold_of_whole_frames_has_one_length_and_any_other_has_two() {
    let holds = |options: &str| each(&json(&format!("plan {options}"))["table"], "hold_frames");
    assert_eq!(holds("--period 24 --period 25 --period 23.75 --ticks 40"), json!([[57, 58], [60], [57]]));
    assert_eq!(holds("--period 35hz --ticks 7"), json!([[12]]));
    assert_eq!(holds("--period 29.97hz,30hz --ticks 1 --fps 59.94"), json!([[2], [1, 2]]));
}

#[test]
fn no_length_of_4_tick_holds_is_enough_unless_the_timer_runs_free() {
    let seconds =
        |timer| json(&format!("plan --period 24 25 --ticks 4 --timer {timer}"))["lengths"][0]["seconds"].clone();
    assert_eq!([seconds("auto"), seconds("free-running")], [Value::Null, json!(3)]);
}

#[test]
fn periods_closer_than_a_recorders_clock_get_no_experiment() {
    let plan = json("plan --period 24 24.001");
    assert!(plan["cheapest"].is_null() && plan["advice"].as_str().unwrap().contains("too close to separate"));
}

/// In how many of 100 seeded runs the advice refutes the wrong period. It must never refute the right one.
fn decided(seed: u64, timer: &str, pair: impl Fn(&mut Random) -> [f64; 2]) -> usize {
    let (desk, mut random) = (Desk::with(&[]), Random::new(seed));
    let mut decided = 0;
    for _ in 0..20 {
        let ([one, other], fps) = (pair(&mut random), random.pick(&[30.0, 60.0, 60.0, 120.0]));
        let plan = desk.json(&format!("plan --period {one} {other} --fps {fps} --timer {timer}"));
        let [ticks, seconds] = ["ticks", "seconds"].map(|key| plan["cheapest"][key].as_f64().unwrap());
        for _ in 0..5 {
            let [truth, rival] = random.pick(&[[one, other], [other, one]]);
            let game = Game {
                resets: timer == "auto" && random.chance(0.5),
                start_ms: -random.between(0.0, truth * ticks),
                render_lead: random.between(0.0, 1.0),
                render_fps: random.pick(&[60.0, NTSC_FPS]),
                ..Game::new(truth, &[ticks])
            };
            let shots = Recorder { fps, ..Recorder::new(seconds) }.film(&game);
            desk.write("events.csv", events_csv(&changes(&shots), game.steps).as_bytes());
            let told = plan["advice"]
                .as_str()
                .unwrap()
                .split_once("Analyse it with ")
                .map_or("", |rest| rest.1.trim_end_matches('.'));
            let options = format!("{told} --ticks {ticks} --timer {timer} --claim {truth} --claim {rival} --no-report");
            let verdicts = each(&desk.json(&format!("analyze events.csv {options}"))["claims"], "verdict");
            assert_ne!(verdicts[0], "refuted", "{game:?} at {fps} FPS for {seconds} s");
            if verdicts[1] == "refuted" {
                decided += 1;
            } else {
                eprintln!("{rival} survives {game:?} at {fps} FPS for {seconds} s");
            }
        }
    }
    decided
}

fn any_pair(random: &mut Random) -> [f64; 2] {
    let period = random.between(10.0, 70.0);
    [period, period * (1.0 + random.log_between(0.005, 0.2))]
}

#[test]
fn following_the_advice_tells_24_from_25_whatever_the_timer() {
    assert!(decided(1, "auto", |_| [24.0, 25.0]) >= 99);
}

#[test]
fn following_the_advice_tells_any_two_periods_apart_whatever_the_timer() {
    assert!(decided(2, "auto", any_pair) >= 99);
}

#[test]
fn the_shorter_advice_for_a_free_running_timer_decides_too() {
    assert!(decided(3, "free-running", any_pair) >= 99);
}
