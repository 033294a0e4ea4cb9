//! Operators as a few instructions on words, for searches that run the same ones many times.
//!
//! One kind of check serves bits and numbers alike: the masked word lies in a range. So `2 <= ore <= 9`, with `ore` at
//! bit 8, is `(word & mask) - (2 << 8) <= 7 << 8`. One kind of write serves too, as `ore -= 2` adds `-2 << 8` to the word.
//! Sums of several fields take a short loop. What fits neither form is left to the rest of the engine.

use super::memory::{bytes_of, stored, weigh};
use super::sum::{Sum, Term};
use super::{Engine, Target, clamp_cost};
use crate::effort;
use crate::list::List;
use bitplan_tables::model::Comparison;
use bitplan_tables::{Effect, Expressions, Field, Input, Interval, Literal, Node, NodeId, OperatorId, TRUE};
use core::ops::Range;

#[derive(Clone, Copy, Debug)]
struct Check {
    word: usize,
    mask: u64,
    low: u64,
    span: u64,
    /// How far each use of the operator moves the masked word, and whether that is down.
    drift: u64,
    is_falling: bool,
}

const NEVER: Check = Check { word: 0, mask: 0, low: 1, span: 0, drift: 0, is_falling: false };

impl Check {
    #[inline(always)]
    fn holds(&self, state: &[u64]) -> bool {
        (state[self.word] & self.mask).wrapping_sub(self.low) <= self.span
    }
}

#[derive(Clone, Copy, Debug)]
struct Write {
    word: usize,
    keep: u64,
    set: u64,
    add: u64,
}

/// A field gets a sum, held within bounds.
#[derive(Clone, Copy, Debug)]
struct Store {
    field: Field,
    value: Sum,
    within: Interval,
}

/// The most such stores of one operator. All their values are worked out before any is written.
const MOST_STORES: usize = 8;

/// A stretch of a list, whose second part is about the position alone.
#[derive(Clone, Copy, Debug, Default)]
struct Parts {
    start: u32,
    middle: u32,
    end: u32,
}

/// An operator or a goal, decoded. Hooks and restrictions have had their say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Decoded {
    pub id: OperatorId,
    /// Its cost, unless that depends on the state.
    pub cost: Option<u32>,
    /// Checks and writes say all about it, and any number of uses can be worked out at once.
    pub is_linear: bool,
    /// Only the engine can apply it.
    is_general: bool,
    checks: Parts,
    nodes: Parts,
    writes: Range<u32>,
    stores: Range<u32>,
    comparisons: Range<u32>,
}

/// The operators that one search has decoded.
#[derive(Debug, Default)]
pub(crate) struct Decoder {
    pub operators: List<Decoded>,
    /// For each operator, its index if `operators` agrees. So it needs no clearing.
    slots: List<u32>,
    checks: List<Check>,
    nodes: List<NodeId>,
    writes: List<Write>,
    stores: List<Store>,
    /// Sums, each with how it must compare with zero.
    comparisons: List<(Sum, Comparison)>,
    terms: List<Term>,
    spare: List<u64>,
}

weigh!(Decoder: operators, slots, checks, nodes, writes, stores, comparisons, terms, spare);
stored!(Decoded = 64, Check = 48, Write = 32, Store = 48, (Sum, Comparison) = 24, Term = 32);

#[inline(always)]
fn slice<T>(list: &[T], start: u32, end: u32) -> &[T] {
    &list[start as usize..end as usize]
}

impl Decoder {
    pub fn clear(&mut self) {
        self.operators.clear();
        self.checks.clear();
        self.nodes.clear();
        self.writes.clear();
        self.stores.clear();
        self.comparisons.clear();
        self.terms.clear();
    }

    /// The most that its lists can have grown to for what they hold.
    pub fn demand(&self) -> usize {
        let conditions = bytes_of(&self.checks) + bytes_of(&self.nodes) + bytes_of(&self.comparisons);
        let effects = bytes_of(&self.writes) + bytes_of(&self.stores);
        2 * (bytes_of(&self.operators) + conditions + effects + bytes_of(&self.terms))
    }

    /// An operator's index, if it has been decoded.
    #[inline(always)]
    pub fn find(&self, id: OperatorId) -> Option<u32> {
        let slot = *self.slots.get(id.index())?;
        (self.operators.get(slot as usize)?.id == id).then_some(slot)
    }

