//! Every picture of a report, drawn in parallel.

use super::plot::canvas::Figure;
use super::plot::{detector, divergence, elimination, holds, model};
use super::{numbered, picture};
use crate::findings::Findings;
use crate::output::NamedFile;
use rayon::prelude::*;

/// Recordings and models past this many are listed without pictures, so that a page stays small.
const MOST_ILLUSTRATED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Divergence,
    Elimination,
    Holds,
    /// Of the claim with this index.
    Model(usize),
    /// Of the recording with this index.
    Detector(usize),
}

/// One plot: as files, and as the page embeds it.
pub struct Exhibit {
    pub topic: Topic,
    pub stem: String,
    pub description: String,
    pub wide_url: String,
    pub narrow_url: String,
    files: [NamedFile; 2],
}

pub struct Exhibits {
    plots: Vec<Exhibit>,
    /// For each recording that is illustrated, its whole picture as a data URL.
    pub stills: Vec<Option<String>>,
}

impl Exhibits {
    pub fn of(findings: &Findings) -> Self {
        let models = (0..findings.claims.len()).filter(|&index| model::is_model(&findings.claims[index]));
        let topics: Vec<Topic> = (0..findings.recordings.len().min(MOST_ILLUSTRATED))
            .map(Topic::Detector)
            .chain([Topic::Divergence, Topic::Elimination, Topic::Holds])
            .chain(models.take(MOST_ILLUSTRATED).map(Topic::Model))
            .collect();
        let illustrated = findings.recordings.par_iter().take(MOST_ILLUSTRATED);
        let (plots, stills) = rayon::join(
            || topics.into_par_iter().filter_map(|topic| Exhibit::of(findings, topic)).collect(),
            || illustrated.map(|found| Some(picture::data_url(&found.pictures.as_ref()?.still))).collect(),
        );
        Self { plots, stills }
    }

    pub fn on(&self, topic: Topic) -> Option<&Exhibit> {
        self.plots.iter().find(|exhibit| exhibit.topic == topic)
    }

    pub fn into_files(self) -> impl Iterator<Item = NamedFile> {
        self.plots.into_iter().flat_map(|exhibit| exhibit.files)
    }
}

impl Exhibit {
    fn of(findings: &Findings, topic: Topic) -> Option<Self> {
        let (stem, figure) = match topic {
            Topic::Divergence => ("divergence".to_owned(), divergence::figure(findings)?),
            Topic::Elimination => ("elimination".to_owned(), elimination::figure(findings)?),
            Topic::Holds => ("holds".to_owned(), holds::Table::of(findings)?.figure()),
            Topic::Model(index) => (numbered("model", index, findings.claims.len()), model::figure(findings, index)?),
            Topic::Detector(index) => {
                (numbered("detector", index, findings.recordings.len()), detector::figure(&findings.recordings[index])?)
            }
        };
        let files = figure.files(&stem);
        // The page shows the whole picture by itself, to be pointed at.
        let on_page = match topic {
            Topic::Detector(_) => detector::without_still(figure),
            _ => figure,
        };
        let url = |svg: fn(&Figure) -> String| picture::embedded("image/svg+xml", svg(&on_page).as_bytes());
        let description = crate::text::plain(&format!("{}. {}", on_page.title, on_page.subtitle));
        Some(Self { topic, stem, description, wide_url: url(Figure::svg), narrow_url: url(Figure::narrow_svg), files })
    }
}
