//! Finds whether some cube among many needs nothing but what is given: a set-trie (Savnik 2013).

use alloc::{vec, vec::Vec};
use bitplan_tables::Literal;

/// In place of a node: there is none.
const NONE: u32 = 0;
/// In place of a child: a cube ends here, so longer ones do not matter.
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    literal: u32,
    child: u32,
    sibling: u32,
}

/// Each path from the root is a cube's literals in order. The root is the first node.
pub(super) struct Trie(Vec<Node>);

impl Trie {
    pub fn new() -> Self {
        Self(vec![Node { literal: 0, child: NONE, sibling: NONE }])
    }

    /// Adds a cube that none so far subsumes.
    pub fn insert(&mut self, cube: &[Literal]) {
        let mut parent = 0;
        for &Literal(literal) in cube {
            let first = self.0[parent].child;
            let mut node = first;
            while node != NONE && self.0[node as usize].literal != literal {
                node = self.0[node as usize].sibling;
            }
            if node == NONE {
                node = self.0.len() as u32;
                self.0.push(Node { literal, child: NONE, sibling: first });
                self.0[parent].child = node;
            }
            parent = node as usize;
        }
        self.0[parent].child = END;
    }

    /// Whether some cube has only literals that are `given`. Adds the nodes that it looks at to `visits`.
    pub fn subsumes(&self, given: &[bool], visits: &mut u64) -> bool {
        ends_below(&self.0, self.0[0].child, given, visits)
    }
}

fn ends_below(nodes: &[Node], mut next: u32, given: &[bool], visits: &mut u64) -> bool {
    while next != NONE && next != END {
        let node = &nodes[next as usize];
        *visits += 1;
        if given[node.literal as usize] && ends_below(nodes, node.child, given, visits) {
            return true;
        }
        next = node.sibling;
    }
    next == END
}
