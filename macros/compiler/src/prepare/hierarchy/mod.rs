//! The tables of the ground tasks: only what can end and can be come to, with each test as early as it can be made.

mod hoist;

use crate::graph::components;
use crate::ground::{Network, Nodes, Subtask, Task};
use alloc::{vec, vec::Vec};
use bitplan_tables::{
    GroundMethod, Literal, NodeId, OwnedHierarchy, OwnedLists, Recursion, Step, StepId, TaskId,
};
use hoist::{Hoisted, Hoister};

/// The part of a network that a search can use.
struct Live<'n> {
    network: &'n Network,
    /// For each task, its methods that can end. A task that no goal comes to has none.
    methods: OwnedLists,
    /// For each task, the tasks that those call.
    callees: OwnedLists,
    /// The tasks that call each other, each group after those that it calls.
    components: OwnedLists,
}

/// Also tells the goals their scripts.
pub(super) fn tabulate(task: &mut Task) -> Option<OwnedHierarchy<'static>> {
    let network = &task.network.take()?;
    let live = Live::of(network);
    let hoisted = Hoister::new(task, &live).run();
    let mut is_kept: Vec<bool> = live.methods.iter().map(|methods| !methods.is_empty()).collect();
    network.scripts.iter().flatten().for_each(|root| is_kept[*root as usize] = true);
    let mut kept: Vec<u32> = (0..network.tasks.len()).filter(|task| is_kept[*task as usize]).collect();
    kept.sort_unstable_by_key(|task| network.tasks.get(*task));
    let mut ids = vec![TaskId(0); is_kept.len()];
    kept.iter().zip(0..).for_each(|(task, id)| ids[*task as usize] = TaskId(id));
    task.goals.scripts =
        network.scripts.iter().map(|root| root.map_or(0, |root| ids[root as usize].0 + 1)).collect();

    let (cycles, table) = (live.cycles(), OwnedHierarchy::default());
    let mut writer = Writer { live: &live, nodes: &task.nodes, hoisted, ids, cycles, table };
    let mut kept = kept.into_iter().peekable();
    for (declaration, arity) in network.arities.iter().enumerate() {
        writer.table.rows.begin(*arity);
        while let Some(task) = kept.next_if(|task| network.tasks.get(*task)[0] as usize == declaration) {
            writer.task(task);
        }
    }
    Some(writer.table)
}

impl<'n> Live<'n> {
    fn of(network: &'n Network) -> Self {
        let count = network.tasks.len() as usize;
        let by_task = |keep: &dyn Fn(u32) -> bool| {
            let pairs = network.methods.iter().zip(0..).map(|(method, id)| (method.task, id));
            OwnedLists::grouped(count, &pairs.filter(|(_, id)| keep(*id)).collect::<Vec<_>>())
        };
        let unended = unended_calls(network);
        let ending = by_task(&|method| unended[method as usize] == 0);
        let (mut is_reached, mut open) =
            (vec![false; count], Vec::from_iter(network.scripts.iter().flatten().copied()));
        while let Some(task) = open.pop() {
            if !core::mem::replace(&mut is_reached[task as usize], true) {
                open.extend(ending.get(task).iter().flat_map(|method| network.calls(*method)));
            }
        }
        let is_live = |method: u32| is_reached[network.methods[method as usize].task as usize];
        let methods = by_task(&|method| unended[method as usize] == 0 && is_live(method));
        let mut callees = OwnedLists::default();
        for own in methods.iter() {
            let mut called: Vec<u32> = own.iter().flat_map(|method| network.calls(*method)).collect();
            called.sort_unstable();
            called.dedup();
            callees.push(&called);
        }
        Self { network, methods, components: components(&callees), callees }
    }

    /// For each task, the number of its component if it can come round to itself.
    fn cycles(&self) -> Vec<Option<usize>> {
        let mut cycles = vec![None; self.methods.len() as usize];
        for (index, component) in self.components.iter().enumerate() {
            if component.len() > 1 || self.callees.get(component[0]).binary_search(&component[0]).is_ok() {
                component.iter().for_each(|task| cycles[*task as usize] = Some(index));
            }
        }
        cycles
    }
}

