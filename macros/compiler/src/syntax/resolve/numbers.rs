//! Whole numbers as arguments. Each is an object, and each range a type, so later stages need nothing new.

use super::Resolver;
use crate::model::{
    Comparison, Condition, Name, Number, Object, ObjectId, Range, Span, Term, Type, TypeId, Variable,
    VariableId,
};
use crate::syntax::tree::{self, Expression};
use bitplan_tables::Interval;
use std::collections::BTreeMap;

/// The most distinct numbers that can be arguments in one domain.
const MOST_NUMBERS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Numbers {
    objects: BTreeMap<i32, ObjectId>,
    /// Each type of numbers with its bounds. A hook's `i32` is one, and has only the numbers that others have.
    ranges: Vec<(TypeId, Interval)>,
}

impl Numbers {
    /// Follows the objects of the numbers, before which `count` others have been put.
    pub fn shift(&mut self, count: u32) {
        self.objects.values_mut().for_each(|id| id.0 += count);
    }

    pub fn range(&self, ty: TypeId) -> Option<Interval> {
        self.ranges.iter().find(|(known, _)| *known == ty).map(|(_, range)| *range)
    }
}

/// Arguments that are worked out in the state. `f(x + 1)` is read as `f(v)` for the one `v` that equals `x + 1`.
#[derive(Default)]
pub(super) struct Computed(pub Vec<VariableId>, pub Vec<Condition>);

impl Computed {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn condition(mut self, condition: Condition) -> Condition {
        if self.is_empty() {
            return condition;
        }
        self.1.push(condition);
        Condition::Exists(self.0, Box::new(Condition::And(self.1)))
    }

    /// Where an argument is out of range, the number is `unset`.
    pub fn number(self, number: Number, unset: i64) -> Number {
        if self.is_empty() {
            return number;
        }
        use crate::model::Arithmetic::{Add, Subtract};
        let excess = Number::binary(Subtract, number, Number::Integer(unset));
        Number::binary(
            Add,
            Number::Sum(self.0, Box::new(excess.only_if(Condition::And(self.1)))),
            Number::Integer(unset),
        )
    }
}

impl Resolver<'_> {
    pub(super) fn parameter_type(&mut self, written: &tree::Range, of_hook: bool) -> TypeId {
        let span = written.span();
        let range = match written {
            tree::Range::Named(name)
                if of_hook && name.text == "i32" && self.names.types.get("i32").is_none() =>
            {
                return self.number_type(
                    "i32".into(),
                    Interval { low: i32::MIN.into(), high: i32::MAX.into() },
                    span,
                );
            }
            tree::Range::Named(name) | tree::Range::Optional(name) => return self.ty(name),
            tree::Range::Integer { .. } => self.range(written),
        };
        let listed = range.and_then(|range| match range {
            Range::Integer { min, max } => {
                self.listed_numbers(Interval { low: min.into(), high: max.into() }, span)
            }
            _ => None,
        });
        listed.unwrap_or_else(|| self.stand_in(&Name::new("a range", span)))
    }

    fn listed_numbers(&mut self, range: Interval, span: Span) -> Option<TypeId> {
        if self.numbers.ranges.iter().all(|(_, known)| *known != range)
            || range.high - range.low >= MOST_NUMBERS as i64
        {
            self.room_for(range, span)?;
            (range.low..=range.high).for_each(|value| _ = self.number_object(value as i32));
        }
        Some(self.number_type(format!("{}..={}", range.low, range.high), range, span))
    }

    fn room_for(&mut self, range: Interval, span: Span) -> Option<()> {
        let known = self.numbers.objects.range(range.low as i32..=range.high as i32).count();
        if (self.numbers.objects.len() - known) as i64 + range.high - range.low < MOST_NUMBERS as i64 {
            return Some(());
        }
        let message = format!(
            "with {}..={}, over {MOST_NUMBERS} different numbers can be arguments",
            range.low, range.high
        );
        self.fail(span, message, "narrow the range, or count in larger units")
    }

    fn number_type(&mut self, name: String, range: Interval, span: Span) -> TypeId {
        if let Some((known, _)) = self.numbers.ranges.iter().find(|(_, known)| *known == range) {
            return *known;
        }
        self.numbers.ranges.push((TypeId::new(self.domain.types.len()), range));
        self.domain.types.push(Type {
            closed: true,
            numeric: true,
            ..Type::open(Name::new(name, span), Vec::new())
        });
        TypeId::new(self.domain.types.len() - 1)
    }

    fn number_object(&mut self, value: i32) -> ObjectId {
        *self.numbers.objects.entry(value).or_insert_with(|| {
            self.domain.numbers.push(value);
            self.domain
                .objects
                .push(Object { name: Name::new(value.to_string(), self.domain.name.span), ty: None });
            ObjectId::new(self.domain.objects.len() - 1)
        })
    }

    /// An argument for a parameter that takes the numbers in `range`.
    pub(super) fn number_argument(
        &mut self,
        written: &Expression,
        range: Interval,
        computed: &mut Computed,
    ) -> Option<Term> {
        let (number, span) = (self.whole(|resolver| resolver.number(written))?, written.span);
        let own = self.interval(&number, &self.variables);
        let shared = Interval { low: own.low.max(range.low), high: own.high.min(range.high) };
        if shared.low > shared.high {
            let message = format!("this argument is never within {}..={}", range.low, range.high);
            return self.fail(span, message, "pass a number in that range, or widen the parameter's");
        }
        match number {
            Number::Of(term) if shared == own => Some(term),
            Number::Integer(value) => {
                self.room_for(shared, span)?;
                Some(Term::Object(self.number_object(value as i32)))
            }
            _ => {
                let ty = self.listed_numbers(shared, span)?;
                let term = Term::Variable(VariableId::new(self.variables.len()));
                computed.0.push(VariableId::new(self.variables.len()));
                self.variables
                    .push(Variable { name: Name::new(format!("number_{}", self.variables.len()), span), ty });
                computed.1.push(Condition::Compare(
                    Comparison::Equal,
                    Number::Of(term.clone()),
                    number,
                    span,
                ));
                Some(term)
            }
        }
    }

    /// An object has one narrowest type, so the numbers that share the same ranges get a type below those.
    pub(super) fn give_numbers_types(&mut self) {
        let mut types: BTreeMap<Vec<TypeId>, TypeId> = BTreeMap::new();
        for (value, id) in &self.numbers.objects {
            let holding = self
                .numbers
                .ranges
                .iter()
                .filter(|(_, range)| (range.low..=range.high).contains(&(*value).into()));
            let ty =
                *types.entry(holding.map(|(ty, _)| *ty).collect()).or_insert_with_key(
                    |parents| match parents[..] {
                        [only] => only,
                        _ => {
                            let name = Name::new(format!("{value}.."), self.domain.name.span);
                            self.domain.types.push(Type {
                                closed: true,
                                numeric: true,
                                ..Type::open(name, parents.clone())
                            });
                            TypeId::new(self.domain.types.len() - 1)
                        }
                    },
                );
            self.domain.objects[id.index()].ty = Some(ty);
        }
    }
}
