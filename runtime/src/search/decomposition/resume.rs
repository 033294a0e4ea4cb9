//! Goes on with a plan that is under way, as if the search that found it had never stopped.

use super::{Choice, Decomposition, Event, Frame, Held, NONE, Place, Position};
use crate::search::scratch::weigh;
use alloc::vec::Vec;
use bitplan_tables::{Hierarchy, MethodId, StepId};

/// The methods that have begun and not ended. The search tries, in this order:
///
/// 1. If there is a present state: the methods written before each of these, the outermost first.
/// 2. The steps that are left.
/// 3. Each task from its beginning, the innermost first.
#[derive(Debug, Default)]
pub(super) struct Resumption {
    /// From the goal inward. The last is at its next step, and each other at the call of the one after it.
    pub path: Vec<Place>,
    /// Where an earlier method would start. The search's own start may be after the running action.
    pub present: Vec<u64>,
}

weigh!(Resumption: path, present);

impl Decomposition {
    /// Each method of the path runs in the frame whose number is its depth. The latest choice is tried first.
    pub(super) fn seed(&mut self, hierarchy: &Hierarchy<'_>, start: Held) {
        let resumption = core::mem::take(&mut self.resumption);
        let Resumption { path, present } = &resumption;
        for (place, frame) in path.iter().zip(0..) {
            let at =
                Position { step: place.step, frame, trail: self.trail.push(NONE, Event::Resumed(*place)) };
            self.offer(hierarchy.methods_of(hierarchy.owner(place.method)), frame, NONE, start);
            match path.get(frame as usize + 1) {
                Some(_) => self.frames.push(Frame::unshared(Position { step: StepId(at.step.0 + 1), ..at })),
                None => self.choose(Choice::Continue(at, start)),
            }
        }
        if !present.is_empty() {
            let present = self.hold(|_, state| state.copy_from_slice(present));
            self.record.is_early = true;
            for (frame, place) in path.iter().enumerate().rev() {
                // A task that has come round to itself is judged by its latest round.
                let task = hierarchy.owner(place.method);
                if path[frame + 1..].iter().all(|inner| hierarchy.owner(inner.method) != task) {
                    let mut earlier = hierarchy.methods_of(task);
                    let is_chosen = |id: &u32| hierarchy.method(MethodId(*id)).bindings_end > place.method.0;
                    earlier.end = earlier.clone().find(is_chosen).unwrap_or(earlier.start);
                    self.offer(earlier, frame as u32, NONE, present);
                }
            }
        }
        self.resumption = resumption;
    }
}
