//! Keys sent to whatever has the focus.

use tabhand_protocol::ErrorCode;
use tabhand_protocol::inpage::{Delivery, FieldText, Paint, PressPaste, Quiet, ReadBack, TakeFocus};
use tabhand_protocol::tools::page::{ActionReport, Focus, Keyboard, Outcome, Press, Receipt};

use super::keys::Key;
use super::pointer::Command;
use super::readback::is_another_amount;
use super::report::{failure, never_reached, plain_receipt, receipt, unless_opaque};
use crate::call::{Call, USABLE_WITHIN};
use crate::fault::{EngineResult, Fault, past_dialog};
use crate::tab::{Element, Frame};

/// Each character is a round trip. Longer text belongs in `fill`.
const LONGEST_TYPED: usize = 5000;
/// A code may go into one box a character, and the page needs a turn to move the focus on.
const LONGEST_CODE: usize = 12;
const SCROLLING_KEYS: [&str; 6] = ["PageDown", "PageUp", "Home", "End", "Space", "PgDn"];

pub(crate) fn check_typable(text: &str) -> EngineResult<()> {
    match text.chars().count() {
        0 => Err(Fault::new(ErrorCode::InvalidParams, "there is no text to type")),
        1..=LONGEST_TYPED => Ok(()),
        length => {
            let message = format!("at most {LONGEST_TYPED} characters can be typed key by key, not {length}: use fill");
            Err(Fault::new(ErrorCode::LimitExceeded, message))
        }
    }
}

