//! Finds the effects that could provide a fact, whether or not their actions were ever ground.

use super::part::{Binding, Clause, same};
use super::possible::Possible;
use alloc::vec::Vec;
use bitplan_tables::model::{
    Arithmetic, Atom, Comparison, Condition, Domain, Effect, FactId, Mentions, Number, ObjectId, Range, Span,
    Term, Update, Value, VariableId, Verb,
};
use bitplan_tables::replay::Instance;

/// One effect of a verb, fitted to an instance.
#[derive(Clone)]
pub(super) struct Pattern<'m> {
    pub verb: &'m Verb,
    pub binding: Binding<'m>,
    /// The parameters, and the variables of the loops around the effect.
    pub variables: Vec<VariableId>,
    /// What must hold for the effect to fire on the instance.
    pub conditions: Vec<Condition>,
}

/// What an effect has to do to an instance.
pub(super) struct Change<'a> {
    pub instance: &'a Instance,
    /// What it is to meet, and whether a number has to rise for that. `None` is any change.
    pub toward: Option<(&'a Clause, bool)>,
}

impl Change<'_> {
    /// Every effect that might make the change.
    pub fn patterns<'m>(&self, domain: &'m Domain) -> Vec<Pattern<'m>> {
        let mut found = Vec::new();
        for verb in &domain.verbs {
            let (binding, variables) =
                (Binding::new(&verb.variables, &[]), (0..verb.arity).map(VariableId::new));
            let outer = Pattern { verb, binding, variables: variables.collect(), conditions: Vec::new() };
            self.collect(&verb.effects, &outer, &mut found);
        }
        found
    }

    fn collect<'m>(&self, effects: &[Effect], outer: &Pattern<'m>, found: &mut Vec<Pattern<'m>>) {
        for effect in effects {
            match effect {
                Effect::If(condition, body) => {
                    let mut inner = outer.clone();
                    inner.conditions.push(condition.clone());
                    self.collect(body, &inner, found);
                }
                Effect::For(variables, body) => {
                    let mut inner = outer.clone();
                    inner.variables.extend(variables);
                    self.collect(body, &inner, found);
                }
                Effect::Set(atom, _) | Effect::Assign(atom, _) | Effect::Update(atom, ..) => {
                    found.extend(self.fit(effect, atom, outer));
                }
            }
        }
    }

    fn fit<'m>(&self, effect: &Effect, atom: &Atom, outer: &Pattern<'m>) -> Option<Pattern<'m>> {
        let mut pattern = (atom.fact == self.instance.0).then(|| outer.clone())?;
        let mut arguments = atom.arguments.iter().zip(&self.instance.1);
        let fits = arguments.all(|(term, object)| pattern.unify(term, Some(*object)))
            && self.toward.is_none_or(|(clause, rise)| pattern.aim(effect, clause, rise));
        fits.then_some(pattern)
    }
}

impl Pattern<'_> {
    fn unify(&mut self, term: &Term, object: Option<ObjectId>) -> bool {
        match term {
            Term::Variable(variable) => {
                let bound = &mut self.binding.objects[variable.index()];
                *bound = bound.or(object);
                object.is_some() && *bound == object
            }
            Term::Object(named) => Some(*named) == object,
            Term::None => object.is_none(),
            Term::Fact(_) => {
                self.conditions.push(same(term, object));
                true
            }
        }
    }

    fn aim(&mut self, effect: &Effect, clause: &Clause, rise: bool) -> bool {
        let equal = clause.comparison == Comparison::Equal;
        match (effect, clause.value) {
            (Effect::Set(_, set), Value::Bool(value)) => (*set == value) == equal,
            (Effect::Assign(_, term), Value::Object(object)) if equal => self.unify(term, object),
            (Effect::Assign(_, term), Value::Object(object)) => {
                self.conditions.push(Condition::Not(same(term, object).into()));
                true
            }
            (Effect::Update(_, Update::Assign, Number::Integer(set)), Value::Integer(value)) => {
                // From beyond the mark, another effect may lead back to it.
                clause.comparison.holds(*set, value.into()) || equal && (*set > value.into()) == rise
            }
            (Effect::Update(_, update, Number::Integer(amount)), _) => {
                clause.comparison == Comparison::Unequal
                    || ((*update == Update::Increase) == (*amount > 0)) == rise
            }
            _ => true,
        }
    }
}

/// What a verb needs so that its numbers stay in range: `apples -= 1` needs `apples >= 1`.
///
/// It leaves out a number that `pre:` speaks of, and a change that is conditional or that another effect may make up for.
pub(super) fn range_conditions(domain: &Domain, verb: &Verb) -> Vec<Condition> {
    let mentions = Mentions::of(&verb.pre);
    let condition = |effect: &Effect| {
        let Effect::Update(atom, update, amount) = effect else { return None };
        let Range::Integer { min, max } = domain.facts[atom.fact.index()].range else { return None };
        let (comparison, arithmetic, end) = match update {
            Update::Decrease => (Comparison::AtLeast, Arithmetic::Add, min),
            Update::Increase => (Comparison::AtMost, Arithmetic::Subtract, max),
            Update::Assign => return None,
        };
        let bound = Number::binary(arithmetic, Number::Integer(end.into()), amount.clone());
        let is_unsaid = mentions.atoms.iter().all(|read| read.fact != atom.fact);
        (is_unsaid && count_updates(&verb.effects, atom.fact) == 1)
            .then(|| Condition::Compare(comparison, Number::Fact(atom.clone()), bound, Span::default()))
    };
    verb.effects.iter().filter_map(condition).collect()
}

fn count_updates(effects: &[Effect], fact: FactId) -> usize {
    let count = |effect: &Effect| match effect {
        Effect::Update(atom, ..) => usize::from(atom.fact == fact),
        Effect::If(_, body) | Effect::For(_, body) => count_updates(body, fact),
        Effect::Set(..) | Effect::Assign(..) => 0,
    };
    effects.iter().map(count).sum()
}

impl<'m> Possible<'_, 'm> {
    /// Every effect that might make a false clause true.
    pub(super) fn patterns(&mut self, clause: &Clause) -> Vec<Pattern<'m>> {
        self.spent += self.domain.verbs.len() as u64 / 4;
        let now = self.facts.get(self.facts.slot(clause.instance.0, &clause.instance.1), self.state);
        let rise = match clause.comparison {
            Comparison::AtLeast | Comparison::Greater => true,
            Comparison::AtMost | Comparison::Less => false,
            Comparison::Equal | Comparison::Unequal => now < clause.value,
        };
        Change { instance: &clause.instance, toward: Some((clause, rise)) }.patterns(self.domain)
    }
}
