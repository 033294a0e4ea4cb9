//! A bill of materials for the goal, and the travel that it takes.
//!
//! Each stock has an account. The goal puts some in debt, the best producer pays each debt, and what that spends makes new ones.
//! So 16 metal come to 4 smeltings and 8 diggings, or to 3 diggings in a state that has the drill.

mod supply;
mod travel;

use super::model::{Model, Role};
use super::{Map, NONE, Prices, larger, smaller};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::task::Task;

#[derive(Clone, Copy, Debug)]
struct Account {
    /// How much there is after all steps, and how much there must be.
    net: f32,
    rest: f32,
    /// How much there would be if nothing were spent, and the most that some step needs.
    gross: f32,
    peak: f32,
    /// Where it was last made and needed, and how long the chain from there to the goal is.
    source: u32,
    sink: u32,
    tail: f32,
    /// The stock for whose sake it is in debt, and how much of that each unit gives.
    payee: u32,
    rate: f32,
    top_ups: u32,
    is_queued: bool,
}

impl Account {
    const BLANK: Self = Self {
        net: 0.0,
        rest: f32::NEG_INFINITY,
        gross: 0.0,
        peak: f32::NEG_INFINITY,
        source: NONE,
        sink: NONE,
        tail: 0.0,
        payee: NONE,
        rate: 0.0,
        top_ups: 0,
        is_queued: false,
    };

    #[inline(always)]
    fn debt(&self) -> f32 {
        larger(self.rest - self.net, self.peak - self.gross)
    }

    /// Adds it to the debtors, if it belongs there.
    #[inline(always)]
    fn queue(&mut self, stock: u32, model: &Model, debtors: &mut List<u64>) {
        if !self.is_queued && self.debt() > 0.0 {
            self.is_queued = true;
            debtors.push((model.stocks[stock as usize].producers.len() as u64) << 32 | u64::from(stock));
        }
    }
}

#[derive(Debug, Default)]
pub(in crate::search) struct Bill {
    /// How much there is of each stock in the state.
    pub values: List<f32>,
    /// For each recipe, how often it is used.
    pub uses: List<f32>,
    /// For each mover, where it is.
    pub(super) here: List<u32>,
    /// For each place, how far it is from the nearest that the bill needs.
    pub(super) nearness: List<f32>,
    /// For each place, what it would add to the bill to go there too.
    access: List<f32>,
    /// What the recipes cost.
    work: f32,
    accounts: List<Account>,
    /// For each stock that may be in debt: how many producers it has, and then the stock.
    debtors: List<u64>,
    /// The places that the bill needs, and for each its distance from the spanning tree so far.
    visited: List<u32>,
    links: List<f32>,
    /// The doors on the ways to those, which are yet to be opened.
    doors: List<u32>,
    longest_chain: f32,
    trips: f32,
}

weigh!(Bill: values, uses, here, nearness, access, accounts, debtors, visited, links, doors);

/// All that a bill reads.
pub(super) struct Books<'b, 't> {
    pub task: &'b mut Task<'t>,
    pub model: &'b Model,
    pub map: &'b mut Map,
    pub prices: &'b Prices,
    /// What a debt counts for that nothing can pay. The model leaves things out, so that is no proof of a dead end.
    pub penalty: f32,
}

impl Bill {
    /// What the recipes and the travel cost for the `root` recipe, from a state whose `values` have been read.
    ///
    /// `None` if it looks like a dead end.
    pub(super) fn draw(&mut self, books: &mut Books<'_, '_>, state: &[u64], root: u32) -> Option<(f32, f32)> {
        self.open(books, state)?;
        self.book(books, root, 1.0, NONE);
        self.settle(books);
        let mut travel = self.travel(books);
        if travel > 0.0 {
            self.pay_for_travel(books, travel);
        }
        if !self.debtors.is_empty() {
            self.settle(books);
            travel = self.travel(books);
        }
        (self.work + travel).is_finite().then_some((self.work, travel))
    }

