//! Writing files: whole or not at all, and never over a file that tickfit did not write.

use super::error::{Error, Result};
use super::input::MEBIBYTE;
use atomic_write_file::AtomicWriteFile;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

/// Stands near the start of every SVG, PNG, HTML and XML file that tickfit writes.
pub const SIGNATURE: &str = "Written by tickfit";

/// A file's name within its folder, and its contents.
pub type NamedFile = (String, Vec<u8>);

/// Writes one file. It may replace a file that bears [`SIGNATURE`], or a CSV with the very same header.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    let header = |bytes: &[u8]| bytes.split(|&byte| byte == b'\n').next().map(<[u8]>::to_vec);
    let is_csv = path.extension().is_some_and(|extension| extension == "csv");
    let is_ours = |start: &[u8]| {
        start.is_empty()
            || String::from_utf8_lossy(start).contains(SIGNATURE)
            || is_csv && header(start) == header(contents)
    };
    if is_taken(path)? {
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).map_err(failed(path))?;
        if !is_ours(&start) {
            return Err(in_the_way(path));
        }
    }
    replace_file(path, contents)
}

/// Writes one file in place of any other, for a caller who has kept all that was in that.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(failed(path))?;
    let mut file = AtomicWriteFile::open(path).map_err(failed(path))?;
    file.write_all(contents).and_then(|()| file.commit()).map_err(failed(path))
}

/// Writes a file that must not exist yet.
pub fn create_file(path: &Path, contents: &[u8]) -> Result<()> {
    check_new(path)?;
    write_file(path, contents)
}

pub fn check_new(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(_) => Err(Error::io("it exists already", "edit it, or move it away first").in_file(path)),
        Err(_) => Ok(()),
    }
}

/// The same for one that is too large to hold. `write` is given another path beside it, which then takes its name.
pub fn write_by(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(failed(path))?;
    let scratch = tempfile::Builder::new()
        .prefix(".tickfit")
        .make_in(folder, |path| File::create_new(path))
        .map_err(failed(path))?
        .into_temp_path();
    write(&scratch).map_err(|error| error.in_file(path))?;
    scratch.persist_noclobber(path).map_err(|error| failed(path)(error.error))
}

/// Writes a set of files into `folder`, in place of the last set of the same `kind` (such as "report").
///
/// A hidden ledger keeps the hash of each file, so one that somebody has added or edited is never replaced or
/// removed. Runs take turns, by a lock on that ledger. Nothing moves into place until everything is written, so a full
/// disk leaves the last set whole.
pub fn write_folder(folder: &Path, kind: &str, files: &[NamedFile]) -> Result<()> {
    fs::create_dir_all(folder).map_err(failed(folder))?;
    let path = folder.join(format!(".tickfit-{kind}"));
    let new: BTreeSet<String> = files.iter().map(|(name, contents)| entry(blake3::hash(contents), name)).collect();
    // A folder that is refused gets no ledger. Another run makes the ledger before any file, so it is looked for last.
    let unclaimed = check_way(folder, files, &new);
    if !is_taken(&path)? {
        unclaimed?;
    }
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
    let mut ledger = opened.map_err(failed(&path))?;
    take_turn(ledger.lock()).map_err(failed(&path))?;
    let old = read_ledger(&ledger, &path)?;
    let both: BTreeSet<String> = old.union(&new).cloned().collect();
    check_way(folder, files, &both)?;

    let staging = Staging::fresh(folder.join(format!(".tickfit-{kind}.new"))).map_err(failed(folder))?;
    let names = Vec::from_iter(files.iter().map(|(name, _)| name.as_str()));
    files.iter().try_for_each(|(name, contents)| staging.add(name, contents, folder)).map_err(failed(folder))?;
    // While files are moving the ledger lists both sets, so that an interrupted run does not block the next.
    let added = ledger_text(&new);
    let added = if ledger.stream_position().is_ok_and(|end| end == 0) { added } else { format!("\n{added}") };
    ledger.write_all(added.as_bytes()).map_err(failed(&path))?;
    staging.place(&names, folder)?;
    for (_, name) in old.iter().filter_map(|line| line.split_once(' ')) {
        if !names.contains(&name) && is_listed(folder, name, &old) {
            fs::remove_file(folder.join(name)).map_err(failed(folder))?;
        }
    }
    // In place, since the lock is on this very file.
    let text = ledger_text(&new);
    let rewritten = ledger.rewind().and_then(|()| ledger.write_all(text.as_bytes()));
    rewritten.and_then(|()| ledger.set_len(text.len() as u64)).map_err(failed(&path))
}

