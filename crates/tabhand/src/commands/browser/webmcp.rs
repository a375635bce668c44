//! The grammar of `webmcp`.

use std::path::Path;

use clap::Subcommand;
use tabhand_protocol::tools::PageCall;
use tabhand_protocol::tools::page::{self, Property};
use tabhand_protocol::{MAX_REQUEST_BYTES, Result};

use crate::cli::usage;

/// List and call the tools that a page offers to agents
#[derive(Subcommand)]
#[command(after_help = r#"Examples:
  tabhand webmcp list
  tabhand webmcp invoke add_to_cart --params '{"sku": "A7"}'"#)]
pub enum Webmcp {
    /// Print them with their schemas
    #[command(after_help = "Example:\n  tabhand webmcp list add_to_cart")]
    List {
        /// Only this one
        tool: Option<String>,
    },
    /// Call one, and show its answer and what changed
    #[command(after_help = "Example:\n  tabhand webmcp invoke add_to_cart --params @item.json")]
    Invoke {
        /// Its name
        tool: String,
        /// A JSON object, or @FILE that holds one
        #[arg(long, value_name = "JSON", default_value = "{}")]
        params: String,
    },
}

impl Webmcp {
    pub fn into_call(self) -> Result<PageCall> {
        Ok(match self {
            Self::List { tool } => page::Get { what: Property::Tools, name: tool, ..page::Get::default() }.into(),
            Self::Invoke { tool, params } => {
                let text = match params.strip_prefix('@') {
                    Some(file) => tabhand_home::files::read_document(Path::new(file), MAX_REQUEST_BYTES as u64)?,
                    None => params,
                };
                let args = serde_json::from_str(&text)
                    .map_err(|cause| usage(format!("--params must be a JSON object: {cause}")))?;
                page::Invoke { name: tool, args }.into()
            }
        })
    }
}
