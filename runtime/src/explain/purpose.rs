//! What each step of a plan is for.

use super::part::Clause;
use super::report::{Purpose, Purposes, Supply};
use crate::order::{self, Link};
use alloc::{string::String, vec::Vec};
use bitplan_tables::model::{Comparison, Domain, FactId, ObjectId, Value};
use bitplan_tables::replay::{Instance, Replay};
use bitplan_tables::{Facts, Literal, OperatorId, Slot, Tables};

pub(super) fn purposes(
    tables: Tables<'_>,
    domain: &Domain,
    replay: &Replay<'_>,
    operators: &[OperatorId],
    links: &[Link],
) -> Purposes {
    let (facts, rows) = (tables.facts(), tables.operators().rows);
    let purpose = |operator: &OperatorId| {
        let (verb, arguments) = rows.get(operator.0);
        let arguments: Vec<_> = arguments.map(ObjectId).collect();
        Purpose { action: replay.show_action(&domain.verbs[verb as usize], &arguments), supplies: Vec::new() }
    };
    let (mut steps, mut links) = (Vec::from_iter(operators.iter().map(purpose)), links.to_vec());
    links.sort_unstable();
    for alike in links.chunk_by(|a, b| (a.provider, a.supply) == (b.provider, b.supply)) {
        let (what, is_number) = match alike[0].supply {
            order::Supply::Literal(literal) => (show_literal(&facts, replay, literal), false),
            order::Supply::Field(field) => {
                (replay.show_instance(&instance_in(&facts, facts.row_of_field.get(field.0))), true)
            }
        };
        let mut consumers: Vec<_> = alike.iter().map(|link| link.consumer).collect();
        let goal = consumers.pop_if(|consumer| *consumer == operators.len()).is_some();
        steps[alike[0].provider].supplies.push(Supply { what, is_number, steps: consumers, goal });
    }
    Purposes { steps }
}

fn instance_in(facts: &Facts<'_>, row: u32) -> Instance {
    let (fact, arguments) = facts.rows.get(row);
    (FactId(fact), arguments.map(ObjectId).collect())
}

fn show_literal(facts: &Facts<'_>, replay: &Replay<'_>, literal: Literal) -> String {
    let row = facts.row_of_bit.get(literal.bit());
    let instance = instance_in(facts, row);
    let value = match facts.slot_of_row(instance.0, row) {
        Slot::Choice { first, ty, optional } => {
            let place = (literal.bit() - first).checked_sub(optional.into());
            Value::Object(place.map(|place| replay.members(ty)[place as usize]))
        }
        _ => Value::Bool(true),
    };
    let comparison = if literal.value() { Comparison::Equal } else { Comparison::Unequal };
    let part = Clause { instance, comparison, value }.part();
    replay.show_condition(&part.condition, part.wanted, &[], &[])
}
