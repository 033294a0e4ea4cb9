//! The claims of one agent: what it needs, and what it has got.

use super::record::{Kind, Tie};
use super::{Availability, Claim, Claims, Rule};
use crate::agent::context::Context;
use crate::agent::executor::Executor;
use crate::scheduler::{Owner, Purpose, Scratch};
use crate::typed::domain::instance_at;
use crate::typed::state::slot;
use crate::{Domain, Id, Instance, Level, State, Value};
use alloc::vec::Vec;
use bitplan_tables::model::ObjectId;
use bitplan_tables::{Facts, OperatorId, Slot};
use core::mem::take;

pub(in crate::agent) struct Holdings<D: Domain> {
    held: HoldingsSnapshot<D>,
    /// The objects that the game has claimed for it.
    kept: Vec<Kept>,
    /// The objects that its facts held when it last thought.
    occupied: Vec<u32>,
    /// What its plan takes, each with how much there is in all.
    needed: Vec<(Amount<D>, i64)>,
    sync: Sync,
    watches_facts: bool,
}

/// How `held` stands to the shared claims.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sync {
    Current,
    /// What it needs has changed.
    Stale,
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    /// It comes from a save, and the shared claims do not know of it yet.
    Saved,
}

#[derive(Clone)]
pub(crate) struct HoldingsSnapshot<D: Domain> {
    pub for_plan: Vec<Id>,
    pub for_facts: Vec<Id>,
    pub for_game: Vec<Id>,
    pub amounts: Vec<Amount<D>>,
}

impl<D: Domain> HoldingsSnapshot<D> {
    #[cfg(feature = "serde")]
    pub fn is_empty(&self) -> bool {
        self.for_plan.is_empty()
            && self.for_facts.is_empty()
            && self.for_game.is_empty()
            && self.amounts.is_empty()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Amount<D: Domain> {
    pub object: Id,
    pub fact: D::Fact,
    pub amount: u32,
    pub stage: Stage,
}

/// Which actions an amount is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// The one that runs, or is about to.
    First,
    Later,
    /// One that has ended. Others count the amount until the next commit, but it gives its holder no right.
    Spent,
}

struct Kept {
    object: u32,
    tie: Tie,
    /// It was made since the last commit, perhaps for a level that the agent had yet to see.
    is_new: bool,
}

/// Another agent was first.
pub(in crate::agent) struct Shortage {
    /// Even the running action lacks something.
    pub stops_action: bool,
}

impl<D: Domain> Holdings<D> {
    pub const fn new() -> Self {
        let held = HoldingsSnapshot {
            for_plan: Vec::new(),
            for_facts: Vec::new(),
            for_game: Vec::new(),
            amounts: Vec::new(),
        };
        Self {
            held,
            kept: Vec::new(),
            occupied: Vec::new(),
            needed: Vec::new(),
            sync: Sync::Stale,
            watches_facts: false,
        }
    }

    #[cfg(feature = "serde")]
    pub fn snapshot(&self) -> HoldingsSnapshot<D> {
        let mut snapshot = self.held.clone();
        snapshot
            .for_game
            .extend(self.kept.iter().filter(|kept| kept.tie.holds()).map(|kept| Id::new(kept.object)));
        snapshot
    }

    #[cfg(feature = "serde")]
    pub fn restore(held: HoldingsSnapshot<D>) -> Self {
        let occupied: Vec<u32> = held.for_facts.iter().map(|object| object.number).collect();
        let needed = held
            .amounts
            .iter()
            .filter(|amount| amount.stage != Stage::Spent)
            .map(|amount| (*amount, i64::MAX))
            .collect();
        Self { watches_facts: !occupied.is_empty(), held, occupied, needed, sync: Sync::Saved, ..Self::new() }
    }

    pub fn clear(&mut self) {
        self.kept.clear();
        self.leave_level();
    }

    /// Object ids are about to mean something else. The owner must revoke the leases of its plan and facts.
    pub fn leave_level(&mut self) {
        self.forget_plan();
        self.kept.retain(|kept| kept.is_new);
        self.occupied.clear();
        self.held.for_facts.clear();
        self.held.for_game.clear();
    }

