//! A potential heuristic: a worth for each stock, such that no action adds more worth than it costs.
//!
//! No plan then costs less than the worth of what is missing. If digging costs 1 and smelting two ore costs 1, an ore
//! is worth 1 and an ingot 3, so five missing ingots cost at least 15. If no action adds any worth at all and some is
//! missing, there is no plan: that is a shortage. The worths are the dual of the state equation at the start.

mod equation;
mod simplex;

pub(in crate::search) use equation::Purpose;

use super::Heuristic;
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;
use equation::{Equation, Row};
use simplex::Simplex;

/// Worths count in these parts of a unit of cost. Every number up to 16 divides it, so usual ratios come out whole.
const SCALE: i128 = 720_720;
/// Larger worths are cut down, so that no sum overflows.
const MOST_WORTH: f64 = 1e17;

#[derive(Debug, Default)]
pub(in crate::search) struct Potential {
    equation: Equation,
    simplex: Simplex,
    is_solving: bool,
    solution: List<f64>,
    /// The rows that are worth something.
    worths: List<(Row, i64)>,
    /// For each column, the worth that its action adds.
    added: List<i128>,
    /// What the worths are divided by.
    scale: i128,
}

weigh!(Potential: equation, simplex, solution, worths, added);

impl Heuristic for Potential {
    const IS_ADMISSIBLE: bool = true;
}

impl Potential {
    /// Makes it zero everywhere.
    pub fn clear(&mut self) {
        self.worths.clear();
    }

    pub fn is_zero(&self) -> bool {
        self.worths.is_empty()
    }

    /// Makes its demand that of a new search.
    pub fn forget(&mut self) {
        self.clear();
        self.equation.rows.clear();
        self.equation.columns.clear();
        self.equation.entries.clear();
    }

    pub fn begin(&mut self, task: &mut Task<'_>, purpose: Purpose) {
        self.clear();
        self.equation.begin(task, purpose);
        self.is_solving = false;
    }

    /// The memory that it may take after one more slice.
    pub fn demand(&self) -> usize {
        let Equation { rows, columns, entries, .. } = &self.equation;
        8 * (rows.len() + 1) * (columns.len() + 1)
            + 128 * rows.len()
            + 64 * columns.len()
            + 32 * entries.len()
            + 2048
    }

    /// Does a slice of work. Once done, says whether it has proved that there is no plan.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Option<bool> {
        if !self.is_solving {
            if !self.equation.advance(task)? {
                return Some(false);
            }
            self.pose(task);
            return None;
        }
        let is_ray = self.simplex.advance(task, &mut self.solution)?;
        let least = self.solution.iter().copied().filter(|worth| *worth > 0.0).fold(f64::INFINITY, f64::min);
        let is_sound = self.round(task, SCALE as f64 / if is_ray { least } else { 1.0 }, is_ray);
        let is_short = is_ray && is_sound && self.missing(task, task.start) > 0;
        if is_ray || !is_sound {
            self.clear();
        }
        Some(is_short)
    }

    fn pose(&mut self, task: &mut Task<'_>) {
        let Equation { rows, columns, entries, .. } = &self.equation;
        self.simplex.begin(columns.len(), rows.len());
        entries.iter().for_each(|&(row, column, gain)| {
            self.simplex.add_coefficient(column as usize, row as usize, gain as f64)
        });
        columns
            .iter()
            .enumerate()
            .for_each(|(column, (_, cost))| self.simplex.set_bound(column, (*cost).into()));
        for (index, row) in rows.iter().enumerate() {
            self.simplex.set_objective(
                index,
                row.least as f64 - self.equation.value(task, row.stock, task.start) as f64,
            );
        }
        task.spend(
            rows.len() * columns.len() / 2
                + effort::potential::POSE_PER_ENTRY * entries.len()
                + effort::potential::POSE_PER_ROW * rows.len(),
        );
        self.is_solving = true;
    }

    /// Makes the worths whole numbers, and checks them exactly. For a shortage, no action may add any worth.
    fn round(&mut self, task: &mut Task<'_>, factor: f64, is_shortage: bool) -> bool {
        let Equation { rows, columns, entries, .. } = &self.equation;
        let worth = |row: usize| (self.solution[row] * factor + 0.5).min(MOST_WORTH) as i64;
        self.worths.extend(
            rows.iter().enumerate().map(|(index, row)| (*row, worth(index))).filter(|(_, worth)| *worth > 0),
        );
        self.added.reset(columns.len(), 0);
        entries.iter().for_each(|&(row, column, gain)| {
            self.added[column as usize] += i128::from(worth(row as usize)) * i128::from(gain)
        });
        task.spend(effort::potential::ROUND_PER_ITEM * (entries.len() + rows.len() + columns.len()));
        self.scale = SCALE;
        for (&added, &(_, cost)) in self.added.iter().zip(columns).filter(|(added, _)| **added > 0) {
            if is_shortage || cost == 0 {
                return false;
            }
            // Where rounding has made an action add too much, all worths shrink.
            self.scale = self.scale.max((added - 1) / i128::from(cost) + 1);
        }
        true
    }

    #[inline]
    fn missing(&self, task: &mut Task<'_>, state: &[u64]) -> i128 {
        task.spend(effort::potential::ESTIMATE_PER_WORTH * self.worths.len());
        let each = self.worths.iter().map(|(row, worth)| {
            (i128::from(row.least) - i128::from(self.equation.value(task, row.stock, state)))
                * i128::from(*worth)
        });
        each.fold(0, i128::saturating_add)
    }

    /// No plan from `state` costs less than this plus its cost at [reduced](Self::reduced) prices. It may be negative.
    #[inline]
    pub fn estimate(&self, task: &mut Task<'_>, state: &[u64]) -> i64 {
        if self.worths.is_empty() { 0 } else { self.in_cost(self.missing(task, state)) }
    }

    /// What is left of an action's cost once the worth that it adds is taken off.
    pub fn reduced(&self, action: u32, cost: u32) -> u32 {
        let column = self.equation.column_of.get(action as usize).filter(|_| !self.worths.is_empty());
        let added = column
            .and_then(|column| self.added.get(*column as usize))
            .map_or(0, |added| self.in_cost(*added));
        i64::from(cost).saturating_sub(added).clamp(0, u32::MAX.into()) as u32
    }

    /// Rounds up.
    #[inline]
    fn in_cost(&self, worth: i128) -> i64 {
        match (i64::try_from(worth), i64::try_from(self.scale)) {
            (Ok(worth), Ok(scale)) => worth / scale + i64::from(worth % scale > 0),
            _ => (worth / self.scale + i128::from(worth % self.scale > 0))
                .clamp((i64::MIN / 2).into(), (i64::MAX / 2).into()) as i64,
        }
    }
}
