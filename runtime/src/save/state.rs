//! A state by name.

use super::envelope::{Envelope, record};
use super::names::{Resolved, Resolver, Setting};
use super::{LostKind, Restored};
use crate::{Domain, Level, State};
use alloc::{string::String, vec::Vec};
use serde::{Deserialize, Serialize};

/// A [`State`] in the form that is written and read. Deserializing refuses a damaged one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavedState(#[serde(deserialize_with = "Envelope::open")] Envelope<StateRecord>);

record! {
    StateRecord {
        level: String,
        facts: Vec<Setting>,
    }
}

impl SavedState {
    /// The name of the level that it was made in.
    pub fn level_name(&self) -> &str {
        &self.0.contents.level
    }
}

impl<D: Domain> State<D> {
    /// Every fact that has bits, by name. It needs the feature `serde`.
    pub fn save(&self) -> SavedState {
        let facts = self.facts().map(|fact| Setting::new(self.level.tables(), fact)).collect();
        SavedState(Envelope::seal(StateRecord { level: self.level.name().into(), facts }))
    }

    /// The saved state in `level`. Facts that the save lacks are as the level starts.
    /// It needs the feature `serde`.
    pub fn restore(saved: &SavedState, level: &Level<D>) -> Restored<Self> {
        let (mut state, facts) = (level.initial_state(), level.tables().facts());
        let mut resolver = Resolver::new(level.tables(), saved.level_name());
        for setting in &saved.0.contents.facts {
            if let Some(Resolved { slot, value, .. }) = resolver.setting::<D::Fact>(setting) {
                let stored = facts.set(slot, value.to_model(), &mut state.words);
                resolver.expect(stored.ok(), LostKind::Value, setting);
            }
        }
        resolver.finish(state)
    }
}
