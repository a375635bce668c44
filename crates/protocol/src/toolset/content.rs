//! What a model is shown of a call's outcome.

use crate::remedy::ModelReader;
use crate::tools::ToolOutput;
use crate::tools::page::Capture;
use crate::{Result, boundary};

/// About 50,000 tokens. More would crowd everything else out of a model's context.
const MAX_TEXT_BYTES: usize = 200_000;

#[derive(Debug, Clone, PartialEq)]
pub struct Content {
    /// Anything that a page could have written is inside the boundary.
    pub text: String,
    pub images: Vec<Picture>,
    pub is_error: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub mime: String,
    pub base64: String,
}

/// The caller draws a fresh random `nonce` for every call.
pub fn present(outcome: &Result<ToolOutput>, reader: ModelReader, nonce: u64) -> Content {
    let text = match outcome {
        Ok(output) if output.may_quote_page() => bounded(&output.to_string(), nonce),
        Ok(output) => output.to_string(),
        Err(error) => {
            let code = serde_json::json!(error.code);
            let hint = error.hint_for_model(reader);
            format!("error {}:\n{}\n{hint}", code.as_str().unwrap_or_default(), bounded(&error.message, nonce))
        }
    };
    Content { text, images: outcome.iter().flat_map(pictures).collect(), is_error: outcome.is_err() }
}

fn bounded(text: &str, nonce: u64) -> String {
    let shown = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    match (boundary::wrap(nonce, shown), text.len() - shown.len()) {
        (whole, 0) => whole,
        (start, left) => {
            format!("{start}\nCut off: {left} more bytes. Ask for a part: a target, a page or a text to find.")
        }
    }
}

fn pictures(output: &ToolOutput) -> Vec<Picture> {
    match output {
        ToolOutput::Capture(capture) if capture.image.is_some() => carried(capture).into_iter().collect(),
        ToolOutput::Document(content) => content.picture.iter().filter_map(carried).collect(),
        ToolOutput::Sequence(report) => report.steps.iter().flat_map(pictures).collect(),
        _ => Vec::new(),
    }
}

fn carried(capture: &Capture) -> Option<Picture> {
    Some(Picture { mime: capture.mime.clone(), base64: capture.data.clone()? })
}
