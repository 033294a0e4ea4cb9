//! The quantities of the state being evaluated, and what each producer adds to them.

use super::UNREACHED;
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;
use bitplan_tables::{Effect, Field, Quantity, Rise, TRUE, Yield};

#[derive(Debug, Default)]
pub(in crate::search) struct Stocks {
    /// For each number, its value.
    pub values: List<i64>,
    /// For each quantity, the first of its thresholds that does not hold.
    pub unmet: List<u32>,
    /// For each yield, the cost at which its rule fired.
    pub entries: List<u32>,
    /// For each yield that varies, its amount in this state or as planned, or zero until that is asked for. Most searches leave it empty.
    amounts: List<i64>,
    spare: List<u64>,
}

weigh!(Stocks: values, unmet, entries, amounts, spare);

#[inline(always)]
fn as_field([bit, min, max]: [u32; 3]) -> Option<Field> {
    Some(Field { bit: bit.checked_sub(1)?, min: min as i32, max: max as i32 })
}

impl Stocks {
    pub fn prepare(&mut self, task: &mut Task<'_>) {
        let quantities = &task.relaxed.quantities;
        self.unmet.clear();
        self.unmet.extend(quantities.threshold_starts().take(quantities.raised.len() as usize));
        task.spend(effort::additive::PREPARE_PER_QUANTITY * self.unmet.len());
    }

    /// Reads the numbers of a state, and forgets which rules have fired.
    pub fn begin(&mut self, task: &mut Task<'_>, state: &[u64]) {
        self.values.clear();
        let (numbers, fields) = (task.relaxed.quantities.numbers, task.relaxed.quantities.fields);
        self.values.extend(fields.iter().zip(0..).map(|(field, number)| match as_field(field) {
            Some(field) => field.get(state),
            None => task.engine.integer(numbers.get(number), state),
        }));
        task.spend(effort::additive::READ_NUMBER * self.values.len());
        self.rewind(task);
    }

    /// Forgets which rules have fired.
    pub fn rewind(&mut self, task: &mut Task<'_>) {
        let yields = task.relaxed.quantities.producers.items.len() as usize;
        self.entries.reset(yields, UNREACHED);
        self.amounts.clear();
        task.spend(yields);
    }

    /// A quantity's value in the state being evaluated.
    #[inline(always)]
    pub fn value(&self, quantity: Quantity) -> i64 {
        quantity.of(self.values[quantity.number() as usize])
    }

    /// A quantity's value in any state.
    #[inline]
    pub fn read(&self, task: &mut Task<'_>, quantity: Quantity, state: &[u64]) -> i64 {
        quantity.of(match as_field(task.relaxed.quantities.fields.get(quantity.number())) {
            Some(field) => field.get(state),
            None => task.engine.integer(task.relaxed.quantities.numbers.get(quantity.number()), state),
        })
    }

    /// What one use of a producer is likely to add in `state`, which is being evaluated. It is at least one.
    #[inline]
    pub fn amount(&mut self, task: &mut Task<'_>, index: u32, gained: &Yield, state: &[u64]) -> i64 {
        match gained.rise {
            Rise::Exact | Rise::Capped | Rise::Flip(_) | Rise::Transfer(_) => gained.most,
            Rise::Reset => gained.ceiling.saturating_sub(self.value(gained.quantity)).max(1),
            Rise::Rate(..) | Rise::Varying if let Some(amount @ 1..) = self.amounts.get(index as usize) => {
                *amount
            }
            Rise::Rate(source, factor) => self.value(source).max(1).saturating_mul(factor.into()),
            Rise::Varying => {
                let amount = self.measure(task, gained, state).max(1);
                self.set_amount(index, amount);
                amount
            }
        }
    }

    pub fn set_amount(&mut self, index: u32, amount: i64) {
        self.amounts.ensure(self.entries.len());
        self.amounts[index as usize] = amount;
    }

    /// Makes the action's changes as if it could run, and sees what becomes of the quantity.
    #[inline(never)]
    fn measure(&mut self, task: &mut Task<'_>, gained: &Yield, state: &[u64]) -> i64 {
        let Some(operator) = task.relaxed.members(gained.action).next() else { return 0 };
        self.spare.assign(state);
        task.spend(effort::additive::MEASURE_YIELD);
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
