//! Calls of tasks, and their ends.

use super::table::{Answer, Key, Shared, Waiter};
use super::{Choice, Context, Decomposition, Event, Held, NONE, Position, Stage};
use crate::effort;
use crate::engine::Engine;
use bitplan_tables::{Recursion, TaskId};

/// One call of a task.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// Where the first caller goes on.
    caller: Position,
    /// Its entry in the table, if other callers can wait on it.
    shared: u32,
}

impl Frame {
    pub fn unshared(caller: Position) -> Self {
        Self { caller, shared: NONE }
    }
}

/// A new waiter with each answer that a frame had, or a new answer with each waiter that it had.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pairs {
    waiter: u32,
    answer: u32,
    is_new_waiter: bool,
    last: u32,
}

impl Decomposition {
    pub(super) fn intern(&mut self, engine: &mut Engine<'_>, state: Held) -> Held {
        if state.id != NONE {
            return state;
        }
        engine.effort +=
            effort::decomposition::INTERN + effort::decomposition::INTERN_PER_WORD * self.words as u64;
        Held { id: self.table.intern(&self.states[state.offset as usize..][..self.words]), ..state }
    }

    /// Puts a state of the table on the stack.
    pub(super) fn recall(&mut self, engine: &mut Engine<'_>, id: u32) -> Held {
        engine.effort +=
            effort::decomposition::RECALL + effort::decomposition::RECALL_PER_WORD * self.words as u64;
        let offset = self.hold(|_, _| {}).offset;
        self.states[offset as usize..][..self.words].copy_from_slice(self.table.state(id));
        Held { offset, id }
    }

    #[inline(always)]
    fn is_tabled(&self, recursion: Recursion) -> bool {
        recursion != Recursion::None || self.record.untabled == 0
    }

    #[inline(always)]
    pub(super) fn call(
        &mut self,
        context: &mut Context<'_, '_>,
        task: TaskId,
        recursion: Recursion,
        caller: Position,
        state: Held,
    ) -> Stage {
        context.engine.effort += effort::decomposition::CALL;
        if self.is_tabled(recursion) {
            return self.tabled_call(context, task, recursion, caller, state);
        }
        self.open(context, task, Frame::unshared(caller), caller.trail, state)
    }

    #[inline(always)]
    fn open(
        &mut self,
        context: &Context<'_, '_>,
        task: TaskId,
        frame: Frame,
        trail: u32,
        state: Held,
    ) -> Stage {
        self.frames.push(frame);
        self.offer(context.hierarchy.methods_of(task), self.frames.len() as u32 - 1, trail, state);
        Stage::Backtrack
    }

    fn tabled_call(
        &mut self,
        context: &mut Context<'_, '_>,
        task: TaskId,
        recursion: Recursion,
        caller: Position,
        state: Held,
    ) -> Stage {
        let state = self.intern(context.engine, state);
        context.engine.effort += effort::decomposition::TABLED_CALL;
        if !self.table.is_new(Key::Step(caller.step, caller.frame), state.id) {
            return self.fail();
        }
        let (slot, known) = self.table.find(Key::Call(task), state.id);
        // Waiting on a frame that has methods left would try those after its caller's later steps, and not in the order
        // written. Only a cycle has to wait.
        let can_wait =
            |shared: &u32| recursion == Recursion::Within || self.table.shared[*shared as usize].is_exhausted;
        let Some(shared) = known.filter(can_wait) else {
            let shared = self.table.shared.len() as u32;
            self.table.shared.push(Shared::new(task, state.id));
            self.table.set(slot, shared);
            return self.open(context, task, Frame { caller, shared }, NONE, state);
        };
        self.trail.pin();
        let waiter = self.table.add_waiter(shared, caller);
        let [answer, last] = self.table.shared[shared as usize].answers;
        if answer != NONE {
            self.choose(Choice::Pairs(Pairs { waiter, answer, is_new_waiter: true, last }));
        }
        Stage::Backtrack
    }

    #[inline(always)]
    pub(super) fn tail_call(
        &mut self,
        context: &mut Context<'_, '_>,
        task: TaskId,
        recursion: Recursion,
        at: Position,
        mut state: Held,
    ) -> Stage {
        context.engine.effort += effort::decomposition::TAIL_CALL;
        if self.is_tabled(recursion) {
            state = self.intern(context.engine, state);
            context.engine.effort += effort::decomposition::TABLED_TAIL_CALL;
            let own = self.table.shared.get(self.frames[at.frame as usize].shared as usize);
            if own.is_some_and(|own| (own.task, own.state) == (task, state.id))
                || !self.table.is_new(Key::TailCall(task, at.frame), state.id)
            {
                return self.fail();
            }
        }
        self.offer(context.hierarchy.methods_of(task), at.frame, at.trail, state);
        Stage::Backtrack
    }

    /// Notes that every method of a frame has been tried.
    pub(super) fn exhaust(&mut self, frame: u32) {
        if let Some(shared) = self.table.shared.get_mut(self.frames[frame as usize].shared as usize) {
            shared.is_exhausted = true;
        }
    }

    /// A frame has come to an end in `state`. Its first caller goes on at once, and those that wait later.
    #[inline(always)]
    pub(super) fn answer(&mut self, engine: &mut Engine<'_>, at: Position, state: Held) -> Stage {
        match self.frames[at.frame as usize] {
            Frame { caller, shared: NONE } => Stage::Run(Position { trail: at.trail, ..caller }, state),
            frame => self.shared_answer(engine, frame, at.trail, state),
        }
    }

    fn shared_answer(
        &mut self,
        engine: &mut Engine<'_>,
        Frame { caller, shared }: Frame,
        trail: u32,
        state: Held,
    ) -> Stage {
        let state = self.intern(engine, state);
        engine.effort += effort::decomposition::SHARED_ANSWER;
        if !self.table.is_new(Key::Answer(shared), state.id) {
            return self.fail();
        }
        self.trail.pin();
        let answer = self.table.add_answer(shared, state.id, trail);
        let [waiter, last] = self.table.shared[shared as usize].waiters;
        if waiter != NONE {
            self.choose(Choice::Pairs(Pairs { waiter, answer, is_new_waiter: false, last }));
        }
        Stage::Run(Position { trail: self.trail.push(caller.trail, Event::Part(trail)), ..caller }, state)
    }

    pub(super) fn next_pair(&mut self, engine: &mut Engine<'_>, pairs: Pairs) -> Stage {
        let Waiter { position, next: next_waiter } = self.table.waiters[pairs.waiter as usize];
        let Answer { state, trail, next: next_answer } = self.table.answers[pairs.answer as usize];
        match pairs.is_new_waiter {
            true if pairs.answer != pairs.last => {
                self.replace_choice(Choice::Pairs(Pairs { answer: next_answer, ..pairs }))
            }
            false if pairs.waiter != pairs.last => {
                self.replace_choice(Choice::Pairs(Pairs { waiter: next_waiter, ..pairs }))
            }
            _ => self.pop_choice(),
        }
        let trail = self.trail.push(position.trail, Event::Part(trail));
        Stage::Run(Position { trail, ..position }, self.recall(engine, state))
    }
}
