//! A goal of any kind, as an agent keeps it.

use crate::agent::{Built, RawAim, RawClause};
use crate::typed::goal::Wanted;
use crate::typed::raw::{raw, typed};
use crate::typed::show::show_value;
use crate::{Domain, Level, Objective};
use core::{fmt, marker::PhantomData};
use ref_cast::{RefCastCustom, ref_cast_custom};

/// One of an [`Agent`](crate::Agent)'s goals: a declared one, a [`Condition`](crate::Condition) or the level's own.
#[derive(Clone, PartialEq, Eq, RefCastCustom)]
#[repr(transparent)]
pub struct Aim<D: Domain> {
    pub(crate) raw: RawAim,
    domain: PhantomData<D>,
}

impl<D: Domain> Aim<D> {
    #[inline(always)] // A game that builds no goal at run time then has no code for that.
    pub(crate) fn new(wanted: Wanted<'_, D>) -> Self {
        Self::from_raw(match wanted {
            Wanted::Declared(goal) => RawAim::Declared(raw(goal)),
            Wanted::OfLevel => RawAim::OfLevel,
            Wanted::Clauses(clauses) => RawAim::Built(Built::new(clauses.into())),
        })
    }

    pub(crate) fn from_raw(raw: RawAim) -> Self {
        Self { raw, domain: PhantomData }
    }

    #[ref_cast_custom]
    pub(crate) fn from_ref(raw: &RawAim) -> &Self;

    /// The variant of the domain's `Goal`, if it is one.
    pub fn declared(&self) -> Option<D::Goal> {
        self.raw.declared().map(typed)
    }

    /// Whether it is this goal.
    pub fn is(&self, goal: impl Objective<D>) -> bool {
        match (self.wanted(), goal.wanted()) {
            (Wanted::Declared(own), Wanted::Declared(other)) => own == other,
            (Wanted::OfLevel, Wanted::OfLevel) => true,
            (Wanted::Clauses(own), Wanted::Clauses(other)) => own == other,
            _ => false,
        }
    }

    /// Shows it with the names of a level's objects.
    pub fn display(&self, level: &Level<D>) -> impl fmt::Display + fmt::Debug {
        fmt::from_fn(move |f| match self.wanted() {
            Wanted::Declared(goal) => write!(f, "{}", level.display(goal)),
            Wanted::OfLevel => write!(f, "the goal of {}", level.name()),
            Wanted::Clauses(clauses) => clauses.iter().enumerate().try_for_each(|(index, clause)| {
                let (fact, value) = (
                    level.display(typed::<D::Fact>(&clause.fact)),
                    show_value(level.tables(), clause.value()),
                );
                write!(
                    f,
                    "{}{fact} {} {value}",
                    if index == 0 { "" } else { ", " },
                    clause.comparison.symbol()
                )
            }),
        })
    }
}

impl<D: Domain> Objective<D> for Aim<D> {
    fn wanted(&self) -> Wanted<'_, D> {
        match &self.raw {
            RawAim::Declared(goal) => Wanted::Declared(typed(goal)),
            RawAim::OfLevel => Wanted::OfLevel,
            RawAim::Built(clauses) => Wanted::Clauses(clauses),
        }
    }
}

impl<D: Domain> fmt::Debug for Aim<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.wanted() {
            Wanted::Declared(goal) => goal.fmt(f),
            Wanted::OfLevel => f.write_str("LevelGoal"),
            Wanted::Clauses(clauses) => {
                f.debug_list().entries(clauses.iter().map(RawClause::parts::<D>)).finish()
            }
        }
    }
}
