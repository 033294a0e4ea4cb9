//! Rewrites what PDDL has no word for: sums and derived numbers are written out, and the whole numbers that
//! are arguments become objects of one type, with a fixed fact for their values.

use super::{MOST_ROWS, product};
use crate::ground::walk::{self, Depth};
use crate::model::{
    Arithmetic, Assignment, Atom, Comparison, Condition, Domain, Effect, Fact, FactId, Formula, Goal, Level,
    Name, Number, ObjectId, Range, Span, Term, Type, TypeId, Value, Variable, VariableId,
};

struct Lowering<'a> {
    domain: &'a Domain,
    members: Vec<Vec<ObjectId>>,
    /// The fact that gives a number's value.
    value_of: FactId,
    /// Those of the verb, goal or derived fact being rewritten.
    variables: Vec<Variable>,
    /// How many more terms it may write out.
    room: usize,
}

/// `None` if too many terms would have to be written out.
pub(super) fn lower(domain: &Domain, level: &Level, goal: &Goal) -> Option<(Domain, Goal)> {
    let (mut new, mut goal, value_of) = (domain.clone(), goal.clone(), FactId::new(domain.facts.len()));
    let mut lowering =
        Lowering { domain, members: level.members(domain), value_of, variables: Vec::new(), room: MOST_ROWS };
    for verb in &mut new.verbs {
        lowering.within(&mut verb.variables, verb.arity, &mut verb.pre, |lowering| {
            lowering.number(&mut verb.cost)?;
            lowering.effects(&mut verb.effects)
        })?;
    }
    lowering.within(&mut goal.variables, goal.arity, &mut goal.want, |_| Some(()))?;
    for Fact { derived, parameters, .. } in &mut new.facts {
        if let Some(derivation) = derived
            && let Formula::Condition(body) = &mut derivation.body
        {
            lowering.within(&mut derivation.variables, parameters.len(), body, |_| Some(()))?;
        }
    }
    if !domain.numbers.is_empty() {
        merge_number_types(&mut new, &mut goal, value_of);
    }
    Some((new, goal))
}

fn merge_number_types(domain: &mut Domain, goal: &mut Goal, value_of: FactId) {
    let (whole, span) = (TypeId::new(domain.types.len()), domain.name.span);
    let definitions = domain.facts.iter_mut().flat_map(|fact| {
        let variables = fact.derived.iter_mut().flat_map(|derivation| &mut derivation.variables);
        variables.map(|variable| &mut variable.ty).chain(&mut fact.parameters)
    });
    let variables = domain.verbs.iter_mut().flat_map(|verb| &mut verb.variables).chain(&mut goal.variables);
    let objects = domain.objects.iter_mut().flat_map(|object| &mut object.ty);
    for ty in variables.map(|variable| &mut variable.ty).chain(definitions).chain(objects) {
        *ty = if domain.types[ty.index()].numeric { whole } else { *ty };
    }
    domain.types.push(Type::open(Name::new("whole_number", span), Vec::new()));
    let range = Range::Integer { min: i32::MIN, max: i32::MAX };
    domain.facts.push(Fact { fixed: true, ..Fact::new(Name::new("value_of", span), vec![whole], range) });
    for (index, value) in (domain.named_objects().len()..).zip(&domain.numbers) {
        domain.init.push(Assignment {
            fact: value_of,
            arguments: vec![ObjectId::new(index)],
            value: Value::Integer(*value),
            span,
        });
    }
}

