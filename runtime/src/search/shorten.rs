//! Makes a plan cheaper without searching.
//!
//! A backward sweep keeps the set of bits that the rest of the plan relies on, and replaces a few steps by one
//! or none wherever those bits come out the same. Another sweep leaves out each step in turn, along with those
//! that then cannot run, and sees whether the goal still holds.

use super::path::Path;
use super::scratch::{copy, grown, reset, weigh};
use super::task::{Task, ones};
use alloc::vec::Vec;
use bitplan_tables::{Indexes, Items, Literal, Node, TRUE};
use core::ops::Range;

/// The most steps that one operator can replace.
const WINDOW: usize = 4;
/// The most steps that can be dropped as a detour.
const DETOUR: usize = 24;
/// Leaving out each step is quadratic, so longer plans go without.
const LONGEST_TRIED: usize = 256;
/// The most operators that are tried for a window.
const MOST_WRITERS: usize = 256;
const MOST_SWEEPS: u32 = 16;
const STEPS_PER_UNIT: usize = 64;
const WINDOWS_PER_UNIT: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Replay,
    /// The steps from here on are in `shorter`, last first.
    Regress(usize),
    LeaveOut(usize),
}

#[derive(Debug, Default)]
pub(super) struct Shortener {
    stage: Stage,
    words: usize,
    /// The state before each step and after the last, and the cost up to each.
    states: Vec<u64>,
    costs: Vec<u64>,
    needed: Vec<u64>,
    next: Vec<u64>,
    shorter: Path,
    sweeps: u32,
    is_ranked: bool,
    /// All operators have one constant cost, so none is better than another.
    is_uniform: bool,
    /// A plan of at most this cost has little left to gain after one backward sweep.
    good_enough: u64,
}

weigh!(Shortener: states, costs, needed, next, shorter);

impl Shortener {
    /// The memory that it takes for a plan.
    pub fn demand(task: &Task<'_>, plan: &Path) -> usize {
        grown::<u64>(plan.operators.len() + 1).saturating_mul(task.start.len() + 2)
    }

    /// `estimate` is what the heuristic expected a plan to cost.
    pub fn begin(&mut self, task: &Task<'_>, estimate: u64) {
        // The backward sweep keeps whatever an expression reads, so there only the forward one can help.
        let is_plain = task.engine.operators.condition.len() == 1 && task.target.condition == TRUE;
        self.good_enough = if is_plain { estimate.saturating_add(estimate / 2) } else { 0 };
        (self.words, self.sweeps, self.is_ranked) = (task.start.len(), 0, task.is_ranked());
        let plain_cost = task.engine.operators.plain_cost;
        self.is_uniform = plain_cost.len() == 1 && plain_cost.get(0) > 0 && !self.is_ranked;
        copy(&mut self.next, task.start);
        self.restart(task);
    }

    fn restart(&mut self, task: &Task<'_>) {
        self.stage = Stage::Replay;
        copy(&mut self.states, task.start);
        copy(&mut self.costs, &[0]);
    }

    /// Does a unit of work, and says whether it is done. The plan is valid throughout.
    pub fn advance(&mut self, task: &mut Task<'_>, plan: &mut Path) -> bool {
        match self.stage {
            Stage::Replay => self.replay(task, plan),
            Stage::Regress(0) => {
                self.shorter.operators.reverse();
                if self.shorter.operators == plan.operators {
                    self.stage = Stage::LeaveOut(0);
                } else {
                    return self.adopt(task, plan);
                }
            }
            Stage::Regress(mut end) => {
                for _ in 0..WINDOWS_PER_UNIT {
                    end = if end > 0 { self.regress(task, plan, end) } else { break };
                }
                self.stage = Stage::Regress(end);
            }
            Stage::LeaveOut(step)
                if step >= plan.operators.len()
                    || plan.operators.len() > LONGEST_TRIED
                    || plan.cost <= self.good_enough =>
            {
                return true;
            }
            Stage::LeaveOut(step) => {
                self.stage = Stage::LeaveOut(step + 1);
                return self.leave_out(task, plan, step) && self.adopt(task, plan);
            }
        }
        false
    }

    fn adopt(&mut self, task: &Task<'_>, plan: &mut Path) -> bool {
        // Dropping several steps brings others together that no window has seen side by side.
        let is_slight = plan.operators.len() <= self.shorter.operators.len() + 1;
        plan.copy_from(&self.shorter);
        self.sweeps += 1;
        self.restart(task);
        self.sweeps >= MOST_SWEEPS || is_slight && plan.cost <= self.good_enough
    }

    fn replay(&mut self, task: &mut Task<'_>, plan: &mut Path) {
        let (done, steps) = (self.costs.len() - 1, plan.operators.len());
        self.states.reserve_exact((steps + 1).next_power_of_two() * self.words - self.states.len());
        for step in (done..steps).take(STEPS_PER_UNIT) {
            let (operator, state) = (plan.operators[step], &self.states[step * self.words..]);
            self.costs.push(self.costs[step] + u64::from(task.engine.cost(operator, state)));
            task.engine.apply(operator, state, &mut self.next);
            self.states.extend_from_slice(&self.next);
        }
        if self.costs.len() > steps {
            plan.cost = self.costs[steps];
            reset(&mut self.needed, self.words, 0);
            task.target.literals.iter().for_each(|literal| self.needed[literal.word()] |= literal.mask());
            task.target
                .bounds
                .iter()
                .for_each(|bound| need(task, Node::Field(bound.field), &mut self.needed));
            task.engine.reads(task.target.condition, &mut |read| need(task, read, &mut self.needed));
            self.shorter.clear();
            self.stage = Stage::Regress(steps);
        }
    }

