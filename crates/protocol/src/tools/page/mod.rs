//! Tools that read or act on the session's current page.

mod act;
mod expect;
mod read;
mod reading;
mod report;

pub use act::*;
pub use expect::*;
pub use read::*;
pub use reading::*;
pub use report::*;

use super::Parameter::{self, FieldText, HeldText, Label, LooseText, Target};
use crate::text::texts_in;

methods! {
    pub enum PageCall {
        "page.open": BrowserMutation, Open => ActionReport;
        "page.back": BrowserMutation, Back => ActionReport;
        "page.forward": BrowserMutation, Forward => ActionReport;
        "page.reload": BrowserMutation, Reload => ActionReport;

        "page.snapshot": PassiveRead, TakeSnapshot => Snapshot;
        "page.get": PassiveRead, Get => Reading;
        "page.wait": PassiveRead, Wait => ActionReport;
        "page.expect": PassiveRead, Expect => Checked;
        "page.screenshot": PassiveRead, Screenshot => Capture;
        "page.pdf": PassiveRead, Pdf => Capture;
        "page.console": PassiveRead, Console => ConsoleLog;
        "page.network": PassiveRead, Network => NetworkLog;

        "page.hover": TransientInput, Hover => ActionReport;
        "page.focus": TransientInput, Focus => ActionReport;
        "page.scroll": TransientInput, Scroll => ActionReport;
        "page.emulate": TransientInput, Emulate => ActionReport;
        "page.window": TransientInput, Window => ActionReport;

        "page.click": BrowserMutation, Click => ActionReport;
        "page.dblclick": BrowserMutation, DoubleClick => ActionReport;
        "page.check": BrowserMutation, Check => ActionReport;
        "page.uncheck": BrowserMutation, Uncheck => ActionReport;
        "page.fill": BrowserMutation, Fill => ActionReport;
        "page.type": BrowserMutation, Type => ActionReport;
        "page.select": BrowserMutation, Select => ActionReport;
        "page.set": BrowserMutation, SetField => ActionReport;
        "page.drag": BrowserMutation, Drag => ActionReport;
        "page.press": BrowserMutation, Press => ActionReport;
        "page.keyboard": BrowserMutation, Keyboard => ActionReport;
        "page.mouse": BrowserMutation, Mouse => ActionReport;
        "page.upload": BrowserMutation, Upload => ActionReport;
        "page.download": BrowserMutation, Download => ActionReport;
        "page.dialog": BrowserMutation, AnswerDialog => ActionReport;
        "page.invoke": BrowserMutation, Invoke => ActionReport;
        "page.eval": BrowserMutation, Eval => Reading;
    }
}

impl PageCall {
    /// Text that is not listed here goes into the journal unmasked, so this match takes no wildcard arm.
    pub fn parameters(&mut self) -> Vec<Parameter<'_>> {
        match self {
            Self::Fill(Fill { target, text, replace: None }) | Self::Type(Type { target, text }) => {
                vec![Target(target), FieldText(text)]
            }
            Self::Fill(Fill { target, text, replace: Some(part) }) => {
                vec![Target(target), LooseText(text), HeldText(part)]
            }
            Self::SetField(field) => field.parameters(),
            Self::Keyboard(Keyboard { text }) => vec![LooseText(text)],
            Self::AnswerDialog(AnswerDialog { text, .. }) => text.iter_mut().map(LooseText).collect(),

            Self::Invoke(Invoke { args, .. }) => args.values_mut().flat_map(texts_in).map(LooseText).collect(),

            Self::Drag(Drag { from, to }) => vec![Target(from), Target(to)],
            Self::Click(Click { target, .. })
            | Self::DoubleClick(DoubleClick { target })
            | Self::Hover(Hover { target })
            | Self::Focus(Focus { target })
            | Self::Check(Check { target })
            | Self::Uncheck(Uncheck { target })
            | Self::Select(Select { target, .. })
            | Self::Upload(Upload { target, .. })
            | Self::Download(Download { target, .. }) => vec![Target(target)],
            Self::TakeSnapshot(TakeSnapshot { target, .. })
            | Self::Get(Get { target, .. })
            | Self::Wait(Wait { target, .. })
            | Self::Expect(Expect { target, .. })
            | Self::Screenshot(Screenshot { target, .. })
            | Self::Scroll(Scroll { target, .. }) => target.as_deref().map(Target).into_iter().collect(),

            Self::Open(_)
            | Self::Back(_)
            | Self::Forward(_)
            | Self::Reload(_)
            | Self::Pdf(_)
            | Self::Console(_)
            | Self::Network(_)
            | Self::Emulate(_)
            | Self::Window(_)
            | Self::Press(_)
            | Self::Mouse(_)
            | Self::Eval(_) => Vec::new(),
        }
    }
}

impl SetField {
    pub(super) fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Label(&self.label), FieldText(&mut self.value)]
    }
}