impl Call<'_> {
    pub async fn focus(&self, Focus { target }: Focus) -> EngineResult<ActionReport> {
        let Element { frame, node } = self.element(&target).await?;
        let mut action = self.begin(Some(&frame)).await?;
        let target = self.retry_for(USABLE_WITHIN, || frame.call(&TakeFocus { node })).await?;
        action.described = Some(Element { frame, node });
        self.finish(action, receipt("focused", target)).await
    }

    /// A paired browser may run on another system than the daemon.
    pub(super) async fn is_on_a_mac(&self) -> EngineResult<bool> {
        let known = &self.tab.shared.is_on_a_mac;
        if let Some(known) = known.get() {
            return Ok(*known);
        }
        let platform = Frame::main(&self.tab).await?.evaluate_string("navigator.platform").await?;
        Ok(*known.get_or_init(|| platform.starts_with("Mac")))
    }

    pub(super) async fn key(&self, chord: &str) -> EngineResult<Key> {
        Ok(Key::parse(chord, chord.contains('+') && self.is_on_a_mac().await?)?)
    }

    pub async fn press(&self, Press { key: chord }: Press) -> EngineResult<ActionReport> {
        let key = self.key(&chord).await?;
        let mut action = self.begin(None).await?;
        let (frame, listener) = self.listen(None).await?;
        let paste = key.as_paste(|| self.tab.shared.clipboard.lock().parts());
        match &paste {
            Some(paste) => self.press_paste(&frame, &key, paste).await?,
            None => self.deliver_keys(&frame, key.chord()).await?,
        }
        if listener.target.is_none() && SCROLLING_KEYS.iter().any(|name| name.eq_ignore_ascii_case(&chord)) {
            frame.call(&Paint {}).await?;
            action.shows_view = true;
        }
        action.frame = Some(frame);
        let sensitive = listener.target.as_ref().is_some_and(|target| target.sensitive) && chord.chars().count() == 1;
        let name = if sensitive { "a key" } else { &chord };
        let receipt = match listener.target {
            Some(target) => receipt(&format!("pressed {name} in"), target),
            None => plain_receipt(format!("pressed {name}")),
        };
        let mut report = unless_opaque(self.finish(action, receipt).await?, listener.opaque);
        if paste.is_some_and(|paste| paste.parts.is_empty()) {
            report.notes.push("nothing was pasted: the session has a clipboard of its own, which is empty".to_owned());
        }
        Ok(report)
    }

    /// The modifiers are real, and our script plays the key between them.
    async fn press_paste(&self, frame: &Frame, key: &Key, paste: &PressPaste) -> EngineResult<()> {
        let mut downs = key.chord();
        let ups = downs.split_off(downs.len() / 2 + 1);
        downs.truncate(ups.len());
        self.deliver_keys(frame, downs).await?;
        let pasted = past_dialog(frame.call(paste).await);
        past_dialog(self.send_input(ups).await)?;
        pasted.map(drop)
    }

    pub async fn keyboard(&self, Keyboard { text }: Keyboard) -> EngineResult<ActionReport> {
        check_typable(&text)?;
        let mut action = self.begin(None).await?;
        let (frame, listener) = self.listen(None).await?;
        let before = frame.call(&ReadBack {}).await?.value;
        self.type_keys(&frame, &text).await?;
        action.frame = Some(frame.clone());
        self.settle(&mut action).await?;
        let field = frame.call(&ReadBack {}).await.ok();
        let aimless = listener.target.is_none() && !listener.opaque;
        let typed = format!("typed {} characters", text.chars().count());
        let receipt = match listener.target {
            Some(target) => receipt(&format!("{typed} into"), target),
            None => plain_receipt(typed),
        };
        let field = field.filter(|field| field.value.is_some() && !listener.opaque);
        // Masks and editors add marks of their own, but lose no letter.
        let essence = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let holds = |value: &String| {
            let was_empty = before.as_deref() == Some("");
            Some(value) != before.as_ref()
                && essence(value).contains(&essence(&text))
                && !(was_empty && is_another_amount(&text, value))
        };
        if field.as_ref().is_some_and(|field| field.value.iter().chain(&field.spread).any(holds)) {
            return self.finish(action, receipt).await;
        }
        let (report, changed_nothing) = self.finish_in_doubt(action, receipt).await?;
        // These keys hand the text on, or move to another field.
        let stays = !text.contains(['\n', '\t', ',', ';']);
        let is_cut =
            |field: &FieldText| stays && !field.partial && field.value.as_ref().is_some_and(|it| !it.is_empty());
        match (changed_nothing || field.as_ref().is_some_and(is_cut), field.is_some()) {
            (true, _) if aimless => {
                Err(failure(ErrorCode::NotActionable, "nothing has the focus, so the text went nowhere", report))
            }
            (true, true) => {
                Err(failure(ErrorCode::ValueRejected, "the focused field did not take all the text", report))
            }
            (true, false) => {
                Ok(ActionReport { receipt: Receipt { outcome: Outcome::Arrived, ..report.receipt }, ..report })
            }
            (false, _) => Ok(report),
        }
    }

    pub async fn deliver_keys(&self, frame: &Frame, input: Vec<Command>) -> EngineResult<()> {
        keys_arrived(self.deliver(frame, input).await?)
    }

    /// One key at a time, since a page may move the focus after each. The frame's guard must be armed.
    pub async fn type_keys(&self, frame: &Frame, text: &str) -> EngineResult<()> {
        let text = text.replace("\r\n", "\n");
        let mut strokes = text.chars().map(|c| Key::character(c).stroke()).peekable();
        let delivery = frame.delivery();
        while let Some(stroke) = strokes.next() {
            match self.send_input(stroke).await {
                Err(Fault::Dialog(_)) if strokes.peek().is_none() => return Ok(()),
                sent => sent?,
            }
            if text.len() <= LONGEST_CODE && strokes.peek().is_some() {
                frame.call(&Quiet { ms: 0 }).await?;
            }
        }
        keys_arrived(delivery.await?)
    }
}

pub(super) fn keys_arrived(delivery: Delivery) -> EngineResult<()> {
    let why = match delivery {
        Delivery::Arrived | Delivery::Pressed => return Ok(()),
        Delivery::Blocked { by } => format!("the text would have gone to {by}, so it was held back"),
        Delivery::Unseen | Delivery::Slipped | Delivery::ClickedOnce => {
            return Err(never_reached("the keys never reached the page".to_owned()));
        }
    };
    Err(Fault::new(ErrorCode::InputNotDelivered, why))
}