    /// The owner must revoke the leases of its plan.
    pub fn forget_plan(&mut self) {
        self.held.for_plan.clear();
        self.held.amounts.clear();
        self.needed.clear();
    }

    pub fn end_action(&mut self) {
        self.needed.retain(|(amount, _)| amount.stage != Stage::First);
        let first = self.held.amounts.iter_mut().filter(|amount| amount.stage == Stage::First);
        first.for_each(|amount| amount.stage = Stage::Spent);
    }

    pub fn watches_facts(&self) -> bool {
        self.watches_facts
    }

    pub(super) fn held_amount(&self, fact: D::Fact) -> i64 {
        self.held
            .amounts
            .iter()
            .filter(|held| held.fact == fact && held.stage != Stage::Spent)
            .map(|held| i64::from(held.amount))
            .sum()
    }

    fn outdate(&mut self) {
        if self.sync == Sync::Current {
            self.sync = Sync::Stale;
        }
    }

    /// Notes the objects that the claiming facts hold.
    pub fn observe(&mut self, claims: &Claims<D>, state: &State<D>) {
        self.watches_facts = !claims.facts.is_empty();
        self.occupied.clear();
        for fact in &claims.facts {
            if let Value::Object(Some(object)) = state.stored_value(*fact) {
                self.occupied.push(object.number);
            }
        }
    }

    /// Works out how much the plan takes of each object, by running it.
    pub fn measure(&mut self, claims: &Claims<D>, executor: &Executor<D>, context: &mut Context<'_, D>) {
        self.outdate();
        // The running action keeps the amount with which it began.
        let running = usize::from(executor.ongoing().is_some());
        self.needed.retain(|(amount, _)| amount.stage == Stage::First && running == 1);
        let (tables, state, whole_state) = (context.level.tables(), context.state, context.whole_state);
        let (facts, rows) = (tables.facts(), tables.operators().rows);
        let takes = |(step, position): (&OperatorId, usize)| {
            let is_taker = |rule: &Rule<D>| {
                rule.amount.is_some()
                    && rows.of(rule.verb).contains(&step.0)
                    && claims.is_in_view(rule.verb, position)
            };
            claims.rules.iter().any(is_taker)
        };
        let steps = &executor.steps()[..executor.steps().len().min(claims.horizon())];
        let steps = &steps
            [..steps.iter().zip(running..running + steps.len()).rposition(takes).map_or(0, |last| last + 1)];
        if steps.is_empty() {
            return;
        }
        let (mut engine, Scratch { simulator, .. }) = context.open();
        executor.project(&engine.operators, state, &mut simulator.state);
        simulator.trace(&mut engine, steps, |index, before, writes| {
            let ((verb, arguments), position) = (rows.get(steps[index].0), running + index);
            for object in arguments.filter(|_| claims.is_in_view(verb, position)) {
                for fact in claims
                    .rules_for(&facts, verb, object)
                    .filter_map(|rule| Some(rule.amount.as_ref()?(Id::new(object))))
                {
                    let Slot::Field(field, _) = slot(&facts, fact) else { continue };
                    let write =
                        writes.iter().rfind(|(word, mask, _)| (*word, *mask) == (field.word(), field.mask()));
                    let left =
                        write.and_then(|(.., bits)| (before[field.word()] & field.mask()).checked_sub(*bits));
                    let Some(amount @ 1..) = left.map(|bits| (bits >> (field.bit % 64)) as u32) else {
                        continue;
                    };
                    let amount = Amount {
                        object: Id::new(object),
                        fact,
                        amount,
                        stage: if position == 0 { Stage::First } else { Stage::Later },
                    };
                    self.need(amount, field.get(whole_state) - i64::from(field.min));
                }
            }
        });
        simulator.effort += engine.effort;
    }

    fn need(&mut self, new: Amount<D>, stock: i64) {
        match self.needed.iter_mut().find(|(old, _)| (old.fact, old.stage) == (new.fact, new.stage)) {
            Some((old, _)) => old.amount = old.amount.saturating_add(new.amount),
            None => self.needed.push((new, stock)),
        }
    }

