//! What the tools for traffic and stored data answer.

use std::fmt;

use super::{Header, SameSite};
use crate::text::{clip, clip_line};
use crate::tools::page::NetworkRequest;

/// How much of a body or a value is printed. The data has all of it.
const BODY_CHARS: usize = 6000;
const VALUE_CHARS: usize = 300;

wire! {
    /// A setting took effect, or a file was written or loaded.
    pub struct Applied {
        pub summary: String,
    }

    /// A request and its response.
    pub struct Exchange {
        pub request: NetworkRequest,
        pub request_headers: Vec<Header>,
        pub request_body: Option<String>,
        pub response_headers: Vec<Header>,
        pub response_body: Option<String>,
        /// Why a body is missing.
        pub notes: Vec<String>,
    }

    pub struct CookieList {
        pub cookies: Vec<Cookie>,
    }

    /// Its fields are named as in the browser's protocol and in Playwright's files.
    #[serde(rename_all = "camelCase")]
    pub struct Cookie {
        pub name: String,
        pub value: String,
        /// With a leading dot, its subdomains get it too.
        pub domain: String,
        pub path: String,
        /// Unix time in seconds, or -1 if it ends with the browser.
        #[serde(default = "until_the_browser_ends")]
        pub expires: f64,
        #[serde(default)]
        pub http_only: bool,
        #[serde(default)]
        pub secure: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub same_site: Option<SameSite>,
    }

    pub struct StorageItems {
        pub origin: String,
        pub items: Vec<StorageItem>,
    }

    pub struct StorageItem {
        pub name: String,
        pub value: String,
    }

    pub struct ClipboardText {
        pub text: String,
        pub html: Option<String>,
    }
}

fn until_the_browser_ends() -> f64 {
    -1.0
}

impl Exchange {
    /// All of it that a page or a server wrote.
    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let headers = self.request_headers.iter_mut().chain(&mut self.response_headers);
        let bodies = self.request_body.iter_mut().chain(&mut self.response_body);
        headers.map(|header| &mut header.value).chain(bodies).chain([&mut self.request.url])
    }
}

impl fmt::Display for Applied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)
    }
}

impl fmt::Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.request.fmt(f)?;
        let sides = [
            ("request", &self.request_headers, &self.request_body),
            ("response", &self.response_headers, &self.response_body),
        ];
        for (side, headers, body) in sides {
            if !headers.is_empty() {
                write!(f, "\n{side} headers:")?;
            }
            for Header { name, value } in headers {
                write!(f, "\n  {name}: {}", clip_line(value, VALUE_CHARS))?;
            }
            let Some(body) = body else { continue };
            match body.chars().count() {
                ..=BODY_CHARS => write!(f, "\n{side} body:\n{body}")?,
                all => write!(f, "\n{side} body, {BODY_CHARS} of {all} characters:\n{}", clip(body, BODY_CHARS))?,
            }
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n({note})"))
    }
}

impl fmt::Display for CookieList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.cookies.iter().map(ToString::to_string).collect();
        if lines.is_empty() { f.write_str("no cookies") } else { f.write_str(&lines.join("\n")) }
    }
}

impl fmt::Display for Cookie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={} · {}{}", self.name, clip_line(&self.value, VALUE_CHARS), self.domain, self.path)?;
        let flags = [(self.http_only, "HttpOnly"), (self.secure, "Secure")];
        flags.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, flag)| write!(f, " · {flag}"))?;
        self.same_site.iter().try_for_each(|policy| write!(f, " · SameSite={policy:?}"))
    }
}

impl fmt::Display for StorageItems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let longest = if self.items.len() == 1 { BODY_CHARS } else { VALUE_CHARS };
        let line = |StorageItem { name, value }: &StorageItem| format!("{name}={}", clip_line(value, longest));
        let lines: Vec<_> = self.items.iter().map(line).collect();
        if lines.is_empty() { write!(f, "no items for {}", self.origin) } else { f.write_str(&lines.join("\n")) }
    }
}

impl fmt::Display for ClipboardText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.text.as_str(), &self.html) {
            ("", Some(html)) => f.write_str(html),
            ("", None) => f.write_str("the session's clipboard is empty"),
            (text, _) => f.write_str(text),
        }
    }
}
