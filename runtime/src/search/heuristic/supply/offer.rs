//! Compares the producers of a quantity that is short.

use super::*;
use crate::effort;

impl RelaxedPlan {
    /// The producer that closes a gap at the least price for each unit. For a threshold, one that can run before it holds.
    pub(super) fn best_offer(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        quantity: Quantity,
        gap: i64,
        before: Option<(Threshold, u32)>,
    ) -> Option<Offer> {
        let (mut best, mut left): (Option<Offer>, _) = (None, task.tuning.producers.max(1));
        for index in task.relaxed.quantities.producers.get(quantity.0) {
            task.spend(effort::relaxed_plan::OFFER);
            if additive.stocks.entries[index as usize] == UNREACHED {
                continue;
            }
            let gained = task.relaxed.quantities.yield_at(index);
            let most_uses = match gained.rise {
                Rise::Flip(literal)
                    if literal.holds(&additive.state) || self.step_of(gained.action).is_some() =>
                {
                    continue;
                }
                Rise::Flip(_) => 1,
                _ => i32::MAX,
            };
            let body_cost = body_cost(task, additive, index, &gained);
            let account = &self.accounts[quantity.index()];
            let least = before.map_or(account.wanted, |(threshold, _)| threshold.least);
            if before.is_some_and(|(_, cost)| body_cost >= cost) || gained.ceiling < least {
                continue;
            }
            let mut amount = additive.stocks.amount(task, index, &gained, &additive.state);
            if gained.rise == Rise::Reset && before.is_none() {
                // It comes after the spending that it makes up for.
                amount = gained
                    .ceiling
                    .saturating_sub(account.net.max(account.floor.min(gained.ceiling.saturating_sub(gap))))
                    .max(1);
            }
            let is_exact = before.is_some_and(|(threshold, _)| threshold.is_exact);
            let uses = if is_exact { (gap / amount).max(1) } else { (gap - 1) / amount + 1 };
            let mut offer = Offer {
                index,
                gained,
                uses: uses.min(most_uses.into()) as u32,
                amount,
                body_cost,
                price: 0.0,
            };
            if self.appraise(task, additive, &mut offer, gap) {
                offer.price *=
                    if is_exact && amount > gap && gained.rise != Rise::Capped { 8.0 } else { 1.0 };
                best = best.filter(|best| best.price <= offer.price).or(Some(offer));
            }
            left -= 1;
            if left == 0 {
                break;
            }
        }
        best
    }

    /// Cuts an offer down to what its sources hold, and prices it. Says whether anything is left.
    fn appraise(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        offer: &mut Offer,
        gap: i64,
    ) -> bool {
        let Yield { action, quantity, .. } = offer.gained;
        let (is_planned, mut each) =
            (self.step_of(action).is_some(), additive.weight_of(task, action) as f32);
        let mut once = 0.0;
        for fact in spends(task, action) {
            match restorer(task, additive, fact, offer.uses) {
                Some(rule) => {
                    let again = additive.weight_of(task, rule) as f32;
                    (each, once) = (each + again, if is_planned { once } else { once - again });
                }
                None => offer.uses = offer.uses.min((!is_planned).into()),
            }
        }
        let others = task.relaxed.quantities.yields_of(action);
        task.spend(effort::relaxed_plan::APPRAISE + effort::relaxed_plan::APPRAISE_PER_YIELD * others.len());
        for index in others.clone() {
            let other = task.relaxed.quantities.yield_at(index);
            let (spent, floor) = (other.quantity.opposite(), other.ceiling.saturating_neg());
            let short =
                self.accounts[spent.index()].shortfall(other.most.saturating_mul(offer.uses.into()), floor);
            if other.rise == Rise::Exact
                && short > 0
                && other.quantity != quantity
                && self.price(task, additive, spent, 0).is_infinite()
            {
                offer.uses = (i64::from(offer.uses) - ((short - 1) / other.most + 1)).max(0) as u32;
            }
        }
        if offer.uses == 0 {
            return false;
        }
        for index in others {
            let other = task.relaxed.quantities.yield_at(index);
            if other.rise != Rise::Exact || other.quantity == quantity {
                continue;
            }
            let (spent, amount) = (other.quantity.opposite(), other.most.saturating_mul(offer.uses.into()));
            let account = &self.accounts[spent.index()];
            let owed =
                account.shortfall(amount, other.ceiling.saturating_neg()) - account.shortfall(0, i64::MAX);
            let repaid = self.accounts[other.quantity.index()].shortfall(0, i64::MAX).min(amount);
            for (quantity, amount) in
                [(spent, owed), (other.quantity, -repaid)].into_iter().filter(|(_, amount)| *amount != 0)
            {
                let price = self.price(task, additive, quantity, 0);
                once += amount as f32 * if price.is_finite() { price } else { 0.0 };
            }
        }
        if !is_planned {
            let mut setup = offer.body_cost;
            additive.for_body(task, action, |fact| {
                // The way to a producer that is in the plan has been paid for.
                let is_paid = self.is_supported(fact)
                    || matches!(task.relaxed.meaning(fact), Meaning::Threshold(needed) if self.accounts[needed.quantity.index()].earliest != UNREACHED);
                setup = setup.saturating_sub(if is_paid { additive.costs[fact as usize] } else { 0 });
            });
            once += setup as f32;
        }
        offer.price = (once + each * offer.uses as f32)
            / offer.amount.saturating_mul(offer.uses.into()).min(gap) as f32;
        true
    }

    /// What one more of a quantity costs, with what its cheapest producer spends, but with no travel or tools.
    pub(super) fn price(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        quantity: Quantity,
        depth: u32,
    ) -> f32 {
        if !self.accounts[quantity.index()].price.is_nan() {
            return self.accounts[quantity.index()].price;
        }
        // What goes into its own making counts as free.
        self.accounts[quantity.index()].price = 0.0;
        let (mut least, mut left) = (f32::INFINITY, task.tuning.producers.max(1));
        for index in task.relaxed.quantities.producers.get(quantity.0) {
            task.spend(effort::relaxed_plan::PASS_PRODUCER);
            if additive.stocks.entries[index as usize] == UNREACHED || left == 0 {
                continue;
            }
            left -= 1;
            let gained = task.relaxed.quantities.yield_at(index);
            let amount = if gained.rise == Rise::Reset {
                gained.most
            } else {
                additive.stocks.amount(task, index, &gained, &additive.state)
            } as f32;
            let mut each = additive.weight_of(task, gained.action) as f32;
            task.spend(effort::relaxed_plan::PRICE_PRODUCER);
            if each / amount >= least {
                continue;
            }
            for other in task
                .relaxed
                .quantities
                .yields_of(gained.action)
                .filter(|other| *other != index && depth < DEEPEST_PRICE)
            {
                let other = task.relaxed.quantities.yield_at(other);
                let room = other.ceiling.saturating_sub(additive.stocks.value(other.quantity));
                task.spend(effort::relaxed_plan::PRICE_SPENDING);
                if other.rise == Rise::Exact && room / 2 < other.most {
                    let price = self.price(task, additive, other.quantity.opposite(), depth + 1);
                    each += other.most as f32 * if price.is_finite() { price } else { 0.0 };
                }
            }
            least = least.min(each / amount);
        }
        self.accounts[quantity.index()].price = least;
        least
    }
}
