//! Reads what the goal, a step or a door needs.

use super::linear::{self, Term};
use super::{ALIKE_SLOTS, Model, Need, Recipe, Role, Stock};
use crate::effort;
use crate::random::combine;
use crate::search::folded::{Map, NONE, Span};
use crate::search::task::Task;
use bitplan_tables::model::Comparison;
use bitplan_tables::{Effect, Input, Literal, Node, NodeId, OperatorId, TRUE};
use smallvec::SmallVec;

/// An upper limit is ignored if the start is more than this below it, and less than half of it.
const DISTANT: f32 = 100.0;
/// The most cases of one operator, and the most options of one choice, that are read.
const MOST_CASES: usize = 64;

impl Model {
    pub(super) fn read_goal(&mut self, task: &mut Task<'_>, map: &Map) {
        self.open(Role::Goal);
        for literal in &task.target.literals {
            self.need_literal(task, map, *literal);
        }
        for bound in &task.target.bounds {
            self.sum.clear();
            self.sum.push(Term::of_field(task, bound.field, 1.0));
            self.need_comparison(task, bound.comparison, bound.value as f32);
        }
        self.need_all(task, map, task.target.condition);
        let goal = *self.close();
        if let Some(site) = self.site.take() {
            // The bill chooses among the places for itself, so the goal's own recipe keeps the choice.
            self.need_choice(task, site);
            self.close();
            self.add_sites(task, map, goal, site);
        } else if !goal.places.is_empty() {
            self.steps.push(super::GOAL);
        }
    }

    pub(super) fn read_step(&mut self, task: &mut Task<'_>, map: &Map, operator: OperatorId) {
        self.is_read[operator.index() / 64] |= 1 << (operator.0 % 64);
        task.spend(effort::folded::MOVE);
        let mut needed = task.engine.operators.get(operator).pre();
        if !needed.all(|literal| is_possible(task, literal)) || !task.engine.is_open(operator, task.start) {
            return;
        }
        // Each condition of an effect makes a recipe of its own. So `lies(thing) = at` has one for each place.
        let mut cases = SmallVec::<[NodeId; MOST_CASES]>::from_slice(&[TRUE]);
        for effect in task.engine.operators.get(operator).effects() {
            if let Effect::Set(when, _) = effect
                && cases.len() < MOST_CASES
                && !cases.contains(&when)
            {
                cases.push(when);
            }
        }
        for case in cases {
            self.read_operator(task, map, Role::Step(operator), NONE, case);
            let step = *self.close();
            let first = self.recipes.len() - 1;
            if let Some(site) = self.site.take() {
                self.recipes.pop();
                self.add_sites(task, map, step, site);
            } else {
                self.steps.push(first as u32);
            }
            for step in first..self.recipes.len() {
                self.read_cost(task, map, operator, step);
                self.read_transfers(step);
            }
        }
    }

    /// Adds a step like this one for each option of a choice among places, such as `lies(thing) == at`.
    fn add_sites(&mut self, task: &mut Task<'_>, map: &Map, step: Recipe, site: NodeId) {
        self.for_options(task, map, site, |model| {
            model.steps.push(model.recipes.len() as u32);
            model.open(step.role);
            model.needs.extend_from_within(step.needs.range());
            model.places.extend_from_within(step.places.range());
            model.changes.extend_from_within(step.changes.range());
        });
    }

    /// Gives a move its door. One that needs a second mover, as for a hand up a ledge, is a step too, so that the helper is fetched.
    pub(super) fn read_door(&mut self, task: &mut Task<'_>, map: &mut Map, index: usize) {
        let step = map.moves[index];
        task.spend(effort::folded::WRITER);
        if step.to == map.moves[0].to {
            self.read_pace(task, map, step.operator);
        }
        if !step.is_guarded {
            return;
        }
        let (view, mover) = (task.engine.operators.get(step.operator), map.mover_of(step.to));
        let guard = view.pre().filter(|literal| map.mover_of(map.place_of(*literal)) != mover);
        let hash = guard.fold(combine(mover.into(), view.condition().into()), |hash, literal| {
            combine(hash, literal.0.into())
        });
        let slot = hash as usize % ALIKE_SLOTS;
        task.spend(effort::folded::MOVE);
        if self.alike[slot].0 != hash || self.alike[slot].1 == NONE {
            self.alike[slot] = (hash, self.recipes.len() as u32);
            self.doors.push(self.recipes.len() as u32);
            self.read_operator(task, map, Role::Door(step.operator), mover, TRUE);
            self.close_with_site(task);
        }
        map.moves[index].door = self.alike[slot].1;
        for need in self.recipes[self.alike[slot].1 as usize].needs.of(&self.needs) {
            self.stocks[need.stock as usize].guarded_moves += 1;
        }
        if map.movers.get(step.helper as usize).is_some_and(|helper| helper.is_free || step.helper < mover) {
            self.read_step(task, map, step.operator);
        }
    }

