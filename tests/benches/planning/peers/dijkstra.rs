//! Dijkstra's search as one would write it for a dozen facts: states index an array, and nothing is
//! hashed, cleared or allocated once it is warm.

use super::masks::Masks;
use crate::case::Case;
use crate::measure::{Run, cold, repeated};
use bitplan_tables::OperatorId;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

#[derive(Clone, Copy, Default)]
struct Node {
    /// The rest is stale unless this is the present search.
    search: u32,
    cost: u32,
    parent: u32,
    action: u32,
}

struct Dijkstra {
    nodes: Vec<Node>,
    /// The cost in the high half, the state in the low.
    open: BinaryHeap<Reverse<u64>>,
    search: u32,
    plan: Vec<u32>,
}

impl Dijkstra {
    fn new(task: &Masks) -> Self {
        Self {
            nodes: vec![Node::default(); 1 << task.facts],
            open: BinaryHeap::new(),
            search: 0,
            plan: Vec::new(),
        }
    }

    fn solve(&mut self, task: &Masks) -> Option<&[u32]> {
        self.search += 1;
        let search = self.search;
        self.nodes[task.start as usize] = Node { search, ..Node::default() };
        self.open.clear();
        self.open.push(Reverse(task.start.into()));
        while let Some(Reverse(entry)) = self.open.pop() {
            let (cost, state) = ((entry >> 32) as u32, entry as u32);
            if cost > self.nodes[state as usize].cost {
                continue;
            }
            if state & task.goal.mask == task.goal.bits {
                return Some(self.trace(task.start, state));
            }
            for (index, action) in task.actions.iter().enumerate() {
                if state & action.pre.mask != action.pre.bits {
                    continue;
                }
                let (next, cost) = (state & !action.effect.mask | action.effect.bits, cost + action.cost);
                let node = &mut self.nodes[next as usize];
                if node.search != search || cost < node.cost {
                    *node = Node { search, cost, parent: state, action: index as u32 };
                    self.open.push(Reverse(u64::from(cost) << 32 | u64::from(next)));
                }
            }
        }
        None
    }

    fn trace(&mut self, start: u32, mut state: u32) -> &[u32] {
        self.plan.clear();
        while state != start {
            let node = self.nodes[state as usize];
            self.plan.push(node.action);
            state = node.parent;
        }
        self.plan.reverse();
        &self.plan
    }
}

pub fn dijkstra(case: &Case) -> Run {
    let task = Masks::of(case);
    assert!(task.facts <= 20, "a small domain has at most 20 facts, so that an array can hold its states");
    let mut search = Dijkstra::new(&task);
    Run {
        cost: search
            .solve(&task)
            .map(|plan| case.validate_operators(&Vec::from_iter(plan.iter().copied().map(OperatorId)))),
        cold: Some(cold(3, || Dijkstra::new(&task).solve(&task).map(<[_]>::len))),
        warm: repeated(|| search.solve(black_box(&task)).map(<[_]>::len)),
        ..Run::default()
    }
}
