//! Pieces of the user's conditions, with objects for their variables.

use crate::engine::Target;
use alloc::{vec, vec::Vec};
use bitplan_tables::Tables;
use bitplan_tables::model::{
    Atom, Comparison, Condition, Derivation, Domain, Formula, Number, ObjectId, Span, Term, Value, Variable,
    VariableId,
};
use bitplan_tables::replay::{Instance, Replay};

/// A quantifier over more lists of objects than this is not split up.
const MOST_BINDINGS: u64 = 2_000;

/// The variables of one verb or goal, some of them bound.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Binding<'m> {
    pub variables: &'m [Variable],
    pub objects: Vec<Option<ObjectId>>,
}

impl<'m> Binding<'m> {
    pub fn new(variables: &'m [Variable], arguments: &[ObjectId]) -> Self {
        Self { variables, objects: (0..variables.len()).map(|index| arguments.get(index).copied()).collect() }
    }

    /// How many ways there are to bind these variables.
    pub fn ways(&self, replay: &Replay<'_>, variables: &[VariableId]) -> u64 {
        let sizes = variables.iter().map(|id| replay.members(self.variables[id.index()].ty).len() as u64);
        sizes.fold(1, u64::saturating_mul)
    }

    /// This binding, with these variables bound in every way.
    pub fn extended(&self, replay: &Replay<'_>, variables: &[VariableId]) -> impl Iterator<Item = Self> {
        replay.argument_lists(variables.iter().map(|id| self.variables[id.index()].ty)).map(move |objects| {
            let mut inner = self.clone();
            variables.iter().zip(objects).for_each(|(id, object)| inner.objects[id.index()] = Some(object));
            inner
        })
    }
}

/// A condition that is to come out as `wanted`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part<'m> {
    pub condition: Condition,
    pub wanted: bool,
    pub binding: Binding<'m>,
}

impl<'m> Part<'m> {
    pub fn new(condition: &Condition, wanted: bool, binding: &Binding<'m>) -> Self {
        match condition {
            Condition::Not(inner) => Self::new(inner, !wanted, binding),
            Condition::And(parts) | Condition::Or(parts) if parts.len() == 1 => {
                Self::new(&parts[0], wanted, binding)
            }
            _ => Self { condition: condition.clone(), wanted, binding: binding.clone() },
        }
    }

    /// The body of a derived condition.
    pub fn definition(domain: &'m Domain, (fact, arguments): &Instance, wanted: bool) -> Option<Self> {
        let Derivation { variables, body: Formula::Condition(body), .. } = domain.derivation(*fact)? else {
            return None;
        };
        Some(Self::new(body, wanted, &Binding::new(variables, arguments)))
    }

    /// The parts that must all hold.
    pub fn conjuncts(self, replay: &Replay<'_>) -> Vec<Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(part) = pending.pop() {
            let room = ((found.len() + pending.len()) as u64) < MOST_BINDINGS;
            match room.then(|| part.split(replay, true)).flatten() {
                Some(inner) => pending.extend(inner.into_iter().rev()),
                None => found.push(part),
            }
        }
        found
    }

    /// The parts of which one must hold, if it is such a choice.
    pub fn alternatives(&self, replay: &Replay<'_>) -> Option<Vec<Self>> {
        self.split(replay, false)
    }

    fn split(&self, replay: &Replay<'_>, all: bool) -> Option<Vec<Self>> {
        let Self { condition, wanted, binding } = self;
        match (condition, *wanted == all) {
            (Condition::And(parts), true) | (Condition::Or(parts), false) => {
                Some(parts.iter().map(|part| Self::new(part, *wanted, binding)).collect())
            }
            (Condition::Forall(variables, body), true) | (Condition::Exists(variables, body), false) => {
                let parts = binding.extended(replay, variables).map(|inner| Self::new(body, *wanted, &inner));
                (binding.ways(replay, variables) <= MOST_BINDINGS).then(|| parts.collect())
            }
            _ => None,
        }
    }
}

/// One instance compared with a value. Only integers have an order.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// The fact and its arguments.
    pub instance: Instance,
    /// How it is to compare.
    pub comparison: Comparison,
    /// With what.
    pub value: Value,
}

impl Clause {
    pub(super) fn require(&self, tables: Tables<'_>, target: &mut Target) {
        target.require_instance(tables, self.instance.0, &self.instance.1, self.comparison, self.value);
    }

    /// The same as a part of a condition.
    pub(super) fn part<'m>(&self) -> Part<'m> {
        let (atom, equal, span) =
            (atom(&self.instance), self.comparison == Comparison::Equal, Span::default());
        let (condition, wanted) = match self.value {
            Value::Bool(value) => (Condition::Fact(atom), value == equal),
            Value::Object(object) => (same(&Term::Fact(atom), object), equal),
            Value::Integer(value) => {
                let (fact, value) = (Number::Fact(atom), Number::Integer(value.into()));
                (Condition::Compare(self.comparison, fact, value, span), true)
            }
        };
        Part { condition, wanted, binding: Binding::default() }
    }
}

fn atom((fact, arguments): &Instance) -> Atom {
    let arguments = arguments.iter().copied().map(Term::Object).collect();
    Atom { fact: *fact, arguments, span: Span::default() }
}

/// `term == object`
pub(super) fn same(term: &Term, object: Option<ObjectId>) -> Condition {
    Condition::Same(term.clone(), object.map_or(Term::None, Term::Object), Span::default())
}