    /// Decodes an operator. Its conditions on the bits of `position` alone are kept apart.
    #[inline(never)]
    pub fn decode(
        &mut self,
        engine: &mut Engine<'_>,
        id: OperatorId,
        state: &[u64],
        position: &[u64],
    ) -> u32 {
        let count = engine.operators.count() as usize;
        if self.slots.len() < count {
            self.slots.reserve_exact(count - self.slots.len());
            self.slots.resize(count, 0);
        }
        let operator = engine.operators.get(id);
        let (pre, condition, effects, price) =
            (operator.pre(), operator.condition(), operator.effects(), operator.price());
        let (plain_cost, cost) = (price.plain_cost(), price.cost());
        let mut decoded = self.open(id);
        pre.for_each(|literal| self.need(&decoded, literal, position));
        self.need_all(engine, &decoded, condition);
        if engine.is_open(id, state) {
            let any = |input| (input != Input::Hook).then_some(Interval::ANY);
            let bounds = plain_cost
                .map_or_else(|| engine.interval(cost, state, &any), |cost| Interval::exactly(cost.into()));
            let mut is_constant = bounds.low == bounds.high;
            if plain_cost.is_none() {
                engine.reads(cost, &mut |_, input| is_constant &= input == Input::Hook);
            }
            decoded.cost = is_constant.then(|| clamp_cost(bounds.low).saturating_add(engine.surcharge(id)));
        } else {
            self.checks.push(NEVER);
            decoded.cost = Some(0);
        }
        effects
            .for_each(|effect| decoded.is_general |= !self.add_effect(&engine.expressions, &decoded, effect));
        self.slots[id.index()] = self.operators.len() as u32;
        self.close(engine, decoded, position)
    }

    /// Decodes a goal as an operator that does nothing. Its tests of derived facts are left to the engine.
    pub fn decode_goal(&mut self, engine: &mut Engine<'_>, target: &Target) -> u32 {
        let decoded = self.open(OperatorId(u32::MAX));
        target.literals.iter().for_each(|literal| self.need(&decoded, *literal, &[]));
        for bound in &target.bounds {
            if !self.need_field(
                &decoded,
                engine.expressions.field(bound.field),
                bound.comparison,
                bound.value,
            ) {
                // "Not 3" is "from 4 up and round to 2".
                let field = engine.expressions.field(bound.field);
                if (i64::from(field.min)..=field.max.into()).contains(&bound.value) {
                    let low = field.bits(bound.value).wrapping_add(1);
                    self.checks.push(Check {
                        word: field.word(),
                        mask: field.mask(),
                        low,
                        span: u64::MAX - 1,
                        drift: 0,
                        is_falling: false,
                    });
                }
            }
        }
        self.need_all(engine, &decoded, target.condition);
        self.close(engine, decoded, &[])
    }

    fn open(&self, id: OperatorId) -> Decoded {
        let at = |start: usize| Parts { start: start as u32, ..Parts::default() };
        let (writes, stores) = (self.writes.len() as u32..0, self.stores.len() as u32..0);
        Decoded {
            id,
            checks: at(self.checks.len()),
            nodes: at(self.nodes.len()),
            writes,
            stores,
            comparisons: self.comparisons.len() as u32..0,
            ..Decoded::default()
        }
    }

    fn close(&mut self, engine: &mut Engine<'_>, mut decoded: Decoded, position: &[u64]) -> u32 {
        let is_position = |word: usize, mask: u64| {
            mask != 0 && position.get(word).is_some_and(|position| mask & !position == 0)
        };
        decoded.checks =
            partition(&mut self.checks, decoded.checks, |check| is_position(check.word, check.mask));
        decoded.nodes = partition(&mut self.nodes, decoded.nodes, |node| {
            let mut is_local = !position.is_empty();
            engine.reads(*node, &mut |_, input| {
                is_local &= matches!(input, Input::Literal(literal) if is_position(literal.word(), literal.mask()));
            });
            is_local
        });
        (decoded.writes.end, decoded.stores.end) = (self.writes.len() as u32, self.stores.len() as u32);
        decoded.comparisons.end = self.comparisons.len() as u32;
        let writes = slice(&self.writes, decoded.writes.start, decoded.writes.end);
        let checks = &self.checks[decoded.checks.start as usize..];
        decoded.is_linear = !decoded.is_general
            && decoded.cost.is_some()
            && decoded.stores.is_empty()
            && decoded.comparisons.is_empty()
            && decoded.nodes.start == decoded.nodes.middle
            && writes.iter().all(|write| {
                checks.iter().all(|check| check.word != write.word || check.mask & !write.keep == 0)
            });
        engine.effort +=
            effort::decoder::DECODE + effort::decoder::DECODE_PER_PART * (checks.len() + writes.len()) as u64;
        self.operators.push(decoded);
        self.operators.len() as u32 - 1
    }

