//! A comparison as people and scripts read it.

use super::names::VERSION;
use super::page::ClaimView;
use super::player::Show;
use super::plot::figure::Figure;
use super::summary::{BOLD, Terminal};
use super::{json, page, picture, plot, wording};
use crate::analysis::compare::Comparison;
use crate::analysis::compare::align::{Difference, Pair};
use crate::analysis::compare::cycle::Stay;
use crate::analysis::compare::loops::Twins;
use crate::analysis::compare::scene::Departure;
use crate::analysis::findings::{Judgement, RecordingFindings};
use crate::base::output::NamedFile;
use crate::base::{Result, output, text};
use askama::Template;
use clap::builder::styling::Style;
use serde_json::{Value, json};
use std::path::Path;

const STEM: &str = "comparison";
const ROLES: [&str; 2] = ["Original", "Port"];

pub struct Compared<'a> {
    comparison: &'a Comparison,
    /// With the subjects of the surest pair.
    sides: [&'a RecordingFindings; 2],
}

#[derive(Template)]
#[template(path = "comparison.html", config = "src/report/templates/askama.toml")]
struct ComparisonPage<'a> {
    title: String,
    /// The headline, if there is a ratio.
    answer: Option<String>,
    has_ratio: bool,
    /// The ratio, or why there is none.
    about: String,
    remarks: Vec<String>,
    warnings: Vec<String>,
    show: Option<Show>,
    drift: Option<Plot>,
    plot: Option<Plot>,
    claims: Vec<ClaimView>,
    is_by_looks: bool,
    is_listed: bool,
    twins: Vec<TwinRow>,
    rows: Vec<PoseRow>,
    sides: Vec<SideView<'a>>,
    command: &'a str,
}

struct Plot {
    stem: String,
    description: String,
    wide_url: String,
    narrow_url: String,
}

struct TwinRow {
    cells: [PoseCell; 2],
    ratio: String,
}

struct PoseRow {
    cells: [Option<PoseCell>; 2],
    difference: &'static str,
    differs: bool,
}

struct PoseCell {
    name: String,
    hold: String,
    thumbnail: Option<String>,
}

struct SideView<'a> {
    role: &'static str,
    name: String,
    hash: &'a str,
    /// A whole picture as a data URL, and the subject's place in it as CSS.
    frame: Option<(String, Option<String>)>,
    facts: Vec<(&'static str, String)>,
}

impl<'a> Compared<'a> {
    pub fn new(comparison: &'a Comparison) -> Self {
        Self { comparison, sides: comparison.sides() }
    }

