//! Records the facts of states as they change. Those of a world are recorded once, on a track of their own.

use super::format::Channel;
use super::tape::{Pen, Tape, Written};
use crate::scheduler::{Shared, SharedWords};
use crate::typed::show::show_value;
use crate::typed::state::facts_under;
use crate::typed::storage::Storage;
use crate::{Domain, Instance, State, Value};
use alloc::{borrow::ToOwned, format, string::String, vec::Vec};

/// A state, as it was last recorded.
#[derive(Default)]
pub(super) struct Beliefs {
    segment: u64,
    level: Option<Storage>,
    world: Option<u64>,
    own: Vec<u64>,
    whole: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Worlds {
    tracks: Vec<WorldTrack>,
    count: u64,
}

struct WorldTrack {
    source: Shared<SharedWords>,
    number: u64,
    last_frame: Option<u64>,
    written: Written,
    beliefs: Beliefs,
}

fn world_name(number: u64) -> String {
    format!("world {number}")
}

impl Beliefs {
    /// Records the facts that are not those of its `world`.
    pub fn record_own<D: Domain>(&mut self, pen: &mut Pen<'_>, state: &State<D>, world: Option<u64>) {
        let is_new = self.begin(pen, state) | (core::mem::replace(&mut self.world, world) != world);
        if is_new {
            pen.show(Channel::World, world.map(world_name));
        }
        if is_new || self.own != state.words() {
            state.words().clone_into(&mut self.own);
            let channel = if is_new { Channel::Facts } else { Channel::Changes };
            self.write(pen, state, channel, |fact| world.is_none() || !D::SHARED[fact as usize]);
        }
    }

    /// Says whether every fact is to be written.
    fn begin<D: Domain>(&mut self, pen: &Pen<'_>, state: &State<D>) -> bool {
        let has_moved = self.level.as_ref() != Some(&state.level.storage);
        if has_moved {
            self.level = Some(state.level.storage.clone());
        }
        pen.is_fresh(&mut self.segment) || has_moved
    }

    fn write<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        state: &State<D>,
        channel: Channel,
        is_wanted: impl Fn(u32) -> bool,
    ) {
        let (level, whole) = (state.level(), state.whole().into_owned());
        let is_new = matches!(channel, Channel::Facts | Channel::SharedFacts);
        let mut facts: Vec<_> = if is_new {
            state.facts().filter(|(_, value)| *value != Value::Bool(false)).collect()
        } else {
            facts_under::<D>(level.tables(), &whole, whole.iter().zip(&self.whole).map(|(a, b)| a ^ b))
                .collect()
        };
        facts.retain(|(fact, _)| fact.with_parts(|declaration, _| is_wanted(declaration)));
        let pair =
            |(fact, value)| [pen.text(level.display(fact)), pen.text(show_value(level.tables(), value))];
        let texts: Vec<_> = facts.into_iter().flat_map(pair).collect();
        if is_new || !texts.is_empty() {
            pen.put(channel, &texts);
        }
        self.whole = whole;
    }
}

impl Worlds {
    /// Records the world of a state, once in a frame, and gives its number.
    pub fn record<D: Domain>(&mut self, tape: &mut Tape, state: &State<D>) -> Option<u64> {
        let source = state.view().world?;
        let place = self.tracks.iter().position(|track| Shared::ptr_eq(&track.source, source));
        let place = place.unwrap_or_else(|| {
            self.count += 1;
            let (source, (last_frame, written, beliefs)) = (source.clone(), Default::default());
            self.tracks.push(WorldTrack { source, number: self.count, last_frame, written, beliefs });
            self.tracks.len() - 1
        });
        let WorldTrack { number, last_frame, written, beliefs, .. } = &mut self.tracks[place];
        if last_frame.replace(tape.frame()) != Some(tape.frame()) {
            let pen = &mut Pen::new(tape, &world_name(*number), written);
            let channel =
                if beliefs.begin(pen, state) { Channel::SharedFacts } else { Channel::SharedChanges };
            beliefs.write(pen, state, channel, |fact| D::SHARED[fact as usize]);
        }
        Some(*number)
    }

    pub fn forget_before(&mut self, frame: u64) {
        self.tracks.retain(|track| track.last_frame >= Some(frame));
    }
}
