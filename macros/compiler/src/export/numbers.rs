//! Arithmetic as tables over the values of the facts that it reads.

use super::formulas::{Bindings, Scope};
use super::{Exporter, MOST_ROWS, form, names, product};
use crate::model::{Atom, Comparison, FactId, Number, Range, Returns, Span, Value};
use std::collections::BTreeSet;

/// Some formulas, worked out for every combination of what they read.
pub(super) struct Table {
    /// The PDDL variable for each read.
    pub variables: Vec<String>,
    /// The objects for the values read, and the value of each formula.
    pub rows: Vec<(Vec<String>, Vec<i64>)>,
}

impl Exporter<'_> {
    /// The values that an integer fact can take in this level, or enough of them to be refused.
    fn values(&self, id: FactId) -> Vec<i64> {
        let fact = &self.domain.facts[id.index()];
        match fact.range {
            Range::Integer { min, max } if !fact.fixed => {
                (min.into()..=max.into()).take(MOST_ROWS + 1).collect()
            }
            _ => {
                let entries =
                    self.domain.init.iter().chain(&self.level.init).filter(|entry| entry.fact == id);
                let values = entries.map(|entry| entry.value).chain([fact.range.unset(|_| None)]);
                let integer =
                    |value| if let Value::Integer(value) = value { Some(i64::from(value)) } else { None };
                values.filter_map(integer).collect::<BTreeSet<_>>().into_iter().collect()
            }
        }
    }

    pub(super) fn number_object(&mut self, value: i64) -> String {
        self.numbers.insert(value);
        names::number(value)
    }

    pub(super) fn tabulate(
        &mut self,
        formulas: &[&Number],
        span: Span,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> Table {
        let mut atoms = Vec::new();
        formulas.iter().for_each(|formula| leaves(formula, &mut atoms));
        let atoms: Vec<&Atom> = atoms
            .into_iter()
            .filter_map(|leaf| if let Number::Fact(atom) = leaf { Some(atom) } else { None })
            .collect();
        let (mut variables, mut choices, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        for atom in &atoms {
            let variable = self.read(atom, scope, local);
            columns.push(variables.iter().position(|known| *known == variable).unwrap_or_else(|| {
                variables.push(variable);
                choices.push(self.values(atom.fact));
                variables.len() - 1
            }));
        }
        let combinations = product(&choices).unwrap_or_else(|| {
            let names: BTreeSet<&str> =
                atoms.iter().map(|atom| &*self.domain.facts[atom.fact.index()].name.text).collect();
            let names = Vec::from_iter(names).join("`, `");
            self.refuse(
                span,
                &format!("arithmetic on `{names}`: it has over {MOST_ROWS} cases"),
                "narrow the ranges",
            );
            Vec::new()
        });
        let row = |values: &Vec<i64>| {
            let mut reads = columns.iter().map(|column| values[*column]);
            let results = formulas.iter().map(|formula| self.evaluate(formula, &mut reads)).collect();
            (values.iter().map(|value| self.number_object(*value)).collect(), results)
        };
        Table { variables, rows: combinations.iter().map(row).collect() }
    }

    /// `reads` gives the values of the facts, from left to right.
    fn evaluate(&mut self, number: &Number, reads: &mut impl Iterator<Item = i64>) -> i64 {
        match number {
            Number::Integer(value) => *value,
            Number::Real(value) => *value as i64,
            Number::Fact(_) => reads.next().unwrap_or_default(),
            Number::Hook(call) => match self.domain.hooks[call.hook.index()].returns {
                Returns::Cost(Some(default)) => default.into(),
                _ => self.lacks_default(call),
            },
            Number::If(..) | Number::Sum(..) => {
                unreachable!("only a PDDL domain has these, and it is refused")
            }
            Number::Binary(operation, a, b) => {
                operation.integer(self.evaluate(a, reads), self.evaluate(b, reads))
            }
        }
    }

    /// Outside a cost, a hook with a `None` argument is zero instead of its default, which no table shows.
    pub(super) fn refuse_optional_hooks(&mut self, number: &Number) {
        let mut found = Vec::new();
        leaves(number, &mut found);
        for leaf in found {
            if let Number::Hook(call) = leaf
                && call.arguments.iter().any(|argument| self.may_be_none(argument))
            {
                let what = format!(
                    "the hook `{}` with an optional argument here",
                    self.domain.hooks[call.hook.index()].name
                );
                self.refuse(call.span, &what, "pass it a parameter that the optional fact is compared with");
            }
        }
    }

    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        sides: [&Number; 2],
        span: Span,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> String {
        sides.iter().for_each(|side| self.refuse_optional_hooks(side));
        let Table { variables, rows } = self.tabulate(&sides, span, scope, local);
        let holding = rows.into_iter().filter(|(_, sides)| comparison.holds(sides[0], sides[1]));
        self.relation("comparison", &variables, holding.map(|(objects, _)| objects))
    }

    /// Declares a predicate that holds for `rows`, and applies it to `variables`.
    pub(super) fn relation(
        &mut self,
        name: &str,
        variables: &[String],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> String {
        let name = self.names.symbols.fresh(name);
        self.predicates.push(signature(&name, variables));
        self.init.extend(rows.map(|row| form(&name, &row)));
        form(&name, variables)
    }
}

/// The declaration of a predicate or function over numbers.
pub(super) fn signature(name: &str, variables: &[String]) -> String {
    form(name, &variables.iter().map(|variable| format!("{variable} - amount")).collect::<Vec<_>>())
}

pub(super) fn leaves<'a>(number: &'a Number, found: &mut Vec<&'a Number>) {
    match number {
        Number::Binary(_, a, b) => [a, b].into_iter().for_each(|side| leaves(side, found)),
        leaf => found.push(leaf),
    }
}
