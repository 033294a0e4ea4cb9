//! Why an agent has no plan for a goal.

use super::claims::{Availability, Holdings};
use super::filter::{OperatorFilter, Restrictions};
use super::rules::verb_index;
use super::{Agent, Claims};
use crate::engine::Game;
use crate::explain::Impossibility;
use crate::scheduler::Dependencies;
use crate::typed::hooks::TypedGame;
use crate::typed::words::Words;
use crate::{AnsweredBy, Domain, Instance, Level, NoPlan, Objective, Planner, State};
use alloc::vec::Vec;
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
    /// No method works with the plans that were taken for `achieve`. These are the first dead ends.
    Inconclusive(Impossibility),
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
        let claims = Availability { claims: Some(claims), level: state.level(), owner: &self.owner };
        if self.has_open_plan(&mut planner, state, &goal, &mut TypedGame::<D, H>::new(hooks), claims) {
            return None;
        }
        // A verb that is forbidden stays so. Bans and claims end, so a plan that lacks only those comes first.
        let no_claims = Availability { claims: None, ..claims };
        let restrictions = Restrictions { rules: self.rules(), bans: None, claims: no_claims };
        planner.start(state, &goal);
        if !self.finds_plan(&mut planner, &mut TypedGame::<D, H>::new(hooks), restrictions) {
            planner.start(state, &goal);
        }
        let hindrance = match planner.resume(state.level(), hooks, limit) {
            Ok(plan) => plan.iter().find_map(|action| self.closure_of(action, claims)),
            Err(failure @ (NoPlan::Impossible | NoPlan::Inconclusive)) => {
                let budget = planner.work().saturating_mul(10).saturating_add(1_000_000);
                let hindrance = if failure == NoPlan::Impossible {
                    Hindrance::Impossible
                } else {
                    Hindrance::Inconclusive
                };
                state.why_impossible(goal, hooks, budget).map(hindrance)
            }
            Err(_) => None,
        };
        Some(hindrance.unwrap_or(Hindrance::TooHard))
    }

    fn has_open_plan(
        &self,
        planner: &mut Planner,
        state: &State<D>,
        goal: impl Objective<D>,
        game: &mut dyn Game,
        claims: Availability<'_, D>,
    ) -> bool {
        let (none, buffer) = (Holdings::new(), &mut Vec::new());
        let holdings = self.extras.get().map_or(&none, |extras| &extras.holdings);
        planner.start(
            &State {
                level: state.level.clone(),
                words: Words::Whole(claims.state(holdings, &state.whole(), None, buffer, &mut 0).into()),
            },
            goal,
        );
        self.finds_plan(planner, game, Restrictions { rules: self.rules(), bans: self.failures(), claims })
    }

    fn finds_plan(
        &self,
        planner: &mut Planner,
        game: &mut dyn Game,
        restrictions: Restrictions<'_, D>,
    ) -> bool {
        let (level, dependencies) =
            (restrictions.claims.level, &mut Dependencies { restricts: true, ..Dependencies::default() });
        planner
            .run(
                &level.storage,
                &mut OperatorFilter::new(game, restrictions, dependencies),
                self.rules().search_limit,
            )
            .is_ok()
    }

    fn closure_of(&self, action: D::Action, claims: Availability<'_, D>) -> Option<Hindrance<D>> {
        let (verb, facts) = (verb_index(action), claims.level.tables().facts());
        let is_taken = |object| {
            claims.closes(&facts, verb as u32, object) || claims.rations(&facts, verb as u32, object)
        };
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
                Self::Impossible(impossibility) | Self::Inconclusive(impossibility) => {
                    return write!(f, "{impossibility}");
                }
                Self::TooHard => return f.write_str("the search is too large to tell"),
                Self::Forbidden(action) => (action, "the agent may not use that verb"),
                Self::Banned(action) => (action, "that action has just failed"),
                Self::Claimed(action) => (action, "another agent has claimed its object"),
            };
            write!(f, "a plan could use `{}`, but {cause}", level.display(*action))
        })
    }
}
