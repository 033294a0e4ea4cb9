//! Records why a member of a crowd that has nothing to do takes no job.

use super::format::Channel;
use super::subject::Subject;
use super::tape::Pen;
use crate::agent::{Remark, Scope};
use crate::typed::raw::schema;
use crate::{Activity, Aim, Domain, Setback};
use alloc::{collections::BTreeMap, vec::Vec};

/// How a job that is still to be done stands to one agent.
#[derive(Clone, Copy)]
enum Kind {
    Taken,
    /// It has no plan for the job.
    Beyond,
    /// It has one, but for a claim, a ban or a kept goal.
    Blocked,
    NoCrew,
    NotYet,
    /// The job's conditions do not hold for it.
    Unsuited,
    /// It has yet to look, or to be awarded the job.
    Unseen,
    /// It has looked, and the job's utility rules it out or others' claims will meet it.
    Declined,
}

const WORDS: [&str; 8] =
    ["taken", "beyond", "blocked", "no-crew", "not-yet", "unsuited", "unseen", "declined"];

/// `setbacks` are all of the agent's.
pub(super) fn record<D: Domain>(
    pen: &mut Pen<'_>,
    subject: &Subject<'_, D>,
    setbacks: &[(&Aim<D>, Setback)],
) {
    if D::JOBS.is_empty() || subject.crowd().is_none() {
        return;
    }
    let is_free = subject.agent.goal().is_none() && subject.agent.activity() != Activity::Searching;
    let mut texts = Vec::new();
    if let Some(counts) =
        (is_free && !subject.raw().is_commanded()).then(|| count(subject, setbacks)).flatten()
    {
        for (word, count) in WORDS.into_iter().zip(counts).filter(|(_, count)| *count > 0) {
            texts.extend([pen.text(word), pen.text(count)]);
        }
        if texts.is_empty() {
            texts.extend([pen.text("absent"), pen.text(0)]);
        }
    }
    pen.set(Channel::Jobs, &texts);
}

/// How many jobs there are of each kind. `None` if the agent's goals are listed, and no job is among them.
fn count<D: Domain>(
    subject: &Subject<'_, D>,
    setbacks: &[(&Aim<D>, Setback)],
) -> Option<[usize; WORDS.len()]> {
    let (crowd, slot) = subject.crowd()?;
    let (postings, goals, schema) = (&crowd.board.postings, subject.level().tables().goals(), schema::<D>());
    let rows: Vec<u32> = if subject.raw().scope() == Scope::Listed {
        let listed = subject.raw().listed().iter().filter(|one| one.goal.is_current(&crowd.generations));
        let rows = listed.filter_map(|one| one.goal.row(&goals, &schema));
        Some(Vec::from_iter(rows.filter(|row| postings.goal(*row).is_some())))
            .filter(|rows| !rows.is_empty())?
    } else {
        (0..postings.holders.len() as u32).collect()
    };
    let setbacks: BTreeMap<u32, Setback> = setbacks
        .iter()
        .filter_map(|(goal, setback)| Some((goal.raw.row(&goals, &schema)?, *setback)))
        .collect();
    let mut counts = [0; WORDS.len()];
    for row in rows {
        let is_unsuited =
            || subject.by_facts(|scorer| scorer.weigh(row, Some(0.0), None).0 != Remark::None) == Some(true);
        let kind = match postings.holders[row as usize] {
            // Its holder has yet to see that it is done.
            Some(_) if subject.by_facts(|scorer| scorer.is_met(row)) == Some(true) => continue,
            Some(holder) if holder == slot => Kind::Unseen,
            Some(_) => Kind::Taken,
            None if !postings.open.contains(row as usize) => continue,
            None if is_unsuited() => Kind::Unsuited,
            None if let Some(setback) = setbacks.get(&row) => kind_of(*setback),
            None if crowd.has_unseen_jobs(slot) => Kind::Unseen,
            None => Kind::Declined,
        };
        counts[kind as usize] += 1;
    }
    Some(counts)
}

fn kind_of(setback: Setback) -> Kind {
    match setback {
        Setback::NoCrew => Kind::NoCrew,
        Setback::NotYet => Kind::NotYet,
        _ if setback.is_blocked() => Kind::Blocked,
        _ => Kind::Beyond,
    }
}
