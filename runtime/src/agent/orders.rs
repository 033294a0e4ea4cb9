//! What an agent tells the game, and what the game answers.

use super::decision::Standing;
use super::events::{Signal, SwitchCause};
use super::{Activity, Agent, Claims};
use crate::scheduler::Purpose;
use crate::typed::hooks::TypedGame;
use crate::{AnsweredBy, Domain, Planner, State, Status};
use core::time::Duration;

/// What the game is to do in this frame, in the order of the fields.
///
/// Every action that starts ends exactly once: by a report of success or failure, by `halt` here, by
/// [`Agent::cancel`] or by [`Agent::halt`].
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
        self.think_with(state, planner, &mut TypedGame::<D, H>::new(hooks), None, frame_time);
        self.give_orders()
    }

    /// Claims what the plan needs, and gives the orders that [`think`](Self::think) has prepared.
    ///
    /// Of two agents that want one object, the first to commit gets it, and the other plans again.
    #[inline]
    pub fn commit(&mut self, claims: &mut Claims<D>) -> Orders<D> {
        if !D::JOBS.is_empty() {
            self.renew_job(&mut claims.board);
        }
        if !claims.is_unused() || self.extras.get().is_some() {
            self.renew_claims(claims);
        }
        self.give_orders()
    }

    /// Makes its claims those of its plan and its facts. If another agent was first, it drops the plan.
    pub(super) fn renew_claims(&mut self, claims: &mut Claims<D>) {
        let (Some(level), is_committed) = (&self.level, self.is_committed()) else { return };
        claims.sweep(level);
        let (holdings, plan_has_changed) =
            (&mut self.extras.make().holdings, self.executor.take_need_for_claims());
        let Err(shortage) = holdings.renew(claims, &mut self.owner, level, &self.executor, plan_has_changed)
        else {
            return;
        };
        self.tell(Signal::LostClaim);
        if shortage.stops_action && !is_committed {
            self.executor.interrupt();
        }
        self.executor.drop_plan();
        self.decision.invalidate();
        self.decision.activity = Activity::Searching;
    }

    #[inline]
    pub(super) fn give_orders(&mut self) -> Orders<D> {
        let (halt, is_checked) = (self.executor.take_halt(), self.decision.is_checked);
        let level = self.level.as_ref().filter(|_| self.decision.may_start && self.executor.has_next());
        let start = level.map(|level| {
            self.decision.start_step();
            self.executor.start_next(&level.tables().operators().rows)
        });
        halt.into_iter().for_each(|action| self.tell(Signal::Ended(action, Status::Running)));
        start.into_iter().for_each(|action| self.tell(Signal::Started(action)));
        if is_checked && self.is_commanded() {
            self.answer_command();
        }
        Orders { halt, start, perform: self.action() }
    }

    /// Tells how the running action stands, in this frame or a later one. `Running` may be left unsaid.
    ///
    /// By the next tick after a success, the state should show the action's effects. A failure bans the action
    /// for a [time](Self::with_ban_time).
    #[inline]
    pub fn report(&mut self, status: Status) {
        match status {
            Status::Running => {}
            Status::Success => self.succeed(),
            Status::Failure => self.fail(),
        }
    }

    /// As [`report`](Self::report), but only if `action` is the one that runs. Says whether it is.
    ///
    /// Use it where an answer can come late, as from an animation or a path search.
    pub fn report_on(&mut self, action: D::Action, status: Status) -> bool {
        let is_running = self.action() == Some(action);
        if is_running {
            self.report(status);
        }
        is_running
    }

    fn succeed(&mut self) {
        let (Some(level), Some(_)) = (&self.level, self.action()) else { return };
        if self.executor.ongoing().is_none() {
            self.decision.invalidate();
            self.decision.plan = Standing::Stale;
        } else {
            let operators = level.tables().operators();
            self.decision.expect(self.executor.outcome(&operators), level.tables());
            if self.executor.steps().is_empty() {
                self.decision.invalidate();
            }
            if let Some(extras) = self.extras.get_mut() {
                self.executor.outcome(&operators).for_each(|literal| extras.review.watch.expect(literal));
            }
            self.pass_scripted_action();
        }
        self.end_action(Status::Success);
    }

    fn end_action(&mut self, status: Status) -> Option<D::Action> {
        self.action().into_iter().for_each(|action| self.tell(Signal::Ended(action, status)));
        self.extras.get_mut().into_iter().for_each(|extras| extras.holdings.end_action());
        self.executor.end_action()
    }

    fn fail(&mut self) {
        let (action, time) = (self.cut_short(Status::Failure), self.rules().ban_time);
        if let (Some(action), Some(level)) = (action.filter(|_| !time.is_zero()), &self.level) {
            self.extras.make().failures.ban(action, time, level.tables());
            self.tell(Signal::Banned(action));
        }
    }

    /// Ends the running action without a ban, and gives it for the game to cut short.
    ///
    /// The agent keeps its goal, and plans again at the next tick. That plan may begin with the same action.
    pub fn cancel(&mut self) -> Option<D::Action> {
        self.cut_short(Status::Running)
    }

    fn cut_short(&mut self, status: Status) -> Option<D::Action> {
        self.action()?;
        self.executor.drop_plan();
        self.abandon_search();
        self.decision.invalidate();
        self.end_action(status)
    }

    /// Lets plans use a banned action again.
    pub fn lift_ban(&mut self, action: D::Action) {
        if self.extras.get_mut().is_some_and(|extras| extras.failures.lift_bans(|banned, _| banned == action))
        {
            self.decision.invalidate();
        }
    }

    /// Stops everything at once, as when the character dies, and gives the action that the game must cut short.
    ///
    /// It drops the goal, the plan and any paused search, and frees all claims. The next tick starts afresh.
    pub fn halt(&mut self) -> Option<D::Action> {
        self.owner.revoke_all();
        if let Some(extras) = self.extras.get_mut() {
            extras.holdings.clear();
            extras.commands.clear();
            extras.jobs.clear();
        }
        self.ticket.clear();
        self.stand_down(SwitchCause::Halted)
    }

    /// Drops the goal and the plan. It keeps the claims that the game and its facts give it.
    pub(super) fn stand_down(&mut self, cause: SwitchCause) -> Option<D::Action> {
        self.executor.drop_plan();
        self.abandon_search();
        self.goals.drop_current();
        self.decision.invalidate();
        self.decision.activity = Activity::Idle;
        let action = self.end_action(Status::Running);
        self.tell_switch(cause);
        // An action that has just ended may have put its object in a fact. The next commit will tell.
        if let Some(extras) =
            self.extras.get_mut().filter(|extras| action.is_some() || !extras.holdings.watches_facts())
        {
            extras.holdings.forget_plan();
            self.owner.revoke(Purpose::Plan);
        }
        action
    }
}
