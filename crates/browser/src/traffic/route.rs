//! A pattern of addresses, and what becomes of the requests that match it.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::{Captures, Regex};
use serde_json::json;

use super::rules::Command;
use crate::cdp::events::Request;

/// Marks a mock's answer, in the request log and in a HAR file.
pub(super) const MOCK_HEADER: &str = "x-tabhand-mock";

/// `{a,b}`, in a pattern that has been escaped.
static CHOICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\\{([^{}]*,[^{}]*)\\\}").expect("the pattern is fixed"));

pub(crate) struct RouteRule {
    /// As the user wrote it.
    pub pattern: String,
    pub(super) addresses: Regex,
    /// With none, the requests are blocked.
    pub(super) mock: Option<Mock>,
}

pub(crate) struct Mock {
    pub status: u16,
    pub content_type: String,
    pub body: String,
}

impl RouteRule {
    /// A pattern is a part of an address, with `*` for anything and `{a,b}` for either. `None` if it is too long.
    pub fn new(pattern: &str, mock: Option<Mock>) -> Option<Self> {
        let parts: Vec<_> = pattern.split('*').map(regex::escape).collect();
        let either = |choice: &Captures| format!("(?:{})", choice[1].replace(',', "|"));
        let addresses = Regex::new(&CHOICE.replace_all(&parts.join(".*"), either)).ok()?;
        Some(Self { pattern: pattern.to_owned(), addresses, mock })
    }
}

pub(super) fn is_preflight(request: &Request) -> bool {
    request.method == "OPTIONS" && request.headers.get("access-control-request-method").is_some()
}

impl Mock {
    /// Whichever page asked may read it, since no server's data is in it.
    pub(super) fn answer(&self, request_id: &str, request: &Request) -> Command {
        let headers = [
            ("content-type", Some(self.content_type.as_str())),
            (MOCK_HEADER, Some("1")),
            ("cache-control", Some("no-store")),
            ("access-control-allow-origin", request.headers.get("origin")),
            ("access-control-allow-credentials", request.headers.get("origin").map(|_| "true")),
            ("access-control-allow-methods", request.headers.get("access-control-request-method")),
            ("access-control-allow-headers", request.headers.get("access-control-request-headers")),
        ];
        let headers: Vec<_> =
            headers.iter().filter_map(|(name, value)| Some(json!({"name": name, "value": (*value)?}))).collect();
        let (status, body) = if is_preflight(request) { (204, "") } else { (self.status, self.body.as_str()) };
        let body = STANDARD.encode(body);
        let answer = json!({"requestId": request_id, "responseCode": status, "responseHeaders": headers, "body": body});
        ("Fetch.fulfillRequest", answer)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn matches(pattern: &str, url: &str) -> bool {
        RouteRule::new(pattern, None).unwrap().addresses.is_match(url)
    }

    #[test]
    fn a_pattern_takes_playwrights_wildcards_and_choices() {
        assert!(matches("**/*.{png,jpg}", "https://a.test/img/px.jpg"));
        assert!(!matches("**/*.{png,jpg}", "https://a.test/img/px.gif"));
        assert!(matches("/find?q={x}", "https://a.test/find?q={x}"));
        assert!(!matches("a.test", "https://a-test/"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_a_pattern_and_plain_text_matches_itself(pattern in r"[a{},*.?(|\\]{1,12}") {
            prop_assert!(matches(&pattern, &pattern) || pattern.contains(','));
        }
    }
}
