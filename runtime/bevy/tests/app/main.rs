//! The plugins in a real `App`.

mod actions;
mod crowd;
mod game;
mod trees;
