//! The accounts of a relaxed plan, and the choice of a producer for one that is short.

mod offer;

use super::{Additive, RelaxedPlan, UNREACHED};
use crate::effort;
use crate::search::task::Task;
use bitplan_tables::{Meaning, Quantity, Rise, Threshold, Yield};

/// How far a price is followed through what its producers spend.
const DEEPEST_PRICE: u32 = 6;
/// How far a repeat is followed through the literals that it spends.
const DEEPEST_RESTORER: u32 = 3;

/// What the plan so far does to one quantity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Account {
    /// Its value after all steps.
    net: i64,
    /// Its value if no step spent any.
    gross: i64,
    /// The least that the goal asks for.
    wanted: i64,
    /// The least that a step which spends it can leave, or `i64::MAX` if none does.
    floor: i64,
    /// The least cost of the body of a producer in the plan.
    earliest: u32,
    supplies: u32,
    /// What one more of it costs. NaN until that is asked for, and infinite if nothing produces it.
    price: f32,
}

impl Account {
    /// How far it would end short if it fell by `spent` through a step that can leave `floor`.
    #[inline]
    fn shortfall(&self, spent: i64, floor: i64) -> i64 {
        let floor = self.floor.min(floor);
        self.wanted
            .max(if floor == i64::MAX { i64::MIN } else { floor })
            .saturating_sub(self.net.saturating_sub(spent))
            .max(0)
    }
}

/// Some uses of a producer.
#[derive(Clone, Copy)]
struct Offer {
    index: u32,
    gained: Yield,
    uses: u32,
    amount: i64,
    body_cost: u32,
    price: f32,
}

impl RelaxedPlan {
    pub(super) fn open_accounts(&mut self, task: &mut Task<'_>, additive: &mut Additive) {
        let blank = Account {
            net: 0,
            gross: 0,
            wanted: i64::MIN,
            floor: i64::MAX,
            earliest: UNREACHED,
            supplies: 0,
            price: f32::NAN,
        };
        self.accounts.reset(2 * additive.stocks.values.len(), blank);
        for (account, quantity) in self.accounts.iter_mut().zip(0..) {
            account.net = additive.stocks.value(Quantity(quantity));
            account.gross = account.net;
        }
        task.spend(effort::relaxed_plan::ACCOUNT * self.accounts.len());
        for index in 0..self.steps.len() {
            self.book(task, additive, self.steps[index].rule, self.steps[index].count);
        }
    }

    /// Enters what some uses of an action yield and spend.
    pub(super) fn book(&mut self, task: &mut Task<'_>, additive: &mut Additive, rule: u32, count: u32) {
        for index in task.relaxed.quantities.yields_of(rule) {
            let gained = task.relaxed.quantities.yield_at(index);
            task.spend(effort::relaxed_plan::BOOK);
            let count = match gained.rise {
                Rise::Exact | Rise::Capped | Rise::Rate(..) | Rise::Varying => count,
                Rise::Flip(literal) => count.min((!literal.holds(&additive.state)).into()),
                Rise::Reset | Rise::Transfer(_) => continue,
            };
            let amount =
                additive.stocks.amount(task, index, &gained, &additive.state).saturating_mul(count.into());
            let floor = if gained.rise == Rise::Exact { gained.ceiling.saturating_neg() } else { i64::MAX };
            self.transact(gained.quantity, amount, floor);
            let account = &mut self.accounts[gained.quantity.index()];
            account.earliest = account.earliest.min(body_cost(task, additive, index, &gained));
        }
    }

    /// Raises a quantity, by a step that leaves its opposite at `floor` or above.
    fn transact(&mut self, quantity: Quantity, amount: i64, floor: i64) {
        let account = &mut self.accounts[quantity.index()];
        (account.net, account.gross) =
            (account.net.saturating_add(amount), account.gross.saturating_add(amount));
        let spent = &mut self.accounts[quantity.opposite().index()];
        (spent.net, spent.floor) = (spent.net.saturating_sub(amount), spent.floor.min(floor));
        if spent.shortfall(0, i64::MAX) > 0 && !self.debtors.contains(&quantity.opposite()) {
            self.debtors.insert(0, quantity.opposite());
        }
    }

