//! What the tests share. Nothing here ships.
