//! The files that a conversation keeps: attached images, results and videos.

pub(crate) mod images;
pub mod results;
pub(crate) mod video;