    fn need(&mut self, decoded: &Decoded, literal: Literal, position: &[u64]) {
        let (word, mask) = (literal.word(), literal.mask());
        let (low, position) =
            (if literal.value() { mask } else { 0 }, position.get(word).copied().unwrap_or(0));
        let fits = |check: &&mut Check| {
            check.word == word
                && (check.mask & position == 0) == (mask & position == 0)
                && check.mask & mask == 0
        };
        match self.checks[decoded.checks.start as usize..].iter_mut().rev().take(4).find(fits) {
            Some(check) => (check.mask, check.low) = (check.mask | mask, check.low | low),
            None => self.checks.push(Check { word, mask, low, span: 0, drift: 0, is_falling: false }),
        }
    }

    fn need_all(&mut self, engine: &mut Engine<'_>, decoded: &Decoded, condition: NodeId) {
        let expressions = &engine.expressions;
        engine.effort += effort::decoder::CONDITION;
        let is_decoded = match expressions.node(condition) {
            Node::And(list) => {
                return expressions.children.get(list).for_each(|part| self.need_all(engine, decoded, part));
            }
            Node::Compare(comparison, a, b) => {
                let is_bound = match (expressions.node(a), expressions.node(b)) {
                    (Node::Field(field), Node::Integer(value)) => {
                        self.need_field(decoded, expressions.field(field), comparison, value)
                    }
                    _ => false,
                };
                is_bound
                    || Sum::decode(expressions, &[(a, 1), (b, -1)], &mut self.terms)
                        .map(|sum| self.comparisons.push((sum, comparison)))
                        .is_some()
            }
            Node::Or(list) => {
                self.need_any(expressions.children.get(list).map(|part| expressions.node(part)))
            }
            // The engine can test any node.
            _ => false,
        };
        self.nodes.extend((!is_decoded).then_some(condition));
    }

    /// Set bits of one word make a check: the masked word is not zero.
    fn need_any(&mut self, options: impl Iterator<Item = Node>) -> bool {
        let mut check = Check { span: u64::MAX - 1, ..NEVER };
        for option in options {
            match option {
                Node::Literal(literal)
                    if literal.value() && (check.mask == 0 || check.word == literal.word()) =>
                {
                    (check.word, check.mask) = (literal.word(), check.mask | literal.mask());
                }
                _ => return false,
            }
        }
        self.checks.push(check);
        true
    }

    fn need_field(&mut self, decoded: &Decoded, field: Field, comparison: Comparison, value: i64) -> bool {
        let (mut low, mut high) = (i64::from(field.min), i64::from(field.max));
        match comparison {
            Comparison::Less => high = high.min(value.saturating_sub(1)),
            Comparison::AtMost => high = high.min(value),
            Comparison::Equal => (low, high) = (low.max(value), high.min(value)),
            Comparison::AtLeast => low = low.max(value),
            Comparison::Greater => low = low.max(value.saturating_add(1)),
            Comparison::Unequal => return false,
        }
        if low > high {
            self.checks.push(NEVER);
            return true;
        }
        let (word, mask, mut low, mut high) = (field.word(), field.mask(), field.bits(low), field.bits(high));
        let is_same = |check: &Check| (check.word, check.mask) == (word, mask) && check.span < u64::MAX - 1;
        let start = (decoded.checks.start as usize).max(self.checks.len().saturating_sub(8));
        if let Some(index) = self.checks[start..].iter().position(is_same) {
            let other = self.checks.swap_remove(start + index);
            (low, high) = (low.max(other.low), high.min(other.low + other.span));
        }
        self.checks.push(if low > high {
            NEVER
        } else {
            Check { word, mask, low, span: high - low, drift: 0, is_falling: false }
        });
        true
    }

