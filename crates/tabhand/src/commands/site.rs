use std::process::ExitCode;

use clap::Subcommand;
use tabhand_protocol::Result;
use tabhand_protocol::rights::{BlockSite, GrantSite, ListSites, ListedSite, RevokeSite, SiteLists, UnblockSite};

use crate::app::App;

const EXAMPLES: &str = "\
A SITE is a host, on any port unless one is given. *.example.com adds its subdomains.

Examples:
  tabhand site block '*.bank.example'
  tabhand site revoke shop.example";

/// Block sites for every session, and keep the sites granted under --permission ask-new-sites
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Site {
    /// List the blocked and the granted sites
    List,
    /// Keep every session off a site, whatever else allows it
    Block { site: String },
    /// Take a site off the block list
    Unblock { site: String },
    /// Let conversations that ask on new sites use this one without asking
    Grant { site: String },
    /// Ask about a site again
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