    /// Opens a recipe, without the places of the mover that is `ignored`.
    fn read_operator(&mut self, task: &mut Task<'_>, map: &Map, role: Role, ignored: u32, case: NodeId) {
        let (Role::Step(operator) | Role::Door(operator)) = role else { return };
        task.spend(effort::folded::RECIPE);
        self.open(role);
        let view = task.engine.operators.get(operator);
        let condition = view.condition();
        for literal in view.pre() {
            if ignored == NONE || map.mover_of(map.place_of(literal)) != ignored {
                self.need_literal(task, map, literal);
            }
        }
        self.need_all(task, map, condition);
        self.need_all(task, map, case);
        self.read_changes(task, map, operator, case);
    }

    pub(super) fn read_options(&mut self, task: &mut Task<'_>, map: &Map, stock: u32) {
        self.for_options(task, map, self.stocks[stock as usize].node, |model| {
            model.open(Role::Option(stock))
        });
    }

    /// Adds the needs of each option of a choice to a recipe that `open` begins.
    fn for_options(&mut self, task: &mut Task<'_>, map: &Map, choice: NodeId, open: impl Fn(&mut Self)) {
        match task.engine.expressions.node(choice) {
            Node::Or(list) => {
                for option in task.engine.expressions.children.get(list).take(MOST_CASES) {
                    task.spend(effort::folded::RECIPE);
                    open(self);
                    self.need_all(task, map, option);
                    self.close_with_site(task);
                }
            }
            Node::Same(pairing, _) => {
                for pair in pairing.literals(true).take(MOST_CASES) {
                    task.spend(effort::folded::NODE);
                    if pair.iter().all(|literal| is_possible(task, *literal)) {
                        task.spend(effort::folded::RECIPE);
                        open(self);
                        pair.into_iter().for_each(|literal| self.need_literal(task, map, literal));
                        self.close();
                    }
                }
            }
            _ => unreachable!("only these two are choices"),
        }
    }

    /// Closes a recipe for which a choice among places is a choice like any other.
    fn close_with_site(&mut self, task: &mut Task<'_>) {
        if let Some(site) = self.site.take() {
            self.need_choice(task, site);
        }
        self.close();
    }

    pub(super) fn open(&mut self, role: Role) {
        self.recipes.push(Recipe {
            role,
            cost: 0.0,
            needs: Span::since(self.needs.len(), &self.needs),
            places: Span::since(self.places.len(), &self.places),
            flows: Span::default(),
            changes: Span::since(self.changes.len(), &self.changes),
            mode: None,
            family: NONE,
        });
    }

    pub(super) fn close(&mut self) -> &mut Recipe {
        let recipe = self.recipes.last_mut().expect("a recipe is open");
        recipe.needs.end = self.needs.len() as u32;
        recipe.places.end = self.places.len() as u32;
        recipe.changes.end = self.changes.len() as u32;
        recipe
    }

    fn need_literal(&mut self, task: &mut Task<'_>, map: &Map, literal: Literal) {
        task.spend(effort::folded::NEED);
        match map.place_of(literal) {
            NONE => {
                let (weight, least) = if literal.value() { (1.0, 1.0) } else { (-1.0, 0.0) };
                let stock = self.stock_of_term(Term::of_bit(task, literal.bit(), weight));
                self.need(stock, least);
            }
            place if literal.value() => self.places.push(place),
            _ => {}
        }
    }

    fn need_all(&mut self, task: &mut Task<'_>, map: &Map, condition: NodeId) {
        task.spend(effort::folded::NODE);
        match task.engine.expressions.node(condition) {
            Node::Literal(literal) => self.need_literal(task, map, literal),
            Node::And(list) => {
                for part in task.engine.expressions.children.get(list) {
                    self.need_all(task, map, part);
                }
            }
            Node::Or(_) | Node::Same(_, true) => {
                self.list_inputs(task, condition);
                let is_place = |input: &Input| matches!(*input, Input::Literal(literal) if map.place_of(literal) != NONE);
                if self.site.is_none() && self.inputs.iter().any(is_place) {
                    self.site = Some(condition);
                } else {
                    self.need_choice(task, condition);
                }
            }
            Node::Compare(comparison, a, b) => {
                self.sum.clear();
                let constants =
                    linear::add(task, a, 1.0, &mut self.sum).zip(linear::add(task, b, -1.0, &mut self.sum));
                match constants.filter(|_| !self.sum.is_empty() && comparison != Comparison::Unequal) {
                    Some((a, b)) => self.need_comparison(task, comparison, -a - b),
                    None => self.heed(task, map, condition),
                }
            }
            // The estimate takes any other condition to hold.
            _ => self.heed(task, map, condition),
        }
    }

