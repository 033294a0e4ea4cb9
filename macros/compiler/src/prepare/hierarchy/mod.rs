//! The tables of the ground tasks: only what can end and can be come to, with each test as early as it can be made.

mod hoist;
mod live;

use crate::Pace;
use crate::ground::{Nodes, Subtask, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{
    GroundMethod, Literal, NodeId, OwnedHierarchy, OwnedLists, Recursion, Step, StepId, TaskId,
};
use core::cmp::{Ordering, Reverse};
use hoist::{Hoisted, Hoister};
use live::Live;

/// About how many instructions a simple pass spends on a task or a method, and how many it takes to list or write one's tests.
const ITEM_EFFORT: usize = 80;
const METHOD_EFFORT: usize = 800;

/// Also tells the goals their scripts.
pub(super) async fn tabulate(pace: &Pace, task: &mut Task) -> Option<OwnedHierarchy<'static>> {
    let network = &task.network.take()?;
    let live = Live::of(pace, network).await;
    let hoisted = Hoister::new(pace, task, &live).run().await;
    let kept = kept_tasks(pace, &live).await;
    let mut ids = vec![TaskId(0); network.tasks.len() as usize];
    pace.each(ITEM_EFFORT, 0..kept.len(), |id| ids[kept[id] as usize] = TaskId(id as u32)).await;
    task.goals.scripts =
        network.scripts.iter().map(|root| root.map_or(0, |root| ids[root as usize].0 + 1)).collect();

    let cycles = live.cycles(pace).await;
    let table = OwnedHierarchy::default();
    let mut writer = Writer { pace, live: &live, nodes: &task.nodes, hoisted, ids, cycles, table };
    let mut kept = kept.into_iter().peekable();
    for (declaration, arity) in network.arities.iter().enumerate() {
        writer.table.rows.begin(*arity);
        while let Some(task) = kept.next_if(|task| network.tasks.get(*task)[0] as usize == declaration) {
            writer.task(task).await;
        }
    }
    Some(writer.table)
}

/// The tasks that have a method or stand for a goal, by declaration and arguments.
async fn kept_tasks(pace: &Pace, live: &Live<'_>) -> Vec<u32> {
    let network = live.network;
    let mut is_root = vec![false; network.tasks.len() as usize];
    network.scripts.iter().flatten().for_each(|root| is_root[*root as usize] = true);
    let mut kept = Vec::new();
    for task in 0..network.tasks.len() {
        if is_root[task as usize] || !live.methods.get(task).is_empty() {
            kept.push(task);
        }
        pace.spend(ITEM_EFFORT).await;
    }
    pace.sort_by(&mut kept, 40, |a, b| network.tasks.get(*a).cmp(network.tasks.get(*b))).await;
    kept
}

struct Writer<'w> {
    pace: &'w Pace,
    live: &'w Live<'w>,
    nodes: &'w Nodes,
    hoisted: Hoisted,
    ids: Vec<TaskId>,
    cycles: Vec<Option<u32>>,
    table: OwnedHierarchy<'static>,
}

