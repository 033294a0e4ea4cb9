//! Decomposition: the search for a goal with `do:`.
//!
//! It is depth-first, in the order in which methods are written, with tables that make it end. A *frame* is one call of a
//! task in one state. A second such call waits on the frame, and goes on from each state in which that ends, also those
//! that are found later. So `task go { method far { do: go, step; } method near { do: step; } }` first waits on itself,
//! and is resumed when `near` has an answer. Pruning the second call would lose those plans.
//!
//! A task in last place gets no frame: it runs in its caller's, so that a loop written as recursion takes linear time.
//! The portfolio fills each `achieve`.

mod calls;
mod hole;
mod methods;
mod outline;
mod reads;
mod resume;
mod table;
mod trail;

pub use outline::{Entry, Place, Visit, Walk};

use super::portfolio::Portfolio;
use super::tuning::UNIT;
use super::{Progress, Quality, Steps};
use crate::effort;
use crate::engine::memory::{Weigh, weigh};
use crate::engine::{Answers, Engine, Game, Target};
use crate::list::List;
use alloc::boxed::Box;
use bitplan_tables::{Hierarchy, OperatorId, Step, StepId, Tables, TaskId};
use calls::{Frame, Pairs};
use core::fmt::Debug;
use hole::Hole;
use methods::Options;
use reads::Reasons;
pub(crate) use reads::{mark_method, mark_test};
pub(crate) use resume::Resumption;
use table::Table;
use trail::{Event, Trail};

/// Ends a linked list, and stands for an id that is not known.
const NONE: u32 = u32::MAX;
/// The frame of the goal's own steps.
const ROOT: u32 = 0;

/// Links the search for goals with `do:`. Only a domain that has one names it, so other games are without its code.
#[derive(Clone, Copy, Debug)]
pub struct Decomposer {
    make: fn() -> Box<dyn Linked>,
    /// The methods list every order that their steps may have.
    pub(super) is_exhaustive: bool,
}

impl Decomposer {
    /// The usual one.
    pub const LINKED: Self = Self { make: || Box::new(Decomposition::default()), is_exhaustive: true };
    /// For HDDL with unordered subtasks. It tries one order, so its failure is inconclusive.
    pub const WRITTEN_ORDER: Self = Self { is_exhaustive: false, ..Self::LINKED };

    pub(super) fn make(self) -> Box<dyn Linked> {
        (self.make)()
    }
}

/// What a searcher lends its decomposition.
pub(super) struct Lent<'a> {
    pub tables: Tables<'a>,
    pub game: &'a mut dyn Game,
    pub answers: &'a mut Answers,
    pub portfolio: &'a mut Portfolio,
    pub target: &'a Target,
    pub start: &'a [u64],
}

/// A [`Decomposition`] behind a table of functions.
pub(super) trait Linked:
    Debug + Weigh + Send + Sync + core::panic::UnwindSafe + core::panic::RefUnwindSafe
{
    fn run(&mut self, lent: Lent<'_>, script: TaskId, budget: u64) -> Progress;
    fn get(&self) -> &Decomposition;
    fn get_mut(&mut self) -> &mut Decomposition;
}

/// Where a method goes on, whatever the state.
#[derive(Clone, Copy, Debug, Default)]
struct Position {
    step: StepId,
    frame: u32,
    /// The last event. A shared frame begins a list of its own.
    trail: u32,
}

/// A state on the stack, and its id in the table if that has been looked up.
#[derive(Clone, Copy, Debug, Default)]
struct Held {
    offset: u32,
    id: u32,
}

/// What is left to try.
#[derive(Clone, Copy, Debug)]
enum Choice {
    Methods(Options),
    Pairs(Pairs),
    /// The steps of a resumed plan that have not begun.
    Continue(Position, Held),
}

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Fresh,
    Run(Position, Held),
    Backtrack,
    /// The portfolio is at work on the `achieve` at this position.
    Fill(Position, Held),
    /// A plan is found, and is read off the trail.
    Unwind,
    Over(Progress),
}

