//! The plugins in a real `App`.

mod actions;
mod crowd;
mod game;
mod idiom;
mod levels;
mod saves;
mod squads;
mod trees;
mod watching;
