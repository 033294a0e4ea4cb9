//! Makes events of an agent's signals.

use super::{AgentEvent, EventLog, Verdict, Weight};
use crate::agent::{Candidate, Context, Fault, Observer, RawAgent, RawAim, Remark, Signal, Stance};
use crate::engine::Reads;
use crate::level::RawInstance;
use crate::typed::agent::{Agent, Aim, reported};
use crate::typed::raw::{stamp, typed};
use crate::typed::state::facts_under;
use crate::{Domain, Id, Setback, Status, SwitchCause};
use alloc::{boxed::Box, vec, vec::Vec};
use bitplan_tables::{Input, OperatorId};
use core::mem::discriminant;

/// How many goals an event lists of those that have a utility, and of the others.
const MOST_GOALS: usize = 32;
const MOST_FACTS: usize = 8;
/// How many setbacks a log remembers having told.
const MOST_SETBACKS: usize = 1024;

impl<D: Domain> Observer for EventLog<D> {
    fn observe(&mut self, agent: &RawAgent, signal: Signal<'_, '_>) {
        let id = |object: u32| Id::from(agent.generations().current(object));
        let event = match signal {
            Signal::Ranked(context) => return self.note_weights(agent, context),
            Signal::Leaves(cause) => return self.cause = Some(cause),
            Signal::Spent(effort) => return self.effort = self.effort.saturating_add(effort),
            Signal::Settled => return self.note_switch(agent),
            Signal::Adopted(context) => {
                self.note_recovery(agent);
                self.note_switch(agent);
                unbilled(context, |context| describe_plan(agent, context))
            }
            Signal::Broke(context, fault) => {
                Some(unbilled(context, |context| describe_fault(agent, context, fault)))
            }
            Signal::PutAside(goal, setback, closed) => self.note_setback(agent, goal, setback, closed),
            Signal::Invalidated => Some(AgentEvent::Invalidated),
            Signal::LostClaim(object) => Some(AgentEvent::LostClaim { object: object.map(id) }),
            Signal::Waits(object) => Some(AgentEvent::WaitsInLine(id(object))),
            Signal::WaitsUntil(time) => Some(AgentEvent::WaitsUntil(time)),
            Signal::Joined(action) => Some(AgentEvent::JoinedCrew(typed(action))),
            Signal::WaitsForCrew(action) => Some(AgentEvent::WaitsForCrew(typed(action))),
            Signal::Dismissed(action) => Some(AgentEvent::CrewDisbanded(typed(action))),
            Signal::Started(action) => Some(AgentEvent::Started(typed(action))),
            Signal::Ended(action, Status::Success) => Some(AgentEvent::Succeeded(typed(action))),
            Signal::Ended(action, Status::Failure) => Some(AgentEvent::Failed(typed(action))),
            Signal::Ended(action, Status::Running) => Some(AgentEvent::Halted(typed(action))),
            Signal::Banned(action, time) => Some(AgentEvent::Banned { action: typed(action), time }),
        };
        if let Some(event) = event {
            self.push(event);
        }
    }

    fn for_clone(&self) -> Box<dyn Observer> {
        Box::new(Self::new(self.capacity, self.goal.clone()))
    }
}

/// A crowd must behave the same with logs as without, so this work leaves no trace in the budget.
fn unbilled<R>(context: &mut Context<'_>, work: impl FnOnce(&mut Context<'_>) -> R) -> R {
    let (effort, simulated, hook_reads) =
        (context.engine.effort, context.scratch.simulator.effort, context.hook_reads.get());
    let result = work(context);
    context.engine.effort = effort;
    context.scratch.simulator.effort = simulated;
    context.hook_reads.set(hook_reads);
    result
}

