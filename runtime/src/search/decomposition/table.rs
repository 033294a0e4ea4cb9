//! What a decomposition has met before: states, calls, and the states in which calls have ended.

use super::{NONE, Position};
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::registry::{Arrival, Registry};
use bitplan_tables::{StepId, TaskId};

/// What can be met in a state.
#[derive(Clone, Copy)]
pub(super) enum Key {
    /// A call of this task. Its value is the latest shared frame.
    Call(TaskId),
    /// A call that goes on at this step of this frame.
    Step(StepId, u32),
    /// A call of this task that ends this frame.
    TailCall(TaskId, u32),
    /// An end of this shared frame.
    Answer(u32),
    /// An `achieve` of this row. Its value is an answer, or `NO_PLAN`.
    Hole(u32),
}

/// A frame on which callers can wait.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shared {
    pub task: TaskId,
    pub state: u32,
    pub is_exhausted: bool,
    /// The first and the last of each list.
    pub waiters: [u32; 2],
    pub answers: [u32; 2],
}

impl Shared {
    pub fn new(task: TaskId, state: u32) -> Self {
        Self { task, state, is_exhausted: false, waiters: [NONE; 2], answers: [NONE; 2] }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    pub position: Position,
    pub next: u32,
}

/// A state in which a call or a hole ends, and the way there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub state: u32,
    pub trail: u32,
    pub next: u32,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    states: Registry,
    /// A key and a state's id as two words. An entry's `parent` is its value.
    keys: Registry,
    all_bits: List<u64>,
    pub shared: List<Shared>,
    pub waiters: List<Waiter>,
    pub answers: List<Answer>,
}

weigh!(Table: states, keys, all_bits, shared, waiters, answers);

impl Table {
    pub fn clear(&mut self) {
        self.states.clear();
        self.keys.clear();
        self.shared.clear();
        self.waiters.clear();
        self.answers.clear();
    }

    /// The bytes that this search has put in it.
    pub fn stored(&self, words: usize) -> usize {
        self.states.len() * Registry::entry_bytes(words)
            + self.keys.len() * Registry::entry_bytes(2)
            + size_of_val(&self.shared[..])
            + size_of_val(&self.waiters[..])
            + size_of_val(&self.answers[..])
    }

    pub fn intern(&mut self, state: &[u64]) -> u32 {
        if self.states.len() > 0 {
            return self.states.insert(state, Arrival::default()).0;
        }
        self.all_bits.reset(state.len(), u64::MAX);
        self.states.begin(state, &self.all_bits);
        self.keys.begin(&[u64::MAX; 2], &[u64::MAX; 2]);
        0
    }

    pub fn state(&self, id: u32) -> &[u64] {
        self.states.state(id)
    }

    fn insert(&mut self, key: Key, state: u32) -> (u32, bool) {
        let [kind, a, b] = match key {
            Key::Call(task) => [0, task.0, 0],
            Key::Step(step, frame) => [1, step.0, frame],
            Key::TailCall(task, frame) => [2, task.0, frame],
            Key::Answer(shared) => [3, shared, 0],
            Key::Hole(row) => [4, row, 0],
        };
        let words = [u64::from(kind) << 32 | u64::from(a), u64::from(b) << 32 | u64::from(state)];
        self.keys.insert(&words, Arrival { parent: NONE, ..Arrival::default() })
    }

    /// Notes that it has been met, and says whether that is news.
    pub fn is_new(&mut self, key: Key, state: u32) -> bool {
        self.insert(key, state).1
    }

    /// A slot for [`set`](Self::set), and the value in it.
    pub fn find(&mut self, key: Key, state: u32) -> (u32, Option<u32>) {
        let (slot, _) = self.insert(key, state);
        (slot, Some(self.keys.arrival(slot).parent).filter(|value| *value != NONE))
    }

    pub fn set(&mut self, slot: u32, value: u32) {
        self.keys.arrival(slot).parent = value;
    }

    pub fn add_waiter(&mut self, shared: u32, position: Position) -> u32 {
        let id = self.waiters.len() as u32;
        self.waiters.push(Waiter { position, next: NONE });
        if let Some(last) = append(&mut self.shared[shared as usize].waiters, id) {
            self.waiters[last].next = id;
        }
        id
    }

    pub fn add_answer(&mut self, shared: u32, state: u32, trail: u32) -> u32 {
        let id = self.answers.len() as u32;
        self.answers.push(Answer { state, trail, next: NONE });
        if let Some(last) = append(&mut self.shared[shared as usize].answers, id) {
            self.answers[last].next = id;
        }
        id
    }
}

/// Makes `id` the last of a list, and gives the item that is to link to it.
fn append([first, last]: &mut [u32; 2], id: u32) -> Option<usize> {
    *first = id.min(*first);
    Some(core::mem::replace(last, id)).filter(|last| *last != NONE).map(|last| last as usize)
}
