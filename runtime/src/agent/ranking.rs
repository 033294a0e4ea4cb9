//! Goal selection: weighs an agent's goals in one state, and puts the best first.

use super::{Context, RawAgent, RawAim, Scope};
use crate::effort;
use crate::engine::{Engine, Reads};
use crate::sort::sort_by;
use bitplan_tables::{GoalKind, Goals, Literal, NodeId};

/// Whether `high` is higher than `low` by more than the margin, and by more than the size of `low`.
pub(crate) fn is_far_above(high: f32, low: f32, margin: f32) -> bool {
    high - low > margin.max(low.abs())
}

/// A goal that has been weighed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub utility: f32,
    pub remark: Remark,
    pub is_current: bool,
    pub row: Option<u32>,
    /// Its place among the listed goals.
    pub listed: Option<u32>,
}

/// How a goal stands, besides its utility.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remark {
    None,
    Met,
    /// Its `keep:` holds, and binds the goals below it.
    Kept,
    NotTriggered,
    /// Its `while:` is false, or an object of it is gone.
    Lapsed,
    /// It is a job that another agent has.
    Taken,
}

impl Candidate {
    #[inline]
    pub fn counts(&self) -> bool {
        self.utility > f32::NEG_INFINITY
    }
}

/// Reads the level's goals in one state.
pub(crate) struct Scorer<'a, 'e> {
    pub engine: &'a mut Engine<'e>,
    pub goals: &'a Goals<'e>,
    state: &'a [u64],
    /// Where the bits that are read get marked.
    mask: Option<&'a mut [u64]>,
}

impl<'a, 'e> Scorer<'a, 'e> {
    pub fn new(
        engine: &'a mut Engine<'e>,
        goals: &'a Goals<'e>,
        state: &'a [u64],
        mask: Option<&'a mut [u64]>,
    ) -> Self {
        Self { goals, engine, state, mask }
    }

    #[inline(never)]
    fn mark(&mut self, node: NodeId) {
        if let Some(mask) = &mut self.mask {
            Reads(self.engine, mask).node(node);
        }
    }

    fn passes(&mut self, condition: Option<NodeId>) -> bool {
        condition.is_none_or(|condition| {
            self.mark(condition);
            self.engine.test(condition, self.state)
        })
    }

    /// Whether its `want:` holds. Of a goal with `do:` alone, or with `most:` or `least:`, only a search tells.
    pub fn is_met(&mut self, row: u32) -> bool {
        self.engine.effort += effort::thought::GOAL;
        let (literals, condition) = (self.goals.literals.get(row), self.goals.condition.get(row));
        if matches!(self.goals.kind(row), GoalKind::Steps | GoalKind::Most) {
            return false;
        }
        if let Some(mask) = &mut self.mask {
            literals.map(Literal).for_each(|literal| mask[literal.word()] |= literal.mask());
        }
        self.mark(condition);
        if self.engine.has_clock {
            self.mark(self.engine.window(self.goals.window(row)));
        }
        self.engine.goal_holds(self.goals, row, self.state)
    }

    #[cold]
    pub fn names_any(&self, row: u32, objects: &[u32]) -> bool {
        self.goals.rows.get(row).1.any(|object| objects.contains(&object))
    }

    /// Whether its `while:` holds, or it has none.
    pub fn lasts(&mut self, row: u32) -> bool {
        self.passes(self.goals.invariant(row))
    }

    /// Whether its `when:` holds, or it has none.
    pub fn is_triggered(&mut self, row: u32) -> bool {
        self.passes(self.goals.trigger(row))
    }

    pub fn utility(&mut self, row: u32) -> f32 {
        self.engine.effort += effort::thought::UTILITY;
        self.mark(self.goals.utility.get(row));
        self.engine.real(self.goals.utility.get(row), self.state)
    }

    /// How a goal stands, and its utility. `given` takes the place of the declared one.
    ///
    /// The current goal counts even if it is met, since its last action may have yet to end.
    #[inline(never)]
    pub fn weigh(&mut self, row: u32, given: Option<f32>, current: Option<Option<f32>>) -> (Remark, f32) {
        if !self.lasts(row) {
            return (Remark::Lapsed, f32::NEG_INFINITY);
        }
        let is_kept = self.goals.kind(row) == GoalKind::Keep;
        let remark = match self.is_met(row) {
            true if is_kept => Remark::Kept,
            true => Remark::Met,
            false => Remark::None,
        };
        let commitment = current.flatten().filter(|_| !is_kept);
        if remark == Remark::Met && current.is_none() {
            return (remark, f32::NEG_INFINITY);
        }
        if commitment.is_none() && !self.is_triggered(row) {
            return (if remark == Remark::Met { remark } else { Remark::NotTriggered }, f32::NEG_INFINITY);
        }
        let utility = given.unwrap_or_else(|| self.utility(row));
        match commitment {
            Some(floor) if utility > f32::NEG_INFINITY => (remark, utility.max(floor)),
            _ => (remark, utility),
        }
    }
}

