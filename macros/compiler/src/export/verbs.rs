//! Actions and the goal.

use super::formulas::{Bindings, Scope};
use super::numbers::{Table, leaves, operands, signature};
use super::writes::{self, Write, Written, binary};
use super::{Exporter, Numbers, and, form};
use crate::model::{
    Arithmetic, Comparison, Condition, Formula, Goal, Number, ObjectId, Range, Returns, VariableId, Verb,
};
use std::collections::BTreeMap;

impl Exporter<'_> {
    pub(super) fn goal(&mut self, goal: &Goal, arguments: &[ObjectId]) -> String {
        let mut scope = Scope::new(self.domain, &goal.variables, goal.arity);
        for (spelt, argument) in scope.spelt.iter_mut().zip(arguments) {
            spelt.clone_from(&self.names.objects[argument.index()]);
        }
        self.condition(&goal.want, &mut scope)
    }

    /// The rule of a derived condition.
    pub(super) fn derived(&mut self, index: usize) -> Option<String> {
        let fact = &self.domain.facts[index];
        let (variables, Formula::Condition(body)) =
            fact.derived.as_ref().map(|own| (&own.variables, &own.body))?
        else {
            return None;
        };
        let mut scope = Scope::new(self.domain, variables, fact.parameters.len());
        let head = form(
            &self.names.facts[index],
            &self.declare(&scope, (0..fact.parameters.len()).map(VariableId::new)),
        );
        Some(format!("(:derived {head}\n    {})", self.condition(body, &mut scope)))
    }

    pub(super) fn action(&mut self, index: usize) -> String {
        let verb = &self.domain.verbs[index];
        let mut scope = Scope::new(self.domain, &verb.variables, verb.arity);
        scope.parameters = Some(Bindings::default());
        let mut pre = vec![verb.pre.clone(), self.utility_allows(verb)];
        let mut effects = Vec::new();
        for write in self.writes(verb) {
            pre.push(self.validity(&write));
            effects.push(self.effect(&write, &mut scope));
        }
        effects.push(self.cost(index, &mut pre, &mut scope));
        let pre = self.condition(&Condition::And(pre), &mut scope);
        let mut implicit = scope.parameters.take().unwrap_or_default();
        implicit.conditions.push(pre);
        let parameters =
            [self.declare(&scope, (0..verb.arity).map(VariableId::new)), implicit.declarations].concat();
        format!(
            "(:action {}\n    :parameters ({})\n    :precondition {}\n    :effect {})",
            self.names.verbs[index],
            parameters.join(" "),
            and(&implicit.conditions),
            form("and", effects.iter().filter(|effect| !effect.is_empty())),
        )
    }

    fn writes(&mut self, verb: &Verb) -> Vec<Write> {
        let mut all = Vec::new();
        writes::flatten(&verb.effects, &[], &[], &mut all);
        let (mut separate, valued): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|write| matches!(write.value, Written::Flag(_)));
        let mut by_fact: BTreeMap<_, Vec<Write>> = BTreeMap::new();
        valued.into_iter().for_each(|write| by_fact.entry(write.target.fact).or_default().push(write));
        for (fact, group) in by_fact {
            separate.extend(writes::separate(&group).unwrap_or_else(|| {
                let what = format!(
                    "the many changes that `{}` may make to one `{}`",
                    verb.name,
                    self.domain.facts[fact.index()].name
                );
                self.refuse(
                    group[0].target.span,
                    &what,
                    "let each round of one `for` change an instance of its own",
                );
                Vec::new()
            }));
        }
        for write in &mut separate {
            if let Written::Added(sum) = &write.value {
                write.value =
                    Written::Number(binary(Arithmetic::Add, Number::Fact(write.target.clone()), sum.clone()));
            }
        }
        separate
    }

    /// What the verb needs so that this write does not make it inapplicable.
    fn validity(&self, write: &Write) -> Condition {
        let mut demands = write.demands.clone();
        demands.push(self.are_objects(&write.target.arguments));
        match (&write.value, self.domain.facts[write.target.fact.index()].range) {
            (Written::Conflict, _) => demands.push(Condition::Or(Vec::new())),
            (Written::Object(term), Range::Object { optional: false, .. }) => {
                demands.push(self.are_objects(std::slice::from_ref(term)));
            }
            (Written::Number(value), Range::Integer { min, max })
                if !is_certain(write) || self.style == Numbers::Fluents =>
            {
                let bound = |comparison, bound: i32| {
                    Condition::Compare(
                        comparison,
                        value.clone(),
                        Number::Integer(bound.into()),
                        write.target.span,
                    )
                };
                demands.extend([bound(Comparison::AtLeast, min), bound(Comparison::AtMost, max)]);
            }
            _ => {}
        }
        demands.retain(|demand| *demand != Condition::And(Vec::new()));
        if demands.is_empty() || is_certain(write) {
            return Condition::And(demands);
        }
        let is_idle = Condition::Not(Box::new(Condition::And(write.conditions.clone())));
        Condition::Forall(
            write.variables.clone(),
            Box::new(Condition::Or(vec![is_idle, Condition::And(demands)])),
        )
    }

    fn effect(&mut self, write: &Write, scope: &mut Scope) -> String {
        let mut local = Bindings::default();
        local.declarations = self.declare(scope, write.variables.iter().copied());
        let mut text = match &write.value {
            Written::Flag(true) => self.atom(&write.target, None, scope, &mut local),
            Written::Flag(false) => form("not", [&self.atom(&write.target, None, scope, &mut local)]),
            Written::Object(term) => {
                let value = self.term(term, scope, &mut local);
                self.replace(write, &value, scope, &mut local)
            }
            Written::Number(number) if self.style == Numbers::Fluents => {
                self.refuse_optional_hooks(number);
                self.fluent_update(&write.target, number, scope, &mut local)
            }
            Written::Number(number) => {
                let value = self.new_number(write, number, scope, &mut local);
                self.replace(write, &value, scope, &mut local)
            }
            Written::Added(_) | Written::Conflict => return String::new(),
        };
        local.conditions.extend(write.conditions.iter().map(|condition| self.condition(condition, scope)));
        if !local.conditions.is_empty() {
            text = format!("(when {} {text})", and(&local.conditions));
        }
        if local.declarations.is_empty() {
            text
        } else {
            format!("(forall ({}) {text})", local.declarations.join(" "))
        }
    }

    /// Deletes the atom of the old value, and adds that of the new.
    fn replace(&self, write: &Write, value: &String, scope: &mut Scope, local: &mut Bindings) -> String {
        let new = self.atom(&write.target, Some(value), scope, local);
        let old = self.read(&write.target, scope, local);
        format!("(and (not {}) {new})", self.atom(&write.target, Some(&old), scope, local))
    }

    /// A variable for the number's new value. No value fits it if the result is out of range.
    fn new_number(
        &mut self,
        write: &Write,
        number: &Number,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> String {
        let fact = write.target.fact.index();
        let Range::Integer { min, max } = self.domain.facts[fact].range else { return String::new() };
        self.refuse_optional_hooks(number);
        let Table { mut variables, mut rows } =
            self.tabulate(&[number], write.target.span, is_certain(write), scope, local);
        rows.retain(|(_, results)| (min.into()..=max.into()).contains(&results[0]));
        rows.iter_mut().for_each(|(objects, results)| objects.push(self.number_object(results[0])));
        let name = format!("next-{}", self.names.facts[fact]);
        let variable = format!("?{}", scope.taken.fresh(&name));
        variables.push(variable.clone());
        let relation = self.relation(&name, &variables, rows.into_iter().map(|(objects, _)| objects));
        let bindings = scope.parameters.as_mut().filter(|_| is_certain(write)).unwrap_or(local);
        bindings.declarations.push(format!("{variable} - amount"));
        bindings.conditions.push(relation);
        variable
    }

    fn cost(&mut self, index: usize, pre: &mut Vec<Condition>, scope: &mut Scope) -> String {
        let verb = &self.domain.verbs[index];
        let mut parts = Vec::new();
        operands(&verb.cost, &mut parts);
        for operand in parts {
            match operand {
                Number::Fact(atom) => pre.push(self.are_objects(&atom.arguments)),
                Number::Hook(call) => pre.push(self.are_objects(&call.arguments)),
                other => self.refuse_optional_hooks(other),
            }
        }
        match self.style {
            Numbers::Fluents => self.fluent_cost(&verb.cost, verb.name.span, scope),
            Numbers::Tables => format!("(increase (total-cost) {})", self.cost_table(index, scope)),
        }
    }

    fn cost_table(&mut self, index: usize, scope: &mut Scope) -> String {
        let verb = &self.domain.verbs[index];
        let Table { variables, rows } =
            self.tabulate(&[&verb.cost], verb.name.span, true, scope, &mut Bindings::default());
        let clamped = |results: &[i64]| results[0].clamp(0, u32::MAX.into());
        if let ([], [(_, results)]) = (variables.as_slice(), rows.as_slice()) {
            return clamped(results).to_string();
        }
        let name = self.names.symbols.fresh(&format!("cost-of-{}", self.names.verbs[index]));
        self.functions.push(signature(&name, &variables) + " - number");
        self.init.extend(
            rows.iter()
                .map(|(objects, results)| format!("(= {} {})", form(&name, objects), clamped(results))),
        );
        form(&name, &variables)
    }

    /// A utility matters to a plan's cost only where it rules the action out.
    fn utility_allows(&mut self, verb: &Verb) -> Condition {
        let mut operands = Vec::new();
        verb.utility.iter().for_each(|utility| leaves(utility, &mut operands));
        let real = |operand: &&Number| match operand {
            Number::Real(value) => Some(*value),
            Number::Hook(call) => match self.domain.hooks[call.hook.index()].returns {
                Returns::Utility(default) => default,
                _ => None,
            },
            _ => None,
        };
        match (operands.iter().filter_map(real).find(|value| !value.is_finite()), &verb.utility) {
            (None, _) | (Some(f32::INFINITY), Some(Number::Real(_) | Number::Hook(_))) => {}
            (_, Some(Number::Hook(call))) => {
                return Condition::Not(Box::new(self.are_objects(&call.arguments)));
            }
            (_, Some(Number::Real(_))) => return Condition::Or(Vec::new()),
            _ => {
                let what = format!("the utility of `{}`, which may rule it out", verb.name);
                self.refuse(verb.name.span, &what, "rule the verb out in its `pre:` instead");
            }
        }
        Condition::And(Vec::new())
    }
}

fn is_certain(write: &Write) -> bool {
    write.variables.is_empty() && write.conditions.is_empty()
}
