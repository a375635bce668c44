//! Credentials that can be told by their shape, with no need to have seen them before.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::MASK;

/// What a token starts with, and how many more of its characters make it one.
const TOKENS: &[(&str, usize)] = &[
    // Anthropic, OpenAI, OpenRouter, DeepSeek; Groq; xAI; Hugging Face.
    ("sk-", 32),
    ("gsk_", 40),
    ("xai-", 40),
    ("hf_", 30),
    // Stripe.
    ("[sr]k_(?:live|test)_", 16),
    ("whsec_", 24),
    // GitHub, GitLab, npm.
    ("gh[pousr]_", 30),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("npm_", 36),
    // Slack.
    ("xox[abeprs]-", 20),
    // Google's keys and access tokens.
    ("AIza", 35),
    (r"ya29\.", 30),
];

/// Other shapes. A group holds what stays in front of the mask.
const SHAPES: &[&str] = &[
    r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b",
    // A JSON Web Token.
    r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\w+/=\s:,]|-\w|\\[nr])*(?:-----END [A-Z ]*PRIVATE KEY-----)?",
    r"(\b(?i:bearer) )[\w.~+/-]{20,}=*",
    r"(\b(?i:authorization: basic) )[\w+/]{8,}=*",
    r"([?&#](?i:password|passwd|pwd|client_secret|api_?key|(?:access|refresh|id|auth)_token)=)[\w.~%+/=*!$-]+",
];

static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = TOKENS.iter().map(|(start, length)| format!(r"\b{start}[\w-]{{{length},}}"));
    compile(&tokens.chain(SHAPES.iter().map(|shape| (*shape).to_owned())).collect::<Vec<_>>().join("|"))
});

/// The password of `scheme://user:password@host`.
static IN_ADDRESS: LazyLock<Regex> = LazyLock::new(|| compile(r"(://[\w.%+-]*:)[\w.~%+!$&*=-]+@"));

/// An ending that more text could make into a credential.
static BEGUN: LazyLock<Regex> = LazyLock::new(|| {
    let starts: Vec<_> =
        TOKENS.iter().map(|(start, _)| *start).chain(["AKIA", "ASIA", "eyJ", "(?i:bearer|basic) "]).collect();
    compile(&format!(r"\b(?:{})[\w.~+/-]*$|://[\w.%+-]*:[\w.~%+!$&*=-]*$", starts.join("|")))
});

/// ASCII classes only, which keeps the automaton small.
fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the patterns are constant, and tested")
}

pub fn mask(text: &str) -> Cow<'_, str> {
    if !CREDENTIAL.is_match(text) && !IN_ADDRESS.is_match(text) {
        return text.into();
    }
    let text = CREDENTIAL.replace_all(text, |found: &Captures| {
        let kept: String = found.iter().skip(1).flatten().map(|group| group.as_str()).collect();
        if is_slug(&found[0]) { found[0].to_owned() } else { kept + MASK }
    });
    IN_ADDRESS.replace_all(&text, format!("${{1}}{MASK}@")).into_owned().into()
}

/// Such as `sk-ii-facial-treatment-essence-230ml-bottle`. A key has a long part with no hyphen.
fn is_slug(found: &str) -> bool {
    found.starts_with("sk-") && found.split('-').all(|part| part.len() < 16) && !found.contains(char::is_uppercase)
}

/// How much of a stream can be shown now.
pub fn settled(text: &str) -> usize {
    BEGUN.find(text).map_or(text.len(), |begun| begun.start())
}

#[cfg(test)]
mod tests {
    use crate::Redactor;

    /// Built here, so that no scanner takes this file for a leak.
    fn samples() -> Vec<(String, &'static str)> {
        let body = "Qq7Z".repeat(10);
        let key = |edge: &str| format!("-----{edge} RSA PRIVATE KEY-----");
        let tokens = ["sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "ya29.", "npm_"];
        let mut samples: Vec<_> = tokens.iter().map(|start| (format!("{start}{body}"), "[hidden]")).collect();
        samples.extend([
            (format!("AKIA{}", "Q7ZZ".repeat(4)), "[hidden]"),
            (format!("eyJ{body}.{body}.{body}"), "[hidden]"),
            (format!("{}\n{body}\n{}", key("BEGIN"), key("END")), "[hidden]"),
            (format!("Bearer {body}"), "Bearer [hidden]"),
            (format!("Authorization: Basic {body}=="), "Authorization: Basic [hidden]"),
            (format!("/in?a=1&access_token={body}&b=2"), "/in?a=1&access_token=[hidden]&b=2"),
            (format!("https://ada:{body}@a.example/"), "https://ada:[hidden]@a.example/"),
        ]);
        samples
    }

    #[test]
    fn each_known_shape_is_masked_and_stays_so() {
        let redactor = Redactor::default();
        for (credential, masked) in samples() {
            let masked = format!("é ({masked}) ok");
            assert_eq!(redactor.text(&format!("é ({credential}) ok")), masked);
            assert_eq!(redactor.text(&masked), masked);
        }
    }

    #[test]
    fn no_cut_of_a_stream_shows_a_part_of_one() {
        for (credential, _) in samples() {
            for end in 0..=credential.len() {
                let shown = Redactor::default().so_far(&credential[..end]);
                assert!(!shown.contains('Q'), "{shown}");
            }
        }
    }

    #[test]
    fn ordinary_text_stays() {
        let text =
            "task-management-for-very-large-teams-and-more, ASIA, the bearer of news, http://a.example:80/x@y?pwd=";
        for text in [text, "/p/sk-ii-facial-treatment-essence-230ml-bottle"] {
            assert_eq!(Redactor::default().text(text), text);
        }
    }
}
