//! Arithmetic as numeric fluents. PDDL has no `if`, `min` or `max`, so a number with those has several cases.

use super::formulas::{Bindings, Scope};
use super::{Exporter, and, form};
use crate::model::{Arithmetic, Atom, Comparison, Condition, Number, Range, Returns, Span};

const MOST_CASES: usize = 1024;
/// A case's conditions may have cases of their own, which multiply.
const MOST_CONDITIONS: usize = 50_000;

/// Plain arithmetic, and when it applies. The cases of one number exclude each other.
type Cases = Vec<(Vec<Condition>, Number)>;

impl Exporter<'_> {
    /// Counts some conditions, and says whether the export has room for them. It is refused only once.
    fn has_room(&mut self, conditions: usize, span: Span) -> bool {
        let had_room = self.case_conditions <= MOST_CONDITIONS;
        self.case_conditions += conditions;
        if had_room && self.case_conditions > MOST_CONDITIONS {
            self.refuse(
                span,
                &format!("this number as fluents: the domain's cases have over {MOST_CONDITIONS} conditions"),
                "use fewer of `if`, `count`, `min` and `max` within each other",
            );
        }
        self.case_conditions <= MOST_CONDITIONS
    }

    fn cases(&mut self, number: &Number, span: Span) -> Cases {
        if !self.has_room(0, span) {
            return Vec::new();
        }
        let under = |condition: Condition, (conditions, number): (Vec<Condition>, Number)| {
            ([conditions, vec![condition]].concat(), number)
        };
        let cases: Cases = match number {
            Number::Sum(_, body) => self.cases(body, span),
            Number::If(condition, a, b) => {
                let then = self.cases(a, span).into_iter().map(|case| under((**condition).clone(), case));
                then.chain(
                    self.cases(b, span).into_iter().map(|case| under(condition.clone().negated(), case)),
                )
                .collect()
            }
            Number::Binary(arithmetic, a, b) => {
                let (left, right) = (self.cases(a, span), self.cases(b, span));
                let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b))).take(MOST_CASES + 1);
                let combine = |(a, b): (&(Vec<_>, Number), &(Vec<_>, Number))| {
                    let conditions = [&a.0[..], &b.0].concat();
                    let is_known = matches!((&a.1, &b.1), (Number::Integer(_), Number::Integer(_)));
                    let comparison = match arithmetic {
                        Arithmetic::Min if !is_known => Comparison::AtMost,
                        Arithmetic::Max if !is_known => Comparison::AtLeast,
                        _ => {
                            return vec![(conditions, Number::binary(*arithmetic, a.1.clone(), b.1.clone()))];
                        }
                    };
                    let test = |comparison| Condition::Compare(comparison, a.1.clone(), b.1.clone(), span);
                    vec![
                        under(test(comparison), (conditions.clone(), a.1.clone())),
                        under(test(comparison.negated()), (conditions, b.1.clone())),
                    ]
                };
                pairs.flat_map(combine).collect()
            }
            Number::Hook(call) => match self.domain.hooks[call.hook.index()].returns {
                Returns::Cost(Some(default)) => vec![(Vec::new(), Number::Integer(default.into()))],
                _ => self.lacks_default(call),
            },
            plain => vec![(Vec::new(), plain.clone())],
        };
        if cases.len() > MOST_CASES {
            self.refuse(
                span,
                &format!("this number as fluents: it has over {MOST_CASES} cases"),
                "use fewer of `if`, `count`, `min` and `max` in it",
            );
        }
        let has_room = self.has_room(cases.iter().map(|case| case.0.len()).sum(), span);
        if has_room && cases.len() <= MOST_CASES { cases } else { Vec::new() }
    }

    fn expression(&mut self, number: &Number, span: Span, scope: &mut Scope, local: &mut Bindings) -> String {
        let (sign, a, b) = match number {
            Number::Integer(value) => return value.to_string(),
            Number::Fact(atom) => return self.atom(atom, None, scope, local),
            Number::Binary(Arithmetic::Add, a, b) => ("+", a, b),
            Number::Binary(Arithmetic::Subtract, a, b) => ("-", a, b),
            Number::Binary(Arithmetic::Multiply, a, b) => ("*", a, b),
            _ => {
                self.refuse(
                    span,
                    "`/` and `%` as fluents, whose division does not round",
                    "leave out `--fluents`",
                );
                return String::new();
            }
        };
        form(sign, &[a, b].map(|side| self.expression(side, span, scope, local)))
    }

    pub(super) fn fluent_comparison(
        &mut self,
        comparison: Comparison,
        [a, b]: [&Number; 2],
        span: Span,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> String {
        let (left, right) = (self.cases(a, span), self.cases(b, span));
        let mut options = Vec::new();
        for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            if !self.has_room(a.0.len() + b.0.len(), span) {
                break;
            }
            let sides = [&a.1, &b.1].map(|side| self.expression(side, span, scope, local));
            let test = match comparison {
                Comparison::Equal => form("=", &sides),
                Comparison::Unequal => form("not", [&form("=", &sides)]),
                ordered => form(ordered.symbol(), &sides),
            };
            let conditions = a.0.iter().chain(&b.0).map(|condition| self.condition(condition, scope));
            options.push(and(&conditions.chain([test]).collect::<Vec<_>>()));
        }
        if options.len() == 1 { options.remove(0) } else { form("or", &options) }
    }

    /// The effect that gives `target` a new value.
    pub(super) fn fluent_update(
        &mut self,
        target: &Atom,
        value: &Number,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> String {
        let (word, amount) = match value {
            Number::Binary(Arithmetic::Add, old, step) if **old == Number::Fact(target.clone()) => {
                match &**step {
                    Number::Binary(Arithmetic::Subtract, zero, loss) if **zero == Number::Integer(0) => {
                        ("decrease", &**loss)
                    }
                    step => ("increase", step),
                }
            }
            _ => ("assign", value),
        };
        let fluent = self.atom(target, None, scope, local);
        self.by_cases(word, &fluent, amount, target.span, scope, local)
    }

    /// The effect on `(total-cost)`.
    pub(super) fn fluent_cost(&mut self, cost: &Number, span: Span, scope: &mut Scope) -> String {
        let clamped = Number::binary(Arithmetic::Max, cost.clone(), Number::Integer(0));
        let cost = if self.may_be_negative(cost) { &clamped } else { cost };
        self.by_cases("increase", "(total-cost)", cost, span, scope, &mut Bindings::default())
    }

    fn by_cases(
        &mut self,
        word: &str,
        fluent: &str,
        amount: &Number,
        span: Span,
        scope: &mut Scope,
        local: &mut Bindings,
    ) -> String {
        let effects = self.cases(amount, span).into_iter().map(|(conditions, amount)| {
            let effect = format!("({word} {fluent} {})", self.expression(&amount, span, scope, local));
            match conditions.is_empty() {
                true => effect,
                false => format!("(when {} {effect})", self.condition(&Condition::And(conditions), scope)),
            }
        });
        and(&effects.collect::<Vec<_>>())
    }

    fn may_be_negative(&self, number: &Number) -> bool {
        match number {
            Number::Integer(value) => *value < 0,
            Number::Fact(atom) => {
                !matches!(self.domain.facts[atom.fact.index()].range, Range::Integer { min: 0.., .. })
            }
            Number::Hook(_) => false,
            Number::Binary(Arithmetic::Subtract, ..) | Number::Real(_) | Number::Of(_) => true,
            Number::Binary(_, a, b) | Number::If(_, a, b) => {
                self.may_be_negative(a) || self.may_be_negative(b)
            }
            Number::Sum(_, body) => self.may_be_negative(body),
        }
    }
}
