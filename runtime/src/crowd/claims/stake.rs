//! Works out a member's claims by running its plan in the imagination.

use super::Ledger;
use super::amounts::{Amount, Tally};
use super::places::Hold;
use crate::agent::Course;
use crate::effort;
use crate::engine::applicable_row;
use crate::engine::{Engine, Write};
use crate::level::slot_of;
use crate::random::combine;
use alloc::{borrow::ToOwned, vec::Vec};
use bitplan_tables::model::Value;
use bitplan_tables::{Facts, Field, FieldId, OperatorId};

/// The claims of one course, and the memory to find them.
#[derive(Default)]
pub(in crate::crowd) struct Replay {
    /// Each with its object, and the operator of its first use.
    pub(super) holds: Vec<(u32, Option<OperatorId>, Hold)>,
    pub(super) amounts: Vec<(FieldId, Field, Amount)>,
    pub(super) writes: Vec<Write>,
    state: Vec<u64>,
    step_writes: Vec<Write>,
    /// The same steps, with some of the claimed changes.
    pub(super) trial: crate::engine::Replay,
    /// The real state, on which others' writes are tried.
    pub(super) later: Vec<u64>,
    pub(super) mask: Vec<u64>,
    /// The claims of others that a new plan takes over: a number, and a place in its list.
    pub(super) taken: Vec<(FieldId, usize)>,
}

fn held_objects<'a>(
    facts: &'a Facts<'_>,
    rows: &'a [u32],
    state: &'a [u64],
) -> impl Iterator<Item = u32> + 'a {
    rows.iter().filter_map(|row| match facts.get(slot_of(facts, *row), state) {
        Value::Object(object) => object.map(|object| object.0),
        Value::Bool(_) | Value::Integer(_) => None,
    })
}

impl Replay {
    pub fn run(
        &mut self,
        engine: &mut Engine<'_>,
        ledger: &Ledger,
        own_mask: &[u64],
        slot: usize,
        course: Course<'_>,
    ) {
        let (claims, facts) = (engine.tables.claims(), engine.tables.facts());
        self.holds.clear();
        self.amounts.clear();
        self.writes.clear();
        let standing = Hold { holder: Some(slot), is_standing: true, ..Hold::default() };
        self.holds.extend(
            held_objects(&facts, &ledger.holding_facts, course.state).map(|object| (object, None, standing)),
        );
        let has_claims = |id: &OperatorId| {
            !claims.places.is_empty() && claims.places.get(id.0).len() > 0
                || !claims.numbers.is_empty() && claims.numbers.get(id.0).len() > 0
        };
        let steps = &course.steps[..course.steps.iter().rposition(has_claims).map_or(0, |last| last + 1)];
        if steps.is_empty() && !course.running.as_ref().is_some_and(has_claims) {
            return;
        }
        engine.effort += effort::crowd::STAKE_PER_WORD * course.state.len() as u64;
        course.state.clone_into(&mut self.state);
        let (mut arrival, is_running) = (0, course.running.is_some());
        for (place, step) in course.running.iter().chain(steps).enumerate() {
            let is_first = is_running && place == 0;
            self.step_writes.clear();
            let operator = if is_first { Some(*step) } else { applicable_row(engine, *step, &self.state) };
            if is_first {
                let changed =
                    course.state.iter().zip(course.projected).enumerate().filter(|(_, (a, b))| a != b);
                self.step_writes.extend(
                    changed.map(|(word, (before, after))| (word, before ^ after, after & (before ^ after))),
                );
            } else if let Some(operator) = operator {
                engine.writes(operator, &self.state, &mut |word, mask, bits| {
                    self.step_writes.push((word, mask, bits))
                });
            }
            let operator = operator.unwrap_or(*step);
            let cost = if is_first {
                engine.cost_once_begun(operator, &self.state)
            } else {
                engine.cost(operator, &self.state)
            };
            let (end, is_own) = (arrival + u64::from(cost), !ledger.is_claimed_for(slot, operator));
            if !is_first && let Some(write) = engine.clock_write(operator, &self.state) {
                self.step_writes.push(write);
            }
            let (step, first_amount) = (place.saturating_sub(usize::from(is_running)), self.amounts.len());
            for field in (is_own && !claims.numbers.is_empty())
                .then(|| claims.numbers.get(operator.0))
                .into_iter()
                .flatten()
            {
                let (id, field) = (FieldId(field), engine.expressions.field(FieldId(field)));
                let change = -field.get(&self.state);
                let amount = Amount { holder: slot, change, operator, is_running: is_first, step, arrival };
                self.amounts.push((id, field, amount));
            }
            for &(word, mask, bits) in &self.step_writes {
                self.state[word] = self.state[word] & !mask | bits;
                if mask & !own_mask[word] != 0 {
                    self.writes.push((word, mask & !own_mask[word], bits & !own_mask[word]));
                }
            }
            for (_, field, amount) in &mut self.amounts[first_amount..] {
                amount.change += field.get(&self.state);
            }
            for object in (is_own && !claims.places.is_empty())
                .then(|| claims.places.get(operator.0))
                .into_iter()
                .flatten()
            {
                let known = self.holds.iter().position(|(other, ..)| *other == object).unwrap_or_else(|| {
                    let hold =
                        Hold { holder: Some(slot), is_running: is_first, step, arrival, ..Hold::default() };
                    self.holds.push((object, Some(operator), hold));
                    self.holds.len() - 1
                });
                let hold = &mut self.holds[known].2;
                hold.end = end;
                hold.writes = self.writes.len();
                hold.will_stand |=
                    held_objects(&facts, &ledger.holding_facts, &self.state).any(|held| held == object);
            }
            arrival = end;
            engine.effort += effort::crowd::STAKE_STEP;
        }
        self.amounts.retain(|(.., amount)| amount.change != 0);
    }
}

