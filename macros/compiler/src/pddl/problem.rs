//! A problem file: its goal and metric, and the order in which its sections are read.

use super::forms::{Form, Forms};
use super::metric::Metric;
use super::ratio::Ratio;
use super::reader::Reader;
use super::sections::Sections;
use crate::model::{Condition, Goal, Level, Method, Name, Object, ObjectId, Origin, Span};
use crate::report::Diagnostic;
use std::collections::BTreeMap;

const KEYWORDS: [&str; 8] =
    [":domain", ":requirements", ":objects", ":htn", ":init", ":goal", ":metric", ":length"];

/// A problem as its file has it. [`fit`](super::fit) makes a level of it.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// The numbers of its `init` lack their fractions.
    pub(super) level: Level,
    /// The exact number of each entry of `init`.
    pub(super) numbers: Vec<Ratio>,
    /// The first subtask that its `:htn` leaves unordered.
    pub(super) unordered: Span,
    pub(super) metric: Option<Metric>,
    /// The objects that the domain names and this problem declares.
    pub(super) lent: BTreeMap<ObjectId, Object>,
}

impl Problem {
    /// The name that the level will have.
    pub fn name(&self) -> &Name {
        &self.level.name
    }

    /// Gives the level another name.
    #[must_use]
    pub fn renamed(mut self, name: String) -> Self {
        self.level.name.text = name;
        self
    }
}

impl<'a> Reader<'a> {
    pub fn read_problem(mut self, forms: &'a Forms) -> Option<Problem> {
        let sections = self.sections(forms, "problem", &KEYWORDS)?;
        self.check_domain_name(&sections);
        self.check_requirements(&sections);
        for body in sections.bodies(":objects") {
            self.declare_objects(body);
        }
        self.check_borrowed();
        let init = self.init(sections.bodies(":init").flatten());
        let goal = self.goal(&sections);
        let metric = self.only(&sections, ":metric").and_then(|metric| self.metric(metric, &init));
        self.warn_of_ignored_costs(&sections);
        if self.is_rust() {
            self.infer_types();
        }
        let level = Level { name: sections.name, objects: self.new_objects, init, goal, ..Level::default() };
        self.faults.unless_any(Problem {
            level,
            numbers: self.numbers,
            unordered: self.unordered,
            metric,
            lent: self.lent,
        })
    }

    /// A `domain!` is named as a Rust module is, so it takes problems whatever domain they name.
    fn check_domain_name(&mut self, sections: &Sections<'a>) -> Option<()> {
        let section = self.only(sections, ":domain")?;
        let [name] = self.operands(section, "(:domain NAME)")?;
        let expected = &self.domain.name;
        if !self.is_rust() && name.text() != expected.text {
            let message = format!("the problem is for the domain {}, not for `{expected}`", name.quoted());
            let help = format!("pass the right domain file, or write `(:domain {expected})`");
            // HDDL planners do not compare the names, so files in use have them wrong.
            match self.domain.tasks.is_empty() {
                true => self
                    .faults
                    .push(Diagnostic::error(name.span(), message, help).also(expected.span, "named here")),
                false => self.faults.warn(Diagnostic::warning("other_domain", name.span(), message, help)),
            }
        }
        Some(())
    }

    /// With an `:htn`, the `:goal` may be left out.
    fn goal(&mut self, sections: &Sections<'a>) -> Option<Goal> {
        let (section, network) = (self.only(sections, ":goal"), self.only(sections, ":htn"));
        let Some(first) = section.or(network) else {
            let (missing, help) = match self.domain.tasks.is_empty() {
                true => ("`:goal`", "add `(:goal CONDITION)`"),
                false => ("`:htn` or `:goal`", "add `(:htn :ordered-subtasks (TASK ..))`"),
            };
            if !self.is_rust() {
                self.faults.error(sections.name.span, format!("the problem has no {missing}"), help);
            }
            return None;
        };
        let script = network.and_then(|network| self.script(network));
        self.variables.clear();
        self.scope.clear();
        let want = match section {
            Some(section) => {
                self.operands(section, "(:goal CONDITION)").and_then(|[want]| self.condition(want))?
            }
            None => Condition::And(Vec::new()),
        };
        let (name, variables) =
            (Name::new("goal", first.items().next()?.span()), std::mem::take(&mut self.variables));
        Some(Goal {
            name,
            variables,
            arity: 0,
            want,
            trigger: None,
            invariant: None,
            is_kept: false,
            is_job: false,
            script,
            utility: None,
            deadline: None,
            objective: None,
        })
    }

    /// A `domain!` is linked with the search for tasks only if it has some.
    fn script(&mut self, network: Form<'a>) -> Option<Method> {
        if self.is_rust() && self.domain.methods().next().is_none() {
            let message = "the problem has an `:htn`, but the `domain!` has no task";
            return self.faults.fail(network.span(), message, "declare a `task`, or state a `:goal` instead");
        }
        self.root_network(network)
    }

    fn warn_of_ignored_costs(&mut self, sections: &Sections<'a>) {
        if self.domain.origin == Origin::PddlWithCosts && sections.named(":metric").next().is_none() {
            self.faults.warn(Diagnostic::warning(
                "costs_without_metric",
                sections.name.span,
                "the domain has action costs but the problem has no `:metric`, so every step costs one",
                "add `(:metric minimize (total-cost))` to use the costs",
            ));
        }
    }
}
