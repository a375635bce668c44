//! Documents that are read as running text.

pub(crate) mod docx;
mod docx_numbering;
pub(crate) mod html;
pub(crate) mod json;
mod outline;
