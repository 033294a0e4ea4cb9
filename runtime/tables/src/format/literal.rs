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

    /// As a member of a set of literals on the first word: the low half says that a bit is set, and the high half that it is clear.
    #[inline]
    pub fn as_set(self) -> u128 {
        u128::from(self.mask()) << if self.value() { 0 } else { 64 }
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

/// The bits of an object-valued fact, one for each value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits {
    /// The first.
    pub first: u32,
    /// The one after the last.
    pub end: u32,
}

impl Bits {
    /// Whether a bit is one of them.
    #[inline]
    pub fn contains(self, bit: u32) -> bool {
        (self.first..self.end).contains(&bit)
    }

    /// Each word of a state that they lie in, with their mask there.
    #[inline]
    pub fn masks(self) -> impl Iterator<Item = (usize, u64)> {
        (self.first / 64..self.end.div_ceil(64)).map(move |word| {
            let (below, above) =
                (self.first.saturating_sub(64 * word), (64 * word + 64).saturating_sub(self.end));
            (word as usize, u64::MAX << below & u64::MAX >> above)
        })
    }
}

/// The values that two object-valued facts have in common: `count` bits from `a`, and as many from `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pairing {
    /// The first such bit of one fact.
    pub a: u32,
    /// That of the other.
    pub b: u32,
    /// How many values there are.
    pub count: u32,
}

impl Pairing {
    /// No values.
    pub const NONE: Self = Self { a: 0, b: 0, count: 0 };

    /// The same, with the second fact first.
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }

    /// For each value, the literals which say that the two facts have it, or that they do not.
    #[inline]
    pub fn literals(self, value: bool) -> impl Iterator<Item = [Literal; 2]> {
        (0..self.count).map(move |index| [self.a, self.b].map(|first| Literal::new(first + index, value)))
    }

    /// The literal which says that the second fact has the value that the first has in `state`.
    pub fn counterpart(self, state: &[u64]) -> Option<Literal> {
        let mut masks = Bits { first: self.a, end: self.a + self.count }.masks();
        let bit = masks.find_map(|(word, mask)| Some(64 * word as u32 + ones(state[word] & mask).next()?))?;
        Some(Literal::new(bit - self.a + self.b, true))
    }

    /// Whether both facts have the same value in `state`.
    #[inline]
    pub fn holds(self, state: &[u64]) -> bool {
        self.counterpart(state).is_some_and(|literal| literal.holds(state))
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
        let word = &mut state[self.word()];
        *word = *word & !self.mask() | self.bits(value);
    }

    /// A value that lies within its range, as bits of its word.
    #[inline]
    pub fn bits(self, value: i64) -> u64 {
        debug_assert!((i64::from(self.min)..=i64::from(self.max)).contains(&value));
        ((value - i64::from(self.min)) as u64) << (self.bit % 64)
    }
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    core::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}
