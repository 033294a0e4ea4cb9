//! What operators and goals mean in a state of plain words. Everything typed stands on this.

mod expression;
mod game;
mod reads;
mod target;

pub use game::{Answers, DefaultHooks, Game};
pub(crate) use reads::Reads;
pub use target::Target;

use bitplan_tables::{Expressions, Goals, Operators, TRUE, Tables};

/// A level's operators and goals, with a game to answer hooks.
pub struct Engine<'a> {
    pub(crate) tables: Tables<'a>,
    pub(crate) operators: Operators<'a>,
    pub(crate) expressions: Expressions<'a>,
    game: &'a mut dyn Game,
    answers: Option<&'a mut Answers>,
    restricted: bool,
}

impl<'a> Engine<'a> {
    /// With `answers`, the game is asked each question once; without, every time.
    #[inline(never)] // It reads dozens of columns: kilobytes of code at each caller.
    pub fn new(tables: Tables<'a>, game: &'a mut dyn Game, answers: Option<&'a mut Answers>) -> Self {
        let restricted = game.restricts();
        Self {
            tables,
            operators: tables.operators(),
            expressions: tables.expressions(),
            game,
            answers,
            restricted,
        }
    }

    /// Whether the operator can run in `state`.
    #[inline(always)]
    pub fn applicable(&mut self, operator: u32, state: &[u64]) -> bool {
        self.operators.pre(operator).all(|literal| literal.holds(state)) && self.passes(operator, state)
    }

    /// The part of applicability that the operator's literals leave open.
    #[inline(always)]
    pub(crate) fn passes(&mut self, operator: u32, state: &[u64]) -> bool {
        let condition = self.operators.condition.get(self.operators.extra.get(operator));
        let guard = self.operators.guard.get(self.operators.price.get(operator));
        (condition == TRUE || self.test(condition, state))
            && self.allows(operator)
            && (guard == TRUE || self.test(guard, state))
    }

    /// Writes to `next` the state after an applicable operator.
    #[inline]
    pub fn apply(&mut self, operator: u32, state: &[u64], next: &mut [u64]) {
        next.copy_from_slice(state);
        self.operators.effects(operator).for_each(|literal| literal.set(next));
        let extra = self.operators.extra.get(operator);
        if extra != 0 {
            self.apply_extra(extra, state, next);
        }
    }

    fn apply_extra(&mut self, extra: u32, state: &[u64], next: &mut [u64]) {
        for (condition, literal) in self.operators.conditional_effects(extra) {
            if self.test(condition, state) {
                literal.set(next);
            }
        }
        for (field, value) in self.operators.stored_fields(extra) {
            self.expressions.field(field).set(next, self.integer(value, state));
        }
    }

    /// What the operator costs in `state`.
    #[inline(always)]
    pub fn cost(&mut self, operator: u32, state: &[u64]) -> u32 {
        let price = self.operators.price.get(operator);
        match self.operators.plain_cost.get(price).checked_sub(1) {
            Some(cost) => cost,
            None => clamp_cost(self.integer(self.operators.cost.get(price), state)),
        }
    }

    /// The operator's utility in `state`.
    pub fn utility(&mut self, operator: u32, state: &[u64]) -> f32 {
        self.real(self.operators.utility.get(self.operators.price.get(operator)), state)
    }

    /// Whether the goal in this row holds in `state`.
    pub fn goal_holds(&mut self, goals: &Goals<'_>, row: u32, state: &[u64]) -> bool {
        goals.literals.get(row).all(|literal| bitplan_tables::Literal(literal).holds(state))
            && self.test(goals.condition.get(row), state)
    }

    /// Whether the target holds in `state`.
    #[inline]
    pub fn reached(&mut self, target: &Target, state: &[u64]) -> bool {
        target.literals.iter().all(|literal| literal.holds(state))
            && target.bounds.iter().all(|bound| bound.holds(self.expressions.field(bound.field).get(state)))
            && (target.condition == TRUE || self.test(target.condition, state))
    }
}

/// A step's cost is never negative, and saturates.
pub(crate) fn clamp_cost(cost: i64) -> u32 {
    cost.clamp(0, u32::MAX.into()) as u32
}