    /// Claims a place for the game, and says whether one was free.
    pub(super) fn keep(
        &mut self,
        claims: &mut Claims<D>,
        owner: &mut Owner,
        level: Option<&Level<D>>,
        object: u32,
    ) -> bool {
        let tie = Tie::default();
        let is_free = !claims.is_full(level, owner, object);
        if is_free {
            self.kept.retain(|kept| kept.object != object && kept.tie.holds());
            claims.add_place(owner, level, object, Kind::Game(tie.clone()));
            self.kept.push(Kept { object, tie, is_new: true });
        }
        is_free
    }

    /// Takes what a save has listed, once. Says whether all of it was free.
    pub(super) fn take_saved(&mut self, claims: &mut Claims<D>, owner: &mut Owner, level: &Level<D>) -> bool {
        if self.sync != Sync::Saved {
            return true;
        }
        self.sync = Sync::Stale;
        let mut has_all = true;
        for object in take(&mut self.held.for_game) {
            has_all &= self.keep(claims, owner, Some(level), object.number);
        }
        self.kept.iter_mut().for_each(|kept| kept.is_new = false);
        for (objects, is_fact) in [(&mut self.held.for_facts, true), (&mut self.held.for_plan, false)] {
            let count = objects.len();
            objects.retain(|object| {
                claims.take_place(owner, level, object.number, if is_fact { Kind::Fact } else { Kind::Plan })
            });
            has_all &= objects.len() == count;
        }
        self.held.amounts.iter().for_each(|amount| claims.add_amount(owner, level, *amount));
        has_all
    }

    /// Brings the shared claims into line with what it needs now.
    pub fn renew(
        &mut self,
        claims: &mut Claims<D>,
        owner: &mut Owner,
        level: &Level<D>,
        executor: &Executor<D>,
        plan_has_changed: bool,
    ) -> Result<(), Shortage> {
        self.take_saved(claims, owner, level);
        self.kept.iter_mut().filter(|kept| kept.is_new).for_each(|kept| kept.settle_in(claims, owner, level));
        // The facts come first: an agent that has arrived takes over the place that its plan held.
        if !self.occupied.iter().eq(self.held.for_facts.iter().map(|object| &object.number)) {
            self.renew_facts(claims, owner, level);
        }
        if core::mem::replace(&mut self.sync, Sync::Current) == Sync::Current && !plan_has_changed {
            return Ok(());
        }
        let tables = level.tables();
        let (facts, rows, horizon) = (tables.facts(), tables.operators().rows, claims.horizon());
        let actions = || {
            executor
                .ongoing()
                .into_iter()
                .chain(executor.steps().iter().map(|step| instance_at(&rows, step.0)))
                .take(horizon)
        };
        if self.take_plan(claims, owner, level, &facts, actions()) {
            return Ok(());
        }
        self.needed.retain(|(amount, _)| amount.stage == Stage::First && executor.ongoing().is_some());
        let stops_action = !self.take_plan(claims, owner, level, &facts, executor.ongoing().into_iter());
        if stops_action {
            self.forget_plan();
            owner.revoke(Purpose::Plan);
        }
        Err(Shortage { stops_action })
    }

    /// A place that is not free is tried again at each commit.
    fn renew_facts(&mut self, claims: &mut Claims<D>, owner: &mut Owner, level: &Level<D>) {
        let held = &mut self.held.for_facts;
        held.clear();
        held.extend(
            self.occupied
                .iter()
                .filter(|object| !claims.is_full(Some(level), owner, **object))
                .map(|object| Id::new(*object)),
        );
        owner.revoke(Purpose::Fact);
        held.iter().for_each(|object| claims.add_place(owner, Some(level), object.number, Kind::Fact));
    }

