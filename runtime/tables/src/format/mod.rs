//! The table format: one run of bytes for a level, viewed in place.
//!
//! The bytes are the same on every platform, and static and owned tables differ only in who holds them.

mod aligned;
mod claims;
mod column;
mod derived;
mod expressions;
mod facts;
mod goals;
mod hierarchy;
mod ids;
mod indexes;
mod interval;
mod invariants;
mod keys;
mod layout;
mod lists;
mod literal;
mod operators;
mod pools;
mod quantities;
mod records;
mod relaxed;
mod routes;
mod rows;
mod solutions;
mod timing;
mod writer;

pub use aligned::{Aligned, NarrowLists};
pub use claims::*;
pub use column::{Column, Items, halves};
pub use derived::*;
pub use expressions::*;
pub use facts::*;
pub use goals::*;
pub use hierarchy::*;
pub use ids::*;
pub use indexes::*;
pub use interval::{Interval, Operand};
pub use invariants::*;
pub use keys::{Address, Keys, NO_BIT, OwnedKeys};
pub use layout::{Part, Reader, Texts};
pub use lists::{Lists, OwnedLists};
pub use literal::{Bits, Field, Literal, Pairing, ones};
pub use operators::*;
pub use pools::*;
pub use quantities::*;
pub use records::Records;
pub use relaxed::*;
pub use routes::*;
pub use rows::{OwnedRows, Rows};
pub use solutions::*;
pub use timing::*;
pub use writer::Writer;

use crate::model::{self, Domain, Level, Name, Object, Span, TypeId};
use alloc::vec::Vec;
use core::ops::ControlFlow;
use layout::parts;

parts! {
    /// What only people, saves and regrounding need.
    Names / OwnedNames {
        /// The level's name, alone.
        level: Texts<'a>,
        /// For each object, its name.
        objects: Texts<'a>,
        /// For each object, one more than its narrowest type.
        object_types: Column<'a>,
        /// If objects were removed: for each object its id, and then the next that is free. Otherwise ids count up.
        ids: Column<'a>,
        /// For each fact declaration, its name.
        facts: Texts<'a>,
        /// For each verb, its name.
        verbs: Texts<'a>,
        /// For each goal declaration, its name.
        goals: Texts<'a>,
        /// The ungrounded domain, encoded.
        domain: &'a [u8],
        /// The level's own goal, if any, and whether it has unit costs, encoded.
        problem: &'a [u8],
    }
}

impl<'a> Names<'a> {
    /// Each object's id and name.
    pub fn objects(&self) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
        let Self { objects, object_types, ids, .. } = *self;
        (0..object_types.len())
            .map(move |index| (if ids.is_empty() { index } else { ids.get(index) }, objects.get(index)))
    }

    /// The name of an object, if the level has it.
    pub fn name_of(&self, id: u32) -> Option<&'a str> {
        let count = self.object_types.len();
        let index = if self.ids.is_empty() {
            id
        } else {
            column::partition_point(0..count, |at| self.ids.get(at) < id)
        };
        (index < count && (self.ids.is_empty() || self.ids.get(index) == id)).then(|| self.objects.get(index))
    }

    /// The id that the next object would get.
    pub fn next_id(&self) -> u32 {
        if self.ids.is_empty() { self.object_types.len() } else { self.ids.get(self.object_types.len()) }
    }
}

#[derive(Clone, Copy)]
enum Section {
    Names,
    Facts,
    Expressions,
    Derived,
    Operators,
    Indexes,
    Goals,
    Invariants,
    Claims,
    Pools,
    Timing,
    Routes,
    Declared,
    General,
    Solutions,
    Hierarchy,
}

/// How many numbers the directory has: where the data starts, and then those of each section.
const DIRECTORY: usize = Section::Hierarchy.start() + Section::Hierarchy.numbers();

impl Section {
    const ALL: [Self; 16] = {
        use Section::*;
        [
            Names,
            Facts,
            Expressions,
            Derived,
            Operators,
            Indexes,
            Goals,
            Invariants,
            Claims,
            Pools,
            Timing,
            Routes,
            Declared,
            General,
            Solutions,
            Hierarchy,
        ]
    };

