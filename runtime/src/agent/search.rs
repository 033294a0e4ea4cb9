//! An agent's search: its turn on the planner, its slices, and what becomes of its result.

use super::claims::Availability;
use super::context::Context;
use super::decision::Standing;
use super::events::Signal;
use super::filter::{OperatorFilter, Restrictions};
use super::jobs::as_job;
use super::review::is_clearly_cheaper;
use super::ticket::{Question, Request};
use super::{Agent, Aim, Setback};
use crate::engine::Engine;
use crate::random::combine;
use crate::scheduler::{Bid, Dependencies, Lane, Purpose, Turn};
use crate::search::{Progress, Quality, Settings};
use crate::simulator::Span;
use crate::{Domain, Objective, Planner, Search};
use alloc::borrow::ToOwned;

/// About how many instructions it takes to set a search up and take its result, and to see what an operator bears on.
const SEARCH_EFFORT: u64 = 3000;
const RELEVANCE_EFFORT: u64 = 60;
/// In a shared world, the facts that bear on a goal are watched only if at most so many operators do. To find more takes
/// the work of ten searches, and one of them changes in every frame anyway.
const MOST_WATCHED_OPERATORS: u32 = 128;

pub(super) enum Sought {
    Found,
    /// It is to be asked for again at the next tick.
    Pending,
    Shelved,
}

/// A search that has ended. Its plan, if it has one, is in the scratch memory.
struct Finished {
    lane: Lane,
    question: Question,
    result: Result<(), Setback>,
    follows_action: bool,
    /// It started from another state than the present one.
    is_stale: bool,
}

impl<D: Domain> Agent<D> {
    const MOST_WATCHED: u32 = if D::SHARED.is_empty() { u32::MAX } else { MOST_WATCHED_OPERATORS };

    /// Starts or resumes the search for a goal, which is the scratch memory's target.
    pub(super) fn seek(&mut self, context: &mut Context<'_, D>, goal: &Aim<D>) -> Sought {
        let Some(search) = self.take_turn(context, goal, Question::Plan) else { return Sought::Pending };
        let is_scripted = Self::is_scripted(&context.planner.scratch.target);
        match search.result {
            _ if search.question == Question::Blocker => self.name_blocker(context, goal, &search),
            Ok(()) if is_scripted && let Some(sought) = self.take_script(context, goal, search.lane) => {
                sought
            }
            Ok(()) if !is_scripted && self.fit(context, &search) => {
                self.restart_review(context, search.lane);
                self.adopt(context, goal, search.follows_action);
                Sought::Found
            }
            // The world has moved on. Standing still gives the next search a state that lasts.
            Ok(()) => {
                self.executor.drop_plan();
                let bid = self.ticket.bid(&context.planner.scheduler, context.urgency);
                self.ticket.wait(Request::new(goal, Question::Plan), bid);
                Sought::Pending
            }
            // The goal may still be in reach if the action is cut short.
            Err(_) if search.follows_action => {
                self.executor.drop_plan();
                self.executor.interrupt();
                self.seek(context, goal)
            }
            Err(setback) => self.shelve(context, goal, search.lane, setback),
        }
    }

    /// Looks for a cheaper plan than its valid one. Says whether the search is still pending.
    pub(super) fn reconsider(&mut self, context: &mut Context<'_, D>, goal: &Aim<D>) -> bool {
        let Some(search) = self.take_turn(context, goal, Question::Cheaper) else { return true };
        self.restart_review(context, search.lane);
        if search.result.is_ok() && self.fit(context, &search) {
            let state = context.state;
            let (mut engine, scratch) = context.open();
            let old = self.executor.cost(&mut engine, scratch, state);
            let (from, shared) = match search.follows_action {
                true => (scratch.projected.as_slice(), self.executor.action_cost(&mut engine, state)),
                false => (state, 0),
            };
            let new = scratch.simulator.price(
                &mut engine,
                Span { from, target: &scratch.target },
                scratch.found.iter(),
            );
            if new.zip(old).is_some_and(|(new, old)| is_clearly_cheaper(shared + new, old)) {
                self.adopt(context, goal, search.follows_action);
            }
        }
        false
    }

    /// Whether it could start a search now.
    pub(super) fn has_turn(&self, context: &Context<'_, D>) -> bool {
        let scheduler = &context.planner.scheduler;
        scheduler.free_lane(self.ticket.account(), &self.ticket.bid(scheduler, context.urgency)).is_some()
    }

