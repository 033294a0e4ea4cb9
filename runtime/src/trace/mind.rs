//! Records an agent's goal, plan and reasons.

use super::format::Channel;
use super::tape::Pen;
use crate::{Activity, Agent, AgentEvent, Aim, AnsweredBy, Domain, Hindrance, Instance, Level, Setback};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// How many goals without a plan are listed, and how many of those are explained.
pub(super) const MOST_SETBACKS: usize = 12;
const MOST_NOTES: usize = 3;
/// The frames from one explanation of a character's to its next.
const NOTE_FRAMES: u64 = 30;

#[derive(Default)]
pub(super) struct Mind {
    segment: u64,
    /// What can change without an event.
    seen: (Activity, usize, u64),
    /// An action began and ended in the last frame, and is shown for that one.
    had_brief_action: bool,
    plan: Vec<u32>,
    done: usize,
    notes: Vec<Note>,
    next_note: u64,
}

/// Why a goal has no plan.
struct Note {
    goal: String,
    lines: String,
    is_due: bool,
}

impl Mind {
    pub fn record<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        pen: &mut Pen<'_>,
        agent: &mut Agent<D>,
        level: &Level<D>,
        hooks: &mut H,
    ) -> bool {
        let is_fresh = pen.is_fresh(&mut self.segment);
        if is_fresh {
            (self.plan, self.done) = (Vec::new(), 0);
        }
        let (activity, steps) = (agent.activity(), agent.raw.executor().steps().len());
        let Some(log) = agent.log_mut() else { return false };
        let before = core::mem::replace(&mut self.seen, (activity, steps, log.weighings));
        if is_fresh || before.2 != log.weighings {
            let pair = |one: &crate::Weight<D>| [pen.text(one.goal.display(level)), pen.text(one.verdict)];
            let mut texts: Vec<_> = log.weights.iter().flat_map(pair).collect();
            if log.omitted > 0 {
                texts.extend([pen.text(format_args!("and {} more", log.omitted)), pen.text("")]);
            }
            let is_job = |goal: D::Goal| {
                goal.with_parts(|declaration, _| D::JOBS.get(declaration as usize) == Some(&true))
            };
            if !D::JOBS.is_empty() && !log.weights.iter().filter_map(|one| one.goal.declared()).any(is_job) {
                texts.extend(pen.texts(["jobs", "it has seen no free one that is worth more"]));
            }
            pen.set(Channel::Weights, &texts);
        }
        let (events, mut started) = (log.for_recorder(), None);
        let has_news = is_fresh || events.len() > 0 || (before.0, before.1) != (activity, steps);
        events.for_each(|event| started = self.take_event(pen, level, event).or(started));
        if has_news || self.had_brief_action {
            self.record_course(pen, agent, level, started);
            let methods = agent.decomposition(hooks).map(|methods| methods.to_string()).unwrap_or_default();
            pen.show(Channel::Methods, methods.lines());
        }
        has_news
    }

    /// Records the goals that are put aside, and now and then explains one.
    pub fn record_reasons<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        level: &Level<D>,
        has_news: bool,
        may_explain: &mut bool,
        setbacks: &dyn Fn() -> Vec<(Aim<D>, Setback)>,
        explain: &mut dyn FnMut(&Aim<D>) -> Option<Hindrance<D>>,
    ) {
        let explains =
            *may_explain && pen.frame() >= self.next_note && self.notes.iter().any(|note| note.is_due);
        if explains {
            (*may_explain, self.next_note) = (false, pen.frame() + NOTE_FRAMES);
            self.explain(level, &setbacks(), explain);
        }
        if has_news || explains {
            self.record_setbacks(pen, &setbacks(), level);
        }
    }

    /// Gives the action that the event starts.
    fn take_event<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        level: &Level<D>,
        event: &AgentEvent<D>,
    ) -> Option<D::Action> {
        let kind = match event {
            AgentEvent::Started(action) => return Some(*action),
            AgentEvent::Weighed { .. } => return None,
            AgentEvent::Succeeded(_) => {
                self.done += 1;
                return None;
            }
            AgentEvent::Planned { steps, .. } => {
                (self.plan, self.done) = (pen.texts(steps.iter().map(|step| level.display(*step))), 0);
                "plan"
            }
            AgentEvent::NoPlan { goal, .. } => {
                let goal = goal.display(level).to_string();
                self.notes.iter_mut().for_each(|note| note.is_due |= note.goal == goal);
                "trouble"
            }
            AgentEvent::Switched { .. } => "switch",
            AgentEvent::Halted(_)
            | AgentEvent::Invalidated
            | AgentEvent::WaitsUntil(_)
            | AgentEvent::JoinedCrew(_)
            | AgentEvent::WaitsForCrew(_) => "plan",
            AgentEvent::PlanBroken { .. }
            | AgentEvent::WaitsForClaim { .. }
            | AgentEvent::WaitsInLine(_)
            | AgentEvent::LostClaim { .. }
            | AgentEvent::CrewDisbanded(_)
            | AgentEvent::Failed(_)
            | AgentEvent::Banned { .. } => "trouble",
        };
        let texts = [pen.text(kind), pen.text(event.display(level))];
        pen.put(Channel::Event, &texts);
        None
    }

    fn record_course<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        agent: &Agent<D>,
        level: &Level<D>,
        started: Option<D::Action>,
    ) {
        pen.show(Channel::Goal, agent.goal().map(|goal| goal.display(level)));
        pen.show(Channel::Activity, [format_args!("{:?}", agent.activity())]);
        let mut action = pen.texts(agent.action().or(started).map(|action| level.display(action)));
        action.extend(started.map(|_| pen.text("started")));
        pen.put(Channel::Action, &action);
        self.had_brief_action = started.is_some() && agent.action().is_none();
        let ahead =
            pen.texts(agent.action().into_iter().chain(agent.upcoming()).map(|step| level.display(step)));
        if self.plan.get(self.done..) != Some(&ahead) {
            (self.plan, self.done) = (ahead, 0);
        }
        pen.set(Channel::Plan, &self.plan);
        pen.show(Channel::Done, [self.done]);
    }

    fn explain<D: Domain>(
        &mut self,
        level: &Level<D>,
        setbacks: &[(Aim<D>, Setback)],
        explain: &mut dyn FnMut(&Aim<D>) -> Option<Hindrance<D>>,
    ) {
        let Some(note) = self.notes.iter_mut().find(|note| note.is_due) else { return };
        let is_noted = |(goal, _): &&(Aim<D>, Setback)| goal.display(level).to_string() == note.goal;
        let why = setbacks.iter().find(is_noted).and_then(|(goal, _)| explain(goal));
        note.lines = why.map(|why| why.display(level).to_string()).unwrap_or_default();
        note.is_due = false;
    }

    fn record_setbacks<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        setbacks: &[(Aim<D>, Setback)],
        level: &Level<D>,
    ) {
        let (mut old, mut texts) = (core::mem::take(&mut self.notes), Vec::new());
        for (goal, setback) in setbacks {
            let goal = goal.display(level).to_string();
            let name = pen.text(&goal);
            texts.extend([name, pen.text(setback)]);
            if matches!(setback, Setback::Impossible | Setback::Inconclusive) && self.notes.len() < MOST_NOTES
            {
                let note = old.iter().position(|note| note.goal == goal).map(|place| old.swap_remove(place));
                let note = note.unwrap_or(Note { goal, lines: String::new(), is_due: true });
                texts.extend(note.lines.lines().flat_map(|line| [name, pen.text(line)]));
                self.notes.push(note);
            }
        }
        pen.set(Channel::Setbacks, &texts);
    }
}
