//! The side panel: the real extension, native host and daemon in real Chromium, with a scripted model.
#![cfg(unix)]

mod chatting;
mod desk;
mod developing;
mod headed;
mod history;
mod jobs;
mod lingering;
mod news;
mod picking;
mod remedies;
mod replay;
mod results;
mod schedules;
mod settings;
mod sites;
mod skills;
mod slips;
mod steering;
mod surviving;
mod tour;
mod typed;
