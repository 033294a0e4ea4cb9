//! Keeps closed operators out of h_add, also where they share a rule with open ones.
//!
//! "Craft at any bench" is one rule, whose body is the cheapest bench. If that bench is claimed, the rule is split: it
//! then fires only for an open member whose own literals have been reached. Asking the game about every operator would
//! cost more than the search, so a rule is looked into only once a relaxed plan leans on it.
//!
//! A surcharge splits a rule too. The rule's weight has the least of its members' surcharges, and a member with more waits
//! until the queue has come that much further, since a free bench that is farther off may be cheaper.

use super::{Additive, UNREACHED};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;
use bitplan_tables::{Input, Interval, Literal, Node, NodeId, OperatorId, TRUE};

#[derive(Debug, Default)]
pub(in crate::search) struct Splits {
    /// The rules that are split, each with the member that it last fired for.
    rules: List<(u32, OperatorId)>,
    /// The rules whose members are all open and free of surcharges.
    whole: List<u32>,
    /// Split rules whose bodies hold, each with that cost, but that no open member can fire yet.
    pub waiting: List<(u32, u64)>,
    seen: List<bool>,
    open: List<u32>,
}

weigh!(Splits: rules, whole, waiting, seen, open);

impl Splits {
    pub fn clear(&mut self) {
        self.rules.clear();
        self.whole.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// The member that a split rule fired for.
    #[inline]
    pub fn member(&self, rule: u32) -> Option<OperatorId> {
        self.rules.iter().find(|(split, _)| *split == rule).map(|(_, member)| *member)
    }

    /// Puts a rule off if it is split.
    #[inline]
    pub fn defers(&mut self, rule: u32, cost: u64) -> bool {
        self.member(rule).map(|_| self.waiting.push((rule, cost))).is_some()
    }
}

impl Additive {
    /// Visits the facts that a rule rested on when it fired.
    #[inline]
    pub fn for_body(&self, task: &Task<'_>, rule: u32, mut visit: impl FnMut(u32)) {
        if self.splits.is_empty() && rule < task.relaxed.pointers().start {
            task.relaxed.bodies.for_each(rule, visit);
        } else {
            self.for_any_body(task, rule, &mut visit);
        }
    }

    #[inline(never)]
    fn for_any_body(&self, task: &Task<'_>, rule: u32, mut visit: &mut dyn FnMut(u32)) {
        if task.relaxed.pointers().contains(&rule) {
            return task.relaxed.pointee(rule, &self.state).into_iter().for_each(visit);
        }
        let Some(member) = self.splits.member(rule) else {
            return task.relaxed.bodies.get(rule).for_each(visit);
        };
        let first_helper = task.relaxed.first_helper();
        task.relaxed.bodies.get(rule).filter(|fact| *fact < first_helper).for_each(&mut visit);
        task.engine
            .operators
            .get(member)
            .pre()
            .filter_map(|literal| task.relaxed.fact_of(literal))
            .for_each(visit);
    }

    /// The member that a rule fired for: an open one whose precondition costs the least.
    pub fn member_of(&self, task: &mut Task<'_>, rule: u32) -> Option<OperatorId> {
        let members = task.relaxed.members(rule);
        if members.len() == 1 {
            return members.last();
        }
        self.splits
            .member(rule)
            .or_else(|| self.cheapest_member(task, rule, UNREACHED).map(|(_, member)| member))
    }

    /// The open member whose literals and surcharge cost the least, among those where each literal costs at most `limit`.
    fn cheapest_member(&self, task: &mut Task<'_>, rule: u32, limit: u32) -> Option<(u64, OperatorId)> {
        let mut best: Option<(u64, OperatorId)> = None;
        for member in task.relaxed.members(rule) {
            task.spend(effort::splits::MEMBER);
            let facts =
                task.engine.operators.get(member).pre().filter_map(|literal| task.relaxed.fact_of(literal));
            let sum = facts
                .map(|fact| self.costs[fact as usize])
                .try_fold(0, |sum, cost| (cost <= limit).then_some(sum + u64::from(cost)));
            let is_better = |sum: &u64| best.is_none_or(|(least, _)| *sum < least);
            let condition =
                Some(task.engine.operators.get(member).condition()).filter(|_| limit == UNREACHED);
            let with_condition = |sum| sum + condition.map_or(0, |condition| self.cost_of(task, condition));
            if let Some(sum) = sum.filter(is_better).map(with_condition).filter(is_better)
                && task.engine.allows(member)
                && let sum = sum + u64::from(task.engine.surcharge(member))
                && is_better(&sum)
                && (limit == UNREACHED || self.may_hold(task, member, limit))
            {
                best = Some((sum, member));
                if sum == 0 {
                    break;
                }
            }
        }
        best
    }

    /// What the literals of a condition cost, as far as its first two levels tell.
    fn cost_of(&self, task: &mut Task<'_>, condition: NodeId) -> u64 {
        let (expressions, relaxed, mut visits) = (&task.engine.expressions, &task.relaxed, 0);
        let of_literal = |literal: Literal| match relaxed.fact_of(literal) {
            _ if literal.holds(&self.state) => 0,
            fact => fact.map_or(UNREACHED, |fact| self.costs[fact as usize]),
        };
        let mut of_part = |part: NodeId| {
            visits += 1;
            match expressions.node(part) {
                Node::Same(pairing, true) => {
                    let sides = [pairing, pairing.swapped()]
                        .into_iter()
                        .filter_map(|side| side.counterpart(&self.state));
                    sides.map(of_literal).min().unwrap_or(UNREACHED)
                }
                Node::Or(list) => {
                    let options = expressions.children.get(list).inspect(|_| visits += 1);
                    options.map(|option| expressions.literal(option).map_or(0, of_literal)).min().unwrap_or(0)
                }
                // To take it as met only makes members tie.
                _ => 0,
            }
        };
        let cost = match expressions.node(condition) {
            Node::And(list) => expressions.children.get(list).map(|part| u64::from(of_part(part))).sum(),
            _ => of_part(condition).into(),
        };
        task.spend(effort::splits::CONDITION_PART * visits);
        cost
    }