/// What one search has come to.
#[derive(Clone, Copy, Debug, Default)]
struct Record {
    stage: Stage,
    effort: u64,
    work: u64,
    /// The memory cannot reach the cap before this effort, since every byte that is stored costs an instruction.
    next_weighing: u64,
    /// The most choices and ranked bindings that were held at once, and the most bytes that a hole took.
    most_choices: usize,
    most_ranked: usize,
    hole_bytes: usize,
    /// How many more dead ends it takes until calls outside cycles are tabled too. Most searches end sooner.
    untabled: u32,
    /// An `achieve` has taken one plan of perhaps many, so that a failure proves nothing.
    has_committed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Decomposition {
    record: Record,
    /// The states on the present path, end to end up to `top`.
    states: List<u64>,
    top: usize,
    words: usize,
    /// Each with the top of the states when it was made.
    choices: List<(Choice, u32)>,
    /// Applicable bindings with their utilities. Each choice's best is its last.
    ranked: List<(f32, u32)>,
    frames: List<Frame>,
    table: Table,
    trail: Trail,
    hole: Hole,
    pub resumption: Resumption,
    pub reasons: Reasons,
}

weigh!(Decomposition: states, choices, ranked, frames, table, trail, hole, resumption, reasons);

/// What each step reads.
struct Context<'a, 'e> {
    engine: &'a mut Engine<'e>,
    hierarchy: &'a Hierarchy<'a>,
    target: &'a Target,
}

impl Linked for Decomposition {
    fn run(&mut self, mut lent: Lent<'_>, script: TaskId, budget: u64) -> Progress {
        let granted = self.record.work.saturating_add(budget);
        let end = granted.saturating_mul(UNIT);
        loop {
            match self.record.stage {
                Stage::Over(progress) => return progress,
                _ if self.record.effort >= end => {
                    self.record.work = granted;
                    return Progress::Paused;
                }
                Stage::Fill(at, state) => self.fill(&mut lent, at, state, granted),
                Stage::Fresh | Stage::Run(..) | Stage::Backtrack | Stage::Unwind => {
                    self.advance(&mut lent, script, end)
                }
            }
        }
    }

    fn get(&self) -> &Self {
        self
    }

    fn get_mut(&mut self) -> &mut Self {
        self
    }
}

impl Decomposition {
    /// Drops the last search.
    pub(super) fn reset(&mut self) {
        self.restart();
        self.resumption.path.clear();
        self.resumption.rivals.clear();
        self.resumption.running = None;
        self.reasons.are_wanted = false;
    }

    /// Has the same search begin again.
    pub(super) fn restart(&mut self) {
        self.record = Record::default();
    }

    pub(super) fn work(&self) -> u64 {
        self.record.work
    }

    fn has_plan(&self) -> bool {
        matches!(self.record.stage, Stage::Over(Progress::Found))
    }

    pub(super) fn best(&self) -> Steps<'_> {
        match self.has_plan() {
            true => Steps {
                operators: &self.trail.plan.operators,
                cost: self.trail.plan.cost,
                quality: Quality::Complete,
            },
            false => Steps::NONE,
        }
    }

    /// The plan with its methods, once there is one.
    pub fn outline(&self) -> &[Entry] {
        if self.has_plan() { &self.trail.outline } else { &[] }
    }

    fn begin(&mut self, context: &mut Context<'_, '_>, start: &[u64], script: TaskId, untabled: u32) {
        self.states.clear();
        self.choices.clear();
        self.ranked.clear();
        self.frames.clear();
        self.table.clear();
        self.trail.clear();
        self.reasons.clear(start.len());
        (self.top, self.words) = (0, start.len());
        (self.record.untabled, self.record.stage) = (untabled, Stage::Backtrack);
        self.frames.push(Frame::unshared(Position::default()));
        let start = self.hold(|_, state| state.copy_from_slice(start));
        match self.resumption.path.is_empty() {
            true => self.offer(context.hierarchy.methods_of(script), ROOT, NONE, start),
            false => self.seed(context, start),
        }
    }

