//! The objects that variables stand for, and loops over them.

use super::Grounder;
use super::limit::Excess;
use super::schema::{Parameters, Schema};
use super::world::NONE;
use alloc::vec::Vec;
use bitplan_tables::model::{Condition, Term, TypeId, Variable, VariableId};

pub(super) const UNBOUND: u32 = NONE - 1;

#[derive(Default)]
pub(super) struct Scope {
    variables: Vec<(TypeId, u32)>,
}

impl Scope {
    /// Binds the first variables.
    pub fn new(variables: &[Variable], objects: &[u32]) -> Self {
        let objects = objects.iter().copied().chain(core::iter::repeat(UNBOUND));
        Self { variables: variables.iter().map(|variable| variable.ty).zip(objects).collect() }
    }

    /// As [`enter`](Self::enter), for the parameters in `bound` alone.
    pub fn enter_partly(&mut self, schema: &Schema<'_>, objects: &[u32], bound: Parameters) {
        self.enter(schema, objects);
        let free = schema.parameters.iter().enumerate().filter(|(at, _)| bound >> at & 1 == 0);
        free.for_each(|(_, parameter)| self.variables[parameter.variable.index()].1 = UNBOUND);
    }

    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        self.variables.iter().map(|(ty, _)| *ty)
    }

    pub fn variable(&self, variable: VariableId) -> u32 {
        self.variables[variable.index()].1
    }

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

/// Where the innermost of some nested quantifiers stands in the tree of all their bindings.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The steps before the outermost began.
    first_step: u64,
    /// The part of the tree that is done, and the part that lies below the present binding.
    done: f64,
    share: f64,
}

impl Grounder<'_> {
    /// How many bindings some variables have.
    pub(super) fn combinations(&self, variables: &[VariableId]) -> u64 {
        let types = variables.iter().map(|variable| self.scope.variables[variable.index()].0);
        types.fold(1, |product, ty| product.saturating_mul(self.world.members(ty).len() as u64))
    }

    /// Calls `visit` for each binding of `variables` that may be of interest, until it returns false.
    pub(super) fn quantify(
        &mut self,
        variables: &[VariableId],
        interest: Interest<'_>,
        visit: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        let Some((variable, rest)) = variables.split_first() else { return visit(self) };
        if rest.len() >= super::schema::MOST_PARAMETERS {
            self.exceed(true, Excess::Variables);
            return false;
        }
        let candidates = self.candidates(*variable, interest);
        let outer = self.progress;
        let mut progress = outer.unwrap_or(Progress { first_step: self.steps, done: 0.0, share: 1.0 });
        progress.share /= candidates.len().max(1) as f64;
        let finished = candidates.into_iter().all(|object| {
            self.scope.variables[variable.index()].1 = object;
            self.progress = Some(progress);
            progress.done += progress.share;
            self.check_pace(self.steps - progress.first_step, progress.done);
            self.spend() && self.quantify(rest, interest, visit)
        });
        self.progress = outer;
        self.scope.variables[variable.index()].1 = UNBOUND;
        finished
    }

    /// The objects of the variable's type, narrowed through the index where an atom must hold.
    fn candidates(&self, variable: VariableId, interest: Interest<'_>) -> Vec<u32> {
        let ty = self.scope.variables[variable.index()].0;
        match interest.and_then(|(condition, value)| self.sources(variable, condition, value)) {
            Some((count, sources)) if count < self.world.members(ty).len() => self.drawn_from(&sources, ty),
            _ => self.world.members(ty).to_vec(),
        }
    }
}
