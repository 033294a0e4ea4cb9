//! The running path, the observer and Graphviz.

use crate::script::{FRAME, Script, tree};
use bitplan::Status;
use std::time::Duration;

bitplan::behavior! {
    tree Walk(s: &mut Script) { act(s.play("walk", "R"), halt: s.note("stop")); }
    tree Both(s: &mut Script) {
        parallel_sequence { check(!s.alarm); subtree(Walk, s); subtree(Walk, s); }
    }
}

#[test]
fn the_path_forks_at_a_parallel_and_enters_subtrees() {
    let mut tree = Both::new(0);
    assert_eq!(format!("{tree:?}"), "Both(idle)");
    tree.tick(&mut Script::default(), FRAME);
    let walk = r#"subtree(Walk, s) > act(s.play("walk", "R"))"#;
    assert_eq!(tree.running_path().to_string(), format!("parallel_sequence > [{walk} | {walk}]"));
}

#[test]
fn labels_read_as_they_were_written() {
    let mut tree = tree!(s => guard(!s.alarm && [1, -2][0] * 3 >= 1 - 2) {
        timeout(Duration::from_secs(1)) { act(if matches!(&mut *s, Script { .. }) { Status::Running } else { todo!() }); }
    });
    tree.tick(&mut Script::default(), FRAME);
    assert_eq!(
        tree.running_path().to_string(),
        "guard(!s.alarm && [1, -2][0] * 3 >= 1 - 2) > timeout(Duration::from_secs(1)) > \
         act(if matches!(&mut *s, Script { .. }) { Status::Running } else { todo!() })"
    );
}

#[test]
fn halts_are_reported_children_first_with_the_ids_of_the_graph() {
    let (mut tree, mut script) = (Both::new(0), Script::default());
    tree.tick(&mut script, FRAME);
    let graph = tree.graphviz().to_string();
    let mut events = Vec::new();
    tree.halt_observed(&mut script, |event| events.push((event.tree, event.id)));
    assert_eq!(events, [("Walk", 4), ("Both", 2), ("Walk", 5), ("Both", 3), ("Both", 0)]);
    let wanted = r#"digraph "Both" {
    ordering=out;
    node [shape=box];
    n0 [label="parallel_sequence", style=filled, fillcolor=gold];
    n0 -> n1;
    n1 [label="check(!s.alarm)"];
    n0 -> n2;
    n2 [label="subtree(Walk, s)", style=filled, fillcolor=gold];
    n2 -> n4;
    n4 [label="act(s.play(\"walk\", \"R\"))", style=filled, fillcolor=gold];
    n0 -> n3;
    n3 [label="subtree(Walk, s)", style=filled, fillcolor=gold];
    n3 -> n5;
    n5 [label="act(s.play(\"walk\", \"R\"))", style=filled, fillcolor=gold];
}
"#;
    assert_eq!(graph, wanted);
}

#[test]
fn graphviz_labels_are_escaped() {
    let tree = tree!(s => act(s.note("\"&lt;\n é
")););
    let graph = tree.graphviz().to_string();
    assert!(graph.contains(r#"n0 [label="act(s.note(\"\\\"&amp;lt;\\n é \"))"];"#), "{graph}");
}
