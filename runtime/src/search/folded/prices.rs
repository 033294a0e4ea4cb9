//! What each stock would take to get from one state, as h_add has it. The bill goes by these when it compares producers.

use super::model::{Model, Recipe, Role};
use super::{Map, larger, smaller};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;
use crate::sort::sort_by_key;

/// The most passes over the recipes for the start. They are listed from the goal backward, so one pass settles most prices.
const PASSES: usize = 6;
/// About how many moves one door guards. What guards more, as a horse does, pays off over several of them.
const MOVES_PER_DOOR: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Price {
    /// The tools and the way that the first unit takes.
    pub setup: f32,
    pub unit: f32,
}

impl Price {
    const NONE: Self = Self { setup: f32::INFINITY, unit: f32::INFINITY };
}

#[derive(Debug, Default)]
pub(super) struct Prices {
    pub(super) stocks: List<Price>,
    /// Those at the start. Any other state gets one pass, in which these stand in for what it has not come to.
    at_start: List<Price>,
    /// For each place, what the doors on the way take, and that with its distance.
    pub(super) tolls: List<f32>,
    places: List<f32>,
    /// For each recipe that is a door, what it takes to open it.
    doors: List<f32>,
    /// The recipes that give something, those that are cheapest at the start first. So one mostly comes after those that it needs.
    order: List<u32>,
    /// For each family of recipes: the shortest way to one in this pass, and its whole price.
    nearest: List<f32>,
    totals: List<f32>,
}

weigh!(Prices: stocks, at_start, tolls, places, doors, order, nearest, totals);

impl Prices {
    /// Prices the start.
    pub(super) fn begin(&mut self, task: &mut Task<'_>, model: &Model, map: &mut Map, values: &[f32]) {
        self.places.reset(map.places.len(), 0.0);
        self.tolls.reset(map.places.len(), 0.0);
        self.doors.reset(model.recipes.len(), 0.0);
        self.totals.reset(model.recipes.len(), f32::INFINITY);
        let gives = |index: &u32| {
            let recipe = &model.recipes[*index as usize];
            !recipe.flows.is_empty() && !matches!(recipe.role, Role::Door(_))
        };
        self.order.clear();
        self.order.extend((0..model.recipes.len() as u32).rev().filter(gives));
        // The map needs the tolls to find ways, so those are priced as if all places were near.
        if !model.doors.is_empty() {
            self.settle(task, model, values);
            self.price_doors(task, model, values);
        }
        map.tolls.clone_from(&self.doors);
        self.price_places(task, model, map, task.start, values);
        self.settle(task, model, values);
        sort_by_key(&mut self.order, |recipe| {
            self.totals[model.recipes[*recipe as usize].family as usize].to_bits()
        });
        task.spend(effort::folded::SORT * self.order.len());
    }

    pub(super) fn update(
        &mut self,
        task: &mut Task<'_>,
        model: &Model,
        map: &mut Map,
        state: &[u64],
        values: &[f32],
    ) {
        self.price_places(task, model, map, state, values);
        self.price_stocks(task, model, values);
    }

    fn settle(&mut self, task: &mut Task<'_>, model: &Model, values: &[f32]) {
        self.at_start.reset(model.stocks.len(), Price::NONE);
        for _ in 0..PASSES {
            self.price_stocks(task, model, values);
            if self.at_start == self.stocks {
                break;
            }
            self.at_start.clone_from(&self.stocks);
        }
    }

    fn price_places(
        &mut self,
        task: &mut Task<'_>,
        model: &Model,
        map: &mut Map,
        state: &[u64],
        values: &[f32],
    ) {
        self.price_doors(task, model, values);
        for mover in 0..map.movers.len() {
            let Some(here) = map.locate(mover, state) else { continue };
            map.survey(task, here);
            let (own, row) = (map.movers[mover].places.range(), map.row(here));
            if map.movers[mover].has_doors {
                task.spend(effort::folded::TOLL * own.len());
                for edge in map.tree(here) {
                    let before = if edge.from == here { 0.0 } else { self.tolls[edge.from as usize] };
                    self.tolls[edge.to as usize] =
                        before + self.doors.get(edge.door as usize).unwrap_or(&0.0);
                }
                self.tolls[here as usize] = 0.0;
            }
            for place in own {
                self.places[place] = row[place] + self.tolls[place];
            }
        }
    }

    /// What the move itself spends, such as fuel, is left out.
    fn price_doors(&mut self, task: &mut Task<'_>, model: &Model, values: &[f32]) {
        for &door in &model.doors {
            let mut toll = 0.0;
            for need in model.recipes[door as usize].needs.of(&model.needs) {
                let gap = need.least - values[need.stock as usize];
                if gap > 0.0 && need.spent == 0.0 {
                    let price = self.at_start[need.stock as usize];
                    let share =
                        larger(model.stocks[need.stock as usize].guarded_moves as f32 / MOVES_PER_DOOR, 1.0);
                    toll += (price.setup + gap * price.unit) / share;
                }
            }
            self.doors[door as usize] = toll;
        }
        task.spend(effort::folded::DOOR * model.doors.len());
    }

    fn price_stocks(&mut self, task: &mut Task<'_>, model: &Model, values: &[f32]) {
        self.stocks.reset(model.stocks.len(), Price::NONE);
        self.nearest.reset(model.recipes.len(), f32::INFINITY);
        task.spend(effort::folded::PRICE * self.order.len());
        for &index in &self.order {
            let recipe = &model.recipes[index as usize];
            let mut way = 0.0;
            for place in recipe.places.of(&model.places) {
                way += self.places[*place as usize];
            }
            // The same deed in a farther place.
            let nearest = &mut self.nearest[recipe.family as usize];
            if way >= *nearest {
                continue;
            }
            *nearest = way;
            let price = price_of_use(model, recipe, way, values, [&self.stocks, &self.at_start]);
            self.totals[recipe.family as usize] = price.setup + price.unit;
            let flows = recipe.flows.of(&model.flows);
            for flow in flows.iter().filter(|flow| flow.amount > 0.0) {
                let (known, unit) = (&mut self.stocks[flow.stock as usize], price.unit / flow.amount);
                if price.setup + unit < known.setup + known.unit {
                    *known = Price { unit, ..price };
                }
            }
            task.spend(
                effort::folded::PRICE + effort::folded::PRICE_PER_ENTRY * (recipe.needs.len() + flows.len()),
            );
        }
    }
}

#[inline(always)]
fn price_of_use(
    model: &Model,
    recipe: &Recipe,
    way: f32,
    values: &[f32],
    [stocks, at_start]: [&[Price]; 2],
) -> Price {
    let (mut total, mut most_uses) = (Price { setup: way, unit: recipe.cost }, f32::INFINITY);
    for need in recipe.needs.of(&model.needs) {
        let gap = need.least - values[need.stock as usize];
        if gap > 0.0 {
            let price = stocks[need.stock as usize];
            let price = if price.unit < f32::INFINITY { price } else { at_start[need.stock as usize] };
            total.setup += price.setup + larger(gap - need.spent, 0.0) * price.unit;
            total.unit += need.spent * price.unit;
        } else if need.runs_out {
            most_uses = smaller(most_uses, 1.0 - gap / need.spent);
        }
    }
    // Each source that runs out takes a trip of its own.
    if most_uses < f32::INFINITY {
        Price { setup: 0.0, unit: total.unit + total.setup / most_uses }
    } else {
        total
    }
}
