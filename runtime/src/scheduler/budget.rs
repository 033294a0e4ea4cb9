//! A frame's budget, in instructions, and how the kinds of thinking share it.
//!
//! While nobody is turned away it is one pool. Once somebody is, each account is given what it is likely to need, or its
//! weight's share if that is less, and the rest stays a pool. An account that overruns pays that back before it goes on.

use super::rounds::Estimate;
use crate::search::UNIT;

/// A kind of thinking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Account {
    /// Choosing a goal, after a fact that goals read has changed or a plan has run out.
    News,
    /// What can wait: checking a plan, asking hooks again, and looking for jobs.
    Upkeep,
    /// Searches.
    Quick,
    /// Searches that have held others back.
    Slow,
    /// Searches for a cheaper plan. They get only what the others leave.
    Spare,
}

const ACCOUNTS: usize = 5;
const WEIGHTS: [i64; ACCOUNTS] = [3, 1, 3, 2, 0];
/// More than any frame can use, and small enough for sums.
const ENDLESS: i64 = i64::MAX >> 8;
/// What a busy frame keeps back for news, so that an emergency is noticed at once.
const KEPT_FOR_NEWS: i64 = 4 * UNIT as i64;

#[derive(Debug, Default)]
pub(super) struct Budget {
    /// `None` until the first frame begins.
    units: Option<u64>,
    pool: i64,
    balances: [i64; ACCOUNTS],
    spent: [i64; ACCOUNTS],
    /// What those who were turned away would have spent.
    unmet: [i64; ACCOUNTS],
    /// The most that the spare account may spend, and upkeep.
    spare: i64,
    upkeep: i64,
    /// What news and searches have taken of a frame lately.
    pressing: Estimate,
    /// All that has been spent while there was no limit.
    unlimited: u64,
}

/// Units of work.
pub(crate) enum Usage {
    Frame {
        spent: u64,
        budget: u64,
    },
    /// Without a budget there are no frames.
    Ever(u64),
}

fn effort(units: u64) -> i64 {
    units.saturating_mul(UNIT).min(ENDLESS as u64) as i64
}

impl Budget {
    pub fn begin(&mut self, units: u64) {
        let (total, spare) = (effort(units), Account::Spare as usize);
        let is_busy = self.unmet[..spare].iter().any(|unmet| *unmet > 0);
        let mut wants = [0; ACCOUNTS];
        if is_busy {
            wants = core::array::from_fn(|account| self.spent[account] + self.unmet[account]);
            wants[Account::News as usize] += KEPT_FOR_NEWS.min(total / 16);
        }
        for (want, balance) in wants.iter_mut().zip(&mut self.balances) {
            *balance = (*balance).min(0);
            *want -= *balance;
        }
        self.pool = total;
        self.share_out(wants);
        let repaid = self.pool.min(-self.balances[spare]);
        (self.pool, self.balances[spare]) = (self.pool - repaid, self.balances[spare] + repaid);
        // Half is kept back for agents that lose their plan in this frame.
        self.spare =
            if is_busy { 0 } else { (total / 2).min(total - self.spent[..spare].iter().sum::<i64>()) };
        // Upkeep comes in waves, as after a level is ground again. It must not shut out agents that tick later in the frame.
        self.pressing.add((self.spent[Account::News as usize] + self.spent[Account::Quick as usize]) as u64);
        self.upkeep = total - (total / 2).min(2 * self.pressing.get());
        (self.units, self.spent, self.unmet) = (Some(units), [0; ACCOUNTS], [0; ACCOUNTS]);
    }

    /// Weighted max-min fairness: each pass either fills an account or empties the pool.
    fn share_out(&mut self, mut wants: [i64; ACCOUNTS]) {
        for _ in 1..ACCOUNTS {
            let weight: i64 =
                (0..ACCOUNTS).filter(|account| wants[*account] > 0).map(|account| WEIGHTS[account]).sum();
            let Some(share) = self.pool.checked_div(weight) else { return };
            for ((want, balance), weight) in wants.iter_mut().zip(&mut self.balances).zip(WEIGHTS) {
                let given = (*want).min(share * weight);
                (*want, *balance, self.pool) = (*want - given, *balance + given, self.pool - given);
            }
        }
    }

    /// Makes so many units what is left of the frame that is under way, as one pool.
    pub fn renew(&mut self, units: u64) {
        self.units = self.units.map(|_| self.units_spent().saturating_add(units));
        (self.pool, self.upkeep) = (effort(units), ENDLESS);
        self.balances = self.balances.map(|balance| balance.min(0));
    }

    fn units_spent(&self) -> u64 {
        (self.spent.iter().sum::<i64>() as u64).div_ceil(UNIT)
    }

    #[inline]
    pub fn is_limited(&self) -> bool {
        self.units.is_some()
    }

    /// The whole frame's instructions.
    pub fn total(&self) -> i64 {
        self.units.map_or(ENDLESS, effort)
    }

    pub fn usage(&self) -> Usage {
        let ever = Usage::Ever(self.unlimited.div_ceil(UNIT));
        self.units.map_or(ever, |budget| Usage::Frame { spent: self.units_spent(), budget })
    }

    pub fn units_left(&self) -> Option<u64> {
        Some(self.units?.saturating_sub(self.units_spent()))
    }

    /// An account that `may_borrow` gets up to a quarter of the frame more, from what the others have not used yet.
    pub fn available(&self, account: Account, may_borrow: bool) -> i64 {
        if !self.is_limited() {
            return ENDLESS;
        }
        let own = self.balances[account as usize] + self.pool + if may_borrow { self.total() / 4 } else { 0 };
        let most = match account {
            Account::Spare => self.spare,
            Account::Upkeep => self.upkeep,
            Account::News | Account::Quick | Account::Slow => ENDLESS,
        };
        own.min(most - self.spent[account as usize]).min(self.total() - self.spent.iter().sum::<i64>())
    }

    pub fn spend(&mut self, account: Account, effort: u64) {
        if self.is_limited() {
            let (balance, effort) = (&mut self.balances[account as usize], effort.min(ENDLESS as u64) as i64);
            let pooled = (effort - *balance).clamp(0, self.pool);
            (*balance, self.pool) = (*balance + pooled - effort, self.pool - pooled);
            self.spent[account as usize] += effort;
        } else {
            self.unlimited = self.unlimited.saturating_add(effort);
        }
    }

    /// Notes that work of about this size has had to wait.
    pub fn defer(&mut self, account: Account, effort: i64) {
        let unmet = &mut self.unmet[account as usize];
        *unmet = unmet.saturating_add(effort.max(1)).min(ENDLESS);
    }
}
