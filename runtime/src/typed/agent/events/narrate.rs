//! Makes events of an agent's signals.

use super::{AgentEvent, EventLog, Fault, Signal, SwitchCause, Verdict, Weight};
use crate::agent::context::Context;
use crate::agent::{Agent, Aim, Setback};
use crate::engine::Reads;
use crate::scheduler::{Candidate, Remark};
use crate::typed::domain::instance_at;
use crate::typed::state::facts_under;
use crate::{Domain, Id, Status};
use alloc::{vec, vec::Vec};
use bitplan_tables::Input;
use core::mem::discriminant;

/// How many goals an event lists of those that have a utility, and of the others.
const MOST_GOALS: usize = 32;
const MOST_FACTS: usize = 8;

pub(super) fn narrate<D: Domain>(agent: &mut Agent<D>, signal: Signal<'_, '_, D>) {
    let event = match signal {
        Signal::Weighed(context) => {
            let is_out = |one: &&Candidate| !one.counts() && one.remark != Remark::Replaced;
            let Some(log) = agent.log_mut() else { return };
            log.ruled_out.clear();
            return log.ruled_out.extend(context.planner.scratch.ranking.iter().filter(is_out));
        }
        Signal::Ranked(context) => return unbilled(context, |context| agent.note_weights(context)),
        Signal::Leaves(cause) => return agent.log_mut().into_iter().for_each(|log| log.cause = Some(cause)),
        Signal::Settled => return agent.note_switch(),
        Signal::Adopted(context) => {
            agent.note_switch();
            unbilled(context, |context| agent.describe_plan(context))
        }
        Signal::Broke(context, fault) => {
            Some(unbilled(context, |context| agent.describe_fault(context, fault)))
        }
        Signal::Shelved(goal) => agent.note_setback(goal),
        Signal::Invalidated => Some(AgentEvent::Invalidated),
        Signal::LostClaim => Some(AgentEvent::LostClaim),
        Signal::Started(action) => Some(AgentEvent::Started(action)),
        Signal::Ended(action, Status::Success) => Some(AgentEvent::Succeeded(action)),
        Signal::Ended(action, Status::Failure) => Some(AgentEvent::Failed(action)),
        Signal::Ended(action, Status::Running) => Some(AgentEvent::Halted(action)),
        Signal::Banned(action) => Some(AgentEvent::Banned { action, time: agent.rules().ban_time }),
    };
    agent.log_mut().zip(event).into_iter().for_each(|(log, event)| log.push(event));
}

/// A crowd must behave the same with logs as without, so this work leaves no trace in the budget.
fn unbilled<D: Domain, R>(context: &mut Context<'_, D>, work: impl FnOnce(&mut Context<'_, D>) -> R) -> R {
    let (scratch, hook_reads) = (&context.planner.scratch, context.hook_reads.get());
    let (effort, simulated) = (scratch.effort, scratch.simulator.effort);
    let result = work(context);
    (context.planner.scratch.effort, context.planner.scratch.simulator.effort) = (effort, simulated);
    context.hook_reads.set(hook_reads);
    result
}

impl<D: Domain> Agent<D> {
    fn note_weights(&mut self, context: &mut Context<'_, D>) {
        let favourite = self.favourite(context);
        let (Some(log), ranking) = (self.log(), &context.planner.scratch.ranking) else { return };
        // Jobs that it has only glanced at differ from thought to thought, and say nothing.
        let wants_job = favourite.is_some_and(|place| ranking[place].is_free_job);
        let counted = ranking.iter().filter(|one| wants_job || !one.is_free_job);
        let is_listed = |(place, one): &(usize, &Candidate)| *place < MOST_GOALS || one.is_current;
        let listed = counted.clone().enumerate().chain(log.ruled_out.iter().enumerate()).filter(is_listed);
        let weights: Vec<_> = listed.map(|(_, one)| self.weight(context, *one)).collect();
        let omitted = counted.count() + log.ruled_out.len() - weights.len();
        let key = |one: &Weight<D>| (one.goal.clone(), discriminant(&one.verdict));
        let is_news = log.weighings == 0 || !weights.iter().map(key).eq(log.weights.iter().map(key));
        let Some(log) = self.log_mut().filter(|log| is_news || log.weights != weights) else { return };
        (log.weights, log.omitted, log.is_told, log.weighings) = (weights, omitted, false, log.weighings + 1);
        if is_news {
            log.tell_weights();
        }
    }

    fn weight(&self, context: &Context<'_, D>, candidate: Candidate) -> Weight<D> {
        let (goal, utility) =
            (self.goals.goal_of(&context.level.tables().goals(), candidate), candidate.utility);
        let shelved = self.failures().and_then(|failures| failures.shelved(&goal));
        let verdict = match (candidate.remark, shelved.filter(|shelved| !shelved.is_due)) {
            (Remark::Met, _) => Verdict::Met,
            (Remark::NotTriggered, _) => Verdict::NotTriggered,
            (Remark::Taken, _) => Verdict::Taken,
            _ if !candidate.counts() => Verdict::RuledOut(utility),
            (_, Some(shelved)) => {
                shelved.reported().map_or(Verdict::Met, |why| Verdict::Shelved(utility, why))
            }
            (_, None) => Verdict::Open(utility),
        };
        Weight { goal, verdict }
    }

