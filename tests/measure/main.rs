//! Measures recordings whose truth is known by construction.
//!
//! To look at a test's clips, name a folder in `TICKFIT_KEEP`: each test then leaves its files in a folder there.

#[path = "../support/mod.rs"]
mod support;

mod advice;
mod archives;
mod art;
mod cache;
mod compare;
mod damage;
mod events;
mod files;
mod following;
mod harness;
mod images;
mod lost_time;
mod models;
mod no_period;
mod paths;
mod picture;
mod properties;
mod quick;
mod random_clips;
mod real_play;
mod refusals;
mod search;
mod sheets;
mod simulator;
mod subjects;
mod ticks;
mod timing;
mod updates;
mod verdicts;
