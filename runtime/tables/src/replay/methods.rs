//! Methods with objects for their parameters.

use super::{FalseCondition, Hooks, Replay, Scope, World};
use crate::model::{Condition, Mentions, Method, ObjectId, Subtask, Term, VariableId};
use alloc::{format, string::String, vec, vec::Vec};

/// A method, and objects for some or all of its parameters.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound<'m> {
    /// The declaration.
    pub method: &'m Method,
    /// One for each variable.
    pub objects: Vec<Option<ObjectId>>,
}

/// There were too many bindings to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverBudget;

impl<'m> Bound<'m> {
    /// The first of its parameters have these objects.
    pub fn new(method: &'m Method, parameters: impl IntoIterator<Item = ObjectId>) -> Self {
        let mut objects = vec![None; method.variables.len()];
        method.parameters().zip(parameters).for_each(|(id, object)| objects[id.index()] = Some(object));
        Self { method, objects }
    }

    /// What these parameters and objects stand for, as far as they are bound.
    pub fn ground(&self, terms: &[Term]) -> Vec<ObjectId> {
        let object = |term: &Term| match term {
            Term::Variable(id) => self.objects[id.index()],
            Term::Object(object) => Some(*object),
            Term::None | Term::Fact(_) => None,
        };
        terms.iter().filter_map(object).collect()
    }
}

impl<'a> Replay<'a> {
    /// Binds parameters so that `terms` stand for `objects`, and says whether that can be done.
    pub fn unify(&self, bound: &mut Bound<'_>, terms: &[Term], objects: &[ObjectId]) -> bool {
        terms.len() == objects.len()
            && terms.iter().zip(objects).all(|(term, object)| match term {
                Term::Variable(id) => {
                    *bound.objects[id.index()].get_or_insert(*object) == *object
                        && self.has_type(*object, bound.method.variables[id.index()].ty)
                }
                _ => *term == Term::Object(*object),
            })
    }

    /// Whether these objects can be the arguments of the task with this index.
    pub fn fits_task(&self, task: usize, arguments: &[ObjectId]) -> bool {
        let parameters = &self.domain.tasks[task].parameters;
        parameters.len() == arguments.len()
            && parameters
                .iter()
                .zip(arguments)
                .all(|(parameter, object)| self.has_type(*object, parameter.ty))
    }

    /// Each way to bind the other parameters in which the method can start, best first, and at most `most`.
    ///
    /// # Errors
    ///
    /// It takes more tries than are left in `budget`.
    pub fn bindings<'m>(
        &self,
        world: &World,
        partial: Bound<'m>,
        hooks: &mut dyn Hooks,
        most: usize,
        budget: &mut u64,
    ) -> Result<Vec<Bound<'m>>, OverBudget> {
        let method = partial.method;
        let free: Vec<VariableId> =
            method.parameters().filter(|id| partial.objects[id.index()].is_none()).collect();
        // Each conjunct is tested as soon as the last of its parameters has an object.
        let (mut due, mut parts) = (vec![Vec::new(); free.len() + 1], vec![&method.pre]);
        while let Some(part) = parts.pop() {
            if let Condition::And(inner) = part {
                parts.extend(inner);
            } else {
                let used = Mentions::of(part).variables;
                due[free.iter().rposition(|id| used.contains(id)).map_or(0, |last| last + 1)].push(part);
            }
        }
        let (mut found, mut open) = (Vec::new(), vec![(0, partial)]);
        while let Some((depth, bound)) = open.pop().filter(|_| found.len() < most) {
            *budget = budget.checked_sub(1).ok_or(OverBudget)?;
            let mut scope = self.method_scope(world, &bound, hooks);
            if !due[depth].iter().all(|part| scope.holds(part)) {
                continue;
            }
            let Some(id) = free.get(depth) else {
                let utility = scope.utility(method.utility.as_ref());
                found.extend((utility > f32::NEG_INFINITY).then_some((utility, bound)));
                continue;
            };
            for object in self.members(method.variables[id.index()].ty).iter().rev() {
                let mut longer = bound.clone();
                longer.objects[id.index()] = Some(*object);
                open.push((depth + 1, longer));
            }
        }
        Ok(best_first(found).collect())
    }

    /// Each method of a task that can start, with each of its bindings, in the order in which they are tried.
    ///
    /// # Errors
    ///
    /// It takes more tries than are left in `budget`.
    pub fn choices(
        &self,
        world: &World,
        (task, arguments): (usize, &[ObjectId]),
        hooks: &mut dyn Hooks,
        budget: &mut u64,
    ) -> Result<Vec<Bound<'a>>, OverBudget> {
        let mut choices = Vec::new();
        if !self.fits_task(task, arguments) {
            return Ok(choices);
        }
        for run in self.domain.tasks[task].methods.chunk_by(|a, b| a.utility.is_some() && b.utility.is_some())
        {
            let mut ranked = Vec::new();
            for method in run {
                let mut partial = Bound::new(method, []);
                if self.unify(&mut partial, &method.head, arguments) {
                    let bindings = self.bindings(world, partial, hooks, usize::MAX, budget)?;
                    ranked.extend(
                        bindings.into_iter().map(|bound| (self.method_utility(world, &bound, hooks), bound)),
                    );
                }
            }
            choices.extend(best_first(ranked));
        }
        Ok(choices)
    }

    /// The utility of a method whose parameters are all bound.
    pub fn method_utility(&self, world: &World, bound: &Bound<'_>, hooks: &mut dyn Hooks) -> f32 {
        self.method_scope(world, bound, hooks).utility(bound.method.utility.as_ref())
    }

    /// The first `most` false parts of a method's `pre:` or of one of its `achieve`s.
    pub fn false_in(
        &self,
        world: &World,
        bound: &Bound<'_>,
        condition: &Condition,
        hooks: &mut dyn Hooks,
        most: usize,
    ) -> Vec<FalseCondition> {
        self.method_scope(world, bound, hooks).false_parts(condition, most)
    }

    /// A step as its domain writes it, with objects in place of parameters.
    pub fn show_step(&self, bound: &Bound<'_>, step: &Subtask) -> String {
        let show = |part| self.show_condition(part, true, &bound.method.variables, &bound.objects);
        match step {
            Subtask::Verb(verb, terms, _) => {
                self.show_call(&self.domain.verbs[*verb].name, &bound.ground(terms))
            }
            Subtask::Task(task, terms, _) => {
                self.show_call(&self.domain.tasks[*task].name, &bound.ground(terms))
            }
            Subtask::Achieve(Condition::And(parts), _) => {
                format!("achieve({})", parts.iter().map(show).collect::<Vec<_>>().join(", "))
            }
            Subtask::Achieve(condition, _) => format!("achieve({})", show(condition)),
        }
    }

    fn method_scope<'s>(
        &'s self,
        world: &'s World,
        bound: &'s Bound<'_>,
        hooks: &'s mut dyn Hooks,
    ) -> Scope<'s> {
        Scope { bound: bound.objects.clone(), ..self.scope(world, &bound.method.variables, &[], hooks) }
    }
}

/// Equals keep their order.
fn best_first<'m>(mut ranked: Vec<(f32, Bound<'m>)>) -> impl Iterator<Item = Bound<'m>> {
    ranked.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(core::cmp::Ordering::Equal));
    ranked.into_iter().map(|(_, bound)| bound)
}