    /// Says whether the effect has a decoded form.
    fn add_effect(&mut self, expressions: &Expressions<'_>, decoded: &Decoded, effect: Effect) -> bool {
        match effect {
            Effect::Clear(TRUE, bits) => {
                bits.masks().for_each(|(word, mask)| self.overwrite(decoded, word, mask, 0))
            }
            Effect::Set(TRUE, literal) => {
                self.overwrite(
                    decoded,
                    literal.word(),
                    literal.mask(),
                    if literal.value() { literal.mask() } else { 0 },
                );
            }
            Effect::Clear(..) | Effect::Set(..) => return false,
            Effect::Store(field, value) => {
                let field = expressions.field(field);
                let Some((value, within)) = Sum::decode_clamped(expressions, value, &mut self.terms) else {
                    return false;
                };
                match (value.as_constant(), value.shift_of(&self.terms, field), within) {
                    // A value out of range makes the operator inapplicable anyway.
                    (Some(value), _, Interval::ANY) => {
                        self.overwrite(
                            decoded,
                            field.word(),
                            field.mask(),
                            field.bits(value.clamp(field.min.into(), field.max.into())),
                        );
                    }
                    (_, Some(add), Interval::ANY) => {
                        let drift = i128::from(add) << (field.bit % 64);
                        let write = self.write_to(decoded, field.word());
                        write.add = write.add.wrapping_add(drift as u64);
                        let checks = self.checks[decoded.checks.start as usize..].iter_mut();
                        checks
                            .filter(|check| (check.word, check.mask) == (field.word(), field.mask()))
                            .for_each(|check| {
                                (check.drift, check.is_falling) =
                                    (drift.unsigned_abs().min(u64::MAX.into()) as u64, drift < 0)
                            });
                    }
                    _ if self.stores.len() - decoded.stores.start as usize == MOST_STORES => return false,
                    _ => self.stores.push(Store { field, value, within }),
                }
            }
        }
        true
    }

    fn overwrite(&mut self, decoded: &Decoded, word: usize, mask: u64, bits: u64) {
        let write = self.write_to(decoded, word);
        (write.keep, write.set) = (write.keep & !mask, write.set & !mask | bits);
    }

    fn write_to(&mut self, decoded: &Decoded, word: usize) -> &mut Write {
        let start = decoded.writes.start as usize;
        let index = self.writes[start..]
            .iter()
            .rposition(|write| write.word == word)
            .map_or(self.writes.len(), |index| start + index);
        if index == self.writes.len() {
            self.writes.push(Write { word, keep: u64::MAX, set: 0, add: 0 });
        }
        &mut self.writes[index]
    }

    /// Whether the checks hold that are not about the position alone.
    #[inline(always)]
    pub fn may_apply(&self, slot: u32, state: &[u64]) -> bool {
        let decoded = &self.operators[slot as usize];
        slice(&self.checks, decoded.checks.start, decoded.checks.middle)
            .iter()
            .all(|check| check.holds(state))
            && self.compares(decoded, state)
    }

    #[inline(always)]
    fn compares(&self, decoded: &Decoded, state: &[u64]) -> bool {
        decoded.comparisons.is_empty() || self.compares_sums(decoded, state)
    }

    #[inline(never)]
    fn compares_sums(&self, decoded: &Decoded, state: &[u64]) -> bool {
        let mut comparisons =
            slice(&self.comparisons, decoded.comparisons.start, decoded.comparisons.end).iter();
        comparisons.all(|(sum, comparison)| comparison.holds(sum.value(&self.terms, state), 0))
    }

    /// Whether all its conditions hold that are not about the position alone.
    #[inline(always)]
    pub fn applies_here(&self, engine: &mut Engine<'_>, slot: u32, state: &[u64]) -> bool {
        let Parts { start, middle, .. } = self.operators[slot as usize].nodes;
        self.may_apply(slot, state)
            && slice(&self.nodes, start, middle).iter().all(|node| engine.test(*node, state))
    }

    /// As [`Engine::applicable`].
    #[inline(always)]
    pub fn applicable(&self, engine: &mut Engine<'_>, slot: u32, state: &[u64]) -> bool {
        let decoded @ Decoded { checks, nodes, .. } = &self.operators[slot as usize];
        slice(&self.checks, checks.start, checks.end).iter().all(|check| check.holds(state))
            && self.compares(decoded, state)
            && slice(&self.nodes, nodes.start, nodes.end).iter().all(|node| engine.test(*node, state))
    }

