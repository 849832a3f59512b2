//! Every picture of a report, drawn in parallel.

use super::names::numbered;
use super::plot::figure::Figure;
use super::plot::{detector, divergence, elimination, holds, model, pacing, summary, timeline, travel};
use super::{case, picture};
use crate::analysis::findings::Findings;
use crate::base::Result;
use crate::base::output::NamedFile;
use rayon::prelude::*;

/// Recordings and models past this many are listed without pictures, so that a page stays small.
const MOST_ILLUSTRATED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Summary,
    Divergence,
    Elimination,
    Holds,
    /// Of the claim with this index.
    Model(usize),
    /// Of the recording with this index.
    Detector(usize),
    /// Of the recording with this index.
    Pacing(usize),
    /// Of the recording with this index.
    Timeline(usize),
    /// Of the recording with this index.
    Travel(usize),
}

/// One plot: as files, and as the page embeds it.
pub struct DrawnFigure {
    pub topic: Topic,
    pub stem: String,
    pub description: String,
    pub wide_url: String,
    pub narrow_url: String,
    files: Vec<NamedFile>,
}

pub struct Figures {
    plots: Vec<DrawnFigure>,
    /// For each recording that is illustrated, its whole picture as a data URL.
    pub stills: Vec<Option<String>>,
}

impl Figures {
    pub fn new(findings: &Findings) -> Result<Self> {
        let models = (0..findings.claims.len()).filter(|&index| model::is_model(&findings.claims[index]));
        let topics: Vec<Topic> = (0..findings.recordings.len().min(MOST_ILLUSTRATED))
            .flat_map(|index| {
                [Topic::Detector(index), Topic::Pacing(index), Topic::Timeline(index), Topic::Travel(index)]
            })
            .chain([Topic::Summary, Topic::Divergence, Topic::Elimination, Topic::Holds])
            .chain(models.take(MOST_ILLUSTRATED).map(Topic::Model))
            .filter(|topic| {
                !case::claims_only_updates(findings)
                    || matches!(topic, Topic::Summary | Topic::Divergence | Topic::Pacing(_))
            })
            .collect();
        let illustrated = findings.recordings.par_iter().take(MOST_ILLUSTRATED);
        let (plots, stills): (Result<_>, _) = rayon::join(
            || topics.into_par_iter().filter_map(|topic| DrawnFigure::new(findings, topic)).collect(),
            || illustrated.map(|found| Some(picture::data_url(&found.pictures.as_ref()?.still))).collect(),
        );
        Ok(Self { plots: plots?, stills })
    }

    pub fn on(&self, topic: Topic) -> Option<&DrawnFigure> {
        self.plots.iter().find(|drawn| drawn.topic == topic)
    }

    pub fn into_files(self) -> impl Iterator<Item = NamedFile> {
        self.plots.into_iter().flat_map(|drawn| drawn.files)
    }
}

impl DrawnFigure {
    fn new(findings: &Findings, topic: Topic) -> Option<Result<Self>> {
        let (stem, figure) = match topic {
            Topic::Summary => ("summary".to_owned(), summary::figure(findings)),
            Topic::Divergence => ("divergence".to_owned(), divergence::figure(findings)?),
            Topic::Elimination => ("elimination".to_owned(), elimination::figure(findings)?),
            Topic::Holds => ("holds".to_owned(), holds::HoldsTable::new(findings)?.figure()),
            Topic::Model(index) => (numbered("model", index, findings.claims.len()), model::figure(findings, index)?),
            Topic::Pacing(index) => {
                (numbered("pacing", index, findings.recordings.len()), pacing::figure(&findings.recordings[index])?)
            }
            Topic::Timeline(index) => {
                (numbered("timeline", index, findings.recordings.len()), timeline::figure(&findings.recordings[index])?)
            }
            Topic::Travel(index) => {
                (numbered("travel", index, findings.recordings.len()), travel::figure(findings, index)?)
            }
            Topic::Detector(index) => {
                (numbered("detector", index, findings.recordings.len()), detector::figure(&findings.recordings[index])?)
            }
        };
        let data = match topic {
            Topic::Pacing(index) => findings.recordings[index]
                .updates()
                .map(|updates| (format!("{stem}.csv"), pacing::csv(updates).into_bytes())),
            _ => None,
        };
        let files = figure.files(&stem).map(|files| files.into_iter().chain(data).collect());
        // The page shows the whole picture by itself, to be pointed at.
        let on_page = match topic {
            Topic::Summary => Figure::default(),
            Topic::Detector(index) => detector::without_still(figure, &findings.recordings[index]),
            _ => figure,
        };
        let url = |svg: fn(&Figure) -> String| picture::embedded("image/svg+xml", svg(&on_page).as_bytes());
        let description = crate::base::text::plain(&format!("{}. {}", on_page.title, on_page.subtitle));
        let (wide_url, narrow_url) = (url(Figure::svg), url(Figure::narrow_svg));
        Some(files.map(|files| Self { topic, stem, description, wide_url, narrow_url, files }))
    }
}
