//! The plugins in a real `App`.

mod actions;
mod crews;
mod crowd;
mod edits;
mod game;
mod idiom;
mod jobs;
mod levels;
mod pauses;
mod released;
mod saves;
#[cfg(feature = "bevy_reflect")]
mod scenes;
mod sharing;
mod squads;
mod town;
mod trees;
mod watching;
