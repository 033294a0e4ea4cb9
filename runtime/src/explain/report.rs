//! The answers, and their wording. Names and conditions are written as the domain writes them.

use alloc::{string::String, vec::Vec};
use core::fmt::{self, Display, Formatter};

/// Why an action cannot run. [`State::why_not`](crate::State::why_not) gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocked {
    /// The action.
    pub action: String,
    /// Its false preconditions, 32 at most, or else whatever rules it out. Never empty.
    pub reasons: Vec<String>,
}

/// Why a goal has no plan. [`State::why_impossible`](crate::State::why_impossible) gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Impossibility {
    /// The root cause in one line, in the words of the facts' doc comments where those have any.
    pub summary: String,
    /// Part of the goal, then what one way to it needs, and so on. No plan meets any of these.
    pub chain: Vec<Need>,
    /// Why no plan meets the last.
    pub cause: Cause,
}

/// Whether a goal has a plan, and why not. [`State::diagnose`](crate::State::diagnose) gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Diagnosis {
    /// A plan was found.
    HasPlan,
    /// No plan exists.
    Impossible(Impossibility),
    /// No method works with the plans that were taken for `achieve`. These are the first dead ends.
    Inconclusive(Impossibility),
    /// The budget, or the default memory cap, was too small to tell.
    OutOfBudget,
    /// No plan stays within `i32`, in a PDDL domain whose fluents have no bounds of their own.
    OutOfRange,
}

/// One link of an [`Impossibility`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Need {
    /// The action that has this need, and that could help with the link before. It is `None` for the goal,
    /// and for one side of an "or".
    pub action: Option<String>,
    /// What would have to hold. Only a [conflict](Cause::Conflict) has several.
    pub conditions: Vec<String>,
}

/// Where the chain of an [`Impossibility`] ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// No action has an effect that provides it.
    NoProvider,
    /// It is false, and reads nothing that can change.
    Fixed,
    /// It is false with the answers that the game's hooks give.
    Hook,
    /// The actions that can run keep a number short of it.
    Bounded {
        /// The number.
        fact: String,
        /// No plan takes it lower.
        least: i64,
        /// No plan takes it higher.
        most: i64,
    },
    /// The conditions never hold together.
    Conflict,
    /// It stands earlier in the chain too.
    Circular,
    /// No plan reaches it, for no single reason that was found.
    Unreachable,
    /// The level lacks the goal, or one of its arguments does not exist. The chain is empty.
    NotInLevel,
    /// No decomposition of the goal's `do:` works. These are its first dead ends, and the chain is empty.
    NoMethod(Vec<Rejection>),
    /// It is part of the goal's `while:`, and is false at the start.
    Invariant,
}

/// A plan as a tree of tasks, methods and actions. [`Planner::decomposition`](crate::Planner::decomposition) gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decomposition {
    /// The goal first, and each node before those below it.
    pub nodes: Vec<Node>,
}

/// A goal, task, `achieve` or action of a [`Decomposition`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// How many nodes it is below.
    pub depth: usize,
    /// What it is, with its arguments.
    pub step: String,
    /// A task's method, with the objects of its own parameters.
    pub method: Option<String>,
    /// The methods that are written before that one, and the neighbours that are ranked with it by `utility:`.
    pub rejected: Vec<Rejection>,
    /// Whether it is the action that an agent is carrying out.
    pub is_running: bool,
}

/// Why a method was not taken.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// The method.
    pub method: String,
    /// Its false condition, or else the first dead end that it leads to.
    pub reason: String,
}

/// What each step of a plan is for. [`Plan::purposes`](crate::Plan::purposes) gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Purposes {
    /// One for each step.
    pub steps: Vec<Purpose>,
}

/// What one step is for. It displays steps counted from one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Purpose {
    /// The action.
    pub action: String,
    /// What the rest of the plan relies on it for. If nothing, the plan works without this step.
    pub supplies: Vec<Supply>,
}

/// Something that a step does, and who relies on it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Supply {
    /// The condition that it makes true, or the number that it changes.
    pub what: String,
    /// Whether `what` is a number.
    pub is_number: bool,
    /// The indexes of the later steps that rely on it.
    pub steps: Vec<usize>,
    /// Whether the goal relies on it. Where a plan stops short of its goal, its last state stands for that.
    pub goal: bool,
}

impl Impossibility {
    /// One whose cause needs no chain.
    pub(super) fn outright(cause: Cause) -> Self {
        let summary = match cause {
            Cause::NotInLevel => "This level lacks the goal, or one of its arguments.",
            Cause::NoMethod(_) => "No way of doing it works.",
            _ => "No plan reaches the goal.",
        };
        Self { summary: summary.into(), chain: Vec::new(), cause }
    }
}

impl Diagnosis {
    /// Why there is no plan, if that is known.
    pub fn impossibility(self) -> Option<Impossibility> {
        match self {
            Self::Impossible(why) | Self::Inconclusive(why) => Some(why),
            Self::HasPlan | Self::OutOfBudget | Self::OutOfRange => None,
        }
    }
}