/// Whether `folder` is `owner`'s, which it becomes if it is nobody's yet.
pub fn claim_folder(folder: &Path, owner: &str) -> Result<bool> {
    fs::create_dir_all(folder).map_err(failed(folder))?;
    let path = folder.join(".tickfit-input");
    is_taken(&path)?;
    let mut mark =
        File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(failed(&path))?;
    take_turn(mark.lock()).map_err(failed(&path))?;
    let mut named = Vec::new();
    (&mark).take(1024).read_to_end(&mut named).map_err(failed(&path))?;
    if named.is_empty() {
        mark.write_all(owner.as_bytes()).map_err(failed(&path))?;
    }
    Ok(named.is_empty() || named == owner.as_bytes())
}

/// The files in `folder` that are still as a report left them, and that the next report would replace.
pub fn written_in(folder: &Path) -> Vec<PathBuf> {
    let path = folder.join(".tickfit-report");
    let ledger = is_taken(&path).unwrap_or(false).then(|| File::open(&path).ok()).flatten();
    let Some(ledger) = ledger.filter(|ledger| take_turn(ledger.lock_shared()).is_ok()) else { return Vec::new() };
    let entries = read_ledger(&ledger, &path).unwrap_or_default();
    let names = entries.iter().filter_map(|line| Some(line.split_once(' ')?.1));
    names.filter(|name| is_listed(folder, name, &entries)).map(|name| folder.join(name)).collect()
}

/// A hidden folder, gone once this is dropped, that holds the new files and a copy of each that they replace.
struct Staging(PathBuf);

impl Staging {
    /// Its name is always the same, so that what a killed run left is cleared away by the next.
    fn fresh(path: PathBuf) -> io::Result<Self> {
        if path.symlink_metadata().is_ok() {
            fs::remove_dir_all(&path)?;
        }
        fs::create_dir(&path).map(|()| Self(path))
    }

    fn spare(&self, name: &str) -> PathBuf {
        self.0.join(format!(".{name}"))
    }

    fn add(&self, name: &str, contents: &[u8], folder: &Path) -> io::Result<()> {
        if folder.join(name).exists() {
            fs::copy(folder.join(name), self.spare(name))?;
        }
        // Otherwise the disk is written as the files move, which draws out the one moment at which the set is mixed.
        let mut file = File::create(self.0.join(name))?;
        file.write_all(contents).and_then(|()| file.sync_data())
    }

