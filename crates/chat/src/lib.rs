//! Conversations. `journal` holds the rules and stores what they decide, `request` takes a message and carries it out,
//! and `steps` writes each step and its evidence into the journal.

pub mod agents;
mod chats;
pub mod control;
pub mod delete;
pub mod elements;
pub mod export;
pub mod files;
pub mod journal;
mod markdown;
pub mod replay;
pub mod request;
mod retention;
pub mod review;
pub mod rows;
pub mod scheduled;
pub mod session;
pub mod settings;
mod steps;
pub mod tools;

pub use chats::{Chats, ScheduleTools, new_id};