    /// Sees to it that a threshold can hold at some time, and for the goal at the end.
    pub(super) fn meet(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        fact: u32,
        threshold: Threshold,
        is_goal: bool,
    ) {
        let Threshold { quantity, least, .. } = threshold;
        if is_goal {
            let account = &mut self.accounts[quantity.index()];
            account.wanted = account.wanted.max(least);
            self.debtors.insert(0, quantity);
        }
        let cost = additive.costs[fact as usize];
        if cost == 0 || !self.support(fact) {
            return;
        }
        // A producer whose body costs less than the threshold cannot need it.
        let account = self.accounts[quantity.index()];
        let mut gap = least.saturating_sub(if account.earliest < cost {
            account.gross
        } else {
            additive.stocks.value(quantity)
        });
        for _ in 0..task.tuning.supplies.max(1) {
            let Some(offer) = (gap > 0)
                .then(|| self.best_offer(task, additive, quantity, gap, Some((threshold, cost))))
                .flatten()
            else {
                break;
            };
            gap = gap.saturating_sub(self.accept(task, additive, offer, gap, fact));
            if matches!(offer.gained.rise, Rise::Flip(_)) && gap > 0 {
                // It may take hundreds of these, which are added a slice at a time.
                let account = &mut self.accounts[quantity.index()];
                account.wanted = account.wanted.max(least);
                return self.debtors.insert(0, quantity);
            }
        }
        if gap > 0 && self.accounts[quantity.index()].earliest >= cost {
            // Every producer is used up, but the lookahead must have something to try.
            let rule = additive.supporters[fact as usize];
            match task.relaxed.is_action(rule) {
                true => _ = self.add::<true>(task, additive, rule, 1, fact),
                false => self.need_body(task, additive, rule, super::relaxed_plan::NOBODY),
            }
        }
    }

    /// Tops up a quantity that ends short.
    pub(super) fn balance(&mut self, task: &mut Task<'_>, additive: &mut Additive, quantity: Quantity) {
        // A number that is pushed both ways may never settle.
        let most = task.tuning.supplies.min(if self.accounts[quantity.opposite().index()].supplies > 0 {
            2
        } else {
            u32::MAX
        });
        let account = &mut self.accounts[quantity.index()];
        let gap = account.shortfall(0, i64::MAX);
        task.spend(effort::relaxed_plan::BALANCE);
        if gap == 0 || account.supplies == u32::MAX {
            return;
        }
        account.supplies += 1;
        let is_last = account.supplies > most;
        match (!is_last).then(|| self.best_offer(task, additive, quantity, gap, None)).flatten() {
            Some(offer) => {
                self.accept(task, additive, offer, gap, task.relaxed.quantities.raised.get(quantity.0));
                self.debtors.push(quantity);
                // A flip is taken only once, so those come to an end by themselves.
                self.accounts[quantity.index()].supplies -=
                    u32::from(matches!(offer.gained.rise, Rise::Flip(_)));
            }
            None => {
                let price = self.price(task, additive, quantity, 0);
                self.accounts[quantity.index()].supplies = u32::MAX;
                self.weight = self
                    .weight
                    .saturating_add((gap as f32 * if price.is_finite() { price } else { 1.0 }) as u64);
            }
        }
    }

    /// Adds an offer's uses, and returns what they add to its quantity.
    fn accept(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        mut offer: Offer,
        gap: i64,
        fact: u32,
    ) -> i64 {
        if let Rise::Rate(source, factor) = offer.gained.rise {
            self.invest(task, additive, &mut offer, gap, (source, factor));
        }
        let Offer { gained, uses, amount, body_cost, .. } = offer;
        let is_new = self.step_of(gained.action).is_none();
        let index = self.add::<true>(task, additive, gained.action, uses, fact);
        if gained.rule != gained.action
            && (is_new || !self.refills.contains(&(gained.action, gained.quantity)))
        {
            self.need_body(task, additive, gained.rule, index as u32);
        }
        self.steps[index].is_refill |= is_new && !matches!(gained.rise, Rise::Exact | Rise::Flip(_));
        if self.steps[index].is_refill && !self.refills.contains(&(gained.action, gained.quantity)) {
            self.refills.push((gained.action, gained.quantity));
        }
        let mut total = amount.saturating_mul(uses.into());
        if let Rise::Transfer(source) = gained.rise {
            total = total.min(gap);
            self.transact(source.opposite(), total, 0);
        }
        if gained.rule != gained.action || matches!(gained.rise, Rise::Reset | Rise::Transfer(_)) {
            self.transact(gained.quantity, total, i64::MAX);
            let account = &mut self.accounts[gained.quantity.index()];
            account.earliest = account.earliest.min(body_cost);
        }
        self.restore(task, additive, gained.action, uses - u32::from(is_new), DEEPEST_RESTORER);
        total
    }

