use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::Result;
use tabhand_protocol::rights::{BlockSite, GrantSite, ListSites, ListedSite, RevokeSite, SiteLists, UnblockSite};

use crate::app::App;

const EXAMPLES: &str = "\
A SITE is a host, on any port unless one is given. *.example.com adds its subdomains.

Examples:
  tabhand site block bank.example
  tabhand site revoke shop.example";

/// Block sites for every session, or grant them; no conversation asks about a granted one
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Site {
    /// List the blocked and the granted sites
    #[command(after_help = "Example:\n  tabhand site list")]
    List,
    /// Keep every session off a site, whatever else allows it
    #[command(after_help = "Example:\n  tabhand site block bank.example")]
    Block { site: String },
    /// Take a site off the block list
    #[command(after_help = "Example:\n  tabhand site unblock bank.example")]
    Unblock { site: String },
    /// Let every conversation and scheduled run use a site without asking
    #[command(after_help = "Example:\n  tabhand site grant shop.example")]
    Grant { site: String },
    /// Ask about a site again
    #[command(after_help = "Example:\n  tabhand site revoke shop.example")]
    Revoke { site: String },
}

impl Site {
    pub fn run(self, app: &App) -> Result<ExitCode> {
        let lists = match self {
            Self::List => app.call(&ListSites {}),
            Self::Block { site } => app.call(&BlockSite { site }),
            Self::Unblock { site } => app.call(&UnblockSite { site }),
            Self::Grant { site } => app.call(&GrantSite { site }),
            Self::Revoke { site } => app.call(&RevokeSite { site }),
        }?;
        app.out.done(&lists, describe(&lists))
    }
}

fn describe(SiteLists { blocked, granted }: &SiteLists) -> String {
    let section = |title: &str, sites: &[ListedSite]| match sites {
        [] => format!("{title}: none"),
        sites => sites.iter().fold(format!("{title}:"), |text, listed| text + "\n  " + &listed.site),
    };
    [section("Blocked", blocked), section("Granted", granted)].join("\n")
}