impl Cause {
    /// Whether it names something that the user can change.
    pub(super) fn is_root(&self) -> bool {
        !matches!(self, Self::Circular | Self::Unreachable)
    }
}

impl Need {
    pub(super) fn verb(&self) -> Option<&str> {
        self.action.as_ref()?.split(['(', ' ', ')']).find(|word| !word.is_empty())
    }
}

/// "a", "a and b", "a, b and c".
pub(super) fn listed(items: impl IntoIterator<Item: Display, IntoIter: Clone>) -> impl Display {
    let items = items.into_iter();
    fmt::from_fn(move |f| {
        let count = items.clone().count();
        items.clone().enumerate().try_for_each(|(index, item)| match index {
            0 => write!(f, "{item}"),
            _ if index + 1 == count => write!(f, " and {item}"),
            _ => write!(f, ", {item}"),
        })
    })
}

impl Display for Blocked {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` cannot run:", self.action)?;
        self.reasons.iter().try_for_each(|reason| write!(f, "\n  {reason}"))
    }
}

impl Display for Diagnosis {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::HasPlan => f.write_str("A plan exists."),
            Self::Impossible(why) | Self::Inconclusive(why) => why.fmt(f),
            Self::OutOfBudget => f.write_str("The budget is too small to tell whether a plan exists."),
            Self::OutOfRange => f.write_str("No plan keeps every fluent within `i32`."),
        }
    }
}

/// The summary, and then the chain from the goal down.
impl Display for Impossibility {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        f.write_str(if self.chain.is_empty() { "" } else { "\n" })?;
        for (index, Need { action, conditions }) in self.chain.iter().enumerate() {
            let needs = listed(conditions.iter().map(|text| fmt::from_fn(move |f| write!(f, "`{text}`"))));
            match action {
                Some(action) => writeln!(f, "`{action}` could help, but needs {needs}."),
                None if index == 0 => writeln!(f, "The goal needs {needs}."),
                None => writeln!(f, "One way to that needs {needs}."),
            }?;
        }
        match &self.cause {
            Cause::NoProvider => f.write_str("No action provides that."),
            Cause::Fixed => f.write_str("That is false, and never changes in this level."),
            Cause::Hook => f.write_str("That is false with the answers that the hooks give."),
            Cause::Bounded { fact, least, most } => {
                write!(f, "No plan takes `{fact}` outside {least}..={most}.")
            }
            Cause::Conflict => f.write_str("These conflict: no plan makes them hold together."),
            Cause::Invariant => f.write_str("That is its `while:`, which must hold before a plan begins."),
            Cause::Circular => f.write_str("That goes in a circle."),
            Cause::Unreachable if !self.chain.is_empty() => f.write_str("No plan reaches that."),
            Cause::Unreachable | Cause::NotInLevel => Ok(()),
            Cause::NoMethod(rejected) => {
                rejected.iter().try_for_each(|rejection| write!(f, "\n  {rejection}"))
            }
        }
    }
}

impl Display for Rejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "not `{}`: {}", self.method, self.reason)
    }
}

impl Display for Decomposition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        /// A loop that is written as recursion nests as deep as it is long.
        const DEEPEST: usize = 32;
        for (index, node) in self.nodes.iter().enumerate() {
            let indent = 2 * node.depth.min(DEEPEST);
            write!(f, "{}{:indent$}{}", if index == 0 { "" } else { "\n" }, "", node.step)?;
            node.method.iter().try_for_each(|method| write!(f, ": {method}"))?;
            f.write_str(if node.is_running { "  <- running" } else { "" })?;
            node.rejected.iter().try_for_each(|rejection| write!(f, "\n{:indent$}  ({rejection})", ""))?;
        }
        Ok(())
    }
}

impl Display for Purposes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut steps = self.steps.iter().zip(1..);
        steps.try_for_each(|(step, number)| {
            write!(f, "{}{number}. {step}", if number == 1 { "" } else { "\n" })
        })
    }
}

impl Display for Purpose {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.action)?;
        if self.supplies.is_empty() {
            return f.write_str(" is not needed");
        }
        let mut supplies = self.supplies.iter().enumerate();
        supplies.try_for_each(|(index, supply)| write!(f, "{} {supply}", if index == 0 { "" } else { ";" }))
    }
}

impl Display for Supply {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}` for ", if self.is_number { "changes" } else { "gives" }, self.what)?;
        if !self.steps.is_empty() {
            let noun = if self.steps.len() == 1 { "step" } else { "steps" };
            let numbers = listed(self.steps.iter().map(|step| step + 1));
            write!(f, "{noun} {numbers}{}", if self.goal { " and for " } else { "" })?;
        }
        f.write_str(if self.goal { "the goal" } else { "" })
    }
}
