//! The stocks and recipes that bear on the goal, found by going backward from it.
//!
//! Every condition is put as "this stock is at least so much". `ore >= 6` needs 6 of the stock `ore`, `load < 5` needs -4 of the
//! stock `-load`, and a flag is a stock of 0 or 1. A choice, `a || b`, is a stock that a free recipe for each option gives.

mod conditions;
mod effects;
mod linear;
mod mode;
mod rates;

use super::{Map, NONE, Span};
use crate::effort;
use crate::engine::memory::{bytes_of, stored, weigh};
use crate::list::List;
use crate::search::task::Task;
use bitplan_tables::{Literal, NodeId, OperatorId};
use effects::Change;
use linear::Term;
use rates::Formula;

/// The index of the recipe that lists what the goal needs.
pub(in crate::search) const GOAL: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Stock {
    /// A choice has none.
    terms: Span,
    /// The node of a choice.
    node: NodeId,
    pub producers: Span,
    /// The least and the most that there can be.
    floor: f32,
    ceiling: f32,
    /// One over the most that can be had at once: the share of a trip that each unit takes.
    pub(super) bulk: f32,
    /// How many moves need it.
    pub(super) guarded_moves: u32,
    /// Travel can raise it, so a recipe that lacks it may work on arrival.
    pub(super) is_restored: bool,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Need {
    pub stock: u32,
    pub least: f32,
    /// How much each use takes.
    pub spent: f32,
    /// How much must be left at the end of the plan.
    pub rest: f32,
    /// A formula says what becomes of the stock, so there may be less than a use takes.
    is_capped: bool,
    /// It spends a stock that nothing gives.
    pub(super) runs_out: bool,
    /// It is a choice, or travel may meet it.
    is_met_later: bool,
}

/// Each use of a recipe adds so much to a stock.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Flow {
    pub stock: u32,
    pub amount: f32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Producer {
    pub recipe: u32,
    pub flow: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::search) enum Role {
    Goal,
    Step(OperatorId),
    /// What a move needs besides its place.
    Door(OperatorId),
    /// One way to meet the choice that is this stock.
    Option(u32),
    /// What a step does with each unit that it moves from one stock to another, as `banked += haul, haul = 0` does.
    Transfer(u32),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Recipe {
    pub role: Role,
    pub cost: f32,
    pub needs: Span,
    pub places: Span,
    pub flows: Span,
    changes: Span,
    /// The value of the map's mode that it needs.
    pub mode: Option<bool>,
    /// The first recipe that does the same, perhaps in another place.
    pub family: u32,
}

stored!(Stock = 40, Need = 20, Flow = 8, Producer = 8, Recipe = 52);

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    Goal,
    /// At the moves to this place.
    Moves(usize),
    /// At this move.
    Doors(usize),
    /// At this stock, and after so many of the operators that write it.
    Producers(usize, usize),
    /// At this recipe.
    Flows(usize),
    #[default]
    Done,
}

#[derive(Debug, Default)]
pub(in crate::search) struct Model {
    pub stocks: List<Stock>,
    pub recipes: List<Recipe>,
    pub needs: List<Need>,
    pub places: List<u32>,
    pub flows: List<Flow>,
    pub producers: List<Producer>,
    /// The recipes that a search can take.
    pub steps: List<u32>,
    /// Those that change some rate for good, as a drill or a mule does.
    pub upgrades: List<u32>,
    pub(super) doors: List<u32>,
    /// What travel costs, as a share of what it does at the start.
    pub(super) pace: f32,
    /// The stock that every move of the first mover spends, and how much for each unit of distance.
    pub(super) fuel: Option<Flow>,
    /// The stocks that travel takes away, such as being in cover.
    pub(super) lost: List<u32>,
    stage: Stage,
    terms: List<Term>,
    stock_of_term: List<u32>,
    changes: List<Change>,
    formulas: List<Formula>,
    /// The bits that formulas read, and what those were when they were last worked out.
    rate_mask: List<u64>,
    rate_state: List<u64>,
    /// The bits of the variables that change in one direction only.
    lasting: List<u64>,
    probe: List<u64>,
    /// The flows of steps that set a stock to a value, with that value.
    refills: List<(u32, f32)>,
    /// For each list of writers twice, the stocks that are its variable and the negative of that.
    stock_of: List<u32>,
    /// The other stocks.
    composites: List<u32>,
    /// A bit for each operator that has been read.
    is_read: List<u64>,
    /// For a hash of a move's guard or of a step's flows, the last recipe that had it.
    alike: List<(u64, u32)>,
    /// What is being read.
    sum: List<Term>,
    /// The first choice among places that the open recipe needs.
    site: Option<NodeId>,
    inputs: List<bitplan_tables::Input>,
}

weigh!(Model: stocks, recipes, needs, places, flows, producers, steps, upgrades, lasting, lost, doors, terms, stock_of_term, changes, formulas, rate_mask, rate_state, probe, refills, stock_of, composites, is_read, alike, sum, inputs);

const ALIKE_SLOTS: usize = 64;

impl Model {
    pub fn clear(&mut self) {
        self.stage = Stage::Goal;
        self.stocks.clear();
        self.recipes.clear();
        self.needs.clear();
        self.places.clear();
        self.flows.clear();
        self.steps.clear();
        self.doors.clear();
        self.terms.clear();
        self.stock_of_term.clear();
        self.changes.clear();
        self.formulas.clear();
        self.refills.clear();
        self.composites.clear();
    }

    fn begin(&mut self, task: &mut Task<'_>, map: &mut Map) {
        map.begin(task);
        self.rate_mask.reset(task.start.len(), 0);
        self.stock_of.reset(2 * task.indexes.writers.len() as usize, NONE);
        self.is_read.reset(task.engine.operators.count().div_ceil(64) as usize, 0);
        self.alike.reset(ALIKE_SLOTS, (0, NONE));
        task.spend(effort::folded::BEGIN + self.stock_of.len() / 2);
        self.read_goal(task, map);
    }

    /// The most that its lists can have grown to for what they hold, with the bill and the prices, after one more slice.
    pub fn demand(&self, task: &Task<'_>) -> usize {
        let recipes = bytes_of(&self.recipes) + bytes_of(&self.needs) + bytes_of(&self.places);
        let effects = 2 * bytes_of(&self.flows) + bytes_of(&self.changes) + bytes_of(&self.formulas);
        let stocks = 4 * bytes_of(&self.stocks) + bytes_of(&self.terms);
        let (variables, operators) =
            (task.indexes.writers.len() as usize, task.engine.operators.count() as usize);
        // One slice may read a condition on every variable.
        3 * (recipes + effects + stocks) + 256 * variables + operators / 8 + 8192
    }

    /// Does a slice of work, and says whether the model is whole.
    pub fn advance(&mut self, task: &mut Task<'_>, map: &mut Map) -> bool {
        let end = task.slice_end();
        while task.engine.effort < end {
            self.stage = match self.stage {
                Stage::Goal => {
                    self.begin(task, map);
                    Stage::Moves(0)
                }
                Stage::Moves(place) if place == map.places.len() => Stage::Doors(0),
                Stage::Moves(place) => {
                    map.read_moves(task, place as u32);
                    Stage::Moves(place + 1)
                }
                Stage::Doors(index) if index == map.moves.len() => Stage::Producers(0, 0),
                Stage::Doors(index) => {
                    self.read_door(task, map, index);
                    Stage::Doors(index + 1)
                }
                Stage::Producers(stock, _) if stock == self.stocks.len() => Stage::Flows(0),
                Stage::Producers(stock, done) => match self.read_producers(task, map, stock, done, end) {
                    Some(done) => Stage::Producers(stock, done),
                    None => Stage::Producers(stock + 1, 0),
                },
                Stage::Flows(recipe) if recipe == self.recipes.len() => {
                    self.finish(task, map);
                    Stage::Done
                }
                Stage::Flows(recipe) => {
                    self.list_flows(task, recipe);
                    Stage::Flows(recipe + 1)
                }
                Stage::Done => return true,
            };
        }
        false
    }

    /// Writes how much there is of each stock in a state.
    pub(super) fn read_stocks(&self, task: &mut Task<'_>, state: &[u64], values: &mut List<f32>) {
        values.reset(self.stocks.len(), 0.0);
        for (term, stock) in self.terms.iter().zip(&self.stock_of_term) {
            values[*stock as usize] += term.value(state);
        }
        task.spend(effort::folded::TERM * self.terms.len());
    }

    /// Whether a recipe's needs may be met once its movers are in place.
    #[inline(always)]
    pub fn may_apply(&self, recipe: u32, values: &[f32]) -> bool {
        let mut needs = self.recipes[recipe as usize].needs.of(&self.needs).iter();
        needs.all(|need| values[need.stock as usize] >= need.least || need.is_met_later)
    }

    /// Adds the steps that raise a stock, or the options of a choice. Returns how far it got if the slice ends first.
    fn read_producers(
        &mut self,
        task: &mut Task<'_>,
        map: &Map,
        index: usize,
        done: usize,
        end: u64,
    ) -> Option<usize> {
        let stock = self.stocks[index];
        if stock.terms.is_empty() {
            self.read_options(task, map, index as u32);
            return None;
        }
        let mut count = 0;
        for term in stock.terms.range() {
            let term = self.terms[term];
            let writers = task.indexes.writers.get(term.raisers(task));
            let passed = writers.len().min(done.saturating_sub(count));
            count += passed;
            for operator in writers.skip(passed).map(OperatorId) {
                if task.engine.effort >= end && count > done {
                    return Some(count);
                }
                count += 1;
                task.spend(effort::folded::WRITER);
                // A move that sets a flag, as riding does for the horse, may be worth a step of its own.
                if map.is_move(operator) && !(term.is_flag() && term.weight > 0.0) {
                    self.stocks[index].is_restored |=
                        term.is_flag() || count == 1 && self.may_raise(task, operator, term);
                } else if !self.has_read(operator) && self.may_raise(task, operator, term) {
                    self.stocks[index].is_restored |= map.is_move(operator);
                    self.read_step(task, map, operator);
                }
            }
        }
        None
    }

    fn has_read(&self, operator: OperatorId) -> bool {
        self.is_read[operator.index() / 64] >> (operator.0 % 64) & 1 != 0
    }

    /// Lists each stock's producers, and works out what follows from all recipes together.
    fn finish(&mut self, task: &mut Task<'_>, map: &mut Map) {
        self.find_mode(map);
        self.bound_stocks(task);
        self.rate_state.clear();
        self.pace = 1.0;
        self.list_upgrades(task);
        self.update_rates(task, task.start, NONE);
        self.list_producers();
        for recipe in &self.recipes {
            for need in &mut self.needs[recipe.needs.range()] {
                let stock = &self.stocks[need.stock as usize];
                let is_number = matches!(stock.terms.of(&self.terms), [term] if !term.is_flag())
                    && !stock.producers.is_empty();
                need.runs_out = need.spent > 0.0 && stock.producers.is_empty();
                need.is_met_later = stock.is_restored || stock.terms.is_empty();
                need.rest = match recipe.role {
                    Role::Goal => need.least,
                    Role::Door(_) => f32::NEG_INFINITY,
                    _ if need.is_capped && stock.producers.is_empty() => f32::NEG_INFINITY,
                    _ if need.spent > 0.0 || is_number => need.least - need.spent,
                    _ => f32::NEG_INFINITY,
                };
            }
        }
        let lost = task.routes.lost.iter().map(|literal| Term::of_bit(task, Literal(literal).bit(), 1.0));
        self.lost.clear();
        self.lost.extend(lost.map(|term| self.stock_of[term.key()]).filter(|stock| *stock != NONE));
        self.fuel = self.find_fuel(task, map);
        task.spend(effort::folded::FINISH * (self.needs.len() + self.flows.len() + self.stocks.len()));
    }

    fn list_producers(&mut self) {
        for stock in &mut self.stocks {
            stock.producers = Span::default();
        }
        let produces =
            |recipe: &Recipe, flow: &Flow| flow.amount >= 0.0 && !matches!(recipe.role, Role::Door(_));
        for recipe in &self.recipes {
            for flow in recipe.flows.of(&self.flows).iter().filter(|flow| produces(recipe, flow)) {
                self.stocks[flow.stock as usize].producers.end += 1;
            }
        }
        let mut total = 0;
        for stock in &mut self.stocks {
            let count = stock.producers.end;
            stock.producers = Span { start: total, end: total };
            total += count;
        }
        self.producers.reset(total as usize, Producer { recipe: NONE, flow: NONE });
        for (recipe, index) in self.recipes.iter().zip(0..) {
            for flow in recipe.flows.range().filter(|flow| produces(recipe, &self.flows[*flow])) {
                let producers = &mut self.stocks[self.flows[flow].stock as usize].producers;
                self.producers[producers.end as usize] = Producer { recipe: index, flow: flow as u32 };
                producers.end += 1;
            }
        }
    }

    fn find_fuel(&self, task: &mut Task<'_>, map: &Map) -> Option<Flow> {
        let (mut stock, mut spent, mut distance) = (None, 0.0, 0.0);
        let moves = map.moves.iter().take_while(|step| map.mover_of(step.to) == 0);
        for step in moves.take(ALIKE_SLOTS) {
            let door = self.recipes.get(step.door as usize)?;
            let need = door.needs.of(&self.needs).iter().find(|need| need.spent > 0.0)?;
            (*stock.get_or_insert(need.stock) == need.stock).then_some(())?;
            spent += need.spent;
            distance += task.engine.operators.get(step.operator).price().plain_cost()? as f32;
        }
        Some(Flow { stock: stock?, amount: spent / distance.max(1.0) })
    }
}
