//! Writes conditions in the language of their domain.

use super::{Defaults, Instance, Replay, Scope, World};
use crate::model::{
    Arithmetic, Atom, Call, Comparison, Condition, FactId, Name, Number, ObjectId, Origin, Scale, Term,
    Variable, VariableId, Verb,
};
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

impl Replay<'_> {
    /// An instance as its domain writes it: `lies_in(Key, Hall)` or `(lies-in key hall)`.
    pub fn show_instance(&self, (fact, arguments): &Instance) -> String {
        let arguments = arguments.iter().map(|object| self.show_object(Some(*object)));
        self.show_fact(*fact, arguments)
    }

    /// The fact of a pool has no name that a user knows, so it reads `Load#0 exists`.
    fn show_fact(&self, fact: FactId, arguments: impl Iterator<Item = String>) -> String {
        if self.domain.is_hidden(fact) {
            return arguments.chain([" exists".into()]).collect();
        }
        self.applied(&self.domain.facts[fact.index()].name.text, arguments)
    }

    /// What an instance holds in the tables: `(* 10 (fuel))` where a PDDL file counts in tenths.
    pub fn show_scaled(&self, instance: &Instance) -> String {
        self.scaled(instance.0, self.show_instance(instance))
    }

    fn scaled(&self, fact: FactId, text: String) -> String {
        match self.domain.facts[fact.index()].scale {
            Scale::ONE => text,
            Scale(scale) => format!("(* {scale} {text})"),
        }
    }

    /// An action as its domain writes it.
    pub fn show_action(&self, verb: &Verb, arguments: &[ObjectId]) -> String {
        self.show_call(&verb.name, arguments)
    }

    /// The same for a task, a method or a goal.
    pub fn show_call(&self, name: &Name, arguments: &[ObjectId]) -> String {
        self.applied(&name.text, arguments.iter().map(|object| self.show_object(Some(*object))))
    }

    /// The same with `_` for some arguments.
    pub fn show_pattern(&self, name: &Name, arguments: impl Iterator<Item = Option<ObjectId>>) -> String {
        self.applied(
            &name.text,
            arguments.map(|object| object.map_or("_".into(), |_| self.show_object(object))),
        )
    }

    /// A condition, or its opposite unless `wanted`, with objects in place of the `bound` variables.
    pub fn show_condition(
        &self,
        condition: &Condition,
        wanted: bool,
        variables: &[Variable],
        bound: &[Option<ObjectId>],
    ) -> String {
        let (world, hooks) = (&World::default(), &mut Defaults(self.domain));
        let scope = Scope {
            replay: self,
            world,
            variables,
            bound: bound.to_vec(),
            hooks,
            derived: Default::default(),
        };
        if wanted { scope.show(condition) } else { scope.show_negated(condition) }
    }

    /// An object's name.
    pub fn show_object(&self, object: Option<ObjectId>) -> String {
        match object {
            None => "None".into(),
            Some(id) if let Some(number) = id.as_stray() => number.to_string(),
            Some(id) if self.level.index_of(self.domain, id).is_none() => {
                format!("#{}", id.0)
            }
            Some(id) => self.level.object(self.domain, id).name.text.clone(),
        }
    }

    fn is_rust(&self) -> bool {
        self.domain.origin == Origin::Rust
    }

    fn applied(&self, name: &str, arguments: impl IntoIterator<Item = String>) -> String {
        let arguments: Vec<_> = arguments.into_iter().collect();
        match (self.is_rust(), arguments.is_empty()) {
            (true, true) => name.into(),
            (true, false) => format!("{name}({})", arguments.join(", ")),
            (false, true) => format!("({name})"),
            (false, false) => format!("({name} {})", arguments.join(" ")),
        }
    }
}

