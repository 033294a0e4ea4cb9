//! Chooses the producers that pay a debt.

use super::{Bill, Books};
use crate::effort;
use crate::search::folded::model::{Need, Recipe};
use crate::search::folded::{larger, smaller};

/// How often one stock may be topped up, beyond once for each of its producers. Debts can go round in circles.
const TOP_UPS: u32 = 4;

/// Some uses of a producer.
#[derive(Clone, Copy)]
struct Offer {
    recipe: u32,
    uses: f32,
    /// What each use gives.
    amount: f32,
    /// For each unit of the debt.
    price: f32,
}

impl Bill {
    /// Pays a stock's debt, by the producers that ask the least for each unit.
    pub(super) fn top_up(&mut self, books: &mut Books<'_, '_>, stock: u32) {
        let model = books.model;
        while let debt @ f32::MIN_POSITIVE.. = self.accounts[stock as usize].debt() {
            self.accounts[stock as usize].top_ups += 1;
            let Some(offer) = self.best_offer(books, stock, debt) else {
                return self.write_off(books, stock, debt);
            };
            for need in model.recipes[offer.recipe as usize].needs.of(&model.needs) {
                let account = &mut self.accounts[need.stock as usize];
                if account.top_ups == 0 {
                    account.payee = stock;
                    account.rate = offer.amount / need.spent;
                }
            }
            self.book(books, offer.recipe, offer.uses, stock);
        }
    }

    fn write_off(&mut self, books: &Books<'_, '_>, stock: u32, debt: f32) {
        let price = books.prices.stocks[stock as usize];
        if !books.model.stocks[stock as usize].is_restored {
            self.work +=
                if price.unit.is_finite() { price.setup + debt * price.unit } else { books.penalty + debt };
        }
        let account = &mut self.accounts[stock as usize];
        account.net += debt;
        account.gross += debt;
    }

    fn best_offer(&self, books: &mut Books<'_, '_>, stock: u32, debt: f32) -> Option<Offer> {
        let model = books.model;
        let producers = model.stocks[stock as usize].producers.of(&model.producers);
        (self.accounts[stock as usize].top_ups <= TOP_UPS + producers.len() as u32).then_some(())?;
        books.task.spend(effort::folded::TOP_UP + effort::folded::TOP_UP_PER_PRODUCER * producers.len());
        let (mut best, mut bound) = (None, f32::INFINITY);
        for producer in producers {
            let (recipe, amount) =
                (&model.recipes[producer.recipe as usize], model.flows[producer.flow as usize].amount);
            let uses = larger((debt / amount + 0.999) as i32 as f32, 1.0);
            let mut price = 0.0;
            for place in recipe.places.of(&model.places) {
                price += self.access[*place as usize];
            }
            if amount > 0.0 && price + uses * recipe.cost < bound * debt {
                let offer = Offer { recipe: producer.recipe, uses, amount, price };
                if let Some(offer) =
                    self.appraise(books, recipe, offer, stock, debt).filter(|offer| offer.price < bound)
                {
                    bound = offer.price;
                    best = Some(offer);
                }
            }
        }
        best
    }

    /// Cuts an offer down to what its sources hold, and adds what it would leave in debt to the price of its way.
    #[inline(always)]
    fn appraise(
        &self,
        books: &mut Books<'_, '_>,
        recipe: &Recipe,
        mut offer: Offer,
        paid: u32,
        debt: f32,
    ) -> Option<Offer> {
        let (needs, prices) = (recipe.needs.of(&books.model.needs), &books.prices.stocks);
        books.task.spend(effort::folded::APPRAISE_PER_NEED * needs.len());
        for need in needs {
            if need.spent > 0.0 && prices[need.stock as usize].unit == f32::INFINITY {
                let account = &self.accounts[need.stock as usize];
                let stock = account.net - larger(account.rest, need.least - need.spent);
                offer.uses = smaller(offer.uses, (stock / need.spent) as i32 as f32);
            }
        }
        (offer.uses > 0.0).then_some(())?;
        for need in needs {
            let account = &self.accounts[need.stock as usize];
            let owed = larger(account.debt(), 0.0);
            let short = larger(account.rest, need.rest) - account.net + offer.uses * need.spent;
            let more = larger(short, need.least - account.gross) - owed;
            if account.top_ups > 0 && self.is_circular(paid, offer.amount, need, more > 0.0) {
                return None;
            }
            if more > 0.0 {
                let price = prices[need.stock as usize];
                let is_set_up = owed > 0.0 || account.top_ups > 0;
                offer.price += more * price.unit + if is_set_up { 0.0 } else { price.setup };
            }
        }
        offer.price = (offer.price + offer.uses * recipe.cost) / smaller(offer.uses * offer.amount, debt);
        Some(offer)
    }

    /// Whether a need is what this much of a stock is wanted for, and gains nothing by it.
    ///
    /// To buy goods with the money that selling them is to earn is a profit. For two heroes to pass an idol to and fro is none.
    fn is_circular(&self, mut stock: u32, mut amount: f32, need: &Need, runs_short: bool) -> bool {
        let is_lacking = self.values[need.stock as usize] < need.least;
        if !runs_short && !is_lacking {
            return false;
        }
        while let Some(account) = self.accounts.get(stock as usize).filter(|_| stock != need.stock) {
            amount *= account.rate;
            stock = account.payee;
        }
        // The amount is infinite if some link needs its stock without spending it.
        stock == need.stock
            && (amount <= need.spent || need.spent == 0.0 || is_lacking && amount.is_infinite())
    }
}
