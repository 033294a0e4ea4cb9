//! A goal of any kind by name.

use super::LostKind;
use super::digest::{Digest, record};
use super::names::{Named, Resolved, Resolver, Setting};
use crate::typed::condition::Clause;
use crate::typed::goal::{Wanted, level_goal};
use crate::{Aim, Domain, Objective, Value};
use alloc::{string::String, vec::Vec};
use bitplan_tables::Tables;
use bitplan_tables::model::Comparison;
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

impl NamedGoal {
    pub fn new<D: Domain>(tables: Tables<'_>, goal: &Aim<D>) -> Self {
        let name = |clause: &Clause<D>| NamedClause {
            comparison: clause.comparison.symbol().into(),
            operands: Setting::new(tables, (clause.fact, clause.value)),
        };
        match goal.wanted() {
            Wanted::Declared(goal) => Self::Declared(Named::new(tables, goal)),
            Wanted::OfLevel => Self::OfLevel,
            Wanted::Clauses(clauses) => Self::Built(clauses.iter().map(name).collect()),
        }
    }
}

impl Resolver<'_> {
    pub fn goal<D: Domain>(&mut self, goal: &NamedGoal) -> Option<Aim<D>> {
        let goals = self.tables.goals();
        match goal {
            NamedGoal::Declared(named) => {
                self.instance(&goals.rows, named, LostKind::Goal).map(|goal| Aim::new(Wanted::Declared(goal)))
            }
            NamedGoal::OfLevel => self
                .expect(level_goal::<D>(&goals), LostKind::Goal, ":goal")
                .map(|_| Aim::new(Wanted::OfLevel)),
            NamedGoal::Built(named) => {
                let clauses: Vec<_> =
                    named.iter().map(|clause| self.clause(clause)).collect::<Option<_>>()?;
                Some(Aim::new(Wanted::Clauses(&clauses)))
            }
        }
    }

    fn clause<D: Domain>(&mut self, named: &NamedClause) -> Option<Clause<D>> {
        let Resolved { fact, slot, value } = self.setting(&named.operands)?;
        let facts = self.tables.facts();
        let initial = Value::from_model(facts.get(slot, &facts.initial_state().collect::<Vec<_>>()));
        let comparison = Comparison::from_symbol(&named.comparison);
        let fitting = comparison.filter(|_| discriminant(&initial) == discriminant(&value));
        Some(Clause { fact, comparison: self.expect(fitting, LostKind::Value, &named.operands)?, value })
    }
}
