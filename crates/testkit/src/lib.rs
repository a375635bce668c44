//! What the tests share. Nothing here ships.
pub mod model;