    /// If one file cannot be replaced, as on Windows while a spreadsheet has it open, the others are put back.
    fn place(&self, names: &[&str], folder: &Path) -> Result<()> {
        for (nth, name) in names.iter().enumerate() {
            if let Err(error) = fs::rename(self.0.join(name), folder.join(name)) {
                for name in &names[..nth] {
                    let (spare, placed) = (self.spare(name), folder.join(name));
                    let _ = if spare.exists() { fs::rename(spare, placed) } else { fs::remove_file(placed) };
                }
                return Err(failed(&folder.join(name))(error));
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// A file system that has no locks still gets its report.
fn take_turn(locked: io::Result<()>) -> io::Result<()> {
    locked.or_else(|error| if error.kind() == io::ErrorKind::Unsupported { Ok(()) } else { Err(error) })
}

fn check_way(folder: &Path, files: &[NamedFile], entries: &BTreeSet<String>) -> Result<()> {
    for (name, _) in files {
        if is_taken(&folder.join(name))? && !is_listed(folder, name, entries) {
            return Err(in_the_way(&folder.join(name)));
        }
    }
    Ok(())
}

fn entry(hash: blake3::Hash, name: &str) -> String {
    format!("{hash} {name}")
}

fn ledger_text(entries: &BTreeSet<String>) -> String {
    let head = format!("{SIGNATURE}, to know which files here are its own.\n");
    entries.iter().fold(head, |text, entry| text + entry + "\n")
}

/// Through the handle that holds the lock, since Windows lets no other read it. A new ledger is empty.
fn read_ledger(ledger: &File, path: &Path) -> Result<BTreeSet<String>> {
    let mut bytes = Vec::new();
    ledger.take(MEBIBYTE).read_to_end(&mut bytes).map_err(|error| Error::reading(path, &error))?;
    let text = String::from_utf8_lossy(&bytes);
    if !text.is_empty() && !text.starts_with(SIGNATURE) {
        return Err(in_the_way(path));
    }
    Ok(text.lines().skip(1).map(str::to_owned).collect())
}

/// A ledger can come from a stranger, so a name that leads out of the folder is never believed.
fn is_listed(folder: &Path, name: &str, entries: &BTreeSet<String>) -> bool {
    let path = folder.join(name);
    let hash = || Ok::<_, io::Error>(blake3::Hasher::new().update_reader(File::open(&path)?)?.finalize());
    Path::new(name).file_name().is_some_and(|bare| bare == name)
        && is_taken(&path).unwrap_or(false)
        && hash().is_ok_and(|hash| entries.contains(&entry(hash, name)))
}

/// Whether an ordinary file is there. Anything else, a link included, is an error.
fn is_taken(path: &Path) -> Result<bool> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_file() => Ok(true),
        Ok(_) => Err(in_the_way(path)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(failed(path)(error)),
    }
}

/// Windows lets no one replace a file that another program has open, and sometimes no one read it.
const CLOSE_IT: &str = if cfg!(windows) { "close it if Excel or another program has it open; if not, " } else { "" };

fn in_the_way(path: &Path) -> Error {
    let cause = "it is in the way, and tickfit did not write it as it stands";
    Error::io(cause, format!("{CLOSE_IT}move it, or choose another place for the output")).in_file(path)
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let remedy = "check the permissions and free space there, or choose another place for the output";
        Error::io(format!("it cannot be written ({error})"), format!("{CLOSE_IT}{remedy}")).in_file(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(files: &[(&str, &str)]) -> Vec<NamedFile> {
        files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect()
    }

    #[test]
    fn a_new_set_replaces_the_old_and_spares_other_files() {
        let folder = tempfile::tempdir().unwrap();
        write_folder(folder.path(), "report", &set(&[("a", "1"), ("stale", "1"), ("edited", "1")])).unwrap();
        fs::write(folder.path().join("edited"), "mine").unwrap();
        write_folder(folder.path(), "report", &set(&[("a", "2")])).unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).ok();
        assert_eq!([read("a"), read("stale"), read("edited")], [Some("2".into()), None, Some("mine".into())]);

        assert!(write_folder(folder.path(), "report", &set(&[("a", "3"), ("edited", "3")])).is_err());
        assert_eq!([read("a"), read("edited")], [Some("2".into()), Some("mine".into())]);
    }

    #[test]
    fn a_file_that_cannot_be_replaced_leaves_the_others_as_they_were() {
        let root = tempfile::tempdir().unwrap();
        let (folder, staging) = (root.path(), Staging::fresh(root.path().join("staging")).unwrap());
        fs::write(folder.join("old"), "1").unwrap();
        ["old", "added", "stuck"].iter().for_each(|name| staging.add(name, b"2", folder).unwrap());
        fs::create_dir(folder.join("stuck")).unwrap();
        assert!(staging.place(&["old", "added", "stuck"], folder).is_err());
        assert_eq!((fs::read(folder.join("old")).unwrap(), folder.join("added").exists()), (b"1".to_vec(), false));
    }

    #[test]
    fn a_ledger_cannot_remove_files_outside_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let (folder, outside) = (root.path().join("report"), root.path().join("outside"));
        fs::create_dir(&folder).unwrap();
        fs::write(&outside, "mine").unwrap();
        let forged = ledger_text(&BTreeSet::from([entry(blake3::hash(b"mine"), "../outside")]));
        fs::write(folder.join(".tickfit-report"), forged).unwrap();
        write_folder(&folder, "report", &set(&[("a", "1")])).unwrap();
        assert!(outside.exists());
    }

    #[test]
    fn only_a_signed_file_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plot.svg");
        write_file(&path, SIGNATURE.as_bytes()).unwrap();
        write_file(&path, b"now unsigned").unwrap();
        assert!(write_file(&path, b"again").is_err());
    }
}
