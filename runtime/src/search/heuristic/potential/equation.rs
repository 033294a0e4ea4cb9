//! The state equation: for each stock, what the actions yield less what they spend must cover what is missing.

use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::heuristic::stocks::Stocks;
use crate::search::heuristic::{goal_thresholds, list_needs};
use crate::search::task::Task;
use bitplan_tables::{Literal, Meaning, Quantity, Rise, Threshold};

const NONE: u32 = u32::MAX;

/// What the equation is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::search) enum Purpose {
    /// To refute the goal from the start. What must hold only for a while counts too.
    #[default]
    Refute,
    /// To bound the cost from every state of the search.
    Bound,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Stock {
    /// 1 where it holds, and otherwise 0.
    Literal(Literal, u32),
    Quantity(Quantity),
}

/// A stock must end at `least` or above.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub stock: Stock,
    pub least: i64,
}

#[derive(Debug, Default)]
pub(super) struct Equation {
    pub rows: List<Row>,
    /// Each action that takes part, with the least that it can cost.
    pub columns: List<(u32, u32)>,
    /// A row, a column, and the most that the action adds to the stock.
    pub entries: List<(u32, u32, i64)>,
    pub stocks: Stocks,
    /// For each rule, its column.
    pub column_of: List<u32>,
    /// For each fact and then each quantity, its net row.
    row_of: List<u32>,
    /// Facts that every plan makes true at some time.
    landmarks: List<u32>,
    is_landmark: List<bool>,
    common: List<u32>,
    landmarks_done: usize,
    rows_done: usize,
    purpose: Purpose,
    /// It keeps to what bears on one goal of many.
    is_lean: bool,
}

weigh!(Equation: rows, columns, entries, stocks, column_of, row_of, landmarks, is_landmark, common);

impl Equation {
    pub fn begin(&mut self, task: &mut Task<'_>, purpose: Purpose) {
        let (facts, quantities) = (task.relaxed.facts as usize, task.relaxed.quantities.raised);
        self.stocks.prepare(task);
        self.stocks.begin(task, task.start);
        self.rows.clear();
        self.columns.clear();
        self.entries.clear();
        self.column_of.reset(task.relaxed.bodies.len() as usize, NONE);
        self.row_of.reset(facts + quantities.len() as usize, NONE);
        self.is_landmark.reset(facts, false);
        task.spend(effort::potential::BEGIN + (self.column_of.len() + self.row_of.len()) / 2);
        (self.landmarks_done, self.rows_done, self.purpose) = (0, 0, purpose);
        self.is_lean = purpose == Purpose::Refute && task.is_one_of_many();
        list_needs(task, &mut self.landmarks);
        for index in 0..self.landmarks.len() {
            let fact = self.landmarks[index];
            self.is_landmark[fact as usize] = true;
            match task.relaxed.meaning(fact) {
                Meaning::Literal(literal) => self.require(task, Stock::Literal(literal, fact), 1),
                Meaning::Threshold(threshold) => {
                    self.require(task, Stock::Quantity(threshold.quantity), threshold.least)
                }
                Meaning::Test(_) | Meaning::Helper => {}
            }
        }
        for Threshold { quantity, least, .. } in goal_thresholds(task) {
            self.require(task, Stock::Quantity(quantity), least);
            self.landmarks.extend((self.stocks.value(quantity) < least).then(|| quantities.get(quantity.0)));
        }
    }

    /// A stock's value in a state.
    #[inline]
    pub fn value(&self, task: &mut Task<'_>, stock: Stock, state: &[u64]) -> i64 {
        match stock {
            Stock::Literal(literal, _) => literal.holds(state).into(),
            Stock::Quantity(quantity) => self.stocks.read(task, quantity, state),
        }
    }

    /// Does a slice of work. Once done, says whether the equation is small enough to solve.
    pub fn advance(&mut self, task: &mut Task<'_>) -> Option<bool> {
        let end = task.slice_end();
        while task.engine.effort < end {
            task.spend(effort::potential::ADVANCE);
            if let Some(&fact) = self.landmarks.get(self.landmarks_done) {
                self.landmarks_done += 1;
                self.follow_landmark(task, fact);
            } else if self.columns.len() > 4 * task.tuning.equation_rows as usize {
                return Some(false);
            } else if let Some(&row) = self.rows.get(self.rows_done) {
                self.add_producers(task, row);
                self.rows_done += 1;
            } else {
                return Some(!self.rows.is_empty());
            }
        }
        None
    }

    /// Gives a false landmark its row. What all its achievers need is a landmark too.
    fn follow_landmark(&mut self, task: &mut Task<'_>, fact: u32) {
        let (stock, least, achieved) = match task.relaxed.meaning(fact) {
            Meaning::Literal(literal) => (Some(Stock::Literal(literal, fact)), 1, fact),
            Meaning::Threshold(Threshold { quantity, least, .. }) => {
                (Some(Stock::Quantity(quantity)), least, task.relaxed.quantities.raised.get(quantity.0))
            }
            Meaning::Test(_) => return,
            Meaning::Helper => (None, 0, fact),
        };
        if let Some(stock) = stock {
            if self.value(task, stock, task.start) >= least {
                return;
            }
            let is_lasting = match stock {
                Stock::Literal(literal, _) => task.achievers(literal.negated()).len() == 0,
                Stock::Quantity(quantity) => {
                    task.relaxed.quantities.producers.get(quantity.opposite().0).len() == 0
                }
            };
            if is_lasting {
                self.require(task, stock, least);
            } else if self.purpose == Purpose::Refute && self.can_count(task, stock) {
                // It need only get there at some time, so this row is not told what is spent.
                self.rows.push(Row { stock, least });
            }
        }
        let mut supporters = task.relaxed.supporters.get(achieved);
        self.common.clear();
        self.common.extend(supporters.next().into_iter().flat_map(|rule| task.relaxed.bodies.get(rule)));
        while let Some(rule) = supporters.next().filter(|_| !self.common.is_empty()) {
            task.spend(
                effort::potential::LANDMARK + effort::potential::LANDMARK_PER_FACT * self.common.len(),
            );
            self.common.retain(|fact| task.relaxed.bodies.get(rule).any(|other| other == *fact));
        }
        let new = self
            .common
            .iter()
            .filter(|fact| !core::mem::replace(&mut self.is_landmark[**fact as usize], true));
        self.landmarks.extend(new);
    }