    /// Whether an operator's further condition can hold, by the literals that cost at most `limit`.
    fn may_hold(&self, task: &mut Task<'_>, operator: OperatorId, limit: u32) -> bool {
        let (condition, relaxed) = (task.engine.operators.get(operator).condition(), &task.relaxed);
        let assume = |input| match input {
            Input::Literal(literal)
                if relaxed.fact_of(literal).is_some_and(|fact| self.costs[fact as usize] > limit) =>
            {
                Some(Interval::exactly(0))
            }
            Input::Literal(_) => Some(Interval::MAYBE),
            Input::Field(_) => Some(Interval::ANY),
            Input::Hook => None,
        };
        condition == TRUE || task.engine.interval(condition, task.start, &assume).high > 0
    }

    /// Fires a waiting rule for which the facts before `next` in the queue are enough, and says whether one was.
    pub(super) fn fire_splits(&mut self, task: &mut Task<'_>, next: Option<u32>) -> bool {
        let limit = next.unwrap_or(UNREACHED - 1);
        for index in 0..self.splits.waiting.len() {
            let (rule, cost) = self.splits.waiting[index];
            let Some((mut sum, member)) = self.cheapest_member(task, rule, limit) else { continue };
            let surcharge = task.engine.surcharge(member);
            if surcharge > 0 {
                let least = task.engine.least_surcharged(task.relaxed.members(rule), |_, _| true);
                let least = least.map_or(0, |(_, least)| least);
                sum -= u64::from(least);
                if surcharge > least && next.is_some_and(|next| sum > next.into()) {
                    continue;
                }
            }
            self.splits.waiting.swap_remove(index);
            self.splits.rules.iter_mut().filter(|split| split.0 == rule).for_each(|split| split.1 = member);
            let weight = self.weight_of(task, rule);
            let passed = next.unwrap_or_else(|| self.dearest_cost(task));
            self.give(task, rule, cost.max(sum + weight).max(u64::from(passed) + 1), weight);
            return true;
        }
        false
    }

    /// Whether a member that is closed or surcharged may be what a rule has its cost from. If not, a split would change nothing.
    fn leans_on_hindered(&self, task: &mut Task<'_>, rule: u32) -> bool {
        let mut least = [None; 2];
        for member in task.relaxed.members(rule) {
            task.spend(effort::splits::MEMBER);
            let operator = task.engine.operators.get(member);
            let facts = operator.pre().filter_map(|literal| task.relaxed.fact_of(literal));
            let literals: u64 = facts.map(|fact| u64::from(self.costs[fact as usize])).sum();
            if least[0].is_some_and(|(free, _)| free < literals) {
                continue;
            }
            let sum = literals + self.cost_of(task, operator.condition());
            let is_hindered = !task.engine.allows(member) || task.engine.surcharge(member) > 0;
            if sum == 0 && !is_hindered {
                return false;
            }
            let best = &mut least[usize::from(is_hindered)];
            *best = best.filter(|(other, _)| *other <= sum).or(Some((sum, member)));
        }
        let [Some((free, one)), Some((hindered, other))] = least else { return least[1].is_some() };
        // A tie does no harm where both are done in one place.
        let (place, other_place) = (task.routes.place_of(one), task.routes.place_of(other));
        hindered < free || hindered == free && (place.len() == 0 || !place.eq(other_place))
    }

    /// Splits each rule on the way to the goal that leans on a closed or surcharged member, and says whether there was a new one.
    pub(super) fn split_closed_supporters(&mut self, task: &mut Task<'_>) -> bool {
        let (before, mut open) = (self.splits.rules.len(), core::mem::take(&mut self.splits.open));
        self.splits.seen.reset(self.costs.len(), false);
        open.clone_from(&self.needs);
        while let Some(fact) = open.pop() {
            if self.costs[fact as usize] == 0
                || core::mem::replace(&mut self.splits.seen[fact as usize], true)
            {
                continue;
            }
            let rule = self.supporters[fact as usize];
            task.spend(effort::splits::SUPPORTER);
            self.for_body(task, rule, |fact| open.push(fact));
            if rule < task.relaxed.actions
                && task.relaxed.members(rule).len() > 1
                && self.splits.member(rule).is_none()
                && !self.splits.whole.contains(&rule)
            {
                let mut members = task.relaxed.members(rule);
                task.spend(effort::splits::SUPPORTER_PER_MEMBER * members.len());
                match members
                    .find(|member| !task.engine.allows(*member) || task.engine.surcharge(*member) > 0)
                {
                    Some(_) if !self.leans_on_hindered(task, rule) => {}
                    Some(closed) => self.splits.rules.push((rule, closed)),
                    None => self.splits.whole.push(rule),
                }
            }
        }
        self.splits.open = open;
        self.splits.rules.len() > before
    }
}
