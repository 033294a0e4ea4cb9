//! A goal of any kind, as an agent keeps it.

use crate::scheduler::Shared;
use crate::typed::goal::Wanted;
use crate::typed::show::show_value;
use crate::{Condition, Domain, Level, Objective};
use core::fmt;

/// One of an [`Agent`](crate::Agent)'s goals: a declared one, a [`Condition`] or the level's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aim<D: Domain>(Kind<D>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind<D: Domain> {
    Declared(D::Goal),
    OfLevel,
    Built(Shared<Condition<D>>),
}

impl<D: Domain> Aim<D> {
    pub(crate) fn new(wanted: Wanted<'_, D>) -> Self {
        Self(match wanted {
            Wanted::Declared(goal) => Kind::Declared(goal),
            Wanted::OfLevel => Kind::OfLevel,
            Wanted::Clauses(clauses) => Kind::Built(Shared::new(Condition { clauses: clauses.into() })),
        })
    }

    /// The variant of the domain's `Goal`, if it is one.
    pub fn declared(&self) -> Option<D::Goal> {
        if let Kind::Declared(goal) = self.0 { Some(goal) } else { None }
    }

    /// Whether it is this goal.
    pub fn is(&self, goal: impl Objective<D>) -> bool {
        match (&self.0, goal.wanted()) {
            (Kind::Declared(own), Wanted::Declared(other)) => *own == other,
            (Kind::OfLevel, Wanted::OfLevel) => true,
            (Kind::Built(own), Wanted::Clauses(other)) => own.clauses == other,
            _ => false,
        }
    }

    /// Shows it with the names of a level's objects.
    pub fn display(&self, level: &Level<D>) -> impl fmt::Display + fmt::Debug {
        fmt::from_fn(move |f| match &self.0 {
            Kind::Declared(goal) => write!(f, "{}", level.display(*goal)),
            Kind::OfLevel => write!(f, "the goal of {}", level.name()),
            Kind::Built(condition) => condition.clauses.iter().enumerate().try_for_each(|(index, clause)| {
                let (fact, value) = (level.display(clause.fact), show_value(level.tables(), clause.value));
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
        match &self.0 {
            Kind::Declared(goal) => Wanted::Declared(*goal),
            Kind::OfLevel => Wanted::OfLevel,
            Kind::Built(condition) => condition.wanted(),
        }
    }
}
