//! Judges a condition on the page or on a download.
//!
//! Whatever is compared is masked first, or a series of checks could spell a secret out.

use std::path::Path;

use tabhand_documents::{Document, File, MAX_FILE_BYTES};
use tabhand_protocol::chat::TypeMatch;
use tabhand_protocol::inpage::{FieldKind, NodeId, Read, View, ViewStyle};
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{ActionReport, Checked, DownloadInfo, Expect, Property};
use tabhand_protocol::{Error, ErrorCode};

use super::url_pattern::lands_on;
use crate::act::outline;
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{EngineResult, Fault};
use crate::file_type;
use crate::session::DownloadState;
use crate::tab::Frame;
use crate::target::Target;
use crate::view::PageView;
use crate::words::{Mention, mention};

/// Keeps a check short enough to read in a list.
const LONGEST_CHECK: usize = 2000;

impl Call<'_> {
    pub async fn expect(&self, expect: Expect) -> EngineResult<Checked> {
        refuse_if_senseless(&expect)?;
        let attempt = || async {
            self.judge(&expect).await.map_err(|fault| match fault {
                Fault::DocumentGone => not_so("the page is still navigating"),
                fault => fault,
            })
        };
        let (main, mut download) = match self.retry_for(USABLE_WITHIN, attempt).await {
            Err(Fault::NotYet(why) | Fault::Failed(why @ Error { code: ErrorCode::TargetNotFound, .. })) => {
                return Err(Fault::new(ErrorCode::CheckFailed, format!("expected that {expect}, but {why}")));
            }
            judged => judged?,
        };
        let mut news = ActionReport::default();
        if let (Some(wanted), Some(download)) = (&expect.download, &mut download) {
            self.collect_downloads(&mut news).await;
            *download = self.download_meant(wanted)?;
        }
        let located = self.locate_checked(&expect).await;
        let held_before = self.held_before(&expect).await;
        let mut summary = expect.to_string();
        summary.extend(download.iter().map(|file| format!(" ({})", file.name)));
        if self.tab.shared.traffic.rules.lock().has_mocked {
            summary += " (in a session with mocked answers)";
        }
        Ok(Checked {
            id: None,
            held_before,
            summary,
            url: self.tab.state().url.clone(),
            tab: self.tab.id.0.clone(),
            document: main.world.unique_context.clone(),
            located,
            download,
            downloads: news.downloads,
        })
    }

    async fn judge(&self, expect: &Expect) -> EngineResult<(Frame, Option<DownloadInfo>)> {
        let Expect { target, text, url, count, value, download, gone } = expect;
        // Looking also teaches us the page's secrets.
        let mut page = outline(&self.tab, None).await?;
        let main = page.frames.swap_remove(0);
        // The browser's error page has the address that failed, and none of the page's text.
        if (download.is_none() || url.is_some())
            && let Some(cause) = self.tab.state().load_error.clone()
        {
            return Err(not_so(format!("the page did not load: {cause}")));
        }
        if let Some(pattern) = url {
            let now = self.session.masked(self.tab.state().url.clone());
            require(lands_on(pattern, &now) != *gone, || format!("it is {}", clip(&now, 200)))?;
            // With nothing else asked of it, a server's error page would pass for the page itself.
            let failed = page.status.filter(|status| *status >= 400 && !gone && target.is_none() && text.is_none());
            if let Some(status) = failed {
                return Err(not_so(format!("the server answered HTTP {status}")));
            }
        }
        if let Some(wanted) = download {
            return Ok((main, Some(self.judge_download(wanted, text.as_deref(), *gone).await?)));
        }
        if let Some(text) = text {
            let (frame, root) = self.scope_of(target.as_deref()).await?;
            let view = PageView::take(frame, checked_view(root)).await?.uncovered_if(*gone);
            require(!(*gone && view.lacks_pdf_text), || "it shows a PDF whose text cannot all be read")?;
            let shown = self.checked_text(view);
            let found = mention(&shown, text);
            require(found.proves(*gone), || match root {
                Some(_) if !gone => format!("it shows {:?}", clip(&shown, 200)),
                _ => described(&found),
            })?;
        }
        if let Some(written) = target {
            let target = Target::parse(written)?;
            if let Some(wanted) = count {
                let found = self.count(&target).await?;
                require(found == *wanted, || format!("it is {found}"))?;
            }
            if let Some(wanted) = value {
                let held = self.values_of(written).await?;
                require(held.iter().any(|held| held.trim() == wanted.trim()), || {
                    format!("it has {:?}", clip(held.first().map_or("", String::as_str), 200))
                })?;
            }
            if text.is_none() && count.is_none() && value.is_none() {
                require(self.is_visible(&target).await? != *gone, || if *gone { "it is" } else { "it is not" })?;
            }
        }
        Ok((main, None))
    }

    /// The words of a [`checked_view`] that count.
    pub fn checked_text(&self, mut view: PageView) -> String {
        view.lines.retain(|line| !line.is_remark());
        without_markup(&self.session.masked(view.markdown()))
    }

    /// The ways to write what a field holds, such as an option's label and its value.
    async fn values_of(&self, written: &str) -> EngineResult<Vec<String>> {
        let element = self.element(written).await?;
        let state = element.state().await?;
        if state.target.sensitive {
            let message = format!("{} is sensitive, so its value cannot be checked", state.target);
            return Err(Error::new(ErrorCode::Forbidden, message).with_hint("Check what it led to instead.").into());
        }
        if let Some(checked) = state.checked {
            return Ok(vec![if state.mixed { "mixed".to_owned() } else { checked.to_string() }]);
        }
        let own = element.frame.call(&Read { node: Some(element.node), what: Property::Value, name: None }).await;
        let held = match state.kind {
            FieldKind::NativeSelect => vec![state.shown.join(", "), own?],
            FieldKind::Autocomplete | FieldKind::Choice if state.multiple => vec![state.shown.join(", ")],
            // One of its texts is the choice, and the rest are captions.
            FieldKind::Autocomplete | FieldKind::Choice if !state.shown.is_empty() => {
                [state.shown.join(", ")].into_iter().chain(state.shown).collect()
            }
            _ => vec![own?],
        };
        Ok(held.into_iter().map(|value| self.session.masked(value)).collect())
    }

    async fn judge_download(&self, wanted: &str, text: Option<&str>, gone: bool) -> EngineResult<DownloadInfo> {
        let download = self.download_meant(wanted)?;
        let name = &download.name;
        let path = download.path.as_ref().ok_or_else(|| not_so(format!("{name:?} is still downloading")))?;
        let head = file_type::read_head(path).map_err(|cause| not_so(format!("{name:?} cannot be read: {cause}")))?;
        let kind = file_type::judge(extension_of(wanted), &head);
        require(kind.type_match == TypeMatch::Matches, || match (kind.type_match, kind.found) {
            (TypeMatch::Differs, Some(found)) => format!("{name:?} is {found}"),
            (TypeMatch::Differs, None) => format!("{name:?} is something else"),
            _ => format!("the type of {name:?} cannot be verified"),
        })?;
        if let Some(text) = text {
            let (held, is_whole) = self.text_of_file(name, path, &head).await?;
            require(is_whole || !gone, || format!("{name:?} cannot be searched whole"))?;
            // In a CSV file, a comma parts two numbers.
            let held = self.session.masked(held);
            let found = match mention(&held, text) {
                Mention::Absent => mention(&held.replace(',', ", "), &text.replace(',', ", ")),
                found => found,
            };
            require(found.proves(gone), || described(&found))?;
        }
        Ok(download)
    }

    /// Also answers whether that is all of it. A file that is plain text is searched as it is written.
    async fn text_of_file(&self, name: &str, path: &Path, head: &[u8]) -> EngineResult<(String, bool)> {
        let failed = |why: String| Fault::new(ErrorCode::CheckFailed, why);
        let unreadable = |cause| failed(format!("{name:?} cannot be read: {cause}"));
        if path.metadata().map_err(unreadable)?.len() > MAX_FILE_BYTES {
            return file_type::text_of(head)
                .map(|text| (text, false))
                .ok_or_else(|| failed(format!("{name:?} is too large to search")));
        }
        let bytes = tokio::fs::read(path).await.map_err(unreadable)?;
        if let Some(text) = file_type::text_of(&bytes) {
            return Ok((text, true));
        }
        let file = File { name: name.to_owned(), media_type: None, bytes };
        let document = self.tab.shared.documents.read(file).await.map_err(|error| failed(error.message))?;
        let has_scans = matches!(&document, Document::Pdf(pages) if pages.iter().any(|page| page.is_scanned));
        Ok((document.text(), !has_scans))
    }

    /// The newest download, or the newest of that name.
    fn download_meant(&self, wanted: &str) -> EngineResult<DownloadInfo> {
        let state = self.session.state();
        let unreported = state.downloads.iter().filter_map(|download| {
            let path = match &download.state {
                DownloadState::Finished(path) => Some(path.clone()),
                DownloadState::Running => None,
                DownloadState::Failed(_) => return None,
            };
            Some(DownloadInfo { name: download.name.clone(), url: download.url.clone(), path, bytes: None })
        });
        let is_name = wanted.rfind('.').is_some_and(|dot| dot > 0) && mime_extension(wanted).is_none();
        let named = |download: &DownloadInfo| {
            !is_name || download.name == wanted || download.path.as_ref().is_some_and(|path| path.ends_with(wanted))
        };
        let found = state.saved.iter().cloned().chain(unreported).rfind(named);
        found.ok_or_else(|| not_so(if is_name { "no download has that name" } else { "nothing was downloaded" }))
    }
}