/// For each method, how many of its calls are to tasks that no decomposition brings to an end.
fn unended_calls(network: &Network) -> Vec<u32> {
    let methods = 0..network.methods.len() as u32;
    let pairs: Vec<_> =
        methods.clone().flat_map(|id| network.calls(id).map(move |task| (task, id))).collect();
    let callers = OwnedLists::grouped(network.tasks.len() as usize, &pairs);
    let mut unended: Vec<u32> = methods.clone().map(|method| network.calls(method).count() as u32).collect();
    let mut ends = vec![false; network.tasks.len() as usize];
    let mut ending: Vec<u32> = methods.filter(|method| unended[*method as usize] == 0).collect();
    while let Some(method) = ending.pop() {
        let task = network.methods[method as usize].task;
        if !core::mem::replace(&mut ends[task as usize], true) {
            for caller in callers.get(task) {
                unended[*caller as usize] -= 1;
                ending.extend((unended[*caller as usize] == 0).then_some(*caller));
            }
        }
    }
    unended
}

struct Writer<'w> {
    live: &'w Live<'w>,
    nodes: &'w Nodes,
    hoisted: Vec<Hoisted>,
    ids: Vec<TaskId>,
    cycles: Vec<Option<usize>>,
    table: OwnedHierarchy<'static>,
}

impl Writer<'_> {
    fn task(&mut self, task: u32) {
        let (network, first) = (self.live.network, self.table.methods.len() as u32);
        self.table.rows.push(&network.tasks.get(task)[1..]);
        let mut methods = self.live.methods.get(task).to_vec();
        let utility = |method: &u32| network.methods[*method as usize].utility;
        for bindings in
            methods.chunk_by_mut(|a, b| network.bindings.get(*a)[0] == network.bindings.get(*b)[0])
        {
            let constant = |method: &u32| self.nodes.real_constant(utility(method));
            let is_ranked = bindings.len() > 1 && bindings.iter().any(|method| constant(method).is_none());
            if !is_ranked {
                bindings.sort_by(|a, b| {
                    constant(b).partial_cmp(&constant(a)).unwrap_or(core::cmp::Ordering::Equal)
                });
            }
            let end = (self.table.methods.len() + bindings.len()) as u32;
            for (method, needs) in bindings.iter().zip(self.skips(bindings, end)) {
                self.method(task, *method, needs, is_ranked.then(|| utility(method)), end);
            }
        }
        self.table.tasks.push([first, self.table.methods.len() as u32]);
    }

    /// For each binding, its literals with the next binding that does without each. The longest skip is tested first.
    ///
    /// Bindings are sorted by their objects, so a false `at(truck, depot)` passes over a whole run of them.
    fn skips(&self, bindings: &[u32], end: u32) -> Vec<Vec<[u32; 2]>> {
        let mut all: Vec<Vec<[u32; 2]>> = Vec::with_capacity(bindings.len());
        for (method, next) in bindings.iter().rev().zip((0..=end).rev()) {
            let skip = |literal: &u32| {
                let later = all.last()?;
                Some(later[later.binary_search_by_key(literal, |need| need[0]).ok()?][1])
            };
            let needs = self.hoisted[*method as usize].needs.iter();
            all.push(needs.map(|literal| [*literal, skip(literal).unwrap_or(next)]).collect());
        }
        all.reverse();
        for needs in &mut all {
            needs.sort_by_key(|[literal, next]| (core::cmp::Reverse(*next), !Literal(*literal).value()));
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
        table.needs.extend(needs);
        table.owners.push(self.ids[task as usize].0);
        table.bindings.push(network.bindings.get(method));
        let (steps, mut checks) =
            (network.steps(method), self.hoisted[method as usize].checks.iter().peekable());
        for (place, step) in steps.iter().enumerate() {
            while let Some((_, literal)) = checks.next_if(|(before, _)| *before == place) {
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
