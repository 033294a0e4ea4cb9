//! Which steps of a plan must precede which.
//!
//! One pass runs the plan and notes what each step relies on and what it changes. Steps are then ordered
//! just enough that every step, and the goal, still finds what it relied on. So in each allowed order every
//! step is the same operator, has the same effects and costs the same.

mod bits;
mod numbers;
mod precedence;
mod trace;

pub(crate) use precedence::{Link, Supply};

use crate::engine::{Engine, Target};
use crate::random::below;
use crate::sort::sort_by_key;
use alloc::vec::Vec;
use bitplan_tables::{Interval, OperatorId};
use core::fmt;
use precedence::Precedence;
use trace::Trace;

/// The orders in which the steps of a plan can be taken. Steps are named by their index in the plan.
///
/// Every allowed order can be carried out, reaches the goal and has the plan's cost. A goal with `do:` allows only one.
/// [`Plan::partial_order`](crate::Plan::partial_order) makes one, and [`update`](Self::update) reuses its
/// memory for another plan.
///
/// ```
/// bitplan::domain! {
///     mod camp;
///     var wood;
///     var flint;
///     var fire;
///     verb chop { effect: wood; }
///     verb dig { effect: flint; }
///     verb light { pre: wood, flint; effect: fire; }
///     goal warm { want: fire; }
/// }
///
/// let state = camp::DEFAULT.initial_state();
/// let mut planner = bitplan::Planner::new();
/// let plan = planner.plan(&state, camp::Goal::Warm, &mut ())?;
/// let mut order = plan.partial_order(&state, camp::Goal::Warm, &mut ())?;
///
/// assert!(order.must_precede(0, 2) && !order.must_precede(0, 1));
/// assert!(order.layers().eq([&[0, 1][..], &[2]]));
/// assert_eq!(order.random_order(7).last(), Some(&2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct PartialOrder {
    precedence: Precedence,
    trace: Trace,
    /// For each field, the values that the step in hand may find there.
    spans: Vec<Interval>,
    /// For each step, its layer.
    depths: Vec<usize>,
    /// The steps, by layer.
    layered: Vec<usize>,
    /// For each step, how many steps it still waits for.
    waiting: Vec<usize>,
    shuffled: Vec<usize>,
    pub(crate) target: Target,
}

impl PartialOrder {
    /// The order of a plan without steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many steps the plan has.
    pub fn len(&self) -> usize {
        self.depths.len()
    }

    /// Whether the plan has no steps.
    pub fn is_empty(&self) -> bool {
        self.depths.is_empty()
    }

    /// Whether `earlier` comes before `later` in every allowed order.
    pub fn must_precede(&self, earlier: usize, later: usize) -> bool {
        earlier < later && later < self.len() && self.precedence.has(earlier, later)
    }

    /// The steps that must be done before `step` starts, in ascending order.
    pub fn predecessors(&self, step: usize) -> impl Iterator<Item = usize> {
        (0..step.min(self.len())).filter(move |earlier| self.must_precede(*earlier, step))
    }

    /// Groups of steps that can run together once the groups before them are done. Each step is in the
    /// earliest group that it can be in.
    pub fn layers(&self) -> impl Iterator<Item = &[usize]> {
        self.layered.chunk_by(|a, b| self.depths[*a] == self.depths[*b])
    }

    /// Every step, in an allowed order. A seed gives the same order on every platform.
    ///
    /// Each next step is drawn evenly from those that are ready, so every allowed order can come up.
    pub fn random_order(&mut self, mut seed: u64) -> &[usize] {
        let (count, precedence) = (self.len(), &self.precedence);
        self.waiting.clear();
        self.waiting.extend((0..count).map(|step| precedence.count_before(step)));
        // The steps that were drawn, then those that are ready.
        self.shuffled.clear();
        self.shuffled.extend((0..count).filter(|step| self.waiting[*step] == 0));
        for place in 0..count {
            let drawn = place + below(&mut seed, self.shuffled.len() - place);
            self.shuffled.swap(place, drawn);
            let step = self.shuffled[place];
            for later in (step + 1..count).filter(|later| precedence.has(step, *later)) {
                self.waiting[later] -= 1;
                if self.waiting[later] == 0 {
                    self.shuffled.push(later);
                }
            }
        }
        &self.shuffled
    }

    /// Orders `operators`, run from `start`. If they miss the target, every order ends in the same state.
    ///
    /// # Errors
    ///
    /// The index of a step that is not applicable. The order is then empty.
    #[doc(hidden)]
    pub fn analyze(
        &mut self,
        engine: &mut Engine<'_>,
        start: &[u64],
        operators: &[OperatorId],
        target: &Target,
    ) -> Result<(), usize> {
        self.depths.clear();
        self.layered.clear();
        self.precedence.reset(operators.len());
        self.trace.record(engine, start, operators, target)?;
        bits::protect(&self.trace, &mut self.precedence);
        if target.script.is_some() {
            (1..operators.len()).for_each(|step| self.precedence.add(step - 1, step));
        }
        self.precedence.close();
        if !self.trace.stores.is_empty() {
            numbers::protect(engine, &self.trace, &mut self.spans, &mut self.precedence);
            self.precedence.close();
        }
        self.sort_into_layers(operators.len());
        Ok(())
    }

    /// Puts the operators that were [analyzed](Self::analyze) last in a [random order](Self::random_order).
    #[doc(hidden)]
    pub fn shuffle(&mut self, operators: &mut [OperatorId], seed: u64) {
        self.random_order(seed);
        self.shuffled.iter_mut().for_each(|step| *step = operators[*step].index());
        operators
            .iter_mut()
            .zip(&self.shuffled)
            .for_each(|(place, operator)| *place = OperatorId(*operator as u32));
    }

    /// What each step supplies to later ones. The goal counts as the step after the last.
    pub(crate) fn links(&self) -> &[Link] {
        &self.precedence.links
    }

    fn sort_into_layers(&mut self, count: usize) {
        for step in 0..count {
            let before = (0..step).filter(|earlier| self.precedence.has(*earlier, step));
            let depth = before.map(|earlier| self.depths[earlier] + 1).max();
            self.depths.push(depth.unwrap_or(0));
        }
        self.layered.extend(0..count);
        sort_by_key(&mut self.layered, |step| (self.depths[*step], *step));
    }
}

impl fmt::Debug for PartialOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layers = fmt::from_fn(|f| f.debug_list().entries(self.layers()).finish());
        f.debug_struct("PartialOrder").field("layers", &layers).finish_non_exhaustive()
    }
}
