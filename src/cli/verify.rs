//! `tickfit verify`.

use crate::error::{Error, Result};
use std::process::ExitCode;

#[derive(clap::Args, Debug)]
pub struct Args {}

pub fn run(_args: Args) -> Result<ExitCode> {
    Err(Error::new("verify is not built yet", "wait for a later commit"))
}
