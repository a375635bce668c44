//! The files that a conversation keeps: attached images, results and videos.

pub mod attachments;
pub(crate) mod images;
pub mod results;
pub(crate) mod video;
