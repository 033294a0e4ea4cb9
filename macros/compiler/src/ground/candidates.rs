//! Narrows a variable to the objects for which a condition can have some value, through the index of tuples.
//!
//! In `joins(door, here, to) || joins(door, to, here)` with `here` bound, `door` is among two short lists.

use super::Grounder;
use super::scope::UNBOUND;
use super::world::NONE;
use alloc::vec::Vec;
use bitplan_tables::model::{Atom, Condition, Derivation, Formula, Term, TypeId, VariableId};
use fixedbitset::FixedBitSet;

/// In place of an object: the variable that is being narrowed.
const WANTED: u32 = UNBOUND - 1;
/// How many derived facts deep it looks.
const MOST_DEFINITIONS: u32 = 4;

/// What each variable stands for.
type Objects<'o> = &'o dyn Fn(VariableId) -> u32;

/// Some of the candidates.
#[derive(Clone, Copy)]
pub(super) enum Source<'g> {
    Object(u32),
    /// What these tuples have at this position.
    Tuples(usize, &'g [u32]),
}

fn object(term: &Term, objects: Objects<'_>) -> u32 {
    match term {
        Term::Variable(variable) => objects(*variable),
        Term::Object(object) => object.0,
        Term::None => NONE,
        Term::Fact(_) => UNBOUND,
    }
}

impl Grounder<'_> {
    /// Where to find every object for which `condition` can be `value`, and at most how many there are.
    pub(super) fn sources(
        &self,
        variable: VariableId,
        condition: &Condition,
        value: bool,
    ) -> Option<(usize, Vec<Source<'_>>)> {
        let objects = |other| if other == variable { WANTED } else { self.scope.variable(other) };
        let mut sources = Vec::new();
        Some((self.collect(condition, value, &objects, MOST_DEFINITIONS, &mut sources)?, sources))
    }

    /// The objects of a type that the sources hold, in order.
    pub(super) fn drawn_from(&self, sources: &[Source<'_>], ty: TypeId) -> Vec<u32> {
        let mut objects = Vec::new();
        for source in sources {
            match *source {
                Source::Object(object) => objects.push(object),
                Source::Tuples(position, tuples) => {
                    objects.extend(tuples.iter().map(|tuple| self.relations.tuples.get(*tuple)[1 + position]))
                }
            }
        }
        objects.retain(|object| self.world.is_member(ty, *object));
        // A list with many repeats would take long to sort, and this cannot pause.
        if objects.len() > 2 * self.world.members(ty).len() {
            let distinct: FixedBitSet = objects.iter().map(|object| *object as usize).collect();
            return distinct.ones().map(|object| object as u32).collect();
        }
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    /// Appends sources and counts them. After `None`, what it appended is of no use.
    fn collect<'g>(
        &'g self,
        condition: &Condition,
        value: bool,
        objects: Objects<'_>,
        depth: u32,
        sources: &mut Vec<Source<'g>>,
    ) -> Option<usize> {
        match (condition, value) {
            (Condition::Fact(atom), true) => self.collect_atom(atom, objects, depth, sources),
            (Condition::Same(a, b, _), true) => match (object(a, objects), object(b, objects)) {
                (WANTED, other @ ..WANTED) | (other @ ..WANTED, WANTED) => {
                    sources.push(Source::Object(other));
                    Some(1)
                }
                _ => None,
            },
            (Condition::Not(part), _) => self.collect(part, !value, objects, depth, sources),
            (Condition::Exists(_, body), true) | (Condition::Forall(_, body), false) => {
                self.collect(body, value, objects, depth, sources)
            }
            (Condition::Or(parts), true) | (Condition::And(parts), false) => {
                parts.iter().map(|part| self.collect(part, value, objects, depth, sources)).sum()
            }
            (Condition::And(parts), true) | (Condition::Or(parts), false) => {
                let (first, mut fewest) = (sources.len(), None);
                for part in parts {
                    let own = sources.len();
                    match self.collect(part, value, objects, depth, sources) {
                        Some(count) if fewest.is_none_or(|fewest| count < fewest) => {
                            sources.drain(first..own);
                            fewest = Some(count);
                        }
                        _ => sources.truncate(own),
                    }
                }
                fewest
            }
            _ => None,
        }
    }

    fn collect_atom<'g>(
        &'g self,
        atom: &Atom,
        objects: Objects<'_>,
        depth: u32,
        sources: &mut Vec<Source<'g>>,
    ) -> Option<usize> {
        let arguments = atom.arguments.iter().map(|term| object(term, objects));
        let position = arguments.clone().position(|object| object == WANTED)?;
        let fact = &self.world.domain.facts[atom.fact.index()];
        match &fact.derived {
            Some(Derivation { body: Formula::Condition(body), .. }) => {
                let objects = |id: VariableId| {
                    atom.arguments.get(id.index()).map_or(UNBOUND, |term| object(term, objects))
                };
                self.collect(body, true, &objects, depth.checked_sub(1)?, sources)
            }
            // While exploring, the tuples of a fact that can change are still growing.
            None if !self.exploring || fact.fixed => {
                let known = arguments.enumerate().filter(|(_, object)| ![WANTED, UNBOUND].contains(object));
                let tuples = self.relations.narrowest(atom.fact, known);
                sources.push(Source::Tuples(position, tuples));
                Some(tuples.len())
            }
            _ => None,
        }
    }
}
