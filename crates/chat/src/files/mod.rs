//! The files that a conversation keeps: attachments, results and videos.

pub mod attachments;
pub(crate) mod images;
pub mod results;
pub mod sheets;
pub(crate) mod video;
