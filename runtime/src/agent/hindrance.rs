//! Why an agent has no plan for a goal.

use super::referee::{Evidence, Referee};
use super::rules::verb_index;
use super::{Agent, Claims};
use crate::explain::Impossibility;
use crate::typed::hooks::TypedGame;
use crate::{AnsweredBy, Domain, Instance, Level, NoPlan, Objective, Planner, State};
use core::fmt;

/// What keeps an [`Agent`] from a goal. An action here is one that a plan could use, were it open.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Hindrance<D: Domain> {
    /// No character has a plan in this state.
    Impossible(Impossibility),
    /// The agent may not use this action's verb.
    Forbidden(D::Action),
    /// This action has failed a short while ago.
    Banned(D::Action),
    /// Another agent has claimed an object that this action needs.
    Claimed(D::Action),
    /// A search does not tell within the agent's limit and the default memory cap.
    TooHard,
}

impl<D: Domain> Agent<D> {
    /// Why it has no plan for a goal, such as one of its [`setbacks`](Self::setbacks). It is `None` if there is
    /// a plan that it may use.
    ///
    /// It allocates and runs searches of its own, so it suits logs and debug views rather than every frame.
    pub fn why_no_plan<H: ?Sized>(
        &self,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
        claims: &Claims<D>,
    ) -> Option<Hindrance<D>>
    where
        D: AnsweredBy<H>,
    {
        let (mut planner, limit) = (Planner::new(), self.rules().search_limit);
        if self.has_open_plan(&mut planner, state, &goal, hooks, claims) {
            return None;
        }
        planner.start(state, &goal);
        let hindrance = match planner.resume(state.level(), hooks, limit) {
            Ok(plan) => plan.iter().find_map(|action| self.closure_of(action, state.level(), claims)),
            Err(NoPlan::Impossible) => {
                let budget = planner.work().saturating_mul(10).saturating_add(1_000_000);
                state.why_impossible(goal, hooks, budget).map(Hindrance::Impossible)
            }
            Err(_) => None,
        };
        Some(hindrance.unwrap_or(Hindrance::TooHard))
    }

    fn has_open_plan<H: ?Sized>(
        &self,
        planner: &mut Planner,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
        claims: &Claims<D>,
    ) -> bool
    where
        D: AnsweredBy<H>,
    {
        let (tables, game) = (state.level.tables(), &mut TypedGame::<D, H>::new(hooks));
        let evidence = &mut Evidence { restricts: true, ..Evidence::default() };
        planner.start(state, goal);
        let referee = &mut Referee::new(tables, game, self, &claims.ledger, evidence);
        planner.run(&state.level.storage, referee, self.rules().search_limit).is_ok()
    }

    fn closure_of(&self, action: D::Action, level: &Level<D>, claims: &Claims<D>) -> Option<Hindrance<D>> {
        let (verb, facts, ledger) = (verb_index(action), level.tables().facts(), &claims.ledger);
        let is_taken =
            |object| ledger.is_needed(&facts, verb, object) && ledger.is_taken(object, &self.badge);
        if self.rules().forbidden.contains(verb) {
            Some(Hindrance::Forbidden(action))
        } else if self.bans().any(|(banned, _)| banned == action) {
            Some(Hindrance::Banned(action))
        } else {
            let is_claimed = action.with_parts(|_, objects| objects.iter().any(|object| is_taken(object.0)));
            is_claimed.then_some(Hindrance::Claimed(action))
        }
    }
}

impl<D: Domain> Hindrance<D> {
    /// Shows it with the names of a level's objects.
    pub fn display(&self, level: &Level<D>) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let (action, cause) = match self {
                Self::Impossible(impossibility) => return write!(f, "{impossibility}"),
                Self::TooHard => return f.write_str("the search is too large to tell"),
                Self::Forbidden(action) => (action, "the agent may not use that verb"),
                Self::Banned(action) => (action, "that action has just failed"),
                Self::Claimed(action) => (action, "another agent has claimed its object"),
            };
            write!(f, "a plan could use `{}`, but {cause}", level.display(*action))
        })
    }
}
