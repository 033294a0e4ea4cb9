//! Weighted A* on masks, for a task whose bits fit a word. It needs no table but the operators.
//!
//! Numbers and further conditions are left out. It begins as A*, and can be told to lean more on its estimate. A list that the
//! compiler has cut short serves it twice: a state that matches has the rest of its plan, and one that does not is beyond the
//! list's bound.

mod cut;
mod operator;
mod pairs;

use super::path::Best;
use super::registry::{Arrival, Registry, StateId};
use crate::effort;
use crate::engine::memory::{grown, stored, weigh};
use crate::list::List;
use alloc::collections::BinaryHeap;
use bitplan_tables::model::MOST_FLAG_VERBS;
use bitplan_tables::{Literal, Masks, OperatorId, Operators, PlanList};
use core::cmp::Reverse;
use cut::Cuts;
use operator::{Operator, Set, holding, members};
use pairs::Pairs;

const _: () = assert!(MOST_FLAG_VERBS <= Set::BITS as usize);

/// What the way so far and the estimate count for. The first finds the cheapest plan, and the last is greedy search.
const FACTORS: [[u8; 2]; 5] = [[1, 1], [4, 5], [4, 7], [1, 3], [0, 1]];

/// A cost, and below that a count of free steps. So the cheapest plan has no free step that it can do without.
type Weight = u128;
const COST_SHIFT: u32 = 32;

fn weight(cost: u32) -> u64 {
    (u64::from(cost) << COST_SHIFT).max(1)
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    so_far: Weight,
    /// No plan from the state weighs less. It is what the parent's landmarks say, until the state is evaluated.
    estimate: Weight,
    is_evaluated: bool,
    is_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: Weight,
    /// Ties go to the state nearer the goal, and then to the older, whose last step was declared first.
    estimate: u64,
    state: StateId,
}

stored!(Operator = 48, Node = 48, Entry = 32);

/// A task, as far as bits tell it.
pub(super) struct Problem<'a> {
    pub operators: &'a Operators<'a>,
    pub start: u64,
    pub goal: &'a [Literal],
    /// The goal asks more than that, of any bits.
    pub has_condition: bool,
    /// What an operator costs, unless it is closed. It is asked once at most, and only if the operator can matter.
    pub price: &'a mut dyn FnMut(OperatorId) -> Option<u32>,
}

/// What a step may ask.
pub(super) struct Oracle<'a> {
    /// The goal's list.
    pub list: Option<PlanList<'a>>,
    /// Whether a state that has the goal's literals meets all of it.
    pub is_goal: &'a mut dyn FnMut(u64) -> bool,
}

#[derive(Debug, Default)]
pub(super) struct MaskSearch {
    pub best: Best,
    operators: List<Operator>,
    start: u64,
    goal: Set,
    /// The bits that tell states apart.
    relevant: u64,
    cuts: Cuts,
    pairs: Pairs,
    registry: Registry,
    nodes: List<Node>,
    open: BinaryHeap<Reverse<Entry>>,
    /// The most states and entries that it has held, also before a restart.
    most_nodes: usize,
    most_entries: usize,
    /// The weight to beat.
    bound: Weight,
    /// An index into [`FACTORS`].
    factor: usize,
}

weigh!(MaskSearch: best, operators, cuts, pairs, registry, nodes, open);

impl MaskSearch {
    /// Drops the last search.
    pub fn clear(&mut self) {
        self.best.clear();
        self.most_nodes = 0;
        self.most_entries = 0;
    }

    /// The memory that it may hold after one more step, in a level with so many operators.
    pub fn demand(&self, operators: usize) -> usize {
        let nodes = self.most_nodes + operators + 1;
        grown::<Operator>(operators)
            + grown::<u64>(operators)
            + 2 * grown::<Set>(Set::BITS as usize)
            + grown::<u8>(Set::BITS as usize)
            + grown::<Node>(nodes)
            + grown::<Entry>(self.most_entries + operators + 1)
            + grown::<OperatorId>(nodes + self.best.path.operators.len())
            + Registry::demand_of(1, nodes)
    }

    /// Sets up, unless masks cannot say what the operators do to bits.
    pub fn begin(&mut self, problem: Problem<'_>, effort: &mut u64) -> Option<()> {
        self.operators.clear();
        for (id, Masks { needs, gives }) in problem.operators.ids().zip(problem.operators.masks()?) {
            *effort += effort::masks::READ_OPERATOR;
            self.operators.push(Operator { needs, gives, weight: 0, id });
        }
        self.start = problem.start;
        self.goal = problem.goal.iter().fold(0, |all, literal| all | literal.as_set());
        let wanted = self.keep_relevant(problem, effort);
        self.relevant = wanted as u64 | (wanted >> 64) as u64;
        self.cuts.index(&self.operators, effort);
        self.restart();
        Some(())
    }

