//! `tickfit open`.

use super::flags::Caching;
use super::terminal::{self, print};
use crate::base::{Rate, Result, values};
use crate::job::inputs;
use crate::job::settings::Settings;
use crate::workbench::Workbench;
use std::path::PathBuf;
use std::process::ExitCode;

/// Scrub a clip in the browser, point at what moves, and see the answer
#[derive(clap::Args, Debug, Default)]
#[command(after_help = "\
Examples:
  tickfit open clip.mp4
  tickfit open original.mp4 port.mp4     side by side, over the drift plot
  tickfit open recordings/supertux       a capture folder, with its options")]
pub struct Args {
    /// A video, a folder of numbered images, or a capture folder [default: choose one in the page]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// The frame rate of an image folder, or to overrule a file's
    #[arg(long, value_name = "RATE", value_parser = |typed: &str| values::rate(&typed.into()))]
    fps: Option<Rate>,
    #[command(flatten)]
    caching: Caching,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let clips = inputs::job(&args.paths, &Settings { fps: args.fps, ..Settings::default() }, Vec::new())?.recordings;
    let workbench = Workbench::new(clips, args.port.unwrap_or(0), args.caching.folder(), "reports".into())?;
    let address = workbench.address();
    print(&format!("{address}\nThe workbench runs until you press Quit in it, or Ctrl+C here.\n"))?;
    if !args.no_browser && open::that_detached(&address).is_err() {
        terminal::tell("warning", "no browser could be started; open that address yourself");
    }
    workbench.serve();
    Ok(ExitCode::SUCCESS)
}
