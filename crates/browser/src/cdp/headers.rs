//! The headers of a request or a response.

use std::collections::BTreeMap;

use serde::Deserialize;
use tabhand_protocol::tools::devtools::Header;

/// A line for each, of its name, a tab and its value. A tab keeps hundreds of requests, and a map takes several times the memory.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "BTreeMap<String, String>")]
pub(crate) struct Headers(Box<str>);

/// The browser joins the values of one name by line breaks.
impl From<BTreeMap<String, String>> for Headers {
    fn from(by_name: BTreeMap<String, String>) -> Self {
        let lines = by_name.iter().flat_map(|(name, all)| all.split('\n').flat_map(move |one| [name, "\t", one, "\n"]));
        Self(lines.collect())
    }
}

impl Headers {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.split('\n').filter_map(|line| line.split_once('\t'))
    }

    pub fn to_vec(&self) -> Vec<Header> {
        self.iter().map(|(name, value)| Header { name: name.to_owned(), value: value.to_owned() }).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_value_comes_back_whole() {
        let sent = json!({":path": "/a:b", "Set-Cookie": "a=1\nb=2", "X-Empty": "", "X-Tabs": "one\ttwo"});
        let headers: Headers = serde_json::from_value(sent).unwrap();
        let expected =
            [(":path", "/a:b"), ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2"), ("X-Empty", ""), ("X-Tabs", "one\ttwo")];
        assert_eq!(headers.iter().collect::<Vec<_>>(), expected);
        assert_eq!(headers.get("x-tabs"), Some("one\ttwo"));
    }
}
