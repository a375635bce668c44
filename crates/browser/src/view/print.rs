//! Writes a view for its reader: the part asked for, its refs, and how to get the rest.

use tabhand_protocol::inpage::{LineKind, Place};
use tabhand_protocol::tools::page::Refs;
use tabhand_protocol::{Error, ErrorCode, Result};

use super::fold::fold_options;
use super::tokens::{estimate, shorten};
use super::{PageView, ViewLine, layout};
use crate::refs::{nodes_in, without_marks};

/// Estimated tokens of lines. With a header, a footer and the estimate's error, a reply stays under 2,500.
const PAGE_BUDGET: usize = 2000;
/// Most pages are only passed through, so the view that comes unasked is shorter.
const GLANCE_BUDGET: usize = 900;
const LONGEST_LINE: usize = 1900;
const HEADINGS_NAMED: usize = 5;
const REMARKS_REPEATED: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// What an action shows of a new page.
    Glance,
    Viewport,
    Page(u32),
    All,
}

#[derive(Default)]
pub(crate) struct Printed {
    pub text: String,
    pub refs: Refs,
}

impl Printed {
    pub fn note(&mut self, note: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(note);
    }

    pub fn line(&mut self, view: &PageView, prefix: &str, line: &ViewLine) {
        let text = view.expand(line, |id, _, info| drop(self.refs.insert(id, info.clone())));
        view.frames[0].tab.shared.navigation.lock().remember(&view.url, line);
        self.note(prefix);
        self.text.push_str(&text);
    }
}

impl PageView {
    /// `fold` leaves out navigation that an earlier page has shown.
    pub fn print(&self, scope: Scope, fold: bool) -> Result<Printed> {
        let lines = self.lines.iter().filter(|line| !line.covered).cloned().collect();
        if scope == Scope::All {
            return self.print_lines(lines, scope, 0);
        }
        let lines = fold_options(lines);
        let (lines, folded) =
            if fold { self.frames[0].tab.shared.navigation.lock().fold(&self.url, lines) } else { (lines, 0) };
        self.print_lines(lines, scope, folded)
    }

    /// The lines that contain `text`, under their headings. `None` if there are none.
    pub fn print_matches(&self, text: &str, scope: Scope) -> Result<Option<Printed>> {
        let wanted = comparable(text);
        let visible: Vec<_> = self.lines.iter().filter(|line| !line.covered && !line.is_remark()).collect();
        let mut found: Vec<ViewLine> = Vec::new();
        let mut heading: Option<&ViewLine> = None;
        let mut wants_next = false;
        for line in visible {
            let has_refs = nodes_in(&line.text).next().is_some();
            let is_match = comparable(&line.text).contains(&wanted);
            let is_heading = line.kind == Some(LineKind::Heading);
            if is_match || (wants_next && has_refs && line.text.len() < 200) {
                if let Some(above) = heading.take()
                    && !is_heading
                {
                    found.push(above.clone());
                }
                found.push(line.clone());
            } else if is_heading {
                heading = Some(line);
            }
            // A short line with no control is often the label of the next.
            wants_next = is_match && !has_refs && line.text.len() < 80;
        }
        // What is sought may be in the part of a list that is not drawn.
        if !found.is_empty() {
            found.extend(self.remarks().cloned());
        }
        let scope = if scope == Scope::Viewport { Scope::Page(1) } else { scope };
        (!found.is_empty()).then(|| self.print_lines(found, scope, 0)).transpose()
    }

    pub fn remarks(&self) -> impl Iterator<Item = &ViewLine> {
        self.lines.iter().filter(|line| !line.covered && line.is_remark()).take(REMARKS_REPEATED)
    }

    pub fn header(&self) -> String {
        let url = shorten(&self.url, 90);
        if self.title.is_empty() { url } else { format!("{} · {url}", shorten(&self.title, 50)) }
    }

