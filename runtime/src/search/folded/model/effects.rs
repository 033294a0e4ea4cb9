//! Reads what a step does to each stock.

use super::linear::{self, Term};
use super::rates::{Formula, rise};
use super::{ALIKE_SLOTS, Flow, Model, Role, Stock};
use crate::effort;
use crate::engine::memory::stored;
use crate::random::combine;
use crate::search::folded::{Map, NONE, Span, larger, smaller};
use crate::search::task::Task;
use bitplan_tables::{Effect, FieldId, Input, NodeId, OperatorId, TRUE};

/// What an assignment to one of its terms is taken to add to a sum.
const PLENTY: f32 = 1000.0;

/// What a step does to a variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub variable: Term,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Add(f32),
    Assign(f32),
    /// It adds this other variable, which the step also writes.
    Transfer(Term),
    Formula(NodeId),
}

stored!(Change = 88);

impl Model {
    /// Whether an operator that writes a term's variable may raise the term.
    pub(super) fn may_raise(&mut self, task: &mut Task<'_>, operator: OperatorId, term: Term) -> bool {
        if term.is_flag() {
            return true;
        }
        task.spend(effort::folded::FIND_STORE);
        let store = task.engine.operators.get(operator).effects().find_map(|effect| match effect {
            Effect::Store(field, value) if task.indexes.list_of_field(field) == term.variable => {
                Some((field, value))
            }
            Effect::Store(..) | Effect::Set(..) | Effect::Clear(..) => None,
        });
        store.is_some_and(|(field, value)| match self.classify(task, operator, field, value) {
            Kind::Add(amount) => amount * term.weight > 0.0,
            Kind::Assign(value) => value * term.weight > term.bounds().0,
            Kind::Transfer(source) => source.weight * term.weight > 0.0,
            Kind::Formula(_) => true,
        })
    }

    fn classify(&mut self, task: &mut Task<'_>, operator: OperatorId, field: FieldId, value: NodeId) -> Kind {
        self.sum.clear();
        let own = Term::of_field(task, field, 1.0);
        let constant = linear::add(task, value, 1.0, &mut self.sum);
        let is_written = |term: Term| {
            let mut effects = task.engine.operators.get(operator).effects();
            effects.any(|effect| matches!(effect, Effect::Store(field, _) if task.indexes.list_of_field(field) == term.variable))
        };
        match (constant, &self.sum[..]) {
            (Some(value), []) => Kind::Assign(value),
            (Some(amount), [term]) if *term == own => Kind::Add(amount),
            (Some(0.0), [term, source] | [source, term]) if *term == own && is_written(*source) => {
                Kind::Transfer(*source)
            }
            _ => Kind::Formula(value),
        }
    }

    /// Of the effects that have a condition, it reads those of one `case`.
    pub(super) fn read_changes(
        &mut self,
        task: &mut Task<'_>,
        map: &Map,
        operator: OperatorId,
        case: NodeId,
    ) {
        for effect in task.engine.operators.get(operator).effects() {
            task.spend(effort::folded::NEED);
            match effect {
                Effect::Set(when, literal)
                    if map.place_of(literal) == NONE && [TRUE, case].contains(&when) =>
                {
                    let kind = Kind::Assign(literal.value().into());
                    self.changes.push(Change { variable: Term::of_bit(task, literal.bit(), 1.0), kind });
                }
                Effect::Store(field, value) => {
                    let kind = self.classify(task, operator, field, value);
                    if let Kind::Formula(_) = kind {
                        // To work out `steps += path(at, to)` for each move would ask for every path.
                        self.list_inputs(task, value);
                        if map.is_move(operator) && self.inputs.contains(&Input::Hook) {
                            continue;
                        }
                        self.watch(task, map, value, Some(field));
                    }
                    self.changes.push(Change { variable: Term::of_field(task, field, 1.0), kind });
                }
                Effect::Set(..) | Effect::Clear(..) => {}
            }
        }
    }

