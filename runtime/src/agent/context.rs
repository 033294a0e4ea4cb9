//! All that an agent is lent for one thought.

use super::{Candidate, Inquiry, RawAim, Refuter, RelevantBits, Schema, Society, Stance, refill};
use crate::engine::{Engine, Game, Target};
use crate::lazy::Lazy;
use crate::level::Generations;
use crate::order::PartialOrder;
use crate::search::{Searcher, Settings};
use crate::simulator::Simulator;
use alloc::vec::Vec;
use bitplan_tables::{Expressions, FieldId, Goals, Input, Items, NodeId, OperatorId};
use core::cell::Cell;

pub(crate) struct Context<'a> {
    /// Its effort counts all that the thought does, but for searches and the simulator.
    pub engine: Engine<'a>,
    pub goals: Goals<'a>,
    pub schema: &'a Schema,
    /// The real state.
    pub state: &'a [u64],
    /// How often a hook's answer has been read.
    pub hook_reads: &'a Cell<u32>,
    pub scratch: &'a mut Scratch,
    pub searcher: &'a mut Searcher,
    pub inquiry: &'a mut Inquiry,
    pub settings: Settings,
    pub society: Option<&'a mut dyn Society>,
    pub mandate: Mandate,
}

/// What a thought may do.
#[derive(Clone, Copy)]
pub(crate) struct Mandate {
    /// The units of work that are left for searches. At zero, none begins or goes on.
    pub allowance: u64,
    /// By how much a search has overrun them.
    pub overrun: u64,
    /// How many of them have gone to searches that had run ahead of their turn.
    pub rehearsed: u64,
    /// It only sets a search up, to be run ahead of its turn.
    pub is_rehearsal: bool,
    /// It may spend them on a cheaper plan too.
    pub may_review: bool,
    /// In a crowd, the only jobs that count: the row of the one that it has or is awarded, and of one that it may bid for.
    pub own_jobs: [Option<u32>; 2],
    pub offer: Option<u32>,
    /// Open jobs are beyond it, so if it has nothing to do it is stuck.
    pub has_blocked_jobs: bool,
}

impl Mandate {
    pub const UNLIMITED: Self = Self {
        allowance: u64::MAX,
        overrun: 0,
        rehearsed: 0,
        is_rehearsal: false,
        may_review: true,
        own_jobs: [None; 2],
        offer: None,
        has_blocked_jobs: false,
    };
    pub const NONE: Self = Self { allowance: 0, may_review: false, ..Self::UNLIMITED };
}

/// The memory that an agent needs only while it thinks. The planner or the crowd holds it, so that agents stay small.
#[derive(Default)]
pub(crate) struct Scratch {
    pub ranking: Vec<Candidate>,
    /// If the plan that was found is too long for one look for needless steps, how many steps may start before the next.
    pub starts_to_pruning: u16,
    /// The goal in hand.
    pub target: Target,
    /// The rows of the better goals whose `keep:` binds it.
    pub kept: Vec<u32>,
    /// The bits that the choice of a goal has read.
    pub mask: Vec<u64>,
    pub spare_mask: Vec<u64>,
    /// The choice rests on a hook, or is otherwise to be made again at the next tick.
    pub is_volatile: bool,
    /// The state once the changes that others have claimed have happened.
    pub settled: Vec<u64>,
    /// The state that the running action will leave.
    pub projected: Vec<u64>,
    /// The supplies that a plan uses, once for each step.
    pub supplies: Vec<FieldId>,
    /// The plan that a search has just found.
    pub found: Vec<OperatorId>,
    pub relevant: RelevantBits,
    pub simulator: Simulator,
    pub order: Lazy<PartialOrder>,
    /// For a survey of jobs: one that minds only verbs, and one that minds claims and bans too.
    pub refuters: Lazy<[Refuter; 2]>,
}

