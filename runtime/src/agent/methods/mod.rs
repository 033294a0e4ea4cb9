//! A goal with `do:`: the methods that an agent is in, and what would make it leave them.
//!
//! Such a plan is never patched. Whenever it may be wrong or outranked, the search is [resumed](crate::search::Resumption) from
//! the open methods, and that one search interrupts, goes on or repairs.

mod choice;
mod link;
mod pursuit;
mod snapshot;

pub(crate) use link::Scripts;
#[cfg(feature = "serde")]
pub(crate) use snapshot::{MethodsSnapshot, OpenMethod, SuspendedSnapshots};

use super::RawAim;
use crate::effort;
use crate::engine::applicable_row;
use crate::engine::{Engine, Target};
use crate::search::{Entry, Resumption, Visit, Walk, mark_method};
use alloc::vec::Vec;
use bitplan_tables::{Hierarchy, Literal, MethodId, NodeId, Step};
use choice::{Choices, can_begin, is_outranked, is_repeated};

#[derive(Clone, Default)]
pub(super) struct Scripting {
    /// Those of the current goal.
    methods: Methods,
    suspended: Vec<Suspended>,
}

#[derive(Clone, Default)]
struct Methods {
    /// The plan, and the state that it was made for. After a load there is none, and the walk has its path alone.
    outline: Vec<Entry>,
    origin: Vec<u64>,
    /// It stands just after the last action that succeeded. That many have.
    walk: Walk,
    succeeded: usize,
    /// A copy that runs ahead.
    ahead: Walk,
    /// The bits that rejected methods read, and the state as the plan expects it now.
    rejections: Vec<u64>,
    expected: Vec<u64>,
    /// Their conditions that ask hooks, with what those came to.
    hooked: Vec<(NodeId, bool)>,
    /// For each open method, a mask of the bits that its actions have written. Those that are missing are empty.
    written: Vec<u64>,
    choices: Choices,
    /// A hook may have changed its answer unseen.
    is_in_doubt: bool,
    /// An action has succeeded since the pending search began.
    has_moved: bool,
    is_finished: bool,
}

/// A goal that a better one has interrupted, and where it stood.
#[derive(Clone)]
struct Suspended {
    goal: RawAim,
    utility: f32,
    methods: Methods,
}

impl Methods {
    /// Forgets the plan, and stands at the first `depth` places of the path that was [located](Self::locate).
    fn keep_path(&mut self, depth: usize) {
        self.outline.clear();
        self.walk.rewind();
        self.walk.path.extend(self.ahead.path.iter().take(depth));
        self.written.truncate(depth * self.expected.len());
    }

    /// Puts `ahead` where the agent is: at the running action, or else before all that has not begun. Gives the step there.
    fn locate(&mut self, hierarchy: &Hierarchy<'_>, is_running: bool) -> Option<Step> {
        self.ahead.copy_from(&self.walk);
        loop {
            let step = self.ahead.settle(hierarchy);
            let is_behind = match (step, self.ahead.upcoming(&self.outline)) {
                (Some(Step::Return), _) => self.ahead.path.len() > 1,
                (_, Some(Entry::Resumed(_))) => true,
                (_, Some(Entry::Method(_) | Entry::Achieved)) => is_running,
                (_, Some(Entry::Action(_)) | None) => false,
            };
            if !is_behind {
                return step;
            }
            if let Some(Visit::Enter(_, false)) = self.ahead.next(hierarchy, &self.outline) {
                self.written.truncate((self.ahead.path.len() - 1) * self.expected.len());
            }
        }
    }

    /// Puts `ahead` after the running action, if there is one.
    fn skip_running(&mut self, hierarchy: &Hierarchy<'_>, is_running: bool) {
        let step = self.locate(hierarchy, is_running);
        if is_running && self.ahead.next(hierarchy, &self.outline).is_none() {
            let place = self.ahead.path.last_mut().filter(|_| matches!(step, Some(Step::Act(..))));
            place.into_iter().for_each(|place| place.step.0 += 1);
        }
    }

    /// The running action has succeeded, with this outcome.
    fn pass_action(&mut self, hierarchy: &Hierarchy<'_>, outcome: impl Iterator<Item = Literal>) {
        self.skip_running(hierarchy, true);
        let mut choices = core::mem::take(&mut self.choices);
        self.expect(outcome.inspect(|literal| choices.expect(*literal)));
        self.choices = choices;
        core::mem::swap(&mut self.walk, &mut self.ahead);
        (self.succeeded, self.has_moved) = (self.succeeded + 1, true);
    }

    /// What the action that `ahead` is at does is no news.
    fn expect(&mut self, outcome: impl Iterator<Item = Literal>) {
        let words = self.expected.len();
        self.written.resize(self.ahead.path.len() * words, 0);
        for literal in outcome {
            literal.set(&mut self.expected);
            self.written.chunks_mut(words).for_each(|mask| mask[literal.word()] |= literal.mask());
        }
    }

