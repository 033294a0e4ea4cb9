//! Conditions, numbers and terms.

use super::Resolver;
use super::divisors::Divisor;
use crate::model::{Arithmetic, Comparison, Condition, Number, Span, Term, TypeId, VariableId};
use crate::syntax::tree::{Expression, Form, Parameter};

/// What an expression turned out to be.
pub(super) enum Typed {
    Condition(Condition),
    Number(Number),
    Object { term: Term, ty: TypeId, optional: bool },
    None,
}

/// What the place of an expression calls for. It decides between a parameter and a fact of one name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    MaybeObject,
    NoObject,
}

pub(super) fn constant(value: bool) -> Condition {
    if value { Condition::And(Vec::new()) } else { Condition::Or(Vec::new()) }
}

pub(super) fn as_constant(condition: &Condition) -> Option<bool> {
    [true, false].into_iter().find(|value| *condition == constant(*value))
}

pub(super) fn negate(condition: Condition) -> Condition {
    match (as_constant(&condition), condition) {
        (Some(value), _) => constant(!value),
        (None, Condition::Not(inner)) => *inner,
        (None, condition) => Condition::Not(Box::new(condition)),
    }
}

impl Resolver<'_> {
    /// Those that are free of errors.
    pub(super) fn conditions(&mut self, parts: &[Expression]) -> Vec<Condition> {
        parts.iter().filter_map(|part| self.condition(part)).collect()
    }

    pub(super) fn condition(&mut self, expression: &Expression) -> Option<Condition> {
        let help = match self.whole(|resolver| resolver.typed(expression, Wanted::NoObject))? {
            Typed::Condition(condition) => return Some(condition),
            found @ Typed::Number(_) => (found, "compare it with a number, as in `.. > 0`"),
            found => (found, "compare it with `==` or `!=`"),
        };
        self.mismatch(expression.span, "a condition", &help.0, help.1)
    }

    pub(super) fn number(&mut self, expression: &Expression) -> Option<Number> {
        match self.typed(expression, Wanted::NoObject)? {
            Typed::Number(number) => Some(number),
            found => {
                let help = match found {
                    Typed::Condition(_) => {
                        "give the fact a range such as `: 0..=9`, or write `if condition { 1 } else { 0 }`"
                    }
                    _ => "write a number, a hook, or a fact that has a range such as `: 0..=9`",
                };
                self.mismatch(expression.span, "a number", &found, help)
            }
        }
    }

    pub(super) fn cost(&mut self, expression: &Expression) -> Option<Number> {
        match self.number(expression)? {
            Number::Integer(cost) if u32::try_from(cost).is_err() => {
                let help = format!("a cost is a whole number from 0 to {}", u32::MAX);
                self.fail(expression.span, format!("the cost {cost} is out of range"), help)
            }
            cost => Some(cost),
        }
    }

    pub(super) fn utility(&mut self, expression: &Expression) -> Option<Number> {
        self.in_utility = true;
        let utility = self.number(expression);
        self.in_utility = false;
        utility
    }

    /// Within a utility too, conditions and arguments are on whole numbers.
    pub(super) fn whole<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let in_utility = std::mem::take(&mut self.in_utility);
        let result = read(self);
        self.in_utility = in_utility;
        result
    }

    /// An object of type `wanted`.
    pub(super) fn term(&mut self, expression: &Expression, wanted: TypeId, optional: bool) -> Option<Term> {
        let found = self.typed(expression, Wanted::MaybeObject)?;
        let name = self.type_name(wanted);
        let help = match found {
            Typed::Object { term, ty, .. } if self.fits(ty, wanted) => return Some(term),
            Typed::None if optional => return Some(Term::None),
            _ if self.is_unknown(wanted) => return None,
            Typed::None => match self.object_named_none(wanted) {
                Some(term) => return Some(term),
                None => format!("only a fact declared as `Option<{name}>` can hold `None`"),
            },
            Typed::Object { term: Term::Fact(ref atom), ty, .. } if self.fits(wanted, ty) => {
                let (wide, fact) = (self.type_name(ty), &self.domain.facts[atom.fact.index()].name);
                format!(
                    "not every `{wide}` is a `{name}`; use a parameter `x: {name}`, and require that `{fact}` equals `x`"
                )
            }
            Typed::Object { ty, .. } if self.fits(wanted, ty) => {
                format!("not every `{}` is a `{name}`; declare it as a `{name}`", self.type_name(ty))
            }
            _ => format!("give an object, a parameter or a fact of type `{name}`"),
        };
        self.mismatch(expression.span, &format!("an object of type `{name}`"), &found, &help)
    }

    /// As in `type Weapon = [None, Knife];`.
    fn object_named_none(&self, ty: TypeId) -> Option<Term> {
        let id = self.names.objects.get("None")?;
        self.fits(self.object(id).ty?, ty).then_some(Term::Object(id))
    }

    fn describe(&self, typed: &Typed) -> String {
        match typed {
            Typed::Condition(_) => "a condition".into(),
            Typed::Number(_) => "a number".into(),
            Typed::Object { ty, .. } => format!("an object of type `{}`", self.type_name(*ty)),
            Typed::None => "`None`".into(),
        }
    }

    pub(super) fn mismatch<T>(&mut self, span: Span, wanted: &str, found: &Typed, help: &str) -> Option<T> {
        self.fail(span, format!("expected {wanted}, found {}", self.describe(found)), help)
    }

    pub(super) fn typed(&mut self, expression: &Expression, wanted: Wanted) -> Option<Typed> {
        let span = expression.span;
        let condition = match &expression.form {
            Form::Integer(value) => return Some(Typed::Number(Number::Integer(*value))),
            Form::Real(value) if self.in_utility => return Some(Typed::Number(Number::Real(*value))),
            Form::Real(_) => {
                let help = "only a utility can be a fraction; count in smaller units, such as tenths";
                return self.fail(span, "expected a whole number, found a fraction", help);
            }
            Form::Path(path) => return self.path(path, span, wanted),
            Form::Arithmetic(operation, sides) => return self.arithmetic(*operation, sides.as_slice()),
            Form::If(parts) => return self.choice(parts).map(Typed::Number),
            Form::Sum(parameters, body) | Form::Count(parameters, body) => {
                return self.bind(parameters, |resolver, ids| {
                    let term = match expression.form {
                        Form::Sum(..) => resolver.number(body)?,
                        _ => Number::Integer(1).only_if(resolver.condition(body)?),
                    };
                    Some(Typed::Number(Number::Sum(ids, Box::new(term))))
                });
            }
            Form::Not(inner) => self.condition(inner).map(negate),
            Form::Compare(comparison, sides) => self.compare(*comparison, sides, span),
            Form::And(parts) => self.every_condition(parts).map(Condition::And),
            Form::Or(parts) => self.every_condition(parts).map(Condition::Or),
            Form::Any(parameters, body) => self.quantified(parameters, body, Condition::Exists),
            Form::All(parameters, body) => self.quantified(parameters, body, Condition::Forall),
        };
        condition.map(Typed::Condition)
    }

    fn choice(&mut self, [condition, then, otherwise]: &[Expression; 3]) -> Option<Number> {
        let (condition, then, otherwise) =
            (self.condition(condition), self.number(then), self.number(otherwise));
        let (condition, then, otherwise) = (condition?, then?, otherwise?);
        let known = match &condition {
            Condition::Compare(comparison, Number::Integer(a), Number::Integer(b), _) => {
                Some(comparison.holds(*a, *b))
            }
            other => as_constant(other),
        };
        Some(match known {
            Some(true) => then,
            Some(false) => otherwise,
            None => Number::If(Box::new(condition), Box::new(then), Box::new(otherwise)),
        })
    }

    fn every_condition(&mut self, parts: &[Expression]) -> Option<Vec<Condition>> {
        Some(self.conditions(parts)).filter(|conditions| conditions.len() == parts.len())
    }

    fn quantified(
        &mut self,
        parameters: &[Parameter],
        body: &Expression,
        quantifier: fn(Vec<VariableId>, Box<Condition>) -> Condition,
    ) -> Option<Condition> {
        self.bind(parameters, |resolver, ids| Some(quantifier(ids, Box::new(resolver.condition(body)?))))
    }

    /// Combines operands pairwise, so that a long `min(..)` makes a shallow tree. Constants are folded.
    pub(super) fn arithmetic(&mut self, operation: Arithmetic, operands: &[Expression]) -> Option<Typed> {
        self.combine(operation, operands).map(Typed::Number)
    }

    fn combine(&mut self, operation: Arithmetic, operands: &[Expression]) -> Option<Number> {
        if let [only] = operands {
            return self.number(only);
        }
        let (left, right) = operands.split_at(operands.len() / 2);
        let (left, right) = (self.combine(operation, left), self.combine(operation, right));
        let (left, right) = (left?, right?);
        if let (Arithmetic::Divide | Arithmetic::Remainder, [_, divisor]) = (operation, operands) {
            let (number, variables) = (right.clone(), self.variables.clone());
            self.divisors.push(Divisor {
                number,
                variables,
                in_utility: self.in_utility,
                span: divisor.span,
            });
        }
        let real = |number: &Number| match *number {
            Number::Integer(value) => Some(value as f32),
            Number::Real(value) => Some(value),
            _ => None,
        };
        Some(match (&left, &right, real(&left).zip(real(&right))) {
            (_, _, Some((a, b))) if self.in_utility => Number::Real(operation.real(a, b)),
            (Number::Integer(a), Number::Integer(b), _) => Number::Integer(operation.integer(*a, *b)),
            _ => Number::Binary(operation, Box::new(left), Box::new(right)),
        })
    }

    fn compare(&mut self, comparison: Comparison, sides: &[Expression; 2], span: Span) -> Option<Condition> {
        if !matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            let (left, right) = (self.number(&sides[0]), self.number(&sides[1]));
            return Some(Condition::Compare(comparison, left?, right?, span));
        }
        let (left, right) =
            (self.typed(&sides[0], Wanted::MaybeObject), self.typed(&sides[1], Wanted::MaybeObject));
        let equal = match (left?, right?) {
            (Typed::Number(left), Typed::Number(right)) => {
                return Some(Condition::Compare(comparison, left, right, span));
            }
            (left, right) => self.equality(left, right, span)?,
        };
        Some(if comparison == Comparison::Equal { equal } else { negate(equal) })
    }

    fn equality(&mut self, left: Typed, right: Typed, span: Span) -> Option<Condition> {
        match (left, right) {
            (Typed::Condition(left), Typed::Condition(right)) => self.equivalence(left, right, span),
            (Typed::Object { term: left, ty: a, .. }, Typed::Object { term: right, ty: b, .. })
                if self.overlap(a, b) =>
            {
                Some(Condition::Same(left, right, span))
            }
            (Typed::Object { term, ty, optional }, Typed::None)
            | (Typed::None, Typed::Object { term, ty, optional }) => {
                let none = if optional { Some(Term::None) } else { self.object_named_none(ty) };
                let help =
                    format!("only a fact declared as `Option<{}>` can hold `None`", self.type_name(ty));
                let none = none.or_else(|| {
                    self.fail(span, "this is compared with `None`, which it can never be", help)
                })?;
                Some(Condition::Same(term, none, span))
            }
            (left, right) => {
                let message =
                    format!("cannot compare {} with {}", self.describe(&left), self.describe(&right));
                self.fail(span, message, "give both sides the same type")
            }
        }
    }

    fn equivalence(&mut self, left: Condition, right: Condition, span: Span) -> Option<Condition> {
        // Each side is written twice below, so nested formulas would grow exponentially.
        let is_simple = |side: &Condition| {
            let side = if let Condition::Not(inner) = side { inner } else { side };
            matches!(
                side,
                Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) | Condition::Compare(..)
            )
        };
        match (as_constant(&left), as_constant(&right)) {
            (Some(value), _) => Some(if value { right } else { negate(right) }),
            (_, Some(value)) => Some(if value { left } else { negate(left) }),
            _ if is_simple(&left) && is_simple(&right) => {
                let neither = Condition::And(vec![negate(left.clone()), negate(right.clone())]);
                Some(Condition::Or(vec![Condition::And(vec![left, right]), neither]))
            }
            _ => self.fail(
                span,
                "only simple conditions can be compared",
                "write `a == b` as `a && b || !a && !b`",
            ),
        }
    }
}