    /// Whether there is room for a stock's row, and all that can raise it is known with a bound.
    fn can_count(&self, task: &mut Task<'_>, stock: Stock) -> bool {
        let (relaxed, most) = (&task.relaxed, task.tuning.equation_rows as usize);
        let (count, is_known) = match stock {
            Stock::Literal(_, fact) => {
                let supporters = relaxed.supporters.get(fact);
                (
                    supporters.len(),
                    supporters.len() <= most / 4 && supporters.clone().all(|rule| rule < relaxed.actions),
                )
            }
            Stock::Quantity(quantity) => {
                let producers = relaxed.quantities.producers.get(quantity.0);
                (
                    producers.len(),
                    producers.len() <= 4 * most
                        && producers.clone().all(|index| relaxed.quantities.yield_at(index).most < i64::MAX),
                )
            }
        };
        task.spend(effort::potential::COUNT + effort::potential::COUNT_PER_ACTION * count.min(most));
        is_known && self.rows.len() < most
    }

    /// Has a stock end at `least` or above. Leaving a row out only weakens the equation.
    fn require(&mut self, task: &mut Task<'_>, stock: Stock, least: i64) {
        if let Some(row) = self.net_row(task, stock) {
            self.rows[row as usize].least = self.rows[row as usize].least.max(least);
        }
    }

    fn net_row(&mut self, task: &mut Task<'_>, stock: Stock) -> Option<u32> {
        let key = match stock {
            Stock::Literal(_, fact) => fact as usize,
            Stock::Quantity(quantity) => task.relaxed.facts as usize + quantity.index(),
        };
        if self.row_of[key] == NONE {
            self.row_of[key] = NONE - 1;
            // The room in a store would bring in every action that takes from it, for whatever goal.
            let is_room = matches!(stock, Stock::Quantity(quantity) if quantity.is_negated());
            if !(self.is_lean && is_room) && self.can_count(task, stock) {
                let least =
                    if let Stock::Quantity(quantity) = stock { self.floor(task, quantity) } else { 0 };
                self.row_of[key] = self.rows.len() as u32;
                self.rows.push(Row { stock, least });
            }
        }
        Some(self.row_of[key]).filter(|row| *row < NONE - 1)
    }

    /// The least that a quantity can ever be: as at the start, or as some step that spends it leaves it.
    fn floor(&self, task: &mut Task<'_>, quantity: Quantity) -> i64 {
        let spenders = task.relaxed.quantities.producers.get(quantity.opposite().0);
        task.spend(effort::potential::FLOOR_PER_SPENDER * spenders.len());
        let floors = spenders.map(|index| task.relaxed.quantities.yield_at(index).ceiling.saturating_neg());
        floors.fold(self.stocks.value(quantity), i64::min)
    }

    fn add_producers(&mut self, task: &mut Task<'_>, row: Row) {
        match row.stock {
            Stock::Literal(_, fact) => {
                task.relaxed.supporters.get(fact).for_each(|rule| self.add_entry(task, rule, 1))
            }
            Stock::Quantity(quantity) => {
                for index in task.relaxed.quantities.producers.get(quantity.0) {
                    let gained = task.relaxed.quantities.yield_at(index);
                    self.add_entry(task, gained.action, gained.most);
                }
            }
        }
    }

    fn add_entry(&mut self, task: &mut Task<'_>, action: u32, gain: i64) {
        task.spend(effort::potential::ENTRY);
        if self.column_of[action as usize] == NONE {
            if self.is_lean && task.bar_to(action, task.start).is_some() {
                return;
            }
            // A shortage does not depend on costs, so it is worth no question about them.
            let cost = match self.purpose {
                Purpose::Refute => task.known_cost(action),
                Purpose::Bound => task.least_cost(action),
            };
            let Some(cost) = cost else { return };
            self.column_of[action as usize] = self.columns.len() as u32;
            self.add_spending(task, action, self.columns.len() as u32);
            self.columns.push((action, cost));
        }
        self.entries.push((self.rows_done as u32, self.column_of[action as usize], gain));
    }

    fn add_spending(&mut self, task: &mut Task<'_>, action: u32, column: u32) {
        for index in task.relaxed.quantities.yields_of(action) {
            let gained = task.relaxed.quantities.yield_at(index);
            task.spend(effort::potential::SPENDING);
            if gained.rise == Rise::Exact
                && let Some(row) = self.net_row(task, Stock::Quantity(gained.quantity.opposite()))
            {
                self.entries.push((row, column, -gained.most));
            }
        }
        for fact in (action < task.relaxed.actions)
            .then(|| task.relaxed.quantities.spends.get(action))
            .into_iter()
            .flatten()
        {
            if let Meaning::Literal(literal) = task.relaxed.meaning(fact)
                && let Some(row) = self.net_row(task, Stock::Literal(literal, fact))
            {
                self.entries.push((row, column, -1));
            }
        }
    }
}