    /// Searches for as long as this frame allows.
    fn take_turn(
        &mut self,
        context: &mut Context<'_, D>,
        goal: &Aim<D>,
        question: Question,
    ) -> Option<Finished> {
        let mut request = self.ticket.resume(&mut self.owner, goal, question);
        let scheduler = &context.planner.scheduler;
        let bid = self.ticket.bid(scheduler, context.urgency);
        let lane = scheduler.lane_of(&self.owner).or_else(|| {
            let lane = context.planner.scheduler.free_lane(request.account, &bid)?;
            request.question = question;
            self.ticket.count_search();
            self.ration_all(context);
            self.begin(context, &request, lane);
            Some(lane)
        });
        let finished = lane.and_then(|lane| self.finish(context, lane, request.question, bid));
        if finished.is_none() {
            self.ticket.wait(if lane.is_some() { request.paused() } else { request }, bid);
        }
        finished
    }

    /// Goes on with its paused search, without a thought. Says whether that has ended, so that a thought can take the result.
    pub(super) fn resume(&mut self, context: &mut Context<'_, D>, lane: Lane, bid: Bid) -> bool {
        let question = self.ticket.pending().map_or(Question::Plan, |request| request.question);
        self.run(context, lane, question, bid, true).is_some()
    }

    fn restrictions<'a>(&'a self, claims: Availability<'a, D>, question: Question) -> Restrictions<'a, D> {
        match question {
            Question::Blocker => Restrictions {
                rules: self.rules(),
                bans: None,
                claims: Availability { claims: None, ..claims },
            },
            Question::Plan | Question::Cheaper => {
                Restrictions { rules: self.rules(), bans: self.failures(), claims }
            }
        }
    }

    fn begin(&mut self, context: &mut Context<'_, D>, request: &Request<D>, lane: Lane) {
        // A search of this agent's may still be paused in another planner.
        self.owner.revoke(Purpose::Search);
        let (tables, is_blocker) = (context.level.tables(), request.question == Question::Blocker);
        let state = if is_blocker { context.whole_state } else { context.state };
        let is_scripted = Self::is_scripted(&context.planner.scratch.target);
        let follows_action = !is_blocker && !is_scripted && self.goals.is_current(&request.goal) && {
            let (mut engine, scratch) = context.open();
            self.executor.is_past_its_start(&mut engine, state, &mut scratch.spare_mask)
        };
        let restricts = self.restrictions(context.availability(&self.owner), request.question).exist();
        let lacks_amounts = !core::ptr::eq(state, context.whole_state) && state != context.whole_state;
        let Planner { searcher, scheduler, scratch, settings, level, .. } = &mut *context.planner;
        level.take_if(|_| lane == Lane::FIRST);
        scheduler.vacate(lane);
        let is_hurried = scheduler.is_congested() && request.question == Question::Plan;
        let Turn { searcher, dependencies, .. } = scheduler.turn(lane, searcher);
        dependencies.copy_from(&Dependencies {
            restricts,
            follows_action,
            lacks_amounts,
            ..Dependencies::default()
        });
        if follows_action {
            self.executor.project(&tables.operators(), state, &mut scratch.projected);
        }
        let mut settings = Settings { strategy: D::STRATEGY, ..*settings };
        // Any plan shows that there is one.
        settings.set_search(if is_blocker {
            Search::Fast
        } else {
            self.rules().search.unwrap_or(settings.search)
        });
        // While others wait, a plan gets its routes and its order mended, but no other means are tried.
        settings.tuning.failures *= u32::from(!is_hurried);
        // An agent is content with the first plan of an anytime search.
        if is_scripted && settings.search == Search::Anytime {
            settings.search = Search::Fast;
        }
        request
            .goal
            .wanted()
            .aim(tables, searcher.start(if follows_action { &scratch.projected } else { state }, settings));
        if is_scripted {
            self.prime(context, lane, !is_blocker && self.goals.is_current(&request.goal));
        }
    }

