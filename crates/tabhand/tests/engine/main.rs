//! The engine, through the real binary. Every test runs in a launched browser and again through the extension.

#[macro_use]
mod page;

mod choosing;
mod doubting;
mod expecting;
mod files;
mod names;
mod navigating;
mod painting;
mod panes;
mod pointing;
mod prompts;
mod reading;
mod refs;
mod seeing;
mod setting;
mod submitting;
mod tables;
mod typing;
mod waiting;
