//! Masks the credentials in headers, addresses, bodies and stored values. They are known by their names and shapes.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tabhand_protocol::tools::devtools::Header;

use crate::{MASK, Secrets};

/// A name with one of these anywhere in it holds a credential.
const PARTS: [&str; 11] = [
    "token",
    "secret",
    "passw",
    "session",
    "sessid",
    "csrf",
    "xsrf",
    "credential",
    "apikey",
    "accesskey",
    "privatekey",
];
/// These count only as whole words, since `author` and `inside` are no credentials.
const WORDS: [&str; 12] = [
    "auth",
    "authorization",
    "authentication",
    "cookie",
    "jwt",
    "otp",
    "pass",
    "pwd",
    "sess",
    "sid",
    "sig",
    "signature",
];
/// A shorter value, such as a theme's name, is masked where it is named and not wherever it occurs.
const SHORTEST_ECHO: usize = 8;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

static WORD: LazyLock<Regex> = LazyLock::new(|| regex("[A-Z]?[a-z]+|[A-Z]+"));
static SIGNED_TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*"));
/// A named value as JSON, a script, a query, a multipart form and a page's hidden field write it.
static NAMED_VALUES: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    [
        r#""(?<name>[^"\\]{1,80})"\s*:\s*"(?<value>(?:[^"\\]|\\.)+)""#,
        r#"(?<name>[A-Za-z0-9_-]{1,80})['"]?[ ]*[:=][ ]*'(?<value>[A-Za-z0-9][^'"\\\n]*)'"#,
        r#"(?<name>[A-Za-z0-9_-]{1,80})'?[ ]*[:=][ ]*"(?<value>[A-Za-z0-9][^"\\\n]*)""#,
        r#"(?:^|[?&#])(?<name>[A-Za-z0-9_.%\[\]-]{1,80})=(?<value>[^&#\s"'<>]+)"#,
        r#"; name="(?<name>[^"]{1,80})"\r\n\r\n(?<value>[^\r]+)"#,
        r#"\sname="(?<name>[^"]{1,80})"[^<>]{0,200}?\s(?:value|content)="(?<value>[^"]+)""#,
    ]
    .map(regex)
});

pub(super) fn names_a_credential(name: &str) -> bool {
    let words: Vec<_> = WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect();
    let joined = words.concat();
    PARTS.iter().any(|part| joined.contains(part)) || words.iter().any(|word| WORDS.contains(&word.as_str()))
}

pub(crate) fn masked_address(url: &str) -> String {
    let mut url = url.to_owned();
    // Only these can hold one, and the patterns are slow to compile.
    if url.contains('=') || url.contains("eyJ") {
        Masker::default().text(&mut url);
    }
    url
}

/// Remembers what it has masked, since a server may repeat a token where nothing names it.
#[derive(Default)]
pub(super) struct Masker(Secrets);

impl Masker {
    fn hide(&mut self, value: &str) -> &'static str {
        if value.len() >= SHORTEST_ECHO {
            self.0.learn(value);
        }
        MASK
    }

    pub fn header(&mut self, Header { name, value }: &mut Header) {
        let mut cookie = |pair: &str| match pair.split_once('=') {
            Some((name, value)) => format!("{name}={}", self.hide(value)),
            None => self.hide(pair).to_owned(),
        };
        *value = match name.to_lowercase().as_str() {
            "cookie" => value.split(';').map(cookie).collect::<Vec<_>>().join(";"),
            "set-cookie" => {
                let (pair, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
                cookie(pair) + attributes
            }
            "authorization" | "proxy-authorization" if let Some((scheme, token)) = value.split_once(' ') => {
                format!("{scheme} {}", self.hide(token))
            }
            // These speak of credentials, and hold none.
            lower if lower.starts_with("access-control-") => return,
            _ if names_a_credential(name) => self.hide(value).to_owned(),
            _ => return,
        };
    }

    pub fn text(&mut self, text: &mut String) {
        for pattern in &*NAMED_VALUES {
            let mask = |found: &Captures| match found.name("value") {
                Some(value) if names_a_credential(&found["name"]) && !value.as_str().starts_with(MASK) => {
                    let start = found.get_match().start();
                    let whole = &found[0];
                    [&whole[..value.start() - start], self.hide(value.as_str()), &whole[value.end() - start..]].concat()
                }
                _ => found[0].to_owned(),
            };
            *text = pattern.replace_all(text, mask).into_owned();
        }
        *text = SIGNED_TOKEN.replace_all(text, MASK).into_owned();
        self.0.scrub(text);
    }

    /// For a cookie or an item of storage.
    pub fn stored(&mut self, name: &str, value: &mut String) {
        if names_a_credential(name) {
            *value = self.hide(value).to_owned();
        } else {
            self.text(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn masked(text: &str) -> String {
        let mut text = text.to_owned();
        Masker::default().text(&mut text);
        text
    }

    #[test]
    fn a_credential_is_known_by_its_name_however_that_is_spelt() {
        for name in ["PHPSESSID", "connect.sid", "X-Api-Key", "accessToken", "user[password]", "X-Auth-Id", "_csrf"] {
            assert!(names_a_credential(name), "{name}");
        }
        for name in ["author", "inside", "passenger", "WWW-Authenticate", "key", "assessment"] {
            assert!(!names_a_credential(name), "{name}");
        }
    }

    #[test]
    fn each_way_of_writing_a_value_is_masked_and_keeps_its_shape() {
        assert_eq!(masked(r#"{"user": "ada", "id_token": "a\"b"}"#), r#"{"user": "ada", "id_token": "••••"}"#);
        assert_eq!(masked("/in?user=ada&api_key=k1#x"), "/in?user=ada&api_key=••••#x");
        assert_eq!(masked("a; name=\"pwd\"\r\n\r\nhunter2\r\n--"), "a; name=\"pwd\"\r\n\r\n••••\r\n--");
        assert_eq!(masked(r#"<input name="_csrf" value="f00">"#), r#"<input name="_csrf" value="••••">"#);
        assert_eq!(masked("{'x-api-key':'k1', pwd: \"p1\", id:'7'}"), "{'x-api-key':'••••', pwd: \"••••\", id:'7'}");
        assert_eq!(masked("sid=••••; HttpOnly"), "sid=••••; HttpOnly");
        assert_eq!(masked("is eyJhbGciOiJub25lIn0.e30.c2ln ok"), "is •••• ok");
        assert_eq!(masked(r#"{"token": "0123456789", "echo": "0123456789"}"#), r#"{"token": "••••", "echo": "••••"}"#);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

        #[test]
        fn json_stays_json(token in "[a-z\"\\\\é&= ]{1,7}", other in "[a-z\"\\\\é: ]{0,12}") {
            let text = masked(&serde_json::json!({"note": other, "token": token}).to_string());
            let read: serde_json::Value = serde_json::from_str(&text).unwrap();
            prop_assert_eq!(&read["token"], MASK);
        }
    }
}
