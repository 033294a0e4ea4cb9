//! Builds ground expressions, sharing equal ones and folding what is known.

use super::interner::{Interner, Map};
use super::recursion::Recursion;
use super::table::Table;
use alloc::vec::Vec;
use bitplan_tables::model::{Arithmetic, Comparison};
use bitplan_tables::{FALSE, Field, FieldId, Input, Interval, Literal, Node, NodeId, Operand, TRUE, ZERO};
use core::hash::BuildHasher;
use rustc_hash::FxBuildHasher;

/// The usual cost.
const ONE: NodeId = 3;

/// What a node's value depends on, and for a whole number what it can be.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub reads_state: bool,
    pub calls_hook: bool,
    pub reads_clock: bool,
    pub interval: Interval,
}

pub(crate) struct Nodes {
    nodes: Vec<(Node, Traits)>,
    ids: Table<(Node, NodeId)>,
    /// For each literal its node, or `TRUE` if it has none yet. Most look-ups are for these.
    of_literal: Vec<NodeId>,
    pub children: Interner,
    pub calls: Interner,
    pub fields: Vec<Field>,
    /// It is known once bits are laid out.
    pub clock: Option<FieldId>,
    pub recursion: Recursion,
    /// The opposites of junctions, which a graph would otherwise make once for each path.
    negations: Map<NodeId, NodeId>,
    spare: Vec<NodeId>,
}

