//! Keeps only the nodes and hook calls that the tables refer to.

use crate::Pace;
use crate::ground::Nodes;
use alloc::{vec, vec::Vec};
use bitplan_tables::{FALSE, Node, NodeId, OwnedExpressions, OwnedTables, TRUE, ZERO};

struct Copier<'n> {
    nodes: &'n Nodes,
    new_nodes: Vec<Option<NodeId>>,
    new_calls: Vec<Option<u32>>,
    kept: OwnedExpressions<'static>,
    /// For each kept node: how often it is used, and how many nodes its evaluation visits.
    uses: Vec<u32>,
    sizes: Vec<u32>,
}

/// A node that is used twice and visits this many has its value kept for a state.
const WORTH_KEEPING: u32 = 32;

pub(super) async fn keep_used_nodes(pace: &Pace, nodes: &Nodes, tables: &mut OwnedTables<'static>) {
    let (new_nodes, new_calls) = (vec![None; nodes.len()], vec![None; nodes.calls.len() as usize]);
    let mut copier = Copier {
        nodes,
        new_nodes,
        new_calls,
        kept: OwnedExpressions::default(),
        uses: Vec::new(),
        sizes: Vec::new(),
    };
    for node in [TRUE, FALSE, ZERO] {
        copier.node(node);
    }
    let OwnedTables {
        derived,
        operators,
        goals,
        invariants,
        timing,
        declared,
        general,
        routes,
        hierarchy,
        ..
    } = tables;
    let columns = [
        &mut derived.value,
        &mut derived.inputs,
        &mut derived.input,
        &mut operators.cost,
        &mut operators.guard,
        &mut operators.utility,
        &mut operators.condition,
        &mut goals.condition,
        &mut goals.utility,
        &mut goals.triggers,
        &mut goals.invariants,
        &mut goals.deadlines,
        &mut goals.objectives,
        &mut goals.ceilings,
        &mut invariants.condition,
        &mut timing.windows,
        &mut timing.takes,
        &mut declared.tests,
        &mut general.tests,
        &mut declared.quantities.numbers,
        &mut general.quantities.numbers,
    ];
    pace.spend(4 * nodes.len()).await;
    for column in columns {
        copier.renumber(pace, column.iter_mut()).await;
    }
    copier.renumber(pace, timing.comparisons.items_mut().iter_mut()).await;
    copier.renumber(pace, operators.conditional.items_mut().iter_mut().step_by(2)).await;
    copier.renumber(pace, operators.clears.items_mut().iter_mut().step_by(3)).await;
    copier.renumber(pace, operators.stores.items_mut().iter_mut().skip(1).step_by(2)).await;
    if let Some(hierarchy) = hierarchy {
        for method in 0..hierarchy.owners.len() {
            copier.renumber(pace, hierarchy.nodes_mut(method).into_iter()).await;
        }
    }
    for guard in core::mem::take(&mut routes.guards).iter() {
        routes.guards.push_all([copier.node(guard[0])].into_iter().chain(guard[1..].iter().copied()));
    }
    copier.kept.fields =
        nodes.fields.iter().map(|field| [field.bit, field.min as u32, field.max as u32]).collect();
    for (uses, size) in copier.uses.iter().zip(&copier.sizes) {
        let is_kept = *uses > 1 && *size >= WORTH_KEEPING;
        copier.kept.memos += u32::from(is_kept);
        copier.kept.memo.push(if is_kept { copier.kept.memos } else { 0 });
    }
    pace.spend(20 * copier.uses.len()).await;
    // A fixpoint is kept for a state too, so the engine must tell states apart.
    copier.kept.memos += u32::from(!tables.derived.group.is_empty());
    tables.expressions = copier.kept;
}

impl Copier<'_> {
    async fn renumber(&mut self, pace: &Pace, used: impl Iterator<Item = &mut NodeId>) {
        for node in used {
            let before = self.uses.len();
            *node = self.node(*node);
            pace.spend(60 + 320 * (self.uses.len() - before)).await;
        }
    }

    fn node(&mut self, id: NodeId) -> NodeId {
        if let Some(new) = self.new_nodes[id as usize] {
            self.uses[new as usize] += 1;
            return new;
        }
        let node = match self.nodes.get(id) {
            Node::And(list) => Node::And(self.list(list)),
            Node::Or(list) => Node::Or(self.list(list)),
            Node::Compare(comparison, a, b) => Node::Compare(comparison, self.node(a), self.node(b)),
            Node::Answer(call, answer) => Node::Answer(self.call(call), answer),
            Node::Allowed(utility) => Node::Allowed(self.node(utility)),
            Node::Derived(member, holds, inputs) => Node::Derived(member, holds, self.node(inputs)),
            Node::Cost(call) => Node::Cost(self.call(call)),
            Node::Utility(call) => Node::Utility(self.call(call)),
            Node::Binary(arithmetic, a, b) => Node::Binary(arithmetic, self.node(a), self.node(b)),
            Node::Choose(condition, a, b) => Node::Choose(self.node(condition), self.node(a), self.node(b)),
            leaf
            @ (Node::Literal(_) | Node::Same(..) | Node::Integer(_) | Node::Real(_) | Node::Field(_)) => leaf,
        };
        let new = (self.kept.nodes.len() / 4) as NodeId;
        let children = node.children(|list| self.kept.children.get(list).iter().copied());
        self.sizes.push(children.fold(1, |size, child| self.sizes[child as usize].saturating_add(size)));
        self.uses.push(1);
        self.kept.nodes.extend(node.encode());
        self.new_nodes[id as usize] = Some(new);
        new
    }

    fn list(&mut self, list: u32) -> u32 {
        let parts: Vec<_> = self.nodes.children.get(list).iter().map(|part| self.node(*part)).collect();
        self.kept.children.push(&parts)
    }

    fn call(&mut self, call: u32) -> u32 {
        *self.new_calls[call as usize].get_or_insert_with(|| self.kept.calls.push(self.nodes.calls.get(call)))
    }
}
