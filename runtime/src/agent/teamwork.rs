//! One agent's part in an action that takes a crew.
//!
//! An agent whose plan has such an action *applies* for it, and searches again among those that others have applied for. It
//! then puts the goal aside. Once the crowd has enough applicants it *calls* them, and each plans for that action.

use super::decision::Standing;
use super::{Activity, Context, RawAgent, RawAim, Remark, Scorer, Setback, Signal, SwitchCause};
use crate::Status;
use crate::effort;
use crate::engine::Engine;
use crate::level::RawInstance;
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Tables};

#[derive(Clone, Default)]
pub(crate) struct Crewing {
    pub applications: Vec<Application>,
    pub call: Option<Call>,
    /// One of those has changed since the crowd last looked.
    has_news: bool,
}

#[derive(Clone)]
pub(crate) struct Application {
    pub goal: RawAim,
    pub action: RawInstance,
    pub utility: f32,
    /// The latest search for its goal has made it, or made it again.
    is_fresh: bool,
}

/// A place in a crew.
#[derive(Clone)]
pub(crate) struct Call {
    /// The same for all of one crew.
    pub crew: u32,
    pub goal: RawAim,
    pub action: RawInstance,
    pub has_started: bool,
    /// Whether the action has succeeded, once the game has reported its end.
    pub success: Option<bool>,
}

/// Which actions with a crew a search may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Hiring {
    #[default]
    Any,
    /// Only those for which there are others.
    Manned,
    /// The first must be such a one. It is for plans that need several.
    FirstManned,
}

/// What is to become of a plan.
pub(super) enum Admission {
    Granted,
    /// The attempt says how to search again.
    Refused,
    /// It does without a crew, but one may turn up in a moment.
    Premature,
}

