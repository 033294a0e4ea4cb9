//! Choosing again among methods and bindings that are ranked by `utility:`.
//!
//! A choice is made again only when a fact has changed that bears on it, so a hook can be a die. The method in hand gives
//! way only to one that is far above it, so two foes at about the same distance do not take turns.

use super::Methods;
use crate::agent::executor::Change;
use crate::agent::{clear_mask, is_far_above};
use crate::effort;
use crate::engine::Engine;
use crate::search::{Entry, Place, mark_method, mark_test};
use crate::sort::{sort, sort_by};
use alloc::{borrow::ToOwned, vec::Vec};
use bitplan_tables::{Hierarchy, Literal, MethodId, NodeId};
use core::ops::Range;

/// What the choices in a plan rest on.
#[derive(Clone, Default)]
pub(super) struct Choices {
    /// The bits that the `pre:` and `utility:` of the ranked methods read. Empty if the plan has none.
    pub reads: Vec<u64>,
    /// The state in which the choices were last made, with the effects of the actions since. Empty after a new grounding.
    pub seen: Vec<u64>,
    /// The methods that are far above an open one, each with its depth. Of those at one depth, the best comes first.
    pub challengers: Vec<(u32, u32)>,
}

impl Choices {
    /// Begins to watch the choices of a new plan.
    pub fn watch(&mut self, engine: &mut Engine<'_>, outline: &[Entry], state: &[u64]) {
        let hierarchy = engine.tables.hierarchy();
        self.challengers.clear();
        self.reads.clear();
        state.clone_into(&mut self.seen);
        // For now the list holds the runs of methods, so that a loop is read once.
        for entry in outline {
            let (Entry::Method(method) | Entry::Resumed(Place { method, .. })) = *entry else { continue };
            self.challengers.extend(contest(&hierarchy, method).map(|run| (run.start, run.end)));
        }
        sort(&mut self.challengers);
        self.challengers.dedup();
        if !self.challengers.is_empty() {
            clear_mask(&mut self.reads, state.len());
        }
        for method in self.challengers.drain(..).flat_map(|(start, end)| start..end).map(MethodId) {
            engine.effort += effort::thought::BINDING;
            mark_method(engine, method, &mut self.reads);
            mark_test(engine, core::iter::empty(), hierarchy.utility(method), &mut self.reads);
        }
    }

    /// What the plan has foreseen is no reason to choose again.
    pub fn expect(&mut self, literal: Literal) {
        if !self.seen.is_empty() {
            literal.set(&mut self.seen);
        }
    }

    /// Whether a fact has changed that some choice reads.
    pub fn are_in_question(&self, state: &[u64]) -> bool {
        let mut words = self.reads.iter().zip(&self.seen).zip(state);
        self.seen.is_empty() || words.any(|((mask, seen), word)| (seen ^ word) & mask != 0)
    }

    /// Whether a method of the run has become possible or impossible, or a fact has changed that a utility there reads.
    fn has_changed(
        &self,
        engine: &mut Engine<'_>,
        run: Range<u32>,
        state: &[u64],
        mask: &mut Vec<u64>,
    ) -> bool {
        let hierarchy = engine.tables.hierarchy();
        clear_mask(mask, state.len());
        let mut asks_hook = false;
        for method in run.clone().map(MethodId) {
            asks_hook |= mark_test(engine, core::iter::empty(), hierarchy.utility(method), mask);
        }
        if self.seen.is_empty() {
            return !asks_hook;
        }
        mask.iter().zip(&self.seen).zip(state).any(|((mask, seen), word)| (seen ^ word) & mask != 0)
            || run.map(MethodId).any(|id| can_begin(engine, id, state) != can_begin(engine, id, &self.seen))
    }
}

