//! A tree in Graphviz's DOT language.

use super::shape::Shape;
use super::view::View;
use core::fmt::{self, Write};

/// A tree and its subtrees as DOT text, with the running nodes filled. A tree's `graphviz` method returns it.
///
/// The node with [`Event::id`](super::Event::id) 3 is called `n3`.
///
/// ```
/// bitplan::behavior! {
///     tree Greet(name: &str) { invert { check(name == "Bob"); } }
/// }
///
/// let dot = Greet::new(0).graphviz().to_string();
/// assert!(dot.contains(r#"n1 [label="check(name == \"Bob\")"];"#));
/// assert!(dot.contains("n0 -> n1;"));
/// ```
#[derive(Clone, Copy)]
pub struct Graphviz<'a>(View<'a>);

/// The graph of a tree with this state.
pub fn graphviz<'a>(shape: &'static Shape, state: &'a [u8]) -> Graphviz<'a> {
    Graphviz(View::root(shape, state))
}

impl fmt::Display for Graphviz<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "digraph {} {{", Quoted(self.0.tree_name()))?;
        writeln!(out, "    ordering=out;\n    node [shape=box];")?;
        write_node(self.0, out)?;
        writeln!(out, "}}")
    }
}

impl fmt::Debug for Graphviz<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

fn write_node(view: View<'_>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let fill = if view.running { ", style=filled, fillcolor=gold" } else { "" };
    writeln!(out, "    n{} [label={}{fill}];", view.id(), Quoted(view.node().label))?;
    view.children().try_for_each(|child| {
        writeln!(out, "    n{} -> n{};", view.id(), child.id())?;
        write_node(child, out)
    })
}

struct Quoted(&'static str);

impl fmt::Display for Quoted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(out, "\\{character}")?,
                // Graphviz reads HTML entities even in plain labels.
                '&' => out.write_str("&amp;")?,
                _ => out.write_char(character)?,
            }
        }
        out.write_char('"')
    }
}