    const fn numbers(self) -> usize {
        match self {
            Self::Names => Names::NUMBERS,
            Self::Facts => Facts::NUMBERS,
            Self::Expressions => Expressions::NUMBERS,
            Self::Derived => Derived::NUMBERS,
            Self::Operators => Operators::NUMBERS,
            Self::Indexes => Indexes::NUMBERS,
            Self::Goals => Goals::NUMBERS,
            Self::Invariants => Invariants::NUMBERS,
            Self::Claims => Claims::NUMBERS,
            Self::Pools => Pools::NUMBERS,
            Self::Timing => Timing::NUMBERS,
            Self::Routes => Routes::NUMBERS,
            Self::Declared | Self::General => Relaxed::NUMBERS,
            Self::Solutions => Solutions::NUMBERS,
            Self::Hierarchy => Hierarchy::NUMBERS,
        }
    }

    /// Where its numbers start in the directory. That is the same in every level, so a view of it reads from constant places.
    const fn start(self) -> usize {
        match (self as usize).checked_sub(1) {
            Some(previous) => Self::ALL[previous].start() + Self::ALL[previous].numbers(),
            None => 1,
        }
    }
}

/// A compiled level. Each accessor views one section, in some nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct Tables<'a> {
    bytes: &'a [u8],
}

impl<'a> Tables<'a> {
    /// Views bytes that this version of the compiler wrote.
    #[inline(always)]
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { bytes }
    }

    /// The bytes.
    pub const fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    #[inline(always)]
    fn section<P: Part<'a>>(self, start: usize) -> P {
        P::read(&mut Reader::new(self.bytes, start))
    }

    /// Names and the ungrounded model.
    #[inline]
    pub fn names(self) -> Names<'a> {
        self.section(const { Section::Names.start() })
    }

    /// The layout of a state.
    #[inline]
    pub fn facts(self) -> Facts<'a> {
        self.section(const { Section::Facts.start() })
    }

    /// The short cut to the bits of a fact.
    #[inline(always)]
    pub fn keys(self) -> Keys<'a> {
        Keys(self.bytes)
    }

    /// Ground conditions and numbers.
    #[inline]
    pub fn expressions(self) -> Expressions<'a> {
        self.section(const { Section::Expressions.start() })
    }

    /// Derived facts.
    #[inline]
    pub fn derived(self) -> Derived<'a> {
        self.section(const { Section::Derived.start() })
    }

    /// Ground actions.
    #[inline]
    pub fn operators(self) -> Operators<'a> {
        self.section(const { Section::Operators.start() })
    }

    /// Ways to find operators.
    #[inline]
    pub fn indexes(self) -> Indexes<'a> {
        self.section(const { Section::Indexes.start() })
    }

    /// Ground goals.
    #[inline]
    pub fn goals(self) -> Goals<'a> {
        self.section(const { Section::Goals.start() })
    }

    /// What must hold while actions run.
    #[inline]
    pub fn invariants(self) -> Invariants<'a> {
        self.section(const { Section::Invariants.start() })
    }

    /// What actions and facts claim.
    #[inline]
    pub fn claims(self) -> Claims<'a> {
        self.section(const { Section::Claims.start() })
    }

    /// The types whose objects come and go.
    #[inline]
    pub fn pools(self) -> Pools<'a> {
        self.section(const { Section::Pools.start() })
    }

    /// All that reads the clock.
    #[inline]
    pub fn timing(self) -> Timing<'a> {
        self.section(const { Section::Timing.start() })
    }

    /// The level as a map.
    #[inline]
    pub fn routes(self) -> Routes<'a> {
        self.section(const { Section::Routes.start() })
    }

    /// The relaxed task for declared goals, or the larger one for goals built at run time.
    #[inline]
    pub fn relaxed(self, declared: bool) -> Relaxed<'a> {
        self.section(if declared {
            const { Section::Declared.start() }
        } else {
            const { Section::General.start() }
        })
    }

    /// The goals that the compiler has solved.
    #[inline]
    pub fn solutions(self) -> Solutions<'a> {
        self.section(const { Section::Solutions.start() })
    }

    /// Ground tasks. Only a level in which some goal has a [script](Goals::script) has them.
    #[inline]
    pub fn hierarchy(self) -> Hierarchy<'a> {
        self.section(const { Section::Hierarchy.start() })
    }

    /// The ungrounded domain, without spans or docs.
    pub fn domain(self) -> Domain {
        model::decode(self.names().domain)
    }

    /// The ungrounded level that has these objects and starts in `state`.
    pub fn level(self, domain: &Domain, state: &[u64]) -> Level {
        let facts = self.facts();
        Level {
            init: (0..facts.rows.count()).map(|row| facts.assignment(row, state)).collect(),
            ..self.objects(domain)
        }
    }

    /// The same without its `init`.
    pub fn objects(self, domain: &Domain) -> Level {
        let (names, name) = (self.names(), |text: &str| Name::new(text, Span::default()));
        let objects = names.objects.iter().zip(names.object_types.iter()).skip(domain.objects.len());
        Level {
            objects: objects
                .map(|(text, ty)| Object { name: name(text), ty: ty.checked_sub(1).map(TypeId) })
                .collect(),
            ids: names.ids.iter().collect(),
            ..self.problem()
        }
    }

    /// The same without its objects too.
    pub fn problem(self) -> Level {
        let (goal, unit_costs) = model::decode(self.names().problem);
        Level {
            name: Name::new(self.names().level.get(0), Span::default()),
            goal,
            unit_costs,
            ..Level::default()
        }
    }
}

