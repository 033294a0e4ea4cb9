//! Records an agent's goal, plan and events.

use super::format::Channel;
use super::setbacks::{Setbacks, Turns};
use super::subject::Subject;
use super::tape::Pen;
use super::verdicts::Verdicts;
use super::{jobs, waits};
use crate::crowd::Rival;
use crate::level::RawInstance;
use crate::search::UNIT;
use crate::typed::raw::raw;
use crate::{Activity, AgentEvent, AnsweredBy, Domain, Setback};
use alloc::{string::ToString, vec::Vec};

#[derive(Default)]
pub(super) struct Mind {
    segment: u64,
    /// What can change without an event: the activity, and how many steps are left.
    seen: (Activity, usize),
    /// An action began and ended in the last frame, and is shown for that one.
    had_brief_action: bool,
    plan: Vec<u32>,
    done: usize,
    /// The steps that were ahead when it last had any. They tell which number a lost claim was on.
    steps: Vec<RawInstance>,
    verdicts: Verdicts,
    setbacks: Setbacks,
}

/// Records what a character has spent in this frame, given in instructions.
pub(super) fn record_work(pen: &mut Pen<'_>, effort: u64) {
    let tenths = (effort + UNIT / 20) / (UNIT / 10);
    let units = (tenths > 0).then(|| pen.text(format_args!("{}.{}", tenths / 10, tenths % 10)));
    pen.set(Channel::Work, units.as_slice());
}

impl Mind {
    pub fn record<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        pen: &mut Pen<'_>,
        subject: &Subject<'_, D>,
        events: &[AgentEvent<D>],
        turns: &mut Turns,
        hooks: &mut H,
    ) {
        let is_fresh = pen.is_fresh(&mut self.segment);
        if is_fresh {
            self.plan.clear();
            self.done = 0;
        }
        let seen = (subject.agent.activity(), subject.raw().executor().steps().len());
        let has_switched =
            self.seen.0 != seen.0 || events.iter().any(|event| matches!(event, AgentEvent::Switched { .. }));
        let has_news = core::mem::replace(&mut self.seen, seen) != seen || is_fresh || !events.is_empty();
        let mut started = None;
        for event in events {
            started = self.take_event(pen, subject, event).or(started);
        }
        if has_news || self.had_brief_action {
            self.record_course(pen, subject, started);
            let methods = subject.agent.decomposition(hooks).map(|methods| methods.to_string());
            pen.show(Channel::Methods, methods.unwrap_or_default().lines());
        }
        let setbacks = subject.setbacks();
        let has_new_setbacks = self.setbacks.record(pen, subject, &setbacks, turns, hooks);
        self.verdicts.record(pen, subject, &self.setbacks, is_fresh || has_switched || has_new_setbacks);
        jobs::record(pen, subject, &setbacks);
        waits::record(pen, subject);
    }

    /// Gives the action that the event starts.
    fn take_event<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        subject: &Subject<'_, D>,
        event: &AgentEvent<D>,
    ) -> Option<D::Action> {
        let level = subject.level();
        let kind = match event {
            AgentEvent::Started(action) => return Some(*action),
            AgentEvent::Weighed { .. } => return None,
            AgentEvent::Succeeded(_) => {
                self.done += 1;
                return None;
            }
            AgentEvent::Planned { steps, .. } => {
                self.plan = pen.texts(steps.iter().map(|step| level.display(*step)));
                self.done = 0;
                self.steps = steps.iter().map(|step| raw(*step)).collect();
                "plan"
            }
            AgentEvent::Switched { .. } => "switch",
            AgentEvent::Halted(_) | AgentEvent::Invalidated | AgentEvent::JoinedCrew(_) => "plan",
            AgentEvent::WaitsInLine(_) | AgentEvent::WaitsUntil(_) | AgentEvent::WaitsForCrew(_) => "wait",
            AgentEvent::NoPlan { setback: Setback::NotYet, .. } => "wait",
            AgentEvent::NoPlan { .. }
            | AgentEvent::PlanBroken { .. }
            | AgentEvent::WaitsForClaim { .. }
            | AgentEvent::LostClaim { .. }
            | AgentEvent::CrewDisbanded(_)
            | AgentEvent::Failed(_)
            | AgentEvent::Banned { .. } => "trouble",
        };
        let mut texts = Vec::from([pen.text(kind), pen.text(event.display(level))]);
        texts.extend(subject.name_rivals(pen, &self.rivals(subject, event)).as_flattened());
        pen.put(Channel::Event, &texts);
        None
    }

    /// The claims that an event is about, as they stand at the end of its frame.
    fn rivals<D: Domain>(&self, subject: &Subject<'_, D>, event: &AgentEvent<D>) -> Vec<Rival> {
        let Some((crowd, slot)) = subject.crowd() else { return Vec::new() };
        match event {
            AgentEvent::WaitsInLine(object) | AgentEvent::LostClaim { object: Some(object) } => {
                crowd.rivals_at(slot, object.number)
            }
            AgentEvent::WaitsForClaim { objects, .. } => {
                objects.iter().flat_map(|object| crowd.rivals_at(slot, object.number)).collect()
            }
            AgentEvent::LostClaim { object: None } => {
                let operators = self.steps.iter().flat_map(|step| subject.operators(step));
                operators.flat_map(|operator| crowd.rivals_for_numbers(slot, operator)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn record_course<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        subject: &Subject<'_, D>,
        started: Option<D::Action>,
    ) {
        let (agent, level) = (subject.agent, subject.level());
        pen.show(Channel::Goal, agent.goal().map(|goal| goal.display(level)));
        pen.show(Channel::Activity, [format_args!("{:?}", agent.activity())]);
        let mut action = pen.texts(agent.action().or(started).map(|action| level.display(action)));
        action.extend(started.map(|_| pen.text("started")));
        pen.put(Channel::Action, &action);
        self.had_brief_action = started.is_some() && agent.action().is_none();
        let ahead =
            pen.texts(agent.action().into_iter().chain(agent.upcoming()).map(|step| level.display(step)));
        if self.plan.get(self.done..) != Some(&ahead) {
            self.plan = ahead;
            self.done = 0;
        }
        if D::HAS_CLAIMS && agent.upcoming().next().is_some() {
            self.steps = agent.upcoming().map(raw).collect();
        }
        pen.set(Channel::Plan, &self.plan);
        pen.show(Channel::Done, [self.done]);
    }
}
