//! A message from its arrival to the end of its reply: `send` takes it, and `runner` carries it out.

mod agent_host;
mod attached;
mod date_line;
mod free_sites;
mod opening;
mod own_tools;
mod replaying;
pub(crate) mod runner;
pub mod send;
pub(crate) mod skill;
mod turn;
mod unattended;