    /// For each word, the bits that a rejected method read and that are not as expected after the running action.
    fn news(&self, projected: &[u64]) -> impl Iterator<Item = u64> {
        self.rejections
            .iter()
            .zip(&self.expected)
            .zip(projected)
            .map(|((mask, expected), word)| (expected ^ word) & mask)
    }

    fn has_hook_news(&self, engine: &mut Engine<'_>) -> bool {
        self.is_in_doubt
            || self.hooked.iter().any(|(condition, held)| engine.test(*condition, &self.origin) != *held)
    }

    fn has_news(&self, engine: &mut Engine<'_>, projected: &[u64]) -> bool {
        !self.choices.challengers.is_empty()
            || self.news(projected).any(|bits| bits != 0)
            || self.has_hook_news(engine)
    }

    /// Lists the methods that are written before the open ones or challenge them, outermost first.
    ///
    /// Under `method ready { pre: armed; .. } method usual { do: arm, taunt, .. }`, `arm` makes `ready` possible. The plan
    /// foresaw that, and the taunt is still due. So a method that tests what its rival has written needs news of its own.
    fn list_rivals(&self, engine: &mut Engine<'_>, resumption: &mut Resumption, reads: &mut Vec<u64>) {
        let (Resumption { path, rivals, projected, .. }, hierarchy) = (resumption, engine.tables.hierarchy());
        let has_hook_news = self.has_hook_news(engine);
        let mut masks = self.written.chunks(projected.len());
        for (place, depth) in path.iter().zip(0..) {
            let written = masks.next().unwrap_or_default();
            if is_repeated(&hierarchy, path, depth as usize) {
                continue;
            }
            let mut earlier = hierarchy.written_before(place.method);
            while !earlier.is_empty() {
                let bindings = earlier.start..hierarchy.method(MethodId(earlier.start)).bindings_end;
                earlier.start = bindings.end;
                reads.clear();
                reads.resize(projected.len(), 0);
                let asks =
                    bindings.clone().fold(false, |asks, id| asks | mark_method(engine, MethodId(id), reads));
                let has_news =
                    asks && has_hook_news || self.news(projected).zip(&*reads).any(|(a, b)| a & b != 0);
                if has_news || written.iter().zip(&*reads).all(|(a, b)| a & b == 0) {
                    rivals.push((depth, bindings));
                }
            }
            let challengers = self.choices.challengers.iter().filter(|(own, _)| *own == depth);
            rivals.extend(challengers.map(|(_, method)| (depth, *method..method + 1)));
        }
    }
}

/// What a plan must be, besides possible.
#[derive(Clone, Copy, Default)]
struct Scrutiny {
    /// It does nothing for an `achieve` that holds already.
    is_strict: bool,
    /// With this margin, no method that has yet to begin is far below another.
    margin: Option<f32>,
}

/// Whether the rest of an outline can be followed as it is from `state`, which is used up.
fn can_follow(
    engine: &mut Engine<'_>,
    (walk, outline): (&mut Walk, &[Entry]),
    [state, next]: [&mut Vec<u64>; 2],
    target: &Target,
    Scrutiny { is_strict, margin }: Scrutiny,
) -> bool {
    let (hierarchy, goals) = (engine.tables.hierarchy(), engine.tables.goals());
    next.resize(state.len(), 0);
    while let Some(visit) = walk.next(&hierarchy, outline) {
        engine.effort += effort::thought::FOLLOW_OUTLINE_ENTRY;
        let holds = match visit {
            Visit::Enter(_, true) | Visit::Leave(_) => true,
            Visit::Enter(id, false) => {
                can_begin(engine, id, state)
                    && margin.is_none_or(|margin| !is_outranked(engine, id, state, margin))
            }
            Visit::Achieved(row) => engine.goal_holds(&goals, row, state),
            Visit::Action(operator) => {
                let step = walk.path.last().map(|place| hierarchy.step(place.step));
                let is_needless = is_strict
                    && matches!(step, Some(Step::Achieve(row)) if engine.goal_holds(&goals, row, state));
                let Some(operator) = applicable_row(engine, operator, state).filter(|_| !is_needless) else {
                    return false;
                };
                engine.apply(operator, state, next);
                core::mem::swap(state, next);
                true
            }
        };
        if !holds {
            return false;
        }
    }
    walk.path.is_empty() && !outline.is_empty() && engine.finish(target, state).is_some()
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(Methods: outline, origin, walk, succeeded, rejections, expected, hooked, written, choices, is_in_doubt, has_moved, is_finished; ahead);
    image!(Scripting: methods, suspended);
    image!(Suspended: goal, utility, methods);
}
