//! An ACT and its SPR, from loose files or from the client's archives.

use super::act::{self, Act};
use super::client;
use super::grf::Grf;
use super::spr::{self, Spr};
use crate::base::{Error, ErrorKind, Result, input};
use crate::engine::archive::{self, Listed};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The folder of the monsters, in a path as it is compared.
const MONSTERS: &str = "sprite/몬스터/";
/// No more sprites of one name are looked for in a picture.
const MOST_NAMESAKES: usize = 8;

pub struct Sprite {
    /// For errors: the ACT's own, or its path under that of its archive.
    pub file: PathBuf,
    /// In the archives, as paths are compared. Empty for a file that was named by itself.
    pub path: String,
    pub act: Act,
    /// `None` if there is none.
    pub spr: Option<Result<Spr>>,
    pub warnings: Vec<String>,
}

/// The sprites that one name may mean.
pub struct Namesakes {
    /// Never empty.
    pub sprites: Vec<Result<Sprite>>,
    /// What to say if no picture tells them apart. With none, the first is meant.
    pub doubt: Option<Error>,
}

/// In the order that they are searched.
pub struct Archives(Vec<(PathBuf, Source)>);

enum Source {
    Grf(Grf),
    /// Each file's path as an archive would have it, and its own.
    Loose(Vec<(String, PathBuf)>),
    /// A DATA.INI names it, and it is not there.
    Missing,
}

struct Contents {
    file: PathBuf,
    bytes: Vec<u8>,
    is_loose: bool,
}

impl Source {
    fn files(&self) -> Box<dyn Iterator<Item = Listed<'_>> + '_> {
        match self {
            Self::Grf(grf) => Box::new(grf.files.iter().map(|entry| entry.listed())),
            Self::Loose(files) => Box::new(
                files.iter().map(|(path, file)| Listed::plain(path, file.metadata().map_or(0, |found| found.len()))),
            ),
            Self::Missing => Box::new(std::iter::empty()),
        }
    }
}

