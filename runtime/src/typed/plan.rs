//! The result of a search.

use super::domain::instance_at;
use super::raw::stamp;
use super::{Domain, Level};
use crate::level::Generations;
use crate::search::{Quality, Searcher};
use alloc::borrow::Cow;
use bitplan_tables::OperatorId;
use core::{fmt, ops::Range};

/// Actions in order. It borrows its [`Planner`](crate::Planner) until [`into_owned`](Self::into_owned).
///
/// It displays one action a line, with the names of the level's objects.
///
/// ```
/// # bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal landing { want: height == 2; } }
/// let mut planner = bitplan::Planner::new();
/// let mut state = stairs::DEFAULT.initial_state();
/// let plan = planner.plan(&state, stairs::Goal::Landing, &mut ())?.into_owned();
/// assert_eq!(plan.to_string(), "climb\nclimb");
/// for action in &plan {
///     state.apply(action, &mut ())?;
/// }
/// assert!(planner.plan(&state, stairs::Goal::Landing, &mut ())?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Plan<'a, D: Domain> {
    pub(crate) level: Level<D>,
    generations: Generations,
    pub(crate) operators: Cow<'a, [OperatorId]>,
    starts: Cow<'a, [i32]>,
    cost: u64,
    quality: Quality,
}

impl<'a, D: Domain> Plan<'a, D> {
    pub(crate) fn new(level: &Level<D>, generations: &Generations, searcher: &'a Searcher) -> Self {
        let steps = searcher.best();
        Self {
            level: level.clone(),
            generations: generations.clone(),
            operators: steps.operators.into(),
            starts: searcher.starts().into(),
            cost: steps.cost,
            quality: if D::UNBOUNDED { steps.quality.min(Quality::Complete) } else { steps.quality },
        }
    }

    /// The actions.
    pub fn iter(&self) -> Actions<'_, D> {
        Actions {
            generations: self.generations.clone(),
            level: self.level.clone(),
            operators: Cow::Borrowed(&self.operators),
            left: 0..self.len(),
        }
    }

    /// The action at `index`.
    pub fn get(&self, index: usize) -> Option<D::Action> {
        self.operators.get(index).map(|operator| action_at(&self.level, &self.generations, *operator))
    }

    /// The action to carry out now.
    pub fn first(&self) -> Option<D::Action> {
        self.get(0)
    }

    /// How many actions it has.
    pub fn len(&self) -> usize {
        self.operators.len()
    }

    /// Whether it has no actions, as when the goal is already met.
    pub fn is_empty(&self) -> bool {
        self.operators.is_empty()
    }

    /// What the clock shows when each action begins. It is empty in a domain without a clock.
    pub fn starts(&self) -> &[i32] {
        &self.starts
    }

    /// The sum of the actions' costs, and of the waits for the clock.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Whether it stops short of the goal. Only [`Planner::best_so_far`](crate::Planner::best_so_far) gives
    /// such a plan. Its actions can still be carried out.
    pub fn is_partial(&self) -> bool {
        self.quality == Quality::Partial
    }

    /// Whether the search proved that no plan costs less.
    pub fn is_cheapest(&self) -> bool {
        self.quality == Quality::Cheapest
    }

    /// Copies the actions, which frees the planner for another search.
    pub fn into_owned(self) -> Plan<'static, D> {
        let Self { level, generations, operators, starts, cost, quality } = self;
        Plan {
            level,
            generations,
            operators: operators.into_owned().into(),
            starts: starts.into_owned().into(),
            cost,
            quality,
        }
    }
}

impl<'a, D: Domain> IntoIterator for &'a Plan<'_, D> {
    type Item = D::Action;
    type IntoIter = Actions<'a, D>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: Domain> IntoIterator for Plan<'a, D> {
    type Item = D::Action;
    type IntoIter = Actions<'a, D>;

    fn into_iter(self) -> Self::IntoIter {
        Actions {
            left: 0..self.len(),
            level: self.level,
            generations: self.generations,
            operators: self.operators,
        }
    }
}

impl<D: Domain> fmt::Display for Plan<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(index, action)| {
            write!(f, "{}{}", if index == 0 { "" } else { "\n" }, self.level.display(action))
        })
    }
}

impl<D: Domain> fmt::Debug for Plan<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = || self.iter().map(|action| self.level.display(action));
        f.debug_struct("Plan")
            .field("actions", &fmt::from_fn(|f| f.debug_list().entries(named()).finish()))
            .field("cost", &self.cost)
            .field("quality", &self.quality)
            .finish()
    }
}

/// The actions of a [`Plan`].
#[derive(Clone, Debug)]
pub struct Actions<'a, D: Domain> {
    level: Level<D>,
    generations: Generations,
    operators: Cow<'a, [OperatorId]>,
    left: Range<usize>,
}

impl<D: Domain> Iterator for Actions<'_, D> {
    type Item = D::Action;

    fn next(&mut self) -> Option<D::Action> {
        self.left.next().map(|index| action_at(&self.level, &self.generations, self.operators[index]))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<D: Domain> DoubleEndedIterator for Actions<'_, D> {
    fn next_back(&mut self) -> Option<D::Action> {
        self.left.next_back().map(|index| action_at(&self.level, &self.generations, self.operators[index]))
    }
}

impl<D: Domain> ExactSizeIterator for Actions<'_, D> {}

fn action_at<D: Domain>(level: &Level<D>, generations: &Generations, operator: OperatorId) -> D::Action {
    stamp(instance_at(&level.tables().operators().rows, operator.0), generations)
}
