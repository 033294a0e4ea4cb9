//! Wide and deep trees.

use bitplan::Status;
use std::time::Duration;

#[derive(Default)]
struct Visits {
    started: Vec<usize>,
    open: usize,
    halts: usize,
}

impl Visits {
    fn opens(&self, child: usize) -> bool {
        child >= self.open
    }

    /// Runs on the first visit, and succeeds on the second.
    fn visit(&mut self, child: usize) -> Status {
        if self.started.contains(&child) {
            return Status::Success;
        }
        self.started.push(child);
        Status::Running
    }
}

include!(concat!(env!("OUT_DIR"), "/large_trees.rs"));

/// Runs a tree to its end with a save at every tick, and returns the children in the order in which they started.
macro_rules! visited {
    ($tree:ident) => {{
        let (mut tree, mut visits) = ($tree::new(1), Visits::default());
        while tree.tick(&mut visits, Duration::ZERO) == Status::Running {
            tree = postcard::from_bytes(&postcard::to_allocvec(&tree).unwrap()).unwrap();
        }
        visits.started
    }};
}

#[test]
fn wide_composites_reach_every_child_once() {
    let all: Vec<usize> = (0..300).collect();
    assert_eq!(visited!(WideSequence), all);
    assert_eq!(visited!(WideParallel), all);
    assert!(visited!(WideUtility).iter().rev().eq(&all));
    let mut shuffled = visited!(WideRandom);
    assert_ne!(shuffled, all);
    shuffled.sort_unstable();
    assert_eq!(shuffled, all);
}

#[test]
fn a_wide_priority_preempts() {
    let (mut tree, mut visits) = (WidePriority::new(0), Visits::default());
    for open in [299, 256, 255, 0] {
        visits.open = open;
        tree.tick(&mut visits, Duration::ZERO);
    }
    assert_eq!(visits.started, [299, 256, 255, 0]);
}

#[test]
fn a_halt_reaches_the_bottom_of_the_deepest_tree_through_a_chain_of_subtrees() {
    assert_eq!(visited!(Chain30), [0]);
    let (mut tree, mut visits) = (Chain30::new(0), Visits::default());
    tree.tick(&mut visits, Duration::ZERO);
    assert_eq!(tree.running_path().to_string().split(" > ").count(), 30 + 128);
    tree.halt(&mut visits);
    assert_eq!(visits.halts, 1);
}

#[test]
fn nesting_past_the_limit_is_one_error() {
    let source =
        format!("bitplan; tree Deep(n: u8) {{ {} act(()); {} }}", "invert {".repeat(200), "}".repeat(200));
    let expansion = bitplan_compiler::behavior::expand(source.parse().unwrap()).to_string();
    assert_eq!(expansion.matches("compile_error").count(), 1);
    assert!(expansion.contains("nested more than 128 deep"));
}