impl Scope<'_> {
    pub(super) fn show(&self, condition: &Condition) -> String {
        match condition {
            Condition::Fact(atom) => self.show_atom(atom),
            Condition::Hook(call) => self.show_call(call),
            Condition::Same(a, b, _) => self.infix("==", "=", [self.show_term(a), self.show_term(b)]),
            Condition::Compare(comparison, a, b, _) => self.show_comparison(*comparison, a, b),
            Condition::Not(inner) => self.show_negated(inner),
            // The other side says that the object is no slot at all.
            Condition::Or(parts)
                if let [Condition::Fact(atom), _] = &parts[..]
                    && self.replay.domain.is_hidden(atom.fact) =>
            {
                self.show_atom(atom)
            }
            Condition::And(parts) if parts.is_empty() && self.replay.is_rust() => "true".into(),
            Condition::Or(parts) if parts.is_empty() && self.replay.is_rust() => "false".into(),
            Condition::And(parts) => self.infix("&&", "and", parts.iter().map(|part| self.show_part(part))),
            Condition::Or(parts) => self.infix("||", "or", parts.iter().map(|part| self.show_part(part))),
            Condition::Exists(variables, body) => {
                self.show_quantified("any", "exists", variables, &self.show(body))
            }
            Condition::Forall(variables, body) => {
                self.show_quantified("all", "forall", variables, &self.show(body))
            }
        }
    }

    pub(super) fn show_negated(&self, condition: &Condition) -> String {
        match condition {
            _ if !self.replay.is_rust() => format!("(not {})", self.show(condition)),
            Condition::Same(a, b, _) => format!("{} != {}", self.show_term(a), self.show_term(b)),
            Condition::Compare(comparison, a, b, _) => self.show_comparison(comparison.negated(), a, b),
            Condition::Not(inner) => self.show_part(inner),
            Condition::Fact(atom) if self.replay.domain.is_hidden(atom.fact) => {
                format!("!({})", self.show_atom(atom))
            }
            _ => format!("!{}", self.show_part(condition)),
        }
    }

    fn show_part(&self, part: &Condition) -> String {
        let joined = matches!(part, Condition::And(_) | Condition::Or(_));
        if joined && self.replay.is_rust() { format!("({})", self.show(part)) } else { self.show(part) }
    }

    fn show_quantified(&self, rust: &str, pddl: &str, variables: &[VariableId], body: &str) -> String {
        let declared = variables.iter().map(|id| {
            let variable = &self.variables[id.index()];
            let separator = if self.replay.is_rust() { ":" } else { " -" };
            let ty = &self.replay.domain.types[variable.ty.index()].name;
            format!("{}{separator} {ty}", self.show_variable(&variable.name))
        });
        let declared: Vec<_> = declared.collect();
        if self.replay.is_rust() {
            format!("{rust}(|{}| {body})", declared.join(", "))
        } else {
            format!("({pddl} ({}) {body})", declared.join(" "))
        }
    }

    fn show_comparison(&self, comparison: Comparison, a: &Number, b: &Number) -> String {
        let symbol = comparison.symbol();
        self.infix(symbol, symbol, [self.show_number(a), self.show_number(b)])
    }

    fn show_number(&self, number: &Number) -> String {
        let operand = |number: &Number| match number {
            Number::Binary(Arithmetic::Add | Arithmetic::Subtract, ..) if self.replay.is_rust() => {
                format!("({})", self.show_number(number))
            }
            _ => self.show_number(number),
        };
        let factor = |number: &Number| match number {
            Number::Binary(Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder, ..)
                if self.replay.is_rust() =>
            {
                format!("({})", self.show_number(number))
            }
            _ => operand(number),
        };
        match number {
            Number::Integer(value) => value.to_string(),
            Number::Real(value) => format!("{value:?}"),
            Number::Fact(atom) => self.replay.scaled(atom.fact, self.show_atom(atom)),
            Number::Hook(call) => self.show_call(call),
            Number::Of(term) => self.show_term(term),
            Number::Binary(operation, a, b) => match operation {
                Arithmetic::Add => self.infix("+", "+", [self.show_number(a), operand(b)]),
                Arithmetic::Subtract => self.infix("-", "-", [self.show_number(a), operand(b)]),
                Arithmetic::Multiply => self.infix("*", "*", [operand(a), factor(b)]),
                Arithmetic::Divide => self.infix("/", "/", [operand(a), factor(b)]),
                Arithmetic::Remainder => self.infix("%", "%", [operand(a), factor(b)]),
                Arithmetic::Min => self.replay.applied("min", [self.show_number(a), self.show_number(b)]),
                Arithmetic::Max => self.replay.applied("max", [self.show_number(a), self.show_number(b)]),
            },
            Number::If(condition, a, b) => {
                format!(
                    "if {} {{ {} }} else {{ {} }}",
                    self.show(condition),
                    self.show_number(a),
                    self.show_number(b)
                )
            }
            Number::Sum(variables, body) => match &**body {
                Number::If(condition, a, b) if (&**a, &**b) == (&Number::Integer(1), &Number::Integer(0)) => {
                    self.show_quantified("count", "count", variables, &self.show(condition))
                }
                _ => self.show_quantified("sum", "sum", variables, &self.show_number(body)),
            },
        }
    }

    pub(super) fn show_atom(&self, atom: &Atom) -> String {
        self.replay.show_fact(atom.fact, atom.arguments.iter().map(|term| self.show_term(term)))
    }

    fn show_call(&self, call: &Call) -> String {
        let arguments: Vec<_> = call.arguments.iter().map(|term| self.show_term(term)).collect();
        format!("{}({})", self.replay.domain.hooks[call.hook.index()].name, arguments.join(", "))
    }

    fn show_term(&self, term: &Term) -> String {
        match term {
            Term::Fact(atom) => self.show_atom(atom),
            Term::Variable(id) if self.bound[id.index()].is_none() => {
                self.show_variable(&self.variables[id.index()].name)
            }
            _ => self.replay.show_object(self.term(term)),
        }
    }

    fn show_variable(&self, name: &Name) -> String {
        format!("{}{name}", if self.replay.is_rust() { "" } else { "?" })
    }

    fn infix(&self, rust: &str, pddl: &str, parts: impl IntoIterator<Item = String>) -> String {
        if self.replay.is_rust() {
            parts.into_iter().collect::<Vec<_>>().join(&format!(" {rust} "))
        } else {
            self.replay.applied(pddl, parts)
        }
    }
}
