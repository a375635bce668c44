//! Journalling a reply: the agent's words, its steps, and what they prove.

pub mod evidence;
pub mod hints;
pub mod step;
pub mod typed;
mod watched;
pub mod writer;