    /// Searches, and gives the result if there is one. With `keeps_lane` it will be there to take again.
    fn run(
        &mut self,
        context: &mut Context<'_, D>,
        lane: Lane,
        question: Question,
        bid: Bid,
        keeps_lane: bool,
    ) -> Option<Result<(), Setback>> {
        let restrictions = self.restrictions(context.availability(&self.owner), question);
        let Planner { searcher, scheduler, settings, .. } = &mut *context.planner;
        let budget = scheduler.allowance(lane.account(), &bid);
        let Turn { searcher, dependencies } = scheduler.turn(lane, searcher);
        let (limit, before) = (self.rules().search_limit, searcher.work());
        let filter = &mut OperatorFilter::new(context.game, restrictions, dependencies);
        let progress = searcher.run(context.level.tables(), filter, budget.min(limit.saturating_sub(before)));
        let (work, has_plan) = (searcher.work(), searcher.best().quality != Quality::Partial);
        let is_content = has_plan && self.rules().search.unwrap_or(settings.search) == Search::Anytime;
        let result = match progress {
            Progress::Paused if work < limit && !is_content => None,
            _ if has_plan => Some(Ok(())),
            Progress::Impossible => Some(Err(Setback::Impossible)),
            Progress::Inconclusive => Some(Err(Setback::Inconclusive)),
            Progress::OutOfMemory => Some(Err(Setback::OutOfMemory)),
            _ => Some(Err(Setback::OverLimit)),
        };
        // A goal that is put aside, or a plan that is to be reconsidered, is watched by the bits that bear on it.
        let is_watched = result == Some(Err(Setback::Impossible)) || self.rules().reconsider_every.is_some();
        let (extra, is_done) = match result.is_some()
            && is_watched
            && question != Question::Blocker
            && !searcher.is_scripted()
        {
            true => {
                let most = self.rules().reconsider_every.map_or(Self::MOST_WATCHED, |_| u32::MAX);
                searcher.find_relevant(
                    context.level.tables(),
                    filter,
                    budget.saturating_sub(work - before),
                    most,
                )
            }
            false => (0, true),
        };
        let result = result.filter(|_| is_done);
        let holder = (keeps_lane || result.is_none()).then(|| self.owner.lease(Purpose::Search));
        scheduler.end_turn(lane, work - before + extra, holder);
        result
    }

    /// Searches, and takes the result if there is one.
    fn finish(
        &mut self,
        context: &mut Context<'_, D>,
        lane: Lane,
        question: Question,
        bid: Bid,
    ) -> Option<Finished> {
        let result = self.run(context, lane, question, bid, false)?;
        self.ration_all(context);
        let Planner { searcher, scheduler, scratch, .. } = &mut *context.planner;
        let Turn { searcher, dependencies } = scheduler.turn(lane, searcher);
        searcher.best().operators.clone_into(&mut scratch.found);
        let (follows_action, is_stale, work) =
            (dependencies.follows_action, searcher.origin() != context.state, searcher.work());
        scratch.last_search = (work, searcher.best().cost);
        scratch.effort += SEARCH_EFFORT + 2 * context.state.len() as u64;
        scheduler.end_search(lane, work, &bid);
        self.ticket.leave(scheduler);
        Some(Finished { lane, question, result, follows_action, is_stale })
    }

    fn fit(&self, context: &mut Context<'_, D>, search: &Finished) -> bool {
        let (state, pruning) = (context.state, search.is_stale.then(|| context.planner.scheduler.leisure()));
        let (mut engine, scratch) = context.open();
        // An action may have failed while the search was paused.
        let is_banned = |step: &_| self.failures().is_some_and(|failures| failures.is_banned(*step));
        self.executor.fit(&mut engine, scratch, state, search.follows_action, pruning)
            && !scratch.found.iter().any(is_banned)
    }

    pub(super) fn adopt(&mut self, context: &mut Context<'_, D>, goal: &Aim<D>, follows_action: bool) {
        let state = context.state;
        let (mut engine, scratch) = context.open();
        self.executor.adopt(&mut engine, scratch, state, follows_action);
        self.goals.take_up(goal);
        (self.decision.plan, self.decision.starts_to_pruning) = (Standing::Stale, 0);
        self.extras.get_mut().into_iter().for_each(|extras| extras.failures.unshelve(goal));
        if let Some(seed) = self.rules().order_seed.filter(|_| !Self::is_scripted(&scratch.target)) {
            self.executor.shuffle(&mut engine, scratch, state, combine(seed, self.searches().into()));
        }
        self.tell(Signal::Adopted(context));
    }

    fn restart_review(&mut self, context: &mut Context<'_, D>, lane: Lane) {
        let Some(period) = self.rules().reconsider_every else { return };
        let Planner { searcher, scheduler, .. } = &mut *context.planner;
        let Turn { searcher, .. } = scheduler.turn(lane, searcher);
        self.extras.make().review.restart(period, &searcher.relevant().mask, searcher.origin());
    }