    /// Gives a step its cost.
    pub(super) fn read_cost(&mut self, task: &mut Task<'_>, map: &Map, operator: OperatorId, step: usize) {
        let price = task.engine.operators.get(operator).price();
        let (is_plain, node) = (price.plain_cost().is_some(), price.cost());
        if !is_plain && !map.is_move(operator) && self.watch(task, map, node, None) {
            self.formulas.push(Formula::Cost { recipe: step as u32, operator });
        }
        // A path is asked for only if a way takes it.
        let cost = match map.is_move(operator) {
            true => task.engine.quote(operator, task.start).least,
            false => task.engine.cost(operator, task.start),
        };
        self.recipes[step].cost = cost.max(1) as f32;
    }

    /// Adds a free recipe for each transfer of a step, which moves one unit in the same place.
    pub(super) fn read_transfers(&mut self, index: usize) {
        let step = self.recipes[index];
        for change in step.changes.range() {
            let Change { variable, kind: Kind::Transfer(source) } = self.changes[change] else { continue };
            self.open(Role::Transfer(index as u32));
            let unit = Term { weight: 1.0, ..source };
            let stock = self.stock_of_term(unit);
            self.need(stock, 1.0);
            self.changes.push(Change { variable, kind: Kind::Add(source.weight) });
            self.changes.push(Change { variable: unit, kind: Kind::Add(-1.0) });
            self.places.extend_from_within(step.places.range());
            self.close();
        }
    }

    /// Turns a recipe's changes into flows, once all stocks are known.
    pub(super) fn list_flows(&mut self, task: &mut Task<'_>, index: usize) {
        let (recipe, start) = (self.recipes[index], self.flows.len());
        if let Role::Option(stock) = recipe.role {
            self.flows.push(Flow { stock, amount: 1.0 });
        }
        for change in recipe.changes.range() {
            for weight in [1.0, -1.0] {
                let Change { variable, kind } = self.changes[change];
                let stock = self.stock_of[Term { weight, ..variable }.key()];
                if stock != NONE {
                    self.add_flow(task, index, stock, Term { weight, ..variable }, kind);
                }
            }
        }
        let changes = recipe.changes.of(&self.changes);
        for &stock in &self.composites {
            let terms = self.stocks[stock as usize].terms.of(&self.terms);
            task.spend(effort::folded::TERM * (1 + terms.len() * changes.len() / 2));
            let (mut amount, mut is_reset) = (0.0, false);
            for term in terms {
                match changes
                    .iter()
                    .find(|change| change.variable.variable == term.variable)
                    .map(|change| change.kind)
                {
                    Some(Kind::Add(added)) => amount += term.weight * added,
                    Some(Kind::Assign(value)) if term.is_flag() => {
                        amount += term.weight * (2.0 * value - 1.0)
                    }
                    Some(Kind::Assign(value)) => is_reset |= value * term.weight > term.bounds().0,
                    Some(Kind::Formula(value)) => {
                        let after = task.engine.integer(value, task.start) as f32;
                        amount += term.weight * after - term.value(task.start);
                    }
                    _ => {}
                }
            }
            if amount != 0.0 || is_reset {
                self.flows.push(Flow { stock, amount: if is_reset { PLENTY } else { amount } });
            }
        }
        let flows = Span::since(start, &self.flows);
        self.recipes[index].flows = flows;
        for need in &mut self.needs[recipe.needs.range()] {
            let flow = flows.of(&self.flows).iter().find(|flow| flow.stock == need.stock);
            need.spent = flow.map_or(0.0, |flow| larger(-flow.amount, 0.0));
        }
        let gives = flows.of(&self.flows).iter().map(|flow| (flow.stock, flow.amount));
        let needs = recipe.needs.of(&self.needs).iter().map(|need| (need.stock, need.least));
        let hash = gives.chain(needs).fold(recipe.cost.to_bits().into(), |hash, (stock, amount)| {
            combine(hash, u64::from(stock) << 32 | u64::from(amount.to_bits()))
        });
        let slot = &mut self.alike[hash as usize % ALIKE_SLOTS];
        if slot.0 != hash || flows.is_empty() || !matches!(recipe.role, Role::Step(_)) {
            *slot = (hash, index as u32);
        }
        self.recipes[index].family = slot.1;
        task.spend(effort::folded::NEED * (changes.len() + recipe.needs.range().len()));
    }