    /// Takes steps until the effort is `end`, the search is over, or it needs the portfolio.
    fn advance(&mut self, lent: &mut Lent<'_>, script: TaskId, end: u64) {
        let hierarchy = &lent.tables.hierarchy();
        let engine = &mut Engine::new(lent.tables, lent.game, Some(lent.answers));
        engine.effort = self.record.effort;
        let context = &mut Context { engine, hierarchy, target: lent.target };
        if let Stage::Fresh = self.record.stage {
            self.begin(context, lent.start, script, lent.portfolio.settings.tuning.untabled);
        }
        let (mut stage, mut began) = (self.record.stage, self.record.effort);
        let mut stop = end.min(self.record.next_weighing);
        loop {
            if context.engine.effort >= stop {
                if context.engine.effort >= end {
                    break;
                }
                began = context.engine.effort;
                let Some(room) = self.room(lent.portfolio.settings.memory_cap) else {
                    stage = Stage::Over(Progress::OutOfMemory);
                    break;
                };
                self.record.next_weighing = began + 1 + room as u64 / 2;
                stop = end.min(self.record.next_weighing);
            }
            // The usual order of stages, so that most need no dispatch.
            if let Stage::Backtrack = stage {
                began = context.engine.effort;
                stage = self.backtrack(context);
            }
            while let Stage::Run(at, state) = stage
                && context.engine.effort < stop
            {
                began = context.engine.effort;
                stage = self.step(context, at, state);
            }
            if let Stage::Unwind = stage
                && context.engine.effort < stop
            {
                began = context.engine.effort;
                stage = self.trail.unwind(context.engine);
            }
            if let Stage::Fill(..) | Stage::Over(_) = stage {
                break;
            }
        }
        (self.record.stage, self.record.effort, self.record.work) =
            (stage, context.engine.effort, began / UNIT + 1);
    }

    /// The memory that it may hold, given that a vector doubles when it is full.
    fn demand(&self) -> usize {
        let Record { most_choices, most_ranked, .. } = self.record;
        let stored = size_of_val(&self.states[..])
            + most_choices.max(self.choices.len()) * size_of::<(Choice, u32)>()
            + most_ranked * size_of::<(f32, u32)>()
            + size_of_val(&self.frames[..])
            + self.table.stored(self.words)
            + self.trail.stored();
        // The rest is for one more step, and for the least that each vector takes.
        2 * stored + 128 * self.words + 4096
    }

    /// How many bytes are left under the cap. Ids have 32 bits, which is a cap too.
    fn room(&self, cap: usize) -> Option<usize> {
        cap.min(u32::MAX as usize).checked_sub(self.demand() + self.record.hole_bytes)
    }

    #[inline(always)]
    fn state(&self, state: Held) -> &[u64] {
        &self.states[state.offset as usize..][..self.words]
    }

    /// Puts a state on the stack. `write` sees the states below it.
    #[inline(always)]
    fn hold(&mut self, write: impl FnOnce(&[u64], &mut [u64])) -> Held {
        let offset = self.top;
        self.top += self.words;
        if self.states.len() < self.top {
            self.states.resize(self.top, 0);
        }
        let (below, state) = self.states[..self.top].split_at_mut(offset);
        write(below, state);
        Held { offset: offset as u32, id: NONE }
    }

    #[inline(always)]
    fn choose(&mut self, choice: Choice) {
        self.choices.push((choice, self.top as u32));
    }

