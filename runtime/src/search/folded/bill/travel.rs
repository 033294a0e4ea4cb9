//! The travel that a bill takes.
//!
//! It is judged in three ways, since each alone misses something: the spanning tree of the places, the longest chain from producer
//! to consumer, and the trips that it takes to carry all goods with the room that there is.

use super::{Bill, Books};
use crate::effort;
use crate::search::folded::{NONE, larger, smaller};

impl Bill {
    /// Visits a recipe's places. Returns where it is done, and how long the chain from there to the goal is.
    ///
    /// One without a place is done where the stock that it pays is needed.
    #[inline]
    pub(super) fn locate(&mut self, books: &mut Books<'_, '_>, places: &[u32], paid: u32) -> (u32, f32) {
        let (sink, tail) =
            self.accounts.get(paid as usize).map_or((NONE, 0.0), |paid| (paid.sink, paid.tail));
        let Some(&place) = places.first() else { return (sink, tail) };
        for &place in places {
            self.visit(books, place);
        }
        let (here, tail) =
            (self.here[books.map.mover_of(place) as usize], tail + books.map.between(place, sink));
        self.longest_chain = larger(self.longest_chain, books.map.between(here, place) + tail);
        (place, tail)
    }

    #[inline]
    fn visit(&mut self, books: &mut Books<'_, '_>, place: u32) {
        if !self.visited.contains(&place) {
            self.visit_first(books, place);
        }
    }

    fn visit_first(&mut self, books: &mut Books<'_, '_>, place: u32) {
        books.map.survey(books.task, place);
        let map = &*books.map;
        let mover = map.mover_of(place) as usize;
        let own = map.movers[mover].places.range();
        if map.movers[mover].has_doors {
            let mut nearest = self.here[mover];
            for &other in self.visited.iter().filter(|other| own.contains(&(**other as usize))) {
                if map.row(other)[place as usize] < map.row(nearest)[place as usize] {
                    nearest = other;
                }
            }
            self.doors.extend(map.way(nearest, place).map(|edge| edge.door).filter(|door| *door != NONE));
            books.task.spend(effort::folded::VISIT);
        }
        self.visited.push(place);
        let row = &map.row(place)[own.clone()];
        for (nearness, distance) in self.nearness[own.clone()].iter_mut().zip(row) {
            *nearness = smaller(*nearness, *distance);
        }
        let tolls = &books.prices.tolls[own.clone()];
        for ((access, distance), toll) in self.access[own].iter_mut().zip(row).zip(tolls) {
            *access = smaller(*access, distance + toll);
        }
        self.access[place as usize] = 0.0;
        books.task.spend(effort::folded::VISIT + effort::folded::VISIT_PER_PLACE * row.len());
    }

    /// What the move itself spends, such as fuel, is left out.
    pub(super) fn open_door(&mut self, books: &mut Books<'_, '_>, index: u32) {
        let model = books.model;
        let door = &model.recipes[index as usize];
        books.task.spend(effort::folded::DOOR);
        for need in door.needs.of(&model.needs).iter().filter(|need| need.spent == 0.0) {
            let account = &mut self.accounts[need.stock as usize];
            account.peak = larger(account.peak, need.least);
            account.queue(need.stock, model, &mut self.debtors);
        }
        for &place in door.places.of(&model.places) {
            self.visit(books, place);
        }
    }

    /// Enters what the travel itself uses up.
    pub(super) fn pay_for_travel(&mut self, books: &Books<'_, '_>, travel: f32) {
        let model = books.model;
        if let Some(fuel) = model.fuel {
            let account = &mut self.accounts[fuel.stock as usize];
            account.net -= fuel.amount * travel;
            account.rest = larger(account.rest, 0.0);
            account.queue(fuel.stock, model, &mut self.debtors);
        }
        for &stock in &model.lost {
            let account = &mut self.accounts[stock as usize];
            account.net -= self.values[stock as usize];
            account.queue(stock, model, &mut self.debtors);
        }
    }

    /// The weights were measured on games.
    pub(super) fn travel(&mut self, books: &mut Books<'_, '_>) -> f32 {
        let tree = self.spanning_tree(books);
        let largest = larger(tree, larger(self.longest_chain, self.trips));
        (largest + tree + self.trips) / 2.0 + self.longest_chain / 4.0
    }

    /// Prim's algorithm, from where the movers are.
    fn spanning_tree(&mut self, books: &mut Books<'_, '_>) -> f32 {
        let map = &*books.map;
        self.links.clear();
        self.links.extend(
            self.visited
                .iter()
                .map(|place| map.row(self.here[map.mover_of(*place) as usize])[*place as usize]),
        );
        let (mut length, mut newest) = (0.0, NONE);
        for left in (1..=self.visited.len()).rev() {
            let (row, own) = match map.movers.get(map.mover_of(newest) as usize) {
                Some(mover) => (map.row(newest), mover.places.range()),
                None => (&[][..], 0..0),
            };
            let mut nearest = (f32::INFINITY, 0);
            for (index, (link, place)) in self.links[..left].iter_mut().zip(&self.visited).enumerate() {
                if own.contains(&(*place as usize)) {
                    *link = smaller(*link, row[*place as usize]);
                }
                if *link < nearest.0 {
                    nearest = (*link, index);
                }
            }
            length += nearest.0;
            newest = self.visited[nearest.1];
            self.visited.swap(nearest.1, left - 1);
            self.links.swap(nearest.1, left - 1);
        }
        books.task.spend(effort::folded::LINK * self.visited.len() * (self.visited.len() + 10));
        length
    }
}