    fn open(&mut self, books: &mut Books<'_, '_>, state: &[u64]) -> Option<()> {
        self.accounts.clear();
        self.accounts.extend(self.values.iter().map(|&value| Account {
            net: value,
            gross: value,
            ..Account::BLANK
        }));
        self.uses.reset(books.model.recipes.len(), 0.0);
        self.nearness.reset(books.map.places.len(), f32::INFINITY);
        self.access.assign(&books.prices.tolls);
        self.here.clear();
        for mover in 0..books.map.movers.len() {
            let here = books.map.locate(mover, state)?;
            books.map.survey(books.task, here);
            self.here.push(here);
            for (access, distance) in self.access.iter_mut().zip(books.map.row(here)) {
                *access += distance;
            }
        }
        self.visited.clear();
        self.work = 0.0;
        self.longest_chain = 0.0;
        self.trips = 0.0;
        let (accounts, places) = (self.accounts.len(), self.access.len());
        books.task.spend(
            effort::folded::BILL + effort::folded::BILL_PER_STOCK * (accounts + places) + self.uses.len(),
        );
        Some(())
    }

    fn settle(&mut self, books: &mut Books<'_, '_>) {
        loop {
            while let Some(door) = self.doors.pop() {
                self.open_door(books, door);
            }
            // The fewest producers first: a stock with many, such as a free hand, is often paid along the way.
            let Some((index, _)) = self.debtors.iter().enumerate().min_by_key(|(_, debtor)| **debtor) else {
                return;
            };
            let stock = self.debtors.swap_remove(index) as u32;
            self.top_up(books, stock);
            self.accounts[stock as usize].is_queued = false;
        }
    }

    /// Enters some uses of a recipe, which are to pay the debt of a stock.
    fn book(&mut self, books: &mut Books<'_, '_>, index: u32, uses: f32, paid: u32) {
        let model = books.model;
        let recipe = &model.recipes[index as usize];
        self.uses[index as usize] += uses;
        self.work += uses * recipe.cost;
        if let Role::Transfer(step) = recipe.role
            && self.uses[step as usize] == 0.0
        {
            self.uses[step as usize] = 1.0;
            self.work += model.recipes[step as usize].cost;
        }
        let (place, tail) = self.locate(books, recipe.places.of(&model.places), paid);
        let (needs, flows) = (recipe.needs.of(&model.needs), recipe.flows.of(&model.flows));
        for need in needs {
            let account = &mut self.accounts[need.stock as usize];
            account.rest = larger(account.rest, need.rest);
            account.peak = larger(account.peak, need.least);
            account.sink = place;
            account.tail = tail;
            account.queue(need.stock, model, &mut self.debtors);
        }
        // One thing may be counted in several stocks, as a parcel and a full hand are.
        let mut trips = [0.0; 2];
        for flow in flows {
            let (account, amount) = (&mut self.accounts[flow.stock as usize], uses * flow.amount);
            // What has to be carried is the part of a gain that pays a debt, or the part of a loss that earlier gains cover.
            let (carried, from, to);
            if amount > 0.0 {
                (carried, from, to) = (smaller(amount, account.rest - account.net), place, account.sink);
                account.net += amount;
                account.gross += amount;
                account.source = place;
            } else {
                let (gained, spare) =
                    (account.gross - self.values[flow.stock as usize], account.net - account.rest);
                let covered = smaller(gained, spare) - larger(smaller(gained, spare + amount), 0.0);
                (carried, from, to) = (covered, account.source, place);
                account.net += amount;
                account.queue(flow.stock, model, &mut self.debtors);
            }
            if carried > 0.0 {
                let trips = &mut trips[usize::from(amount > 0.0)];
                *trips = larger(
                    *trips,
                    carried * model.stocks[flow.stock as usize].bulk * books.map.between(from, to),
                );
            }
        }
        self.trips += trips[0] + trips[1];
        books.task.spend(effort::folded::BOOK + effort::folded::BOOK_PER_ENTRY * (needs.len() + flows.len()));
    }
}
