//! What operators and goals mean in a state of plain words. Everything typed stands on this.

mod decoded;
mod expression;
mod game;
mod memo;
pub(crate) mod memory;
mod quotes;
mod reads;
mod recursion;
mod replay;
mod sum;
mod target;
mod time;

pub(crate) use decoded::Decoder;
pub use game::{Answers, DefaultHooks, Game};
pub(crate) use quotes::{Move, Quote, Tried};
pub(crate) use reads::{Reads, mark};
pub(crate) use replay::{Replay, applicable_row};
pub(crate) use target::Gate;
pub use target::Target;
pub(crate) use time::{Clock, Time};

use crate::effort;
use crate::list::List;
use bitplan_tables::{Effect, Expressions, Goals, Items, OperatorId, Operators, TRUE, Tables};
use memo::Memo;

/// A word of a state, a mask, and the bits within it.
pub(crate) type Write = (usize, u64, u64);

/// A level's operators and goals, with a game to answer hooks.
pub struct Engine<'a> {
    pub(crate) tables: Tables<'a>,
    pub(crate) operators: Operators<'a>,
    pub(crate) expressions: Expressions<'a>,
    game: &'a mut dyn Game,
    answers: Option<&'a mut Answers>,
    restricted: bool,
    surcharged: bool,
    pub(crate) has_clock: bool,
    time: Time,
    /// Stands in for that of `answers`.
    own_memo: Memo,
    /// The memo may be for another state than the one in hand.
    may_have_moved: bool,
    /// About how many instructions have been spent. A search adds its own, and counts its work by this.
    pub(crate) effort: u64,
    /// Once a search has asked about so many moves, [`try_move`](Self::try_move) asks about no more.
    pub(crate) most_moves: u32,
    /// The length of a row of detours, or zero until that is needed.
    spots: u32,
}

impl<'a> Engine<'a> {
    /// With `answers`, the game is asked each question once; without, every time.
    #[inline(never)] // It reads dozens of columns: kilobytes of code at each caller.
    pub fn new(tables: Tables<'a>, game: &'a mut dyn Game, answers: Option<&'a mut Answers>) -> Self {
        let is_delayed = answers.as_ref().is_some_and(|answers| answers.is_delayed);
        let restricted = is_delayed || game.restricts();
        let surcharged = is_delayed || game.has_surcharges();
        let has_clock = tables.timing().clock != 0;
        Self {
            tables,
            operators: tables.operators(),
            expressions: tables.expressions(),
            game,
            answers,
            restricted,
            surcharged,
            has_clock,
            time: if has_clock { Time::Planned } else { Time::Ignored },
            own_memo: Memo::default(),
            may_have_moved: true,
            effort: 0,
            most_moves: u32::MAX,
            spots: 0,
        }
    }

    /// The game that answers its hooks.
    pub(crate) fn game(&mut self) -> &mut dyn Game {
        self.game
    }

    /// Whether the operator can run in `state`.
    #[inline(never)]
    pub fn applicable(&mut self, operator: OperatorId, state: &[u64]) -> bool {
        self.operators.get(operator).pre().all(|literal| literal.holds(state)) && self.passes(operator, state)
    }

    /// Takes operators off a list until one can run in `state`.
    #[inline(never)] // Apart from its callers, the loop keeps to registers.
    pub(crate) fn next_applicable(&mut self, list: &mut Items<'_>, state: &[u64]) -> Option<OperatorId> {
        loop {
            let operator = OperatorId(list.find(|id| self.operators.get(OperatorId(*id)).may_apply(state))?);
            if self.applicable(operator, state) {
                return Some(operator);
            }
        }
    }

    /// The part of applicability that the operator's literals leave open.
    #[inline(never)]
    pub(crate) fn passes(&mut self, operator: OperatorId, state: &[u64]) -> bool {
        let condition = self.operators.get(operator).condition();
        (condition == TRUE || self.test(condition, state))
            && self.is_open(operator, state)
            && (self.time == Time::Ignored || self.is_timely(operator, state))
    }

    /// The part of applicability that is up to the game alone, and so is the same in every state.
    #[inline(never)]
    pub(crate) fn is_open(&mut self, operator: OperatorId, state: &[u64]) -> bool {
        let guard = self.operators.get(operator).price().guard();
        self.allows(operator) && (guard == TRUE || self.test(guard, state))
    }

    /// Writes to `next` the state after an applicable operator.
    #[inline(never)]
    pub fn apply(&mut self, operator: OperatorId, state: &[u64], next: &mut [u64]) {
        next.copy_from_slice(state);
        match self.operators.get(operator).plain_effects() {
            Some(literals) => literals.for_each(|literal| literal.set(next)),
            None => {
                self.writes(operator, state, &mut |word, mask, bits| next[word] = next[word] & !mask | bits)
            }
        }
        if let Some(write) = self.clock_write(operator, state) {
            next[write.0] = next[write.0] & !write.1 | write.2;
        }
    }

