//! The numbers of the model that depend on the state, and the steps that change them for good.

use super::effects::Kind;
use super::{Model, Role};
use crate::effort;
use crate::engine::mark;
use crate::engine::memory::stored;
use crate::search::folded::{Map, NONE, larger, smaller};
use crate::search::task::{Task, agree};
use bitplan_tables::{Field, FieldId, Input, NodeId, OperatorId};

#[derive(Clone, Copy, Debug)]
pub(super) enum Formula {
    /// A flow, as in `ore += if drill { 9 } else { 3 }`: how far this value moves the field up (1) or down (-1), times a sign.
    Amount {
        flow: u32,
        field: Field,
        value: NodeId,
        direction: f32,
        sign: f32,
    },
    Cost {
        recipe: u32,
        operator: OperatorId,
    },
    /// The cost of one move, which stands for all, and what it is at the start.
    Pace {
        cost: NodeId,
        at_start: f32,
    },
    /// The room in a stock such as `3 * mules - load`.
    Bulk {
        stock: u32,
    },
}

stored!(Formula = 32);

impl Model {
    /// Makes a stock of what a formula reads besides its own field, and says whether there is any.
    pub(super) fn watch(
        &mut self,
        task: &mut Task<'_>,
        map: &Map,
        node: NodeId,
        own: Option<FieldId>,
    ) -> bool {
        self.list_inputs(task, node);
        self.inputs.retain(|input| match *input {
            Input::Field(field) => Some(field) != own,
            Input::Literal(literal) => map.place_of(literal) == NONE,
            Input::Hook => false,
        });
        for input in &self.inputs {
            mark(&task.engine.expressions, *input, &mut self.rate_mask);
        }
        let is_varying = !self.inputs.is_empty();
        self.heed_inputs(task, map);
        is_varying
    }

    /// Takes a move for the pace of all, if it is the first whose cost depends on the state.
    pub(super) fn read_pace(&mut self, task: &mut Task<'_>, map: &Map, operator: OperatorId) {
        let price = task.engine.operators.get(operator).price();
        let (is_plain, cost) = (price.plain_cost().is_some(), price.cost());
        let is_first = !self.formulas.iter().any(|formula| matches!(formula, Formula::Pace { .. }));
        if !is_plain && is_first && self.watch(task, map, cost, None) {
            let at_start = task.engine.integer(cost, task.start).max(1) as f32;
            self.formulas.push(Formula::Pace { cost, at_start });
        }
    }

    /// Lists the steps that change a rate in a way that nothing undoes.
    pub(super) fn list_upgrades(&mut self, task: &Task<'_>) {
        let words = task.start.len();
        // First the variables that rise, and then those that fall.
        self.lasting.reset(2 * words, 0);
        for change in &self.changes {
            let (rises, falls) = match change.kind {
                Kind::Add(amount) => (amount > 0.0, amount < 0.0),
                Kind::Assign(value) if change.variable.is_flag() => (value > 0.0, value <= 0.0),
                Kind::Assign(_) | Kind::Transfer(_) | Kind::Formula(_) => (true, true),
            };
            let (word, mask) = (change.variable.field.word(), change.variable.mask);
            self.lasting[word] |= if rises { mask } else { 0 };
            self.lasting[words + word] |= if falls { mask } else { 0 };
        }
        for word in 0..words {
            self.lasting[word] = !(self.lasting[word] & self.lasting[words + word]);
        }
        for &stock in &self.composites {
            let terms = self.stocks[stock as usize].terms.of(&self.terms);
            let lasting = terms.iter().filter(|term| term.is_in(&self.lasting));
            if (1..terms.len()).contains(&lasting.clone().count()) {
                lasting.for_each(|term| self.rate_mask[term.field.word()] |= term.mask);
                self.formulas.push(Formula::Bulk { stock });
            }
        }
        self.upgrades.clear();
        for &step in &self.steps {
            let recipe = &self.recipes[step as usize];
            let mut variables = recipe.changes.of(&self.changes).iter().map(|change| change.variable);
            if variables.any(|variable| variable.is_in(&self.lasting) && variable.is_in(&self.rate_mask)) {
                self.upgrades.push(step);
            }
        }
    }

