//! Why an agent has no plan for a goal.

use super::{Decomposition, Explainer, Impossibility};
use crate::agent::{Obstacle, RawAgent};
use crate::level::RawInstance;
use crate::typed::agent::Aim;
use crate::typed::hooks::TypedGame;
use crate::typed::raw::{schema, typed};
use crate::{Agent, AgentId, AnsweredBy, Crowd, Domain, Level, Objective, Planner, Setback, State};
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
    /// Another agent, or the game, has claimed what this action needs.
    Claimed(D::Action),
    /// This action would undo what a better goal keeps true.
    Kept(D::Action),
    /// This action takes a crew, and too few others want to join one.
    NoCrew(D::Action),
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
    ///
    /// It knows of no claims. For an agent in a crowd, ask [`Crowd::why_no_plan`].
    pub fn why_no_plan<H: ?Sized>(
        &self,
        state: &State<D>,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Option<Hindrance<D>>
    where
        D: AnsweredBy<H>,
    {
        let (mut agent, aim, mut obstacle) = (self.raw.clone(), Aim::new(goal.wanted()), None);
        agent.notice(&state.level.storage, &state.generations, &state.words, core::time::Duration::ZERO);
        Planner::new().lend(
            &state.level.storage,
            &schema::<D>(),
            &state.words,
            &mut state.game(hooks),
            &mut |context| {
                obstacle = agent.find_obstacle(context, &aim.raw);
            },
        );
        Some(Hindrance::new(obstacle?, state, goal, hooks))
    }

    /// The tasks and methods of its plan, with the running action marked, and why each earlier method was not taken.
    ///
    /// It is `None` unless the agent has a plan for a goal with `do:`. It allocates, so it suits logs and debug views.
    pub fn decomposition<H: ?Sized>(&self, hooks: &mut H) -> Option<Decomposition>
    where
        D: AnsweredBy<H>,
    {
        let (outline, origin, running) = self.raw.outline()?;
        let game = &mut TypedGame::<D, H>::new(hooks).with_generations(self.raw.generations().as_slice());
        Explainer::new(self.raw.level()?.tables(), origin).decomposition(game, outline, running)
    }
}

impl<D: Domain> Crowd<D> {
    /// As [`Agent::why_no_plan`], with the claims of the others.
    ///
    /// # Panics
    ///
    /// The agent has been despawned.
    pub fn why_no_plan<H: ?Sized>(
        &self,
        id: AgentId,
        goal: impl Objective<D>,
        hooks: &mut H,
    ) -> Option<Hindrance<D>>
    where
        D: AnsweredBy<H>,
    {
        let (state, aim) = (self.state(id), Aim::new(goal.wanted()));
        let mut agent: RawAgent = self.member(id).agent.clone();
        agent.follow_pools(&state.generations, false);
        let obstacle = self
            .raw
            .inspect(id.index(), &mut state.game(hooks), |context| agent.find_obstacle(context, &aim.raw));
        Some(Hindrance::new(obstacle?, &state, goal, hooks))
    }
}

impl<D: Domain> Hindrance<D> {
    fn new<H: ?Sized>(obstacle: Obstacle, state: &State<D>, goal: impl Objective<D>, hooks: &mut H) -> Self
    where
        D: AnsweredBy<H>,
    {
        match obstacle {
            Obstacle::Closed(operator, setback) => {
                let action = typed(&RawInstance::at(
                    &state.level.tables().operators().rows,
                    operator.0,
                    &state.generations,
                ));
                match setback {
                    None => Self::Forbidden(action),
                    Some(Setback::Banned) => Self::Banned(action),
                    Some(Setback::Kept) => Self::Kept(action),
                    Some(Setback::NoCrew) => Self::NoCrew(action),
                    Some(_) => Self::Claimed(action),
                }
            }
            Obstacle::NoPlan(setback, work) => {
                let hindrance =
                    if setback == Setback::Impossible { Self::Impossible } else { Self::Inconclusive };
                let budget = work.saturating_mul(10).saturating_add(1_000_000);
                state.why_impossible(goal, hooks, budget).map_or(Self::TooHard, hindrance)
            }
            Obstacle::TooHard => Self::TooHard,
        }
    }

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
                Self::Claimed(action) => (action, "another has claimed what that needs"),
                Self::Kept(action) => (action, "that would undo what a better goal keeps true"),
                Self::NoCrew(action) => (action, "too few others want to join its crew"),
            };
            write!(f, "a plan could use `{}`, but {cause}", level.display(*action))
        })
    }
}
