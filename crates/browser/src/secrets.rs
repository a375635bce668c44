//! Masks passwords, card numbers and one-time codes in everything that a session answers.

use std::collections::VecDeque;

use tabhand_protocol::spelling::Spellings;
use tabhand_protocol::text::texts_in;
use tabhand_protocol::tools::ToolOutput;
use tabhand_protocol::tools::page::{Did, Refs};

pub const MASK: &str = "••••";
/// Shorter values, such as a card's three-digit code, are masked in their field only: elsewhere they are anything.
const SHORTEST: usize = 4;
const MOST_KEPT: usize = 200;

/// A prompt with one of these words asks for a secret.
const SECRET_WORDS: [&str; 7] = ["password", "passcode", "passphrase", "passwort", "pin", "otp", "contraseña"];
/// These are more than one word, or are written without spaces around them.
const SECRET_PHRASES: [&str; 7] =
    ["mot de passe", "verification code", "密码", "密碼", "验证码", "パスワード", "비밀번호"];

/// Whether the answer to a page's prompt is to be treated as what a sensitive field holds.
pub(crate) fn asks_for_secret(message: &str) -> bool {
    let message = message.to_lowercase();
    message.split(|c: char| !c.is_alphanumeric()).any(|word| SECRET_WORDS.contains(&word))
        || SECRET_PHRASES.iter().any(|phrase| message.contains(phrase))
}

/// The values that sensitive fields were seen to hold, so that a page that echoes one does not reveal it.
#[derive(Default)]
pub struct Secrets {
    seen: VecDeque<Spellings>,
    /// What we typed is kept apart, where a page with many password fields cannot push it out.
    typed: VecDeque<Spellings>,
}

impl Secrets {
    pub fn learn(&mut self, value: &str) {
        Self::add(&mut self.seen, value);
    }

    pub fn learn_typed(&mut self, value: &str) {
        Self::add(&mut self.typed, value);
    }

    fn add(kept: &mut VecDeque<Spellings>, value: &str) {
        if value.trim().chars().count() >= SHORTEST && kept.iter().all(|known| known.value() != value) {
            kept.push_back(Spellings::of(value));
            kept.drain(..kept.len().saturating_sub(MOST_KEPT));
        }
    }

    pub fn scrub(&self, text: &mut String) {
        let mut present: Vec<_> = self.seen.iter().chain(&self.typed).filter(|value| value.may_be_in(text)).collect();
        present.sort_by_key(|value| std::cmp::Reverse(value.value().len()));
        for value in present {
            *text = value.replace(text, MASK);
        }
        mask_card_numbers(text);
    }

    pub fn scrub_output(&self, output: &mut ToolOutput) {
        let mut texts: Vec<&mut String> = Vec::new();
        match output {
            ToolOutput::Action(report) => {
                let report = &mut **report;
                let receipt = &mut report.receipt;
                texts.extend([&mut receipt.summary, &mut receipt.url, &mut report.url, &mut report.title]);
                if let Some(target) = &mut receipt.target {
                    texts.extend(std::iter::once(&mut target.name).chain(&mut target.context));
                }
                if let Some(Did::Selected { labels }) = &mut receipt.did {
                    texts.extend(labels);
                }
                texts.extend(receipt.located.iter_mut().flat_map(|target| target.texts_mut()));
                texts.extend(report.snapshot.iter_mut().chain(&mut report.changes).chain(&mut report.busy));
                texts.extend(report.notes.iter_mut().chain(&mut report.invalid_fields).chain(&mut report.alerts));
                texts.extend(report.dialog.iter_mut().map(|dialog| &mut dialog.message));
                texts.extend(report.downloads.iter_mut().flat_map(|download| [&mut download.url, &mut download.name]));
                texts.extend(names(&mut report.refs).chain(report.returned.iter_mut().flat_map(texts_in)));
            }
            ToolOutput::Snapshot(snapshot) => {
                let snapshot = &mut **snapshot;
                texts.extend([&mut snapshot.snapshot, &mut snapshot.url, &mut snapshot.title]);
                texts.extend(names(&mut snapshot.refs));
            }
            ToolOutput::Check(check) => {
                let check = &mut **check;
                texts.extend([&mut check.summary, &mut check.url]);
                texts.extend(check.located.iter_mut().flat_map(|target| target.texts_mut()));
                texts.extend(check.download.iter_mut().chain(&mut check.downloads).map(|download| &mut download.url));
            }
            ToolOutput::Reading(reading) => texts.extend(texts_in(&mut reading.value)),
            ToolOutput::Capture(capture) => texts.extend(names(&mut capture.refs)),
            ToolOutput::Console(log) => texts.extend(log.messages.iter_mut().map(|message| &mut message.text)),
            ToolOutput::Network(log) => texts.extend(log.requests.iter_mut().map(|request| &mut request.url)),
            ToolOutput::Applied(applied) => texts.push(&mut applied.summary),
            ToolOutput::Exchange(exchange) => texts.extend(exchange.texts_mut()),
            ToolOutput::Cookies(list) => texts.extend(list.cookies.iter_mut().map(|cookie| &mut cookie.value)),
            ToolOutput::Storage(stored) => texts.extend(stored.items.iter_mut().map(|item| &mut item.value)),
            ToolOutput::Clipboard(held) => texts.extend(held.html.iter_mut().chain([&mut held.text])),
            _ => {}
        }
        texts.into_iter().for_each(|text| self.scrub(text));
    }
}

