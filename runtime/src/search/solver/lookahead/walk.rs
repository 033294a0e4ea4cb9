//! Carries out the steps of a relaxed plan in the real state, with whichever operator serves.

use super::steps::Step;
use crate::effort;
use crate::engine::Replay;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::path::Path;
use crate::search::task::{SHORT_LIST, Task};
use bitplan_tables::{Effect, Effects, Literal, OperatorId, TRUE};

#[derive(Debug, Default)]
pub(super) struct Walk {
    pub replay: Replay,
    next: List<u64>,
}

weigh!(Walk: replay, next);

impl Walk {
    pub fn begin(&mut self, state: &[u64]) {
        self.replay.begin(state);
        self.next.assign(state);
    }

    fn take(&mut self, task: &mut Task<'_>, operator: OperatorId, path: &mut Path) {
        path.push(operator, self.replay.pay(&mut task.engine, operator));
        task.spend(effort::lookahead::TAKE);
    }

    /// Makes a step's literal true in at most two operators, and says whether it could.
    pub fn attempt(&mut self, task: &mut Task<'_>, step: &Step, leaves: &[u32], path: &mut Path) -> bool {
        task.spend(effort::lookahead::ATTEMPT);
        if step.literal.holds(&self.replay.state) {
            return true;
        }
        let mut operator = self.operator_for(task, step);
        let literals = task.relaxed.literals;
        let needed = leaves.iter().map(|fact| Literal(literals.get(*fact)));
        if operator.is_none()
            && let Some(missing) = only_missing(needed.clone(), &self.replay.state)
            && let Some(repair) = self.harmless_achiever(task, missing, needed)
        {
            self.take(task, repair, path);
            if step.literal.holds(&self.replay.state) {
                return true;
            }
            operator = self.operator_for(task, step);
        }
        operator.map(|operator| self.take(task, operator, path)).is_some()
    }

    /// Takes one or two steps that give the only literal which the goal lacks. Where all cost the same, a new round could
    /// do no better, and would take far more work.
    pub fn finish(&mut self, task: &mut Task<'_>, path: &mut Path) {
        let wanted = task.target.literals.iter().copied();
        let Some(literal) = only_missing(wanted.clone(), &self.replay.state) else { return };
        let mut achievers = task.achievers(literal);
        let is_plain = task.target.condition == TRUE && task.engine.operators.are_plain();
        if achievers.len() > SHORT_LIST || !is_plain || !task.is_uniform() || task.is_ranked() {
            return;
        }
        let kept = wanted.filter(|other| *other != literal);
        let mut last = self.harmless_achiever(task, literal, kept.clone());
        if last.is_none() {
            let first = achievers.find_map(|operator| {
                task.spend(effort::lookahead::FINISH_PER_ACHIEVER);
                let needed = task.engine.operators.get(operator).pre();
                let missing = only_missing(needed.clone(), &self.replay.state)?;
                self.harmless_achiever(task, missing, needed.chain(kept.clone()))
            });
            let Some(first) = first else { return };
            self.take(task, first, path);
            last = self.harmless_achiever(task, literal, kept);
        }
        if let Some(last) = last {
            self.take(task, last, path);
        }
    }

    fn operator_for(&mut self, task: &mut Task<'_>, step: &Step) -> Option<OperatorId> {
        if task.engine.applicable(step.operator, &self.replay.state)
            && gives(task, step.operator, step.literal, &self.replay.state, &mut self.next)
        {
            return Some(step.operator);
        }
        self.cheapest_achiever(task, step.literal, &|_| false)
    }

    /// The cheapest operator that gives a literal here, among those whose effects do no harm.
    #[inline(never)]
    fn cheapest_achiever(
        &mut self,
        task: &mut Task<'_>,
        literal: Literal,
        harms: &dyn Fn(Effects<'_>) -> bool,
    ) -> Option<OperatorId> {
        let suits = &mut |task: &mut Task<'_>, operator| {
            !harms(task.engine.operators.get(operator).effects())
                && gives(task, operator, literal, &self.replay.state, &mut self.next)
        };
        task.cheapest_achiever(literal, &self.replay.state, suits).map(|(operator, _)| operator)
    }

    /// An operator that gives a literal, and destroys none of those that are to be kept.
    fn harmless_achiever(
        &mut self,
        task: &mut Task<'_>,
        literal: Literal,
        kept: impl Iterator<Item = Literal> + Clone,
    ) -> Option<OperatorId> {
        let destroys = |effect| match effect {
            Effect::Set(when, set) => when == TRUE && kept.clone().any(|other| other == set.negated()),
            Effect::Clear(when, bits) => {
                when == TRUE
                    && kept
                        .clone()
                        .any(|other| other != literal && other.value() && bits.contains(other.bit()))
            }
            Effect::Store(..) => false,
        };
        self.cheapest_achiever(task, literal, &|mut effects| effects.any(destroys))
    }
}

/// The literal that is false in `state`, if just one is.
fn only_missing(literals: impl Iterator<Item = Literal>, state: &[u64]) -> Option<Literal> {
    let mut missing = literals.filter(|literal| !literal.holds(state));
    missing.next().filter(|_| missing.next().is_none())
}

/// Whether an operator that may set a literal does so in `state`.
fn gives(
    task: &mut Task<'_>,
    operator: OperatorId,
    literal: Literal,
    state: &[u64],
    next: &mut [u64],
) -> bool {
    if let Some(mut effects) = task.engine.operators.get(operator).plain_effects() {
        return effects.any(|effect| effect == literal);
    }
    task.engine.apply(operator, state, next);
    literal.holds(next)
}
