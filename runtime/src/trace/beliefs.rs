//! Records the facts of states as they change. The shared facts of a crowd are recorded once, on a track of their own.

use super::format::Channel;
use super::tape::{Pen, Tape, Written};
use crate::level::Storage;
use crate::typed::raw::schema;
use crate::typed::show::show_value;
use crate::typed::state::facts_under;
use crate::{Crowd, Domain, Instance, State, Value};
use alloc::{borrow::ToOwned, format, string::String, vec::Vec};
use core::any::TypeId;

/// What has been written of one state.
#[derive(Default)]
pub(super) struct Beliefs {
    segment: u64,
    level: Option<Storage>,
    world: Option<usize>,
    words: Vec<u64>,
}

/// The shared facts of one domain's crowd.
pub(super) struct SharedTrack {
    domain: TypeId,
    written: Written,
    beliefs: Beliefs,
}

fn world_name(number: usize) -> String {
    format!("world {number}")
}

impl Beliefs {
    /// In a crowd, `world` gives the number of its track and a mask of the bits that are not shared.
    ///
    /// Says whether any fact has changed, shared or not.
    pub fn record_own<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        state: &State<D>,
        world: Option<(usize, &[u64])>,
    ) -> bool {
        let number = world.map(|(number, _)| number);
        let is_new = self.begin(pen, state) | (core::mem::replace(&mut self.world, number) != number);
        if is_new {
            pen.show(Channel::World, number.map(world_name));
        }
        let channel = if is_new { Channel::Facts } else { Channel::Changes };
        let has_changed = is_new || self.words[..] != state.words[..];
        if has_changed {
            self.write(pen, state, channel, &|word| world.map_or(u64::MAX, |(_, own)| own[word]));
        }
        has_changed
    }

    /// Says whether all facts must be written anew.
    fn begin<D: Domain>(&mut self, pen: &Pen<'_>, state: &State<D>) -> bool {
        let has_moved = self.level.as_ref() != Some(&state.level.storage);
        if has_moved {
            self.level = Some(state.level.storage.clone());
        }
        pen.is_fresh(&mut self.segment) || has_moved
    }

    /// `mask` gives the bits of each word that belong on this track.
    fn write<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        state: &State<D>,
        channel: Channel,
        mask: &dyn Fn(usize) -> u64,
    ) {
        let (level, is_new) = (state.level(), matches!(channel, Channel::Facts | Channel::SharedFacts));
        let changes = |word: usize| if is_new { u64::MAX } else { state.words[word] ^ self.words[word] };
        let changes = (0..state.words.len()).map(|word| (word, changes(word)));
        let changes = changes.map(|(word, bits)| if bits == 0 { 0 } else { bits & mask(word) });
        let facts = facts_under::<D>(level.tables(), &state.words, changes);
        let exists = |fact: D::Fact| {
            let pools = level.tables().pools();
            fact.with_parts(|_, objects| {
                objects
                    .iter()
                    .all(|object| !pools.slots().contains(&object.0) || state.generations.is_in_use(object.0))
            })
        };
        // The bits that pad a word count as shared, though the fact that they follow may not be.
        let is_shared_track = matches!(channel, Channel::SharedFacts | Channel::SharedChanges);
        let is_shared = |fact: D::Fact| {
            fact.with_parts(|declaration, _| schema::<D>().is_shared(declaration, &level.tables().pools()))
        };
        let facts = facts.filter(|(fact, _)| !is_shared_track || is_shared(*fact));
        let facts = facts.filter(|(fact, value)| !is_new || *value != Value::Bool(false) && exists(*fact));
        let pair =
            |(fact, value)| [pen.text(level.display(fact)), pen.text(show_value(level.tables(), value))];
        let texts: Vec<_> = facts.flat_map(pair).collect();
        if is_new || !texts.is_empty() {
            pen.put(channel, &texts);
        }
        state.words[..].clone_into(&mut self.words);
    }
}

impl SharedTrack {
    /// Gives the number of the crowd's track, unless its domain shares nothing.
    pub fn record<D: Domain>(tracks: &mut Vec<Self>, tape: &mut Tape, crowd: &Crowd<D>) -> Option<usize> {
        if D::SHARED.is_empty() {
            return None;
        }
        let domain = TypeId::of::<D>();
        let place = tracks.iter().position(|track| track.domain == domain).unwrap_or_else(|| {
            tracks.push(Self { domain, written: Written::default(), beliefs: Beliefs::default() });
            tracks.len() - 1
        });
        let (Self { written, beliefs, .. }, state) = (&mut tracks[place], crowd.state_of(None));
        let pen = &mut Pen::new(tape, &world_name(place + 1), written);
        let channel = if beliefs.begin(pen, &state) { Channel::SharedFacts } else { Channel::SharedChanges };
        beliefs.write(pen, &state, channel, &|word| !crowd.raw.beliefs.own_mask()[word]);
        Some(place + 1)
    }
}
