//! The binary as its users meet it: what they type, the files they bring and the reports they read.

mod browser;
mod capture;
mod chromium;
mod errors;
mod fixtures;
#[allow(dead_code, reason = "the engines' tests use the rest")]
#[path = "../engines/files/mod.rs"]
mod game_files;
mod guards;
mod library;
mod manual;
mod replacing;
mod report;
mod sandbox;
mod served;
mod shipped;
mod verify;
mod workbench;
