//! The numbers of a relaxed task: what conditions ask of them, and what each rule does to them.
//!
//! Every comparison is put in the form "this quantity is at least k". So `ore >= 2` asks that `ore` be at least 2,
//! and `load < 5` that `-load` be at least -4.

use super::column::Column;
use super::layout::parts;
use super::lists::Lists;
use super::literal::Literal;
use super::records::Records;
use core::ops::Range;

/// A number or its negative, as `2 * number + negated`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity(pub u32);

impl Quantity {
    /// The number itself, or with `negated` its negative.
    #[inline(always)]
    pub fn new(number: u32, negated: bool) -> Self {
        Self(2 * number + u32::from(negated))
    }

    /// Its place in an array of quantities.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its place among the numbers.
    #[inline(always)]
    pub fn number(self) -> u32 {
        self.0 >> 1
    }

    /// Whether it is the negative of its number.
    #[inline(always)]
    pub fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    /// Its negative. To yield that is to spend this.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Its value, given that of its number.
    #[inline(always)]
    pub fn of(self, number: i64) -> i64 {
        if self.is_negated() { number.saturating_neg() } else { number }
    }
}

/// A fact which says that a quantity is at least some value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Threshold {
    /// What it is about.
    pub quantity: Quantity,
    /// The least value.
    pub least: i64,
    /// It is half of an equality, so going past it does not serve.
    pub is_exact: bool,
}

impl Threshold {
    /// As a record of [`Quantities::thresholds`].
    pub fn encode(self) -> [u32; 3] {
        [self.quantity.0 << 1 | u32::from(self.is_exact), self.least as u32, (self.least >> 32) as u32]
    }
}

/// How a rule raises a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rise {
    /// Always by [`Yield::most`], as `ore += 1` does.
    Exact,
    /// By that unless it is cut short, as in `health = min(health + 30, 100)`.
    Capped,
    /// By that if this literal is false, and so only once, as `lit(lamp)` raises a count of the lamps that are lit.
    Flip(Literal),
    /// To [`Yield::ceiling`], as `energy = 12` does.
    Reset,
    /// By what it takes from this quantity, as `stock += carried, carried = 0` does.
    Transfer(Quantity),
    /// By this quantity times a factor below 256, as `ore += 5 * workers` does.
    Rate(Quantity, u8),
    /// By an amount that has to be worked out in each state.
    Varying,
}

/// Marks a [`Rise::Flip`] in a record.
const FLIP: u32 = 1 << 31;

/// A rule raises a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Yield {
    /// The rule: the action itself, or a free rule that adds the conditions of one of its effects.
    pub rule: u32,
    /// The action.
    pub action: u32,
    /// What rises.
    pub quantity: Quantity,
    /// How.
    pub rise: Rise,
    /// It never rises by more than this. `i64::MAX` is no bound.
    pub most: i64,
    /// It is never more than this afterwards. `i64::MAX` is no bound.
    pub ceiling: i64,
}

impl Yield {
    /// All but its rule and action, as a record of [`Quantities::kinds`]. Bounds beyond 32 bits are widened.
    pub fn encode(self) -> [u32; 4] {
        let rise = match self.rise {
            Rise::Exact if self.most < i32::MAX.into() => 0,
            Rise::Capped => 1,
            Rise::Reset if self.ceiling < i32::MAX.into() => 2,
            Rise::Exact | Rise::Reset | Rise::Varying => 3,
            Rise::Flip(literal) => FLIP | literal.0,
            Rise::Transfer(source) => (source.0 + 1) << 8,
            Rise::Rate(source, factor) => (source.0 + 1) << 8 | u32::from(factor),
        };
        let narrow = |bound: i64| bound.clamp(i32::MIN.into(), i32::MAX.into()) as u32;
        [self.quantity.0, rise, narrow(self.most), narrow(self.ceiling)]
    }
}

parts! {
    /// The numbers of a relaxed task. In the task for goals built at run time, the first are the fields.
    Quantities / OwnedQuantities {
        /// For each number, its node.
        numbers: Column<'a>,
        /// For each number that is a field: one more than its bit, and its range. Otherwise zeros.
        fields: Records<'a, 3>,
        /// For each quantity, the fact that some rule has raised it.
        raised: Column<'a>,
        /// For each quantity, the yields that raise it.
        producers: Lists<'a>,
        /// For each action, the facts of its body that it makes false.
        spends: Lists<'a>,
    }
    private {
        /// By quantity, and then from the least up.
        thresholds: Records<'a, 3>,
        /// For each quantity where its thresholds start, and then where the last end.
        first_threshold: Column<'a>,
        /// For each yield, in order, its rule.
        yield_rules: Column<'a>,
        /// For each yield, its action XOR its rule. They differ only where the yield has a condition, so this mostly takes no bytes.
        yield_actions: Column<'a>,
        /// For each yield, its kind.
        yield_kinds: Column<'a>,
        /// What yields do. Most are alike.
        kinds: Records<'a, 4>,
        /// For each rule where its yields start, and then where the last end.
        first_yield: Column<'a>,
    }
}

impl Quantities<'_> {
    /// For each quantity where its thresholds start, and then where the last end.
    #[inline]
    pub fn threshold_starts(&self) -> impl Iterator<Item = u32> {
        self.first_threshold.iter()
    }

    /// How many thresholds there are.
    #[inline]
    pub fn threshold_count(&self) -> u32 {
        self.thresholds.count()
    }

    /// The threshold at `index`.
    #[inline(always)]
    pub fn threshold(&self, index: u32) -> Threshold {
        let [quantity, low, high] = self.thresholds.get(index);
        let least = (u64::from(low) | u64::from(high) << 32) as i64;
        Threshold { quantity: Quantity(quantity >> 1), least, is_exact: quantity & 1 != 0 }
    }

    /// Where a quantity's thresholds lie.
    #[inline(always)]
    pub fn thresholds_of(&self, quantity: Quantity) -> Range<u32> {
        let (start, end) = self.first_threshold.pair(quantity.0);
        start..end
    }

    /// The yield at `index`.
    #[inline(always)]
    pub fn yield_at(&self, index: u32) -> Yield {
        let rule = self.yield_rules.get(index);
        let action = self.yield_actions.get_rare(index) ^ rule;
        let [quantity, rise, most, ceiling] = self.kinds.get(self.yield_kinds.get(index));
        let rise = match rise {
            0 => Rise::Exact,
            1 => Rise::Capped,
            2 => Rise::Reset,
            3 => Rise::Varying,
            FLIP.. => Rise::Flip(Literal(rise - FLIP)),
            _ if rise as u8 == 0 => Rise::Transfer(Quantity((rise >> 8) - 1)),
            _ => Rise::Rate(Quantity((rise >> 8) - 1), rise as u8),
        };
        let widen = |bound: u32| if bound as i32 == i32::MAX { i64::MAX } else { (bound as i32).into() };
        Yield { rule, action, quantity: Quantity(quantity), rise, most: widen(most), ceiling: widen(ceiling) }
    }

    /// Where a rule's yields lie.
    #[inline(always)]
    pub fn yields_of(&self, rule: u32) -> Range<u32> {
        let (start, end) = self.first_yield.pair(rule);
        start..end
    }
}