    /// What a step of a plan does to the clock.
    #[inline]
    pub(crate) fn clock_write(&mut self, operator: OperatorId, state: &[u64]) -> Option<Write> {
        if self.time == Time::Planned { self.pass_time(operator, state) } else { None }
    }

    /// Changes the state by an applicable operator. `writes` is scratch memory.
    #[inline(never)]
    pub(crate) fn advance(&mut self, operator: OperatorId, state: &mut [u64], writes: &mut List<Write>) {
        if let Some(literals) =
            self.operators.get(operator).plain_effects().filter(|_| self.time != Time::Planned)
        {
            return literals.for_each(|literal| literal.set(state));
        }
        writes.clear();
        self.writes(operator, state, &mut |word, mask, bits| writes.push((word, mask, bits)));
        writes.extend(self.clock_write(operator, state));
        writes.iter().for_each(|&(word, mask, bits)| state[word] = state[word] & !mask | bits);
    }

    /// Visits each write that an applicable operator makes in `state`: a word, a mask, and the bits within it.
    /// A later write overrides an earlier.
    #[inline(never)]
    pub(crate) fn writes(
        &mut self,
        operator: OperatorId,
        state: &[u64],
        write: &mut dyn FnMut(usize, u64, u64),
    ) {
        self.operators.get(operator).effects().for_each(|effect| {
            self.effort += effort::engine::NODE;
            match effect {
                Effect::Clear(when, _) | Effect::Set(when, _) if when != TRUE && !self.test(when, state) => {}
                Effect::Clear(_, bits) => bits.masks().for_each(|(word, mask)| write(word, mask, 0)),
                Effect::Set(_, literal) => {
                    write(literal.word(), literal.mask(), if literal.value() { literal.mask() } else { 0 });
                }
                Effect::Store(field, value) => {
                    let field = self.expressions.field(field);
                    write(field.word(), field.mask(), field.bits(self.integer(value, state)));
                }
            }
        });
    }

    /// What the operator costs in `state`, with the game's surcharge and any wait for the clock.
    #[inline(never)]
    pub fn cost(&mut self, operator: OperatorId, state: &[u64]) -> u32 {
        let cost = self.cost_once_begun(operator, state);
        if self.time == Time::Planned {
            cost.saturating_add(self.wait(operator, state).unwrap_or(0) as u32)
        } else {
            cost
        }
    }

    /// The same without the wait.
    #[inline(always)]
    pub(crate) fn cost_once_begun(&mut self, operator: OperatorId, state: &[u64]) -> u32 {
        let price = self.operators.get(operator).price();
        let cost = match price.plain_cost() {
            Some(cost) => cost,
            None => clamp_cost(self.integer(price.cost(), state)),
        };
        if self.surcharged { cost.saturating_add(self.surcharge(operator)) } else { cost }
    }

    /// The operator's utility in `state`.
    pub fn utility(&mut self, operator: OperatorId, state: &[u64]) -> f32 {
        self.real(self.operators.get(operator).price().utility(), state)
    }

    /// Whether the goal in this row holds in `state`.
    #[inline(never)]
    pub fn goal_holds(&mut self, goals: &Goals<'_>, row: u32, state: &[u64]) -> bool {
        goals.literals.get(row).all(|literal| bitplan_tables::Literal(literal).holds(state))
            && (goals.condition.get(row) == TRUE || self.test(goals.condition.get(row), state))
            && (!self.has_clock || self.test(self.window(goals.window(row)), state))
    }

    /// Whether the goals in these rows all hold in `state`.
    #[inline]
    pub(crate) fn keeps(&mut self, rows: &[u32], state: &[u64]) -> bool {
        rows.iter().all(|row| self.goal_holds(&self.tables.goals(), *row, state))
    }

    /// Whether the target holds in `state`.
    #[inline(never)]
    pub fn reached(&mut self, target: &Target, state: &[u64]) -> bool {
        self.reached_but_for_time(target, state)
            && (self.time == Time::Ignored
                || target.row.is_none_or(|row| self.test(self.goal_window(row), state)))
    }

    /// Whether all of it holds but its window.
    #[inline(never)]
    fn reached_but_for_time(&mut self, target: &Target, state: &[u64]) -> bool {
        target.literals.iter().all(|literal| literal.holds(state))
            && target.bounds.iter().all(|bound| bound.holds(self.expressions.field(bound.field).get(state)))
            && (target.condition == TRUE || self.passes_tests(target, state))
    }

    #[inline(never)]
    fn passes_tests(&mut self, target: &Target, state: &[u64]) -> bool {
        self.test(target.condition, state)
            && target
                .tests
                .iter()
                .all(|test| test.comparison.holds(self.integer(test.node, state), test.value))
    }
}

/// A step's cost is never negative, and saturates.
pub(crate) fn clamp_cost(cost: i64) -> u32 {
    cost.clamp(0, u32::MAX.into()) as u32
}