    #[inline]
    fn state(&self, step: usize) -> &[u64] {
        &self.states[step * self.words..][..self.words]
    }

    /// Settles the steps just before `end`, and returns where they start.
    fn regress(&mut self, task: &mut Task<'_>, plan: &Path, end: usize) -> usize {
        if let Some(start) = self.detour(end) {
            return start;
        }
        let (mut start, mut operator) = (end - 1, plan.operators[end - 1]);
        let mut clash: Option<[Literal; 2]> = None;
        for first in (end.saturating_sub(WINDOW)..end - usize::from(self.is_uniform)).rev() {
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
        let operators = &task.engine.operators;
        operators.effects(operator).for_each(|literal| self.needed[literal.word()] &= !literal.mask());
        operators.pre(operator).for_each(|literal| self.needed[literal.word()] |= literal.mask());
        task.engine.operator_reads(operator, &mut |read| need(task, read, &mut self.needed));
        start
    }

    /// The earliest step before which the needed bits were already as they are at `end`.
    fn detour(&self, end: usize) -> Option<usize> {
        let after = self.state(end);
        let differs = |start: usize, word: usize| {
            (self.states[start * self.words + word] ^ after[word]) & self.needed[word] != 0
        };
        // A word that the last step changes rules out nearly every start by itself.
        let telling = (0..self.words).find(|word| differs(end - 1, *word)).unwrap_or(0);
        (end.saturating_sub(DETOUR)..end)
            .find(|start| !differs(*start, telling) && agree(self.state(*start), after, &self.needed))
    }

    /// One of `writers` that gives the needed bits as a window of steps does, and is better.
    fn replacement(
        &mut self,
        task: &mut Task<'_>,
        plan: &Path,
        window: Range<usize>,
        writers: Items<'_>,
    ) -> Option<u32> {
        let [before, after] =
            [window.start, window.end].map(|step| &self.states[step * self.words..][..self.words]);
        let mut least = self.costs[window.end] - self.costs[window.start];
        let mut most_useful = if window.len() == 1 {
            task.engine.utility(plan.operators[window.start], before)
        } else {
            f32::NEG_INFINITY
        };
        let mut best = None;
        for operator in writers.take(MOST_WRITERS) {
            if !task.engine.applicable(operator, before) {
                continue;
            }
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

    /// Whether the plan works without `step`, and costs no more. If so, what is left is in `shorter`.
    fn leave_out(&mut self, task: &mut Task<'_>, plan: &Path, step: usize) -> bool {
        // `needed` is free at this stage, and holds the state.
        copy(&mut self.needed, &self.states[step * self.words..][..self.words]);
        copy(&mut self.shorter.operators, &plan.operators[..step]);
        self.shorter.cost = self.costs[step];
        for &operator in &plan.operators[step + 1..] {
            if task.engine.applicable(operator, &self.needed) {
                self.shorter.push(operator, task.engine.cost(operator, &self.needed));
                task.engine.apply(operator, &self.needed, &mut self.next);
                core::mem::swap(&mut self.needed, &mut self.next);
            }
        }
        self.shorter.cost <= plan.cost && task.reached(&self.needed)
    }
}

#[inline]
fn agree(a: &[u64], b: &[u64], mask: &[u64]) -> bool {
    a.iter().zip(b).zip(mask).all(|((a, b), mask)| (a ^ b) & mask == 0)
}

fn need(task: &Task<'_>, read: Node, needed: &mut [u64]) {
    match read {
        Node::Literal(literal) => needed[literal.word()] |= literal.mask(),
        Node::Field(field) => {
            let field = task.engine.expressions.field(field);
            needed[field.word()] |= field.mask();
        }
        _ => {}
    }
}

/// A short list with every operator that sets all the needed bits which differ between two states.
///
/// # Errors
/// Two of those bits that no operator sets together.
#[inline]
fn common_writers<'a>(
    task: &Task<'a>,
    before: &[u64],
    after: &[u64],
    needed: &[u64],
) -> Result<Items<'a>, [Literal; 2]> {
    let Indexes { achievers, writers, .. } = &task.indexes;
    let mut shortest: Option<Items<'a>> = None;
    // The lists are sorted, so an operator that is in all of them lies where they all overlap.
    let (mut first, mut last) = ((0, Literal(0)), (u32::MAX, Literal(0)));
    for (index, ((before, after), needed)) in (0..).zip(before.iter().zip(after).zip(needed)) {
        for offset in ones((before ^ after) & needed) {
            let literal = Literal::new(64 * index + offset, after >> offset & 1 != 0);
            let (lists, list) = match literal.0 < achievers.len() {
                true => (achievers, literal.0),
                false => (writers, task.engine.expressions.field_at(literal.bit())),
            };
            // A step of the window changed this bit, so the list is not empty.
            let range = lists.range(list);
            first = first.max((lists.items.get(range.start), literal));
            last = last.min((lists.items.get(range.end - 1), literal));
            if first.0 > last.0 {
                return Err([first.1, last.1]);
            }
            if shortest.as_ref().is_none_or(|shortest| range.len() < shortest.len()) {
                shortest = Some(lists.items.slice(range));
            }
        }
    }
    Ok(shortest.unwrap_or(achievers.items.slice(0..0)))
}
