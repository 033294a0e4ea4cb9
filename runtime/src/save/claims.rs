//! An agent's claims by name.

use super::digest::{code, decode, record};
use super::names::{Named, Resolver, name_of};
use crate::agent::snapshot::{Amount, HoldingsSnapshot, Stage};
use crate::{Domain, Id};
use alloc::{string::String, vec::Vec};
use bitplan_tables::Tables;

const STAGES: &[Stage] = &[Stage::First, Stage::Later, Stage::Spent];

record! {
    #[derive(Default)]
    ClaimsRecord {
        for_plan: Vec<String>,
        for_facts: Vec<String>,
        for_game: Vec<String>,
        amounts: Vec<AmountRecord>,
    }
}

record! {
    AmountRecord {
        object: String,
        fact: Named,
        amount: u32,
        stage: u8,
    }
}

impl ClaimsRecord {
    pub fn new<D: Domain>(tables: Tables<'_>, held: &HoldingsSnapshot<D>) -> Self {
        let names = |objects: &[Id]| objects.iter().map(|object| name_of(tables, object.number)).collect();
        let amount = |&Amount { object, fact, amount, stage }: &Amount<D>| AmountRecord {
            object: name_of(tables, object.number),
            fact: Named::new(tables, fact),
            amount,
            stage: code(STAGES, stage),
        };
        Self {
            for_plan: names(&held.for_plan),
            for_facts: names(&held.for_facts),
            for_game: names(&held.for_game),
            amounts: held.amounts.iter().map(amount).collect(),
        }
    }
}

impl Resolver<'_> {
    pub fn claims<D: Domain>(&mut self, record: &ClaimsRecord) -> HoldingsSnapshot<D> {
        let [for_plan, for_facts, for_game] = [&record.for_plan, &record.for_facts, &record.for_game]
            .map(|names| names.iter().filter_map(|name| Some(Id::new(self.object(name)?.0))).collect());
        let amount = |AmountRecord { object, fact, amount, stage }: &AmountRecord| {
            Some(Amount {
                object: Id::new(self.object(object)?.0),
                fact: self.fact(fact)?.0,
                amount: *amount,
                stage: decode(STAGES, *stage),
            })
        };
        HoldingsSnapshot {
            for_plan,
            for_facts,
            for_game,
            amounts: record.amounts.iter().filter_map(amount).collect(),
        }
    }
}