    /// Each further use of an action needs again what the last one made false.
    fn restore(&mut self, task: &mut Task<'_>, additive: &mut Additive, action: u32, again: u32, depth: u32) {
        for fact in spends(task, action).filter(|_| again > 0 && depth > 0) {
            let Some(rule) = restorer(task, additive, fact, again) else { continue };
            // In a cycle such as sow, reap and till, it may have been counted already.
            if depth == DEEPEST_RESTORER
                || self.step_of(rule).is_none_or(|step| self.steps[step].count <= again)
            {
                self.add::<true>(task, additive, rule, again, fact);
                self.restore(task, additive, rule, again, depth - 1);
            }
        }
    }

    /// Raises a producer's rate for as long as that saves more uses than it costs: more workers first, then the army.
    fn invest(
        &mut self,
        task: &mut Task<'_>,
        additive: &mut Additive,
        offer: &mut Offer,
        gap: i64,
        (source, factor): (Quantity, u8),
    ) {
        let weight = additive.weight_of(task, offer.gained.action) as f32;
        let quantity = offer.gained.quantity;
        let demand = self.accounts[quantity.index()]
            .gross
            .saturating_sub(additive.stocks.value(quantity))
            .saturating_add(gap);
        for _ in 0..task.tuning.supplies {
            let rate = self.accounts[source.index()].net.max(1);
            let Some(more) = self
                .best_offer(task, additive, source, 1, None)
                .filter(|more| more.gained.rise == Rise::Exact)
            else {
                break;
            };
            let uses = demand as f32 / (rate as f32 * f32::from(factor)) * task.tuning.payback_percent as f32
                / 100.0;
            if uses * weight * more.amount as f32 / (rate as f32 + more.amount as f32) <= more.price {
                break;
            }
            self.accept(task, additive, more, 1, task.relaxed.quantities.raised.get(source.0));
            self.step_of(more.gained.action)
                .into_iter()
                .for_each(|step| self.steps[step].is_investment = true);
        }
        offer.amount = self.accounts[source.index()].net.max(1).saturating_mul(factor.into());
        offer.uses = ((gap - 1) / offer.amount + 1).min(i32::MAX.into()) as u32;
        additive.stocks.set_amount(offer.index, offer.amount);
    }
}

fn body_cost(task: &mut Task<'_>, additive: &Additive, index: u32, gained: &Yield) -> u32 {
    u64::from(additive.stocks.entries[index as usize]).saturating_sub(additive.weight_of(task, gained.action))
        as u32
}

fn spends<'a>(task: &Task<'a>, action: u32) -> impl Iterator<Item = u32> + use<'a> {
    (action < task.relaxed.actions).then(|| task.relaxed.quantities.spends.get(action)).into_iter().flatten()
}

/// The action that has fired and gives a fact at the least cost for this many times.
fn restorer(task: &mut Task<'_>, additive: &Additive, fact: u32, times: u32) -> Option<u32> {
    let supporters = task.relaxed.supporters.get(fact).take(task.tuning.producers.max(1) as usize);
    let count = task.relaxed.actions;
    task.spend(
        effort::relaxed_plan::RESTORER + effort::relaxed_plan::RESTORER_PER_SUPPORTER * supporters.len(),
    );
    let actions =
        supporters.filter(|rule| *rule < count).filter_map(|rule| Some((additive.counter(rule)?, rule)));
    actions
        .filter(|(counter, _)| counter.waiting() == 0)
        .min_by_key(|(counter, rule)| {
            counter.cost().saturating_add(
                additive.weight_of(task, *rule).saturating_mul(times.saturating_sub(1).into()),
            )
        })
        .map(|(_, rule)| rule)
}
