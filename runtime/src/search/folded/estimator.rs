//! The estimate of a state: what its bill costs, with the travel scaled to fit the plan in hand.

use super::bill::{Bill, Books};
use super::model::GOAL;
use super::{Map, Model, NONE, Prices};
use crate::engine::memory::weigh;
use crate::search::task::Task;

/// Doors, mounts and fuel make real ways longer than rough ones, but seldom by more than this.
const MOST_SCALE: f32 = 4.0;
/// The share of the cost of the plan in hand that the best plan is taken to have.
const BEST_SHARE: f32 = 0.7;
/// The share of its estimate that a state is taken to need at least.
const LEAST_SHARE: f32 = 0.8;

#[derive(Debug, Default)]
pub(in crate::search) struct Estimator {
    /// That of the state which was evaluated last. With an upgrade, it is for that alone.
    pub bill: Bill,
    at_start: f32,
    prices: Prices,
    travel_scale: f32,
}

weigh!(Estimator: bill, prices);

impl Estimator {
    /// Evaluates the start. `known_cost` is that of a plan.
    pub fn begin(
        &mut self,
        task: &mut Task<'_>,
        model: &mut Model,
        map: &mut Map,
        known_cost: Option<u64>,
    ) -> Option<f32> {
        model.read_stocks(task, task.start, &mut self.bill.values);
        self.prices.begin(task, model, map, &self.bill.values);
        let state = task.start;
        let (work, travel) = self.bill.draw(
            &mut Books { task, model, map, prices: &self.prices, penalty: 0.0 },
            state,
            GOAL,
        )?;
        let likely_cost = known_cost.unwrap_or(0) as f32 * BEST_SHARE;
        self.travel_scale = ((likely_cost - work) / travel.max(1.0)).clamp(1.0, MOST_SCALE);
        self.at_start = (work + self.travel_scale * travel).max(1.0);
        Some(self.at_start)
    }

    /// The estimate of a plan that makes the `upgrade` first, if that is a recipe. `None` if the state looks like a dead end.
    pub fn evaluate(
        &mut self,
        task: &mut Task<'_>,
        model: &mut Model,
        map: &mut Map,
        state: &[u64],
        upgrade: u32,
    ) -> Option<f32> {
        model.read_stocks(task, state, &mut self.bill.values);
        let rest = self.price(task, model, map, state, GOAL, upgrade)?;
        Some(rest + if upgrade == NONE { 0.0 } else { self.price(task, model, map, state, upgrade, NONE)? })
    }

    /// What the bill for one recipe comes to, at the rates after an upgrade.
    fn price(
        &mut self,
        task: &mut Task<'_>,
        model: &mut Model,
        map: &mut Map,
        state: &[u64],
        root: u32,
        upgrade: u32,
    ) -> Option<f32> {
        model.update_rates(task, state, upgrade);
        self.prices.update(task, model, map, state, &self.bill.values);
        let books = &mut Books { task, model, map, prices: &self.prices, penalty: self.at_start };
        let (work, travel) = self.bill.draw(books, state, root)?;
        Some(work + model.pace * self.travel_scale * travel)
    }

    /// About how many folded steps the last bill takes. A recipe that is repeated is seldom done all at once.
    pub fn folded_steps(&self) -> usize {
        self.bill.uses.iter().map(|uses| (*uses as usize).min(2)).sum()
    }

    /// What it would add to the last estimate if a mover went to this place.
    #[inline]
    pub fn shift(&self, map: &Map, place: u32) -> f32 {
        let here = self.bill.here[map.mover_of(place) as usize];
        let shift = self.bill.nearness[place as usize] - self.bill.nearness[here as usize];
        if shift.is_finite() { self.travel_scale * shift } else { 0.0 }
    }

    /// The least that a state with this estimate is likely to take, given a plan that costs `bound`.
    pub fn least_likely(&self, estimate: f32, bound: u64) -> f32 {
        estimate * (bound as f32 / self.at_start).min(1.0) * LEAST_SHARE
    }
}
