//! The three questions in the typed API.

use super::{Blocked, Clause, Explainer, Impossibility, Purposes, Question};
use crate::typed::hooks::TypedGame;
use crate::typed::support::Wanted;
use crate::{AnsweredBy, Domain, Error, Instance, Objective, Plan, State};
use alloc::vec::Vec;
use bitplan_tables::model::FactId;

impl<D: Domain> State<D> {
    /// Why an action cannot run, or `None` if it can.
    ///
    /// It answers for any action, also one that the compiler left out because it never applies.
    ///
    /// ```
    /// bitplan::domain! {
    ///     mod shop;
    ///     var coins: 0..=50;
    ///     var has_sword;
    ///     verb buy { pre: coins >= 30; effect: has_sword, coins -= 30; }
    ///     init: coins = 12;
    /// }
    ///
    /// let blocked = shop::DEFAULT.initial_state().why_not(shop::Action::Buy, &mut ()).unwrap();
    /// assert_eq!(blocked.reasons, ["`coins >= 30` is false (coins is 12)"]);
    /// ```
    pub fn why_not<H: ?Sized>(&self, action: D::Action, hooks: &mut H) -> Option<Blocked>
    where
        D: AnsweredBy<H>,
    {
        let game = &mut TypedGame::<D, H>::new(hooks);
        action.with_parts(|verb, arguments| self.explainer().action(game, verb, arguments))
    }

    /// Why a goal has no plan. It is `None` if there is one, or if `budget` is too small to tell.
    ///
    /// It runs searches of its own, which together take at most `budget` units of work. Ten times the
    /// [work](crate::Planner::work) of the search that failed, plus a million, serves well. With less, a
    /// conflict may name more conditions than it has to.
    ///
    /// ```
    /// bitplan::domain! {
    ///     mod cell;
    ///     sensed has_key;
    ///     var free;
    ///     verb unlock { pre: has_key; effect: free; }
    ///     goal escape { want: free; }
    /// }
    ///
    /// let why = cell::DEFAULT.initial_state().why_impossible(cell::Goal::Escape, &mut (), 1_000_000).unwrap();
    /// assert_eq!(why.cause, bitplan::explain::Cause::NoProvider);
    /// assert_eq!(why.chain[1].conditions, ["has_key"]);
    /// ```
    pub fn why_impossible<H: ?Sized>(
        &self,
        goal: impl Objective<D>,
        hooks: &mut H,
        budget: u64,
    ) -> Option<Impossibility>
    where
        D: AnsweredBy<H>,
    {
        if D::UNBOUNDED {
            return None;
        }
        let game = &mut TypedGame::<D, H>::new(hooks);
        let mut ask = |question: Question<'_>| self.explainer().goal(game, question, false, budget);
        match goal.wanted() {
            Wanted::Declared(goal) => {
                goal.with_parts(|index, arguments| ask(Question::Declared(index, arguments)))
            }
            Wanted::OfLevel => ask(Question::Declared(D::Goal::NAMES.len() as u32, &[])),
            Wanted::Clauses(clauses) => {
                let clauses = clauses.iter().map(|clause| Clause {
                    instance: clause.fact.with_parts(|fact, arguments| (FactId(fact), arguments.to_vec())),
                    comparison: clause.comparison,
                    value: clause.value.to_model(),
                });
                ask(Question::Clauses(&clauses.collect::<Vec<_>>()))
            }
        }
    }

    fn explainer(&self) -> Explainer<'_> {
        Explainer::new(self.level.tables(), self.whole())
    }
}

impl<D: Domain> Plan<'_, D> {
    /// What each step is for, when the plan is carried out from `state` for `goal`.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NotApplicable`](crate::ErrorKind::NotApplicable) if it cannot be carried out from `state`.
    pub fn purposes<H: ?Sized>(
        &self,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Result<Purposes, Error>
    where
        D: AnsweredBy<H>,
    {
        Ok(state.explainer().plan(&self.operators, &self.partial_order(state, goal, hooks)?))
    }
}