impl Nodes {
    pub fn new() -> Self {
        let mut nodes = Self {
            nodes: Vec::new(),
            ids: Table::default(),
            of_literal: Vec::new(),
            children: Interner::default(),
            calls: Interner::default(),
            fields: Vec::new(),
            clock: None,
            recursion: Recursion::default(),
            negations: Map::default(),
            spare: Vec::new(),
        };
        let (empty, _) = nodes.children.insert(&[]);
        let first = [Node::And(empty), Node::Or(empty), Node::Integer(0), Node::Integer(1)]
            .map(|node| nodes.add(node));
        debug_assert_eq!(first, [TRUE, FALSE, ZERO, ONE]);
        nodes
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn get(&self, id: NodeId) -> Node {
        self.nodes[id as usize].0
    }

    #[inline]
    pub fn traits(&self, id: NodeId) -> Traits {
        self.nodes[id as usize].1
    }

    /// The nodes directly below a node.
    pub fn children_of(&self, node: Node) -> impl Iterator<Item = NodeId> {
        node.children(|list| self.children.get(list).iter().copied())
    }

    /// Appends the parts of a conjunction, or the node itself.
    #[inline]
    pub fn conjuncts(&self, id: NodeId, parts: &mut Vec<NodeId>) {
        match self.get(id) {
            _ if id == TRUE => {}
            Node::And(list) => parts.extend_from_slice(self.children.get(list)),
            _ => parts.push(id),
        }
    }

    /// The id of a node that needs no folding.
    pub fn add(&mut self, node: Node) -> NodeId {
        if let Some((_, id)) = self.ids.find(FxBuildHasher.hash_one(node), |entry| entry.0 == node) {
            return *id;
        }
        let input = node.inputs().next();
        let mut traits = Traits {
            reads_state: input.is_some_and(|input| input != Input::Hook),
            calls_hook: input == Some(Input::Hook),
            reads_clock: matches!(node, Node::Field(field) if self.clock == Some(field)),
            interval: self.interval_with(node, |child| self.traits(child).interval),
        };
        for child in self.children_of(node) {
            traits.reads_state |= self.traits(child).reads_state;
            traits.calls_hook |= self.traits(child).calls_hook;
            traits.reads_clock |= self.traits(child).reads_clock;
        }
        let id = self.nodes.len() as NodeId;
        self.nodes.push((node, traits));
        self.ids.insert((node, id), |entry| FxBuildHasher.hash_one(entry.0));
        id
    }

    /// Bounds on a node in any state, given bounds on its children.
    pub fn interval_with(&self, node: Node, mut of_child: impl FnMut(NodeId) -> Interval) -> Interval {
        node.interval(
            |list| self.children.get(list).iter().copied(),
            |operand| match operand {
                Operand::Child(child) => of_child(child),
                Operand::Input(Input::Field(field)) => self.fields[field.index()].into(),
                Operand::Input(Input::Hook) if matches!(node, Node::Cost(_)) => {
                    Interval { low: 0, high: u32::MAX.into() }
                }
                Operand::Input(Input::Hook | Input::Literal(_)) => Interval::MAYBE,
            },
        )
    }

    #[inline]
    pub fn literal(&mut self, literal: Literal) -> NodeId {
        let index = literal.0 as usize;
        if index >= self.of_literal.len() {
            self.of_literal.resize(index + 1, TRUE);
        }
        if self.of_literal[index] == TRUE {
            self.of_literal[index] = self.add(Node::Literal(literal));
        }
        self.of_literal[index]
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> NodeId {
        if value == 1 { ONE } else { self.add(Node::Integer(value)) }
    }

    pub fn and(&mut self, parts: &[NodeId]) -> NodeId {
        self.junction(true, parts)
    }

    pub fn or(&mut self, parts: &[NodeId]) -> NodeId {
        self.junction(false, parts)
    }

    /// As [`or`](Self::or), but a part that is a disjunction stays whole, so that its options are not listed twice.
    pub fn either(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let (list, _) = self.children.insert(&[a.min(b), a.max(b)]);
        self.add(Node::Or(list))
    }

    /// Every part if `all`, or else some part.
    pub fn junction(&mut self, all: bool, parts: &[NodeId]) -> NodeId {
        let (neutral, decisive) = (truth(all), truth(!all));
        if let [] | [_] = parts {
            return parts.first().copied().unwrap_or(neutral);
        }
        if parts.contains(&decisive) {
            return decisive;
        }
        let mut flat = core::mem::take(&mut self.spare);
        flat.clear();
        for &part in parts {
            match (self.get(part), all) {
                _ if part == neutral => {}
                (Node::And(list), true) | (Node::Or(list), false) => {
                    flat.extend_from_slice(self.children.get(list))
                }
                _ => flat.push(part),
            }
        }
        // Hooks go last, so that the game is asked only when the state leaves the answer open.
        flat.sort_unstable_by_key(|part| (self.traits(*part).calls_hook, *part));
        flat.dedup();
        let id = match flat[..] {
            [] => neutral,
            [only] => only,
            _ => {
                let (list, _) = self.children.insert(&flat);
                self.add(if all { Node::And(list) } else { Node::Or(list) })
            }
        };
        self.spare = flat;
        id
    }

    pub fn not(&mut self, id: NodeId) -> NodeId {
        match self.get(id) {
            _ if id == TRUE || id == FALSE => truth(id == FALSE),
            Node::Literal(literal) => self.literal(literal.negated()),
            Node::And(_) | Node::Or(_) if let Some(known) = self.negations.get(&id) => *known,
            node @ (Node::And(list) | Node::Or(list)) => {
                let mut parts = self.children.get(list).to_vec();
                parts.iter_mut().for_each(|part| *part = self.not(*part));
                let opposite = self.junction(matches!(node, Node::Or(_)), &parts);
                self.negations.insert(id, opposite);
                opposite
            }
            Node::Derived(member, holds, inputs) => {
                let inputs = self.not(inputs);
                self.add(Node::Derived(member, !holds, inputs))
            }
            Node::Same(pairing, holds) => self.add(Node::Same(pairing, !holds)),
            Node::Compare(comparison, a, b) => self.add(Node::Compare(comparison.negated(), a, b)),
            Node::Answer(call, answer) => self.add(Node::Answer(call, !answer)),
            Node::Allowed(_)
            | Node::Integer(_)
            | Node::Real(_)
            | Node::Field(_)
            | Node::Cost(_)
            | Node::Utility(_)
            | Node::Binary(..)
            | Node::Choose(..) => unreachable!("only conditions that users write are negated"),
        }
    }

    /// Constants go to the right, so that `x + 3 <= 20` is `x <= 17`.
    pub fn compare(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> NodeId {
        if let Some(known) = self.traits(a).interval.decides(comparison, self.traits(b).interval) {
            return truth(known);
        }
        match (self.get(a), self.get(b)) {
            _ if a == b => truth(comparison.holds(0, 0)),
            (Node::Integer(_), _) => self.compare(comparison.mirrored(), b, a),
            (_, Node::Integer(bound))
                if let Some((rest, offset)) = self.offset(a).filter(|_| self.is_modest(b)) =>
            {
                let bound = self.integer(bound - offset);
                self.compare(comparison, rest, bound)
            }
            (Node::Binary(Arithmetic::Subtract, left, right), Node::Integer(_))
                if matches!(self.get(left), Node::Integer(_))
                    && [left, right, b].iter().all(|id| self.is_modest(*id)) =>
            {
                let bound = self.binary(Arithmetic::Subtract, left, b);
                self.compare(comparison.mirrored(), right, bound)
            }
            _ => self.add(Node::Compare(comparison, a, b)),
        }
    }

    /// Whether sums of a few such numbers are too small to saturate, and so can be rearranged.
    fn is_modest(&self, id: NodeId) -> bool {
        let Interval { low, high } = self.traits(id).interval;
        low > i64::MIN / 4 && high < i64::MAX / 4
    }

    /// The parts of `rest + constant`.
    fn offset(&self, id: NodeId) -> Option<(NodeId, i64)> {
        let Node::Binary(Arithmetic::Add, rest, constant) = self.get(id) else { return None };
        let Node::Integer(offset) = self.get(constant) else { return None };
        (self.is_modest(rest) && self.is_modest(constant)).then_some((rest, offset))
    }

    /// Arithmetic on whole numbers. Constants that are added or subtracted end up as one, added last.
    pub fn binary(&mut self, arithmetic: Arithmetic, a: NodeId, b: NodeId) -> NodeId {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        match (self.get(a), arithmetic, self.get(b)) {
            (Node::Integer(a), _, Node::Integer(b)) => self.integer(arithmetic.integer(a, b)),
            (_, Add | Subtract, Node::Integer(0)) | (_, Multiply | Divide, Node::Integer(1)) => a,
            (Node::Integer(0), Add, _) | (Node::Integer(1), Multiply, _) => b,
            (Node::Integer(0), Multiply, _) | (_, Multiply, Node::Integer(0)) => ZERO,
            (Node::Integer(_), Add, _) => self.binary(Add, b, a),
            (_, Subtract, Node::Integer(value)) if self.is_modest(b) => {
                let negated = self.integer(-value);
                self.binary(Add, a, negated)
            }
            (_, Add, Node::Integer(value))
                if let Some((rest, offset)) = self.offset(a).filter(|_| self.is_modest(b)) =>
            {
                let total = self.integer(offset + value);
                self.binary(Add, rest, total)
            }
            _ => self.add(Node::Binary(arithmetic, a, b)),
        }
    }

    /// Arithmetic within a utility.
    pub fn real_binary(&mut self, arithmetic: Arithmetic, a: NodeId, b: NodeId) -> NodeId {
        match (self.real_constant(a), self.real_constant(b)) {
            (Some(a), Some(b)) => self.real(arithmetic.real(a, b)),
            _ => self.add(Node::Binary(arithmetic, a, b)),
        }
    }

    /// A whole number for use within a utility, where a division would not round by itself.
    pub fn rounded(&mut self, id: NodeId, done: &mut Map<NodeId, NodeId>) -> NodeId {
        if let Some(known) = done.get(&id) {
            return *known;
        }
        let new = match self.get(id) {
            Node::Binary(arithmetic, a, b) => {
                let (mut a, b) = (self.rounded(a, done), self.rounded(b, done));
                if arithmetic == Arithmetic::Divide {
                    let remainder = self.real_binary(Arithmetic::Remainder, a, b);
                    a = self.real_binary(Arithmetic::Subtract, a, remainder);
                }
                self.real_binary(arithmetic, a, b)
            }
            Node::Choose(condition, a, b) => {
                let (a, b) = (self.rounded(a, done), self.rounded(b, done));
                self.choose(condition, a, b)
            }
            _ => id,
        };
        done.insert(id, new);
        new
    }

    pub fn real(&mut self, value: f32) -> NodeId {
        // The bits of a computed NaN differ between platforms.
        self.add(Node::Real(if value.is_nan() {
            f32::NEG_INFINITY.to_bits() | 1 << 22
        } else {
            value.to_bits()
        }))
    }

    pub fn real_constant(&self, id: NodeId) -> Option<f32> {
        match self.get(id) {
            Node::Integer(value) => Some(value as f32),
            Node::Real(bits) => Some(f32::from_bits(bits)),
            _ => None,
        }
    }

    pub fn choose(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match condition {
            FALSE => otherwise,
            _ if condition == TRUE || then == otherwise => then,
            _ => self.add(Node::Choose(condition, then, otherwise)),
        }
    }

    /// Combines one or more numbers as a balanced tree, which keeps evaluation shallow.
    pub fn fold(&mut self, arithmetic: Arithmetic, parts: &[NodeId]) -> NodeId {
        if let [only] = parts {
            return *only;
        }
        let (left, right) = parts.split_at(parts.len() / 2);
        let (left, right) = (self.fold(arithmetic, left), self.fold(arithmetic, right));
        self.binary(arithmetic, left, right)
    }

    /// The number of the one case whose condition holds, again as a balanced tree.
    pub fn select(&mut self, cases: &[(NodeId, NodeId)]) -> NodeId {
        if cases.len() <= 1 {
            return cases.first().map_or(ZERO, |(_, number)| *number);
        }
        let (left, right) = cases.split_at(cases.len() / 2);
        let in_left = self.or(&left.iter().map(|(condition, _)| *condition).collect::<Vec<_>>());
        let (left, right) = (self.select(left), self.select(right));
        self.choose(in_left, left, right)
    }
}

pub(crate) fn truth(value: bool) -> NodeId {
    if value { TRUE } else { FALSE }
}
