//! The order in which to read definitions that use each other.

use crate::syntax::tree::{Expression, Form};
use std::collections::BTreeMap;

/// The place of each body, after those that it names unless they form a cycle.
pub(super) fn in_order_of_use(places: &BTreeMap<&str, usize>, bodies: &[&Expression]) -> Vec<usize> {
    let (mut seen, mut order) = (vec![false; bodies.len()], Vec::new());
    let mut stack: Vec<_> = (0..bodies.len()).rev().map(|place| (place, false)).collect();
    while let Some((place, is_ready)) = stack.pop() {
        if is_ready {
            order.push(place);
        } else if !std::mem::replace(&mut seen[place], true) {
            stack.push((place, true));
            names_in(bodies[place], &mut |name| stack.extend(places.get(name).map(|used| (*used, false))));
        }
    }
    order
}

pub(super) fn names_in<'e>(expression: &'e Expression, visit: &mut dyn FnMut(&'e str)) {
    let parts: &[Expression] = match &expression.form {
        Form::Integer(_) | Form::Real(_) => &[],
        Form::Path(path) => {
            visit(&path.name.text);
            path.arguments.as_deref().unwrap_or_default()
        }
        Form::Not(inner)
        | Form::Any(_, inner)
        | Form::All(_, inner)
        | Form::Sum(_, inner)
        | Form::Count(_, inner) => std::slice::from_ref(inner),
        Form::Arithmetic(_, sides) | Form::Compare(_, sides) => sides.as_slice(),
        Form::And(parts) | Form::Or(parts) => parts,
        Form::If(parts) => parts.as_slice(),
    };
    parts.iter().for_each(|part| names_in(part, visit));
}
