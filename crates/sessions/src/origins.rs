//! Whether a tab is still where the user last saw it.

use tabhand_protocol::chat::AttachedPage;

pub fn same_origin(was: &str, now: &str) -> bool {
    let origin = |address: &str| url::Url::parse(address).ok().map(|url| url.origin());
    now == was || origin(now).is_some_and(|now| Some(now) == origin(was))
}

/// The user attached a page, not whatever site its tab shows later.
pub fn is_still_attached(page: &AttachedPage, tab: i32, url: &str) -> bool {
    tab == page.tab && same_origin(&page.url, url)
}
