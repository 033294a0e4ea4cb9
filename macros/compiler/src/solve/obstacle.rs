//! Why a goal cannot be solved, and the error that says so.

use crate::model::{Domain, Goal};
use crate::report::Diagnostic;
use alloc::format;
use bitplan_tables::{FieldId, OperatorId, Tables};

#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    /// This call.
    Hook(u32),
    Number(FieldId),
    Recursion,
    Utility,
    Script,
    Objective,
    Clock,
    Size,
}

/// An obstacle, and the operator that has it unless the goal itself does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refusal(pub Obstacle, pub Option<OperatorId>);

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        Self(obstacle, None)
    }
}

impl Refusal {
    pub fn diagnostic(self, domain: &Domain, tables: Tables<'_>, goal: &Goal) -> Diagnostic {
        let Self(obstacle, operator) = self;
        let verb =
            operator.map(|operator| &domain.verbs[tables.operators().rows.get(operator.0).0 as usize].name);
        let subject = verb.map_or("it".into(), |verb| format!("the verb `{verb}`"));
        let (cause, fix) = match obstacle {
            Obstacle::Hook(call) => {
                let hook = tables.expressions().calls.get(call).next().unwrap_or(0);
                let cause = format!("{subject} asks the hook `{}`", domain.hooks[hook as usize].name);
                (cause, "put a `fixed` fact or a `sensed` flag in its place")
            }
            Obstacle::Number(field) => {
                let facts = tables.facts();
                let (fact, _) = facts.rows.get(facts.row_of_field.get(field.0));
                let cause = format!("{subject} depends on the number `{}`", domain.facts[fact as usize].name);
                (cause, "put flags or objects in its place")
            }
            Obstacle::Recursion => {
                (format!("{subject} reads a derived fact that is recursive"), "define that without recursion")
            }
            Obstacle::Utility => (format!("{subject} has a `utility:` that varies"), "make that a constant"),
            Obstacle::Script => ("it has a `do:`".into(), "put `#[solve]` only on goals without one"),
            Obstacle::Objective => {
                ("it has `most:` or `least:`".into(), "put `#[solve]` only on goals with `want:` alone")
            }
            Obstacle::Clock => {
                let name = domain.clock.map_or("", |clock| &domain.facts[clock.index()].name.text);
                (format!("its plans depend on the clock `{name}`"), "put `sensed` flags in its place")
            }
            Obstacle::Size => (
                format!("its list of plans in the level `{}` is too large", tables.names().level.get(0)),
                "have it rest on fewer facts, raise the size limit with `#[limits(ground_size = ..)]`",
            ),
        };
        Diagnostic::error(
            goal.name.span,
            format!("the compiler cannot solve the goal `{}`: {cause}", goal.name),
            format!("{fix}, or remove `#[solve]` to leave the goal to the search"),
        )
    }
}
