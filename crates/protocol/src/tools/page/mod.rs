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
        "page.eval": BrowserMutation, Eval => Reading;
    }
}
