//! Derived facts, and the numbers that come with them.

use super::{Maker, name};
use bitplan_compiler::derivations;
use bitplan_compiler::model::*;

const NUMBERS: [i32; 3] = [2, -1, 3];

impl Maker {
    pub(super) fn add_numbers(&mut self) {
        let ty = Some(TypeId::new(self.domain.types.len()));
        self.domain.types.push(Type {
            closed: true,
            numeric: true,
            ..Type::open(name("Number", 0), Vec::new())
        });
        self.domain.numbers.extend(NUMBERS);
        self.domain
            .objects
            .extend(NUMBERS.map(|value| Object { name: Name::new(value.to_string(), Span::default()), ty }));
    }

    /// Two conditions that may be defined through each other, then a number and a condition on top of them.
    pub(super) fn add_derived_facts(&mut self) {
        let cycle = [self.declare_derived(Range::Bool), self.declare_derived(Range::Bool)];
        for fact in cycle {
            self.define(fact, |maker| {
                let steps = (0..maker.rng.usize(1..=2)).map(|_| maker.step(&cycle)).collect::<Vec<_>>();
                Formula::Condition(Condition::Or([maker.condition(1)].into_iter().chain(steps).collect()))
            });
        }
        self.readable.extend(cycle);
        let number = self.declare_derived(Range::Integer { min: i32::MIN, max: i32::MAX });
        self.define(number, |maker| Formula::Number(maker.compound_number(2)));
        self.readable.push(number);
        let top = self.declare_derived(Range::Bool);
        self.define(top, |maker| {
            Formula::Condition(Condition::Or(vec![maker.condition(2), maker.step(&[top])]))
        });
        self.readable.push(top);
        assert_eq!(derivations::stratify(&mut self.domain, 128), []);
    }

    fn declare_derived(&mut self, range: Range) -> FactId {
        let parameters = self.types(2);
        self.declare_fact(parameters, range);
        FactId::new(self.domain.facts.len() - 1)
    }

    fn define(&mut self, fact: FactId, body: impl FnOnce(&mut Self) -> Formula) {
        self.scope.clear();
        self.domain.facts[fact.index()].parameters.clone().into_iter().for_each(|ty| _ = self.bind(ty));
        let (body, variables) = (body(self), std::mem::take(&mut self.variables));
        self.domain.facts[fact.index()].derived =
            Some(Derivation { variables, body, cycle: None, readable: true });
    }

    /// A condition that needs one of these facts.
    fn step(&mut self, cycle: &[FactId]) -> Condition {
        let (variables, [member, other, test]) = self.quantified(|maker| {
            let mut member = || {
                let fact = cycle[maker.rng.usize(..cycle.len())];
                Condition::Fact(maker.atom(fact, 1))
            };
            [member(), member(), maker.condition(0)]
        });
        match self.rng.u8(..6) {
            0 => Condition::Forall(variables, Condition::Or(vec![member, test]).into()),
            1 => Condition::Exists(
                variables,
                Condition::And(vec![Condition::Or(vec![member, test]), other]).into(),
            ),
            _ => Condition::Exists(variables, Condition::And(vec![test, member]).into()),
        }
    }

    pub(super) fn test_of_derived(&mut self) -> Condition {
        let fact = FactId::new(self.domain.facts.len() - self.rng.usize(1..=4));
        let atom = self.atom(fact, 1);
        match self.domain.facts[fact.index()].range {
            Range::Bool if self.rng.bool() => Condition::Fact(atom).negated(),
            Range::Bool => Condition::Fact(atom),
            _ => self.comparison(Number::Fact(atom)),
        }
    }

    pub(super) fn compound_number(&mut self, depth: usize) -> Number {
        let is_number = |id: &&VariableId| self.domain.types[self.variables[id.index()].ty.index()].numeric;
        let parameter = self.scope.iter().rfind(is_number).map(|id| Number::Of(Term::Variable(*id)));
        let Some(depth) = depth.checked_sub(1) else { return parameter.unwrap_or(Number::Integer(2)) };
        match self.rng.u8(..5) {
            0 => {
                Number::If(self.condition(depth).into(), self.number(depth).into(), self.number(depth).into())
            }
            choice @ (1 | 2) => {
                let (variables, body) = self.quantified(|maker| match choice {
                    1 => maker.number(depth),
                    _ => Number::Integer(1).only_if(maker.condition(depth)),
                });
                Number::Sum(variables, body.into())
            }
            choice => {
                let (limit, bound) =
                    if self.one_in(3) { (Arithmetic::Min, -1) } else { (Arithmetic::Max, 2) };
                let divisor = Number::Binary(limit, self.number(depth).into(), Number::Integer(bound).into());
                let arithmetic = if choice == 3 { Arithmetic::Divide } else { Arithmetic::Remainder };
                Number::Binary(arithmetic, self.number(depth).into(), divisor.into())
            }
        }
    }
}