    /// Exchanges its plan's claims for those of these actions, if all are free. What it holds counts as free.
    fn take_plan(
        &mut self,
        claims: &mut Claims<D>,
        owner: &mut Owner,
        level: &Level<D>,
        facts: &Facts<'_>,
        actions: impl Iterator<Item = D::Action>,
    ) -> bool {
        let (availability, places) =
            (Availability { claims: Some(claims), level, owner }, &mut self.held.for_plan);
        places.clear();
        for (position, action) in actions.enumerate() {
            action.with_parts(|verb, arguments| {
                for &ObjectId(object) in arguments.iter().filter(|_| claims.is_in_view(verb, position)) {
                    if claims.needs_place(facts, verb, object) && !places.contains(&Id::new(object)) {
                        places.push(Id::new(object));
                    }
                }
            });
        }
        if places.iter().any(|object| availability.is_taken(object.number)) || !self.has_enough(availability)
        {
            return false;
        }
        owner.revoke(Purpose::Plan);
        self.held.amounts.clear();
        self.held.amounts.extend(self.needed.iter().map(|(amount, _)| *amount));
        self.held
            .for_plan
            .iter()
            .for_each(|object| claims.add_place(owner, Some(level), object.number, Kind::Plan));
        self.held.amounts.iter().for_each(|amount| claims.add_amount(owner, level, *amount));
        true
    }

    fn has_enough(&self, availability: Availability<'_, D>) -> bool {
        self.needed.iter().all(|(Amount { object, fact, .. }, stock)| {
            let own = self.needed.iter().filter(|(other, _)| other.fact == *fact);
            let own: i64 = own.map(|(other, _)| i64::from(other.amount)).sum();
            let others = availability.amounts_of_others(object.number).filter(|(_, other, ..)| other == fact);
            // With nobody to share with, a plan may also take what it has brought itself.
            let others: i64 = others.map(|(.., amount)| i64::from(amount)).sum();
            others == 0 || own <= self.held_amount(*fact) || own + others <= *stock
        })
    }
}

impl Kept {
    /// Ties a new claim to the level in which the agent has turned out to be.
    fn settle_in<D: Domain>(&mut self, claims: &mut Claims<D>, owner: &mut Owner, level: &Level<D>) {
        self.is_new = false;
        let Some(places) = claims.entry_mut(self.object) else { return };
        let is_astray = |claim: &Claim<D>| {
            matches!(&claim.kind, Kind::Game(tie) if tie.is(&self.tie)) && claim.level() != Some(level)
        };
        if let Some(index) = places.claims.iter().position(is_astray) {
            let claim = places.claims.remove(index);
            claims.take_place(owner, level, self.object, claim.kind);
        }
    }
}

impl<D: Domain> Claims<D> {
    fn take_place(&mut self, owner: &mut Owner, level: &Level<D>, object: u32, kind: Kind<D>) -> bool {
        let is_free = !self.is_full(Some(level), owner, object);
        if is_free {
            self.add_place(owner, Some(level), object, kind);
        }
        is_free
    }

    fn add_place(&mut self, owner: &mut Owner, level: Option<&Level<D>>, object: u32, kind: Kind<D>) {
        let purpose = match kind {
            Kind::Plan | Kind::Amount { .. } => Purpose::Plan,
            Kind::Fact => Purpose::Fact,
            Kind::Game(_) => Purpose::Game,
        };
        let claims = &mut self.places_mut(object).claims;
        claims.retain(Claim::is_valid);
        claims.push(Claim { object, level: level.cloned(), lease: owner.lease(purpose), kind });
    }

    fn add_amount(
        &mut self,
        owner: &mut Owner,
        level: &Level<D>,
        Amount { object, fact, amount, .. }: Amount<D>,
    ) {
        let Slot::Field(field, _) = slot(&level.tables().facts(), fact) else { return };
        let claims = &mut self.places_mut(object.number).claims;
        claims.retain(Claim::is_valid);
        let (kind, lease) = (Kind::Amount { fact, field, amount }, owner.lease(Purpose::Plan));
        claims.push(Claim { object: object.number, level: Some(level.clone()), lease, kind });
    }
}

/// A clone is another character. It needs the same, and holds nothing.
impl<D: Domain> Clone for Holdings<D> {
    fn clone(&self) -> Self {
        Self { needed: self.needed.clone(), ..Self::new() }
    }
}