    fn print_lines(&self, mut lines: Vec<ViewLine>, scope: Scope, folded: usize) -> Result<Printed> {
        let mut printed = Printed::default();
        printed.note(&self.header());
        if lines.is_empty() && folded == 0 {
            printed.note("(nothing to show: the page is blank, or has no text)");
        }
        if scope == Scope::All {
            lines.iter().for_each(|line| printed.line(self, "", line));
        } else {
            let most = if scope == Scope::Glance { GLANCE_BUDGET / 2 } else { LONGEST_LINE };
            for line in lines.iter_mut().filter(|line| line.text.len() > most && estimate(&line.text) > most) {
                line.text = shorten(&line.text, most);
            }
            self.print_part(&lines, scope, &mut printed)?;
        }
        if folded > 0 {
            printed.note(&format!("({folded} navigation links as before: text=NAME clicks one)"));
        }
        if self.is_behind_modal() {
            printed.note("(the rest of the page is behind a dialog, or inert)");
        }
        Ok(printed)
    }

    fn print_part(&self, lines: &[ViewLine], scope: Scope, printed: &mut Printed) -> Result<()> {
        let costs = layout::costs(lines);
        let pages = layout::pages(&costs, PAGE_BUDGET);
        let shown = match scope {
            Scope::Page(number) => {
                let page = (number as usize).checked_sub(1).and_then(|index| pages.get(index)).ok_or_else(|| {
                    Error::new(
                        ErrorCode::InvalidParams,
                        format!("there is no page {number}: this view has 1 to {}", pages.len()),
                    )
                })?;
                if pages.len() > 1 {
                    printed.text += &format!(" · page {number} of {}", pages.len());
                }
                (0..lines.len()).map(|index| page.contains(&index)).collect()
            }
            Scope::Glance => layout::from_viewport(lines, &costs, GLANCE_BUDGET),
            _ => layout::from_viewport(lines, &costs, PAGE_BUDGET),
        };
        for (index, line) in lines.iter().enumerate().filter(|(index, _)| shown[*index]) {
            if index > 0 && !shown[index - 1] {
                printed.note("…");
            }
            printed.line(self, "", line);
        }

        let first_shown = shown.iter().position(|shown| *shown).unwrap_or(0);
        let follows = |index: &usize| match scope {
            Scope::Page(_) => *index > first_shown,
            _ => lines[*index].place != Place::Above && lines[*index].is_main_content(),
        };
        let missing = || (0..lines.len()).filter(|index| !shown[*index]);
        let next = missing().find(follows);
        let headings = missing().filter(follows).filter(|index| lines[*index].kind == Some(LineKind::Heading));
        let headings: Vec<_> = headings.take(HEADINGS_NAMED).map(|index| heading_words(&lines[index])).collect();
        let below =
            if headings.is_empty() { "More below".to_owned() } else { format!("Below: {}", headings.join(", ")) };
        let page_of = |index: usize| pages.iter().position(|page| page.contains(&index)).unwrap_or(0) + 1;
        let ways =
            |index| format!("Use snapshot --page {} (of {}), --find TEXT or --all.", page_of(index), pages.len());
        match (self.unread, next, missing().next()) {
            (1.., ..) => printed.note(&format!(
                "Over {} more items are off screen. Use scroll, snapshot --find TEXT, --page N or --all.",
                self.unread
            )),
            (_, Some(next), _) => printed.note(&format!("{below}. {}", ways(next))),
            (_, None, Some(first)) if first < first_shown => printed.note(&format!("More above. {}", ways(first))),
            (_, None, Some(first)) => printed.note(&format!("Some lines are left out. {}", ways(first))),
            _ => {}
        }
        Ok(())
    }
}

fn heading_words(line: &ViewLine) -> String {
    shorten(without_marks(&line.text).trim_start_matches(['#', ' ']), 16).replace(['[', ']'], "")
}

/// Text as a reader would search for it: without our link brackets, case or layout.
fn comparable(marked: &str) -> String {
    let words = without_marks(marked).replace(['[', ']'], "").to_lowercase();
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}
