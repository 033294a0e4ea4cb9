//! Refuses a tree that contains itself. A cycle that spans several macro calls is left to rustc.

use super::error;
use super::tree::{Kind, Node, Tree};
use std::collections::VecDeque;
use syn::Path;

/// Reports each cycle once, and replaces the `subtree` that begins it with a stub.
pub fn cut(trees: &mut [Tree], errors: &mut Vec<syn::Error>) {
    let names: Vec<String> = trees.iter().map(|tree| tree.name.to_string()).collect();
    let mut uses: Vec<_> =
        trees.iter_mut().enumerate().map(|(owner, tree)| local_uses(&mut tree.root, owner, &names)).collect();
    for owner in 0..uses.len() {
        while let Some((used, node)) = uses[owner].pop_front() {
            let (Some(route), Kind::Subtree { tree, .. }) = (route(&uses, used, owner), &node.kind) else {
                continue;
            };
            let route: Vec<&str> = route.into_iter().map(|tree| names[tree].as_str()).collect();
            let cause = format!("tree `{0}` contains itself: {0} > {1}", names[owner], route.join(" > "));
            errors.push(error(tree, cause, "to run a branch again, use `repeat`, `until_fail` or `forever`"));
            *node = Node::stub();
        }
    }
}

/// The `subtree` nodes that name a tree of this macro call, each with that tree's index.
type Uses<'a> = VecDeque<(usize, &'a mut Node)>;

fn local_uses<'a>(node: &'a mut Node, owner: usize, names: &[String]) -> Uses<'a> {
    if let Kind::Subtree { tree, .. } = &node.kind {
        return resolve(tree, owner, names).map(|used| (used, node)).into_iter().collect();
    }
    node.children.iter_mut().flat_map(|child| local_uses(child, owner, names)).collect()
}

fn resolve(path: &Path, owner: usize, names: &[String]) -> Option<usize> {
    let segments: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    let name = match segments.as_slice() {
        [name] if name == "Self" => return Some(owner),
        [name] => name,
        [module, name] if module == "self" => name,
        _ => return None,
    };
    names.iter().position(|candidate| candidate == name)
}

/// A shortest chain of trees, each of which uses the next.
fn route(uses: &[Uses<'_>], from: usize, to: usize) -> Option<Vec<usize>> {
    let mut seen = vec![false; uses.len()];
    let mut routes = VecDeque::from([(from, vec![from])]);
    while let Some((last, route)) = routes.pop_front() {
        if last == to {
            return Some(route);
        }
        for &(next, _) in &uses[last] {
            if !std::mem::replace(&mut seen[next], true) {
                routes.push_back((next, [route.as_slice(), &[next]].concat()));
            }
        }
    }
    None
}