    /// Works out the formulas for a state, as they would be after the `upgrade` if that is a recipe.
    pub(in crate::search::folded) fn update_rates(
        &mut self,
        task: &mut Task<'_>,
        state: &[u64],
        upgrade: u32,
    ) {
        if self.formulas.is_empty() {
            return;
        }
        self.probe.assign(state);
        let changes =
            self.recipes.get(upgrade as usize).map_or(&[][..], |recipe| recipe.changes.of(&self.changes));
        for change in changes.iter().filter(|change| change.variable.is_in(&self.lasting)) {
            let field = change.variable.field;
            let value = match change.kind {
                Kind::Add(amount) => field.get(state).saturating_add(amount as i64),
                Kind::Assign(value) => value as i64,
                Kind::Transfer(_) | Kind::Formula(_) => continue,
            };
            field.set(&mut self.probe, value.clamp(field.min.into(), field.max.into()));
        }
        task.spend(effort::folded::NEED);
        if !self.rate_state.is_empty() && agree(&self.rate_state, &self.probe, &self.rate_mask) {
            return;
        }
        // All else is as at the start, so that like states get like rates.
        self.rate_state.assign(task.start);
        for ((word, probed), mask) in self.rate_state.iter_mut().zip(&self.probe).zip(&self.rate_mask) {
            *word = *word & !mask | probed & mask;
        }
        for index in 0..self.formulas.len() {
            self.apply_formula(task, self.formulas[index]);
        }
    }

    fn apply_formula(&mut self, task: &mut Task<'_>, formula: Formula) {
        let state = &self.rate_state;
        task.spend(effort::folded::NEED);
        match formula {
            Formula::Amount { flow, field, value, direction, sign } => {
                self.probe.assign(state);
                self.flows[flow as usize].amount =
                    sign * rise(task, &mut self.probe, field, value, direction);
            }
            Formula::Cost { recipe, operator } => {
                self.recipes[recipe as usize].cost = task.engine.cost(operator, state).max(1) as f32;
            }
            // A slower pace, as under a load, does not last for the whole plan.
            Formula::Pace { cost, at_start } => {
                self.pace = smaller(task.engine.integer(cost, state).max(1) as f32 / at_start, 1.0);
            }
            Formula::Bulk { stock } => {
                let stock = &mut self.stocks[stock as usize];
                let terms = stock.terms.of(&self.terms).iter();
                let most: f32 = terms
                    .map(|term| if term.is_in(&self.lasting) { term.value(state) } else { term.bounds().1 })
                    .sum();
                stock.bulk = 1.0 / larger(most - stock.floor, 1.0);
            }
        }
    }

    /// Whether an upgrade could be made later, if not now.
    pub fn may_come(&self, upgrade: u32, values: &[f32]) -> bool {
        let recipe = &self.recipes[upgrade as usize];
        let mut lacking =
            recipe.needs.of(&self.needs).iter().filter(|need| values[need.stock as usize] < need.least);
        matches!(recipe.role, Role::Step(_))
            && lacking.all(|need| !self.stocks[need.stock as usize].producers.is_empty())
    }
}

/// How far a new value moves a field in a direction, from the end of its range where no cap such as `max(life - 5, 0)` cuts it short.
pub(super) fn rise(
    task: &mut Task<'_>,
    probe: &mut [u64],
    field: Field,
    value: NodeId,
    direction: f32,
) -> f32 {
    let from = i64::from(if direction > 0.0 { field.min } else { field.max });
    field.set(probe, from);
    larger(task.engine.integer(value, probe).saturating_sub(from) as f32 * direction, 0.0)
}
