//! Answers to "why not?" and "what for?", in the domain's own names.
//!
//! Ask [`State::why_not`](crate::State::why_not), [`State::why_impossible`](crate::State::why_impossible),
//! [`Plan::purposes`](crate::Plan::purposes) and [`Planner::decomposition`](crate::Planner::decomposition).
//! They allocate and decode the domain, so they suit logs and
//! debug views rather than every frame. The wording may change between releases.

mod action;
mod chain;
mod conflict;
mod dead_end;
mod decomposition;
pub(crate) mod hindrance;
mod model;
mod nearest;
mod part;
mod possible;
mod providers;
mod purpose;
mod reach;
mod report;
mod summary;
mod typed;

pub use report::{
    Blocked, Cause, Decomposition, Diagnosis, Impossibility, Need, Node, Purpose, Purposes, Rejection, Supply,
};

pub(crate) use untyped::{Clause, Explainer, Question};

pub(crate) mod untyped {
    pub use super::model::{Explainer, Question};
    pub use super::part::Clause;
}