impl<D: Domain> EventLog<D> {
    fn note_weights(&mut self, agent: &RawAgent, context: &Context<'_>) {
        let ranking = &context.scratch.ranking;
        let (counted, others) = ranking.split_at(ranking.partition_point(Candidate::counts));
        let is_listed = |(place, one): &(usize, &Candidate)| *place < MOST_GOALS || one.is_current;
        let listed = counted.iter().enumerate().chain(others.iter().enumerate()).filter(is_listed);
        let weights: Vec<_> = listed.map(|(_, one)| self.weight(agent, context, *one)).collect();
        let key = |one: &Weight<D>| (one.goal.clone(), discriminant(&one.verdict));
        let is_news = self.weighings == 0 || !weights.iter().map(key).eq(self.weights.iter().map(key));
        if is_news || self.weights != weights {
            self.omitted = ranking.len() - weights.len();
            self.weights = weights;
            self.is_told = false;
            self.weighings += 1;
        }
        if is_news {
            self.tell_weights();
        }
    }

    fn weight(&self, agent: &RawAgent, context: &Context<'_>, candidate: Candidate) -> Weight<D> {
        let (goal, utility) = (Aim::from_raw(agent.goal_of(context, candidate)), candidate.utility);
        let record = agent.record(&goal.raw, candidate.row);
        // A goal that is searched again stays put aside until it has a plan. Below an open one, it is not searched.
        let told_of = |goal: &RawAim| self.setbacks.iter().find(|(told, _)| told.raw == *goal);
        let is_open = |other: &Candidate| {
            let goal = agent.goal_of(context, *other);
            other.remark == Remark::None
                && agent.record(&goal, other.row).is_none()
                && told_of(&goal).is_none()
        };
        let told = || {
            let (_, setback) = told_of(&goal.raw)?;
            let mut better = context.scratch.ranking.iter().take_while(|other| other.utility > utility);
            (!better.any(is_open)).then_some(*setback)
        };
        let verdict = match candidate.remark {
            Remark::Met => Verdict::Met,
            Remark::NotTriggered => Verdict::NotTriggered,
            Remark::Lapsed => Verdict::Lapsed,
            Remark::Taken => Verdict::Taken,
            _ if !candidate.counts() => Verdict::RuledOut(utility),
            Remark::Kept => Verdict::Kept(utility),
            Remark::None if record.is_some_and(|record| record.is_met) => Verdict::Met,
            Remark::None => match record.map(|record| reported::<D>(record.setback)).or_else(told) {
                Some(setback) => Verdict::Shelved(utility, setback),
                None => Verdict::Open(utility),
            },
        };
        Weight { goal, verdict }
    }

    fn tell_weights(&mut self) {
        if !core::mem::replace(&mut self.is_told, true) {
            self.push(AgentEvent::Weighed { goals: self.weights.clone(), omitted: self.omitted });
        }
    }

    fn note_switch(&mut self, agent: &RawAgent) {
        let (to, cause) = (agent.goal().cloned().map(Aim::from_raw), self.cause.take());
        if self.goal == to {
            return;
        }
        let from = core::mem::replace(&mut self.goal, to.clone());
        let verdict = self.weights.iter().find(|one| Some(&one.goal) == from.as_ref()).map(|one| one.verdict);
        let cause = cause.unwrap_or(match verdict {
            _ if agent.is_commanded() => SwitchCause::Tree,
            _ if from.is_none() => SwitchCause::Idle,
            Some(Verdict::Met | Verdict::Kept(_)) => SwitchCause::Met,
            Some(Verdict::Open(_)) => SwitchCause::Outranked,
            Some(Verdict::Shelved(..)) => SwitchCause::NoPlan,
            Some(Verdict::Taken) => SwitchCause::JobLost,
            Some(Verdict::NotTriggered | Verdict::Lapsed | Verdict::RuledOut(_)) | None => {
                SwitchCause::RuledOut
            }
        });
        if !matches!(cause, SwitchCause::Tree | SwitchCause::Halted) {
            self.tell_weights();
        }
        self.push(AgentEvent::Switched { from, to, cause });
    }

    /// Changes the verdict on a goal that counts.
    fn judge(&mut self, goal: &Aim<D>, setback: Option<Setback>) -> bool {
        let Some(weight) = self.weights.iter_mut().find(|weight| weight.goal == *goal) else { return false };
        let (Verdict::Open(utility) | Verdict::Shelved(utility, _)) = weight.verdict else { return false };
        let verdict = setback.map_or(Verdict::Open(utility), |setback| Verdict::Shelved(utility, setback));
        let has_changed = core::mem::replace(&mut weight.verdict, verdict) != verdict;
        self.weighings += u64::from(has_changed);
        has_changed
    }