/// Links this module. Only a domain with `crew:` names it.
pub(crate) struct Teamwork {
    /// Adds to the next problem what is closed for want of hands.
    pub(super) restrict: fn(&RawAgent, &mut Context<'_>),
    pub(super) admit: fn(&mut RawAgent, &mut Context<'_>, &RawAim, Option<OperatorId>) -> Admission,
    pub(super) is_short_handed: fn(&RawAgent, &Context<'_>, OperatorId) -> bool,
    /// Whether one of these steps takes a crew.
    pub(super) takes_crew: fn(Tables<'_>, &[OperatorId]) -> bool,
    /// Ends a thought that has no search left to do.
    pub(super) conclude: fn(&mut RawAgent, &mut Context<'_>),
}

impl Teamwork {
    pub const LINKED: Self = Self { restrict, admit, is_short_handed, takes_crew, conclude };
}

/// How many an operator takes. Zero if one does it alone.
pub(crate) fn crew_size(tables: Tables<'_>, operator: OperatorId) -> u32 {
    let crews = tables.claims().crews;
    if crews.is_empty() { 0 } else { crews.get(tables.operators().rows.get(operator.0).0) }
}

fn takes_crew(tables: Tables<'_>, steps: &[OperatorId]) -> bool {
    steps.iter().any(|step| crew_size(tables, *step) > 0)
}

fn is_for(engine: &Engine<'_>, action: &RawInstance, operator: OperatorId) -> bool {
    action.rows(&engine.operators.rows).contains(&operator.0)
}

/// Whether an operator takes a crew, and another search for it could not bring one nearer.
fn is_short_handed(agent: &RawAgent, context: &Context<'_>, operator: OperatorId) -> bool {
    let Context { engine, society, .. } = context;
    let has_applied = || {
        let mut own = agent.crewing().into_iter().flat_map(|crewing| &crewing.applications);
        own.any(|application| application.is_fresh && is_for(engine, &application.action, operator))
    };
    crew_size(engine.tables, operator) > 0
        && match agent.call() {
            Some(call) if is_for(engine, &call.action, operator) => false,
            _ => !society.as_ref().is_some_and(|society| society.wants_hands(operator)) || has_applied(),
        }
}

fn restrict(agent: &RawAgent, context: &mut Context<'_>) {
    let hiring = if context.society.is_some() { context.inquiry.attempt.hiring } else { Hiring::Manned };
    if hiring == Hiring::Any {
        return;
    }
    let (rows, crews) = (context.engine.operators.rows, context.engine.tables.claims().crews);
    for operator in
        (0..crews.len()).filter(|verb| crews.get(*verb) > 0).flat_map(|verb| rows.of(verb)).map(OperatorId)
    {
        context.engine.effort += effort::thought::CREW_OPERATOR;
        let is_short = is_short_handed(agent, context, operator);
        let next = &mut context.inquiry.next;
        match (hiring, is_short) {
            (Hiring::FirstManned, true) => next.gate.after.push(operator),
            (Hiring::FirstManned, false) => next.gate.first.push(operator),
            (_, true) => next.restrictions.closed.push(operator),
            (_, false) => {}
        }
    }
}

/// `running` is the action that the plan follows, if it follows one.
fn admit(
    agent: &mut RawAgent,
    context: &mut Context<'_>,
    goal: &RawAim,
    running: Option<OperatorId>,
) -> Admission {
    let Context { engine, scratch, inquiry, .. } = context;
    let attempt = &mut inquiry.attempt;
    let mut crewed =
        running.iter().chain(&scratch.found).copied().filter(|step| crew_size(engine.tables, *step) > 0);
    let Some(first) = crewed.next() else {
        return if attempt.has_just_applied { Admission::Premature } else { Admission::Granted };
    };
    let call = agent.call().filter(|call| call.goal == *goal || call.has_started);
    if call.is_some_and(|call| is_for(engine, &call.action, first)) {
        return Admission::Granted;
    }
    let has_several = crewed.next().is_some();
    let is_called = call.is_some() && attempt.hiring == Hiring::Any;
    if attempt.hiring == Hiring::Any {
        attempt.hiring =
            if has_several && scratch.target.script.is_none() { Hiring::FirstManned } else { Hiring::Manned };
    }
    if !is_called {
        let action = RawInstance::at(&engine.operators.rows, first.0, &agent.generations);
        let crewing = agent.extras.make().crewing.make();
        let known =
            crewing.applications.iter().position(|known| known.goal == *goal && known.action == action);
        let known = known.map(|place| crewing.applications.remove(place));
        attempt.has_just_applied |= known.is_none();
        crewing.has_news |= known.is_none();
        crewing.applications.push(Application {
            goal: goal.clone(),
            action,
            utility: attempt.stance.utility,
            is_fresh: true,
        });
    }
    Admission::Refused
}

fn conclude(agent: &mut RawAgent, context: &mut Context<'_>) {
    let tables = context.engine.tables;
    if agent.call().is_some_and(|call| !call.has_started) && !agent.is_aboard(tables) {
        agent.leave_crew();
    }
    for place in (0..agent.crewing().map_or(0, |crewing| crewing.applications.len())).rev() {
        let Some(application) = agent.crewing().map(|crewing| &crewing.applications[place]) else { continue };
        if !(application.is_fresh && is_best(agent, context, application)) {
            let crewing = agent.extras.make().crewing.make();
            let Application { goal, is_fresh, .. } = crewing.applications.remove(place);
            crewing.has_news = true;
            // It must search, and so apply, when it next comes to that goal.
            if is_fresh {
                agent.forget_setback(&goal, Setback::NoCrew);
            }
        }
    }
}

/// Whether the agent would turn to the goal of an application if it were called.
fn is_best(agent: &RawAgent, context: &mut Context<'_>, application: &Application) -> bool {
    let Application { goal, utility, .. } = application;
    if agent.goals.is_current(goal) || agent.is_commanded() {
        return agent.goals.is_current(goal);
    }
    let row = goal.row(&context.goals, context.schema);
    let is_job = goal.declared().is_some_and(|goal| context.schema.is_job(goal.declaration));
    let counts = match row.filter(|_| is_job) {
        // The ranking has only the jobs that it was awarded.
        Some(row) => {
            let mut scorer = Scorer::new(
                &mut context.engine,
                &context.goals,
                context.state,
                Some(&mut context.scratch.mask),
            );
            scorer.weigh(row, Some(*utility), None).0 == Remark::None
        }
        None => context.scratch.ranking.iter().any(|candidate| {
            candidate.row == row && candidate.counts() && agent.goal_of(context, *candidate) == *goal
        }),
    };
    let is_above = agent.goal().is_none() || *utility > agent.utility() + agent.rules().margin;
    counts && is_above && goal.is_current(&agent.generations)
}

impl RawAgent {
    #[inline]
    pub fn crewing(&self) -> Option<&Crewing> {
        self.extras.get()?.crewing.get()
    }

    pub(super) fn crewing_mut(&mut self) -> Option<&mut Crewing> {
        self.extras.get_mut()?.crewing.get_mut()
    }

    #[inline]
    pub fn call(&self) -> Option<&Call> {
        self.crewing()?.call.as_ref()
    }

    /// Says whether its applications or its call have changed, since the last time.
    pub fn take_crew_news(&mut self) -> bool {
        self.crewing_mut().is_some_and(|crewing| core::mem::take(&mut crewing.has_news))
    }

    pub fn has_crew_news(&self) -> bool {
        self.crewing().is_some_and(|crewing| crewing.has_news)
    }

    /// The first of its actions that takes a crew.
    pub fn crewed_step(&self, tables: Tables<'_>) -> Option<OperatorId> {
        self.executor.operators().find(|step| crew_size(tables, *step) > 0)
    }

    /// Whether that is the action to which it was called.
    pub fn is_aboard(&self, tables: Tables<'_>) -> bool {
        let step = self.crewed_step(tables).zip(self.call());
        step.is_some_and(|(step, call)| call.action.rows(&tables.operators().rows).contains(&step.0))
    }

    /// A new search for a goal begins, so what earlier ones have applied for may no longer be of use.
    pub(super) fn doubt_applications(&mut self, goal: &RawAim) {
        let Some(crewing) = self.crewing_mut() else { return };
        for application in &mut crewing.applications {
            application.is_fresh &= application.goal != *goal;
        }
    }

    pub fn join_crew(&mut self, call: Call) {
        self.tell(Signal::Joined(&call.action));
        self.forget_setback(&call.goal, Setback::NoCrew);
        if !call.has_started && self.goals.is_current(&call.goal) {
            self.break_plan(0);
        }
        self.decision.has_search = false;
        self.decision.choice = Standing::Stale;
        let crewing = self.extras.make().crewing.make();
        crewing.applications.retain(|application| application.goal != call.goal);
        crewing.call = Some(call);
        crewing.has_news = true;
    }

    /// Gives its call up. What it has applied for meanwhile counts again.
    pub fn leave_crew(&mut self) -> Option<Call> {
        let crewing = self.crewing_mut()?;
        crewing.has_news |= crewing.call.is_some();
        crewing.call.take()
    }

    /// Its crew has broken up before the action's end, so it stops and chooses again.
    pub fn dismiss(&mut self) {
        let Some(call) = self.leave_crew() else { return };
        if self.goals.is_current(&call.goal) || call.has_started {
            self.tell(Signal::Dismissed(&call.action));
            if self.action() == Some(&call.action) {
                self.executor.interrupt();
            }
            self.break_plan(0);
            self.await_turn();
        }
    }

    /// The crew's action is over, and one of the others goes on with what is left of their job.
    pub fn hand_job_over(&mut self) {
        let cause = if self.executor.steps().is_empty() { SwitchCause::Met } else { SwitchCause::JobLost };
        self.lose_job(cause);
    }

    /// It stands before a step, and waits for the rest of its crew.
    pub fn wait_for_crew(&mut self) {
        if core::mem::replace(&mut self.decision.activity, Activity::Waiting) != Activity::Waiting
            && let Some(action) = self.call().map(|call| call.action.clone())
        {
            self.tell(Signal::WaitsForCrew(&action));
        }
    }

    /// An action starts or ends. `None` stands for a start.
    pub(super) fn note_for_crew(&mut self, action: &RawInstance, end: Option<Status>) {
        let Some(crewing) = self.crewing_mut() else { return };
        if let Some(call) = crewing.call.as_mut().filter(|call| call.action == *action) {
            call.has_started = true;
            call.success =
                end.filter(|status| *status != Status::Running).map(|status| status == Status::Success);
        }
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(Crewing: applications, call, has_news);
    image!(Application: goal, action, utility, is_fresh);
    image!(Call: crew, goal, action, has_started, success);
}