    /// Starts A* for a plan that is cheaper than the best so far.
    pub fn restart(&mut self) {
        self.factor = 0;
        self.bound = Weight::from(self.best.bound()) << COST_SHIFT;
        self.registry.begin(&[self.start], &[self.relevant]);
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.open.clear();
        self.enqueue(0);
    }

    /// Keeps the open operators that may apply, and give what the goal or one of those needs. Returns all those needs.
    fn keep_relevant(&mut self, problem: Problem<'_>, effort: &mut u64) -> Set {
        let reachable = self.cuts.explore(&self.operators, self.start, effort);
        let mut wanted = if problem.has_condition { Set::MAX } else { self.goal };
        let mut has_grown = true;
        while core::mem::take(&mut has_grown) {
            *effort += effort::masks::RELEVANCE_PER_OPERATOR * self.operators.len() as u64;
            for operator in self.operators.iter_mut().rev() {
                if operator.weight != 0 || operator.gives & wanted == 0 || operator.needs & !reachable != 0 {
                    continue;
                }
                let Some(cost) = (problem.price)(operator.id) else {
                    operator.gives = 0;
                    continue;
                };
                operator.weight = weight(cost);
                has_grown |= operator.needs & !wanted != 0;
                wanted |= operator.needs;
            }
        }
        self.operators.retain(|operator| operator.weight != 0);
        wanted
    }

    /// Whether the end of the search proves that no plan is cheaper than the best.
    pub fn is_exact(&self) -> bool {
        self.factor == 0
    }

    /// Has the estimate count for more, unless it is at the most.
    pub fn hurry(&mut self, effort: &mut u64) {
        if self.factor + 1 == FACTORS.len() {
            return;
        }
        self.factor += 1;
        self.open.clear();
        *effort += effort::masks::HURRY_PER_NODE * self.nodes.len() as u64;
        for state in 0..self.nodes.len() {
            if !self.nodes[state].is_closed {
                self.enqueue(state as StateId);
            }
        }
    }

    /// Starts to look for two literals of the goal that never hold together.
    pub fn begin_pairs(&mut self) {
        self.pairs.begin(self.start);
    }

    /// Goes on with that. Once done, says whether there are such.
    pub fn refute_by_pairs(&mut self, effort: &mut u64) -> Option<bool> {
        if self.pairs.beside(self.goal).is_some() {
            return Some(false);
        }
        (!self.pairs.grow(&self.operators, effort)).then_some(true)
    }

    /// Looks at one state, and says whether the search is over. If it is and has no plan, there is none.
    pub fn step(&mut self, oracle: &mut Oracle<'_>, effort: &mut u64) -> bool {
        *effort +=
            effort::masks::POP + effort::masks::POP_PER_LEVEL * u64::from((self.open.len() + 1).ilog2());
        let Some(Reverse(entry)) = self.open.pop() else { return true };
        let node = self.nodes[entry.state as usize];
        if node.is_closed || entry != self.entry(entry.state) {
            return false;
        }
        // A plan from the list comes at once, however long its rest is. So the search goes on until that plan's turn has come.
        if self.best.is_plan && entry.priority >= Weight::from(FACTORS[self.factor][0]) * self.bound {
            return true;
        }
        self.visit(oracle, entry.state, effort);
        false
    }

    fn entry(&self, state: StateId) -> Entry {
        let Node { so_far, estimate, .. } = self.nodes[state as usize];
        let [behind, ahead] = FACTORS[self.factor].map(Weight::from);
        let priority = behind * so_far + ahead * estimate;
        Entry { priority, estimate: u64::try_from(estimate).unwrap_or(u64::MAX), state }
    }

    #[inline(never)]
    fn enqueue(&mut self, state: StateId) {
        self.open.push(Reverse(self.entry(state)));
        self.most_nodes = self.most_nodes.max(self.nodes.len());
        self.most_entries = self.most_entries.max(self.open.len());
    }

