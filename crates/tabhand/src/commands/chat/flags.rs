//! Flags that several commands share.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, ValueEnum};
use tabhand_protocol::chat::{ChatOptions, FileInput, MODEL_OPTIONS, Permission, SendMessage};

#[derive(Args)]
pub struct OptionFlags {
    /// builtin, codex, claude, opencode, pi, or one added with `agents add`
    #[arg(long)]
    agent: Option<String>,
    /// The built-in agent's provider (see `provider list`)
    #[arg(long, value_name = "ID")]
    provider: Option<String>,
    /// Reach the provider at this address
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    #[command(flatten)]
    model: ModelFlags,
    /// Allow only these tools, such as open,snapshot,get
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    tools: Option<Vec<String>>,
    /// Visit only these sites, such as shop.example,*.bank.example; * lifts the limit
    #[arg(long, value_delimiter = ',', value_name = "HOST,…")]
    sites: Option<Vec<String>>,
    /// Allow uploads from this folder, and saving into it; repeatable, and '' allows none
    #[arg(long = "folder", value_name = "DIR")]
    folders: Option<Vec<String>>,
    /// Allow raw keyboard input, which canvas editors need
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    allow_keyboard: Option<bool>,
    /// Allow running JavaScript in pages
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    allow_eval: Option<bool>,
    /// Allow these tools too: traffic, cookies, storage, permit, clipboard
    #[arg(long, value_delimiter = ',', value_name = "TOOL,…")]
    allow: Option<Vec<String>>,
    /// Allow reading and changing the skill library
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    allow_skills: Option<bool>,
    /// Allow making, changing and starting schedules, within the conversation's own rights
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    allow_schedules: Option<bool>,
    /// What needs your approval [default: auto]
    #[arg(long)]
    permission: Option<PermissionFlag>,
    /// The most tool calls in one reply [default: 100]
    #[arg(long, value_name = "N")]
    max_steps: Option<u32>,
}

/// One flag for each of [`MODEL_OPTIONS`].
struct ModelFlags(Box<ChatOptions>);

impl Args for ModelFlags {
    fn augment_args(command: Command) -> Command {
        let flags = MODEL_OPTIONS.iter();
        command.args(
            flags.map(|option| Arg::new(option.flag).long(option.flag).value_name(option.value_name).help(option.help)),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ModelFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Box::default());
        flags.update_from_arg_matches(matches)?;
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for option in MODEL_OPTIONS {
            if let Some(value) = matches.get_one::<String>(option.flag) {
                *(option.field)(&mut self.0) = Some(value.clone());
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum PermissionFlag {
    /// New sites in a browser with logins, and private addresses after a public page
    Auto,
    /// Nothing
    Full,
    /// As auto, and each change too
    Ask,
    /// Each site that you did not name, in any browser
    AskNewSites,
}

impl From<OptionFlags> for ChatOptions {
    fn from(flags: OptionFlags) -> Self {
        let OptionFlags { agent, provider, base_url, model, tools, permission, max_steps, .. } = flags;
        let OptionFlags { sites, folders, allow_keyboard, allow_eval, allow_skills, allow_schedules, .. } = flags;
        let folders = folders.map(|folders| {
            let given = folders.into_iter().filter(|folder| !folder.is_empty());
            given.map(|folder| std::path::absolute(&folder).unwrap_or_else(|_| folder.into())).collect()
        });
        let permission = permission.map(|permission| match permission {
            PermissionFlag::Auto => Permission::Auto,
            PermissionFlag::Full => Permission::Full,
            PermissionFlag::Ask => Permission::Ask,
            PermissionFlag::AskNewSites => Permission::AskNewSites,
        });
        let names =
            |tools: Vec<String>| tools.iter().flat_map(|name| name.split_whitespace()).map(str::to_owned).collect();
        Self {
            agent,
            provider,
            base_url,
            tools: tools.map(names),
            permission,
            sites,
            folders,
            allow_keyboard,
            allow_eval,
            allow: flags.allow.map(names),
            allow_skills,
            allow_schedules,
            max_steps,
            ..*model.0
        }
    }
}

#[derive(Args)]
pub struct MessageFlags {
    /// Attach a PNG, JPEG, WebP or HEIC image; up to five
    #[arg(long = "image", value_name = "FILE")]
    images: Vec<PathBuf>,
    /// Attach a file for the agent to read or upload; repeatable
    #[arg(long = "file", value_name = "PATH")]
    files: Vec<PathBuf>,
    /// Attach one of your tabs, by its id in `tab list user`
    #[arg(long, value_name = "ID")]
    tab: Option<i32>,
    /// Make a video of this request; needs ffmpeg
    #[arg(long)]
    record: bool,
    /// Name the message, so that sending it again does nothing
    #[arg(long, value_name = "NAME")]
    message_id: Option<String>,
}

pub fn new_message_id() -> String {
    format!("{:016x}", rand::random::<u64>())
}

impl MessageFlags {
    pub fn with(self, text: String) -> SendMessage {
        let message_id = self.message_id.unwrap_or_else(new_message_id);
        let images = self.images.into_iter().map(FileInput::Path).collect();
        let files = self.files.into_iter().map(FileInput::Path).collect();
        SendMessage { message_id, text, images, files, tab: self.tab, record: self.record, ..SendMessage::default() }
    }
}
