//! Saves what the characters share. Each character has a save of its own.

use super::SharedCrowd;
use crate::Beliefs;
use bevy_ecs::prelude::*;
use bitplan::save::{Restored, SavedCrowd};
use bitplan::{AgentId, Crowd, Domain, Level};

/// These need the feature `serde`.
impl<D: Domain> SharedCrowd<D> {
    /// Its shared facts, pools, places and budget, the game's claims, and edits that have yet to take effect.
    ///
    /// Pass a `Query<(Entity, &Beliefs<D>)>`, so that the save holds their latest writes to shared facts.
    pub fn save<'a>(&self, characters: impl IntoIterator<Item = (Entity, &'a Beliefs<D>)>) -> SavedCrowd {
        let mut characters: Vec<_> = characters.into_iter().collect();
        characters.sort_by_cached_key(|(entity, _)| self.rank(*entity));
        let writes = characters.into_iter().filter_map(|(entity, beliefs)| {
            let record = self.records.get(&entity).filter(|record| record.group == self.main)?;
            Some((&*record.base, &beliefs.0, false))
        });
        let mut crowd = self.crowd().__without_agents();
        crowd.__merge(writes);
        crowd.save()
    }

    /// The saved crowd in `level`, without agents. Characters join it as they are spawned.
    pub fn restore(saved: &SavedCrowd, level: &Level<D>) -> Restored<Self> {
        Crowd::restore(saved, level).__map(|mut crowd| {
            // The save of a plain `Crowd` has agents, and no entity holds them.
            for id in crowd.ids().collect::<Vec<AgentId>>() {
                crowd.despawn(id);
            }
            #[cfg(feature = "load")]
            let is_edited = crowd.is_grounding();
            #[cfg(not(feature = "load"))]
            let is_edited = false;
            Self { is_edited, ..Self::from_crowd(crowd) }
        })
    }
}
