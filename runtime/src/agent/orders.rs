//! What an agent tells the game, and what the game answers.

use super::lease::Purpose;
use super::replay::PRUNED_STEPS;
use super::{Activity, Agent, Claims, Running};
use crate::typed::domain::instance_at;
use crate::{AnsweredBy, Domain, Planner, State, Status};
use core::time::Duration;

/// What the game is to do in this frame, in the order of the fields.
///
/// Every action that starts ends exactly once: by a report of success or failure, by `halt` here, or by
/// [`Agent::halt`].
///
/// ```
/// # bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal landing { want: height == 2; } }
/// let (mut agent, mut planner) = (bitplan::Agent::new(), bitplan::Planner::new());
/// let state = stairs::DEFAULT.initial_state();
/// let mut tick = || agent.tick(&state, &mut planner, &mut (), core::time::Duration::ZERO);
/// assert_eq!(tick().start, Some(stairs::Action::Climb));
///
/// // Until the game reports its end, the action goes on.
/// let orders = tick();
/// assert_eq!((orders.start, orders.perform), (None, Some(stairs::Action::Climb)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use = "the agent takes these orders as carried out"]
pub struct Orders<D: Domain> {
    /// An action to cut short.
    pub halt: Option<D::Action>,
    /// An action that begins now. Its precondition holds in the state that the agent last saw.
    pub start: Option<D::Action>,
    /// The action to carry on with, whether it is new or not. Answer through [`Agent::report`].
    pub perform: Option<D::Action>,
}

impl<D: Domain> Agent<D> {
    /// [`think`](Self::think) and then [`commit`](Self::commit), for an agent that claims nothing.
    #[inline]
    pub fn tick<H: ?Sized>(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        hooks: &mut H,
        frame_time: Duration,
    ) -> Orders<D>
    where
        D: AnsweredBy<H>,
    {
        let mut claims = Claims::new();
        self.think(state, planner, hooks, &claims, frame_time);
        self.commit(&mut claims)
    }

    /// Claims what the plan needs, and gives the orders that [`think`](Self::think) has prepared.
    ///
    /// Of two agents that want one object, the first to commit gets it, and the other plans again.
    #[inline]
    pub fn commit(&mut self, claims: &mut Claims<D>) -> Orders<D> {
        self.renew_claims(&mut claims.ledger);
        let is_halting = core::mem::take(&mut self.flags.is_halting);
        let halt = self.running.take_if(|_| is_halting).map(|running| running.action);
        let is_ready = self.running.is_none() && self.flags.is_checked && !self.steps.is_empty();
        let start = if is_ready { self.start_next() } else { None };
        Orders { halt, start, perform: self.action() }
    }

    fn start_next(&mut self) -> Option<D::Action> {
        let rows = self.level.as_ref()?.tables().operators().rows;
        let operator = self.steps.remove(0);
        self.running = Some(Running { action: instance_at(&rows, operator.0), operator });
        self.action()
    }

    /// Tells how the running action stands, in this frame or a later one. `Running` may be left unsaid.
    ///
    /// By the next tick after a success, the state should show the action's effects. A failure bans the action
    /// for a [time](Self::with_ban_time).
    #[inline]
    pub fn report(&mut self, status: Status) {
        if status != Status::Running {
            self.end_action(status == Status::Success);
        }
    }

    fn end_action(&mut self, has_succeeded: bool) {
        let Some(running) = self.running else { return };
        if !has_succeeded {
            self.ban(running.action, self.rules().ban_time);
            self.drop_plan();
            self.abandon_search();
            self.unsettle();
        } else if self.flags.is_halting {
            self.unsettle();
        } else {
            self.expect_outcome();
        }
        self.running = None;
        (self.flags.is_halting, self.flags.is_checked, self.flags.has_claimed) = (false, false, false);
    }

    /// If the state then is as predicted, the rest of the plan needs no new check.
    fn expect_outcome(&mut self) {
        let mut watch = core::mem::take(&mut self.watch);
        if let Some(level) = &self.level {
            self.outcome(&level.tables().operators()).for_each(|literal| watch.expect(literal));
        }
        if self.steps.len() >= PRUNED_STEPS {
            watch.blur();
        }
        self.watch = watch;
        self.flags.is_settled &= self.routine & 1 != 0;
        self.routine >>= 1;
    }

    /// Stops everything at once, as when the character dies, and gives the action that the game must cut short.
    ///
    /// It drops the goal, the plan and any paused search, and frees all claims. The next tick starts afresh.
    pub fn halt(&mut self) -> Option<D::Action> {
        self.badge.revoke(Purpose::Keep);
        self.stand_down()
    }

    /// Halts, but keeps what the game has claimed for it.
    #[doc(hidden)]
    pub fn stand_down(&mut self) -> Option<D::Action> {
        self.drop_plan();
        self.abandon_search();
        self.unsettle();
        self.badge.revoke(Purpose::Plan);
        (self.goal, self.activity) = (None, Activity::Idle);
        (self.flags.is_halting, self.flags.on_errand) = (false, false);
        self.running.take().map(|running| running.action)
    }
}
