//! Ground instances of declarations, sorted so that they can be looked up.

use super::column::{Column, Items, partition_point};
use super::layout::parts;
use crate::model::ObjectId;
use core::{cmp::Ordering, ops::Range};

parts! {
    /// Rows of (declaration, arguments), in that order.
    Rows / OwnedRows {
        /// For each declaration, where its rows end.
        ends: Column<'a>,
        /// For each declaration, how many arguments a row has.
        arity: Column<'a>,
        /// For each declaration, where its rows' arguments start.
        first_argument: Column<'a>,
        /// Object ids.
        objects: Column<'a>,
    }
}

impl<'a> Rows<'a> {
    /// How many rows there are.
    #[inline]
    pub fn count(&self) -> u32 {
        self.ends.len().checked_sub(1).map_or(0, |last| self.ends.get(last))
    }

    /// The rows of one declaration.
    #[inline]
    pub fn of(&self, declaration: u32) -> Range<u32> {
        declaration.checked_sub(1).map_or(0, |previous| self.ends.get(previous))..self.ends.get(declaration)
    }

    /// A row's declaration and its arguments' ids.
    #[inline]
    pub fn get(&self, row: u32) -> (u32, Items<'a>) {
        let declaration = partition_point(0..self.ends.len(), |at| self.ends.get(at) <= row);
        let arity = self.arity.get(declaration);
        let start = self.first_argument.get(declaration) + (row - self.of(declaration).start) * arity;
        (declaration, self.objects.slice(start..start + arity))
    }

    /// The rows with these arguments. An action has one for each value of its implicit parameters.
    pub fn find(&self, declaration: u32, arguments: &[ObjectId]) -> Range<u32> {
        let rows = self.of(declaration);
        let (first, arity) = (self.first_argument.get(declaration), self.arity.get(declaration));
        if arguments.len() != arity as usize {
            return rows.start..rows.start;
        }
        if arguments.is_empty() {
            return rows;
        }
        let order = |row: u32| {
            let mut each = arguments.iter().zip(first + (row - rows.start) * arity..);
            let differing = each.find_map(|(object, at)| {
                Some(self.objects.get(at).cmp(&object.0)).filter(|order| order.is_ne())
            });
            differing.unwrap_or(Ordering::Equal)
        };
        let start = partition_point(rows.clone(), |row| order(row) == Ordering::Less);
        // Most have one row, but a move has one for each place that it can start from.
        let is_same = |row: u32| order(row) == Ordering::Equal;
        let near = rows.end.min(start + 2);
        start
            ..(start..near)
                .find(|row| !is_same(*row))
                .unwrap_or_else(|| partition_point(near..rows.end, is_same))
    }
}

impl OwnedRows<'_> {
    /// Each row's declaration and arguments.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[u32])> {
        (0..self.ends.len()).flat_map(move |index| {
            let count = self.ends[index] - index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
            let (first, arity) = (self.first_argument[index] as usize, self.arity[index] as usize);
            (0..count as usize).map(move |row| (index as u32, &self.objects[first + row * arity..][..arity]))
        })
    }

    /// Starts the next declaration.
    pub fn begin(&mut self, arity: usize) {
        self.ends.push(self.ends.last().copied().unwrap_or(0));
        self.arity.push(arity as u32);
        self.first_argument.push(self.objects.len() as u32);
    }

    /// Adds a row to the declaration that was begun last.
    pub fn push(&mut self, arguments: &[u32]) {
        self.objects.extend_from_slice(arguments);
        if let Some(end) = self.ends.last_mut() {
            *end += 1;
        }
    }
}