    /// Evaluates a state, and expands it unless it then proves to be worse than it looked.
    fn visit(&mut self, oracle: &mut Oracle<'_>, id: StateId, effort: &mut u64) -> Option<()> {
        let state = self.registry.state(id)[0];
        let mut node = Node { is_evaluated: true, is_closed: true, ..self.nodes[id as usize] };
        let before = core::mem::replace(&mut self.nodes[id as usize], node);
        let cuts = self.cuts.estimate(effort, &self.operators, self.goal, state)?;
        if cuts == 0 && (oracle.is_goal)(state) {
            self.take_plan(id);
            return None;
        }
        node.estimate = node.estimate.max(cuts);
        if let Some(list) = &oracle.list {
            node.estimate = node.estimate.max(self.consult(list, id, node, effort)?);
        }
        // Other bounds are the same for many states, and would hide which of those is nearer to the goal.
        if !self.is_exact() {
            node.estimate = cuts;
        }
        self.best.offer_partial((cuts >> COST_SHIFT) as u64, |path| self.registry.trace(id, path));
        (node.so_far + node.estimate < self.bound).then_some(())?;
        node.is_closed = before.is_evaluated || node.estimate <= before.estimate || self.open.is_empty();
        self.nodes[id as usize] = node;
        if node.is_closed {
            self.expand(id, cuts, effort)
        } else {
            self.enqueue(id)
        }
        Some(())
    }

    /// The least that a plan from a state weighs, by the compiler's list. `None` if that has the plan, or says that there is none.
    fn consult(&mut self, list: &PlanList<'_>, id: StateId, node: Node, effort: &mut u64) -> Option<Weight> {
        let bound = list.bound().map(|bound| Weight::from(bound) << COST_SHIFT);
        if bound.is_some_and(|bound| node.estimate > bound) {
            return bound;
        }
        let found = list.find(self.registry.state(id), 0..list.entries());
        *effort += effort::masks::LOOKUP
            + effort::masks::LOOKUP_PER_ENTRY * u64::from(found.unwrap_or(list.entries()));
        let Some(entry) = found else { return bound };
        let mut rest = 0;
        let mut stands = true;
        for (operator, cost) in list.plan(entry) {
            *effort += effort::masks::LISTED_STEP;
            rest += Weight::from(weight(cost));
            stands &= self.weight_of(operator) == Some(weight(cost));
        }
        (node.so_far + rest < self.bound).then_some(())?;
        if !stands {
            return Some(rest);
        }
        self.take_plan(id);
        self.bound += rest;
        list.plan(entry).for_each(|(operator, cost)| self.best.path.push(operator, cost));
        None
    }

    fn expand(&mut self, parent: StateId, cuts: Weight, effort: &mut u64) {
        let state = self.registry.state(parent)[0];
        let Node { so_far, estimate, .. } = self.nodes[parent as usize];
        *effort += effort::masks::EXPAND_PER_OPERATOR * self.operators.len() as u64;
        let applicable = (0..).zip(&self.operators).fold(0, |all, (index, operator)| {
            let applies = operator.needs & !holding(state) == 0 && operator.gives & !holding(state) != 0;
            if applies { all | 1 << index } else { all }
        });
        for index in members(applicable) {
            let operator = self.operators[index];
            // The landmarks that this operator is not in are still to be met.
            let inherited = cuts - Weight::from(operator.weight - self.cuts.left[index]);
            let estimate = inherited.max(estimate.saturating_sub(operator.weight.into()));
            let so_far = so_far + Weight::from(operator.weight);
            if so_far + estimate >= self.bound {
                continue;
            }
            *effort += effort::masks::SUCCESSOR;
            let arrival = Arrival { parent, operator: operator.id, cost: (so_far >> COST_SHIFT) as u64 };
            let (id, is_new) = self.registry.insert(&[operator.apply(state)], arrival);
            if is_new {
                self.nodes.push(Node { so_far, estimate, ..Node::default() });
            } else {
                let known = &mut self.nodes[id as usize];
                if so_far >= known.so_far || known.is_closed && self.factor > 0 {
                    continue;
                }
                *known = Node { so_far, estimate: estimate.max(known.estimate), is_closed: false, ..*known };
                *self.registry.arrival(id) = arrival;
            }
            self.enqueue(id);
        }
    }

    #[inline(never)]
    fn weight_of(&self, id: OperatorId) -> Option<u64> {
        self.operators.iter().find(|operator| operator.id == id).map(|operator| operator.weight)
    }

    /// Makes the way to a state the best plan. It is priced anew, since a state on it may have been reached more cheaply since.
    #[inline(never)]
    fn take_plan(&mut self, id: StateId) {
        self.best.set_plan(false, |path| self.registry.trace(id, path));
        let weights = self.best.path.operators.iter().filter_map(|operator| self.weight_of(*operator));
        self.bound = weights.map(Weight::from).sum();
        self.best.path.cost = (self.bound >> COST_SHIFT) as u64;
    }
}
