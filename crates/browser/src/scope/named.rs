//! Finds the sites that a person names in their own words.

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use url::Host;

use super::Site;

/// A match takes in the whole of an address, so that a host in its path or query is not found by itself.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    // These scripts, and their punctuation, put no space between a word and an address.
    let unspaced = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\u{3000}-\u{30ff}\u{ff00}-\u{ffef}";
    let label = format!(r"[\w\-&&[^{unspaced}]]+");
    let pattern = format!(
        r"(?x)
        (?: (?<scheme> [a-zA-Z]+ ) :// )?
        (?<user> [\w\-.+%:&&[^{unspaced}]]* @ )?
        (?<host> \[ [0-9a-fA-F.]* : [0-9a-fA-F:.]+ \] | {label} (?: \. {label} )* )
        (?<port> : [0-9]+ )?
        (?: [/?\#] [^\s{unspaced}]* )?"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// An email address names no site.
pub fn sites_named_in(text: &str) -> Vec<Site> {
    ADDRESS.captures_iter(text).filter_map(|found| site_in(&found)).collect()
}

fn site_in(found: &Captures) -> Option<Site> {
    let host = &found["host"];
    let port = found.name("port").map_or("", |port| port.as_str());
    if let Some(scheme) = found.name("scheme") {
        return Site::of_page(&format!("{}://{host}{port}", scheme.as_str()));
    }
    let may_be_a_host = host.contains(['.', ':']) || !port.is_empty() || host.eq_ignore_ascii_case("localhost");
    if found.name("user").is_some() || !may_be_a_host {
        return None;
    }
    let site = Site::of_page(&format!("http://{host}{port}"))?;
    // An address bar would take 3.5 or 10:30 for an IP address.
    let is_a_number = matches!(site.host(), Host::Ipv4(_)) && host.parse::<Ipv4Addr>().is_err();
    (!is_a_number).then_some(site)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::scope::listed;

    #[test]
    fn sites_are_found_as_people_write_them() {
        for (text, sites) in [
            (
                "Go to Shop.Example, then (a.b.example). See https://c.example:8443/x?y",
                "shop.example, a.b.example, c.example",
            ),
            ("打开shop.example/cart，再看bücher.example。", "shop.example, xn--bcher-kva.example"),
            ("[docs](https://docs.example) or \"b.example\"", "docs.example, b.example"),
            ("/order site=shop.example", "shop.example"),
            ("localhost, localhost:3000 and http://[::1]:81/", "localhost, localhost:3000, [::1]:81"),
            ("http://wiki/ and box:8080 and 192.168.1.1.", "wiki, box:8080, 192.168.1.1"),
            ("https://mail.example@other.example/", "other.example"),
            ("https://a.example/?next=https://mail.example,b.example#c.example", "a.example"),
            ("Write to ada.l+x@mail.example or @social.example", ""),
            ("Pay 3.50 at 10:30 for 1.2.3, via ftp://files.example", ""),
        ] {
            assert_eq!(listed(&sites_named_in(text)), sites, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

        #[test]
        fn nothing_in_the_path_of_a_pasted_address_names_a_site(
            before in "([a-z]{1,5} |看|\\(){0,3}",
            path in "(b\\.example|http://|[/?#@:,;=&'\"()\\[\\]%20\\\\]){0,10}",
        ) {
            prop_assert_eq!(listed(&sites_named_in(&format!("{before}https://a.example/{path}"))), "a.example");
        }
    }
}
