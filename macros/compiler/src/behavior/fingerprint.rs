//! A hash of a tree's shape, which ties a save to the tree that wrote it.
//!
//! The nodes' arguments count: were two actions swapped, a save would otherwise resume the wrong one.
//! Saves hold this hash, so it must not depend on the compiler, the platform or the layout of the source.

use super::tree::{Kind, Node};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

/// The fingerprint of a tree's own nodes. The runtime adds those of its subtrees.
pub fn fingerprint(root: &Node) -> u64 {
    let mut hash = Fnv::EMPTY;
    hash.node(root);
    hash.0
}

/// The number by which an agent knows an `achieve`, also in a save.
pub fn node_id(tree: &str, index: usize) -> u32 {
    let mut hash = Fnv::EMPTY;
    hash.word(tree);
    (hash.0 as u32).wrapping_add(index as u32)
}

/// FNV-1a.
struct Fnv(u64);

impl Fnv {
    const EMPTY: Self = Self(0xCBF2_9CE4_8422_2325);

    fn word(&mut self, word: &str) {
        for byte in word.bytes().chain([0]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        }
    }

    fn node(&mut self, node: &Node) {
        self.word(&node.name);
        match &node.kind {
            // A subtree counts by its content, so that it can be renamed or moved.
            Kind::Subtree { context, .. } => self.tokens(context.to_token_stream()),
            _ => self.tokens(node.arguments.clone()),
        }
        self.word("{");
        node.children.iter().for_each(|child| self.node(child));
        self.word("}");
    }

    fn tokens(&mut self, tokens: TokenStream) {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                    self.tokens(group.stream())
                }
                TokenTree::Group(group) => {
                    self.word("(");
                    self.tokens(group.stream());
                    self.word(")");
                }
                // A trailing comma comes and goes with line breaks.
                TokenTree::Punct(mark) if mark.as_char() == ',' && tokens.peek().is_none() => {}
                other => self.word(&other.to_string()),
            }
        }
    }
}