    fn need_choice(&mut self, task: &mut Task<'_>, node: NodeId) {
        let is_same = |stock: &u32| {
            self.stocks[*stock as usize].terms.is_empty() && self.stocks[*stock as usize].node == node
        };
        task.spend(effort::folded::NEED + effort::folded::TERM * self.composites.len());
        let stock = self.composites.iter().copied().find(is_same).unwrap_or_else(|| {
            self.composites.push(self.stocks.len() as u32);
            self.add_stock(Span::default(), node)
        });
        self.need(stock, 1.0);
    }

    /// Needs that the sum compares so with a value.
    fn need_comparison(&mut self, task: &mut Task<'_>, comparison: Comparison, value: f32) {
        let (least, most) = match comparison {
            Comparison::AtLeast => (Some(value), None),
            Comparison::Greater => (Some(value + 1.0), None),
            Comparison::AtMost => (None, Some(value)),
            Comparison::Less => (None, Some(value - 1.0)),
            Comparison::Equal => (Some(value), Some(value)),
            Comparison::Unequal => (None, None),
        };
        if let Some(least) = least {
            self.need_sum(task, least);
        }
        if let Some(most) = most {
            self.sum.iter_mut().for_each(|term| term.weight = -term.weight);
            self.need_sum(task, -most);
        }
    }

    fn need_sum(&mut self, task: &mut Task<'_>, least: f32) {
        task.spend(effort::folded::NEED);
        if let [term] = self.sum[..] {
            let (size, value) = (term.weight.abs(), term.value(task.start));
            // The top of a range such as `0..=500` would bring in every step that uses the stock up.
            if term.weight > 0.0 || value - least < DISTANT * size || value - least < -value {
                let stock = self.stock_of_term(Term { weight: term.weight / size, ..term });
                self.need(stock, least / size);
            }
            return;
        }
        task.spend(effort::folded::TERM * self.composites.len());
        let is_same = |stock: &u32| self.stocks[*stock as usize].terms.of(&self.terms) == *self.sum;
        let stock = self.composites.iter().copied().find(is_same).unwrap_or_else(|| {
            let start = self.terms.len();
            self.terms.extend_from_slice(&self.sum);
            self.composites.push(self.stocks.len() as u32);
            self.add_stock(Span::since(start, &self.terms), 0)
        });
        self.need(stock, least);
    }

    pub(super) fn need(&mut self, stock: u32, least: f32) {
        let start = self.recipes.last().map_or(0, |recipe| recipe.needs.start as usize);
        match self.needs[start..].iter_mut().rev().take(8).find(|need| need.stock == stock) {
            Some(need) => need.least = need.least.max(least),
            None => self.needs.push(Need {
                stock,
                least,
                spent: 0.0,
                rest: 0.0,
                is_capped: false,
                runs_out: false,
                is_met_later: false,
            }),
        }
    }

    /// Makes a stock of all that a node reads, either way, so that the steps which change it are tried.
    pub(super) fn heed(&mut self, task: &mut Task<'_>, map: &Map, node: NodeId) {
        self.list_inputs(task, node);
        self.heed_inputs(task, map);
    }

    pub(super) fn heed_inputs(&mut self, task: &Task<'_>, map: &Map) {
        while let Some(input) = self.inputs.pop() {
            for weight in [1.0, -1.0] {
                match input {
                    Input::Literal(literal) if map.place_of(literal) == NONE => {
                        self.stock_of_term(Term::of_bit(task, literal.bit(), weight));
                    }
                    Input::Field(field) => _ = self.stock_of_term(Term::of_field(task, field, weight)),
                    Input::Literal(_) | Input::Hook => {}
                }
            }
        }
    }

    pub(super) fn list_inputs(&mut self, task: &mut Task<'_>, node: NodeId) {
        self.inputs.clear();
        task.engine.reads(node, &mut |_, input| self.inputs.push(input));
        task.spend(effort::folded::NEED * self.inputs.len());
    }

    pub(super) fn stock_of_term(&mut self, term: Term) -> u32 {
        if self.stock_of[term.key()] == NONE {
            self.terms.push(term);
            self.stock_of[term.key()] = self.add_stock(Span::since(self.terms.len() - 1, &self.terms), 0);
        }
        self.stock_of[term.key()]
    }

    fn add_stock(&mut self, terms: Span, node: NodeId) -> u32 {
        let bounds = terms.of(&self.terms).iter().map(Term::bounds);
        let (floor, ceiling) =
            bounds.fold((0.0, 0.0), |(floor, ceiling), (low, high)| (floor + low, ceiling + high));
        let producers = Span::default();
        self.stock_of_term.resize(self.terms.len(), self.stocks.len() as u32);
        self.stocks.push(Stock {
            terms,
            node,
            producers,
            floor,
            ceiling,
            bulk: 0.0,
            guarded_moves: 0,
            is_restored: false,
        });
        self.stocks.len() as u32 - 1
    }
}

fn is_possible(task: &Task<'_>, literal: Literal) -> bool {
    literal.holds(task.start) || task.achievers(literal).len() > 0
}
