//! Decides whether some decomposition of a goal's `do:` has given actions, by Earley's algorithm for grammars.

use super::{Bound, Hooks, OverBudget, Replay, World};
use crate::model::{Method, ObjectId, Subtask};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{vec, vec::Vec};

/// What the methods make of a list of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recognition {
    /// They can have given it.
    Whole,
    /// They can give this many of its actions, and then not the next, or else not stop.
    Prefix(usize),
}

/// A bound method, its next step, and how many actions are done.
type Item = (usize, usize, usize);

/// A task with arguments that starts after some number of actions.
#[derive(Default)]
struct Call {
    /// The bound methods that go on after it, and their next steps.
    callers: Vec<(usize, usize)>,
    ends: BTreeSet<usize>,
}

impl Replay<'_> {
    /// `worlds` has the world before each action, and the one after the last. An `achieve` may take any actions.
    ///
    /// # Errors
    ///
    /// It takes more than `budget` steps.
    pub fn recognize(
        &self,
        (script, arguments): (&Method, &[ObjectId]),
        actions: &[(usize, Vec<ObjectId>)],
        worlds: &[World],
        hooks: &mut dyn Hooks,
        mut budget: u64,
    ) -> Result<Recognition, OverBudget> {
        let (mut calls, mut known) = (vec![Call::default()], BTreeMap::new());
        let roots = self.bindings(
            &worlds[0],
            Bound::new(script, arguments.to_vec()),
            hooks,
            usize::MAX,
            &mut budget,
        )?;
        let mut methods: Vec<(Bound<'_>, usize)> = roots.into_iter().map(|bound| (bound, 0)).collect();
        let (mut open, mut seen) =
            (Vec::from_iter((0..methods.len()).map(|id| (id, 0, 0))), BTreeSet::<Item>::new());
        while let Some(item @ (id, step, done)) = open.pop() {
            budget = budget.checked_sub(1).ok_or(OverBudget)?;
            if !seen.insert(item) {
                continue;
            }
            let (bound, call) = methods[id].clone();
            match bound.method.steps.get(step) {
                None if call == 0 && done == actions.len() => return Ok(Recognition::Whole),
                None => {
                    calls[call].ends.insert(done);
                    open.extend(calls[call].callers.iter().map(|&(id, step)| (id, step, done)));
                }
                Some(Subtask::Verb(verb, terms, _)) => {
                    let is_next = actions.get(done) == Some(&(*verb, bound.ground(terms)));
                    open.extend(is_next.then_some((id, step + 1, done + 1)));
                }
                Some(Subtask::Achieve(condition, _)) => {
                    let is_met = self.false_in(&worlds[done], &bound, condition, hooks, 1).is_empty();
                    open.extend(is_met.then_some((id, step + 1, done)));
                    open.extend((done < actions.len()).then_some((id, step, done + 1)));
                }
                Some(Subtask::Task(task, terms, _)) => {
                    let objects = bound.ground(terms);
                    let callee = *known.entry((*task, objects.clone(), done)).or_insert(calls.len());
                    if callee == calls.len() {
                        calls.push(Call::default());
                        for bound in self.choices(&worlds[done], (*task, &objects), hooks, &mut budget)? {
                            open.push((methods.len(), 0, done));
                            methods.push((bound, callee));
                        }
                    }
                    calls[callee].callers.push((id, step + 1));
                    open.extend(calls[callee].ends.iter().map(|end| (id, step + 1, *end)));
                }
            }
        }
        Ok(Recognition::Prefix(seen.iter().map(|item| item.2).max().unwrap_or(0)))
    }
}
