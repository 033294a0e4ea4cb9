//! How the search came to where it is: lists of events, linked backwards, that share their beginnings.

use super::{Entry, NONE, Place, Stage};
use crate::effort;
use crate::engine::Engine;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::Progress;
use crate::search::path::Path;
use bitplan_tables::{MethodId, OperatorId};

#[derive(Clone, Copy, Debug)]
pub(super) enum Event {
    Method(MethodId),
    Resumed(Place),
    /// With its cost.
    Action(OperatorId, u32),
    Achieved,
    /// All the events up to this one, which are those of a call or a hole.
    Part(u32),
}

#[derive(Debug, Default)]
pub(super) struct Trail {
    /// Each with the one before it.
    events: List<(u32, Event)>,
    /// Choices and the table refer to no event from here on.
    pinned: usize,
    most_events: usize,
    /// While unwinding: the next event, and those that go on once its list ends.
    next: u32,
    pending: List<u32>,
    most_pending: usize,
    pub outline: List<Entry>,
    pub plan: Path,
}

weigh!(Trail: events, pending, outline, plan);

impl Trail {
    pub fn clear(&mut self) {
        self.events.clear();
        self.pending.clear();
        self.outline.clear();
        self.plan.clear();
        (self.pinned, self.most_events, self.most_pending) = (0, 0, 0);
    }

    /// The bytes that this search has put in it.
    pub fn stored(&self) -> usize {
        self.most_events.max(self.events.len()) * size_of::<(u32, Event)>()
            + self.most_pending * size_of::<u32>()
            + size_of_val(&self.outline[..])
            + size_of_val(&self.plan.operators[..])
    }

    #[inline(always)]
    pub fn push(&mut self, previous: u32, event: Event) -> u32 {
        self.events.push((previous, event));
        self.events.len() as u32 - 1
    }

    /// Keeps the events so far for the rest of the search.
    #[inline(always)]
    pub fn pin(&mut self) {
        self.pinned = self.events.len();
    }

    pub fn drop_unpinned(&mut self) {
        self.most_events = self.most_events.max(self.events.len());
        self.events.truncate(self.pinned);
    }

    pub fn begin_unwinding(&mut self, last: u32) {
        self.next = last;
    }

    /// Writes out a few events. Parts can be shared, so a plan may be far longer than the trail.
    pub fn unwind(&mut self, engine: &mut Engine<'_>) -> Stage {
        for _ in 0..16 {
            engine.effort += effort::decomposition::UNWIND_EVENT;
            if self.next == NONE {
                let Some(next) = self.pending.pop() else {
                    self.outline.reverse();
                    self.plan.operators.reverse();
                    return Stage::Over(Progress::Found);
                };
                self.next = next;
            }
            let (previous, event) = self.events[self.next as usize];
            self.next = previous;
            match event {
                Event::Method(method) => self.outline.push(Entry::Method(method)),
                Event::Resumed(place) => self.outline.push(Entry::Resumed(place)),
                Event::Achieved => self.outline.push(Entry::Achieved),
                Event::Action(operator, cost) => {
                    self.outline.push(Entry::Action(operator));
                    self.plan.push(operator, cost);
                }
                Event::Part(last) => {
                    self.pending.extend((previous != NONE).then_some(previous));
                    (self.next, self.most_pending) = (last, self.most_pending.max(self.pending.len()));
                }
            }
        }
        Stage::Unwind
    }
}
