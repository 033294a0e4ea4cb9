//! The questions in the typed API.

use super::{Blocked, Clause, Decomposition, Diagnosis, Explainer, Impossibility, Purposes, Question};
use crate::search::{Progress, Quality, Searcher, Settings};
use crate::typed::hooks::TypedGame;
use crate::typed::support::Wanted;
use crate::{AnsweredBy, Domain, Error, Instance, Level, Objective, Plan, Planner, State};
use alloc::vec::Vec;
use bitplan_tables::model::{FactId, ObjectId};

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
        let game = &mut self.game(hooks);
        action.with_parts(|verb, arguments| self.explainer().action(game, verb, arguments))
    }

    /// Why a goal has no plan. It is `None` if there is one, or if `budget` is too small to tell.
    /// [`diagnose`](Self::diagnose) says which.
    ///
    /// It runs searches of its own, which together take at most `budget` units of work. Ten times the
    /// [work](crate::Planner::work) of the search that failed, plus a million, serves well. With less, a
    /// conflict may name more conditions than it has to. For a goal with `do:` it also answers where the search is
    /// [inconclusive](crate::NoPlan::Inconclusive).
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
        self.diagnose(goal, hooks, budget).impossibility()
    }

    /// As [`why_impossible`](Self::why_impossible), and also tells a goal that has a plan from a budget that is too small.
    ///
    /// ```
    /// # use bitplan::explain::Diagnosis;
    /// bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal top { want: height == 9; } }
    ///
    /// let state = stairs::DEFAULT.initial_state();
    /// assert_eq!(state.diagnose(stairs::Goal::Top, &mut (), 1_000_000), Diagnosis::HasPlan);
    /// assert_eq!(state.diagnose(stairs::Goal::Top, &mut (), 0), Diagnosis::OutOfBudget);
    /// ```
    pub fn diagnose<H: ?Sized>(&self, goal: impl Objective<D>, hooks: &mut H, budget: u64) -> Diagnosis
    where
        D: AnsweredBy<H>,
    {
        let (game, tables) = (&mut self.game(hooks), self.level.tables());
        let is_scripted = |row: &u32| D::DECOMPOSER.is_some() && tables.goals().script(*row).is_some();
        let script = goal.wanted().row(&tables.goals(), &self.generations).filter(is_scripted);
        if script.is_some() || D::UNBOUNDED {
            let (mut searcher, settings) = (Searcher::default(), Settings::new(D::STRATEGY));
            goal.wanted().aim(tables, &self.generations, searcher.start(&self.words, settings));
            let verdict = match searcher.run(tables, game, budget) {
                _ if searcher.best().quality != Quality::Partial => return Diagnosis::HasPlan,
                Progress::Impossible | Progress::Inconclusive if D::UNBOUNDED => {
                    return Diagnosis::OutOfRange;
                }
                Progress::Impossible => Diagnosis::Impossible,
                Progress::Inconclusive => Diagnosis::Inconclusive,
                Progress::Found | Progress::Paused | Progress::OutOfMemory => return Diagnosis::OutOfBudget,
            };
            let why = script.map(|row| tables.goals().rows.get(row)).and_then(|(index, arguments)| {
                self.explainer().dead_ends(game, index, &Vec::from_iter(arguments.map(ObjectId)))
            });
            return why.map_or(Diagnosis::OutOfBudget, verdict);
        }
        let mut ask = |question: Question<'_>| self.explainer().goal(game, question, false, budget);
        match goal.wanted() {
            Wanted::Declared(goal) => {
                goal.with_parts(|index, arguments| ask(Question::Declared(index, arguments)))
            }
            Wanted::OfLevel => ask(Question::Declared(D::Goal::NAMES.len() as u32, &[])),
            Wanted::Clauses(clauses) => {
                let clauses = clauses.iter().map(|clause| Clause {
                    instance: (FactId(clause.fact.declaration), clause.fact.objects().to_vec()),
                    comparison: clause.comparison,
                    value: clause.value,
                });
                ask(Question::Clauses(&clauses.collect::<Vec<_>>()))
            }
        }
    }

    fn explainer(&self) -> Explainer<'_> {
        Explainer::new(self.level.tables(), &self.words[..]).with_docs(D::FACT_DOCS.iter().copied())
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

impl Planner {
    /// The tasks and methods behind the last plan, and why each earlier method was not taken.
    ///
    /// It is `None` unless the last search was in `level`, was for a goal with `do:`, and found a plan.
    ///
    /// ```
    /// bitplan::domain! {
    ///     mod supper;
    ///     sensed has_stew;
    ///     verb eat {}
    ///     verb beg {}
    ///     task dine {
    ///         method at_home { pre: has_stew; do: eat; }
    ///         method next_door { do: beg, eat; }
    ///     }
    ///     goal evening { do: dine; }
    /// }
    ///
    /// let mut planner = bitplan::Planner::new();
    /// planner.plan(&supper::DEFAULT.initial_state(), supper::Goal::Evening, &mut ())?;
    /// let tree = planner.decomposition(&supper::DEFAULT, &mut ()).unwrap();
    /// assert_eq!(tree.nodes[1].method.as_deref(), Some("next_door"));
    /// assert_eq!(tree.nodes[1].rejected[0].reason, "`has_stew` is false");
    /// # Ok::<(), bitplan::NoPlan>(())
    /// ```
    pub fn decomposition<D: AnsweredBy<H>, H: ?Sized>(
        &self,
        level: &Level<D>,
        hooks: &mut H,
    ) -> Option<Decomposition> {
        let outline =
            Some(self.searcher.outline()).filter(|_| self.level.as_ref() == Some(&level.storage))?;
        let explainer = Explainer::new(level.tables(), self.searcher.origin());
        explainer.decomposition(&mut TypedGame::<D, H>::new(hooks), outline, None)
    }
}
