//! Tasks that are easy to state and that a search can get badly wrong. Effort is judged in work, not time.

mod costs;
mod equalities;
mod flags;
mod impossible;
mod numbers;
mod panics;
mod portfolio;
mod sense;
mod small;
mod solved;
mod time;
