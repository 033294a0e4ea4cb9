//! What formulas refer to.

use super::{Atom, Call, Condition, Formula, Number, ObjectId, Term, VariableId};
use alloc::vec::Vec;

/// All that the formulas added so far name, at any depth.
#[derive(Debug, Default)]
pub struct Mentions<'f> {
    /// The facts that they read.
    pub atoms: Vec<&'f Atom>,
    /// The variables that they use.
    pub variables: Vec<VariableId>,
    /// The objects that they name.
    pub objects: Vec<ObjectId>,
    /// Whether they call a hook.
    pub hooks: bool,
}

impl<'f> Mentions<'f> {
    /// Those of one condition.
    pub fn of(condition: &'f Condition) -> Self {
        let mut mentions = Self::default();
        mentions.condition(condition);
        mentions
    }

    /// Those of one number.
    pub fn of_number(number: &'f Number) -> Self {
        let mut mentions = Self::default();
        mentions.number(number);
        mentions
    }

    /// Adds a condition.
    pub fn condition(&mut self, condition: &'f Condition) {
        match condition {
            Condition::Fact(atom) => self.atom(atom),
            Condition::Hook(call) => self.call(call),
            Condition::Same(a, b, _) => self.terms([a, b]),
            Condition::Compare(_, a, b, _) => [a, b].into_iter().for_each(|number| self.number(number)),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().for_each(|part| self.condition(part))
            }
            Condition::Not(inner) | Condition::Exists(_, inner) | Condition::Forall(_, inner) => {
                self.condition(inner)
            }
        }
    }

    /// Adds a number.
    pub fn number(&mut self, number: &'f Number) {
        match number {
            Number::Fact(atom) => self.atom(atom),
            Number::Hook(call) => self.call(call),
            Number::Binary(_, a, b) => [a, b].into_iter().for_each(|number| self.number(number)),
            Number::If(condition, a, b) => {
                self.condition(condition);
                [a, b].into_iter().for_each(|number| self.number(number));
            }
            Number::Sum(_, body) => self.number(body),
            Number::Of(term) => self.terms([term]),
            Number::Integer(_) | Number::Real(_) => {}
        }
    }

    /// Adds the body of a derived fact.
    pub fn formula(&mut self, formula: &'f Formula) {
        match formula {
            Formula::Condition(condition) => self.condition(condition),
            Formula::Number(number) => self.number(number),
        }
    }

    /// Adds terms.
    pub fn terms(&mut self, terms: impl IntoIterator<Item = &'f Term>) {
        for term in terms {
            match term {
                Term::Fact(atom) => self.atom(atom),
                Term::Variable(variable) => self.variables.push(*variable),
                Term::Object(object) => self.objects.push(*object),
                Term::None => {}
            }
        }
    }

    fn atom(&mut self, atom: &'f Atom) {
        self.atoms.push(atom);
        self.terms(&atom.arguments);
    }

    fn call(&mut self, call: &'f Call) {
        self.hooks = true;
        self.terms(&call.arguments);
    }
}