impl Archives {
    /// Each of `files` is a GRF or a DATA.INI.
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        let mut sources = Vec::new();
        for file in files {
            if !client::is_ini(file) {
                sources.push((file.clone(), Source::Grf(Grf::open(file)?)));
                continue;
            }
            sources.push((file.clone(), Source::Loose(client::loose_sprites(file)?)));
            for archive in client::archives(file)? {
                let source = if archive.exists() { Source::Grf(Grf::open(&archive)?) } else { Source::Missing };
                sources.push((archive, source));
            }
        }
        Ok(Self(sources))
    }

    /// Each path once, as the first that holds it has it.
    pub fn files(&self) -> Vec<Listed<'_>> {
        let mut seen = HashSet::new();
        self.0.iter().flat_map(|each| each.1.files()).filter(|file| seen.insert(archive::folded(file.path))).collect()
    }

    /// The one that `name` means where there is no picture to go by.
    pub fn sprite(&mut self, name: &Path) -> Result<Sprite> {
        let Namesakes { mut sprites, doubt } = self.namesakes(name, 1)?;
        doubt.map_or_else(|| sprites.swap_remove(0), Err)
    }

    pub fn all_called(&mut self, name: &Path) -> Result<Namesakes> {
        self.namesakes(name, MOST_NAMESAKES)
    }

    /// An SPR alone, which need have no ACT.
    pub fn spr(&mut self, name: &str) -> Result<Spr> {
        let (paths, doubt) = self.paths(name, ".spr");
        doubt.map_or(Ok(()), Err)?;
        let found = paths.first().and_then(|path| self.read_spr(path));
        found.unwrap_or_else(|| Err(self.not_found(name)))
    }

    /// `name` is looked up in the archives, and failing that it is a file.
    fn namesakes(&mut self, name: &Path, most: usize) -> Result<Namesakes> {
        let typed = archive::typed_name(name);
        match self.paths(&typed, ".act") {
            (paths, Some(doubt)) if paths.len() > most => Err(doubt),
            (paths, _) if paths.is_empty() && !self.0.is_empty() && !name.is_file() => Err(self.not_found(&typed)),
            (paths, _) if paths.is_empty() => {
                let spr = ["spr", "SPR"].map(|it| name.with_extension(it)).into_iter().find(|file| file.exists());
                let (act, spr) = (Act::open(name)?, spr.map(|file| Spr::open(&file)));
                let sprite = Sprite { file: name.to_owned(), path: String::new(), act, spr, warnings: Vec::new() };
                Ok(Namesakes { sprites: vec![Ok(sprite)], doubt: None })
            }
            (paths, doubt) => {
                Ok(Namesakes { sprites: paths.iter().take(most).map(|path| self.read_sprite(path)).collect(), doubt })
            }
        }
    }

    /// Those that `name` may mean. The first is the monster, or else the only one in the first archive that has any;
    /// if there is neither, the error says so.
    fn paths(&self, name: &str, extension: &str) -> (Vec<String>, Option<Error>) {
        let name = archive::with_extension(name, extension);
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for (source, (_, files)) in self.0.iter().enumerate() {
            let paths = archive::ending_in(files.files().map(|file| file.path), &name).into_iter();
            found.extend(paths.filter(|each| seen.insert(each.1.clone())).map(|(_, path)| (source, path)));
        }
        if seen.contains(&name) {
            return (vec![name], None);
        }
        let rank = |(source, path): &(usize, String)| (!path.contains(MONSTERS), *source);
        found.sort_by_key(rank);
        let tied =
            Vec::from_iter(found.iter().filter(|each| rank(each) == rank(&found[0])).map(|each| each.1.as_str()));
        let doubt = (tied.len() > 1).then(|| archive::several_called(&name, &tied).in_file(&self.0[found[0].0].0));
        (found.into_iter().map(|each| each.1).collect(), doubt)
    }

    fn not_found(&self, name: &str) -> Error {
        let missing = self.0.iter().find(|each| matches!(each.1, Source::Missing));
        missing.map_or_else(|| archive::not_inside(name, &self.0[0].0), |each| is_missing(&each.0))
    }

    fn read_sprite(&mut self, path: &str) -> Result<Sprite> {
        let found = self.read(path, act::LARGEST_FILE).ok_or_else(|| self.not_found(path))?;
        let Contents { file, bytes, is_loose } = found?;
        let act = Act::parse(&bytes).map_err(|error| error.in_file(&file))?;
        let spr = self.read_spr(&format!("{}.spr", path.strip_suffix(".act").unwrap_or(path)));
        let warning = format!(
            "The loose {path} was used, as most clients would. If this one reads its archives first, give those with --grf."
        );
        Ok(Sprite { file, path: path.to_owned(), act, spr, warnings: Vec::from_iter(is_loose.then_some(warning)) })
    }

    fn read_spr(&mut self, path: &str) -> Option<Result<Spr>> {
        let parse = |found: Contents| Spr::parse(&found.bytes).map_err(|error| error.in_file(&found.file));
        Some(self.read(path, spr::LARGEST_FILE)?.and_then(parse))
    }

    /// From the first that holds `path`, which is whole and folded.
    fn read(&mut self, path: &str, limit: u64) -> Option<Result<Contents>> {
        let position = |source: &Source| source.files().position(|file| archive::folded(file.path) == path);
        let (at, index) = self.0.iter().enumerate().find_map(|(at, each)| Some((at, position(&each.1)?)))?;
        if let Some((archive, _)) = self.0[..at].iter().find(|each| matches!(each.1, Source::Missing)) {
            return Some(Err(is_missing(archive)));
        }
        let (archive, source) = &mut self.0[at];
        let (file, bytes, is_loose) = match source {
            Source::Grf(grf) => {
                let file = archive.join(grf.files[index].path.replace('\\', "/").trim_start_matches('/'));
                (file, grf.read(index, limit).map_err(|error| error.in_file(archive)), false)
            }
            Source::Loose(files) => (files[index].1.clone(), input::read(&files[index].1, limit), true),
            Source::Missing => return None,
        };
        Some(bytes.map(|bytes| Contents { file, bytes, is_loose }))
    }
}

/// It might hold the copy that the game used, so it cannot be passed over.
fn is_missing(archive: &Path) -> Error {
    let remedy = "put it back, or if the game ran without it, give the other archives with --grf";
    Error::new(ErrorKind::NotFound, "DATA.INI names it, but it is not there", remedy).in_file(archive)
}
