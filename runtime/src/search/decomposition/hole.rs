//! `achieve`: the portfolio finds one plan for the condition, and the decomposition commits to it.

use super::table::{Answer, Key};
use super::{Context, Decomposition, Event, Held, Lent, NONE, Position, Stage};
use crate::effort;
use crate::engine::memory::Weigh;
use crate::engine::{Engine, Replay, Target};
use crate::search::Progress;
use crate::search::task::Task;
use crate::search::tuning::UNIT;
use bitplan_tables::{OperatorId, StepId};

/// In the table, for a hole that is proved to have no plan.
const NO_PLAN: u32 = NONE - 1;

/// The hole that is being filled.
#[derive(Debug, Default)]
pub(super) struct Hole {
    target: Target,
    /// Its slot in the table.
    slot: u32,
    /// What the decomposition held when the portfolio began, or `None` if that has yet to begin.
    reserved: Option<usize>,
    replay: Replay,
}

impl Weigh for Hole {
    fn bytes(&self) -> usize {
        self.target.literals.bytes() + self.replay.bytes()
    }
}

impl Decomposition {
    pub(super) fn achieve(
        &mut self,
        context: &mut Context<'_, '_>,
        row: u32,
        at: Position,
        state: Held,
    ) -> Stage {
        context.engine.effort += effort::decomposition::ACHIEVE;
        self.hole.target.declare(&context.engine.tables.goals(), Some(row));
        self.hole.target.kept.clone_from(&context.target.kept);
        self.hole.target.time_left = self.time_left(context.engine, context.target, state);
        if context.engine.reached(&self.hole.target, &self.states[state.offset as usize..][..self.words]) {
            self.record.has_committed = true;
            self.reasons.met(context.engine, &self.hole.target);
            let trail = self.trail.push(at.trail, Event::Achieved);
            return Stage::Run(Position { step: StepId(at.step.0 + 1), trail, ..at }, state);
        }
        let state = self.intern(context.engine, state);
        match self.table.find(Key::Hole(row), state.id) {
            (_, Some(NO_PLAN)) => self.fail(),
            (_, Some(answer)) => self.pass_hole(context.engine, at, answer),
            (slot, None) => {
                (self.hole.slot, self.hole.reserved) = (slot, None);
                // The portfolio counts whole units.
                context.engine.effort = context.engine.effort.next_multiple_of(UNIT);
                Stage::Fill(at, state)
            }
        }
    }

    fn pass_hole(&mut self, engine: &mut Engine<'_>, at: Position, answer: u32) -> Stage {
        let Answer { state, trail, .. } = self.table.answers[answer as usize];
        let trail = self.trail.push(at.trail, Event::Part(trail));
        Stage::Run(Position { step: StepId(at.step.0 + 1), trail, ..at }, self.recall(engine, state))
    }

    /// Lets the portfolio work until the search as a whole has used `granted` units.
    pub(super) fn fill(&mut self, lent: &mut Lent<'_>, at: Position, state: Held, granted: u64) {
        let (settings, demand, portfolio) = (lent.portfolio.settings, self.demand(), &mut *lent.portfolio);
        let reserved = *self.hole.reserved.get_or_insert_with(|| {
            portfolio.reset();
            portfolio.reserve(demand);
            demand
        });
        let engine = Engine::new(lent.tables, lent.game, Some(lent.answers));
        let start = &self.states[state.offset as usize..][..self.words];
        let mut task = Task::new(engine, &self.hole.target, start, &settings.tuning);
        let before = portfolio.work();
        let progress = portfolio.run(&mut task, granted - self.record.effort / UNIT);
        self.record.effort += (portfolio.work() - before) * UNIT;
        self.record.work = self.record.effort / UNIT;
        if progress == Progress::Paused {
            return;
        }
        self.record.hole_bytes = self.record.hole_bytes.max(portfolio.demand() - reserved);
        self.record.next_weighing = 0;
        if progress != Progress::OutOfMemory && self.reasons.are_wanted {
            let relevance = &mut portfolio.workspace.relevance;
            while !relevance.advance(&mut task) {}
            self.reasons.hole(&relevance.mask, progress == Progress::Found, relevance.reads_hook);
        }
        let (plan, engine) =
            (portfolio.best().operators, &mut Engine::new(lent.tables, lent.game, Some(lent.answers)));
        let fits = self
            .room(settings.memory_cap)
            .is_some_and(|room| room >= 2 * plan.len() * size_of::<(u32, Event)>());
        self.record.stage = match progress {
            Progress::Impossible => {
                self.table.set(self.hole.slot, NO_PLAN);
                self.fail()
            }
            Progress::Found if fits => {
                let answer = self.commit(engine, plan, state);
                self.pass_hole(engine, at, answer)
            }
            _ => Stage::Over(Progress::OutOfMemory),
        };
    }

    /// Makes a plan the answer of the hole.
    fn commit(&mut self, engine: &mut Engine<'_>, plan: &[OperatorId], start: Held) -> u32 {
        let Hole { replay, slot, .. } = &mut self.hole;
        replay.begin(&self.states[start.offset as usize..][..self.words]);
        let mut trail = NONE;
        for &operator in plan {
            trail = self.trail.push(trail, Event::Action(operator, replay.pay(engine, operator)));
        }
        let answer = Answer {
            trail: self.trail.push(trail, Event::Achieved),
            state: self.table.intern(&replay.state),
            next: NONE,
        };
        self.trail.pin();
        self.table.answers.push(answer);
        self.table.set(*slot, self.table.answers.len() as u32 - 1);
        self.record.has_committed = true;
        self.table.answers.len() as u32 - 1
    }
}
