//! What the runtime knows about a generated module.

use super::{Id, Objective};
use crate::search::{Decomposer, Strategy};
use bitplan_tables::{Rows, model::ObjectId};
use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::ops::Range;

/// What one action costs. A plan's total is a `u64`, so it cannot overflow.
pub type Cost = u32;

/// How much an action or a goal is worth. Minus infinity and NaN rule it out.
pub type Utility = f32;

/// Ties a [`Level`](crate::Level) or [`State`](crate::State) to the enums of one [`domain!`](crate::domain).
///
/// The macro implements it for a marker type named `Domain`. Name it to write code for any domain:
///
/// ```
/// fn count_facts<D: bitplan::Domain>(level: &bitplan::Level<D>) -> usize {
///     level.initial_state().facts().count()
/// }
/// ```
pub trait Domain: Copy + Debug + Eq + Hash + Send + Sync + Unpin + 'static {
    /// The generated `Fact`.
    type Fact: Instance;
    /// The generated `Action`.
    type Action: Instance;
    /// The generated `Goal`.
    type Goal: Instance + Objective<Self>;
    /// The generated `Verb`: an action without its arguments.
    type Verb: Instance;

    /// The names of the objects that every level has.
    #[doc(hidden)]
    const OBJECTS: &'static [&'static str];
    /// The encoded ungrounded domain. It takes no room in a game that does not read it.
    #[doc(hidden)]
    const MODEL: &'static [u8];
    /// A hash of the model.
    #[doc(hidden)]
    const FINGERPRINT: u64;
    /// Whether the range of some PDDL fluent was made up, so that a search proves nothing.
    #[doc(hidden)]
    const UNBOUNDED: bool = false;
    /// The `ground_size` of its `#[limits(..)]`.
    #[doc(hidden)]
    const GROUND_SIZE: Option<u32> = None;
    /// For each fact, whether it is derived. Empty if none is, which leaves their code out of the game.
    #[doc(hidden)]
    const DERIVED: &'static [bool] = &[];
    /// For each fact, whether it is `shared`. Empty if none is.
    #[doc(hidden)]
    const SHARED: &'static [bool] = &[];
    /// The doc comment of each fact, for explanations. Empty if none has one.
    #[doc(hidden)]
    const FACT_DOCS: &'static [&'static str] = &[];
    /// For each goal, whether it is a `job`. Empty if none is.
    #[doc(hidden)]
    const JOBS: &'static [bool] = &[];
    /// What each hook answers to a derived fact that is read without hooks.
    #[doc(hidden)]
    const DEFAULTS: &'static [u32] = &[];
    /// The solvers that it needs. The code of the others is left out of the game.
    #[doc(hidden)]
    const STRATEGY: Strategy = Strategy::NUMBERS;
    /// The search for goals with `do:`, if it has any.
    #[doc(hidden)]
    const DECOMPOSER: Option<Decomposer> = Self::STRATEGY.decomposer;
    /// The last of its objects are whole numbers. These are runs of them: the first, and how many.
    #[doc(hidden)]
    const NUMBERS: &'static [(i32, u32)] = &[];
    /// Whether a state holds a number.
    #[doc(hidden)]
    const HAS_NUMBERS: bool = false;
    /// Whether a goal has `keep:`.
    #[doc(hidden)]
    const HAS_KEPT_GOALS: bool = false;
    /// Whether it has a `claims:` or a `#[claims]`.
    #[doc(hidden)]
    const HAS_CLAIMS: bool = false;
    /// Whether it has a pool. The hidden facts of pools follow those in `Fact`, and `SHARED` covers them too.
    #[doc(hidden)]
    const HAS_POOLS: bool = false;
    /// Whether a verb has `crew:`.
    #[doc(hidden)]
    const HAS_CREWS: bool = false;
}

/// A generated enum with one variant for each declaration: `Fact`, `Action`, `Goal` or `Verb`.
///
/// It displays as the domain writes it. Only a level knows the names of its own objects, so these show as
/// numbers unless you use [`Level::display`](crate::Level::display).
pub trait Instance: Copy + Debug + Display + Ord + Hash + Send + Sync + Unpin + 'static {
    /// The name of each declaration.
    #[doc(hidden)]
    const NAMES: &'static [&'static str];

    /// Calls `visit` with the declaration's index and the arguments.
    #[doc(hidden)]
    fn with_parts<R>(self, visit: impl FnOnce(u32, &[ObjectId]) -> R) -> R;

    /// Undoes `with_parts`.
    #[doc(hidden)]
    fn from_parts(declaration: u32, arguments: impl Iterator<Item = u32>) -> Self;

    /// Passes each argument that may be of a pool through `map`, in order.
    #[doc(hidden)]
    fn map_ids(self, _map: &mut dyn FnMut(Id) -> Id) -> Self {
        self
    }

    /// The name of its declaration, as the domain writes it.
    fn name(self) -> &'static str {
        self.with_parts(|declaration, _| Self::NAMES[declaration as usize])
    }
}

pub(crate) fn instance_at<I: Instance>(rows: &Rows<'_>, row: u32) -> I {
    let (declaration, arguments) = rows.get(row);
    I::from_parts(declaration, arguments)
}

/// The fact in a row, unless it is a hidden one.
pub(crate) fn fact_at<D: Domain>(rows: &Rows<'_>, row: u32) -> Option<D::Fact> {
    let (declaration, arguments) = rows.get(row);
    let is_hidden = declaration as usize >= D::Fact::NAMES.len();
    (!is_hidden).then(|| D::Fact::from_parts(declaration, arguments))
}

pub(crate) fn rows_of(rows: &Rows<'_>, instance: impl Instance) -> Range<u32> {
    instance.with_parts(|declaration, arguments| rows.find(declaration, arguments))
}
