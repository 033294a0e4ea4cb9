//! A goal of any kind by name.

use super::LostKind;
use super::digest::{Digest, record};
use super::names::{Named, Namer, Resolved, Resolver, Setting};
use crate::agent::{Built, RawAim, RawClause};
use alloc::{string::String, vec::Vec};
use bitplan_tables::model::{Comparison, Value};
use core::mem::discriminant;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum NamedGoal {
    Declared(Named),
    OfLevel,
    Built(Vec<NamedClause>),
}

record! {
    NamedClause {
        comparison: String,
        operands: Setting,
    }
}

impl Digest for NamedGoal {
    fn digest(&self, sum: &mut u32) {
        let (kind, goal): (u8, &dyn Digest) = match self {
            Self::Declared(goal) => (0, goal),
            Self::OfLevel => (1, &false),
            Self::Built(clauses) => (2, clauses),
        };
        kind.digest(sum);
        goal.digest(sum);
    }
}

impl Namer<'_> {
    pub fn goal(&self, goal: &RawAim) -> NamedGoal {
        let name = |clause: &RawClause| NamedClause {
            comparison: clause.comparison.symbol().into(),
            operands: self.setting(&clause.fact, clause.value),
        };
        match goal {
            RawAim::Declared(goal) => NamedGoal::Declared(self.name(self.goals, goal)),
            RawAim::OfLevel => NamedGoal::OfLevel,
            RawAim::Built(clauses) => NamedGoal::Built(clauses.iter().map(name).collect()),
        }
    }
}

impl Resolver<'_> {
    pub fn goal(&mut self, goal: &NamedGoal) -> Option<RawAim> {
        let (rows, declared) = (self.tables.goals().rows, self.namer.goals);
        match goal {
            NamedGoal::Declared(named) => {
                self.instance(declared, &rows, named, LostKind::Goal).map(RawAim::Declared)
            }
            NamedGoal::OfLevel => self.expect(
                (rows.ends.len() as usize > declared.len()).then_some(RawAim::OfLevel),
                LostKind::Goal,
                ":goal",
            ),
            NamedGoal::Built(named) => {
                let clauses = named.iter().map(|clause| self.clause(clause)).collect::<Option<_>>()?;
                Some(RawAim::Built(Built::new(clauses)))
            }
        }
    }

    fn clause(&mut self, named: &NamedClause) -> Option<RawClause> {
        let Resolved { fact, slot, value } = self.setting(&named.operands)?;
        let facts = self.tables.facts();
        let initial = facts.get(slot, &facts.initial_state().collect::<Vec<_>>());
        let comparison = Comparison::from_symbol(&named.comparison);
        let fitting = comparison.filter(|_| discriminant(&initial) == discriminant(&value));
        let generation =
            if let Value::Object(Some(object)) = value { self.generations.of(object.0) } else { 0 };
        Some(RawClause {
            fact,
            comparison: self.expect(fitting, LostKind::Value, &named.operands)?,
            value,
            generation,
        })
    }
}
