//! Reads an agent's log, and gives it one if it has none.
//!
//! `set_event_log` weighs the goals for a new log at the next tick. A recorder needs them in this frame.

use crate::agent::{Context, Observer, RawAgent, Signal, clear_mask};
use crate::typed::agent::events::EventLog;
use crate::typed::raw::schema;
use crate::{Agent, AgentEvent, AgentId, AnsweredBy, Crowd, Domain, Planner, State};
use alloc::{boxed::Box, vec::Vec};

/// The capacity of a log that an agent is given.
const EVENTS: usize = 256;

pub(super) fn give_to_agent<D: AnsweredBy<H>, H: ?Sized>(
    agent: &mut Agent<D>,
    state: &State<D>,
    hooks: &mut H,
) {
    if agent.log().is_some() {
        return;
    }
    let mut log = EventLog::new(EVENTS, agent.goal().cloned());
    let weigh = &mut |context: &mut Context<'_>| weigh(&agent.raw, context, &mut log);
    Planner::new().lend(&state.level.storage, &schema::<D>(), &state.words, &mut state.game(hooks), weigh);
    agent.raw.set_observer(Some(Box::new(log)));
}

pub(super) fn give_to_member<D: AnsweredBy<H>, H>(
    crowd: &mut Crowd<D>,
    id: AgentId,
    state: &State<D>,
    hooks: &mut H,
) {
    let agent = Agent::<D>::from_ref(&crowd.member(id).agent);
    if agent.log().is_some() {
        return;
    }
    let mut log = EventLog::new(EVENTS, agent.goal().cloned());
    crowd.raw.inspect(id.index(), &mut state.game(hooks), |context| {
        // In a crowd, only the job that it has counts among its goals.
        let row = agent.raw.goal().and_then(|goal| goal.row(&context.engine.tables.goals(), context.schema));
        context.mandate.own_jobs = [row, None];
        weigh(&agent.raw, context, &mut log);
    });
    crowd.raw.members[id.index()].agent.set_observer(Some(Box::new(log)));
}

fn weigh<D: Domain>(agent: &RawAgent, context: &mut Context<'_>, log: &mut EventLog<D>) {
    if !agent.is_commanded() {
        clear_mask(&mut context.scratch.mask, context.state.len());
        agent.rank(context);
        log.observe(agent, Signal::Ranked(context));
    }
}

/// An agent's events since the last call, and about how many instructions it has spent outside a crowd.
pub(super) fn take_news<D: Domain>(agent: &mut Agent<D>) -> (Vec<AgentEvent<D>>, u64) {
    let Some(log) = agent.log_mut() else { return (Vec::new(), 0) };
    let events =
        log.for_recorder().filter(|event| !matches!(event, AgentEvent::Weighed { .. })).cloned().collect();
    (events, core::mem::take(&mut log.effort))
}
