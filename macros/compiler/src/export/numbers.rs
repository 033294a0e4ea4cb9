//! Arithmetic as tables over the values of the facts that it reads.

use super::formulas::{Bindings, Scope, may_be_none};
use super::{Exporter, MOST_ROWS, Numbers, form, names, product};
use crate::model::{Comparison, Condition, FactId, Number, Range, Returns, Span, Value};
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

    /// A variable that is 1 where a condition holds, and else 0.
    fn truth(
        &mut self,
        condition: &Condition,
        is_outermost: bool,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> String {
        let (test, variable) = (self.condition(condition, scope), format!("?{}", scope.taken.fresh("case")));
        let [no, yes] = [0, 1].map(|value| self.number_object(value));
        let bindings = scope.parameters.as_mut().filter(|_| is_outermost).unwrap_or(local);
        bindings.declarations.push(format!("{variable} - amount"));
        bindings
            .conditions
            .push(format!("(or (and (= {variable} {yes}) {test}) (and (= {variable} {no}) (not {test})))"));
        variable
    }

    /// `is_outermost` says that no quantifier or `when` stands around the formulas.
    pub(super) fn tabulate(
        &mut self,
        formulas: &[&Number],
        span: Span,
        is_outermost: bool,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> Table {
        let mut reads = Vec::new();
        formulas.iter().for_each(|formula| leaves(formula, &mut reads));
        let (mut variables, mut choices, mut columns, mut names) =
            (Vec::new(), Vec::new(), Vec::new(), BTreeSet::new());
        for read in reads {
            let (variable, values) = match read {
                Number::Fact(atom) => {
                    names.insert(&*self.domain.facts[atom.fact.index()].name.text);
                    (self.read(atom, scope, local), self.values(atom.fact))
                }
                Number::If(condition, ..) => {
                    names.insert("if");
                    (self.truth(condition, is_outermost, scope, local), vec![0, 1])
                }
                _ => continue,
            };
            columns.push(variables.iter().position(|known| *known == variable).unwrap_or_else(|| {
                variables.push(variable);
                choices.push(values);
                variables.len() - 1
            }));
        }
        let combinations = product(&choices).unwrap_or_else(|| {
            let names = Vec::from_iter(names).join("`, `");
            self.refuse(
                span,
                &format!("arithmetic on `{names}`: it has over {MOST_ROWS} cases"),
                "narrow the ranges, or export with `--fluents`",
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
            Number::Of(_) => unreachable!("lowering leaves none"),
            Number::Sum(_, body) => self.evaluate(body, reads),
            Number::If(_, a, b) => {
                let (holds, a, b) =
                    (reads.next() == Some(1), self.evaluate(a, reads), self.evaluate(b, reads));
                if holds { a } else { b }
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
                && call.arguments.iter().any(|argument| may_be_none(self.domain, argument))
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
        if self.style == Numbers::Fluents {
            return self.fluent_comparison(comparison, sides, span, scope, local);
        }
        let Table { variables, rows } = self.tabulate(&sides, span, false, scope, local);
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

/// The operands of plain arithmetic.
pub(super) fn operands<'a>(number: &'a Number, found: &mut Vec<&'a Number>) {
    match number {
        Number::Binary(_, a, b) => [a, b].into_iter().for_each(|side| operands(side, found)),
        operand => found.push(operand),
    }
}

/// The same at any depth. An `if` comes before its branches.
pub(super) fn leaves<'a>(number: &'a Number, found: &mut Vec<&'a Number>) {
    match number {
        Number::Binary(_, a, b) | Number::If(_, a, b) => {
            found.extend(matches!(number, Number::If(..)).then_some(number));
            [a, b].into_iter().for_each(|side| leaves(side, found));
        }
        Number::Sum(_, body) => leaves(body, found),
        leaf => found.push(leaf),
    }
}
