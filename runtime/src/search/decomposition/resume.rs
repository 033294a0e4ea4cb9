//! Goes on with a plan that is under way, as if the search that found it had never stopped.

use super::{Choice, Context, Decomposition, Entry, Event, Frame, Held, NONE, Place, Position};
use crate::effort;
use crate::engine::memory::weigh;
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Step, StepId};
use core::ops::Range;

/// The methods that have begun and not ended. The search tries, in this order:
///
/// 1. The rivals.
/// 2. The steps that are left.
/// 3. Each task from its beginning, the innermost first.
#[derive(Debug, Default)]
pub(crate) struct Resumption {
    /// From the goal inward. The last is at its next step, and each other at the call of the one after it.
    pub path: Vec<Place>,
    /// Methods that may take the place of one of those, each with its depth.
    pub rivals: Vec<(u32, Range<u32>)>,
    /// The action that has begun at that step, and the state in which it will end.
    pub running: Option<OperatorId>,
    pub projected: Vec<u64>,
}

weigh!(Resumption: path, rivals, projected);

impl Decomposition {
    /// Each method of the path runs in the frame whose number is its depth. The latest choice is tried first.
    pub(super) fn seed(&mut self, context: &mut Context<'_, '_>, start: Held) {
        let (resumption, hierarchy) = (core::mem::take(&mut self.resumption), context.hierarchy);
        // The first events are those of the path.
        let (path, before) = (&resumption.path, |frame: u32| frame.checked_sub(1).unwrap_or(NONE));
        for (place, frame) in path.iter().zip(0..) {
            let at = Position {
                step: place.step,
                frame,
                trail: self.trail.push(before(frame), Event::Resumed(*place)),
            };
            self.offer(hierarchy.methods_of(hierarchy.owner(place.method)), frame, before(frame), start);
            self.reasons.rejected(context, hierarchy.written_before(place.method));
            let next = Position { step: StepId(at.step.0 + 1), ..at };
            match (path.get(frame as usize + 1), resumption.running) {
                (Some(_), _) => self.frames.push(Frame::unshared(next)),
                (None, None) => self.choose(Choice::Continue(at, start)),
                (None, Some(operator)) => {
                    let after = if let Step::Achieve(_) = hierarchy.step(at.step) { at } else { next };
                    let trail = self.trail.push(at.trail, Event::Action(operator, 0));
                    let projected = self.hold(|_, state| state.copy_from_slice(&resumption.projected));
                    self.trail.pin();
                    self.choose(Choice::Continue(Position { trail, ..after }, projected));
                }
            }
        }
        for (frame, methods) in resumption.rivals.iter().rev() {
            self.offer(methods.clone(), *frame, before(*frame), start);
        }
        context.engine.effort += (effort::decomposition::RESUME_PLACE
            + effort::decomposition::RESUME_PLACE_PER_WORD * self.words as u64)
            * (path.len() + resumption.rivals.len()) as u64;
        self.resumption = resumption;
    }

    /// Whether the plan that was found begins with the running action, and takes that to end as projected.
    pub fn keeps_action(&self) -> bool {
        let innermost = self.resumption.path.len().checked_sub(1).and_then(|last| self.outline().get(last));
        self.resumption.running.is_some() && matches!(innermost, Some(Entry::Resumed(_)))
    }
}
