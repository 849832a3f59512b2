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
mod displays;
mod events;
mod files;
mod following;
mod gif_delays;
mod harness;
mod images;
mod lookalikes;
mod lost_time;
mod misleading;
mod models;
mod no_period;
mod once;
mod paths;
mod picture;
mod posting;
mod properties;
mod quick;
mod random_clips;
mod real_play;
mod refusals;
mod scenes;
mod search;
mod sheets;
mod simulator;
mod steam;
mod subjects;
mod ticks;
mod timing;
mod travel;
mod updates;
mod verdicts;
