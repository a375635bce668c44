//! Getting one reply from the model: retries, and the ways around what a provider refuses.

use std::time::Duration;

use super::Run;
use crate::agent::Halt;
use crate::provider::wire::{Draft, Request};
use crate::provider::{Failure, FailureKind};
use crate::{Event, Item};

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// How long retries go on, which outlasts a limit for the minute. A provider that names a longer wait has a spent
/// quota, which the user should hear of at once.
const PATIENCE: Duration = Duration::from_secs(120);
/// The second compaction in a row keeps no steps, so a third could not help.
const MAX_OVERFLOWS: u32 = 2;

impl Run<'_> {
    pub(super) async fn next_reply(&mut self) -> Result<Draft, Halt> {
        self.turn.unless_stopped(self.turn.host.pause_point()).await?;
        if self.takes_images.is_none() && self.context.images() > 0 {
            let takes_images = self.turn.unless_stopped(self.endpoint.takes_images(&self.model)).await?;
            self.learn_vision(takes_images).await?;
        }
        self.compact_if_full().await?;
        let mut overflows = 0;
        loop {
            let is_blind = self.takes_images == Some(false);
            let items = self.context.items(!is_blind);
            let request = Request { tools: &self.turn.tools, ..self.request(&self.turn.instructions, &items) };
            let failure = match self.ask(&request, true).await? {
                Ok(draft) => {
                    self.has_answered = true;
                    return Ok(draft);
                }
                Err(failure) => failure,
            };
            let images = if is_blind { 0 } else { self.context.images() };
            // Going on without the images of this very message would answer another question than the user's.
            let can_drop_images = images > 0 && (self.has_answered || self.turn.images.is_empty());
            match failure.kind {
                // Anthropic binds reasoning to all that came before it, which masking a password, a compaction, or
                // other tools or instructions will have changed. Other providers bind it to the key.
                FailureKind::StaleReasoning if self.context.has_reasoning() => {
                    self.record(Item::ReasoningRefused).await?
                }
                FailureKind::NoImages if can_drop_images => self.learn_vision(false).await?,
                FailureKind::BadImage if images > self.turn.images.len() => {
                    let cause = self.endpoint.explain(&failure).message;
                    self.record(Item::ImagesRefused).await?;
                    self.turn.host.emit(Event::Notice(format!("{cause}. Earlier images are left out."))).await?;
                }
                FailureKind::NoImages | FailureKind::BadImage if self.turn.images.is_empty() => {
                    return Err(self.endpoint.explain(&Failure { kind: FailureKind::Refused, ..failure }).into());
                }
                FailureKind::Overflow
                    if overflows < MAX_OVERFLOWS && self.compact_after_overflow(overflows > 0).await? =>
                {
                    overflows += 1
                }
                _ => return Err(self.endpoint.explain(&failure).into()),
            }
        }
    }

    async fn learn_vision(&mut self, takes_images: bool) -> Result<(), Halt> {
        self.takes_images = Some(takes_images);
        if !takes_images {
            self.turn
                .host
                .emit(Event::Notice(format!("{} takes no images, so none are sent to it.", self.model)))
                .await?;
        }
        Ok(())
    }

    pub(super) fn request<'a>(&'a self, instructions: &'a str, items: &'a [Item]) -> Request<'a> {
        Request {
            provider: self.endpoint.provider(),
            model: &self.model,
            window: self.full_window,
            conversation: &self.turn.conversation,
            origin: &self.origin,
            instructions,
            tools: &[],
            items,
            options: &self.turn.options,
        }
    }

    /// Sending again is safe, because no call runs until its reply is whole.
    pub(super) async fn ask(&self, request: &Request<'_>, is_shown: bool) -> Result<Result<Draft, Failure>, Halt> {
        let mut attempt = 0;
        let mut backoff = FIRST_WAIT;
        let mut waited = Duration::ZERO;
        loop {
            let mut failure = match self.stream(request, is_shown).await? {
                Ok(draft) => return Ok(Ok(draft)),
                Err(failure) => failure,
            };
            let named = match failure.kind {
                FailureKind::Passing { retry_after } => retry_after.unwrap_or_default(),
                // An address that has never answered is more likely wrong than down.
                FailureKind::Unreachable if self.has_answered => Duration::ZERO,
                _ => return Ok(Err(failure)),
            };
            if named > PATIENCE {
                failure.detail = format!("it asks to wait {} s: {}", named.as_secs(), failure.detail);
            }
            if named > PATIENCE || waited >= PATIENCE {
                return Ok(Err(failure));
            }
            let wait = named.max(backoff.mul_f64(rand::random_range(0.75..1.0)));
            attempt += 1;
            waited += wait;
            backoff = LONGEST_BACKOFF.min(backoff * 2);
            self.turn.host.emit(Event::Retry { attempt, wait, cause: self.endpoint.explain(&failure).message }).await?;
            self.turn.unless_stopped(self.turn.host.wait_to_retry(wait)).await?;
        }
    }

    async fn stream(&self, request: &Request<'_>, is_shown: bool) -> Result<Result<Draft, Failure>, Halt> {
        let mut streaming = match self.turn.unless_stopped(self.endpoint.ask(request)).await? {
            Ok(streaming) => streaming,
            Err(failure) => return Ok(Err(failure)),
        };
        loop {
            let (deltas, whole) = match self.turn.unless_stopped(streaming.next()).await? {
                Ok(progress) => progress,
                Err(failure) => return Ok(Err(failure)),
            };
            let usage = whole.as_ref().and_then(|draft| draft.usage).map(Event::Usage);
            for event in if is_shown { deltas } else { Vec::new() }.into_iter().chain(usage) {
                self.turn.host.emit(event).await?;
            }
            if let Some(draft) = whole {
                return Ok(Ok(draft));
            }
        }
    }
}
