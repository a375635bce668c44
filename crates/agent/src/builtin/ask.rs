//! Getting one reply from the model: retries, and the ways around an overflow or a refused image.

use std::time::Duration;

use super::Run;
use crate::Event;
use crate::agent::Halt;
use crate::provider::wire::{Draft, Request};
use crate::provider::{Failure, FailureKind};

const MAX_RETRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A longer `Retry-After` is a spent quota, which the user should hear of at once.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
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
            // Going on without the images of this very message would answer another question than the user's.
            let can_drop_images =
                !is_blind && self.context.images() > 0 && (self.has_answered || self.turn.images.is_empty());
            match failure.kind {
                FailureKind::NoImages if can_drop_images => self.learn_vision(false).await?,
                FailureKind::NoImages if self.turn.images.is_empty() => {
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

    pub(super) fn request<'a>(&'a self, instructions: &'a str, items: &'a [crate::Item]) -> Request<'a> {
        Request {
            model: &self.model,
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
        loop {
            let mut failure = match self.stream(request, is_shown).await? {
                Ok(draft) => return Ok(Ok(draft)),
                Err(failure) => failure,
            };
            let backoff = FIRST_WAIT.mul_f64(f64::from(1 << attempt) * rand::random_range(0.75..1.0));
            let wait = match failure.kind {
                FailureKind::Passing { retry_after } => retry_after.unwrap_or(backoff),
                // An address that has never answered is more likely wrong than down.
                FailureKind::Unreachable if self.has_answered => backoff,
                _ => return Ok(Err(failure)),
            };
            attempt += 1;
            if wait > LONGEST_WAIT {
                failure.detail = format!("it asks to wait {} s: {}", wait.as_secs(), failure.detail);
            }
            if wait > LONGEST_WAIT || attempt > MAX_RETRIES {
                return Ok(Err(failure));
            }
            self.turn.host.emit(Event::Retry { attempt, wait, cause: self.endpoint.explain(&failure).message }).await?;
            self.turn.unless_stopped(tokio::time::sleep(wait)).await?;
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