impl Lowering<'_> {
    /// Rewrites the condition of something that has parameters, and then its other parts.
    fn within(
        &mut self,
        variables: &mut Vec<Variable>,
        arity: usize,
        condition: &mut Condition,
        rest: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.variables = std::mem::take(variables);
        self.condition(condition)?;
        rest(self)?;
        if let Some(guard) = self.guard(&Vec::from_iter((0..arity).map(VariableId::new))) {
            *condition = Condition::And(vec![guard, condition.clone()]);
        }
        *variables = std::mem::take(&mut self.variables);
        Some(())
    }

    /// That each of these variables is within its range, if any has one.
    fn guard(&self, ids: &[VariableId]) -> Option<Condition> {
        let mut bounds = Vec::new();
        for id in ids {
            let values = self.members[self.variables[id.index()].ty.index()]
                .iter()
                .filter_map(|object| self.domain.number(*object));
            for (comparison, bound) in
                [(Comparison::AtLeast, values.clone().min()), (Comparison::AtMost, values.max())]
            {
                let compare = |bound: i32| {
                    Condition::Compare(
                        comparison,
                        self.value(&Term::Variable(*id)),
                        Number::Integer(bound.into()),
                        Span::default(),
                    )
                };
                bounds.extend(bound.map(compare));
            }
        }
        (!bounds.is_empty()).then_some(Condition::And(bounds))
    }

    fn value(&self, term: &Term) -> Number {
        match term {
            Term::Object(id) => Number::Integer(self.domain.number(*id).unwrap_or(0).into()),
            _ => Number::Fact(Atom {
                fact: self.value_of,
                arguments: vec![term.clone()],
                span: self.domain.name.span,
            }),
        }
    }

    fn effects(&mut self, effects: &mut [Effect]) -> Option<()> {
        effects.iter_mut().try_for_each(|effect| match effect {
            Effect::Set(..) | Effect::Assign(..) => Some(()),
            Effect::Update(_, _, value) => self.number(value),
            Effect::If(condition, body) => self.condition(condition).and(self.effects(body)),
            Effect::For(ids, body) => {
                self.effects(body)?;
                self.guard(ids)
                    .into_iter()
                    .for_each(|guard| *body = vec![Effect::If(guard, std::mem::take(body))]);
                Some(())
            }
        })
    }

    fn condition(&mut self, condition: &mut Condition) -> Option<()> {
        let is_universal = matches!(condition, Condition::Forall(..));
        match condition {
            Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) => Some(()),
            Condition::Compare(_, a, b, _) => self.number(a).and(self.number(b)),
            Condition::Not(part) => self.condition(part),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter_mut().try_for_each(|part| self.condition(part))
            }
            Condition::Exists(ids, body) | Condition::Forall(ids, body) => {
                self.condition(body)?;
                match self.guard(ids) {
                    Some(guard) if is_universal => {
                        **body = Condition::Or(vec![guard.negated(), (**body).clone()])
                    }
                    Some(guard) => **body = Condition::And(vec![guard, (**body).clone()]),
                    None => {}
                }
                Some(())
            }
        }
    }

    /// What is written out stays within a sum over no variables, where a cost does not mind `None`.
    fn number(&mut self, number: &mut Number) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        match number {
            Number::Fact(atom) if self.domain.derivation(atom.fact).is_some() => {
                *number = self.written_out(atom)?
            }
            Number::Integer(_) | Number::Real(_) | Number::Fact(_) | Number::Hook(_) => {}
            Number::Of(term) => *number = self.value(term),
            Number::Binary(_, a, b) => self.number(a).and(self.number(b))?,
            Number::If(condition, a, b) => {
                self.condition(condition).and(self.number(a)).and(self.number(b))?
            }
            Number::Sum(ids, body) => {
                let choices: Vec<_> = ids
                    .iter()
                    .map(|id| self.members[self.variables[id.index()].ty.index()].clone())
                    .collect();
                let mut terms = Vec::new();
                for objects in product(&choices)? {
                    let mut term = (**body).clone();
                    substitute(&mut term, &|id| {
                        Some(Term::Object(objects[ids.iter().position(|own| *own == id)?]))
                    });
                    self.number(&mut term)?;
                    terms.push(term);
                }
                *number = Number::Sum(Vec::new(), Box::new(crate::pddl::combine(Arithmetic::Add, terms)));
            }
        }
        Some(())
    }

    /// The body of a derived number, whose own variables join those in hand.
    fn written_out(&mut self, atom: &Atom) -> Option<Number> {
        let fact = &self.domain.facts[atom.fact.index()];
        let (variables, Formula::Number(body)) =
            fact.derived.as_ref().map(|own| (&own.variables, &own.body))?
        else {
            return None;
        };
        let (mut body, first) = (body.clone(), self.variables.len());
        self.variables.extend_from_slice(variables);
        shift_number(&mut body, first as u32);
        substitute(&mut body, &|id| {
            Some(
                atom.arguments
                    .get(id.index())
                    .cloned()
                    .unwrap_or(Term::Variable(VariableId::new(first + id.index()))),
            )
        });
        self.number(&mut body)?;
        let held = atom.arguments.iter().filter(|term| super::formulas::may_be_none(self.domain, term));
        let none: Vec<_> = held.map(|term| Condition::Same(term.clone(), Term::None, atom.span)).collect();
        Some(match fact.range.unset(|_| None) {
            Value::Integer(unset) if !none.is_empty() => Number::If(
                Box::new(Condition::Or(none)),
                Box::new(Number::Integer(unset.into())),
                Box::new(body),
            ),
            _ => Number::Sum(Vec::new(), Box::new(body)),
        })
    }
}

fn substitute(number: &mut Number, replacement: &dyn Fn(VariableId) -> Option<Term>) {
    fn within(term: &mut Term, replacement: &dyn Fn(VariableId) -> Option<Term>) {
        match term {
            Term::Variable(id) => *term = replacement(*id).unwrap_or(Term::Variable(*id)),
            Term::Fact(atom) => atom.arguments.iter_mut().for_each(|argument| within(argument, replacement)),
            Term::Object(_) | Term::None => {}
        }
    }
    walk::number(number, Depth::Whole, &mut |term| within(term, replacement));
}

/// Renumbers the variables where they are bound.
fn shift_number(number: &mut Number, by: u32) {
    match number {
        Number::Integer(_) | Number::Real(_) | Number::Fact(_) | Number::Hook(_) | Number::Of(_) => {}
        Number::Binary(_, a, b) => [a, b].into_iter().for_each(|side| shift_number(side, by)),
        Number::If(condition, a, b) => {
            shift_condition(condition, by);
            [a, b].into_iter().for_each(|side| shift_number(side, by));
        }
        Number::Sum(ids, body) => {
            ids.iter_mut().for_each(|id| id.0 += by);
            shift_number(body, by);
        }
    }
}

fn shift_condition(condition: &mut Condition, by: u32) {
    match condition {
        Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) => {}
        Condition::Compare(_, a, b, _) => [a, b].into_iter().for_each(|side| shift_number(side, by)),
        Condition::Not(part) => shift_condition(part, by),
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter_mut().for_each(|part| shift_condition(part, by))
        }
        Condition::Exists(ids, body) | Condition::Forall(ids, body) => {
            ids.iter_mut().for_each(|id| id.0 += by);
            shift_condition(body, by);
        }
    }
}
