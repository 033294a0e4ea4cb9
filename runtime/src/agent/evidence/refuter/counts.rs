//! Refutes a need for more than there is: a mat takes three reeds and a cord of two, and only four are left to gather.
//!
//! It draws up a bill of materials. Whatever is missing of a number must be made, and that takes at least what its most
//! thrifty producer spends. The argument holds while the numbers that it has counted stay as they are.

use super::{Case, Premise, Refuter};
use crate::effort;
use alloc::vec::Vec;
use bitplan_tables::model::Comparison;
use bitplan_tables::{Field, FieldId, Node, NodeId, OperatorId, Quantities, Quantity, Rise, Yield};

/// How many times a need is passed on to what it is made from, in all.
const MOST_ITEMS: usize = 16;

/// How much of each quantity is needed so far.
#[derive(Default)]
pub(super) struct Bill(Vec<(Quantity, i64)>);

/// The numbers of one state.
struct Books<'a> {
    quantities: Quantities<'a>,
    state: &'a [u64],
    effort: u64,
}

/// All operators that may raise a field, if the relaxed task lists them. It does where some condition asks for more.
pub(super) fn producers<'e>(
    case: &mut Case<'_, 'e>,
    field: FieldId,
) -> Option<impl Iterator<Item = OperatorId> + use<'e>> {
    let relaxed = case.engine.tables.relaxed(case.is_declared);
    let (quantities, bit) = (relaxed.quantities, case.engine.expressions.field(field).bit);
    let number = (0..quantities.fields.count()).find(|number| quantities.fields.get(*number)[0] == bit + 1);
    let passed = number.unwrap_or(quantities.fields.count());
    case.engine.effort +=
        effort::evidence::FIND_NUMBER + effort::evidence::FIND_NUMBER_PER_NUMBER * u64::from(passed);
    let quantity = Quantity::new(number?, false);
    let members = move |index| relaxed.members(quantities.yield_at(index).action);
    (!quantities.thresholds_of(quantity).is_empty())
        .then(|| quantities.producers.get(quantity.0).flat_map(members))
}

impl Refuter {
    /// Whether a condition asks for more of a number than can ever be had.
    pub(super) fn falls_short(&mut self, case: &mut Case<'_, '_>, id: NodeId) -> bool {
        let expressions = &case.engine.expressions;
        let Node::Compare(comparison @ (Comparison::AtLeast | Comparison::Greater), a, b) =
            expressions.node(id)
        else {
            return false;
        };
        let (Node::Field(field), Node::Integer(bound)) = (expressions.node(a), expressions.node(b)) else {
            return false;
        };
        let least = bound.saturating_add((comparison == Comparison::Greater).into());
        let field = expressions.field(field);
        if field.get(case.state) >= least {
            return false;
        }
        let quantities = case.engine.tables.relaxed(case.is_declared).quantities;
        let number = quantities.numbers.iter().position(|node| node == a);
        let effort = effort::evidence::FIND_NUMBER
            + effort::evidence::FIND_NUMBER_PER_NUMBER * number.unwrap_or(0) as u64;
        let books = &mut Books { quantities, state: case.state, effort };
        self.bill.0.clear();
        let short = number.and_then(|number| {
            self.bill.add(books, Quantity::new(number as u32, false), least.saturating_sub(field.min.into()))
        });
        case.engine.effort += books.effort;
        let Some(short) = short else { return false };
        let supplies = books.producers(short).filter_map(|gained| books.supply_of(&gained));
        let counted =
            self.bill.0.iter().map(|(quantity, _)| *quantity).chain(supplies.map(|(supply, _)| supply));
        self.premises.extend(counted.filter_map(|quantity| books.field(quantity)).map(Premise::Amount));
        true
    }
}

impl Bill {
    /// Adds a need, and gives a quantity that is short if that shows one.
    fn add(&mut self, books: &mut Books<'_>, quantity: Quantity, amount: i64) -> Option<Quantity> {
        let stock = books.stock(quantity).filter(|_| amount > 0 && self.0.len() < MOST_ITEMS)?;
        let needs = self.0.iter().filter(|(other, _)| *other == quantity);
        let before = needs.fold(0, |sum: i64, (_, amount)| sum.saturating_add(*amount));
        self.0.push((quantity, amount));
        let missing = before.saturating_add(amount).saturating_sub(stock);
        if missing <= 0 {
            return None;
        }
        if books.falls_short(quantity, missing) {
            return Some(quantity);
        }
        let first = books.producers(quantity).next()?;
        books.quantities.yields_of(first.action).find_map(|index| {
            let spent = books.quantities.yield_at(index).quantity.opposite();
            books.field(spent)?;
            let amount = books.least_spent(quantity, missing.min(amount), spent);
            self.add(books, spent, amount)
        })
    }
}

impl<'a> Books<'a> {
    /// The field that a quantity is, unless it is a negative or a sum.
    fn field(&self, quantity: Quantity) -> Option<Field> {
        let [bit, min, max] = self.quantities.fields.get(quantity.number());
        let bit = bit.checked_sub(1).filter(|_| !quantity.is_negated())?;
        Some(Field { bit, min: min as i32, max: max as i32 })
    }

    /// How much of it can be spent now.
    fn stock(&self, quantity: Quantity) -> Option<i64> {
        self.field(quantity).map(|field| field.get(self.state) - i64::from(field.min))
    }

    fn producers(&self, quantity: Quantity) -> impl Iterator<Item = Yield> + use<'a> {
        let quantities = self.quantities;
        quantities.producers.get(quantity.0).map(move |index| quantities.yield_at(index))
    }

    /// All that a producer's action yields. To yield a negative is to spend.
    fn changes(&self, gained: &Yield) -> impl Iterator<Item = Yield> {
        self.quantities.yields_of(gained.action).map(|index| self.quantities.yield_at(index))
    }

    /// A supply that a producer draws on and that nothing refills, with how many uses that allows.
    fn supply_of(&self, gained: &Yield) -> Option<(Quantity, i64)> {
        self.changes(gained).filter(|other| other.rise == Rise::Exact && other.most > 0).find_map(|other| {
            let spent = other.quantity.opposite();
            let stock = self.stock(spent).filter(|_| self.quantities.producers.get(spent.0).len() == 0)?;
            Some((spent, stock / other.most))
        })
    }

    /// Whether all producers of a quantity together can yield less than an amount.
    fn falls_short(&mut self, quantity: Quantity, amount: i64) -> bool {
        let mut total = 0i64;
        self.producers(quantity).all(|gained| {
            self.effort += effort::evidence::COUNT_PRODUCER;
            let most = self.supply_of(&gained).map_or(i64::MAX, |(_, uses)| uses.saturating_mul(gained.most));
            total = total.saturating_add(most);
            total < amount
        })
    }

    /// The least of `spent` that it takes to make an amount of a quantity.
    fn least_spent(&mut self, quantity: Quantity, amount: i64, spent: Quantity) -> i64 {
        let mut least = i64::MAX;
        for gained in self.producers(quantity) {
            self.effort += effort::evidence::COUNT_PRODUCER;
            // What an action spends must not be billed once for each thing that it makes.
            let is_sole = gained.rule == gained.action
                && self.changes(&gained).filter(|other| self.field(other.quantity).is_some()).count() == 1;
            let each = self
                .changes(&gained)
                .find(|other| other.quantity == spent.opposite() && other.rise == Rise::Exact);
            let Some(each) = each.filter(|_| is_sole && gained.most > 0) else { return 0 };
            least = least.min(amount.saturating_mul(each.most) / gained.most);
        }
        least
    }
}