    /// Each pair of animations that were found in pictures.
    fn twins(&self) -> impl Iterator<Item = ([&'a RecordingFindings; 2], &Twins)> {
        let both = |twins: &Twins| [0, 1].map(|side| &self.comparison.all[side][twins.sides[side]]);
        let all = self.comparison.of_loops.twins.iter().map(move |twins| (both(twins), twins));
        all.filter(|(both, _)| both.iter().all(|found| found.subject().region.is_some()))
    }

    /// For scenes with no loop to time.
    fn update_headline(&self) -> Option<String> {
        let [original, port] = self.sides.map(|found| Some(wording::update_rate(found.updates()?.period)));
        Some(format!("Updates: {} against {}", port?, original?))
    }

    fn updates(&self) -> Option<String> {
        let ratio = self.comparison.update_ratio()?;
        let [original, port] = self
            .sides
            .map(|found| found.updates().map_or_else(String::new, |updates| wording::update_rate(updates.period)));
        let how = if ratio.contains(1.0) { "may be the same" } else { "differ" };
        Some(format!(
            "The update rates {how}: {original} in the original, and {port} in the port, whose updates take {} times as long.",
            text::bounds(ratio)
        ))
    }

    fn twin_rows(&self) -> Vec<TwinRow> {
        let row = |(both, twins): ([&RecordingFindings; 2], &Twins)| TwinRow {
            cells: [0, 1].map(|side| {
                let (found, role) = (both[side], ROLES[side].to_lowercase());

                PoseCell {
                    name: found.subject().options(&format!("{role}-")).unwrap_or_default(),
                    hold: found.subject().loop_time.map_or_else(String::new, wording::interval),
                    thumbnail: found.pictures.as_ref().and_then(|seen| seen.poses.first()).map(picture::data_url),
                }
            }),
            ratio: text::bounds(twins.ratio)
                + if twins.recognised { "" } else { ", though they neither look alike nor stand in one place" },
        };
        self.twins().map(row).collect()
    }

    pub fn summary(&self, terminal: Terminal) -> String {
        let row = |label: &str, value: &str| terminal.row(label, Style::new(), value);
        let mut summary = String::new();
        for (role, found) in ROLES.iter().zip(self.sides) {
            summary += &terminal.row(role, BOLD, &found.recording.typed);
            summary.extend(facts(found).iter().map(|(label, value)| row(&format!("  {label}"), value)));
            summary += "\n";
        }
        for (number, TwinRow { cells: [original, port], ratio }) in (1..).zip(self.twin_rows()) {
            let pair = format!("{number}. {} {}: {ratio}", original.name, port.name);
            summary += &terminal.row(if number == 1 { "Paired" } else { "" }, BOLD, &pair);
        }
        summary += &match self.comparison.headline() {
            Some(headline) => terminal.row("Result", BOLD, &headline) + &row("", &self.comparison.about()),
            None => terminal.row("No result", BOLD, &self.comparison.about()),
        };
        summary.extend(self.updates().map(|sentence| terminal.row("Updates", BOLD, &sentence)));
        summary.extend(self.comparison.remarks().iter().map(|remark| row("", remark)));
        summary
    }

    pub fn json(&self) -> String {
        let side = |found: &RecordingFindings| {
            json!({
                "path": found.recording.typed,
                "blake3": found.hash,
                "region": found.subject().region,
                "loop_ms": found.subject().loop_time,
                "update_ms": found.updates().map(|updates| updates.period),
                "warnings": found.warnings,
            })
        };
        let stay = |stay: Option<Stay>| stay.map(|stay| json!({"pose": stay.pose(), "hold_ms": stay.hold}));
        let poses = self.pairs().map(|(pair, [original, port])| {
            json!({"original": stay(original), "port": stay(port), "difference": pair.difference})
        });
        let scene = self.comparison.scene.as_ref().map(|scene| {
            let listed =
                |all: &[Departure]| {
                    Value::from_iter(all.iter().map(
                        |each| json!({"original_ms": each.original, "port_ms": each.port, "behind_ms": each.behind}),
                    ))
                };
            let spans = |side: usize| {
                Value::from_iter(
                    scene.unmatched[side]
                        .iter()
                        .map(|span| json!({"from_ms": span.0.tidied(), "to_ms": span.1.tidied()})),
                )
            };
            json!({
                "ratio": scene.ratio,
                "drift_ms": scene.drift,
                "departures": listed(&scene.departures),
                "waits": listed(&scene.waits),
                "unmatched": {"original": spans(0), "port": spans(1)},
            })
        });
        json::document(&json!({
            "format": json::FORMAT,
            "version": VERSION,
            "ratio": self.comparison.of_loops.ratio.as_ref().ok(),
            "no_ratio": self.comparison.of_loops.ratio.as_ref().err(),
            "length_ratio": self.comparison.length_ratio(),
            "travel_ratio": self.comparison.travel,
            "scene": scene,
            "verdict": self.comparison.outcome(),
            "left_out": self.comparison.left_out(),
            "update_ratio": self.comparison.update_ratio(),
            "original": side(self.sides[0]),
            "port": side(self.sides[1]),
            "pairs": self.twins().map(|([original, port], twins)| {
                json!({"original": original.subject().region, "port": port.subject().region, "ratio": twins.ratio})
            }).collect::<Value>(),
            "poses": poses.collect::<Value>(),
            "ambiguous": self.comparison.of_loops.loops.as_ref().is_some_and(|loops| loops.alignment.ambiguous),
        }))
    }

    /// Writes index.html, result.json and the plots. `command` is what reproduces them.
    pub fn write(&self, folder: &Path, command: &str) -> Result<()> {
        let mut files = self.files("", &[], command, false)?;
        files.insert(0, ("result.json".to_owned(), self.json().into_bytes()));
        output::write_folder(folder, STEM, &files)
    }

    /// The plots, and last the page. With a `suffix` to their names, that is not the index.
    pub fn files(&self, suffix: &str, claims: &[Judgement], command: &str, is_listed: bool) -> Result<Vec<NamedFile>> {
        let figures = [("drift", plot::drift::figure(self.comparison)), (STEM, self.figure())];
        let figures = figures.map(|(stem, figure)| figure.map(|figure| (format!("{stem}{suffix}"), figure)));
        let plots = figures.each_ref().map(|each| each.as_ref().map(|(stem, figure)| Plot::new(stem, figure)));
        let page = page::rendered(&ComparisonPage { is_listed, ..self.page(plots, claims, command) })?;
        let drawn: Vec<_> = figures.iter().flatten().map(|(stem, figure)| figure.files(stem)).collect::<Result<_>>()?;
        let name = if suffix.is_empty() { "index.html".to_owned() } else { format!("{STEM}{suffix}.html") };
        Ok(drawn.into_iter().flatten().chain([(name, page.into_bytes())]).collect())
    }

    fn pairs(&self) -> impl Iterator<Item = (Pair, [Option<Stay>; 2])> {
        self.comparison
            .of_loops
            .loops
            .iter()
            .flat_map(|loops| loops.alignment.pairs.iter().map(|&pair| (pair, loops.stays(pair))))
    }

    fn figure(&self) -> Option<Figure> {
        let names = self.sides.map(|found| found.recording.name.as_str());
        let (loops, ratio) = (self.comparison.of_loops.loops.as_ref()?, self.comparison.of_loops.twins.first()?.ratio);
        Some(plot::comparison::figure(&self.comparison.of_loops.headline()?, names, loops, ratio))
    }

    fn page<'p>(
        &'p self,
        [drift, plot]: [Option<Plot>; 2],
        claims: &[Judgement],
        command: &'p str,
    ) -> ComparisonPage<'p> {
        let [original, port] = self.sides.map(|found| text::plain(&found.recording.name));
        let warnings = self.sides.iter().flat_map(|found| {
            found.warnings.iter().map(|warning| text::plain(&format!("{}: {warning}", found.recording.name)))
        });
        let rows = self.pairs().map(|(pair, stays)| PoseRow {
            cells: [0, 1].map(|side| stays[side].map(|stay| PoseCell::new(stay, self.sides[side]))),
            difference: describe(pair.difference),
            differs: pair.differs(),
        });
        let sides = ROLES.into_iter().zip(self.sides).map(|(role, found)| SideView {
            role,
            name: text::plain(&found.recording.name),
            hash: &found.hash,
            frame: found.pictures.as_ref().map(|seen| {
                (picture::data_url(&seen.still), found.subject().region.map(|region| page::place(region, seen.size)))
            }),
            facts: facts(found),
        });
        ComparisonPage {
            title: format!("{port} against {original}"),
            answer: self.comparison.headline().or_else(|| self.update_headline()),
            has_ratio: !self.comparison.measures().is_empty(),
            about: text::plain(&self.comparison.about()),
            remarks: self.updates().into_iter().chain(self.comparison.remarks()).collect(),
            warnings: warnings.collect(),
            drift,
            is_listed: false,
            plot,
            claims: claims.iter().map(ClaimView::new).collect(),
            is_by_looks: self.comparison.of_loops.loops.as_ref().is_some_and(|loops| loops.alignment.is_by_looks),
            show: self.comparison.of_loops.loops.as_ref().and_then(|loops| Show::from_twins(self.sides, loops)),
            twins: self.twin_rows(),
            rows: rows.collect(),
            sides: sides.collect(),
            command,
        }
    }
}

