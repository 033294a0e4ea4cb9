//! Ground actions. Their columns are private, so all that reads an operator goes through [`Operator`].

use super::column::{Column, Items};
use super::expressions::{NodeId, TRUE};
use super::ids::{FieldId, OperatorId, PriceId};
use super::layout::parts;
use super::lists::Lists;
use super::literal::{Bits, Literal};
use super::records::Records;
use super::rows::Rows;

parts! {
    /// Ground actions. An operator's id is its row.
    ///
    /// Its conditions cover ranges and clashing assignments, so an applicable operator cannot fail.
    Operators / OwnedOperators {
        /// Verbs and their explicit arguments.
        rows: Rows<'a>,
    }
    private {
        /// For each operator: the literals that it needs, rarest first, then those that it always sets.
        literals: Lists<'a>,
        /// For each operator, how many of its literals it needs.
        needed: Column<'a>,
        /// For each operator, an index into the prices.
        price: Column<'a>,
        /// For each operator, an index into the extras. Zero is none: its literals say it all.
        extra: Column<'a>,
        /// For each price, its cost.
        cost: Column<'a>,
        /// For each price, a condition that hooks alone decide.
        guard: Column<'a>,
        /// For each price, its utility.
        utility: Column<'a>,
        /// For each price: one more than its cost if that is constant and it has no guard, or else zero.
        plain_cost: Column<'a>,
        /// For each extra, a further condition on the state.
        condition: Column<'a>,
        /// For each extra, its list in `clears`, in `conditional` and in `stores`. Many extras differ in only one of those.
        lists: Column<'a>,
        /// Triples of a condition and the first bit and end of what it clears.
        clears: Lists<'a>,
        /// Pairs of a condition and a literal that it sets, deletes first.
        conditional: Lists<'a>,
        /// Pairs of a field and its new value.
        stores: Lists<'a>,
        /// For each operator, its [`Masks`]. It is empty unless there are few, their bits fit a word, and no effect has a condition.
        masks: Records<'a, 8>,
    }
}

/// What an operator needs of the bits of one word and does to them, as sets of [literals](Literal::as_set).
#[derive(Clone, Copy, Debug)]
pub struct Masks {
    /// What must hold.
    pub needs: u128,
    /// What it makes true, apart from what it needs anyway.
    pub gives: u128,
}

impl Masks {
    /// As a record of the table.
    pub fn encode(self) -> [u32; 8] {
        core::array::from_fn(|at| ([self.needs, self.gives][at / 4] >> (32 * (at % 4))) as u32)
    }

    #[inline]
    fn decode(record: [u32; 8]) -> Self {
        let set = |parts: &[u32]| parts.iter().rfold(0, |set, part| set << 32 | u128::from(*part));
        Self { needs: set(&record[..4]), gives: set(&record[4..]) }
    }
}

/// One change that an operator makes. Its nodes are read in the state before the operator.
///
/// Match it without a wildcard, so that a new kind of effect fails to compile wherever it matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// If the condition holds, clears every value of an object-valued fact. A `Set` of the new value follows.
    Clear(NodeId, Bits),
    /// If the condition holds, makes the literal true.
    Set(NodeId, Literal),
    /// Gives a field a new value.
    Store(FieldId, NodeId),
}

impl Effect {
    /// The one node that it evaluates.
    #[inline]
    pub fn node(self) -> NodeId {
        match self {
            Self::Clear(node, _) | Self::Set(node, _) | Self::Store(_, node) => node,
        }
    }
}

/// What an operator costs, and what hooks say of it.
#[derive(Clone, Copy, Debug)]
pub struct Price<'t, 'a> {
    table: &'t Operators<'a>,
    id: PriceId,
}

impl Price<'_, '_> {
    /// The cost, if it is constant and there is no guard.
    #[inline(always)]
    pub fn plain_cost(self) -> Option<u32> {
        self.table.plain_cost.get(self.id.0).checked_sub(1)
    }

    /// The cost.
    #[inline(always)]
    pub fn cost(self) -> NodeId {
        self.table.cost.get(self.id.0)
    }

    /// A condition that hooks alone decide.
    #[inline(always)]
    pub fn guard(self) -> NodeId {
        self.table.guard.get_rare(self.id.0)
    }

    /// The utility.
    #[inline(always)]
    pub fn utility(self) -> NodeId {
        self.table.utility.get(self.id.0)
    }
}

/// A view of one operator.
#[derive(Clone, Copy, Debug)]
pub struct Operator<'t, 'a> {
    table: &'t Operators<'a>,
    id: OperatorId,
}

impl<'a> Operators<'a> {
    /// How many there are.
    #[inline]
    pub fn count(&self) -> u32 {
        self.price.len()
    }