/// The view in which a check looks for a text.
pub(crate) fn checked_view(root: Option<NodeId>) -> View {
    View { root, style: ViewStyle::Markdown, full: true, without_input: Some(root.is_none()), ..View::default() }
}

/// A check that cannot fail proves nothing.
fn refuse_if_senseless(expect: &Expect) -> EngineResult<()> {
    let Expect { target, text, url, count, value, download, gone } = expect;
    let words = [target, text, url, download];
    let of_element = count.is_some() || value.is_some();
    let problem = if of_element && target.is_none() {
        "a count or value needs a target"
    } else if words.iter().all(|word| word.is_none()) {
        "a check needs a target, text, URL or download"
    } else if words.into_iter().flatten().any(|word| word.trim().is_empty())
        || url.as_ref().is_some_and(|url| url.trim_matches('*').is_empty())
    {
        "an empty text or pattern would match anything"
    } else if download.is_some() && target.is_some() {
        "a download and a target need a check each"
    } else if *gone && (of_element || (download.is_some() && text.is_none())) {
        "only a target, text or URL can be gone"
    } else if expect.to_string().len() > LONGEST_CHECK {
        return Err(Fault::new(ErrorCode::LimitExceeded, format!("a check may have at most {LONGEST_CHECK} bytes")));
    } else {
        return Ok(());
    };
    Err(Fault::new(ErrorCode::InvalidParams, problem))
}

