//! The backward sweep: keeps the set of bits that the rest of the plan relies on, and replaces a few steps by
//! one or none wherever those bits come out the same.

use super::Elimination;
use crate::effort;
use crate::engine::Reads;
use crate::search::path::Path;
use crate::search::task::{Task, agree};
use bitplan_tables::{Effect, Literal, OperatorId, TRUE, ones};
use core::ops::Range;

impl Elimination {
    pub(super) fn need_goal(&mut self, task: &mut Task<'_>) {
        self.needed.reset(self.words, 0);
        Reads(&mut task.engine, &mut self.needed).target(task.target);
    }

    #[inline]
    fn state(&self, step: usize) -> &[u64] {
        &self.states[step * self.words..][..self.words]
    }

    /// Settles the steps just before `end`, and returns where they start.
    pub(super) fn regress(&mut self, task: &mut Task<'_>, plan: &Path, end: usize) -> usize {
        task.spend(effort::elimination::REGRESS_STEP);
        if let Some(start) = self.detour(end, task.tuning.detour_steps as usize) {
            return start;
        }
        let (mut start, mut operator) = (end - 1, plan.operators[end - 1]);
        let mut clash: Option<[Literal; 2]> = None;
        for first in (end.saturating_sub(task.tuning.replaced_steps as usize)
            ..end - usize::from(self.is_uniform))
            .rev()
        {
            if clash.is_some_and(|[a, b]| !a.holds(self.state(first)) && !b.holds(self.state(first))) {
                continue;
            }
            match common_writers(task, self.state(first), self.state(end), &self.needed) {
                Ok(writers) => {
                    (start, operator) = self
                        .replacement(task, plan, first..end, writers)
                        .map_or((start, operator), |better| (first, better));
                }
                Err(literals) => clash = Some(literals),
            }
        }
        self.shorter.push(operator, task.engine.cost(operator, self.state(start)));
        let view = task.engine.operators.get(operator);
        match view.plain_effects() {
            Some(literals) => literals.for_each(|literal| self.needed[literal.word()] &= !literal.mask()),
            None => view.effects().for_each(|effect| match effect {
                Effect::Clear(TRUE, bits) => bits.masks().for_each(|(word, mask)| self.needed[word] &= !mask),
                Effect::Set(TRUE, literal) => self.needed[literal.word()] &= !literal.mask(),
                Effect::Clear(..) | Effect::Set(..) | Effect::Store(..) => {}
            }),
        }
        Reads(&mut task.engine, &mut self.needed).operator(operator);
        start
    }

    /// The earliest step before which the needed bits were already as they are at `end`.
    #[inline(never)]
    fn detour(&self, end: usize, most: usize) -> Option<usize> {
        let (last, after, needed) = (self.state(end - 1), self.state(end), &self.needed[..self.words]);
        // A word that the last step changes rules out nearly every start by itself.
        let telling =
            (0..self.words).find(|word| (last[*word] ^ after[*word]) & needed[*word] != 0).unwrap_or(0);
        let (bits, mask) = (after[telling], needed[telling]);
        (end.saturating_sub(most)..end).find(|start| {
            (self.states[start * self.words + telling] ^ bits) & mask == 0
                && agree(self.state(*start), after, needed)
        })
    }

    /// One of `writers` that gives the needed bits as a window of steps does, and is better.
    fn replacement(
        &mut self,
        task: &mut Task<'_>,
        plan: &Path,
        window: Range<usize>,
        writers: Range<u32>,
    ) -> Option<OperatorId> {
        let [before, after] =
            [window.start, window.end].map(|step| &self.states[step * self.words..][..self.words]);
        let mut least = self.costs[window.end] - self.costs[window.start];
        let mut most_useful = if window.len() == 1 {
            task.engine.utility(plan.operators[window.start], before)
        } else {
            f32::NEG_INFINITY
        };
        let mut best = None;
        let tried = writers.len().min(task.tuning.replacements as usize);
        let mut writers = task.indexes.writers.items.slice(writers.start..writers.start + tried as u32);
        task.spend(effort::elimination::REPLACEMENT * tried);
        while let Some(operator) = task.engine.next_applicable(&mut writers, before) {
            let cost = u64::from(task.engine.cost(operator, before));
            let utility = if self.is_ranked { task.engine.utility(operator, before) } else { 0.0 };
            if cost < least || cost == least && utility > most_useful {
                task.engine.apply(operator, before, &mut self.next);
                if agree(&self.next, after, &self.needed) {
                    (best, least, most_useful) = (Some(operator), cost, utility);
                }
            }
        }
        best
    }
}

/// A short stretch of the writers with every operator that sets all the needed bits which differ between two states.
///
/// # Errors
/// Two of those bits that no operator sets together.
#[inline(never)]
fn common_writers(
    task: &Task<'_>,
    before: &[u64],
    after: &[u64],
    needed: &[u64],
) -> Result<Range<u32>, [Literal; 2]> {
    let (indexes, lists) = (&task.indexes, &task.indexes.writers);
    let mut shortest = 0..0;
    // The lists are sorted, so an operator that is in all of them lies where they all overlap.
    let mut overlap = 0..u32::MAX;
    let mut narrowest = [Literal(0); 2];
    for (index, ((before, after), needed)) in (0..).zip(before.iter().zip(after).zip(needed)) {
        for offset in ones((before ^ after) & needed) {
            let literal = Literal::new(64 * index + offset, after >> offset & 1 != 0);
            let list = match literal.bit() < indexes.keyed.len() {
                true => indexes.list_of_literal(literal),
                false => indexes.list_of_field(task.engine.expressions.field_at(literal.bit())),
            };
            // A step of the window changed this bit, so the list is not empty.
            let range = lists.range(list);
            let (first, last) = (lists.items.get(range.start), lists.items.get(range.end - 1));
            if first >= overlap.start {
                overlap.start = first;
                narrowest[0] = literal;
            }
            if last + 1 < overlap.end {
                overlap.end = last + 1;
                narrowest[1] = literal;
            }
            if overlap.is_empty() {
                return Err(narrowest);
            }
            if shortest.is_empty() || range.len() < shortest.len() {
                shortest = range;
            }
        }
    }
    Ok(shortest)
}
