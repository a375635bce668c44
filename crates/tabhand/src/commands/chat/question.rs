//! A running request's question in words, and the answers that it takes.

use tabhand_protocol::chat::{AnswerApproval, Approval, Extent, SiteQuestion, Subject};
use tabhand_protocol::text::clip;

use crate::layout::one_line;

/// The host comes first in an address, so the cut never hides it.
const ADDRESS_CHARS: usize = 300;

/// For the terminal, which then waits for a line.
pub fn prompt(approval: &Approval) -> String {
    let Some(question) = about_site(approval) else { return format!("Allow: {}? [y/N] ", step(approval)) };
    format!(
        "\n{}\n  y  yes, in this conversation\n  a  always, in every conversation\n  e  {} in this conversation\n  n  no\nAllow {}? [y/a/e/N] ",
        site(question, approval),
        every_site(question),
        question.site
    )
}

/// Anything that is not a yes is a no.
pub fn answer(id: String, approval: &Approval, line: &str) -> AnswerApproval {
    let (allow, extent) = match (line.trim().to_lowercase().as_str(), about_site(approval)) {
        ("y" | "yes", _) => (true, None),
        ("a" | "always", Some(_)) => (true, Some(Extent::Always)),
        ("e" | "every" | "every site", Some(_)) => (true, Some(Extent::EverySite)),
        _ => (false, None),
    };
    AnswerApproval { id, approval: approval.number, allow, extent }
}

/// The question, for someone who answers with a command.
pub fn waiting(id: &str, approval: &Approval) -> String {
    let question = match about_site(approval) {
        Some(question) => site(question, approval),
        None => format!("it asks to {}", step(approval)),
    };
    format!("{question}\n{}", commands(id, approval))
}

pub fn commands(id: &str, approval: &Approval) -> String {
    let commands = format!("Answer with `tabhand chat allow {id}` or `tabhand chat decline {id}`.");
    match about_site(approval) {
        Some(_) => format!("{commands} A yes is for this conversation; `allow` also takes --always or --every-site."),
        None => commands,
    }
}

/// What an answer has settled.
pub fn answered(approval: &Approval, answer: &AnswerApproval) -> String {
    match (about_site(approval), answer.extent.unwrap_or_default()) {
        (None, _) => format!("{}: {}", if answer.allow { "allowed" } else { "declined" }, step(approval)),
        (Some(SiteQuestion { site, .. }), _) if !answer.allow => format!("declined: {site}"),
        (Some(SiteQuestion { site, .. }), Extent::Conversation) => format!("allowed: {site}, in this conversation"),
        (Some(SiteQuestion { site, .. }), Extent::Always) => {
            format!("allowed: {site}, until `tabhand site revoke {site}`")
        }
        (Some(question), Extent::EverySite) => format!("allowed: {} in this conversation", every_site(question)),
    }
}

fn about_site(approval: &Approval) -> Option<&SiteQuestion> {
    if let Some(Subject::Site { question }) = &approval.subject { Some(question) } else { None }
}

fn step(Approval { summary, url, detail, .. }: &Approval) -> String {
    let detail = detail.iter().map(|detail| format!(" with «{detail}»"));
    one_line(&format!("{summary}{}", detail.chain(url.iter().map(|url| format!(" on {url}"))).collect::<String>()))
}

fn site(SiteQuestion { site, private, need, from, said }: &SiteQuestion, approval: &Approval) -> String {
    let address = |url: &str| one_line(&clip(url, ADDRESS_CHARS));
    let which = if *private { "which is on this machine or your private network" } else { "which you did not name" };
    let mut lines = vec![format!("The agent wants to use the site {site}, {which}.")];
    lines.extend(approval.url.iter().map(|url| format!("  Why:      {need} {}", address(url))));
    lines.extend(from.iter().map(|url| format!("  It is on: {}", address(url))));
    lines.extend(said.iter().map(|words| format!("  It said:  «{}»", one_line(words))));
    lines.push("A page may have told it to. Allow the site only if your task needs it.".to_owned());
    lines.join("\n")
}

fn every_site(question: &SiteQuestion) -> &'static str {
    if question.private { "every site, private ones too," } else { "every site" }
}