impl Ledger {
    /// Makes these the claims of a member. It keeps its turn in each line in which it already stands.
    pub(in crate::crowd) fn enter(&mut self, slot: usize, replay: &Replay, margin: f32) {
        let mut stake = core::mem::take(self.stake_mut(slot));
        self.stakes[slot].utility = stake.utility;
        for object in
            stake.objects.drain(..).filter(|object| replay.holds.iter().all(|(kept, ..)| kept != object))
        {
            self.leave_line(object, slot);
        }
        stake.fields.drain(..).for_each(|field| self.drop_amounts(field, slot));
        let mut digest = 0u64;
        for &(object, _, hold) in &replay.holds {
            self.line_up(object, hold, margin);
            stake.objects.push(object);
            digest = digest.wrapping_add(hash_of(object, &hold));
        }
        for &(id, field, amount) in &replay.amounts {
            let make = || Tally::new(field, self.spare_amounts.pop().unwrap_or_default());
            self.amounts.get_or_insert_with(id, make).push(amount);
            if !stake.fields.contains(&id) {
                stake.fields.push(id);
            }
            digest = digest.wrapping_add(combine(combine(1, id.0.into()), amount.change as u64));
        }
        stake.writes.clone_from(&replay.writes);
        stake.is_stalled = false;
        self.has_changed |= core::mem::replace(&mut stake.digest, digest) != digest;
        self.stakes[slot] = stake;
    }

    /// A member's first step has started, in the state for which its claims were entered. This spares another replay.
    pub(in crate::crowd) fn begin_step(&mut self, slot: usize) {
        let Some(stake) = self.stakes.get_mut(slot) else { return };
        let digest = stake.digest;
        for object in &stake.objects {
            let mut holds = self.lines.get_mut(object).into_iter().flatten();
            let Some(hold) = holds.find(|hold| hold.holder == Some(slot) && !hold.is_standing) else {
                continue;
            };
            stake.digest = stake.digest.wrapping_sub(hash_of(*object, hold));
            hold.is_running = hold.step == 0;
            hold.step = hold.step.saturating_sub(1);
            stake.digest = stake.digest.wrapping_add(hash_of(*object, hold));
        }
        for field in &stake.fields {
            if let Some(tally) = self.amounts.get_mut(field) {
                tally.begin_step(slot);
            }
        }
        self.has_changed |= stake.digest != digest;
    }
}

/// A hash of what others can see of a hold.
fn hash_of(object: u32, hold: &Hold) -> u64 {
    combine(2, u64::from(object) << 2 | u64::from(hold.is_standing) << 1 | u64::from(hold.is_running))
}
