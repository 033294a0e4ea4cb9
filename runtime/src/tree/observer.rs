//! Reports each node's start and end.

use super::shape::Shape;
use super::view::View;
use crate::Status;
use core::fmt;

/// What happened to a node. Each `Started` is followed, sooner or later, by exactly one of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It was entered.
    Started,
    /// It finished with success.
    Succeeded,
    /// It finished with failure.
    Failed,
    /// It was cut short.
    Halted,
}

/// The start or end of one node, as a tree's `tick_observed` and `halt_observed` methods report it.
///
/// ```
/// # use core::time::Duration;
/// bitplan::behavior! {
///     tree Flee(health: u32) { check(health < 20); }
/// }
///
/// let mut log = Vec::new();
/// Flee::new(0).tick_observed(100, Duration::ZERO, |event| log.push(event.to_string()));
/// assert_eq!(log, ["Flee: check(health < 20) started", "Flee: check(health < 20) failed"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// Tells the node from all others in the observed tree, even from itself in another use of a subtree.
    pub id: usize,
    /// The node as written, without its children.
    pub label: &'static str,
    /// The name of the tree or subtree that declares the node.
    pub tree: &'static str,
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            EventKind::Started => "started",
            EventKind::Succeeded => "succeeded",
            EventKind::Failed => "failed",
            EventKind::Halted => "halted",
        };
        write!(out, "{}: {} {verb}", self.tree, self.label)
    }
}

/// What generated code tells about its nodes, which it names by index.
pub trait Observer {
    /// The node is about to be ticked.
    #[inline(always)]
    fn enter(&mut self, _node: usize, _resumed: bool) {}

    /// The node has been ticked.
    #[inline(always)]
    fn leave(&mut self, _node: usize, _status: Status) {}

    /// The node has been halted.
    #[inline(always)]
    fn halted(&mut self, _node: usize) {}

    /// Whatever runs in the tree, whose state is given, is about to be abandoned.
    #[inline(always)]
    fn abandoned(&mut self, _state: &[u8]) {}

    /// The observer for one of the tree's subtrees.
    fn subtree(&mut self, subtree: usize) -> impl Observer;
}

/// Compiles to nothing.
#[derive(Debug)]
pub struct Unobserved;

impl Observer for Unobserved {
    #[inline(always)]
    fn subtree(&mut self, _subtree: usize) -> impl Observer {
        Self
    }
}

/// Passes events to the user's closure.
#[derive(Debug)]
pub struct Observed<'a, F> {
    shape: &'static Shape,
    root_id: usize,
    callback: &'a mut F,
}

impl<'a, F: FnMut(Event)> Observed<'a, F> {
    /// Observes a tree from its root.
    pub fn new(shape: &'static Shape, callback: &'a mut F) -> Self {
        Self { shape, root_id: 0, callback }
    }

    fn report_halts(&mut self, view: View<'_>) {
        if view.running {
            view.children().for_each(|child| self.report_halts(child));
            let (id, label, tree) = (self.root_id + view.id(), view.node().label, view.tree_name());
            (self.callback)(Event { kind: EventKind::Halted, id, label, tree });
        }
    }

    fn report(&mut self, node: usize, kind: EventKind) {
        let label = self.shape.nodes[node].label;
        (self.callback)(Event { kind, id: self.root_id + node, label, tree: self.shape.name });
    }
}

impl<F: FnMut(Event)> Observer for Observed<'_, F> {
    fn enter(&mut self, node: usize, resumed: bool) {
        if !resumed {
            self.report(node, EventKind::Started);
        }
    }

    fn leave(&mut self, node: usize, status: Status) {
        match status {
            Status::Success => self.report(node, EventKind::Succeeded),
            Status::Failure => self.report(node, EventKind::Failed),
            Status::Running => {}
        }
    }

    fn halted(&mut self, node: usize) {
        self.report(node, EventKind::Halted);
    }

    fn abandoned(&mut self, state: &[u8]) {
        self.report_halts(View::root(self.shape, state));
    }

    fn subtree(&mut self, subtree: usize) -> impl Observer {
        let root_id = self.root_id + self.shape.subtree_id(subtree);
        Observed { shape: self.shape.subtrees[subtree], root_id, callback: &mut *self.callback }
    }
}
