//! Tasks that are easy to state and that a search can get badly wrong. Effort is judged in work, not time.

mod costs;
mod equalities;
mod flags;
mod hooks;
mod impossible;
mod many;
mod numbers;
mod panics;
mod places;
mod portfolio;
mod sense;
mod small;
mod solved;
mod time;
