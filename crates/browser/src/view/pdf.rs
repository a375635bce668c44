//! The text of a PDF that the browser shows, as lines of the view. The browser's viewer gives none.

use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use tabhand_documents::{Document, PdfPage};
use tabhand_protocol::inpage::{LineKind, MARK_END, MARK_START, Place};
use tabhand_protocol::text::clip;
use tokio::time::timeout;

use super::ViewLine;
use crate::read::fetch_shown;
use crate::tab::Frame;

/// For a view that only comes with an action. The reading goes on, and a later view has it.
const GLANCE_WITHIN: Duration = Duration::from_secs(3);

/// Its pages, or why they cannot be read.
pub(crate) type PdfText = Shared<BoxFuture<'static, Result<std::sync::Arc<[PdfPage]>, String>>>;

/// Also answers whether the lines have all of its words.
pub(super) async fn lines(frame: &Frame, url: &str, in_passing: bool) -> (Vec<ViewLine>, bool) {
    let text = frame.world.pdf.get_or_init(|| start_reading(frame.clone())).clone();
    let pages = if in_passing || frame.owner().is_some() {
        timeout(GLANCE_WITHIN, text).await.unwrap_or_else(|_| Err("it is long, so look again in a moment".to_owned()))
    } else {
        text.await
    };
    let line = |text: String, kind, place| ViewLine {
        text,
        document: frame.world.document,
        kind,
        place,
        ..ViewLine::default()
    };
    let remark = |text: String, place| line(text, Some(LineKind::Remark), place);
    let subject = if frame.owner().is_some() { format!("a PDF at {}", clip(url, 500)) } else { "a PDF".to_owned() };
    let pages = match pages {
        Ok(pages) => pages,
        Err(why) => {
            let text = format!("({subject}, whose text is not read: {why}. A screenshot shows it)");
            return (vec![remark(text, Place::On)], false);
        }
    };
    let mut lines = vec![remark(format!("({subject}, page 1 of {})", pages.len()), Place::On)];
    for (page, number) in pages.iter().zip(1..) {
        let place = if number == 1 { Place::On } else { Place::Below };
        if number > 1 {
            lines.push(remark(format!("(page {number} of the PDF)"), place));
        }
        if page.is_scanned {
            lines.push(remark("(it is a picture, with no text: `read` shows it)".to_owned(), place));
        }
        let words = page.text.lines().filter(|text| !text.trim().is_empty());
        lines.extend(words.map(|text| line(text.replace([MARK_START, MARK_END], ""), None, place)));
    }
    (lines, pages.iter().all(|page| !page.is_scanned))
}

fn start_reading(frame: Frame) -> PdfText {
    let reading = tokio::spawn(async move {
        let file = fetch_shown(&frame).await.map_err(|fault| fault.to_string())?;
        let reader = frame.tab.shared.documents.clone();
        // The tab must be free to go while a long file is read.
        drop(frame);
        match reader.read(file).await.map_err(|error| error.message)? {
            Document::Pdf(pages) => Ok(pages.into()),
            _ => Err("its address gives something else now".to_owned()),
        }
    });
    reading.map(|ended| ended.unwrap_or_else(|cause| Err(cause.to_string()))).boxed().shared()
}
