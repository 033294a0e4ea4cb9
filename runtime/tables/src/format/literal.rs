//! One bit of a state, with a sign.

/// "This bit is set" or "this bit is clear", as `2 * bit + negated`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(pub u32);

impl Literal {
    /// The literal that says `bit` has `value`.
    #[inline(always)]
    pub fn new(bit: u32, value: bool) -> Self {
        Self(2 * bit + u32::from(!value))
    }

    /// Its bit.
    #[inline(always)]
    pub fn bit(self) -> u32 {
        self.0 >> 1
    }

    /// The value that it gives the bit.
    #[inline(always)]
    pub fn value(self) -> bool {
        self.0 & 1 == 0
    }

    /// Its opposite.
    #[inline(always)]
    pub fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// The word of a state that holds its bit.
    #[inline(always)]
    pub fn word(self) -> usize {
        (self.0 >> 7) as usize
    }

    /// Its bit within that word.
    #[inline(always)]
    pub fn mask(self) -> u64 {
        1 << (self.bit() & 63)
    }

    /// Whether it is true in `state`.
    #[inline(always)]
    pub fn holds(self, state: &[u64]) -> bool {
        ((state[self.word()] >> (self.bit() & 63)) as u32 ^ self.0) & 1 != 0
    }

    /// Makes it true in `state`.
    #[inline(always)]
    pub fn set(self, state: &mut [u64]) {
        let word = &mut state[self.word()];
        *word = (*word | self.mask()) ^ u64::from(self.0 & 1) << (self.bit() & 63);
    }
}

/// A bounded integer, stored within one word of a state as its distance from `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its lowest bit.
    pub bit: u32,
    /// The least value.
    pub min: i32,
    /// The greatest value.
    pub max: i32,
}

impl Field {
    /// How many bits it takes; at least one.
    #[inline]
    pub fn width(self) -> u32 {
        32 - (self.max.abs_diff(self.min) | 1).leading_zeros()
    }

    /// The word of a state that holds it.
    #[inline]
    pub fn word(self) -> usize {
        self.bit as usize / 64
    }

    /// Its bits within that word.
    #[inline]
    pub fn mask(self) -> u64 {
        ((1 << self.width()) - 1) << (self.bit % 64)
    }

    /// Its value in `state`.
    #[inline]
    pub fn get(self, state: &[u64]) -> i64 {
        ((state[self.word()] & self.mask()) >> (self.bit % 64)) as i64 + i64::from(self.min)
    }

    /// Stores a value that lies within its range.
    #[inline]
    pub fn set(self, state: &mut [u64], value: i64) {
        debug_assert!((i64::from(self.min)..=i64::from(self.max)).contains(&value));
        let word = &mut state[self.word()];
        *word = *word & !self.mask() | ((value - i64::from(self.min)) as u64) << (self.bit % 64);
    }
}
