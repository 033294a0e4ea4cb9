//! Builds a tour: does the errands of the relaxed plan, nearest first, and draws a new one when none can be done.
//!
//! It cannot go round in circles. A round takes a bounded number of errands, and ends if a state comes again (by
//! Brent's method). A new round needs a lower estimate within a few rounds, and the estimate is a function of the state.

mod arrive;
mod choose;

use super::stations::Stations;
use super::{ANYWHERE, Errand, FAR, Later, MOST_USES, VISIT, Walker};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::heuristic::{Guide, Use};
use crate::search::task::Task;
use bitplan_tables::{Literal, Meaning, OperatorId, Quantity, Rise};

/// A step of the relaxed plan, as it is being done.
#[derive(Clone, Copy, Debug)]
struct Chore {
    /// Its operator, or [`VISIT`] if it is only travel.
    slot: u32,
    left: u32,
    /// It could not be done from here after all.
    is_blocked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Evaluate,
    Draw,
    Walk,
}

#[derive(Debug, Default)]
pub(in crate::search) struct Builder {
    /// The errands so far.
    pub errands: List<Errand>,
    /// The estimate of the round that has just begun, until it is taken.
    pub estimate: Option<u64>,
    stage: Stage,
    chores: List<Chore>,
    /// A chore of this round whose errand has failed.
    failed: Option<(usize, Errand)>,
    /// A way could not be walked, perhaps for lack of fuel.
    is_stranded: bool,
    /// How many errands there were when the round began.
    round_start: usize,
    least_estimate: u64,
    stale_rounds: u32,
    /// The states in which those rounds began.
    stale: List<u64>,
    checkpoint: List<u64>,
    checkpoint_spot: u32,
    picks: u32,
    /// The states before and after a way.
    departure: List<u64>,
    arrival: List<u64>,
    siblings: List<OperatorId>,
    stations: Stations,
}

weigh!(Builder: errands, chores, stale, checkpoint, departure, arrival, siblings, stations);

impl Builder {
    /// Starts where the walker is, after the errands that it has. With an `estimate`, the guide has evaluated that state.
    pub fn begin(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &mut Guide,
        estimate: Option<u64>,
    ) {
        (self.least_estimate, self.stale_rounds, self.estimate) = (u64::MAX, 0, None);
        self.stale.clear();
        self.stations.clear();
        match estimate {
            Some(estimate) => _ = self.open_round(task, walker, estimate),
            None => self.evaluate(task, walker, guide),
        }
    }

    fn evaluate(&mut self, task: &mut Task<'_>, walker: &mut Walker, guide: &mut Guide) {
        walker.sync(task);
        guide.begin(task, &walker.state);
        self.stage = Stage::Evaluate;
    }

    /// Says whether the rounds are still getting somewhere.
    fn open_round(&mut self, task: &Task<'_>, walker: &Walker, estimate: u64) -> bool {
        if estimate < self.least_estimate {
            (self.least_estimate, self.stale_rounds) = (estimate, 0);
            self.stale.clear();
        }
        self.stale_rounds += 1;
        self.stale.extend_from_slice(&walker.state);
        self.chores.clear();
        self.failed = None;
        self.checkpoint.clear();
        (self.stage, self.round_start, self.picks, self.estimate) =
            (Stage::Draw, self.errands.len(), 0, Some(estimate));
        self.stale_rounds <= task.tuning.construction_rounds
    }

    /// Does a slice of work. Once done, says whether the errands reach the goal.
    pub fn advance(&mut self, task: &mut Task<'_>, walker: &mut Walker, guide: &mut Guide) -> Option<bool> {
        match self.stage {
            Stage::Evaluate => {
                let is_alive =
                    guide.advance(task)?.is_some_and(|estimate| self.open_round(task, walker, estimate));
                (!is_alive).then_some(false)
            }
            Stage::Draw => {
                self.draw(task, walker, guide);
                None
            }
            Stage::Walk => match self.pick(task, walker, guide).ok()? {
                true if walker.reached(task) => Some(true),
                true if !self.is_circling(walker) && !self.is_overlong(task) => None,
                _ => self.close_round(task, walker, guide),
            },
        }
    }