impl RawAgent {
    /// Fills the scratch memory's ranking. Goals that do not count come last.
    pub fn rank(&self, context: &mut Context<'_>) {
        let Context { engine, scratch, schema, state, society, mandate, goals, .. } = context;
        let goals = &*goals;
        let (ranking, mut scorer) =
            (&mut scratch.ranking, Scorer::new(engine, goals, state, Some(&mut scratch.mask)));
        let called = self.call().and_then(|call| call.goal.row(goals, schema));
        let jobs = [mandate.own_jobs[0], mandate.own_jobs[1], called, mandate.offer];
        let removed = society.as_ref().map_or(&[][..], |society| society.removed());
        let mut weigh = |row: u32, given: Option<f32>, is_current: bool| {
            if !removed.is_empty() && scorer.names_any(row, removed) {
                return (Remark::Lapsed, f32::NEG_INFINITY);
            }
            scorer.weigh(row, given, is_current.then_some(self.goals.commitment))
        };
        let current = self.goal().filter(|goal| goal.is_current(&self.generations));
        let current = current.and_then(|goal| goal.row(goals, schema));
        for declaration in (0..goals.rows.ends.len()).filter(|_| self.goals.scope == Scope::All) {
            let rows = goals.rows.of(declaration);
            let mut add = |row: u32| {
                let is_current = current == Some(row);
                let (remark, utility) = weigh(row, None, is_current);
                ranking.push(Candidate { utility, remark, is_current, row: Some(row), listed: None });
            };
            if society.is_some() && schema.is_job(declaration) {
                let own = jobs.iter().enumerate().filter(|(place, job)| !jobs[..*place].contains(job));
                own.filter_map(|(_, job)| job.filter(|row| rows.contains(row))).for_each(add);
            } else {
                rows.for_each(&mut add);
            }
        }
        for (listed, place) in self.goals.listed.iter().zip(0..) {
            let (row, is_current) = (listed.goal.row(goals, schema), self.goals.is_current(&listed.goal));
            let is_job = listed.goal.declared().is_some_and(|goal| schema.is_job(goal.declaration));
            let (remark, utility) = match (row, society.as_ref()) {
                _ if !listed.goal.is_current(&self.generations) => (Remark::Lapsed, f32::NEG_INFINITY),
                (Some(row), Some(society)) if is_job && !jobs.contains(&Some(row)) => {
                    if !society.is_taken(row) {
                        continue;
                    }
                    (Remark::Taken, f32::NEG_INFINITY)
                }
                (Some(row), _) => weigh(row, listed.utility, is_current),
                (None, _) => (Remark::None, listed.utility.unwrap_or(0.0)),
            };
            if row.is_some() && remark != Remark::Lapsed && self.goals.scope == Scope::All {
                ranking.retain(|declared| declared.row != row);
            }
            ranking.push(Candidate { utility, remark, is_current, row, listed: Some(place) });
        }
        let margin = self.rules().margin;
        // NaN counts as minus infinity. Adding zero makes minus zero tie with zero.
        let worth =
            |one: &Candidate| one.utility.max(f32::NEG_INFINITY) + if one.is_current { margin } else { 0.0 };
        sort_by(ranking, |a, b| {
            let by_worth = worth(b).total_cmp(&worth(a)).then(b.is_current.cmp(&a.is_current));
            by_worth.then((a.listed, a.row).cmp(&(b.listed, b.row))).is_lt()
        });
        let comparisons = ranking.len() as u64 * u64::from(ranking.len().max(1).ilog2());
        engine.effort += effort::thought::COMPARE_GOALS * comparisons
            + effort::thought::FIND_ROW * (self.goals.listed.len() as u64 + 1);
    }

    pub fn goal_of(&self, context: &Context<'_>, candidate: Candidate) -> RawAim {
        match (candidate.listed, candidate.row) {
            (Some(place), _) => self.goals.listed[place as usize].goal.clone(),
            (None, row) => {
                let row = row.expect("a goal that is not listed has a row");
                RawAim::at(&context.goals, row, context.schema, &self.generations)
            }
        }
    }
}