    /// How many of `most` uses in a row a linear operator has room for, given that it has room for one.
    #[inline]
    pub fn uses(&self, slot: u32, state: &[u64], most: u32) -> u32 {
        let Parts { start, middle, .. } = self.operators[slot as usize].checks;
        slice(&self.checks, start, middle).iter().filter(|check| check.drift != 0).fold(
            most,
            |most, check| {
                let above = (state[check.word] & check.mask).wrapping_sub(check.low);
                let room = if check.is_falling { above } else { check.span - above };
                if check.drift.saturating_mul((most - 1).into()) <= room {
                    most
                } else {
                    (room / check.drift) as u32 + 1
                }
            },
        )
    }

    /// As [`Engine::cost`].
    #[inline(always)]
    pub fn cost(&self, engine: &mut Engine<'_>, slot: u32, state: &[u64]) -> u32 {
        let decoded = &self.operators[slot as usize];
        decoded.cost.unwrap_or_else(|| engine.cost(decoded.id, state))
    }

    /// Changes the state by an applicable operator. Only a linear one may have more `uses` than one.
    #[inline(always)]
    pub fn apply(&mut self, engine: &mut Engine<'_>, slot: u32, state: &mut [u64], uses: u32) {
        let decoded = &self.operators[slot as usize];
        if decoded.is_general || !decoded.stores.is_empty() {
            return self.apply_with_old_state(engine, slot, state);
        }
        self.write(decoded, state, uses);
    }

    #[inline(always)]
    fn write(&self, decoded: &Decoded, state: &mut [u64], uses: u32) {
        for write in slice(&self.writes, decoded.writes.start, decoded.writes.end) {
            let word = &mut state[write.word];
            *word = (*word & write.keep | write.set).wrapping_add(write.add.wrapping_mul(uses.into()));
        }
    }

    #[inline(never)]
    fn apply_with_old_state(&mut self, engine: &mut Engine<'_>, slot: u32, state: &mut [u64]) {
        let decoded = &self.operators[slot as usize];
        if decoded.is_general {
            self.spare.clear();
            self.spare.extend_from_slice(state);
            engine.effort += effort::decoder::APPLY_IN_ENGINE;
            return engine.apply(decoded.id, &self.spare, state);
        }
        let (stores, mut values) =
            (slice(&self.stores, decoded.stores.start, decoded.stores.end), [0; MOST_STORES]);
        for (store, value) in stores.iter().zip(&mut values) {
            *value = store.value.value(&self.terms, state).max(store.within.low).min(store.within.high);
        }
        self.write(decoded, state, 1);
        stores.iter().zip(values).for_each(|(store, value)| store.field.set(state, value));
        engine.effort += effort::decoder::STORE * stores.len() as u64;
    }

    /// Whether an operator may change one of these bits.
    pub fn may_write(&self, slot: u32, mask: &[u64]) -> bool {
        let decoded = &self.operators[slot as usize];
        let mut writes = slice(&self.writes, decoded.writes.start, decoded.writes.end).iter();
        // A sum reaches no bit below its lowest.
        let reach = |write: &Write| !write.keep | write.add | write.add.wrapping_neg();
        let hits = |word: usize, bits: u64| mask.get(word).is_some_and(|mask| mask & bits != 0);
        decoded.is_general && mask.iter().any(|word| *word != 0)
            || writes.any(|write| hits(write.word, reach(write)))
            || slice(&self.stores, decoded.stores.start, decoded.stores.end)
                .iter()
                .any(|store| hits(store.field.word(), store.field.mask()))
    }

    /// Whether [`may_apply`](Self::may_apply) reads one of these bits.
    pub fn checks_any(&self, slot: u32, mask: &[u64]) -> bool {
        let Parts { start, middle, .. } = self.operators[slot as usize].checks;
        slice(&self.checks, start, middle)
            .iter()
            .any(|check| mask.get(check.word).is_some_and(|mask| mask & check.mask != 0))
    }

    /// Whether [`applies_here`](Self::applies_here), its cost or its effects evaluate nodes.
    pub fn has_nodes(&self, slot: u32) -> bool {
        let decoded = &self.operators[slot as usize];
        decoded.is_general || decoded.cost.is_none() || decoded.nodes.start < decoded.nodes.middle
    }
}

/// Moves the items from `parts.start` on that are `second` behind the others.
fn partition<T>(list: &mut [T], parts: Parts, mut second: impl FnMut(&T) -> bool) -> Parts {
    let mut middle = parts.start as usize;
    for index in parts.start as usize..list.len() {
        if !second(&list[index]) {
            list.swap(middle, index);
            middle += 1;
        }
    }
    Parts { middle: middle as u32, end: list.len() as u32, ..parts }
}