fn not_so(why: impl Into<String>) -> Fault {
    Fault::NotYet(Error::new(ErrorCode::CheckFailed, why))
}

fn described(mention: &Mention) -> String {
    match mention {
        Mention::Absent => "it does not".to_owned(),
        Mention::Denied(phrase) => format!("it says {:?}", clip(phrase, 200)),
        Mention::Plain => "it does".to_owned(),
    }
}

fn require<T: Into<String>>(holds: bool, why_not: impl FnOnce() -> T) -> EngineResult<()> {
    if holds { Ok(()) } else { Err(not_so(why_not())) }
}

fn mime_extension(mime: &str) -> Option<&'static str> {
    let known = mime_guess::get_mime_extensions_str(mime)?;
    known.iter().find(|extension| mime.ends_with(**extension)).or(known.first()).copied()
}

fn extension_of(wanted: &str) -> &str {
    mime_extension(wanted).unwrap_or(wanted)
}

/// Leaves the words that a person sees: no link's address, and none of the marks between cells.
fn without_markup(markdown: &str) -> String {
    let mut parts = markdown.split("](");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_address = ["http:", "https:", "mailto:"].iter().any(|scheme| part.starts_with(scheme));
        match part.split_once(')') {
            Some((_, rest)) if is_address => plain.extend(["]", rest]),
            _ => plain.extend(["](", part]),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_links_address_is_not_text() {
        let shown = without_markup("See [the terms](https://a.test/paid) first, f[0](x)");
        assert_eq!(mention(&shown, "See the terms first, f[0](x)"), Mention::Plain);
        assert_eq!(mention(&shown, "paid"), Mention::Absent);
    }
}
