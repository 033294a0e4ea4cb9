//! The running nodes as one line of text.

use super::shape::Shape;
use super::view::View;
use core::fmt;

/// The running nodes of a tree, from the root down. A tree's `running_path` method returns it.
///
/// Several running children of a parallel node show as `[first | second]`, and an idle tree as `idle`.
///
/// ```
/// # use core::time::Duration;
/// bitplan::behavior! {
///     tree Rest(pause: Duration) { sequence { check(true); wait(pause); } }
/// }
///
/// let mut tree = Rest::new(0);
/// assert_eq!(tree.running_path().to_string(), "idle");
/// tree.tick(Duration::from_secs(2), Duration::from_millis(16));
/// assert_eq!(tree.running_path().to_string(), "sequence > wait(pause)");
/// ```
#[derive(Clone, Copy)]
pub struct RunningPath<'a>(View<'a>);

/// The running path of a tree with this state.
pub fn running_path<'a>(shape: &'static Shape, state: &'a [u8]) -> RunningPath<'a> {
    RunningPath(View::root(shape, state))
}

impl fmt::Display for RunningPath<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.running { write_path(self.0, out) } else { out.write_str("idle") }
    }
}

impl fmt::Debug for RunningPath<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}({self})", self.0.tree_name())
    }
}

fn write_path(view: View<'_>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_str(view.node().label)?;
    let running = || view.children().filter(|child| child.running);
    let forks = running().nth(1).is_some();
    let mut separator = if forks { " > [" } else { " > " };
    for child in running() {
        out.write_str(separator)?;
        write_path(child, out)?;
        separator = " | ";
    }
    if forks { out.write_str("]") } else { Ok(()) }
}
