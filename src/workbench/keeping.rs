//! Keeps what was found: as claims in the clip's capture.toml, and as a report.

use super::answer;
use super::question::Question;
use super::session::Session;
use crate::analysis;
use crate::base::{Error, Result, input, output, text, values};
use crate::job::recording::Recording;
use crate::job::{capture_toml, folder};
use crate::report::comparison::Compared;
use crate::report::{self, posting, wording};
use std::path::Path;
use toml::{Table, Value};

/// Adds the claims with the verdicts that they have now. What the file holds stays as it is, and they follow it.
pub fn save(session: &Session, question: &Question) -> Result<String> {
    let (clip, job) = (session.clip(question.clip)?, question.job(session)?);
    if clip.is_a_copy || job.claims.is_empty() {
        let remedy = if clip.is_a_copy { "start tickfit open with the clip's path" } else { "type a claim first" };
        return Err(Error::bad_option("there is no claim, or no folder to save it in", remedy));
    }
    let path = clip.recording.path.with_file_name(folder::FILE_NAME);
    session.analysing(question.clip, |run| {
        let is_new = path.symlink_metadata().is_err();
        let mut whole = if is_new { String::new() } else { capture_toml::text(&path)? };
        let held = (!is_new).then(|| capture_toml::parse(&path, &whole)).transpose()?;
        let is_own = |other: &Recording| other.path.canonicalize().ok() == clip.recording.path.canonicalize().ok();
        let is_listed = held
            .iter()
            .flat_map(|held| &held.recordings)
            .any(|other| is_own(other) && other.settings.words("") == job.recordings[0].settings.words(""));
        let mut added = Vec::from_iter(
            (!is_listed).then(|| entry(&job.recordings[0], &path).map(|entry| ("recording", entry))).transpose()?,
        );
        for ((key, typed), judged) in question.claims.iter().zip(analysis::analyze(&job, run)?.0.claims) {
            let claim =
                Table::from_iter([(key.clone(), value(typed)), ("expect".into(), values::word(judged.verdict).into())]);
            added.extend(
                held.iter()
                    .flat_map(|held| &held.claims)
                    .all(|known| known.name != judged.name)
                    .then_some(("claim", claim)),
            );
        }
        let ending = if whole.contains("\r\n") { "\r\n" } else { "\n" };
        for (kind, table) in &added {
            whole += &format!("{}[[{kind}]]\n{table}", if whole.is_empty() { "" } else { "\n" }).replace('\n', ending);
        }
        // Every claim of a folder is held against all its recordings.
        let unmet = |job| Result::Ok(analysis::analyze(job, run)?.0.claims.iter().filter_map(wording::unmet).count());
        if unmet(&capture_toml::parse(&path, &whole)?)? > held.as_ref().map_or(Ok(0), unmet)? {
            let cause = "with this recording beside the others, a claim would get another verdict";
            return Err(Error::bad_option(cause, "give the clip a folder of its own").in_file(&path));
        }
        output::replace_file(&path, whole.as_bytes())?;
        Ok(format!("Saved in {}.", path.display()))
    })
}

/// A number or a list of them where that is what was typed, and otherwise text.
fn value(typed: &str) -> Value {
    let is_plain = |value: &Value| value.is_integer() || value.is_float() || value.is_array();
    let bracketed = if typed.contains(',') { format!("[{typed}]") } else { typed.to_owned() };
    bracketed.parse().ok().filter(is_plain).unwrap_or_else(|| typed.into())
}

fn entry(recording: &Recording, capture: &Path) -> Result<Table> {
    let (settings, name) =
        (&recording.settings, |path: &Path| Value::from(folder::own_name(path).to_string_lossy().into_owned()));
    let mut table = Table::from_iter([("path".to_owned(), name(&recording.path))]);
    for file in settings.act.iter().chain(&settings.sheet).chain(&settings.grf) {
        if input::hash(&capture.with_file_name(folder::own_name(file))).ok() != Some(input::hash(file)?) {
            return Err(Error::bad_option("it is not beside the clip", "copy it there, and save again")
                .in_file(folder::own_name(file).as_ref()));
        }
    }
    let seconds = |time: crate::base::Millis| text::number(time.seconds(), 6);
    let typed = [
        ("at", settings.at.map(|point| text::commas(&point))),
        ("region", settings.region.map(|region| region.to_string())),
        ("ticks", settings.ticks.as_deref().map(text::commas)),
        ("from", settings.from.map(seconds)),
        ("to", settings.to.map(seconds)),
        ("fps", settings.fps.map(text::rate)),
        ("render_fps", settings.render_fps.map(text::rate)),
        ("timer", settings.timer.map(values::word)),
    ];
    table.extend(typed.into_iter().filter_map(|(key, typed)| Some((key.to_owned(), value(&typed?)))));
    let masks = Vec::from_iter(settings.ignore.iter().map(|mask| value(&mask.to_string())));
    let others = [
        ("ignore", (!masks.is_empty()).then(|| masks.into())),
        ("act", (!settings.act.is_empty()).then(|| Vec::from_iter(settings.act.iter().map(|file| name(file))).into())),
        ("sheet", settings.sheet.as_deref().map(name)),
        ("tag", settings.tag.clone().map(Value::from)),
        ("action", settings.action.clone().map(Value::from)),
        ("steady", settings.steady.then_some(true.into())),
    ];
    table.extend(others.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
    Ok(table)
}

/// Of one question, or of the comparison of two.
pub fn report(session: &Session, questions: &[Question]) -> Result<String> {
    let clips = questions.iter().map(|question| session.clip(question.clip)).collect::<Result<Vec<_>>>()?;
    let paths = Vec::from_iter(clips.iter().map(|clip| clip.recording.path.as_path()));
    let stems = Vec::from_iter(paths.iter().map(|path| path.file_stem().unwrap_or("clip".as_ref()).to_string_lossy()));
    let (folder, names) = (
        || report::subfolder(&session.reports, stems.join("-vs-"), &paths),
        paths.iter().map(|path| posting::shell_name(path)),
    );
    match questions {
        [only] => {
            let job = only.job(session)?;
            let (mut findings, _) = session.analysing(only.clip, |run| analysis::analyze(&job, run))?;
            posting::redact(&mut findings.recordings, &mut [], false);
            report::write(
                &folder()?,
                &findings,
                &[],
                &report::command(&Vec::from_iter(names.chain(only.flags(&job.recordings[0])))),
                false,
            )?;
        }
        _ => {
            let sides = questions
                .as_array()
                .ok_or_else(|| Error::bad_option("a report is of one clip or of two", "load the page again"))?;
            let (mut comparison, flags) = answer::compared(session, sides)?;
            posting::redact(&mut [], std::slice::from_mut(&mut comparison), false);
            Compared::new(&comparison).write(&folder()?, &report::compare_command(names.chain(flags)))?;
        }
    }
    Ok(format!("The report is {}.", folder()?.join("index.html").display()))
}