    /// Puts the goal aside until something changes that its search relied on.
    pub(super) fn shelve(
        &mut self,
        context: &mut Context<'_, D>,
        goal: &Aim<D>,
        lane: Lane,
        setback: Setback,
    ) -> Sought {
        let (tables, delay, is_proved) =
            (context.level.tables(), self.rules().retry_delay, setback.is_final());
        let Planner { searcher, scheduler, scratch, .. } = &mut *context.planner;
        let Turn { searcher, dependencies, .. } = scheduler.turn(lane, searcher);
        let failures = &mut self.extras.make().failures;
        let is_retry = failures.shelved(goal).is_some();
        let shelved = failures.shelve(goal, self.goals.count(&tables.goals()));
        let is_met = searcher.best().quality != Quality::Partial;
        let is_scripted = Self::is_scripted(&scratch.target);
        let is_timed = !is_proved || !is_scripted && searcher.relevant().count > Self::MOST_WATCHED;
        // Whoever fails at a job in a large world just takes another.
        let may_be_blocked = (dependencies.bans > 0 || dependencies.has_claims()) && as_job(goal).is_none();
        if is_proved && is_timed {
            shelved.watch.set(&[], &[]);
            dependencies.lacks_amounts = false;
            dependencies.claimed.clear();
        } else if is_proved && is_scripted {
            searcher.reasons(&mut Engine::new(tables, context.game, None), &mut scratch.spare_mask);
            shelved.watch.set(&scratch.spare_mask, searcher.origin());
        } else if is_proved {
            let (relevant, operators) = (searcher.relevant(), tables.operators());
            dependencies.asked_hooks &= relevant.reads_hook;
            scratch.effort +=
                RELEVANCE_EFFORT * u64::from(operators.count()) * u64::from(!dependencies.claimed.is_empty());
            dependencies
                .narrow(&operators.rows, operators.ids().filter(|operator| relevant.includes(*operator)));
            shelved.watch.set(&relevant.mask, searcher.origin());
            dependencies.lacks_amounts =
                dependencies.lacks_amounts && shelved.watch.has_changed(context.whole_state);
        }
        (shelved.setback, shelved.is_due, shelved.is_met) = (Some(setback), true, is_met);
        shelved.left = (is_timed || dependencies.asked_hooks).then_some(delay);
        shelved.dependencies.copy_from(dependencies);
        if is_proved
            && !is_met
            && if is_timed { may_be_blocked } else { dependencies.bans > 0 || dependencies.has_claims() }
            && !self.is_outdated(context, goal)
        {
            // It goes on in the same turn. The goal stays due meanwhile, so that it is sought again.
            let request = Request::new(goal, Question::Blocker);
            self.begin(context, &request, lane);
            let bid = self.ticket.bid(&context.planner.scheduler, context.urgency);
            let Some(search) = self.finish(context, lane, Question::Blocker, bid) else {
                self.ticket.wait(request.paused(), bid);
                return Sought::Pending;
            };
            return self.name_blocker(context, goal, &search);
        }
        self.leave_on_shelf(context, goal, is_retry)
    }

    /// A plan that exists without bans and claims shows that they alone block the goal.
    fn name_blocker(&mut self, context: &mut Context<'_, D>, goal: &Aim<D>, search: &Finished) -> Sought {
        let (failures, scratch) = (&mut self.extras.make().failures, &context.planner.scratch);
        if search.result.is_ok() {
            let uses_ban = scratch.found.iter().any(|step| failures.is_banned(*step));
            let shelved = failures.record(goal);
            shelved.setback =
                Some(if (shelved.dependencies.has_claims() || shelved.dependencies.bans == 0) && !uses_ban {
                    Setback::Claimed
                } else {
                    Setback::Banned
                });
        }
        self.leave_on_shelf(context, goal, true)
    }

    /// Whether the proof that a shelved goal has no plan is about a state that has passed.
    fn is_outdated(&self, context: &Context<'_, D>, goal: &Aim<D>) -> bool {
        self.failures().and_then(|failures| failures.shelved(goal)).is_none_or(|shelved| {
            self.bans().count() < shelved.dependencies.bans
                || shelved.is_outdated(context.state, context.whole_state, context.availability(&self.owner))
        })
    }

    fn leave_on_shelf(&mut self, context: &mut Context<'_, D>, goal: &Aim<D>, is_retry: bool) -> Sought {
        let is_due = self.is_outdated(context, goal);
        self.extras.make().failures.record(goal).is_due = is_due;
        if !is_due {
            return Sought::Shelved;
        }
        // One more try keeps a restless world from stalling the agent.
        context.is_volatile = true;
        if is_retry { Sought::Shelved } else { Sought::Pending }
    }
}
