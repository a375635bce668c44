//! `tabhand chat`: the grammar. `actions` carries it out.

mod actions;
pub mod describe;
pub mod flags;
pub mod follow;
mod question;
mod retry;
mod screen;
mod transcript;

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use tabhand_protocol::Context;

use self::flags::{MessageFlags, OptionFlags};
use crate::app::App;

const EXAMPLES: &str = "\
An ID is one from `chat list`, or `last`.

Examples:
  tabhand chat show last
  tabhand chat send last \"Also check the delivery date\"";

/// Read, steer and tidy conversations
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Chat {
    /// List conversations, most recently used first
    #[command(after_help = "Example:\n  tabhand chat list --search invoice")]
    List {
        /// The archived ones
        #[arg(long)]
        archived: bool,
        /// Only those with this text in their title or your messages
        #[arg(long, value_name = "TEXT")]
        search: Option<String>,
        /// How many to list
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
        /// Where the list before ended
        #[arg(long)]
        cursor: Option<String>,
    },
    /// Show a conversation's newest entries, and where it stands
    #[command(after_help = "Example:\n  tabhand chat show last")]
    Show {
        id: String,
        /// Show the entries before this one
        #[arg(long, value_name = "ENTRY")]
        before: Option<u64>,
        /// How many entries to read
        #[arg(long, value_name = "N", default_value_t = 500)]
        limit: u32,
    },
    /// Follow the newest request until it ends; Ctrl-C leaves it running
    #[command(after_help = "Example:\n  tabhand chat watch last")]
    Watch { id: String },
    /// Send a message without waiting; during a reply it queues up
    #[command(after_help = "Example:\n  tabhand chat send last \"Also check the delivery date\"")]
    Send {
        id: String,
        text: String,
        /// Stop the running reply, and go first once that is confirmed
        #[arg(long)]
        stop: bool,
        #[command(flatten)]
        message: MessageFlags,
    },
    /// Send the last message again, with the images and the copy of its skill that it had
    #[command(after_help = "Example:\n  tabhand chat retry last")]
    Retry { id: String },
    /// Show, edit or remove queued messages
    #[command(after_help = "Examples:\n  tabhand chat queue last\n  tabhand chat queue last --edit 1 \"Order two\"")]
    Queue {
        id: String,
        /// Replace the text of message N
        #[arg(long, value_name = "N", requires = "text", conflicts_with = "remove")]
        edit: Option<usize>,
        /// Its new text
        #[arg(requires = "edit")]
        text: Option<String>,
        /// Remove message N
        #[arg(long, value_name = "N")]
        remove: Option<usize>,
    },
    /// Allow the step that waits for approval, or the site for this conversation
    #[command(after_help = "Examples:\n  tabhand chat allow last\n  tabhand chat allow last --always")]
    Allow {
        id: String,
        /// Allow the site in every conversation and scheduled run, until `site revoke`
        #[arg(long)]
        always: bool,
        /// Allow every site in this conversation
        #[arg(long, conflicts_with = "always")]
        every_site: bool,
    },
    /// Decline the step or site that waits for approval
    #[command(after_help = "Example:\n  tabhand chat decline last")]
    Decline { id: String },
    /// Hold the task before its next step
    #[command(after_help = "Example:\n  tabhand chat pause last")]
    Pause { id: String },
    /// Resume a paused task or queue
    #[command(after_help = "Example:\n  tabhand chat resume last")]
    Resume {
        id: String,
        /// Go on although a tab has closed or changed site, as reported
        #[arg(long)]
        accept_drift: bool,
    },
    /// Stop the running reply, and wait until that is confirmed
    #[command(after_help = "Example:\n  tabhand chat stop last")]
    Stop { id: String },
    /// Show what the last request did or may have done
    #[command(after_help = "Example:\n  tabhand chat review last")]
    Review { id: String },
    /// End an agent process that a crash left behind
    #[command(after_help = "Example:\n  tabhand chat end-process last")]
    EndProcess { id: String },
    /// Show a conversation's options, or change them from its next reply on
    #[command(after_help = "Example:\n  tabhand chat options last --permission ask")]
    Options {
        id: String,
        /// Return the options not named to their defaults
        #[arg(long)]
        reset: bool,
        #[command(flatten)]
        options: OptionFlags,
    },
    /// Give a conversation a new title
    #[command(after_help = "Example:\n  tabhand chat rename last \"Desk lamps\"")]
    Rename { id: String, title: String },
    /// Keep a conversation from being archived or deleted automatically
    #[command(after_help = "Example:\n  tabhand chat star last")]
    Star { id: String },
    /// Take the star away
    #[command(after_help = "Example:\n  tabhand chat unstar last")]
    Unstar { id: String },
    /// Move a conversation to the archive
    #[command(after_help = "Example:\n  tabhand chat archive last")]
    Archive { id: String },
    /// Bring a conversation back from the archive
    #[command(after_help = "Example:\n  tabhand chat restore last")]
    Restore { id: String },
    /// Remove a conversation's history, files and session, and its agent's record of it
    #[command(after_help = "Example:\n  tabhand chat delete last")]
    Delete { id: String },
    /// Print a whole conversation as Markdown or JSON
    #[command(after_help = "Example:\n  tabhand chat export last --output lamps.md")]
    Export {
        id: String,
        #[arg(long, default_value = "markdown")]
        format: Format,
        /// Write it to this new file
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// List the result files, and verify each
    #[command(after_help = "Example:\n  tabhand chat files last")]
    Files {
        id: String,
        /// Only those of this request, counted from 1
        #[arg(long, value_name = "N")]
        request: Option<u32>,
    },
    /// Verify a kept file, and save a copy or print it
    #[command(after_help = "Example:\n  tabhand chat file last orders.csv copy.csv")]
    File {
        id: String,
        /// Its name or digest, as `chat files` gives them
        file: String,
        /// A new file; without it, a text is printed
        path: Option<PathBuf>,
    },
    /// Show or change the defaults of new conversations, and the storage limits
    #[command(after_help = "Example:\n  tabhand chat settings --permission ask")]
    Settings {
        /// Past this, the least recently used conversations are archived [default: 1024]
        #[arg(long, value_name = "MB")]
        storage_budget_mb: Option<u32>,
        /// Delete archived conversations after this many days, or `never` [default: never]
        #[arg(long, value_name = "DAYS", value_parser = deletion)]
        keep_archived_days: Option<Deletion>,
        /// Forget the saved defaults
        #[arg(long)]
        reset: bool,
        #[command(flatten)]
        options: OptionFlags,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Markdown,
    Json,
}

#[derive(Clone, Copy)]
pub enum Deletion {
    Never,
    AfterDays(u32),
}

fn deletion(written: &str) -> Result<Deletion, &'static str> {
    if written.eq_ignore_ascii_case("never") {
        return Ok(Deletion::Never);
    }
    written.parse().map(Deletion::AfterDays).map_err(|_| "give a number of days, or `never`")
}

/// Agents run on the user's keys, logins and proxies, so they need the whole environment. It is never stored.
pub fn whole_context(app: &App) -> Context {
    app.context_with(|name| name != "TABHAND_TOKEN")
}
