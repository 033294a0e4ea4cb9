//! What actions and goals mean in a state, without any search.

use super::domain::{instance_at, rows_of};
use super::goal::Wanted;
use super::hooks::TypedGame;
use super::raw::{is_current, stamp, typed};
use super::{AnsweredBy, Cost, Domain, Error, ErrorKind, Objective, State};
use crate::engine::{Engine, Time};
use crate::search::{Progress, Searcher, Settings};
use alloc::format;
use bitplan_tables::OperatorId;
use core::ops::Range;

/// States up to this many words are copied on the stack.
const STACK_WORDS: usize = 64;

impl<D: Domain> State<D> {
    pub(crate) fn game<'a, H: ?Sized>(&'a self, hooks: &'a mut H) -> TypedGame<'a, D, H> {
        TypedGame::new(hooks).with_generations(self.generations.as_slice())
    }

    fn operators_of(&self, action: D::Action) -> Range<u32> {
        if is_current(action, &self.generations) {
            rows_of(&self.level.tables().operators().rows, action)
        } else {
            0..0
        }
    }

    /// Whether a goal is met. One with `do:`, `most:` or `least:` is met if its plan is empty, which takes a search and allocates.
    pub fn holds<H: ?Sized>(&self, goal: impl Objective<D>, hooks: &mut H) -> bool
    where
        D: AnsweredBy<H>,
    {
        let (wanted, game) = (goal.wanted(), &mut self.game(hooks));
        if let Wanted::Clauses(clauses) = wanted {
            return clauses.iter().all(|clause| clause.accepts(self.value_in(typed(&clause.fact), game)));
        }
        let goals = self.level.tables().goals();
        let mut engine = Engine::new(self.level.tables(), game, None).at(Time::Present);
        let Some(row) =
            wanted.row(&goals, &self.generations).filter(|row| engine.goal_holds(&goals, *row, &self.words))
        else {
            return false;
        };
        let takes_search = D::DECOMPOSER.is_some() && goals.script(row).is_some()
            || D::STRATEGY.has_objectives() && goals.objective(row).is_some();
        !takes_search || {
            let mut searcher = Searcher::default();
            let settings = Settings::new(D::STRATEGY);
            searcher.start(&self.words, settings).declare(&goals, Some(row));
            searcher.run(self.level.tables(), game, u64::MAX) == Progress::Found
                && searcher.best().operators.is_empty()
        }
    }

    /// Whether an action can run.
    pub fn is_applicable<H: ?Sized>(&self, action: D::Action, hooks: &mut H) -> bool
    where
        D: AnsweredBy<H>,
    {
        let game = &mut self.game(hooks);
        let mut engine = Engine::new(self.level.tables(), game, None).at(Time::Present);
        let mut rows = self.operators_of(action);
        next_applicable(&mut engine, &mut rows, &self.words).is_some()
    }

    /// What an action costs, if it can run.
    pub fn cost_of<H: ?Sized>(&self, action: D::Action, hooks: &mut H) -> Option<Cost>
    where
        D: AnsweredBy<H>,
    {
        let (game, words) = (&mut self.game(hooks), &self.words);
        let mut engine = Engine::new(self.level.tables(), game, None).at(Time::Present);
        let mut rows = self.operators_of(action);
        next_applicable(&mut engine, &mut rows, words).map(|operator| engine.cost(operator, words))
    }

    /// How long an action `takes:` by the clock, if it can run.
    pub fn time_of<H: ?Sized>(&self, action: D::Action, hooks: &mut H) -> Option<u32>
    where
        D: AnsweredBy<H>,
    {
        let (game, words) = (&mut self.game(hooks), &self.words);
        let mut engine = Engine::new(self.level.tables(), game, None).at(Time::Present);
        let operator = next_applicable(&mut engine, &mut self.operators_of(action), words)?;
        Some(engine.takes(operator, words).try_into().unwrap_or(u32::MAX))
    }

    /// Changes the state as the action's `effect:` predicts, and returns the action's cost.
    ///
    /// It leaves the clock alone. What `pre:` says of the clock must hold now, or have held the action's `takes:` ago.
    ///
    /// # Errors
    ///
    /// The action is not applicable. The state is then left as it was.
    pub fn apply<H: ?Sized>(&mut self, action: D::Action, hooks: &mut H) -> Result<Cost, Error>
    where
        D: AnsweredBy<H>,
    {
        let game = &mut TypedGame::<D, H>::new(hooks).with_generations(self.generations.as_slice());
        let mut engine = Engine::new(self.level.tables(), game, None).at(Time::Present);
        let rows = self.operators_of(action);
        let operator = next_applicable(&mut engine, &mut rows.clone(), &self.words).or_else(|| {
            rows.map(OperatorId)
                .find(|operator| D::STRATEGY.has_clock() && engine.may_be_ending(*operator, &self.words))
        });
        let Some(operator) = operator else {
            let message = format!("`{}` is not applicable in this state", self.level.display(action));
            return Err(Error::new(ErrorKind::NotApplicable, message));
        };
        let cost = engine.cost(operator, &self.words);
        apply_in_place(&mut engine, operator, &mut self.words);
        Ok(cost)
    }

    /// Every action that can run, in the order of the verbs.
    pub fn applicable_actions<H: ?Sized>(&self, hooks: &mut H) -> impl Iterator<Item = D::Action>
    where
        D: AnsweredBy<H>,
    {
        let tables = self.level.tables();
        let (mut rows, words) = (0..tables.operators().rows.count(), &self.words);
        core::iter::from_fn(move || {
            let game = &mut self.game(hooks);
            let mut engine = Engine::new(tables, game, None).at(Time::Present);
            let operator = next_applicable(&mut engine, &mut rows, words)?;
            Some(stamp(instance_at(&engine.operators.rows, operator.0), &self.generations))
        })
    }

    /// The applicable action of highest utility. Of equals it is the cheapest, and then the first.
    pub fn best_action<H: ?Sized>(&self, hooks: &mut H) -> Option<D::Action>
    where
        D: AnsweredBy<H>,
    {
        let game = &mut self.game(hooks);
        let mut engine = Engine::new(self.level.tables(), game, None).at(Time::Present);
        best_operator(&mut engine, &self.words)
            .map(|operator| stamp(instance_at(&engine.operators.rows, operator.0), &self.generations))
    }
}

#[inline(never)]
pub(super) fn next_applicable(
    engine: &mut Engine<'_>,
    operators: &mut Range<u32>,
    state: &[u64],
) -> Option<OperatorId> {
    operators.map(OperatorId).find(|operator| engine.applicable(*operator, state))
}

fn best_operator(engine: &mut Engine<'_>, state: &[u64]) -> Option<OperatorId> {
    let mut operators = 0..engine.operators.rows.count();
    let mut best = None;
    while let Some(operator) = next_applicable(engine, &mut operators, state) {
        let rank = (engine.utility(operator, state), core::cmp::Reverse(engine.cost(operator, state)));
        if best.is_none_or(|(best_rank, _)| rank > best_rank) {
            best = Some((rank, operator));
        }
    }
    best.map(|(_, operator)| operator)
}

pub(crate) fn apply_in_place(engine: &mut Engine<'_>, operator: OperatorId, state: &mut [u64]) {
    if let Some(before) = [0; STACK_WORDS].get_mut(..state.len()) {
        before.copy_from_slice(state);
        engine.apply(operator, before, state);
    } else {
        let before = state.to_vec();
        engine.apply(operator, &before, state);
    }
}