impl Methods {
    /// Lists the challengers of the open methods, which are those of `ahead`.
    ///
    /// `state` is the real one, without what the running action has begun to change. `running` is all that it will change.
    pub(super) fn choose_again(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        running: &[Change],
        margin: f32,
        spare: &mut Vec<u64>,
    ) {
        let hierarchy = engine.tables.hierarchy();
        for (depth, place) in self.ahead.path.iter().enumerate() {
            let Some(run) = contest(&hierarchy, place.method) else { continue };
            if is_repeated(&hierarchy, &self.ahead.path, depth)
                || !self.choices.has_changed(engine, run.clone(), state, spare)
            {
                continue;
            }
            let own = self.worth(engine, hierarchy.utility(place.method), depth, state, running, spare);
            let mut better: Vec<(f32, u32)> = rivals(engine, run, place.method, state)
                .filter(|(utility, _)| is_far_above(*utility, own, margin))
                .collect();
            sort_by(&mut better, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)).is_lt());
            let challengers = &mut self.choices.challengers;
            challengers.retain(|(other, _)| *other != depth as u32);
            challengers.extend(better.iter().map(|(_, method)| (depth as u32, *method)));
        }
        state.clone_into(&mut self.choices.seen);
    }

    /// The utility of an open method. Its own work does not lower it: with `utility: hunger; do: eat, wash_up`, the washing
    /// up is worth what the meal was.
    fn worth(
        &self,
        engine: &mut Engine<'_>,
        utility: NodeId,
        depth: usize,
        state: &[u64],
        running: &[Change],
        before: &mut Vec<u64>,
    ) -> f32 {
        let now = engine.real(utility, state);
        let written = self.written.chunks(state.len()).nth(depth);
        let Some(written) = written.filter(|_| !self.origin.is_empty()) else { return now };
        before.clear();
        before.extend(
            (0..state.len()).map(|word| state[word] & !written[word] | self.origin[word] & written[word]),
        );
        for change in running {
            before[change.word] = before[change.word] & !change.mask | state[change.word] & change.mask;
        }
        now.max(engine.real(utility, before))
    }
}

/// Whether the task at this depth has come round to itself further in. It is judged by its latest round.
pub(super) fn is_repeated(hierarchy: &Hierarchy<'_>, path: &[Place], depth: usize) -> bool {
    let task = hierarchy.owner(path[depth].method);
    path[depth + 1..].iter().any(|inner| hierarchy.owner(inner.method) == task)
}

/// Whether a method that has yet to begin would give way to another in `state`.
pub(super) fn is_outranked(engine: &mut Engine<'_>, method: MethodId, state: &[u64], margin: f32) -> bool {
    let hierarchy = engine.tables.hierarchy();
    contest(&hierarchy, method).is_some_and(|run| {
        let own = engine.real(hierarchy.utility(method), state);
        rivals(engine, run, method, state).any(|(utility, _)| is_far_above(utility, own, margin))
    })
}

pub(super) fn can_begin(engine: &mut Engine<'_>, method: MethodId, state: &[u64]) -> bool {
    let hierarchy = engine.tables.hierarchy();
    let mut method = hierarchy.method(method);
    engine.effort += effort::thought::BINDING;
    method.needs.all(|need| hierarchy.need(need).0.holds(state)) && engine.test(method.condition, state)
}

/// The methods that are ranked together with this one, unless it is alone or they are all worth the same.
fn contest(hierarchy: &Hierarchy<'_>, method: MethodId) -> Option<Range<u32>> {
    let run = hierarchy.run(method);
    let is_ranked = hierarchy.method(method).utility.is_some()
        || hierarchy.utility(MethodId(run.start)) != hierarchy.utility(MethodId(run.end - 1));
    (is_ranked && run.len() > 1).then_some(run)
}

/// The other methods of a run that can begin, with their utilities.
fn rivals(
    engine: &mut Engine<'_>,
    run: Range<u32>,
    own: MethodId,
    state: &[u64],
) -> impl Iterator<Item = (f32, u32)> {
    let hierarchy = engine.tables.hierarchy();
    run.filter(move |id| *id != own.0).filter_map(move |id| {
        if !can_begin(engine, MethodId(id), state) {
            return None;
        }
        Some((engine.real(hierarchy.utility(MethodId(id)), state), id))
    })
}

#[cfg(feature = "serde")]
crate::image::image!(Choices: reads, seen, challengers);
