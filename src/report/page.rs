//! The report's index.html.

use super::case::{self, Answer};
use super::figures::{DrawnFigure, Figures, Topic};
use super::player::Show;
use super::plot::holds;
use super::wording;
use crate::analysis::findings::{Findings, Judgement, RecordingFindings};
use crate::base::{Error, Region, Result, text, values};
use crate::job::claim::Measure;
use crate::job::settings::Settings;
use askama::Template;

#[derive(Template)]
#[template(path = "report.html", config = "src/report/templates/askama.toml")]
struct Page<'a> {
    title: String,
    note: Vec<String>,
    label: &'static str,
    has_period: bool,
    /// The folder above has an index of reports.
    is_listed: bool,
    /// The period's interval, or failing that the loop's.
    answer: Option<String>,
    /// More about the interval, or why there is none.
    about: String,
    /// What the picture beside the answer shows.
    subject: String,
    show: Option<Show>,
    assumptions: Vec<String>,
    markdown: &'a str,
    remarks: Vec<String>,
    warnings: Vec<String>,
    claims: Vec<ClaimView>,
    divergence: Option<&'a DrawnFigure>,
    models: Vec<&'a DrawnFigure>,
    pacing: Vec<&'a DrawnFigure>,
    motion: Vec<&'a DrawnFigure>,
    elimination: Option<&'a DrawnFigure>,
    holds: Option<(holds::HoldsTable, &'a DrawnFigure)>,
    recordings: Vec<RecordingView<'a>>,
    has_poses: bool,
    command: &'a str,
    data_files: &'a [&'a str],
}

pub struct ClaimView {
    pub name: String,
    pub verdict: String,
    pub reason: String,
    /// The verdict expected, if it is not the one given.
    pub unmet: Option<String>,
}

impl ClaimView {
    pub fn new(claim: &Judgement) -> Self {
        let (verdict, unmet) = (values::word(claim.verdict), wording::unmet(claim).map(values::word));
        Self { name: text::plain(&claim.name), verdict, reason: text::plain(&claim.reason), unmet }
    }
}

struct RecordingView<'a> {
    name: String,
    hash: &'a str,
    settings: String,
    /// The one that analyses it, with no place given.
    command: String,
    facts: Vec<(&'static str, String)>,
    still: Option<Still<'a>>,
    plot: Option<&'a DrawnFigure>,
}

struct Still<'a> {
    url: &'a str,
    size: [u32; 2],
    /// The animations, the one analysed first.
    boxes: Vec<Outline>,
    /// Where anything moved, if there are none.
    motion: Vec<Outline>,
}

struct Outline {
    region: Region,
    /// Its place on the picture, as CSS.
    place: String,
    timing: String,
    /// Those that pick it.
    options: String,
}

pub fn render(
    findings: &Findings,
    figures: &Figures,
    data_files: &[&str],
    command: &str,
    markdown: &str,
    is_listed: bool,
) -> Result<String> {
    let note = findings.note.as_deref().unwrap_or("").replace("\r\n", "\n");
    let recordings = findings.recordings.iter().enumerate();
    let Answer { label, interval, about } = case::answer(findings);
    let remarks = if case::claims_only_updates(findings) { Vec::new() } else { super::no_period::remarks(findings) };
    rendered(&Page {
        title: text::plain(&findings.title),
        note: note.split("\n\n").filter(|part| !part.trim().is_empty()).map(text::plain).collect(),
        label,
        is_listed,
        has_period: case::has_period(findings),
        answer: interval,
        about,
        subject: findings
            .recordings
            .iter()
            .find_map(|found| found.subject().name.as_deref())
            .map_or("as recorded".into(), text::plain),
        show: Show::from_claims(findings).filter(|show| {
            show.has_rivals()
                || !case::is_about_updates(findings) && case::asked(findings).is_none_or(|of| of == Measure::Loop)
        }),
        assumptions: case::assumptions(findings).iter().map(|clause| text::plain(clause)).collect(),
        markdown,
        remarks: remarks.iter().map(|remark| text::plain(remark)).collect(),
        warnings: wording::warnings(findings),
        claims: findings.claims.iter().map(ClaimView::new).collect(),
        divergence: figures.on(Topic::Divergence),
        models: (0..findings.claims.len()).filter_map(|index| figures.on(Topic::Model(index))).collect(),
        pacing: (0..findings.recordings.len()).filter_map(|index| figures.on(Topic::Pacing(index))).collect(),
        motion: (0..findings.recordings.len())
            .flat_map(|index| [Topic::Timeline(index), Topic::Travel(index)])
            .filter_map(|topic| figures.on(topic))
            .collect(),
        elimination: figures.on(Topic::Elimination),
        holds: holds::HoldsTable::new(findings).zip(figures.on(Topic::Holds)),
        recordings: recordings.map(|(index, found)| RecordingView::new(findings, found, index, figures)).collect(),
        has_poses: (0..findings.recordings.len()).any(|index| figures.on(Topic::Detector(index)).is_some())
            && figures.stills.iter().any(Option::is_some),
        command,
        data_files,
    })
}

pub fn rendered(template: &impl Template) -> Result<String> {
    template.render().map_err(|error| Error::internal(format!("the page cannot be made ({error})")))
}

impl<'a> RecordingView<'a> {
    fn new(findings: &Findings, found: &'a RecordingFindings, index: usize, figures: &'a Figures) -> Self {
        let url = figures.stills.get(index).and_then(Option::as_deref);
        let still = found.pictures.as_ref().zip(url).map(|(pictures, url)| {
            let outline =
                |region, timing, options| Outline { region, place: place(region, pictures.size), timing, options };
            let boxes =
                found.subjects.iter().filter(|_| !case::claims_only_updates(findings)).filter_map(|animation| {
                    Some(outline(animation.region?, wording::timing(animation), animation.options("")?))
                });
            let motion = pictures.motion.iter().map(|&region| outline(region, String::new(), String::new()));
            Still { url, size: pictures.size, boxes: boxes.collect(), motion: motion.take(200).collect() }
        });
        Self {
            name: text::plain(&found.recording.name),
            hash: &found.hash,
            settings: found.recording.settings.words("").join(" "),
            command: super::names::command(
                &[
                    vec![text::shell_word(&found.recording.name)],
                    Settings { region: None, at: None, ..found.recording.settings.clone() }.words(""),
                ]
                .concat(),
            ),
            facts: case::facts(findings, found),
            still,
            plot: figures.on(Topic::Detector(index)),
        }
    }
}

pub fn place(region: Region, [width, height]: [u32; 2]) -> String {
    let percent = |part: u32, whole: u32| text::number(100.0 * f64::from(part) / f64::from(whole.max(1)), 3);
    let (left, top) = (percent(region.x, width), percent(region.y, height));
    format!(
        "left:{left}%;top:{top}%;width:{}%;height:{}%",
        percent(region.width, width),
        percent(region.height, height)
    )
}
