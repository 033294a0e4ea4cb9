//! A domain file: its predicates and functions, and the order in which its sections are read.

use super::forms::{Form, Forms, Items};
use super::names::Names;
use super::number::TOTAL_COST;
use super::reader::Reader;
use crate::model::{Domain, Fact, Name, Origin, Range, Span};

const KEYWORDS: [&str; 9] = [
    ":requirements",
    ":types",
    ":constants",
    ":predicates",
    ":functions",
    ":derived",
    ":action",
    ":task",
    ":method",
];
const ANY_NUMBER: Range = Range::Integer { min: i32::MIN, max: i32::MAX };

impl<'a> Reader<'a> {
    pub fn read_domain(mut self, forms: &'a Forms) -> Option<Domain> {
        let sections = self.sections(forms, "domain", &KEYWORDS)?;
        self.domain.to_mut().name = sections.name.clone();
        self.check_requirements(&sections);
        self.declare_types(sections.bodies(":types"));
        for body in sections.bodies(":constants") {
            self.declare_objects(body);
        }
        for predicate in sections.bodies(":predicates").flatten() {
            self.declare_fact(predicate, Range::Bool);
        }
        for body in sections.bodies(":functions") {
            self.declare_functions(body);
        }
        self.declare_derived(sections.named(":derived"));
        self.declare_total_cost();
        self.declare_actions(sections.named(":action"));
        self.widen_facts();
        self.define_derived(sections.named(":derived"));
        self.declare_tasks(sections.named(":task"));
        self.declare_methods(sections.named(":method"));
        self.widen_facts();

        let mut domain = self.domain.into_owned();
        domain.objects = self.new_objects;
        domain.unordered = self.unordered;
        self.faults.unless_any(domain)
    }

    fn declare_functions(&mut self, body: Items<'a>) {
        for group in self.groups(body) {
            if let Some(ty) =
                group.ty.filter(|ty| !matches!(ty.text(), "number" | "int" | "integer" | "float" | "real"))
            {
                let message = format!("object fluents (functions of type {}) are not supported", ty.quoted());
                self.faults.error(ty.span(), message, "use a predicate with one more argument");
            }
            for function in group.names {
                if function.items().exactly().is_some_and(|[name]| name.text() == TOTAL_COST) {
                    self.domain.to_mut().origin = Origin::PddlWithCosts;
                } else {
                    self.declare_fact(function, ANY_NUMBER);
                }
            }
        }
    }

    /// It needs no declaration, and comes last so that it can be dropped once it has become the verbs' costs.
    fn declare_total_cost(&mut self) {
        if self.functions.get(TOTAL_COST).is_none() {
            self.functions.insert(TOTAL_COST, self.domain.facts.len());
        }
        let fact = Fact::new(Name::new(TOTAL_COST, Span::default()), Vec::new(), ANY_NUMBER);
        self.domain.to_mut().facts.push(Fact { fixed: true, ..fact });
    }

    fn namespace(&mut self, range: Range) -> &mut Names<'a> {
        if range == Range::Bool { &mut self.predicates } else { &mut self.functions }
    }

    pub fn declare_fact(&mut self, form: Form<'a>, range: Range) -> Option<()> {
        let kind = if range == Range::Bool { "predicate" } else { "function" };
        let Some((name, rest)) = form.split() else {
            return self.faults.expected(&format!("a {kind}"), form, "write `(name ?x - type ..)`");
        };
        let word = self.new_name(name, &format!("a {kind}'s name"))?;
        if let Some(first) = self.namespace(range).get(word) {
            self.faults.duplicate(kind, name, self.domain.facts[first].name.span);
            return None;
        }
        if word == "=" {
            return None;
        }
        let Some(groups) = self.variable_groups(rest) else {
            self.faults.excuse(kind, word);
            return None;
        };
        let mut parameters = Vec::new();
        for group in groups {
            parameters.extend(std::iter::repeat_n(self.variable_type(group.ty), group.names.len()));
        }
        let index = self.domain.facts.len();
        self.namespace(range).insert(word, index);
        // It stays fixed until an effect names it.
        let partial = range != Range::Bool;
        let fact = Fact { fixed: true, partial, ..Fact::new(name.name(), parameters, range) };
        self.domain.to_mut().facts.push(fact);
        Some(())
    }
}
