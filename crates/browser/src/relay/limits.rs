//! A scope as the browser's own request rules, which hold while the debugger is off. They know only names.

use tabhand_protocol::relay::{SiteLimits, SitePattern};

use crate::scope::{Consent, Scope, Site};

/// Where the rules send a page that is out of scope, with its address after it. Browsers refuse this port unasked.
const DEAD_END: &str = "https://out-of-scope.tabhand.invalid:1/?";

pub(super) fn limits_of(scope: &Scope) -> Option<SiteLimits> {
    let patterns = |sites: &Vec<Site>| sites.iter().map(Site::pattern).collect::<Vec<SitePattern>>();
    // Allowed sites are never asked about.
    let asking =
        scope.consent.as_ref().filter(|it| it.asks_on_new_sites && !it.user_is_driving && scope.allowed.is_none());
    let granted = asking.map(Consent::free_sites);
    let has_lists = scope.allowed.is_some() || granted.is_some() || !scope.blocked.is_empty();
    has_lists.then(|| SiteLimits {
        blocked: patterns(&scope.blocked),
        allowed: scope.allowed.as_ref().map(patterns),
        granted: granted.as_ref().map(patterns),
        dead_end: DEAD_END.to_owned(),
    })
}

/// The address that was asked for, whether or not the rules turned it away.
pub(crate) fn as_requested(address: &str) -> &str {
    address.strip_prefix(DEAD_END).unwrap_or(address)
}
