//! Finds the bits of a fact in a few instructions, for the game's own reads and writes.
//!
//! The compiler gives each declaration some numbers at a place that is the same in every level of the domain, so generated
//! code names that place as a constant. Only instances with bits are here. [`Facts`](crate::Facts) knows all.

use super::DIRECTORY;
use crate::model::ObjectId;
use alloc::vec::Vec;

/// In place of a bit. It lies past the end of any state.
pub const NO_BIT: u32 = u32::MAX;

/// Where to look for the first bit of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// Not among the keys.
    None,
    /// In this number of the head. Parameters of closed types have a number for each list of arguments.
    Direct(u32),
    /// In a hash table, whose start and size are two numbers of the head.
    Hashed {
        /// The first of those.
        head: u32,
        /// The [packed](pack) arguments.
        arguments: u32,
    },
}

impl Address {
    /// That of an instance in a hash table.
    #[inline(always)]
    pub fn hashed(head: u32, arguments: &[ObjectId]) -> Self {
        match pack(arguments) {
            Some(arguments) => Self::Hashed { head, arguments },
            None => Self::None,
        }
    }
}

/// The ids in one number, if each fits its share of the bits.
#[inline(always)]
fn pack(arguments: &[ObjectId]) -> Option<u32> {
    let width = 32 / arguments.len();
    let mut packed = 0;
    let mut all = 0;
    let mut index = 0;
    while index < arguments.len() {
        let id = arguments[index].0 as u64;
        packed = packed << width | id;
        all |= id;
        index += 1;
    }
    if all >> width == 0 { Some(packed as u32) } else { None }
}

/// The entry at which a search for the arguments begins. Fibonacci hashing spreads a run of ids evenly.
#[inline(always)]
fn home(arguments: u32, size: u32) -> u32 {
    ((arguments.wrapping_mul(0x9e37_79b9) as u64 * size as u64) >> 32) as u32
}

/// A level's keys. The head follows the directory, and the body is the first of the data.
#[derive(Clone, Copy, Debug)]
pub struct Keys<'a>(pub(super) &'a [u8]);

impl Keys<'_> {
    /// The number at this place in the level's bytes.
    #[inline(always)]
    fn number(self, index: usize) -> Option<u32> {
        let numbers = self.0.as_chunks().0;
        if index < numbers.len() { Some(u32::from_le_bytes(numbers[index])) } else { None }
    }

    #[inline(always)]
    fn head(self, index: u32) -> Option<u32> {
        // Counted in bytes, the check takes two instructions less.
        let at = 4 * (DIRECTORY + index as usize);
        Some(u32::from_le_bytes(*self.0.get(at..at + 4)?.first_chunk()?))
    }

    /// Where the part of the body starts that has this head.
    #[inline(always)]
    fn start(self, head: u32) -> Option<usize> {
        Some(self.head(head)? as usize + self.number(0)? as usize / 4)
    }

    /// The first bit of an instance. For one without bits it is [`NO_BIT`] or `None`.
    #[inline(always)]
    pub fn bit(self, address: Address) -> Option<u32> {
        match address {
            Address::None => None,
            Address::Direct(index) => self.head(index),
            Address::Hashed { head, arguments } => {
                let home = home(arguments, self.head(head + 1)?);
                let mut at = self.start(head)? + 2 * home as usize;
                loop {
                    let bit = self.number(at + 1)?;
                    if self.number(at)? == arguments || bit == NO_BIT {
                        return Some(bit);
                    }
                    at += 2;
                }
            }
        }
    }

    /// How many objects the open type with this head has.
    #[inline(always)]
    pub fn count(self, head: u32) -> Option<u32> {
        self.head(head + 1)
    }

    /// The id of its object at a place below that count.
    #[inline(always)]
    pub fn member(self, head: u32, place: u32) -> Option<u32> {
        self.number(self.start(head)? + place as usize)
    }

    /// The place of an object in that type.
    #[inline(always)]
    pub fn place(self, head: u32, id: u32) -> Option<u32> {
        let span = self.head(head + 3)?;
        let offset = id.wrapping_sub(self.head(head + 2)?);
        if offset >= span {
            return None;
        }
        let count = self.count(head)?;
        let place = self.number(self.start(head)? + count as usize + offset as usize)?;
        if place < count { Some(place) } else { None }
    }
}

/// [`Keys`] while being made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OwnedKeys {
    /// The numbers at constant places.
    pub head: Vec<u32>,
    /// Those whose count depends on the level.
    pub(super) body: Vec<u32>,
}

impl OwnedKeys {
    /// How many numbers of the head a hash table takes.
    pub const TABLE_HEAD: u32 = 2;
    /// The same for an open type.
    pub const TYPE_HEAD: u32 = 4;

    /// Starts a hash table with room for so many instances.
    pub fn begin_table(&mut self, head: u32, instances: usize) {
        let size = 2 * instances + 1;
        self.head[head as usize] = self.body.len() as u32;
        self.head[head as usize + 1] = size as u32;
        self.body.resize(self.body.len() + 2 * (size + 1), NO_BIT);
    }

    /// Adds an instance to the table that was begun last.
    pub fn insert(&mut self, head: u32, arguments: &[ObjectId], bit: u32) {
        let Some(arguments) = pack(arguments) else { return };
        let (start, size) = (self.head[head as usize], self.head[head as usize + 1]);
        let mut at = start as usize + 2 * home(arguments, size) as usize;
        while self.body[at + 1] != NO_BIT {
            at += 2;
        }
        self.body[at] = arguments;
        self.body[at + 1] = bit;
        // A search never wraps round, so a table ends with an empty entry.
        if at + 2 == self.body.len() {
            self.body.extend([NO_BIT; 2]);
        }
    }

    /// Adds an open type, given the ascending ids of its objects.
    pub fn add_type(&mut self, head: u32, members: &[u32]) {
        let least = members.first().copied().unwrap_or(0);
        let span = members.last().map_or(0, |most| most - least + 1);
        let numbers = [self.body.len() as u32, members.len() as u32, least, span];
        self.head[head as usize..][..numbers.len()].copy_from_slice(&numbers);
        self.body.extend_from_slice(members);
        let places = self.body.len();
        self.body.resize(places + span as usize, NO_BIT);
        for (id, place) in members.iter().zip(0..) {
            self.body[places + (id - least) as usize] = place;
        }
    }
}
