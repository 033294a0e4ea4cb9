//! The edits of a crowd's level, on their way to taking effect.

use super::Draft;
use super::grounding::RawGrounding;
use crate::crowd::{Games, RawCrowd, Regrounding};
use crate::level::Storage;
use crate::typed::Error;
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::model::{FactId, ObjectId, Value};
use core::any::Any;

/// A shared fact, and the value that an edit gives it.
pub(crate) type Setting = (FactId, Vec<ObjectId>, Value);

#[derive(Default)]
pub(crate) struct Edits {
    /// The draft that is being ground.
    current: Option<(Edit, RawGrounding)>,
    /// That draft with the edits that have been made since.
    next: Option<Edit>,
    /// Why the last grounding failed.
    pub error: Option<Error>,
}

struct Edit {
    draft: Draft,
    /// Everybody keeps their values in the new level, so these are set after the move.
    settings: Vec<Setting>,
}

/// The state that the next level starts in. Its own facts are as this one starts, and are nobody's.
fn starting_state(crowd: &RawCrowd) -> Vec<u64> {
    let (shared, own_mask) = (crowd.beliefs.shared(), crowd.beliefs.own_mask());
    let initial = crowd.level.tables().facts().initial_state();
    initial.zip(shared).zip(own_mask).map(|((initial, shared), own)| initial & own | shared & !own).collect()
}

impl Edits {
    pub fn of(crowd: &RawCrowd) -> Option<&Self> {
        (crowd.regrounding.as_deref()? as &dyn Any).downcast_ref()
    }

    /// A draft of the crowd's level with all its edits so far. `None` if there are none.
    pub fn draft(crowd: &RawCrowd) -> Option<Draft> {
        let Self { current, next, .. } = Self::of(crowd)?;
        next.as_ref().map(|next| next.draft.clone()).or_else(|| Some(current.as_ref()?.0.draft.successor()))
    }

    /// A draft of the crowd's level as it is.
    pub fn blank(crowd: &RawCrowd) -> Draft {
        let tables = crowd.level.tables();
        Draft::new(tables.domain(), tables.problem(), Some((crowd.level.clone(), starting_state(crowd))))
    }

    #[cfg(feature = "serde")]
    pub fn settings(&self) -> impl Iterator<Item = &Setting> {
        self.current.iter().map(|(edit, _)| edit).chain(&self.next).flat_map(|edit| &edit.settings)
    }

    /// Makes this the draft to ground next. Without `settings`, they are the shared facts that it has set.
    pub fn submit(crowd: &mut RawCrowd, mut draft: Draft, settings: Option<Vec<Setting>>) {
        draft.is_lenient = true;
        let objects = crowd.level.tables().names().objects().map(|(object, _)| object);
        let removed: Vec<u32> = objects
            .filter(|object| !draft.has(ObjectId(*object)) && !crowd.ledger.is_removed(*object))
            .collect();
        if !removed.is_empty() {
            crowd.doom(&removed);
        }
        let settings = settings.unwrap_or_else(|| {
            let shared = draft.new_values().filter(|((fact, _), _)| draft.domain.facts[fact.index()].shared);
            shared.map(|((fact, arguments), value)| (*fact, arguments.clone(), value)).collect()
        });
        let regrounding = crowd.regrounding.get_or_insert_with(|| Box::new(Self::default()));
        if let Some(edits) = (&mut **regrounding as &mut dyn Any).downcast_mut::<Self>() {
            edits.next = Some(Edit { draft, settings });
            edits.error = None;
        }
        crowd.begin_grounding();
    }

    fn arrive(crowd: &mut RawCrowd, level: &Storage, settings: &[Setting], games: &mut dyn Games) {
        let facts = level.tables().facts();
        let mut shared = level
            .carry_over(&crowd.level, &starting_state(crowd))
            .unwrap_or_else(|_| facts.initial_state().collect());
        for (fact, arguments, value) in settings {
            // Its object may have been removed again.
            _ = facts.set(facts.slot(*fact, arguments), *value, &mut shared);
        }
        crowd.move_to(level, &shared, games);
    }
}

impl Regrounding for Edits {
    fn advance(&mut self, crowd: &mut RawCrowd, units: u64, games: &mut dyn Games) -> bool {
        if self.current.is_none() {
            self.current = self.next.take().map(|mut edit| {
                edit.draft.rebase(&crowd.level, starting_state(crowd));
                let grounding = RawGrounding::new(edit.draft.clone());
                (edit, grounding)
            });
        }
        let Some((edit, grounding)) = &mut self.current else { return false };
        match grounding.resume(units) {
            None => return true,
            Some(Ok(level)) => Self::arrive(crowd, &level, &edit.settings, games),
            Some(Err(error)) => {
                self.error = Some(error);
                self.next = None;
            }
        }
        self.current = None;
        self.next.is_some()
    }
}
