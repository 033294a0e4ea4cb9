//! Random terms, numbers, conditions and effects. `depth` bounds their nesting.

use super::{Language, Maker, name};
use bitplan_compiler::model::*;

const CONDITION_HOOK: HookId = HookId(0);
const COST_HOOK: HookId = HookId(1);
const UTILITY_HOOK: HookId = HookId(2);

impl Maker {
    pub(super) fn bind(&mut self, ty: TypeId) -> VariableId {
        let id = VariableId::new(self.variables.len());
        self.variables.push(Variable { name: name("x", id.index()), ty });
        self.scope.push(id);
        id
    }

    /// Makes `body` with one or two more variables in scope.
    pub(super) fn quantified<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (Vec<VariableId>, T) {
        let outer = self.scope.len();
        for _ in 0..1 + usize::from(self.one_in(5)) {
            let ty = TypeId::new(self.rng.usize(..self.domain.types.len()));
            self.bind(ty);
        }
        let body = body(self);
        (self.scope.split_off(outer), body)
    }

    fn fact_where(&mut self, wanted: impl Fn(&Domain, Range) -> bool) -> Option<FactId> {
        let fitting =
            self.readable.iter().filter(|fact| wanted(&self.domain, self.domain.facts[fact.index()].range));
        self.rng.choice(fitting.copied().collect::<Vec<_>>())
    }

    /// Usually of type `ty`, but now and then of a wider one.
    pub(super) fn term(&mut self, ty: TypeId, depth: usize) -> Term {
        let wider = self.language != Language::Strips && self.one_in(8);
        let fits =
            |domain: &Domain, other| domain.is_subtype(other, ty) || wider && domain.is_subtype(ty, other);
        if depth > 0
            && self.one_in(3)
            && let Some(fact) =
                self.fact_where(|domain, range| matches!(range, Range::Object { ty, .. } if fits(domain, ty)))
        {
            return Term::Fact(self.atom(fact, depth - 1));
        }
        let variables = self.scope.iter().filter(|id| fits(&self.domain, self.variables[id.index()].ty));
        match self.rng.choice(variables.copied().collect::<Vec<_>>()) {
            Some(variable) if !self.one_in(6) => Term::Variable(variable),
            _ => {
                let mut objects = self.level.members(&self.domain).swap_remove(ty.index());
                objects.retain(|object| !self.is_slot(*object));
                let shared = objects.partition_point(|object| object.index() < self.domain.objects.len());
                Term::Object(objects[self.rng.usize(..shared)])
            }
        }
    }

    fn value(&mut self, ty: TypeId, optional: bool) -> Term {
        if optional && self.one_in(3) { Term::None } else { self.term(ty, 1) }
    }

    pub(super) fn atom(&mut self, fact: FactId, depth: usize) -> Atom {
        let types = self.domain.facts[fact.index()].parameters.clone();
        // Each fact that is an argument multiplies the actions by the size of its type, which slots add to.
        let depth = if self.slots.is_empty() { depth } else { depth.min(1) };
        Atom {
            fact,
            arguments: types.into_iter().map(|ty| self.term(ty, depth)).collect(),
            span: Span::default(),
        }
    }

    fn call(&mut self, hook: HookId) -> Call {
        let parameters = self.domain.hooks[hook.index()].parameters.clone();
        let arguments = parameters.into_iter().map(|parameter| self.term(parameter.ty, 1)).collect();
        Call { hook, arguments, span: Span::default() }
    }

    fn arithmetic(&mut self, left: Number, right: Number) -> Number {
        use Arithmetic::*;
        Number::Binary([Add, Subtract, Multiply, Min, Max][self.rng.usize(..5)], left.into(), right.into())
    }

    fn integer_fact(&mut self) -> Option<Number> {
        let fact = self.fact_where(|_, range| matches!(range, Range::Integer { .. }))?;
        Some(Number::Fact(self.atom(fact, 2)))
    }

    pub(super) fn number(&mut self, depth: usize) -> Number {
        if self.language == Language::Derived && self.rng.bool() {
            return self.compound_number(depth);
        }
        let constant = Number::Integer(self.rng.i64(-1..=3));
        match self.rng.u8(..10) {
            0..=2 => self.integer_fact().unwrap_or(constant),
            3 => Number::Hook(self.call(COST_HOOK)),
            4 | 5 if depth > 0 => {
                let (left, right) = (self.number(depth - 1), self.number(depth - 1));
                self.arithmetic(left, right)
            }
            _ => constant,
        }
    }