/// [`Tables`] while they are being made.
#[derive(Debug, Default)]
pub struct OwnedTables<'a> {
    /// Names and the ungrounded model.
    pub names: OwnedNames<'a>,
    /// The layout of a state.
    pub facts: OwnedFacts<'a>,
    /// The short cut to the bits of a fact.
    pub keys: OwnedKeys,
    /// Ground conditions and numbers.
    pub expressions: OwnedExpressions<'a>,
    /// Derived facts.
    pub derived: OwnedDerived<'a>,
    /// Ground actions.
    pub operators: OwnedOperators<'a>,
    /// Ways to find operators.
    pub indexes: OwnedIndexes<'a>,
    /// Ground goals.
    pub goals: OwnedGoals<'a>,
    /// What must hold while actions run.
    pub invariants: OwnedInvariants<'a>,
    /// What actions and facts claim.
    pub claims: OwnedClaims<'a>,
    /// The types whose objects come and go.
    pub pools: OwnedPools<'a>,
    /// All that reads the clock.
    pub timing: OwnedTiming<'a>,
    /// The level as a map.
    pub routes: OwnedRoutes<'a>,
    /// The relaxed task for declared goals.
    pub declared: OwnedRelaxed<'a>,
    /// The relaxed task for any goal.
    pub general: OwnedRelaxed<'a>,
    /// The goals that the compiler has solved.
    pub solutions: OwnedSolutions<'a>,
    /// Ground tasks.
    pub hierarchy: Option<OwnedHierarchy<'a>>,
}

impl OwnedTables<'_> {
    /// Does one step of writing, and gives how many bytes it dealt with. After the last, it gives the bytes that [`Tables::new`] views.
    pub fn write_next<'o>(&'o self, writer: &mut Option<Writer<'o>>) -> ControlFlow<Vec<u8>, usize> {
        let writer = writer.get_or_insert_with(|| Writer::new(&self.keys));
        ControlFlow::Continue(match (Section::ALL.get(writer.section), &self.hierarchy) {
            (Some(Section::Names), _) => writer.write_next::<Names>(&self.names),
            (Some(Section::Facts), _) => writer.write_next::<Facts>(&self.facts),
            (Some(Section::Expressions), _) => writer.write_next::<Expressions>(&self.expressions),
            (Some(Section::Derived), _) => writer.write_next::<Derived>(&self.derived),
            (Some(Section::Operators), _) => writer.write_next::<Operators>(&self.operators),
            (Some(Section::Indexes), _) => writer.write_next::<Indexes>(&self.indexes),
            (Some(Section::Goals), _) => writer.write_next::<Goals>(&self.goals),
            (Some(Section::Invariants), _) => writer.write_next::<Invariants>(&self.invariants),
            (Some(Section::Claims), _) => writer.write_next::<Claims>(&self.claims),
            (Some(Section::Pools), _) => writer.write_next::<Pools>(&self.pools),
            (Some(Section::Timing), _) => writer.write_next::<Timing>(&self.timing),
            (Some(Section::Routes), _) => writer.write_next::<Routes>(&self.routes),
            (Some(Section::Declared), _) => writer.write_next::<Relaxed>(&self.declared),
            (Some(Section::General), _) => writer.write_next::<Relaxed>(&self.general),
            (Some(Section::Solutions), _) => writer.write_next::<Solutions>(&self.solutions),
            (Some(Section::Hierarchy), Some(hierarchy)) => writer.write_next::<Hierarchy>(hierarchy),
            (Some(Section::Hierarchy) | None, _) => return writer.finish_next(),
        })
    }
}
