//! A problem file: its goal and metric, and the order in which its sections are read.

use super::forms::{Form, Forms};
use super::number::TOTAL_COST;
use super::reader::Reader;
use super::sections::Sections;
use crate::model::{Goal, Level, Name, Origin};
use crate::report::Diagnostic;

const KEYWORDS: [&str; 7] = [":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"];

impl<'a> Reader<'a> {
    pub fn read_problem(mut self, forms: &'a Forms) -> Option<Level> {
        let sections = self.sections(forms, "problem", &KEYWORDS)?;
        self.check_domain_name(&sections);
        self.check_requirements(&sections);
        for body in sections.bodies(":objects") {
            self.declare_objects(body);
        }
        let init = self.init(sections.bodies(":init").flatten());
        let goal = self.goal(&sections);
        let unit_costs = self.unit_costs(&sections);
        if self.is_rust() {
            self.infer_types();
        }
        self.faults.unless_any(Level {
            name: sections.name,
            objects: self.new_objects,
            init,
            goal,
            unit_costs,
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
            self.faults.push(Diagnostic::error(name.span(), message, help).also(expected.span, "named here"));
        }
        Some(())
    }

    fn goal(&mut self, sections: &Sections<'a>) -> Option<Goal> {
        let Some(section) = self.only(sections, ":goal") else {
            if !self.is_rust() {
                self.faults.error(
                    sections.name.span,
                    "the problem has no `:goal`",
                    "add `(:goal CONDITION)`",
                );
            }
            return None;
        };
        let [condition] = self.operands(section, "(:goal CONDITION)")?;
        let want = self.condition(condition)?;
        let name = Name::new("goal", section.items().next()?.span());
        Some(Goal { name, variables: std::mem::take(&mut self.variables), arity: 0, want, utility: None })
    }

    fn unit_costs(&mut self, sections: &Sections<'a>) -> bool {
        if let Some(metric) = self.only(sections, ":metric") {
            self.check_metric(metric);
            return false;
        }
        let ignored = self.domain.origin == Origin::PddlWithCosts;
        if ignored {
            self.faults.warn(Diagnostic::warning(
                "costs_without_metric",
                sections.name.span,
                "the domain has action costs but the problem has no `:metric`, so every step costs one",
                "add `(:metric minimize (total-cost))` to use the costs",
            ));
        }
        ignored
    }

    fn check_metric(&mut self, metric: Form<'a>) -> Option<()> {
        let help = "write `(:metric minimize (total-cost))`, or remove the metric to count steps";
        let [direction, measure] = self.operands(metric, "(:metric minimize (total-cost))")?;
        let name = measure.items().exactly().map_or(measure, |[name]| name);
        if direction.text() != "minimize" {
            self.faults.fail(
                direction.span(),
                format!("the metric {} is not supported", direction.quoted()),
                help,
            )
        } else if name.text() != TOTAL_COST {
            self.faults.fail(
                measure.span(),
                format!("a metric of {} is not supported", measure.quoted()),
                help,
            )
        } else if self.domain.origin == Origin::Pddl {
            let help = "declare it under `:functions` and increase it in actions, or remove the metric to count steps";
            self.faults.fail(measure.span(), "the domain has no function `total-cost`", help)
        } else {
            Some(())
        }
    }
}
