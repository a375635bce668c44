//! Opens the address at which a task takes place, before the model is asked. That saves its first turn.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use tabhand_protocol::Method;
use tabhand_protocol::tools::ToolCall;
use tabhand_protocol::tools::page::Open;
use tabhand_sessions::gate::{Gate, Grant};

use crate::tools;

/// Only what can be nothing but a web address: `notes.md` and `data.zip` could be hosts too.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let host = r"https?://|(?-u:\b)(?:www\.|localhost(?-u:\b)|[a-z0-9.-]+\.(?:com|org|net)(?-u:\b)|[0-9]{1,3}(?:\.[0-9]{1,3}){3}:[0-9])";
    Regex::new(&format!(r#"(?i)(?:{host})[^\s<>"`\p{{Han}}\u{{3000}}-\u{{303f}}\u{{ff00}}-\u{{ffef}}]*"#))
        .expect("the pattern is constant, and tested")
});
/// The words before an address that make it a place to work at. Elsewhere it may be a text to send, or a link to doubt.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(?:^|(?-u:\b)(?:open|visit|go to|log ?in ?to|on|at|in|from)|打开|访问|前往|登录|[在去到从])[\s:：(<"'`]*$"#)
        .expect("the pattern is constant, and tested")
});
static CAUTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?-u:\b)(?:not|never|without|avoid|if|unless|before|after|safe|should)(?-u:\b)|n['’]t|dont|[不别勿]|如果|是否|安全")
        .expect("the pattern is constant, and tested")
});

/// What the agent is told of the page. `None` if nothing was opened.
pub async fn open_named(gate: &Gate, grant: &Arc<Grant>, message: &str) -> Option<String> {
    let url = place_in(message)?.to_owned();
    // A page that is open may hold unsaved work, and a question should come with the agent's reason.
    let has_tab = gate.sessions.has_tab(&grant.context.session.name);
    if has_tab || !grant.tools.contains(Open::NAME) || !grant.limits.may_open_unasked(&url) {
        return None;
    }
    let outcome = gate.call_granted(grant, ToolCall::Page(Open { url }.into())).await;
    Some(format!(
        "[`open` was run for you on the address in this message. Go on from its result:]\n{}",
        tools::present(&outcome).text
    ))
}

/// The first address of a message, if its sentence says that the task is there.
fn place_in(message: &str) -> Option<&str> {
    let found = ADDRESS.find(message)?;
    let before = &message[..found.start()];
    let sentence = before.rsplit(['.', '!', '?', '\n', '。', '！', '？']).next().unwrap_or_default();
    let mut address = found.as_str().trim_end_matches(['.', ',', ';', ':', '!', '?', '\'']);
    if address.matches(')').count() > address.matches('(').count() {
        address = address.strip_suffix(')').unwrap_or(address);
    }
    let is_question_about_it = before.trim().is_empty() && CAUTION.is_match(&message[found.end()..]);
    let is_place = PLACE.is_match(before) && !CAUTION.is_match(sentence) && !is_question_about_it;
    (is_place && !address.contains('@')).then_some(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_address_that_is_named_as_the_place_of_the_task_is_opened() {
        for (message, place) in [
            ("Close the oldest issue on http://127.0.0.1:3000.", Some("http://127.0.0.1:3000")),
            ("Open https://a.example/x?y=1, and do not reload", Some("https://a.example/x?y=1")),
            ("Find a lamp at shop.example.com (under $20)", Some("shop.example.com")),
            ("Look (in https://a.example/wiki/Lamp_(light)) for", Some("https://a.example/wiki/Lamp_(light)")),
            ("https://a.example/7 what does it cost?", Some("https://a.example/7")),
            ("打开https://a.example/cart，再结账", Some("https://a.example/cart")),
            ("Copy from localhost:3000/a to https://b.example", Some("localhost:3000/a")),
            ("Send https://a.example/unsubscribe to Bob on https://b.example", None),
            ("Don't click on https://a.example/confirm", None),
            ("Is it safe to open https://a.example/confirm?", None),
            ("https://a.example/confirm is this safe?", None),
            ("不要打开https://a.example", None),
            ("Find the mail from ada@example.com", None),
            ("Sum the rows in data.zip and in notes.md", None),
        ] {
            assert_eq!(place_in(message), place, "{message}");
        }
    }
}
