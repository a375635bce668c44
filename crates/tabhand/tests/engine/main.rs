//! The engine, through the real binary. Every test runs in a launched browser and again through the extension.

#[macro_use]
mod page;

mod answers;
mod choosing;
mod developing;
mod documents;
mod doubting;
mod dragging;
mod expecting;
mod extracting;
mod files;
mod names;
mod navigating;
mod painting;
mod panes;
mod pointing;
mod prompts;
mod reading;
mod refs;
mod scrolling;
mod seeing;
mod setting;
mod stepping;
mod submitting;
mod tables;
mod typing;
mod waiting;