impl Context<'_> {
    /// Does something that bears on the choice of a goal, which is volatile if that reads a hook.
    pub(super) fn choosing<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let before = self.hook_reads.get();
        let result = work(self);
        self.scratch.is_volatile |= self.hook_reads.get() != before;
        result
    }

    /// Makes a goal the scratch memory's target.
    pub(super) fn aim_at(&mut self, goal: &RawAim, generations: &Generations) {
        goal.aim(self.engine.tables, &self.goals, self.schema, generations, &mut self.scratch.target);
    }

    /// Fills in the scratch memory's settled state.
    pub fn settle(&mut self, stance: Stance) {
        refill(&mut self.scratch.settled, self.state);
        self.engine.effort += self.state.len() as u64 / 2;
        if let Some(society) = &self.society {
            society.settle(&mut self.engine, stance, &mut self.scratch.settled);
        }
    }

    /// Whether a condition reads a number to which a change is claimed. If not, it is the same in the settled state.
    pub fn reads_claimed_number(&mut self, condition: NodeId) -> bool {
        let Some(society) = &self.society else { return false };
        let mut is_claimed = false;
        self.engine.reads(condition, &mut |_, input| {
            is_claimed |= matches!(input, Input::Field(field) if society.is_claimed(field));
        });
        is_claimed
    }

    /// The instructions that have been spent outside searches since the last call.
    pub fn take_effort(&mut self) -> u64 {
        core::mem::take(&mut self.engine.effort) + core::mem::take(&mut self.scratch.simulator.effort)
    }
}

/// What hooks have said in one thought.
#[derive(Default)]
pub(crate) struct HookAnswers {
    /// For each call, the thought in which it was last asked, and its answer.
    calls: Vec<(u32, u32)>,
    thought: u32,
    /// Each call of this thought, in the order in which they were asked.
    pub asked: Vec<HookAnswer>,
}

/// What the game has said to one call.
#[derive(Clone, Copy)]
pub(crate) struct HookAnswer {
    call: u32,
    kind: HookKind,
    bits: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum HookKind {
    Condition,
    Cost,
    Utility,
}

impl HookAnswer {
    /// Asks the game again, and says whether it gives the same answer.
    pub fn still_holds(&self, expressions: &Expressions<'_>, game: &mut dyn Game) -> bool {
        let mut arguments = expressions.calls.get(self.call);
        let hook = arguments.next().unwrap_or(0);
        let bits = match self.kind {
            HookKind::Condition => game.condition(hook, arguments).into(),
            HookKind::Cost => game.cost(hook, arguments),
            HookKind::Utility => game.utility(hook, arguments).to_bits(),
        };
        bits == self.bits
    }
}

/// A game that is asked each question once in a thought. Whatever reads no answer is decided by the state alone.
pub(crate) struct TrackedGame<'a> {
    game: &'a mut dyn Game,
    answers: &'a mut HookAnswers,
    reads: &'a Cell<u32>,
    /// The game's latest answer.
    latest: (HookKind, u32),
}

impl<'a> TrackedGame<'a> {
    pub fn new(game: &'a mut dyn Game, answers: &'a mut HookAnswers, reads: &'a Cell<u32>) -> Self {
        answers.thought = answers.thought.checked_add(1).unwrap_or_else(|| {
            answers.calls.clear();
            1
        });
        answers.asked.clear();
        Self { game, answers, reads, latest: (HookKind::Cost, 0) }
    }
}

impl Game for TrackedGame<'_> {
    fn condition(&mut self, hook: u32, arguments: Items<'_>) -> bool {
        let answer = self.game.condition(hook, arguments);
        self.latest = (HookKind::Condition, answer.into());
        answer
    }

    fn cost(&mut self, hook: u32, arguments: Items<'_>) -> u32 {
        let answer = self.game.cost(hook, arguments);
        self.latest = (HookKind::Cost, answer);
        answer
    }

    fn utility(&mut self, hook: u32, arguments: Items<'_>) -> f32 {
        let answer = self.game.utility(hook, arguments);
        self.latest = (HookKind::Utility, answer.to_bits());
        answer
    }

    fn recall(&mut self, call: u32) -> Option<u32> {
        self.reads.set(self.reads.get().wrapping_add(1));
        let (thought, answer) = *self.answers.calls.get(call as usize)?;
        (thought == self.answers.thought).then_some(answer)
    }

    fn keep(&mut self, call: u32, answer: u32) {
        let HookAnswers { calls, thought, asked } = self.answers;
        calls.resize(calls.len().max(call as usize + 1), (0, 0));
        calls[call as usize] = (*thought, answer);
        let (kind, bits) = self.latest;
        asked.push(HookAnswer { call, kind, bits });
    }
}

/// Stands in for the game where nothing asks a hook.
pub(crate) struct NoHooks;

impl Game for NoHooks {
    fn condition(&mut self, _: u32, _: Items<'_>) -> bool {
        true
    }

    fn cost(&mut self, _: u32, _: Items<'_>) -> u32 {
        1
    }

    fn utility(&mut self, _: u32, _: Items<'_>) -> f32 {
        0.0
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(enum HookKind: Condition, Cost, Utility);
    image!(HookAnswer: call, kind, bits);
}