    fn draw(&mut self, task: &mut Task<'_>, walker: &mut Walker, guide: &Guide) {
        let end = task.slice_end();
        while let Some(step) = guide.plan.steps.get(self.chores.len()) {
            if task.engine.effort >= end {
                return;
            }
            task.spend(effort::construction::CHORE);
            let is_travel = |task: &Task<'_>, operator| {
                let is_position =
                    |literal: Literal| task.routes.position.word(literal.word() as u32) & literal.mask() != 0;
                let gains = matches!(guide.additive.meaning(task, step.fact), Meaning::Literal(literal) if !is_position(literal));
                task.routes.is_edge(operator) && !gains && step.count == 1
            };
            let operator = guide
                .additive
                .member_of(task, step.rule)
                .filter(|operator| !walker.is_folded() || !is_travel(task, *operator));
            if operator.is_none() && task.routes.has_effects != 0 {
                self.stations.learn(task, walker, guide, step.rule);
            }
            let slot = operator.map_or(VISIT, |operator| walker.slot(task, operator));
            self.chores.push(Chore {
                slot,
                left: if slot == VISIT { 0 } else { step.count },
                is_blocked: false,
            });
        }
        (self.stage, self.is_stranded) = (Stage::Walk, false);
    }

    fn is_circling(&mut self, walker: &Walker) -> bool {
        let is_again = self.checkpoint_spot == walker.mark.spot && self.checkpoint == walker.state;
        self.picks += 1;
        if self.picks.is_power_of_two() {
            self.checkpoint.assign(&walker.state);
            self.checkpoint_spot = walker.mark.spot;
        }
        is_again
    }

    /// Two refills can undo each other without a state ever coming again, as when both sides of an equality grow.
    fn is_overlong(&self, task: &Task<'_>) -> bool {
        self.picks as usize >= task.tuning.round_errands as usize * (16 + self.chores.len())
    }

    fn close_round(&mut self, task: &mut Task<'_>, walker: &mut Walker, guide: &mut Guide) -> Option<bool> {
        if self.finish_with_a_visit(task, walker, guide).ok()? {
            return Some(true);
        }
        if self.errands.len() == self.round_start
            && self.improvise(task, walker, guide).ok()?
            && walker.reached(task)
        {
            return Some(true);
        }
        walker.sync(task);
        if self.stale.chunks(walker.state.len()).any(|state| state == *walker.state) {
            return Some(false);
        }
        self.evaluate(task, walker, guide);
        None
    }

    /// Does an errand, and returns how many uses that was.
    fn run(&mut self, task: &mut Task<'_>, walker: &mut Walker, errand: Errand) -> Result<u32, Later> {
        let done = walker.run(task, errand)?;
        self.errands.extend((done.count > 0).then_some(done));
        Ok(done.count)
    }

    /// Goes to the nearest spot where the goal holds, and says whether there is one.
    fn finish_with_a_visit(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        guide: &Guide,
    ) -> Result<bool, Later> {
        if !walker.goal_reads_position {
            return Ok(false);
        }
        let (here, mut best) = (walker.mark.spot, (FAR, ANYWHERE));
        let is_position = |literal: &&Literal| {
            literal.value() && task.routes.position.word(literal.word() as u32) & literal.mask() != 0
        };
        let needed = task.target.literals.iter().find(is_position).map(|literal| literal.bit());
        task.spend(effort::construction::LAST_VISIT_PER_SPOT * task.routes.spots.len() as usize);
        for spot in 0..task.routes.spots.len() {
            if needed.is_some_and(|needed| task.routes.spots.get(spot).all(|bit| bit != needed)) {
                continue;
            }
            walker.mark.spot = spot;
            let holds = walker.reached(task);
            walker.mark.spot = here;
            if holds {
                best = best.min((walker.distance(task, spot)?, spot));
            }
        }
        let visit = Errand { slot: VISIT, spot: best.1, count: 1 };
        if best.0 == FAR || self.call_at_station(task, walker, guide, visit)? {
            return Ok(false);
        }
        Ok(self.run(task, walker, visit)? > 0 && walker.reached(task))
    }

    /// When a round has done nothing: takes any operator that gives a literal of the relaxed plan, moves included.
    fn improvise(&mut self, task: &mut Task<'_>, walker: &mut Walker, guide: &Guide) -> Result<bool, Later> {
        walker.sync(task);
        for step in guide.plan.steps.iter().rev() {
            let Meaning::Literal(literal) = guide.additive.meaning(task, step.fact) else { continue };
            if let Some((operator, _)) = task.cheapest_achiever(literal, &walker.state, &mut |_, _| true) {
                let slot = walker.slot(task, operator);
                let spot = if walker.needs_spot(task, slot) { walker.mark.spot } else { ANYWHERE };
                return Ok(self.run(task, walker, Errand { slot, spot, count: 1 })? > 0);
            }
        }
        Ok(false)
    }
}
