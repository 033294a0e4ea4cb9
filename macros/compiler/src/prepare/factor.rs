//! Projects a parameter out of a verb's rules, as Datalog rule splitting does.
//!
//! Rules that agree in all but one parameter become one rule that needs "some value of it fits". Where many
//! rules come to the same disjunction, "move to p from q" takes 2n rules instead of n².
//!
//! Take `move(p, q)`, which needs `at(q)` and `open(p)` and gives `at(p)`. Leave out `q`, and the rows for one `p` differ
//! only in `at(q)`. They become one row that needs `open(p)` and the helper `at(a) || at(b) || ..`. That helper is the
//! same node for every `p`, so its n free rules are written once. Costs stay as they were, since a row's price is part
//! of what must agree, and a helper costs what its cheapest option does.

use super::rules::Rule;
use crate::Pace;
use crate::ground::{Interner, Nodes, Shape, same};
use alloc::vec::Vec;
use bitplan_tables::{NodeId, OwnedLists, TRUE};
use fixedbitset::FixedBitSet;

/// Fewer rules than this are not worth a helper.
const FEWEST_ROWS: usize = 8;
/// With this many rules to a group, sharing their other conditions pays by itself.
const LARGE_GROUP: usize = 16;
/// The outcome and the price.
const HEAD: usize = 2;

/// One verb's rules. A row is an outcome, a price, an object for each parameter and a node for each conjunct.
pub(super) struct Table {
    parameters: usize,
    mentions: Vec<u64>,
    cells: Vec<u32>,
    /// Each action, and the row that stands for it.
    members: Vec<(u32, u32)>,
}

impl Table {
    pub fn new(shape: &Shape, rows: usize) -> Self {
        let cells = Vec::with_capacity(rows * (HEAD + shape.parameters + shape.mentions.len()));
        Self { parameters: shape.parameters, mentions: shape.mentions.clone(), cells, members: Vec::new() }
    }

    fn width(&self) -> usize {
        HEAD + self.parameters + self.mentions.len()
    }

    pub fn push(&mut self, action: u32, outcome: u32, price: u32, binding: &[u32], conjuncts: &[NodeId]) {
        self.members.push((self.members.len() as u32, action));
        self.cells.extend([outcome, price]);
        self.cells.extend_from_slice(binding);
        self.cells.extend_from_slice(conjuncts);
    }

    /// The same rules with new outcomes, less those that have none.
    pub fn with_outcomes(&self, outcomes: &[Option<u32>]) -> Self {
        let (mut cells, mut rows) = (Vec::with_capacity(self.cells.len()), Vec::new());
        for row in self.cells.chunks(self.width()) {
            rows.push(outcomes[row[0] as usize].map(|outcome| {
                cells.push(outcome);
                cells.extend_from_slice(&row[1..]);
                (cells.len() / row.len()) as u32 - 1
            }));
        }
        let members =
            self.members.iter().filter_map(|(row, action)| Some((rows[*row as usize]?, *action))).collect();
        Self { parameters: self.parameters, mentions: self.mentions.clone(), cells, members }
    }

    pub async fn factor(&mut self, pace: &Pace, nodes: &mut Nodes, helpers: &mut FixedBitSet) {
        let mut parameters: Vec<usize> = (0..self.parameters).rev().collect();
        parameters.sort_by_key(|at| self.mentions.iter().filter(|mentions| *mentions >> at & 1 != 0).count());
        for parameter in parameters {
            if self.cells.len() >= FEWEST_ROWS * self.width() && self.heads_repeat() {
                self.eliminate(pace, parameter, nodes, helpers).await;
            }
        }
    }

    pub async fn list_rules(&self, pace: &Pace, nodes: &Nodes, rules: &mut Vec<Rule>) {
        let members = OwnedLists::grouped(self.cells.len() / self.width(), &self.members);
        let rule = |(row, index): (&[u32], u32)| {
            let mut body = Vec::with_capacity(self.mentions.len());
            row[HEAD + self.parameters..].iter().for_each(|conjunct| nodes.conjuncts(*conjunct, &mut body));
            body.sort_unstable();
            body.dedup();
            Rule { outcome: row[0], price: row[1], body, members: members.get(index).to_vec() }
        };
        pace.each(900, self.cells.chunks(self.width()).zip(0..), |row| rules.push(rule(row))).await;
    }

    /// A quick test that spares most verbs the grouping: outcomes are numbered in order of first sight.
    fn heads_repeat(&self) -> bool {
        let outcomes = self.cells.iter().step_by(self.width());
        !outcomes.is_sorted_by(|a, b| a < b)
    }

    async fn eliminate(
        &mut self,
        pace: &Pace,
        parameter: usize,
        nodes: &mut Nodes,
        helpers: &mut FixedBitSet,
    ) {
        let (width, first) = (self.width(), HEAD + self.parameters);
        let rows = self.cells.len() / width;
        // The last conjunct mentions nothing, so it can stand in when no other mentions the parameter.
        let mut varying: Vec<usize> =
            (first..width).filter(|at| self.mentions[at - first] >> parameter & 1 != 0).collect();
        let host = varying.first().copied().unwrap_or(width - 1);
        if varying.is_empty() {
            varying.push(host);
        }
        let mut groups = Interner::default();
        let (mut key, mut group_of_row) = (Vec::new(), Vec::with_capacity(rows));
        for (row, index) in self.cells.chunks(width).zip(0..) {
            key.clear();
            key.extend_from_slice(row);
            key[HEAD + parameter] = 0;
            varying.iter().for_each(|at| key[*at] = TRUE);
            // Rows are sorted, so the next one is usually of the same group.
            let previous =
                group_of_row.last().map(|(group, _)| *group).filter(|group| same(groups.get(*group), &key));
            group_of_row.push((previous.unwrap_or_else(|| groups.insert(&key).0), index));
            pace.spend(250).await;
            if 4 * groups.len() as usize > 3 * rows {
                return;
            }
        }
        let grouped = OwnedLists::grouped(groups.len() as usize, &group_of_row);
        let (mut cells, mut new_helpers, mut options, mut helper) =
            (Vec::new(), Vec::new(), Vec::new(), TRUE);
        let mut previous = Vec::new();
        for group in 0..groups.len() {
            key.clear();
            for row in grouped.get(group) {
                key.extend(varying.iter().map(|at| self.cells[*row as usize * width + at]));
            }
            if key != previous {
                options.clear();
                options.extend(key.chunks(varying.len()).map(|option| nodes.and(option)));
                helper = nodes.or(&options);
                core::mem::swap(&mut key, &mut previous);
            }
            pace.spend(100 + 60 * grouped.get(group).len()).await;
            cells.extend_from_slice(groups.get(group));
            cells[group as usize * width + host] = helper;
            if !options.contains(&helper) && !helpers.contains(helper as usize) {
                new_helpers.push((helper, options.len()));
            }
        }
        new_helpers.sort_unstable();
        new_helpers.dedup();
        let rules = groups.len() as usize + new_helpers.iter().map(|(_, options)| options).sum::<usize>();
        if 4 * rules > 3 * rows && groups.len() as usize * LARGE_GROUP > rows {
            return;
        }
        new_helpers.iter().for_each(|(helper, _)| helpers.grow_and_insert(*helper as usize));
        let mentions =
            varying.iter().fold(0, |all, at| all | core::mem::take(&mut self.mentions[at - first]));
        self.mentions[host - first] = mentions & !(1 << parameter);
        self.members.iter_mut().for_each(|(row, _)| *row = group_of_row[*row as usize].0);
        self.cells = cells;
    }
}
