//! A fact, an action or a goal, in terms that stay true when a level is ground again.

use super::Generations;
use bitplan_tables::Rows;
use bitplan_tables::model::ObjectId;
use core::ops::Range;
use smallvec::SmallVec;

/// An object. The generation matters only in a pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Argument {
    pub object: u32,
    pub generation: u32,
}

/// A declaration with its arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RawInstance {
    pub declaration: u32,
    pub arguments: SmallVec<[Argument; 3]>,
}

impl RawInstance {
    #[inline(never)]
    pub fn at(rows: &Rows<'_>, row: u32, generations: &Generations) -> Self {
        let (declaration, objects) = rows.get(row);
        Self { declaration, arguments: objects.map(|object| generations.current(object)).collect() }
    }

    pub fn objects(&self) -> SmallVec<[ObjectId; 6]> {
        self.arguments.iter().map(|argument| ObjectId(argument.object)).collect()
    }

    /// Its rows, whatever is in its slots now. An action has one for each value of its implicit parameters.
    #[inline(never)]
    pub fn rows(&self, rows: &Rows<'_>) -> Range<u32> {
        rows.find(self.declaration, &self.objects())
    }

    /// Whether none of its objects has been removed from a pool.
    pub fn is_current(&self, generations: &Generations) -> bool {
        self.arguments.iter().all(|argument| generations.is_current(*argument))
    }
}
