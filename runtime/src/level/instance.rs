//! A fact, an action or a goal, in terms that stay true when a level is ground again.

use super::Generations;
use bitplan_tables::Rows;
use bitplan_tables::model::ObjectId;
use core::hash::{Hash, Hasher};
use core::ops::Range;
use smallvec::SmallVec;

/// An object. The generation matters only in a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Argument {
    pub object: u32,
    pub generation: u32,
}

/// A declaration with its arguments.
#[derive(Debug, Default, Eq, PartialOrd, Ord)]
pub(crate) struct RawInstance {
    pub declaration: u32,
    pub arguments: SmallVec<[Argument; 3]>,
}

// Derived, the first two would be inlined at dozens of places.
impl Clone for RawInstance {
    #[inline(never)]
    fn clone(&self) -> Self {
        Self { declaration: self.declaration, arguments: SmallVec::from_slice(&self.arguments) }
    }
}

impl PartialEq for RawInstance {
    #[inline(never)]
    fn eq(&self, other: &Self) -> bool {
        self.declaration == other.declaration && self.arguments == other.arguments
    }
}

impl Hash for RawInstance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.declaration, &self.arguments).hash(hasher);
    }
}

impl RawInstance {
    #[inline(never)]
    pub fn at(rows: &Rows<'_>, row: u32, generations: &Generations) -> Self {
        let (declaration, objects) = rows.get(row);
        let mut arguments: SmallVec<[_; 3]> = SmallVec::from_elem(Argument::default(), objects.len());
        for (argument, object) in arguments.iter_mut().zip(objects) {
            *argument = generations.current(object);
        }
        Self { declaration, arguments }
    }

    #[inline(never)]
    pub fn objects(&self) -> SmallVec<[ObjectId; 6]> {
        let mut objects: SmallVec<[_; 6]> = SmallVec::from_elem(ObjectId(0), self.arguments.len());
        for (object, argument) in objects.iter_mut().zip(&self.arguments) {
            object.0 = argument.object;
        }
        objects
    }

    /// Its rows, whatever is in its slots now. An action has one for each value of its implicit parameters.
    #[inline(never)]
    pub fn rows(&self, rows: &Rows<'_>) -> Range<u32> {
        rows.find(self.declaration, &self.objects())
    }

    /// Whether none of its objects has been removed from a pool.
    #[inline(never)]
    pub fn is_current(&self, generations: &Generations) -> bool {
        self.arguments.iter().all(|argument| generations.is_current(*argument))
    }
}
