//! What is timed on each clip, and the most that it may take.

use crate::footage::{self, Backdrop, REGION, TICKS};
use crate::timed::Task;
use std::path::Path;

pub const TICKFIT: &str = env!("CARGO_BIN_EXE_tickfit");

pub struct Contest {
    pub name: &'static str,
    /// Its subjects move, so that not every change need be seen.
    pub is_play: bool,
    /// The share of the clip that its briefest animation plays for. The period covers that one too.
    pub seen_for: f64,
    pub floor: Task,
    pub works: Vec<Work>,
    pub extras: Option<Extras>,
}

/// One of tickfit's jobs.
pub struct Work {
    /// The most that it may take, over the floor.
    pub target: f64,
    pub short: Task,
    /// The same on ten times the length, and the short one again in turns with that.
    pub tenfold: Option<[Task; 2]>,
}

/// Other tools, the cache, the report and `--quick`.
pub struct Extras {
    mpdecimate: Task,
    pub scenedetect: Task,
    pub first: Task,
    pub rerun: Task,
    pub rerun_with_report: Task,
    pub long_floor: Task,
    pub quick: Task,
}

fn tickfit(name: &str, words: String) -> Task {
    Task::new(name, TICKFIT, &format!("analyze {words} --json"))
}

fn ffmpeg(name: &str, clip: &str, filter: &str) -> Task {
    Task::new(name, "ffmpeg", &format!("-v error -i {clip} {filter} -f null -"))
}

impl Contest {
    pub fn all(folder: &Path, seconds: u32) -> [Self; 5] {
        let ([x, y, width, height], ticks) = (REGION, format!("--ticks {TICKS}"));
        let region = format!("--region {x},{y},{width},{height} {ticks}");
        let (given, found) = (("region given", &*region, 0.75), ("nothing but ticks given", &*ticks, 1.15));
        let [still, sliding, late] = [Backdrop::Still, Backdrop::Sliding, Backdrop::LateStart]
            .map(|backdrop| footage::clip(folder, seconds, backdrop));
        let with_extras = |name, clip| Self {
            extras: Some(Extras::new(folder, clip, &region)),
            ..Self::new(name, folder, clip, &[given, found])
        };
        let of_play = |name, clip: String, work| Self { is_play: true, ..Self::new(name, folder, &clip, &[work]) };
        let mut late = Self::new("Late start", folder, &late, &[found]);
        // Joined to itself, the late animation would keep coming and going.
        (late.works[0].tenfold, late.seen_for) = (None, 2.0 / 3.0);
        [
            with_extras("Still", &still),
            with_extras("Sliding", &sliding),
            late,
            of_play("Walk", footage::walk(folder, seconds), ("following", &ticks, 1.6)),
            of_play("Monsters", footage::monsters(folder, seconds), ("by their art", "--act slime.act", 2.5)),
        ]
    }

    /// Each work is a name, options and a target.
    fn new(name: &'static str, folder: &Path, clip: &str, works: &[(&str, &str, f64)]) -> Self {
        let tenfold = footage::tenfold(folder, clip);
        let work = |&(name, options, target): &(&str, &str, f64)| {
            let short = tickfit(name, format!("{clip} {options} --claim 25 --out report"));
            let long = tickfit(
                &format!("{name}, ten times the length"),
                format!("{tenfold} {options} --claim 25 --out report-tenfold"),
            );
            Work { target, tenfold: Some([long, short.again("the short clip, in turns with that")]), short }
        };
        let floor = ffmpeg("`ffmpeg -f null` (the floor)", clip, "");
        Self { name, is_play: false, seen_for: 1.0, floor, works: works.iter().map(work).collect(), extras: None }
    }

    /// Those of each round, in the order that they are run.
    pub fn short_tasks(&mut self) -> impl Iterator<Item = &mut Task> {
        let extras = self.extras.iter_mut().flat_map(|it| {
            [&mut it.mpdecimate, &mut it.scenedetect, &mut it.first, &mut it.rerun, &mut it.rerun_with_report]
        });
        [&mut self.floor].into_iter().chain(self.works.iter_mut().map(|work| &mut work.short)).chain(extras)
    }

    pub fn run_the_long_clip(&mut self, folder: &Path) {
        eprintln!("{}: ten times the length", self.name);
        for [long, short] in self.works.iter_mut().flat_map(|work| &mut work.tenfold) {
            long.run_in_turns_with(short, folder);
        }
        if let Some(Extras { long_floor, quick, .. }) = &mut self.extras {
            long_floor.run_in_turns_with(quick, folder);
        }
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        let works = self.works.iter().flat_map(|work| [&work.short].into_iter().chain(work.tenfold.iter().flatten()));
        let extras = self.extras.iter().flat_map(|it| {
            [&it.mpdecimate, &it.scenedetect, &it.first, &it.rerun, &it.rerun_with_report, &it.long_floor, &it.quick]
        });
        [&self.floor].into_iter().chain(works).chain(extras)
    }
}

impl Extras {
    /// `region` is the options that give the region and the ticks.
    fn new(folder: &Path, clip: &str, region: &str) -> Self {
        let ([x, y, width, height], tenfold) = (REGION, footage::tenfold(folder, clip));
        let cached = |name, output| tickfit(name, format!("{clip} {region} --claim 35hz {output}")).keeping_cache();
        Self {
            mpdecimate: ffmpeg(
                "FFmpeg `crop,mpdecimate`",
                clip,
                &format!("-vf crop={width}:{height}:{x}:{y},mpdecimate"),
            ),
            scenedetect: Task::new(
                "PySceneDetect",
                footage::scenedetect(folder),
                &format!("-q -i {clip} detect-content"),
            ),
            first: tickfit("region given, no report", format!("{clip} {region} --claim 25 --no-report")),
            rerun: cached("the same from the cache, with another claim", "--no-report"),
            rerun_with_report: cached("and with the report", "--out report"),
            long_floor: ffmpeg("the floor, ten times the length", &tenfold, ""),
            quick: tickfit(
                "`--quick` on that, with nothing but ticks and a claim",
                format!("{tenfold} --ticks {TICKS} --claim 35hz --quick --out report"),
            ),
        }
    }
}
