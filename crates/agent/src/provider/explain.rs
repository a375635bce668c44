//! Puts a failed model request in words, with its next step.

use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::text::clip_line;
use tabhand_protocol::{Error, ErrorCode};

use super::{Endpoint, Failure, FailureKind};

impl Endpoint {
    pub(crate) fn explain(&self, failure: &Failure) -> Error {
        let detail = clip_line(&self.without_key(&failure.detail), 400);
        let error = |code, what: &str| Error::new(code, format!("{} {what}: {detail}", self.provider().name));
        let failed = |what: &str| error(ErrorCode::ModelFailed, what);
        let base = self.shown_base();
        match failure.kind {
            FailureKind::Auth => self.explain_refused_key(|what| error(ErrorCode::ModelAuth, what)),
            FailureKind::NoWorkspace => error(ErrorCode::ModelAuth, "needs to know the key's workspace")
                .with_hint("Make a key for one workspace, or add this provider again with the id of its workspace.")
                .and_remedy(Remedy::flag("--workspace ID")),
            FailureKind::OutOfCredit => failed("has no credit or quota left for this key")
                .with_hint(
                    "Add credit or raise the limit at the provider, wait until it renews, or pick another model.",
                )
                .and_remedy(Remedy::PickModel),
            FailureKind::OutOfMemory => failed("has too little memory for the model")
                .with_hint("Pick a smaller model, or give it a smaller window.")
                .and_remedy(Remedy::variable(super::ollama::WINDOW_VARIABLE)),
            FailureKind::AgainstPolicy => failed("declined the request")
                .with_hint("Reword the task, or pick another model.")
                .and_remedy(Remedy::PickModel),
            FailureKind::Unreachable => error(ErrorCode::ModelUnreachable, &format!("cannot be reached at {base}")),
            FailureKind::WrongAddress => failed(&format!("did not answer as a model at {base}"))
                .with_hint("Check the base URL and the model's name.")
                .and_remedy(Remedy::PickModel),
            FailureKind::Overflow => {
                error(ErrorCode::LimitExceeded, "cannot fit the conversation in the model's window")
                    .with_hint("Send a shorter message, or pick a model with a larger window.")
                    .and_remedy(Remedy::PickModel)
            }
            FailureKind::NoImages => error(ErrorCode::Unsupported, "refused the images")
                .with_hint("Send the message without images, or pick a model that takes them.")
                .and_remedy(Remedy::PickModel),
            FailureKind::BadImage => error(ErrorCode::Unsupported, "refused an image")
                .with_hint("Send the message with another, or with none."),
            FailureKind::Passing { .. } | FailureKind::Lasting => failed("failed"),
            FailureKind::Refused | FailureKind::StaleReasoning | FailureKind::UnknownExtra => {
                failed("refused the request")
                    .with_hint("Check the model's name and options, or pick another model.")
                    .and_remedy(Remedy::PickModel)
            }
        }
    }

    fn explain_refused_key(&self, error: impl Fn(&str) -> Error) -> Error {
        let error = match self.key_variable() {
            Some(variable) => error("refused the key from the environment").with_remedy(Remedy::variable(variable)),
            None => error(if self.key().is_some() { "refused the key" } else { "wants a key" })
                .with_remedy(Remedy::StoreKey { provider: Some(self.id().to_owned()) }),
        };
        match self.provider().other_region {
            Some(other) => {
                error.and_hint(&format!("A key from its other region works only with the provider {other}."))
            }
            None => error,
        }
    }

    /// Servers quote keys back. A dummy key such as `x`, which local servers are often given, is not masked inside words.
    fn without_key(&self, text: &str) -> String {
        match self.key() {
            Some(key) if key.len() >= 6 => text.replace(key, "[key]"),
            _ => text.to_owned(),
        }
    }
}
