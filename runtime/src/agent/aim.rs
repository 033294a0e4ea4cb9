//! A goal of any kind, as an agent keeps it.

use super::Schema;
use crate::engine::Target;
use crate::level::{Generations, RawInstance, Shared, Threadsafe};
use alloc::boxed::Box;
use bitplan_tables::model::{Comparison, FactId, Value};
use bitplan_tables::{FALSE, Goals, Tables};
use core::{fmt::Debug, ops::Deref, panic::RefUnwindSafe};

#[derive(Debug)]
pub(crate) enum RawAim {
    Declared(RawInstance),
    OfLevel,
    Built(Built),
}

/// A goal that was built at run time. It brings the code for such goals, so a game that builds none does not link that.
#[derive(Clone, Debug)]
pub(crate) struct Built(Shared<dyn Clauses>);

trait Clauses: Debug + Threadsafe + RefUnwindSafe {
    fn list(&self) -> &[RawClause];
    fn is(&self, other: &[RawClause]) -> bool;
    fn is_current(&self, generations: &Generations) -> bool;
    fn aim(&self, tables: Tables<'_>, generations: &Generations, target: &mut Target);
}

impl Clauses for Box<[RawClause]> {
    fn list(&self) -> &[RawClause] {
        self
    }

    fn is(&self, other: &[RawClause]) -> bool {
        **self == *other
    }

    fn is_current(&self, generations: &Generations) -> bool {
        self.iter().all(|clause| clause.is_current(generations))
    }

    fn aim(&self, tables: Tables<'_>, generations: &Generations, target: &mut Target) {
        RawClause::aim(self, tables, generations, target);
    }
}

impl Built {
    pub fn new(clauses: Box<[RawClause]>) -> Self {
        Self(Shared::new(clauses))
    }
}

impl Deref for Built {
    type Target = [RawClause];

    fn deref(&self) -> &[RawClause] {
        self.0.list()
    }
}

// Derived, these two would be inlined at dozens of places.
impl Clone for RawAim {
    #[inline(never)]
    fn clone(&self) -> Self {
        match self {
            Self::Declared(goal) => Self::Declared(goal.clone()),
            Self::OfLevel => Self::OfLevel,
            Self::Built(built) => Self::Built(built.clone()),
        }
    }
}

impl PartialEq for RawAim {
    #[inline(never)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Declared(own), Self::Declared(other)) => own == other,
            (Self::OfLevel, Self::OfLevel) => true,
            (Self::Built(own), Self::Built(other)) => own.0.is(other),
            _ => false,
        }
    }
}

impl Eq for RawAim {}

/// One fact compared with a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RawClause {
    pub(crate) fact: RawInstance,
    pub(crate) comparison: Comparison,
    pub(crate) value: Value,
    /// That of the value, if it is an object.
    pub(crate) generation: u32,
}

impl RawClause {
    pub(crate) fn is_current(&self, generations: &Generations) -> bool {
        let is_gone = |object: u32| generations.of(object) != self.generation;
        self.fact.is_current(generations)
            && !matches!(self.value, Value::Object(Some(object)) if is_gone(object.0))
    }

    /// Makes some clauses the target of a search. One about an object that has left its pool never holds.
    pub(crate) fn aim(clauses: &[Self], tables: Tables<'_>, generations: &Generations, target: &mut Target) {
        target.clear();
        for Self { fact, comparison, value, .. } in clauses {
            target.require_instance(tables, FactId(fact.declaration), &fact.objects(), *comparison, *value);
        }
        if !clauses.iter().all(|clause| clause.is_current(generations)) {
            target.condition = FALSE;
        }
    }
}

impl RawAim {
    /// The goal in a row.
    #[inline(never)]
    pub fn at(goals: &Goals<'_>, row: u32, schema: &Schema, generations: &Generations) -> Self {
        let goal = RawInstance::at(&goals.rows, row, generations);
        if goal.declaration < schema.goals { Self::Declared(goal) } else { Self::OfLevel }
    }

    pub fn declared(&self) -> Option<&RawInstance> {
        if let Self::Declared(goal) = self { Some(goal) } else { None }
    }

    /// Whether none of its objects has been removed from a pool.
    pub fn is_current(&self, generations: &Generations) -> bool {
        match self {
            Self::Declared(goal) => goal.is_current(generations),
            Self::OfLevel => true,
            Self::Built(built) => built.0.is_current(generations),
        }
    }

    /// Its row, unless it was built at run time or can never hold.
    #[inline(never)]
    pub fn row(&self, goals: &Goals<'_>, schema: &Schema) -> Option<u32> {
        match self {
            Self::Declared(goal) => goal.rows(&goals.rows).next(),
            Self::OfLevel if goals.rows.ends.len() > schema.goals => goals.rows.of(schema.goals).next(),
            Self::OfLevel | Self::Built(_) => None,
        }
    }

    /// Makes it the target of a search.
    #[inline(never)]
    pub fn aim(
        &self,
        tables: Tables<'_>,
        goals: &Goals<'_>,
        schema: &Schema,
        generations: &Generations,
        target: &mut Target,
    ) {
        if let Self::Built(built) = self {
            return built.0.aim(tables, generations, target);
        }
        target.declare(goals, self.row(goals, schema).filter(|_| self.is_current(generations)));
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader, image, write_all};
    use alloc::vec::Vec;

    image!(RawClause: fact, comparison, value, generation);

    impl Image for RawAim {
        fn write(&self, image: &mut Vec<u32>) {
            match self {
                Self::Declared(goal) => (0u32, goal.clone()).write(image),
                Self::OfLevel => image.push(1),
                Self::Built(clauses) => {
                    image.push(2);
                    write_all(clauses.iter(), image);
                }
            }
        }

        fn read(image: &mut Reader<'_>) -> Option<Self> {
            match u32::read(image)? {
                0 => Image::read(image).map(Self::Declared),
                1 => Some(Self::OfLevel),
                _ => Vec::read(image).map(|clauses| Self::Built(Built::new(clauses.into()))),
            }
        }
    }
}
