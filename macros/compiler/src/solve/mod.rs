//! Solves goals ahead of time, where they rest on flags and objects alone.
//!
//! `regression` searches backward from a goal once, and leaves a [list](bitplan_tables::PlanList) that answers for every state.
//! This file decides how far each goal is taken.

mod cubes;
mod formulas;
mod obstacle;
mod regression;
mod steps;
mod subsumption;

use crate::model::{Domain, Level};
use crate::report::Diagnostic;
use crate::{Limits, Pace};
use alloc::vec::Vec;
use bitplan_tables::{OwnedSolutions, Tables};
use obstacle::{Obstacle, Refusal};
use regression::Regression;
use steps::Steps;

/// What goals without `#[solve]` may add to the tables.
const ALLOWED_BYTES: usize = 46_000;
/// The work that they may take. A unit is a node of a trie: some 10 ns in a macro, which is not optimized.
const ALLOWED_WORK: u64 = 20_000_000;
/// They are not tried in a level with more operators or bits than this, where no list would get far.
const LARGEST_LEVEL: u32 = 4096;
/// One that rests on more bits than this is given up, since too few states would match the part that fits.
const MOST_BITS: usize = 64;
/// What a goal with `#[solve]` may take for each unit of [`Limits::ground_size`].
const DEMANDED_BYTES: usize = 2;
const DEMANDED_WORK: u64 = 1000;

/// Which goals of a level to solve.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The goals with `#[solve]`, as indexes into the domain's.
    pub demanded: &'a [usize],
    /// How many levels share the allowance for the others.
    pub levels: usize,
}

/// As [`compile`](crate::compile), with solved goals.
///
/// # Errors
/// Those of `compile`, and a demanded goal that cannot be solved.
pub fn compile(
    domain: &Domain,
    level: &Level,
    limits: &Limits,
    request: Request<'_>,
) -> Result<Vec<u8>, Diagnostic> {
    let pace = &Pace::new();
    let mut tables = pace.finish(crate::tabulate(pace, domain, level, limits))?;
    let bytes = pace.finish(crate::write(pace, &tables));
    tables.solutions = solve(domain, Tables::new(&bytes), limits, request)?;
    Ok(if tables.solutions.lists.is_empty() { bytes } else { pace.finish(crate::write(pace, &tables)) })
}

fn solve(
    domain: &Domain,
    tables: Tables<'_>,
    limits: &Limits,
    request: Request<'_>,
) -> Result<OwnedSolutions<'static>, Diagnostic> {
    let mut solutions = OwnedSolutions::default();
    let is_small = tables.operators().count().max(tables.facts().row_of_bit.len()) <= LARGEST_LEVEL;
    if !is_small && request.demanded.is_empty() {
        return Ok(solutions);
    }
    let steps = &mut Steps::new(tables);
    let mut lists = Vec::new();
    for &goal in request.demanded {
        let refuse = |refusal: Refusal| refusal.diagnostic(domain, tables, &domain.goals[goal]);
        lists.extend(solve_whole(steps, goal as u32, limits).map_err(refuse)?);
    }
    if is_small {
        lists.extend(solve_within_allowance(steps, request));
    }
    lists.retain(|list| !list.entries.is_empty() || list.bound().is_none());
    lists.sort_by_key(|list| list.row);
    for list in &lists {
        solutions.push(list.row, &list.entries, list.bound());
    }
    Ok(solutions)
}

/// The whole list for each row of a goal.
fn solve_whole(steps: &mut Steps<'_>, goal: u32, limits: &Limits) -> Result<Vec<Regression>, Refusal> {
    steps.formulas.allow(DEMANDED_WORK.saturating_mul(limits.ground_size as u64));
    let mut bytes_left = DEMANDED_BYTES.saturating_mul(limits.ground_size);
    let mut lists = Vec::new();
    for row in steps.goals.rows.of(goal) {
        let mut list = Regression::new(steps, row)?;
        list.grow(steps, bytes_left, usize::MAX)?;
        if list.bound().is_some() {
            return Err(Obstacle::Size.into());
        }
        bytes_left = bytes_left.saturating_sub(list.bytes());
        lists.push(list);
    }
    Ok(lists)
}

/// Grows the lists of the other goals in turns, so that what a short list leaves goes to the long ones.
fn solve_within_allowance(steps: &mut Steps<'_>, request: Request<'_>) -> Vec<Regression> {
    let allowed = ALLOWED_BYTES / request.levels;
    steps.formulas.allow(ALLOWED_WORK / request.levels as u64);
    let rows = steps.goals.rows;
    let mut lists = Vec::new();
    // Every row up to the last with a list has a heading.
    let mut bytes = Regression::HEADING_BYTES * rows.count() as usize;
    let mut size = 256;
    for goal in (0..rows.ends.len()).filter(|goal| !request.demanded.contains(&(*goal as usize))) {
        for row in rows.of(goal) {
            // What is in the way of one row is mostly in the way of the goal's others.
            let Ok(mut list) = Regression::new(steps, row) else { break };
            if bytes + size > allowed || list.grow(steps, size, MOST_BITS).is_err() {
                break;
            }
            bytes += list.bytes();
            lists.push(list);
        }
    }
    loop {
        let unfinished = lists.iter().filter(|list| list.bound().is_some()).count();
        let increase = (allowed.saturating_sub(bytes) / unfinished.max(1)).min(size / 2);
        if unfinished == 0 || increase < 64 || steps.formulas.is_spent() {
            return lists;
        }
        size += increase;
        lists.retain_mut(|list| {
            bytes -= list.bytes();
            let is_kept = list.grow(steps, size, MOST_BITS).is_ok();
            bytes += if is_kept { list.bytes() } else { 0 };
            is_kept
        });
    }
}
