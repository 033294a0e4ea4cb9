//! Events as sentences. Each follows the name of a character, as in "Guard 3 starts walk(Hall)".

use super::{AgentEvent, Verdict};
use crate::typed::show::show_value;
use crate::{Domain, Level, SwitchCause, Value};
use core::fmt::{self, Display, Formatter, from_fn};

/// A longer list is cut short.
const LONGEST_LIST: usize = 8;

impl<D: Domain> AgentEvent<D> {
    /// Shows it in one line, with the names of a level's objects. The wording may change between releases.
    pub fn display(&self, level: &Level<D>) -> impl Display {
        from_fn(move |f| match self {
            Self::Weighed { goals, .. } if goals.is_empty() => f.write_str("has no goal to weigh"),
            Self::Weighed { goals, omitted } => {
                f.write_str("weighs ")?;
                list(f, goals, *omitted, |f, one| write!(f, "{} ({})", one.goal.display(level), one.verdict))
            }
            Self::Switched { from, to, cause } => {
                match (from, to) {
                    (Some(from), Some(to)) => {
                        write!(f, "leaves {} for {}", from.display(level), to.display(level))
                    }
                    (Some(from), None) => write!(f, "leaves {}", from.display(level)),
                    (None, _) => to.iter().try_for_each(|to| write!(f, "takes up {}", to.display(level))),
                }?;
                write!(f, ": {cause}")
            }
            Self::Planned { goal, steps, cost, work } => {
                write!(f, "plans for {} (cost {cost}, work {work}): ", goal.display(level))?;
                f.write_str(if steps.is_empty() { "no steps" } else { "" })?;
                list(f, steps, 0, |f, step| write!(f, "{}", level.display(*step)))
            }
            Self::PlanBroken { step, facts } => {
                f.write_str("loses its plan")?;
                step.iter().try_for_each(|step| write!(f, " at {}", level.display(*step)))?;
                f.write_str(if facts.is_empty() { ": a hook or the level has changed" } else { ": " })?;
                list(f, facts, 0, |f, (fact, value)| {
                    write!(f, "{} is {}", level.display(*fact), show_value(level.tables(), *value))
                })
            }
            Self::Invalidated => f.write_str("drops its plan, as the game has asked"),
            Self::NoPlan { goal, setback } => write!(f, "puts {} aside: {setback}", goal.display(level)),
            Self::WaitsForClaim { goal, objects } => {
                write!(f, "waits with {}: others have claimed ", goal.display(level))?;
                f.write_str(if objects.is_empty() { "the amounts that it needs" } else { "" })?;
                list(f, objects, 0, |f, id| {
                    write!(f, "{}", show_value(level.tables(), Value::Object(Some(*id))))
                })
            }
            Self::WaitsInLine(object) => {
                write!(f, "waits for {}", show_value(level.tables(), Value::Object(Some(*object))))
            }
            Self::WaitsUntil(time) => write!(f, "waits until the clock shows {time}"),
            Self::JoinedCrew(action) => write!(f, "joins a crew for {}", level.display(*action)),
            Self::WaitsForCrew(action) => write!(f, "waits for its crew for {}", level.display(*action)),
            Self::CrewDisbanded(action) => write!(f, "loses its crew for {}", level.display(*action)),
            Self::LostClaim { object: None } => {
                f.write_str("loses its plan: another has taken over an amount that it needs")
            }
            Self::LostClaim { object } => {
                write!(
                    f,
                    "loses its plan: another has taken {}",
                    show_value(level.tables(), Value::Object(*object))
                )
            }
            Self::Started(action) => write!(f, "starts {}", level.display(*action)),
            Self::Succeeded(action) => write!(f, "finishes {}", level.display(*action)),
            Self::Failed(action) => write!(f, "fails at {}", level.display(*action)),
            Self::Halted(action) => write!(f, "halts {}", level.display(*action)),
            Self::Banned { action, time } => write!(f, "avoids {} for {time:?}", level.display(*action)),
        })
    }
}

fn list<T>(
    f: &mut Formatter<'_>,
    items: &[T],
    omitted: usize,
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    for (index, item) in items.iter().take(LONGEST_LIST).enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)?;
    }
    match omitted + items.len().saturating_sub(LONGEST_LIST) {
        0 => Ok(()),
        more => write!(f, " and {more} more"),
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // Four digits hide the noise of `f32`, as in 0.90000004.
        let rounded = |utility: f32| alloc::format!("{utility:.3e}").parse().unwrap_or(utility);
        match *self {
            Self::Open(utility) => write!(f, "{}", rounded(utility)),
            Self::Shelved(utility, setback) => write!(f, "{}, but {setback}", rounded(utility)),
            Self::Met => f.write_str("met"),
            Self::NotTriggered => f.write_str("its `when:` is false"),
            Self::Lapsed => f.write_str("its `while:` is false, or its object is gone"),
            Self::Kept(utility) => write!(f, "{}, and kept", rounded(utility)),
            Self::RuledOut(utility) => write!(f, "ruled out by a utility of {utility}"),
            Self::Taken => f.write_str("another agent's job"),
        }
    }
}

impl Display for SwitchCause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Idle => "it is the best goal that has a plan",
            Self::Met => "the old goal is met",
            Self::Outranked => "the new goal is worth more",
            Self::RuledOut => "the old goal is ruled out",
            Self::NoPlan => "the old goal has no plan",
            Self::Tree => "a tree says so",
            Self::JobLost => "another agent has the job",
            Self::Halted => "the game has stopped it",
        })
    }
}