    /// All their ids.
    #[inline]
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = OperatorId> + Clone + use<> {
        (0..self.count()).map(OperatorId)
    }

    /// The operator with this id.
    #[inline(always)]
    pub fn get(&self, id: OperatorId) -> Operator<'_, 'a> {
        Operator { table: self, id }
    }

    /// The price with this id.
    #[inline(always)]
    pub fn price(&self, id: PriceId) -> Price<'_, 'a> {
        Price { table: self, id }
    }

    /// Every price that some operator has.
    #[inline]
    pub fn prices(&self) -> impl ExactSizeIterator<Item = Price<'_, 'a>> {
        (0..self.cost.len()).map(|id| self.price(PriceId(id)))
    }

    /// The masks of each, if they say all that the operators do to bits.
    #[inline]
    pub fn masks(&self) -> Option<impl Iterator<Item = Masks> + use<'a>> {
        (self.masks.count() == self.count()).then(|| self.masks.iter().map(Masks::decode))
    }

    /// Whether every operator is [plain](Operator::plain_effects).
    #[inline]
    pub fn are_plain(&self) -> bool {
        self.condition.len() == 1
    }
}

impl<'t, 'a> Operator<'t, 'a> {
    /// The literals that it needs, rarest first.
    #[inline(always)]
    pub fn pre(self) -> impl ExactSizeIterator<Item = Literal> + Clone + use<'a> {
        let start = self.table.literals.range(self.id.0).start;
        self.table.literals.items.slice(start..start + self.table.needed.get(self.id.0)).map(Literal)
    }

    /// Whether the rarest of those holds in `state`. It is a quick way to rule out most of a long list.
    #[inline(always)]
    pub fn may_apply(self, state: &[u64]) -> bool {
        self.pre().next().is_none_or(|literal| literal.holds(state))
    }

    /// What it needs of the state beyond its literals.
    #[inline(always)]
    pub fn condition(self) -> NodeId {
        self.table.condition.get_rare(self.extra())
    }

    /// Its cost, guard and utility.
    #[inline(always)]
    pub fn price(self) -> Price<'t, 'a> {
        self.table.price(PriceId(self.table.price.get_rare(self.id.0)))
    }

    /// Its effects, in the order in which they are written: a later one overrides an earlier.
    #[inline(never)]
    pub fn effects(self) -> Effects<'a> {
        let table = self.table;
        let first = 3 * self.extra();
        let (clears, conditional) = table.lists.pair(first);
        Effects {
            clears: table.clears.get(clears),
            literals: self.literal_effects(),
            conditional: table.conditional.get(conditional),
            stores: table.stores.get(table.lists.get(first + 2)),
        }
    }

    /// The short cut for hot loops: its effects, if literals say all that it needs and does.
    #[inline(always)]
    pub fn plain_effects(self) -> Option<impl ExactSizeIterator<Item = Literal> + Clone + use<'a>> {
        (self.extra() == 0).then(|| self.literal_effects().map(Literal))
    }

    #[inline(always)]
    fn extra(self) -> u32 {
        self.table.extra.get_rare(self.id.0)
    }

    #[inline(always)]
    fn literal_effects(self) -> Items<'a> {
        let range = self.table.literals.range(self.id.0);
        self.table.literals.items.slice(range.start + self.table.needed.get(self.id.0)..range.end)
    }
}

/// The [effects](Operator::effects) of an operator.
#[derive(Clone, Debug)]
pub struct Effects<'a> {
    clears: Items<'a>,
    literals: Items<'a>,
    conditional: Items<'a>,
    stores: Items<'a>,
}

impl Iterator for Effects<'_> {
    type Item = Effect;

    #[inline(never)] // As a chain of iterators it took kilobytes at each of a dozen callers.
    fn next(&mut self) -> Option<Effect> {
        if let Some(when) = self.clears.next() {
            Some(Effect::Clear(when, Bits { first: self.clears.next()?, end: self.clears.next()? }))
        } else if let Some(literal) = self.literals.next() {
            Some(Effect::Set(TRUE, Literal(literal)))
        } else if let Some(when) = self.conditional.next() {
            Some(Effect::Set(when, Literal(self.conditional.next()?)))
        } else {
            Some(Effect::Store(FieldId(self.stores.next()?), self.stores.next()?))
        }
    }
}

/// A list's items, `N` at a time.
#[inline]
pub(super) fn tuples<const N: usize>(mut items: Items<'_>) -> impl Iterator<Item = [u32; N]> + Clone {
    (0..items.len() / N).map(move |_| core::array::from_fn(|_| items.next().unwrap_or(0)))
}
