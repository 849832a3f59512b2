//! `tickfit init`.

use super::terminal::print;
use crate::base::{Error, Result, output, text};
use crate::job::folder::{self, FILE_NAME, FolderContents};
use std::path::PathBuf;
use std::process::ExitCode;

/// Write a commented capture.toml for the recordings in a folder
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  tickfit init poring      then fill in the ticks and claims in poring/capture.toml
  tickfit verify poring    and check them, now and after every change")]
pub struct Args {
    /// The folder that holds the recordings
    #[arg(default_value = ".")]
    folder: PathBuf,
}

const VIDEO_KEYS: &str = r#"# ticks = [4]                   # ticks per pose; [6, 7] if they differ; inferred if left out
# act = "poring.act"            # or take them from a Ragnarok Online ACT file
# region = [120, 80, 32, 48]    # left, top, width, height; found by itself if left out
# from = "0:02"                 # use only a part
# to = "1:30"
"#;
const IMAGE_KEYS: &str = "fps = 60                        # images carry no times: correct this if it is wrong\n";
const TABLE_KEYS: &str = "# ticks = [4]                   # for events: ticks per pose; counts carry their own\n";
const CLAIMS: &str = r#"
# A claim is a period, an engine's model or a comparison. Remove the # from those you want.

# [[claim]]
# name = "what the wiki says"
# period_ms = 24                # or a rate: "35Hz"
# expect = "confirmed"          # or "refuted", or "undecided"

# [[claim]]
# model = { engine = "ff8", frames = 12, loop = true, status = "slow" }

# [[claim]]
# compare = { original = "original.mp4", port = "port.mp4" }
# tolerance = "0.5%"
"#;

pub fn run(args: Args) -> Result<ExitCode> {
    let recordings = match folder::loose_contents(&args.folder)? {
        FolderContents::Recordings(paths) => paths,
        FolderContents::Images | FolderContents::Described => vec![args.folder.clone()],
    };
    let title = string(&folder::own_name(&args.folder).to_string_lossy());
    let mut toml = format!("# Check the claims below with: tickfit verify FOLDER\n\ntitle = {title}\n");
    toml += "# note = \"Which game and version this is, and how it was recorded.\"\n";
    for path in &recordings {
        let name = if *path == args.folder {
            Some(".")
        } else {
            path.strip_prefix(&args.folder).ok().and_then(|inside| inside.to_str())
        };
        let name = name
            .ok_or_else(|| Error::bad_input("TOML cannot hold a name that is not UTF-8", "rename it").in_file(path))?;
        let keys = match () {
            () if path.is_dir() => [IMAGE_KEYS, VIDEO_KEYS].concat(),
            () if folder::has_extension(path, folder::TABLES) => TABLE_KEYS.to_owned(),
            () => VIDEO_KEYS.to_owned(),
        };
        toml += &format!("\n[[recording]]\npath = {}\n{keys}", string(name));
    }

    let path = args.folder.join(FILE_NAME);
    output::create_file(&path, (toml + CLAIMS).as_bytes())?;
    let (listed, folder) = (text::count(recordings.len(), "recording"), text::shell_path(&args.folder));
    let path = text::plain(&path.to_string_lossy());
    print(&format!("Wrote {path}, with {listed}.\nFill in the ticks and claims, then run: tickfit verify {folder}\n"))?;
    Ok(ExitCode::SUCCESS)
}

fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}