fn names(refs: &mut Refs) -> impl Iterator<Item = &mut String> {
    refs.values_mut().map(|info| &mut info.name)
}

/// Keeps the last four digits, as a receipt would.
fn mask_card_numbers(text: &mut String) {
    let mut start = 0;
    while let Some(offset) = text[start..].find(|c: char| c.is_ascii_digit()) {
        start += offset;
        let bytes = &text.as_bytes()[start..];
        let continues = |at: usize| {
            bytes[at].is_ascii_digit()
                || (b" -".contains(&bytes[at]) && bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
        };
        let run = (0..bytes.len().min(19)).take_while(|at| continues(*at)).count();
        let stands_alone = |end: &usize| !bytes.get(*end).is_some_and(u8::is_ascii_alphanumeric);
        let attached = text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || "./_-".contains(c));
        match (15..=run).rev().filter(stands_alone).find(|end| !attached && is_card_number(&text[start..start + end])) {
            Some(end) => {
                text.replace_range(start..start + end - 4, MASK);
                start += MASK.len() + 4;
            }
            None => start += bytes.iter().take_while(|byte| byte.is_ascii_digit()).count(),
        }
    }
}

fn is_card_number(written: &str) -> bool {
    let digits: Vec<u32> = written.chars().filter_map(|c| c.to_digit(10)).collect();
    let issued = matches!(
        (digits.as_slice(), digits.len()),
        ([3, 4 | 7, ..], 15) | ([4, ..] | [5, 1..=5, ..] | [2, 2..=7, ..] | [6, 0 | 2 | 5, ..] | [3, 5, ..], 16)
    );
    let grouped = written.split([' ', '-']).all(|group| group.len() >= 4);
    let luhn: u32 = digits
        .iter()
        .rev()
        .enumerate()
        .map(|(at, digit)| if at % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit })
        .sum();
    issued && grouped && luhn.is_multiple_of(10)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scrubbed(secrets: &[&str], text: &str) -> String {
        let mut known = Secrets::default();
        secrets.iter().for_each(|secret| known.learn(secret));
        let mut text = text.to_owned();
        known.scrub(&mut text);
        text
    }

    #[test]
    fn a_known_value_is_masked_however_it_is_escaped() {
        let echoes = r#"p&"q r, ?pw=p%26%22q+r, "p&\"q r", p&amp;"q r"#;
        assert_eq!(scrubbed(&["p&\"q r"], echoes), r#"••••, ?pw=••••, "••••", ••••"#);
    }

    #[test]
    fn a_short_value_is_masked_only_as_a_whole_word() {
        assert_eq!(
            scrubbed(&["4096", "123"], "code 4096, order 140962, 123 left"),
            "code ••••, order 140962, 123 left"
        );
    }

    #[test]
    fn card_numbers_keep_their_last_four_digits() {
        assert_eq!(scrubbed(&[], "Visa 4242 4242 4242 4242 12/29"), "Visa ••••4242 12/29");
        assert_eq!(scrubbed(&[], "é 378282246310005."), "é ••••0005.");
    }

    #[test]
    fn other_long_numbers_stay() {
        for text in [
            "4242424242424241",
            "/orders/4242424242424242",
            "1234567812345670",
            "42424242424242420",
            "0.4242424242424242",
        ] {
            assert_eq!(scrubbed(&[], text), text);
        }
    }
}