    pub(super) fn cost(&mut self) -> Number {
        let constant = Number::Integer([0, 1, 1, 1, 2, 3, 7][self.rng.usize(..7)]);
        match (self.language.min(Language::Whole), self.rng.u8(..6)) {
            (Language::Adl | Language::Whole, 0 | 1) => self.integer_fact().unwrap_or(constant),
            (Language::Whole, 2) => Number::Hook(self.call(COST_HOOK)),
            (Language::Whole, 3) => self.number(2),
            _ => constant,
        }
    }

    pub(super) fn utility(&mut self) -> Option<Number> {
        (self.language >= Language::Whole && self.one_in(4)).then(|| {
            let left = if self.one_in(4) { Number::Real(0.5) } else { Number::Hook(self.call(UTILITY_HOOK)) };
            let right = self.number(1);
            if self.rng.bool() { left } else { self.arithmetic(left, right) }
        })
    }

    pub(super) fn condition(&mut self, depth: usize) -> Condition {
        let has_types = !self.domain.types.is_empty();
        let condition = match self.rng.u8(..14) {
            _ if depth == 0 || self.language == Language::Strips => self.test_of_fact(),
            0 => Condition::And(vec![self.condition(depth - 1), self.condition(depth - 1)]),
            1 | 2 => Condition::Or(vec![self.condition(depth - 1), self.condition(depth - 1)]),
            choice @ (3 | 4) if has_types => {
                let (variables, body) = self.quantified(|maker| maker.condition(depth - 1));
                (if choice == 3 { Condition::Exists } else { Condition::Forall })(variables, body.into())
            }
            5 if has_types => {
                Condition::Same(self.term(TypeId(0), 1), self.term(TypeId(0), 1), Span::default())
            }
            6 if self.language >= Language::Whole => Condition::Hook(self.call(CONDITION_HOOK)),
            7 if self.language >= Language::Whole => {
                let left = self.number(1);
                self.comparison(left)
            }
            _ => self.test_of_fact(),
        };
        if self.one_in(3) { Condition::Not(condition.into()) } else { condition }
    }

    fn test_of_fact(&mut self) -> Condition {
        let whole = self.language >= Language::Whole;
        let fact =
            self.fact_where(|_, range| whole || range == Range::Bool).expect("the first fact can be tested");
        let atom = self.atom(fact, 2);
        match self.domain.facts[fact.index()].range {
            Range::Bool => Condition::Fact(atom),
            Range::Object { ty, optional } => {
                Condition::Same(Term::Fact(atom), self.value(ty, optional), Span::default())
            }
            Range::Integer { .. } => self.comparison(Number::Fact(atom)),
        }
    }

    pub(super) fn comparison(&mut self, left: Number) -> Condition {
        use Comparison::*;
        let comparison = [Less, AtMost, Equal, Unequal, AtLeast, Greater][self.rng.usize(..6)];
        Condition::Compare(comparison, left, self.number(1), Span::default())
    }

    pub(super) fn effects(&mut self, depth: usize) -> Vec<Effect> {
        (0..self.rng.usize(1..=1 + depth)).map(|_| self.effect(depth)).collect()
    }

    fn effect(&mut self, depth: usize) -> Effect {
        match self.rng.u8(..8) {
            _ if depth == 0 || self.language == Language::Strips => self.change(),
            0 | 1 => Effect::If(self.condition(1), self.effects(depth - 1)),
            2 if !self.domain.types.is_empty() => {
                let (variables, body) = self.quantified(|maker| maker.effects(depth - 1));
                Effect::For(variables, body)
            }
            _ => self.change(),
        }
    }

    fn change(&mut self) -> Effect {
        let fact = self.writable[self.rng.usize(..self.writable.len())];
        let atom = self.atom(fact, 2);
        match self.domain.facts[fact.index()].range {
            Range::Bool => Effect::Set(atom, !self.one_in(3)),
            Range::Object { ty, optional } => Effect::Assign(atom, self.value(ty, optional)),
            Range::Integer { .. } => {
                let update = [Update::Assign, Update::Increase, Update::Decrease][self.rng.usize(..3)];
                Effect::Update(
                    atom,
                    update,
                    if self.rng.bool() { Number::Integer(1) } else { self.number(1) },
                )
            }
        }
    }
}