    /// Its goal has a plan.
    fn note_recovery(&mut self, agent: &RawAgent) {
        if let Some(goal) = agent.goal().map(Aim::from_ref) {
            self.setbacks.retain(|(told, _)| told != goal);
            self.is_told &= !self.judge(goal, None);
        }
    }

    fn note_setback(
        &mut self,
        agent: &RawAgent,
        goal: &RawAim,
        setback: Setback,
        closed: &[OperatorId],
    ) -> Option<AgentEvent<D>> {
        let (goal, setback) = (Aim::from_raw(goal.clone()), reported::<D>(setback));
        self.judge(&goal, Some(setback));
        if self.setbacks.iter().any(|told| *told == (goal.clone(), setback)) {
            return None;
        }
        self.setbacks.retain(|(told, _)| *told != goal);
        self.setbacks.drain(..usize::from(self.setbacks.len() >= MOST_SETBACKS));
        self.setbacks.push_back((goal.clone(), setback));
        if setback != Setback::Claimed {
            return Some(AgentEvent::NoPlan { goal, setback });
        }
        let places = agent.level()?.tables().claims().places;
        let objects =
            closed.iter().filter(|_| !places.is_empty()).flat_map(|operator| places.get(operator.0));
        let mut objects: Vec<Id> = objects.map(|object| agent.generations().current(object).into()).collect();
        objects.sort_unstable();
        objects.dedup();
        Some(AgentEvent::WaitsForClaim { goal, objects })
    }
}

fn describe_plan<D: Domain>(agent: &RawAgent, context: &mut Context<'_>) -> Option<AgentEvent<D>> {
    let (typed_agent, mut executor) = (Agent::<D>::from_ref(agent), agent.executor().clone());
    let Context { engine, scratch, state, searcher, society, .. } = context;
    executor.project(engine, state, &mut scratch.projected);
    if let Some(society) = society {
        society.settle(engine, Stance::MEEK, &mut scratch.projected);
    }
    Some(AgentEvent::Planned {
        goal: typed_agent.goal()?.clone(),
        steps: executor.ongoing().map(typed).into_iter().chain(typed_agent.upcoming()).collect(),
        cost: executor.cost(engine, scratch, state).unwrap_or(searcher.best().cost),
        work: searcher.work(),
    })
}

/// Of the facts that are not as the plan expected, it blames those that the failing part reads, or else all.
fn describe_fault<D: Domain>(agent: &RawAgent, context: &mut Context<'_>, fault: Fault) -> AgentEvent<D> {
    context.settle(Stance::MEEK);
    let Context { engine, scratch, state, .. } = context;
    let mut changes: Vec<_> =
        state.iter().zip(&scratch.settled).map(|(real, settled)| real ^ settled).collect();
    agent.surprises(state).for_each(|bit| changes[bit as usize / 64] |= 1 << (bit % 64));
    let (mut blamed, mut asks_hooks) = (vec![0; state.len()], false);
    let step = match fault {
        Fault::Step(operator) => {
            Reads(engine, &mut blamed).operator(operator);
            engine.behavior_reads(operator, &mut |_, input| asks_hooks |= input == Input::Hook);
            Some(typed(&RawInstance::at(&engine.operators.rows, operator.0, agent.generations())))
        }
        Fault::Action => agent.action().map(typed),
        Fault::Invariant(node) => {
            Reads(engine, &mut blamed).node(node);
            agent.action().map(typed)
        }
        Fault::Goal => {
            Reads(engine, &mut blamed).target(&scratch.target);
            None
        }
    };
    blamed.iter_mut().zip(&changes).for_each(|(word, changed)| *word &= changed);
    let mask = if asks_hooks || blamed.iter().any(|word| *word != 0) { blamed } else { changes };
    let facts = facts_under::<D>(engine.tables, &scratch.settled, mask).take(MOST_FACTS);
    let facts =
        facts.map(|(fact, value)| (stamp(fact, agent.generations()), value.stamped(agent.generations())));
    AgentEvent::PlanBroken { step, facts: facts.collect() }
}