impl Writer<'_> {
    async fn task(&mut self, task: u32) {
        let network = self.live.network;
        let first = self.table.methods.len() as u32;
        self.table.rows.push(&network.tasks.get(task)[1..]);
        let mut left = self.live.methods.get(task);
        while let Some(next) = left.first() {
            let own = network.methods[*next as usize].run;
            let (run, later) =
                left.split_at(left.partition_point(|id| network.methods[*id as usize].run == own));
            self.run(task, run.to_vec()).await;
            left = later;
        }
        self.table.tasks.push([first, self.table.methods.len() as u32]);
        self.pace.spend(ITEM_EFFORT).await;
    }

    /// Writes the bindings of a run of methods. If their utilities are constants, they are ranked here and not in play.
    async fn run(&mut self, task: u32, mut run: Vec<u32>) {
        let (pace, network, nodes) = (self.pace, self.live.network, self.nodes);
        let utility = |method: u32| network.methods[method as usize].utility;
        let constant = |method: u32| nodes.real_constant(utility(method));
        let mut is_ranked = false;
        pace.each(ITEM_EFFORT, 0..run.len(), |at| is_ranked |= run.len() > 1 && constant(run[at]).is_none())
            .await;
        if !is_ranked {
            pace.sort_by(&mut run, 40, |a, b| {
                constant(*b).partial_cmp(&constant(*a)).unwrap_or(Ordering::Equal)
            })
            .await;
        }
        let end = (self.table.methods.len() + run.len()) as u32;
        let skips = self.skips(&run, end).await;
        for (method, list) in run.into_iter().zip((0..skips.len()).rev()) {
            let mut needs = skips.get(list).as_chunks::<2>().0.to_vec();
            // The longest skip is tested first.
            needs.sort_by_key(|[literal, next]| (Reverse(*next), !Literal(*literal).value()));
            let effort = METHOD_EFFORT + ITEM_EFFORT * (needs.len() + network.steps(method).len());
            self.method(task, method, needs, is_ranked.then(|| utility(method)), end);
            pace.spend(effort).await;
        }
    }

    /// For each binding from the last to the first, pairs of a literal and the next binding that does without it.
    ///
    /// Bindings are sorted by their objects, so a false `at(truck, depot)` passes over many of them at once.
    async fn skips(&self, bindings: &[u32], end: u32) -> OwnedLists {
        let mut all = OwnedLists::default();
        let mut later: Vec<[u32; 2]> = Vec::new();
        for (method, next) in bindings.iter().rev().zip((0..=end).rev()) {
            let skip = |literal: &u32| {
                later.binary_search_by_key(literal, |need| need[0]).map_or(next, |at| later[at][1])
            };
            let needs = self.hoisted.needs.get(*method);
            later = needs.iter().map(|literal| [*literal, skip(literal)]).collect();
            all.push(later.as_flattened());
            self.pace.spend(ITEM_EFFORT * (4 + needs.len())).await;
        }
        all
    }

    fn method(
        &mut self,
        task: u32,
        method: u32,
        needs: Vec<[u32; 2]>,
        utility: Option<NodeId>,
        bindings_end: u32,
    ) {
        let (network, table) = (self.live.network, &mut self.table);
        let ground = GroundMethod {
            needs: table.needs.len() as u32..(table.needs.len() + needs.len()) as u32,
            condition: network.methods[method as usize].condition,
            invariant: network.methods[method as usize].invariant,
            first_step: StepId(table.steps.len() as u32),
            utility,
            bindings_end,
        };
        table.methods.push(ground.encode());
        table.invariants.push(ground.invariant);
        table.utilities.push(network.methods[method as usize].utility);
        table.needs.extend(needs);
        table.owners.push(self.ids[task as usize].0);
        table.bindings.push(network.bindings.get(method));
        let steps = network.steps(method);
        let mut checks = self.hoisted.checks.get(method).as_chunks::<2>().0.iter().peekable();
        for (place, step) in steps.iter().enumerate() {
            while let Some([_, literal]) = checks.next_if(|[before, _]| *before as usize == place) {
                table.steps.push(Step::Check(Literal(*literal)).encode());
            }
            let step = match *step {
                Subtask::Act(first, end) => Step::Act(first, end),
                Subtask::Achieve(row) => Step::Achieve(row),
                Subtask::Call(callee) => {
                    let recursion = match self.cycles[callee as usize] {
                        None => Recursion::None,
                        cycle if cycle == self.cycles[task as usize] => Recursion::Within,
                        Some(_) => Recursion::Enters,
                    };
                    let call = if place + 1 == steps.len() { Step::TailCall } else { Step::Call };
                    call(self.ids[callee as usize], recursion)
                }
            };
            table.steps.push(step.encode());
        }
        table.steps.push(Step::Return.encode());
    }
}
