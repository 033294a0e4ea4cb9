//! Records for what an agent waits, if that is the clock or its crew. `setbacks` records the claims that it waits for.
//!
//! The log tells only what a wait began with, so this looks at each frame.

use super::format::Channel;
use super::subject::Subject;
use super::tape::Pen;
use crate::{Activity, Domain};
use alloc::{vec, vec::Vec};
use bitplan_tables::OperatorId;

pub(super) fn record<D: Domain>(pen: &mut Pen<'_>, subject: &Subject<'_, D>) {
    let texts =
        if subject.agent.activity() == Activity::Waiting { describe(pen, subject) } else { Vec::new() };
    pen.set(Channel::Wait, &texts);
}

fn describe<D: Domain>(pen: &mut Pen<'_>, subject: &Subject<'_, D>) -> Vec<u32> {
    if subject.agent.goal().is_none() {
        return vec![pen.text("It is too early to set out for a goal")];
    }
    let Some(step) = subject.raw().executor().steps().first() else {
        return vec![pen.text("Its goal lacks only the right time")];
    };
    if subject.is_in_level()
        && let Some(time) = opening_time(subject, *step)
    {
        return vec![pen.text(format_args!("That needs the clock to show {time}"))];
    }
    let Some(member) = subject.membership.as_ref().filter(|_| subject.raw().call().is_some()) else {
        return Vec::new();
    };
    let slot = member.id.index();
    let mates = member.crowd.raw.crew_of(slot).into_iter().filter(|mate| *mate != slot);
    let mut texts = vec![pen.text("It is in a crew with")];
    texts.extend(mates.map(|mate| pen.text(&member.names[mate])));
    texts
}

/// What the clock must show for a step to start, unless it may start now.
fn opening_time<D: Domain>(subject: &Subject<'_, D>, step: OperatorId) -> Option<i64> {
    let state = &subject.state.words;
    subject.by_facts(|scorer| {
        let clock = scorer.engine.clock()?;
        let wait = scorer.engine.wait(step, state).filter(|wait| *wait > 0)?;
        Some(clock.after(state, wait))
    })?
}
