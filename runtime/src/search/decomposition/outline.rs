//! A plan with the methods that it came of, and the way through it.

use super::reads::{mark_method, mark_test};
use crate::effort;
use crate::engine::Engine;
use alloc::vec::Vec;
use bitplan_tables::{Hierarchy, Literal, MethodId, OperatorId, Step, StepId};

/// A method that has begun, and the step that it is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The method.
    pub method: MethodId,
    /// One of its steps, or its end.
    pub step: StepId,
}

/// An outline lists a decomposition in preorder. The methods' steps say what shape the tree has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A task begins, by this method.
    Method(MethodId),
    /// A task had begun before the search, and goes on from here.
    Resumed(Place),
    /// An action, written or found.
    Action(OperatorId),
    /// An `achieve` has had all its actions.
    Achieved,
}

/// What a [`Walk`] comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// A method, which is now the last of the path. It says whether the method had begun before.
    Enter(MethodId, bool),
    /// An action. The path is at its step, which may be an `achieve`.
    Action(OperatorId),
    /// The end of an `achieve` of this row of the goals.
    Achieved(u32),
    /// The end of a method, which has left the path.
    Leave(MethodId),
}

/// A way through an outline.
#[derive(Clone, Debug, Default)]
pub struct Walk {
    /// The methods that are open, from the goal inward.
    pub path: Vec<Place>,
    /// The next entry.
    next: usize,
    /// The last place's step was visited, and is done.
    is_done: bool,
}

impl Walk {
    /// Goes back to the beginning, and keeps the memory.
    pub fn rewind(&mut self) {
        self.path.clear();
        (self.next, self.is_done) = (0, false);
    }

    /// Stands where another does, and keeps the memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.path.clone_from(&other.path);
        (self.next, self.is_done) = (other.next, other.is_done);
    }

    /// Moves the last place past what is done, and gives its step.
    pub fn settle(&mut self, hierarchy: &Hierarchy<'_>) -> Option<Step> {
        let place = self.path.last_mut()?;
        place.step.0 += u32::from(core::mem::take(&mut self.is_done));
        while let Step::Check(_) = hierarchy.step(place.step) {
            place.step.0 += 1;
        }
        Some(hierarchy.step(place.step))
    }

    /// The entry that has yet to be visited.
    pub fn upcoming(&self, outline: &[Entry]) -> Option<Entry> {
        outline.get(self.next).copied()
    }

    /// Goes to the end, and adds what the methods and holes on the way test. Says whether any asks a hook.
    pub(crate) fn mark_reads(
        &mut self,
        engine: &mut Engine<'_>,
        outline: &[Entry],
        mask: &mut [u64],
    ) -> bool {
        let (hierarchy, goals, mut asks) = (engine.tables.hierarchy(), engine.tables.goals(), false);
        while let Some(visit) = self.next(&hierarchy, outline) {
            engine.effort += effort::decomposition::MARK_ENTRY;
            asks |= match visit {
                Visit::Enter(method, false) => mark_method(engine, method, mask),
                Visit::Achieved(row) => {
                    mark_test(engine, goals.literals.get(row).map(Literal), goals.condition.get(row), mask)
                }
                Visit::Enter(_, true) | Visit::Action(_) | Visit::Leave(_) => false,
            };
        }
        asks
    }

    /// The next visit, or `None` after the last.
    pub fn next(&mut self, hierarchy: &Hierarchy<'_>, outline: &[Entry]) -> Option<Visit> {
        let step = self.settle(hierarchy);
        if step == Some(Step::Return) {
            self.is_done = true;
            return self.path.pop().map(|place| Visit::Leave(place.method));
        }
        let entry = self.upcoming(outline)?;
        self.next += 1;
        let hole = if let Some(Step::Achieve(row)) = step { Some(row) } else { None };
        Some(match entry {
            Entry::Method(method) => {
                self.path.push(Place { method, step: hierarchy.method(method).first_step });
                Visit::Enter(method, false)
            }
            Entry::Resumed(place) => {
                self.path.push(place);
                Visit::Enter(place.method, true)
            }
            Entry::Action(operator) => {
                self.is_done = hole.is_none();
                Visit::Action(operator)
            }
            Entry::Achieved => {
                self.is_done = true;
                Visit::Achieved(hole?)
            }
        })
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader, image};

    image!(Place: method, step);
    image!(Walk: path, next, is_done);

    impl Image for Entry {
        fn write(&self, image: &mut Vec<u32>) {
            image.extend(match *self {
                Self::Method(method) => [0, method.0, 0],
                Self::Resumed(place) => [1, place.method.0, place.step.0],
                Self::Action(operator) => [2, operator.0, 0],
                Self::Achieved => [3, 0, 0],
            });
        }

        fn read(image: &mut Reader<'_>) -> Option<Self> {
            Some(match Image::read(image)? {
                (0u32, method, _) => Self::Method(MethodId(method)),
                (1, method, step) => Self::Resumed(Place { method: MethodId(method), step: StepId(step) }),
                (2, operator, _) => Self::Action(OperatorId(operator)),
                _ => Self::Achieved,
            })
        }
    }
}