    fn add_flow(&mut self, task: &mut Task<'_>, recipe: usize, stock: u32, term: Term, kind: Kind) {
        let need = self.needs[self.recipes[recipe].needs.range()].iter_mut().find(|need| need.stock == stock);
        let amount = match kind {
            Kind::Add(amount) => amount * term.weight,
            // It takes what it needs: `pre: soup >= 2; effect: soup = 0` takes 2.
            Kind::Assign(value)
                if let Some(need) = &need
                    && need.least > value * term.weight =>
            {
                value * term.weight - need.least
            }
            // `thirst = 3` takes 3 of `-thirst`.
            Kind::Assign(value)
                if term.weight < 0.0 && !term.is_flag() && value > larger(term.field.min as f32, 0.0) =>
            {
                larger(term.field.min as f32, 0.0) - value
            }
            Kind::Assign(value) if value * term.weight > term.bounds().0 => {
                self.refills.push((self.flows.len() as u32, value * term.weight));
                1.0
            }
            Kind::Assign(_) | Kind::Transfer(_) => return,
            Kind::Formula(value) => {
                if let Some(need) = need {
                    need.is_capped = true;
                }
                self.probe.assign(task.start);
                let gain = rise(task, &mut self.probe, term.field, value, term.weight);
                let loss = rise(task, &mut self.probe, term.field, value, -term.weight);
                let sign = if loss > 0.0 && gain <= 0.0 { -1.0 } else { 1.0 };
                self.list_inputs(task, value);
                let is_other = |input: &Input| !matches!(*input, Input::Field(field) if task.indexes.list_of_field(field) == term.variable);
                if self.inputs.iter().any(is_other) {
                    let (flow, direction) = (self.flows.len() as u32, sign * term.weight);
                    self.formulas.push(Formula::Amount { flow, field: term.field, value, direction, sign });
                }
                if sign < 0.0 { -loss } else { gain }
            }
        };
        self.flows.push(Flow { stock, amount });
    }

    /// Narrows each stock's range to what recipes can bring about. A refill, such as `energy = 12`, then gives all of that.
    pub(super) fn bound_stocks(&mut self, task: &Task<'_>) {
        for index in 0..self.stocks.len() {
            let terms = self.stocks[index].terms.of(&self.terms);
            self.stocks[index].floor = terms.iter().map(|term| term.value(task.start)).sum();
        }
        for recipe in &self.recipes {
            for need in recipe.needs.of(&self.needs).iter().filter(|need| need.spent > 0.0) {
                let stock = &mut self.stocks[need.stock as usize];
                stock.floor = smaller(stock.floor, need.least - need.spent);
            }
        }
        for index in 0..self.stocks.len() {
            let Stock { terms, ceiling, .. } = self.stocks[index];
            if let [term] = terms.of(&self.terms) {
                let opposite = self.stocks.get(self.stock_of[term.key() ^ 1] as usize);
                let is_limited = opposite.is_some_and(|opposite| opposite.floor < -term.value(task.start));
                if term.is_flag() {
                    self.stocks[index].floor = ceiling - 1.0;
                } else if let Some(opposite) = opposite.filter(|_| is_limited) {
                    self.stocks[index].ceiling = smaller(ceiling, -opposite.floor);
                }
            }
        }
        for &(flow, value) in &self.refills {
            let flow = &mut self.flows[flow as usize];
            let stock = &mut self.stocks[flow.stock as usize];
            flow.amount = larger(value - stock.floor, 1.0);
            stock.bulk = 1.0 / flow.amount;
        }
        for stock in &mut self.stocks {
            if stock.is_restored {
                stock.bulk = 0.0;
            } else if stock.ceiling > stock.floor {
                stock.bulk = larger(stock.bulk, 1.0 / (stock.ceiling - stock.floor));
            }
        }
    }
}
