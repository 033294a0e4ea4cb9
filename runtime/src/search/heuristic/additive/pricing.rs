//! Has h_add ask the game for a price only if the relaxed plan may need it.
//!
//! At first it asks nothing, and rules with pending prices are left out. If the goal is reached all the same, those rules get
//! a try at their lower bounds, which favours them. If the relaxed plan does without them even then, no answer could change it.
//! Otherwise the search asks about all but moves and tries the same again, and after that about moves too.
//!
//! So to draw water at the well asks for no path. From elsewhere, the first try ends at once, since nothing can be done there.

use super::*;
use crate::engine::{Move, Tried};
use crate::search::heuristic::RelaxedPlan;
use crate::sort::sort_by_key;
use bitplan_tables::{Effect, OperatorId};

/// How many helpers deep the place that a move starts from is looked for.
const DEEPEST_HELPER: u32 = 3;

/// The code of this file, so that only a domain with costs links it.
#[derive(Debug)]
pub(in crate::search) struct Pricer {
    pub(super) weigh: fn(&mut Additive, &mut Task<'_>, u32, u64) -> Weight,
    pub(super) weight_of: fn(&Additive, &mut Task<'_>, u32) -> u64,
    pub(super) sort: fn(&mut Additive),
    pub(in super::super) accepts: fn(&mut Additive, &mut Task<'_>, Option<&RelaxedPlan>) -> bool,
}

impl Pricer {
    pub const LINKED: &Self = &Self {
        weigh: Additive::weigh_lazily,
        weight_of: Additive::lazy_weight_of,
        sort: Additive::sort_awkward,
        accepts: Additive::accepts,
    };
}

/// What a rule weighs.
pub(super) enum Weight {
    /// For the rest of the search.
    Exact(u64),
    /// For this evaluation.
    Guess(u64),
    /// It does not fire in this evaluation.
    Skipped,
    /// It never fires.
    Closed,
}

/// Which rules the game is asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Scope {
    #[default]
    Nothing,
    AllButMoves,
    All,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pricing {
    scope: Scope,
    /// The other rules fire at their lower bounds.
    is_hopeful: bool,
    has_met_move: bool,
    has_met_other: bool,
}

impl Pricing {
    /// Where an earlier solver has asked for paths, there is little left to spare.
    #[inline]
    pub fn new(task: &Task<'_>) -> Self {
        let scope = if task.engine.has_asked_about_moves() { Scope::All } else { Scope::Nothing };
        Self { scope, ..Self::default() }
    }
}

impl Additive {
    /// The weight of a rule whose body costs `cost`.
    fn weigh_lazily(&mut self, task: &mut Task<'_>, rule: u32, cost: u64) -> Weight {
        let plain_cost = task.engine.operators.price(task.relaxed.price(rule)).plain_cost();
        // Once a first try has left out one move, it is only provisional, and the other hops are not worth a look.
        let Pricing { is_hopeful, has_met_move, .. } = self.pricing;
        if has_met_move && !is_hopeful && rule >= task.relaxed.first_hop && plain_cost.is_none() {
            return Weight::Skipped;
        }
        if plain_cost.is_some() {
            return task
                .likely_cost(rule)
                .map_or(Weight::Closed, |cost| Weight::Exact(Counter::weight(cost)));
        }
        task.spend(effort::additive::PRICE);
        let Some(operator) = first_member(task, rule) else { return Weight::Closed };
        let is_move = is_move(task, operator);
        if !self.asks_about(is_move) {
            let quote = task.engine.quote(operator, task.start);
            if quote.is_pending {
                self.pricing.has_met_move |= is_move;
                self.pricing.has_met_other |= !is_move;
                let guess = Weight::Guess(Counter::weight(quote.least));
                return if is_hopeful { guess } else { Weight::Skipped };
            }
        }
        let dearest = task.relaxed.heads.get(rule).map(|fact| self.costs[fact as usize]).max().unwrap_or(0);
        let margin = u64::from(dearest).saturating_sub(cost) as u32;
        // A tie may still win by its utility.
        let to_beat = (dearest != UNREACHED).then(|| margin + u32::from(!self.merits.is_empty()));
        let tried = if is_move {
            let may_be_detour = to_beat.is_some() && task.engine.limits_detours();
            let after = if may_be_detour { self.arrival(task, rule, DEEPEST_HELPER) } else { None };
            task.engine.try_move(Move { operator, after, to_beat }, task.start)
        } else if task.engine.is_open(operator, task.start) {
            Tried::Costs(task.engine.cost(operator, task.start))
        } else {
            Tried::Closed
        };
        match tried {
            Tried::Costs(cost) => Weight::Exact(Counter::weight(cost)),
            Tried::Closed => Weight::Closed,
            // Its facts are reached, but a threshold may depend on its yields, and a dead end must stay a proof.
            Tried::Skipped if to_beat.is_some() && !task.relaxed.quantities.yields_of(rule).is_empty() => {
                Weight::Guess(u64::from(margin) + 1)
            }
            Tried::Skipped => Weight::Skipped,
        }
    }

    fn asks_about(&self, is_move: bool) -> bool {
        self.pricing.scope == Scope::All || self.pricing.scope == Scope::AllButMoves && !is_move
    }

    /// The move that has given a rule the place which it needs.
    fn arrival(&self, task: &mut Task<'_>, rule: u32, depth: u32) -> Option<OperatorId> {
        task.spend(effort::additive::ARRIVAL);
        let mut body = task.relaxed.bodies.get(rule);
        body.find_map(|fact| {
            let supporter = self.supporters[fact as usize];
            match task.relaxed.meaning(fact) {
                _ if matches!(self.costs[fact as usize], 0 | UNREACHED) => None,
                Meaning::Literal(literal) if task.is_place(literal) && task.relaxed.is_action(supporter) => {
                    task.relaxed.members(supporter).next()
                }
                Meaning::Helper if depth > 0 => self.arrival(task, supporter, depth - 1),
                Meaning::Literal(_) | Meaning::Helper | Meaning::Test(_) | Meaning::Threshold(_) => None,
            }
        })
    }

    /// Of the moves that a key opens, the one from the nearest place is to come first. The others are then detours.
    fn sort_awkward(&mut self) {
        sort_by_key(&mut self.awkward, |rule| (self.counters[*rule as usize].cost(), *rule));
    }

    fn lazy_weight_of(&self, task: &mut Task<'_>, rule: u32) -> u64 {
        if self.pricing.scope == Scope::All {
            return task.likely_cost(rule).map_or(0, Counter::weight);
        }
        first_member(task, rule)
            .map_or(0, |operator| Counter::weight(task.engine.quote(operator, task.start).least))
    }

    /// Whether an evaluation that has come to this plan, or to a dead end, can stand. If not, it starts again.
    fn accepts(&mut self, task: &mut Task<'_>, plan: Option<&RelaxedPlan>) -> bool {
        let Pricing { scope, is_hopeful, has_met_move, has_met_other } = self.pricing;
        if !has_met_move && !has_met_other {
            return true;
        }
        let mut steps = plan.iter().flat_map(|plan| &plan.steps);
        if is_hopeful && !steps.any(|step| self.is_guessed(task, step.rule)) {
            return true;
        }
        self.pricing = match scope {
            _ if plan.is_some() && !is_hopeful => Pricing { is_hopeful: true, ..self.pricing },
            Scope::Nothing if has_met_other => Pricing { scope: Scope::AllButMoves, ..Pricing::default() },
            _ => Pricing { scope: Scope::All, ..Pricing::default() },
        };
        self.restart(task);
        false
    }

    fn is_guessed(&self, task: &mut Task<'_>, rule: u32) -> bool {
        first_member(task, rule).is_some_and(|operator| {
            !self.asks_about(is_move(task, operator)) && task.engine.quote(operator, task.start).is_pending
        })
    }
}

/// The operator whose price is the rule's, unless the game forbids them all.
fn first_member(task: &mut Task<'_>, rule: u32) -> Option<OperatorId> {
    task.engine.least_surcharged(task.relaxed.members(rule), |_, _| true).map(|(operator, _)| operator)
}

/// Whether an operator takes the character somewhere, whatever else it does.
fn is_move(task: &Task<'_>, operator: OperatorId) -> bool {
    let arrives = |effect| matches!(effect, Effect::Set(_, literal) if task.is_place(literal));
    task.routes.is_edge(operator) || task.engine.operators.get(operator).effects().any(arrives)
}
