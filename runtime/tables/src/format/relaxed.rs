//! The task without deletes, which the heuristics solve.

use super::column::{Column, Lists};
use super::layout::parts;

/// The most facts in a rule's body, so that a byte can count them.
pub const LONGEST_BODY: usize = 128;

parts! {
    /// Rules of the form "these facts give those". Whatever a plan can reach, the rules reach.
    ///
    /// Facts are literals, then tests, then helpers. Rules are actions, then bystanders, then free rules. An
    /// action stands for some operators and bears their cost. A bystander repeats operators for deletes that
    /// no condition reads; it is free where a heuristic must not overestimate.
    Relaxed / OwnedRelaxed {
        /// How many facts there are.
        facts: u32,
        /// For each of the first facts, its literal.
        literals: Column<'a>,
        /// For each of the next facts, a condition on numbers or hooks that makes it true in a state.
        tests: Column<'a>,
        /// For each literal: one more than its fact, or zero.
        fact_of_literal: Column<'a>,
        /// How many rules are actions.
        actions: u32,
        /// For each action and bystander, its operators' price.
        price: Column<'a>,
        /// For each action and bystander, its operators.
        members: Lists<'a>,
        /// For each operator: one more than its action, or zero if it gives nothing of use.
        action_of: Column<'a>,
        /// For each rule, the facts that it needs.
        bodies: Lists<'a>,
        /// For each rule, the facts that it gives.
        heads: Lists<'a>,
        /// For each fact, the rules that need it.
        triggers: Lists<'a>,
        /// For each fact, the rules that give it.
        supporters: Lists<'a>,
        /// For each rule that says a number can rise or fall by steps, the largest step; otherwise zero.
        stride: Column<'a>,
        /// For each declared goal's row, its facts. Empty in the task for goals built at run time.
        goals: Lists<'a>,
        /// For each field, the facts "it has fallen" and "it has risen". Empty in the task for declared goals.
        moved: Column<'a>,
    }
}
