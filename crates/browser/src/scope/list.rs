//! Lists of sites, as a session, a conversation or a skill is limited to one.

use tabhand_protocol::{Error, ErrorCode, Result};

use super::{Site, listed};

/// Every page load walks the lists.
pub const MAX_SITES: usize = 5000;

/// The sites of `--sites`. `None` is any site.
pub fn allowed_sites(written: Option<&[String]>) -> Result<Option<Vec<Site>>> {
    match written.unwrap_or_default() {
        [] => Ok(None),
        [only] if only.trim() == "*" => Ok(None),
        sites if sites.len() > MAX_SITES => Err(too_many_sites()),
        sites => Site::parse_all(sites).map(Some),
    }
}

/// The sites that both a conversation and a skill allow. `None` is any site.
pub fn narrowed_sites(held: Option<&[Site]>, skill: &[String]) -> Result<Option<Vec<Site>>> {
    let (held, wanted) = match (held, allowed_sites(Some(skill))?) {
        (Some(held), Some(wanted)) => (held, wanted),
        (held, wanted) => return Ok(wanted.or(held.map(<[Site]>::to_vec))),
    };
    let shared: Vec<_> = held.iter().flat_map(|held| wanted.iter().filter_map(|site| site.shared_with(held))).collect();
    if shared.is_empty() {
        let message = format!("the skill is for {}, but this conversation only for {}", listed(&wanted), listed(held));
        return Err(
            Error::new(ErrorCode::SiteBlocked, message).with_hint("A skill cannot widen a conversation's sites.")
        );
    }
    Ok(Some(shared))
}

pub fn too_many_sites() -> Error {
    Error::new(ErrorCode::LimitExceeded, format!("a list holds at most {MAX_SITES} sites"))
        .with_hint("Remove some, or cover several with *.example.com.")
}