    fn note_switch(&mut self) {
        let (to, is_commanded) = (self.goal().cloned(), self.is_commanded());
        let Some(log) = self.log_mut() else { return };
        let cause = log.cause.take();
        if log.goal == to {
            return;
        }
        let from = core::mem::replace(&mut log.goal, to.clone());
        let verdict = log.weights.iter().find(|one| Some(&one.goal) == from.as_ref()).map(|one| one.verdict);
        let cause = cause.unwrap_or(match verdict {
            _ if is_commanded => SwitchCause::Tree,
            _ if from.is_none() => SwitchCause::Idle,
            Some(Verdict::Met) => SwitchCause::Met,
            Some(Verdict::Open(_)) => SwitchCause::Outranked,
            Some(Verdict::Shelved(..)) => SwitchCause::NoPlan,
            Some(Verdict::Taken) => SwitchCause::JobLost,
            Some(Verdict::NotTriggered | Verdict::RuledOut(_)) | None => SwitchCause::RuledOut,
        });
        if !matches!(cause, SwitchCause::Tree | SwitchCause::Halted) {
            log.tell_weights();
        }
        log.push(AgentEvent::Switched { from, to, cause });
    }

    fn describe_plan(&self, context: &mut Context<'_, D>) -> Option<AgentEvent<D>> {
        let (state, (work, found_cost)) = (context.state, context.planner.scratch.last_search);
        let (mut engine, scratch) = context.open();
        Some(AgentEvent::Planned {
            goal: self.goal()?.clone(),
            steps: self.executor.ongoing().into_iter().chain(self.upcoming()).collect(),
            cost: self.executor.cost(&mut engine, scratch, state).unwrap_or(found_cost),
            work,
        })
    }

    /// Of the facts that are not as the plan expected, it blames those that the failing part reads, or else all.
    fn describe_fault(&self, context: &mut Context<'_, D>, fault: Fault) -> AgentEvent<D> {
        let (tables, state, whole_state) = (context.level.tables(), context.state, context.whole_state);
        let mut changes: Vec<_> = state.iter().zip(whole_state).map(|(left, whole)| left ^ whole).collect();
        self.decision
            .watch
            .first_changes(whole_state)
            .for_each(|bit| changes[bit as usize / 64] |= 1 << (bit % 64));
        let ((mut engine, scratch), mut blamed) = (context.open(), vec![0; state.len()]);
        let mut reads = Reads(&mut engine, &mut blamed);
        let step = match fault {
            Fault::Step(operator) => {
                reads.operator(operator);
                Some(instance_at(&tables.operators().rows, operator.0))
            }
            Fault::Invariant => {
                self.executor.invariant(tables).into_iter().for_each(|node| reads.node(node));
                self.action()
            }
            Fault::Goal => {
                reads.target(&scratch.target);
                None
            }
        };
        blamed.iter_mut().zip(&changes).for_each(|(word, changed)| *word &= changed);
        let mut asks_hooks = false;
        if let Fault::Step(operator) = fault {
            engine.behavior_reads(operator, &mut |_, input| asks_hooks |= input == Input::Hook);
        }
        let mask = if asks_hooks || blamed.iter().any(|word| *word != 0) { blamed } else { changes };
        AgentEvent::PlanBroken {
            step,
            facts: facts_under::<D>(tables, state, mask).take(MOST_FACTS).collect(),
        }
    }

    fn note_setback(&mut self, goal: &Aim<D>) -> Option<AgentEvent<D>> {
        let extras = self.extras.get_mut()?;
        let (shelved, log) =
            (extras.failures.shelved(goal).filter(|shelved| !shelved.is_met)?, extras.log.as_mut()?);
        let (setback, goal) = (shelved.reported().or(shelved.setback)?, goal.clone());
        if let Some(weight) = log.weights.iter_mut().find(|weight| weight.goal == goal)
            && let Verdict::Open(utility) = weight.verdict
        {
            (weight.verdict, log.weighings) = (Verdict::Shelved(utility, setback), log.weighings + 1);
        }
        Some(match setback {
            Setback::Claimed => {
                let objects = shelved.dependencies.claimed.iter().copied().map(Id::new).collect();
                AgentEvent::WaitsForClaim { goal, objects }
            }
            setback => AgentEvent::NoPlan { goal, setback },
        })
    }
}

impl<D: Domain> EventLog<D> {
    fn tell_weights(&mut self) {
        if !core::mem::replace(&mut self.is_told, true) {
            self.push(AgentEvent::Weighed { goals: self.weights.clone(), omitted: self.omitted });
        }
    }
}