impl Plot {
    fn new(stem: &str, figure: &Figure) -> Self {
        let url = |svg: String| picture::embedded("image/svg+xml", svg.as_bytes());
        let description = text::plain(&format!("{} {}", figure.title, figure.subtitle));
        Self { stem: stem.to_owned(), description, wide_url: url(figure.svg()), narrow_url: url(figure.narrow_svg()) }
    }
}

impl PoseCell {
    fn new(stay: Stay, found: &RecordingFindings) -> Self {
        let thumbnail = stay.pose().zip(found.pictures.as_ref()).and_then(|(pose, seen)| seen.poses.get(pose as usize));
        let hold = format!("{:.0} ± {:.0} ms", stay.hold.0, stay.error().0.ceil());
        Self { name: stay.name(), hold, thumbnail: thumbnail.map(picture::data_url) }
    }
}

/// Ticks and periods play no part in a comparison, so they are left out.
fn facts(found: &RecordingFindings) -> Vec<(&'static str, String)> {
    let mut facts = wording::facts(found);
    facts.retain(|(label, _)| {
        ["Evidence", "Updates", "Region", "Loop", "Plays once", "Travels", "Set aside"].contains(label)
    });
    facts
}

fn describe(difference: Difference) -> &'static str {
    match difference {
        Difference::Same => "in proportion",
        Difference::Unclear => "differs, too little to be sure",
        Difference::Longer => "held longer",
        Difference::Shorter => "held shorter",
        Difference::Missing => "missing",
        Difference::Extra => "extra",
    }
}