    #[inline(always)]
    fn step(&mut self, context: &mut Context<'_, '_>, at: Position, state: Held) -> Stage {
        let next = Position { step: StepId(at.step.0 + 1), ..at };
        context.engine.effort += effort::decomposition::STEP;
        match context.hierarchy.step(at.step) {
            Step::Act(first, end) => self.act(context, first..end, next, state),
            Step::Call(task, recursion) => self.call(context, task, recursion, next, state),
            Step::TailCall(task, recursion) => self.tail_call(context, task, recursion, at, state),
            Step::Achieve(row) => self.achieve(context, row, at, state),
            Step::Check(literal) if literal.holds(self.state(state)) => Stage::Run(next, state),
            Step::Check(literal) => {
                self.reasons.literal(literal);
                self.fail()
            }
            Step::Return if at.frame != ROOT => self.answer(context.engine, at, state),
            Step::Return if context.engine.finish(context.target, self.state(state)).is_some() => {
                self.trail.begin_unwinding(at.trail);
                Stage::Unwind
            }
            Step::Return => {
                self.reasons.target(context.engine, context.target);
                self.fail()
            }
        }
    }

    #[inline(always)]
    fn act(
        &mut self,
        context: &mut Context<'_, '_>,
        rows: core::ops::Range<u32>,
        next: Position,
        state: Held,
    ) -> Stage {
        let Context { engine, target, .. } = context;
        let (before, words) = (self.state(state), self.words);
        engine.effort += (effort::decomposition::ACT_PER_ROW * rows.len()
            + effort::decomposition::ACT
            + effort::decomposition::ACT_PER_WORD * words) as u64;
        let Some(operator) =
            rows.clone().map(OperatorId).find(|operator| engine.applicable(*operator, before))
        else {
            self.reasons.blocked(engine, rows);
            return self.fail();
        };
        let cost = engine.cost(operator, before);
        self.reasons.taken(engine, operator, rows.len());
        let after =
            self.hold(|below, after| engine.apply(operator, &below[state.offset as usize..][..words], after));
        if engine.has_clock && self.is_overdue(engine, target, state, after) {
            return self.fail();
        }
        if !engine.keeps(&target.kept, self.state(after)) {
            self.reasons.kept(engine, &target.kept);
            return self.fail();
        }
        Stage::Run(
            Position { trail: self.trail.push(next.trail, Event::Action(operator, cost)), ..next },
            after,
        )
    }

    /// How much longer the plan may last. The first state on the stack is its start.
    fn time_left(&self, engine: &mut Engine<'_>, target: &Target, state: Held) -> Option<i64> {
        let (clock, start) = (engine.clock()?, &self.states[..self.words]);
        Some(engine.time_limits(target, start)[0] - clock.between(start, self.state(state)))
    }

    /// Whether a step between these states goes past that.
    #[inline(never)]
    fn is_overdue(&mut self, engine: &mut Engine<'_>, target: &Target, before: Held, after: Held) -> bool {
        let Some((clock, left)) = engine.clock().zip(self.time_left(engine, target, before)) else {
            return false;
        };
        let is_overdue = clock.between(self.state(before), self.state(after)) > left;
        if is_overdue {
            self.reasons.clock(clock);
        }
        is_overdue
    }

    /// A dead end.
    fn fail(&mut self) -> Stage {
        self.record.untabled = self.record.untabled.saturating_sub(1);
        self.trail.drop_unpinned();
        Stage::Backtrack
    }

    /// Takes up the latest choice.
    #[inline(always)]
    fn backtrack(&mut self, context: &mut Context<'_, '_>) -> Stage {
        let Some(&(choice, top)) = self.choices.last() else {
            return Stage::Over(if self.record.has_committed {
                Progress::Inconclusive
            } else {
                Progress::Impossible
            });
        };
        context.engine.effort += effort::decomposition::BACKTRACK;
        self.top = top as usize;
        match choice {
            Choice::Methods(options) => self.next_method(context, options),
            Choice::Pairs(pairs) => self.next_pair(context.engine, pairs),
            Choice::Continue(at, state) => {
                self.pop_choice();
                Stage::Run(at, state)
            }
        }
    }

    fn pop_choice(&mut self) {
        self.record.most_choices = self.record.most_choices.max(self.choices.len());
        self.choices.pop();
    }

    #[inline(always)]
    fn replace_choice(&mut self, choice: Choice) {
        self.choices.last_mut().into_iter().for_each(|last| last.0 = choice);
    }
}
