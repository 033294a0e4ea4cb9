//! The simplex method, for "maximize c·y where A y <= b and y >= 0" with no negative b.
//!
//! Its answer is only a guess that the caller checks in whole numbers, so rounding can cost strength but never a proof.

use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;

const EPSILON: f64 = 1e-9;

#[derive(Debug, Default)]
pub(super) struct Simplex {
    /// A line for each constraint and then the objective. Each has a cell for each variable, and then its bound.
    cells: List<f64>,
    width: usize,
    /// Which variable each column and each line stands for. Those from `width - 1` on are slacks.
    columns: List<u32>,
    lines: List<u32>,
    /// The line and column being pivoted on, and the next line to update.
    pivot: Option<(usize, usize, usize)>,
    pivots_left: usize,
}

weigh!(Simplex: cells, columns, lines);

impl Simplex {
    /// Starts with every cell at zero.
    pub fn begin(&mut self, constraints: usize, variables: usize) {
        (self.width, self.pivot, self.pivots_left) = (variables + 1, None, 4 * (constraints + variables));
        self.cells.reset((constraints + 1) * self.width, 0.0);
        self.columns.clear();
        self.columns.extend(0..variables as u32);
        self.lines.clear();
        self.lines.extend(variables as u32..(variables + constraints) as u32);
    }

    pub fn add_coefficient(&mut self, constraint: usize, variable: usize, value: f64) {
        self.cells[constraint * self.width + variable] += value;
    }

    pub fn set_bound(&mut self, constraint: usize, value: f64) {
        self.cells[(constraint + 1) * self.width - 1] = value;
    }

    pub fn set_objective(&mut self, variable: usize, value: f64) {
        self.cells[self.lines.len() * self.width + variable] = -value;
    }

    /// Does a slice of work. Once done, writes `y` and says whether that is a direction without end rather than a point.
    pub fn advance(&mut self, task: &mut Task<'_>, y: &mut List<f64>) -> Option<bool> {
        let (width, height) = (self.width, self.lines.len());
        if let Some((line, column, next)) = self.pivot {
            let end = (next + 1 + task.tuning.slice as usize / (4 * width)).min(height + 1);
            for other in (next..end).filter(|other| *other != line) {
                let factor = core::mem::take(&mut self.cells[other * width + column]);
                task.spend(if factor == 0.0 {
                    effort::potential::SKIPPED_ROW
                } else {
                    effort::potential::ROW + effort::potential::ROW_PER_COLUMN * width
                });
                for at in (0..width).filter(|_| factor != 0.0) {
                    self.cells[other * width + at] -= factor * self.cells[line * width + at];
                }
            }
            self.pivot = (end <= height).then_some((line, column, end));
            return None;
        }
        task.spend(effort::potential::PIVOT + effort::potential::PIVOT_PER_LINE * (width + height));
        let cell = |line: usize, column: usize| self.cells[line * width + column];
        let entering =
            (0..width - 1).filter(|column| cell(height, *column) < -EPSILON && self.pivots_left > 0);
        let column = entering.min_by(|a, b| cell(height, *a).total_cmp(&cell(height, *b)));
        let ratio = |line: usize, column| cell(line, width - 1) / cell(line, column);
        let leaving = |column| {
            (0..height)
                .filter(|line| cell(*line, column) > EPSILON)
                .min_by(|a, b| ratio(*a, column).total_cmp(&ratio(*b, column)))
        };
        let Some((line, column)) = column.and_then(|column| Some((leaving(column)?, column))) else {
            y.reset(width - 1, 0.0);
            let basic = self.lines.iter().enumerate().map(|(line, variable)| {
                (*variable, column.map_or(cell(line, width - 1), |column| -cell(line, column)))
            });
            for (variable, value) in basic.chain(column.map(|column| (self.columns[column], 1.0))) {
                y.get_mut(variable as usize)
                    .into_iter()
                    .for_each(|y| *y = if value > EPSILON { value } else { 0.0 });
            }
            return Some(column.is_some());
        };
        let divisor = core::mem::replace(&mut self.cells[line * width + column], 1.0);
        self.cells[line * width..][..width].iter_mut().for_each(|cell| *cell /= divisor);
        core::mem::swap(&mut self.lines[line], &mut self.columns[column]);
        (self.pivot, self.pivots_left) = (Some((line, column, 0)), self.pivots_left - 1);
        None
    }
}
