//! The quantities of the state being evaluated, and what each producer adds to them.

use super::UNREACHED;
use crate::search::scratch::{copy, reset, weigh};
use crate::search::task::Task;
use alloc::vec::Vec;
use bitplan_tables::{Effect, Field, Node, Quantity, Rise, TRUE, Yield};

#[derive(Debug, Default)]
pub(in crate::search) struct Stocks {
    /// For each number, its field if it is one.
    fields: Vec<Option<Field>>,
    /// For each number, its value.
    pub values: Vec<i64>,
    /// For each quantity, the first of its thresholds that does not hold.
    pub unmet: Vec<u32>,
    /// For each yield, the cost at which its rule fired.
    pub entries: Vec<u32>,
    /// For each yield that varies, its amount in this state or as planned, or zero until that is asked for.
    pub amounts: Vec<i64>,
    spare: Vec<u64>,
}

weigh!(Stocks: fields, values, unmet, entries, amounts, spare);

impl Stocks {
    pub fn prepare(&mut self, task: &mut Task<'_>) {
        let (quantities, expressions) = (&task.relaxed.quantities, &task.engine.expressions);
        let field = |node| {
            if let Node::Field(field) = expressions.node(node) {
                Some(expressions.field(field))
            } else {
                None
            }
        };
        self.fields.clear();
        self.fields.extend(quantities.numbers.iter().map(field));
        self.unmet.clear();
        let each = (0..quantities.raised.len()).map(Quantity);
        self.unmet.extend(each.map(|quantity| quantities.thresholds_of(quantity).start));
        task.spend(140 * self.fields.len());
    }

    /// Reads the numbers of a state, and forgets which rules have fired.
    pub fn begin(&mut self, task: &mut Task<'_>, state: &[u64]) {
        self.values.clear();
        for number in 0..self.fields.len() {
            self.values.push(self.read(task, Quantity::new(number as u32, false), state));
        }
        let yields = task.relaxed.quantities.producers.items.len() as usize;
        reset(&mut self.entries, yields, UNREACHED);
        reset(&mut self.amounts, yields, 0);
        task.spend(35 * self.values.len() + yields);
    }

    /// A quantity's value in the state being evaluated.
    #[inline(always)]
    pub fn value(&self, quantity: Quantity) -> i64 {
        quantity.of(self.values[quantity.number() as usize])
    }

    /// A quantity's value in any state.
    #[inline]
    pub fn read(&self, task: &mut Task<'_>, quantity: Quantity, state: &[u64]) -> i64 {
        quantity.of(match self.fields[quantity.number() as usize] {
            Some(field) => field.get(state),
            None => task.engine.integer(task.relaxed.quantities.numbers.get(quantity.number()), state),
        })
    }

    /// What one use of a producer is likely to add in `state`, which is being evaluated. It is at least one.
    #[inline]
    pub fn amount(&mut self, task: &mut Task<'_>, index: u32, gained: &Yield, state: &[u64]) -> i64 {
        match gained.rise {
            Rise::Exact | Rise::Capped | Rise::Transfer(_) => gained.most,
            Rise::Reset => gained.ceiling.saturating_sub(self.value(gained.quantity)).max(1),
            Rise::Rate(..) | Rise::Varying if self.amounts[index as usize] > 0 => {
                self.amounts[index as usize]
            }
            Rise::Rate(source, factor) => self.value(source).max(1).saturating_mul(factor.into()),
            Rise::Varying => {
                self.amounts[index as usize] = self.measure(task, gained, state).max(1);
                self.amounts[index as usize]
            }
        }
    }

    /// Makes the action's changes as if it could run, and sees what becomes of the quantity.
    #[inline(never)]
    fn measure(&mut self, task: &mut Task<'_>, gained: &Yield, state: &[u64]) -> i64 {
        let Some(operator) = task.relaxed.members(gained.action).next() else { return 0 };
        copy(&mut self.spare, state);
        task.spend(400);
        for effect in task.engine.operators.get(operator).effects() {
            match effect {
                Effect::Store(field, value) => {
                    let field = task.engine.expressions.field(field);
                    field.set(
                        &mut self.spare,
                        task.engine.integer(value, state).clamp(field.min.into(), field.max.into()),
                    );
                }
                Effect::Set(TRUE, literal) => literal.set(&mut self.spare),
                Effect::Set(..) | Effect::Clear(..) => {}
            }
        }
        self.read(task, gained.quantity, &self.spare).saturating_sub(self.value(gained.quantity))
    }
}
