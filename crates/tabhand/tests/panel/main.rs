//! The side panel: the real extension, native host and daemon in real Chromium, with a scripted model.
#![cfg(unix)]

mod chatting;
mod desk;
mod developing;
mod headed;
mod history;
mod lingering;
mod news;
mod picking;
mod replay;
mod results;
mod schedules;
mod settings;
mod sites;
mod skills;
mod steering;
mod surviving;
mod tour;
