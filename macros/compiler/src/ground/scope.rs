//! The objects that variables stand for, and loops over them.

use super::Grounder;
use super::schema::Schema;
use super::world::NONE;
use alloc::vec::Vec;
use bitplan_tables::model::{Atom, Condition, Term, TypeId, VariableId};

const UNBOUND: u32 = NONE - 1;

#[derive(Default)]
pub(super) struct Scope {
    variables: Vec<(TypeId, u32)>,
}

impl Scope {
    /// Binds a schema's parameters, and nothing else.
    #[inline]
    pub fn enter(&mut self, schema: &Schema<'_>, objects: &[u32]) {
        self.variables.clear();
        self.variables.extend(schema.variables.iter().map(|variable| (variable.ty, UNBOUND)));
        for (parameter, object) in schema.parameters.iter().zip(objects) {
            self.variables[parameter.variable.index()].1 = *object;
        }
    }

    /// The object that a term stands for, unless it is a fact.
    #[inline]
    pub fn object(&self, term: &Term) -> Option<u32> {
        match term {
            Term::Variable(variable) => Some(self.variables[variable.index()].1),
            Term::Object(object) => Some(object.0),
            Term::None => Some(NONE),
            Term::Fact(_) => None,
        }
    }
}

/// A condition, and the value that it must be able to take for a binding to matter.
pub(super) type Interest<'c> = Option<(&'c Condition, bool)>;

impl Grounder<'_> {
    /// Calls `visit` for each binding of `variables` that may be of interest, until it returns false.
    pub(super) fn quantify(
        &mut self,
        variables: &[VariableId],
        interest: Interest<'_>,
        visit: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        let Some((variable, rest)) = variables.split_first() else { return visit(self) };
        if rest.len() >= super::schema::MOST_PARAMETERS {
            self.over_limit = true;
            return false;
        }
        let finished = self.candidates(*variable, interest).into_iter().all(|object| {
            self.scope.variables[variable.index()].1 = object;
            self.spend() && self.quantify(rest, interest, visit)
        });
        self.scope.variables[variable.index()].1 = UNBOUND;
        finished
    }

    /// The objects of the variable's type, narrowed through the index where an atom must hold.
    fn candidates(&self, variable: VariableId, interest: Interest<'_>) -> Vec<u32> {
        let ty = self.scope.variables[variable.index()].0;
        let (mut best, mut fewest) = (None, self.world.members(ty).len());
        let mut consider = |atom: &Atom| {
            let Some(position) = atom.arguments.iter().position(|term| *term == Term::Variable(variable))
            else {
                return;
            };
            let objects = atom.arguments.iter().map(|term| self.scope.object(term).unwrap_or(UNBOUND));
            let tuples = self
                .relations
                .narrowest(atom.fact, objects.enumerate().filter(|(_, object)| *object != UNBOUND));
            // While exploring, the tuples of a fact that can change are still growing.
            if tuples.len() < fewest && (!self.exploring || self.world.domain.facts[atom.fact.index()].fixed)
            {
                (best, fewest) = (Some((position, tuples)), tuples.len());
            }
        };
        if let Some((condition, value)) = interest {
            required_atoms(condition, value, &mut consider);
        }
        let Some((position, tuples)) = best else { return self.world.members(ty).to_vec() };
        let objects = tuples.iter().map(|tuple| self.relations.tuples.get(*tuple)[1 + position]);
        let mut objects: Vec<u32> = objects.filter(|object| self.world.is_member(ty, *object)).collect();
        objects.sort_unstable();
        objects.dedup();
        objects
    }
}

/// Visits atoms that are true whenever `condition` has `value`.
fn required_atoms(condition: &Condition, value: bool, visit: &mut dyn FnMut(&Atom)) {
    match (condition, value) {
        (Condition::Fact(atom), true) => visit(atom),
        (Condition::Not(part), _) => required_atoms(part, !value, visit),
        (Condition::Exists(_, body), true) | (Condition::Forall(_, body), false) => {
            required_atoms(body, value, visit)
        }
        (Condition::And(parts), true) | (Condition::Or(parts), false) => {
            parts.iter().for_each(|part| required_atoms(part, value, visit));
        }
        _ => {}
    }
}
