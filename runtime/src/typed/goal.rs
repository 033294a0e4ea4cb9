//! The three kinds of goal, behind one trait.

use super::domain::rows_of;
use super::raw::is_current;
use super::{Condition, Domain, Instance};
use crate::agent::RawClause;
use crate::engine::Target;
use crate::level::Generations;
use bitplan_tables::{Goals, Tables};

/// Something to plan for: a generated `Goal`, a [`Condition`] or a [`LevelGoal`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a goal of `{D}`",
    note = "pass a variant of the domain's `Goal`, or compare a fact, as in `fact().is(true)`"
)]
pub trait Objective<D: Domain> {
    #[doc(hidden)]
    fn wanted(&self) -> Wanted<'_, D>;
}

/// The `:goal` of the PDDL problem that a level was made from. [`Level::goal`](crate::Level::goal) gives it.
///
/// It stands for the goal of the state's own level, and never holds in a level that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LevelGoal;

/// What an [`Objective`] asks for.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a, D: Domain> {
    /// A goal of the domain.
    Declared(D::Goal),
    /// The level's own goal.
    OfLevel,
    /// Comparisons that must all hold.
    Clauses(&'a [RawClause]),
}

impl<D: Domain> Wanted<'_, D> {
    /// Its row, unless it was built at run time or can never hold.
    pub(crate) fn row(self, goals: &Goals<'_>, generations: &Generations) -> Option<u32> {
        match self {
            Self::Declared(goal) => {
                rows_of(&goals.rows, goal).next().filter(|_| is_current(goal, generations))
            }
            Self::OfLevel => goals.rows.of(level_goal::<D>(goals)?).next(),
            Self::Clauses(_) => None,
        }
    }

    /// Makes it the target of a search.
    #[inline(always)] // A game that builds no goal at run time then has no code for that.
    pub(crate) fn aim(self, tables: Tables<'_>, generations: &Generations, target: &mut Target) {
        if let Self::Clauses(clauses) = self {
            RawClause::aim(clauses, tables, generations, target);
        } else {
            let goals = tables.goals();
            target.declare(&goals, self.row(&goals, generations));
        }
    }
}

/// The declaration of the level's own goal.
pub(crate) fn level_goal<D: Domain>(goals: &Goals<'_>) -> Option<u32> {
    let declared = D::Goal::NAMES.len() as u32;
    (goals.rows.ends.len() > declared).then_some(declared)
}

impl<D: Domain> Objective<D> for LevelGoal {
    fn wanted(&self) -> Wanted<'_, D> {
        Wanted::OfLevel
    }
}

impl<D: Domain> Objective<D> for Condition<D> {
    fn wanted(&self) -> Wanted<'_, D> {
        Wanted::Clauses(&self.clauses)
    }
}

impl<D: Domain, T: Objective<D> + ?Sized> Objective<D> for &T {
    fn wanted(&self) -> Wanted<'_, D> {
        T::wanted(self)
    }
}
