//! Takes the clock out of actions and goals, so that all later stages can ignore it.
//!
//! What a precondition says of the clock becomes a *window*. Where a cost or an effect compares the clock too, the action is
//! split into one operator for each outcome. So `cost: if minute < 360 { 9 } else { 5 }` gives an operator of cost 9 whose
//! window is `minute < 360`, and one of cost 5 for the rest of the day.

use super::action::Action;
use super::interner::{Interner, Map};
use super::limit::Excess;
use super::nodes::truth;
use super::{Grounder, Nodes};
use alloc::{vec, vec::Vec};
use bitplan_tables::{FALSE, Node, NodeId, OwnedTiming, TRUE, ZERO};

/// The most operators into which the clock may split one action.
pub(super) const MOST_CASES: usize = 64;

/// The timing section while it is being made.
#[derive(Default)]
pub(super) struct Windows {
    pub table: OwnedTiming<'static>,
    ids: Interner,
}

impl Nodes {
    /// Moves the parts of a conjunction that read the clock into `window`, and gives the rest.
    pub(super) fn take_window(&mut self, condition: NodeId, window: &mut NodeId) -> NodeId {
        if !self.traits(condition).reads_clock {
            return condition;
        }
        let mut parts = Vec::new();
        self.conjuncts(condition, &mut parts);
        let (mut timed, rest): (Vec<_>, Vec<_>) =
            parts.iter().partition(|part| self.traits(**part).reads_clock);
        timed.push(*window);
        *window = self.and(&timed);
        self.and(&rest)
    }

    /// The comparisons under a node that read the clock, the innermost first.
    fn clock_comparisons(&self, id: NodeId) -> Vec<NodeId> {
        let (mut seen, mut open) = (Map::default(), vec![id]);
        let mut found = Vec::new();
        while let Some(id) = open.pop() {
            if self.traits(id).reads_clock && seen.insert(id, ()).is_none() {
                found.extend(matches!(self.get(id), Node::Compare(..)).then_some(id));
                open.extend(self.children_of(self.get(id)));
            }
        }
        // A node's children have smaller ids.
        found.sort_unstable();
        found
    }

    /// A node with others in place of some below it that read the clock. `done` holds those, and grows.
    fn substitute(&mut self, id: NodeId, done: &mut Map<NodeId, NodeId>) -> NodeId {
        if let Some(known) = done.get(&id) {
            return *known;
        }
        let node = self.get(id);
        if !self.traits(id).reads_clock || matches!(node, Node::Allowed(_)) {
            return id;
        }
        let mut parts: Vec<NodeId> = self.children_of(node).collect();
        parts.iter_mut().for_each(|part| *part = self.substitute(*part, done));
        let new = match node {
            Node::And(_) => self.and(&parts),
            Node::Or(_) => self.or(&parts),
            Node::Compare(comparison, ..) => self.compare(comparison, parts[0], parts[1]),
            Node::Binary(arithmetic, ..) => self.binary(arithmetic, parts[0], parts[1]),
            Node::Choose(..) => self.choose(parts[0], parts[1], parts[2]),
            // The clock itself, unless a time stands for it. No recursive fact reads it.
            _ => id,
        };
        done.insert(id, new);
        new
    }

    /// False if a window that compares the clock with constants alone is shut all day.
    pub(super) fn may_open(&mut self, window: NodeId) -> bool {
        let Some(field) = self.clock.filter(|_| window != TRUE) else { return true };
        let (clock, range) = (self.add(Node::Field(field)), self.fields[field.index()]);
        let mut times = vec![i64::from(range.min)];
        for comparison in self.clock_comparisons(window) {
            match self.get(comparison) {
                Node::Compare(_, side, bound)
                    if let (true, Node::Integer(time)) = (side == clock, self.get(bound)) =>
                {
                    times.extend([time, time + 1]);
                }
                _ => return true,
            }
        }
        times.into_iter().filter(|time| *time <= range.max.into()).any(|time| {
            let time = self.integer(time);
            self.substitute(window, &mut Map::from_iter([(clock, time)])) != FALSE
        })
    }

    /// The action for the times at which a comparison has this outcome, unless there are none.
    fn assume(&mut self, action: &Action, comparison: NodeId, holds: bool) -> Option<Action> {
        let opposite = self.not(comparison);
        let done = &mut Map::from_iter([(comparison, truth(holds)), (opposite, truth(!holds))]);
        let mut case = action.clone();
        case.window = self.and(&[action.window, if holds { comparison } else { opposite }]);
        case.nodes_mut().for_each(|node| *node = self.substitute(*node, done));
        case.clears.retain(|(condition, _)| *condition != FALSE);
        case.updates.retain(|(condition, ..)| *condition != FALSE);
        case.sets
            .extend(case.conditional.iter().filter(|(when, _)| *when == TRUE).map(|(_, literal)| *literal));
        // An add beats a delete.
        let sets = case.sets.clone();
        case.sets.retain(|literal| literal.value() || !sets.contains(&literal.negated()));
        case.conditional.retain(|(when, literal)| {
            ![TRUE, FALSE].contains(when) && (literal.value() || !sets.contains(&literal.negated()))
        });
        (case.condition != FALSE && self.may_open(case.window)).then_some(case)
    }
}

impl Action {
    /// All its nodes but the window, the guard and the utility.
    fn nodes_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        ([&mut self.condition, &mut self.cost, &mut self.takes].into_iter())
            .chain(&mut self.conjuncts)
            .chain(self.clears.iter_mut().map(|(condition, _)| condition))
            .chain(self.conditional.iter_mut().map(|(condition, _)| condition))
            .chain(self.stores.iter_mut().map(|(_, value)| value))
            .chain(self.updates.iter_mut().flat_map(|(condition, _, value)| [condition, value]))
    }
}

impl Grounder<'_> {
    /// The operators of an action, in none of which anything but the window reads the clock.
    pub(super) fn split_by_time(&mut self, action: &Action) -> Vec<Action> {
        let (mut cases, mut open) = (Vec::new(), vec![action.clone()]);
        while let Some(mut action) = open.pop() {
            let timed =
                action.nodes_mut().find_map(|node| self.nodes.clock_comparisons(*node).first().copied());
            match timed {
                Some(comparison) => open.extend(
                    [false, true]
                        .into_iter()
                        .filter_map(|holds| self.nodes.assume(&action, comparison, holds)),
                ),
                None => cases.push(action),
            }
            self.exceed(cases.len() + open.len() > MOST_CASES, Excess::Times);
            if !self.spend() {
                break;
            }
        }
        cases
    }

    /// The number of a window in the table.
    pub(super) fn window(&mut self, condition: NodeId) -> u32 {
        let (id, is_new) = self.windows.ids.insert(&[condition]);
        if is_new {
            self.windows.table.windows.push(condition);
            self.windows.table.comparisons.push(&self.nodes.clock_comparisons(condition));
        }
        id
    }

    /// Adds the timing of the next operator.
    pub(super) fn time_operator(&mut self, action: &Action) {
        let window = self.window(action.window);
        let (cost, takes) =
            (self.nodes.traits(action.cost).interval, self.nodes.traits(action.takes).interval);
        let table = &mut self.windows.table;
        table.window_of.push(window);
        table.takes.push(action.takes);
        table.has_pastimes |=
            u32::from(action.takes != ZERO && action.cost != action.takes && cost.low < takes.high);
    }
}
