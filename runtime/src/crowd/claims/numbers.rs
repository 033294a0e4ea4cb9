//! What the claimed changes to numbers mean for one member's plan.

use super::amounts::{Amount, Extent, Spread, Tally};
use super::{Eviction, Right, View};
use crate::agent::{Attempt, Course, Stance, clear_mask};
use crate::effort;
use crate::engine::{Engine, Reads, Target};
use crate::random::combine;
use bitplan_tables::FieldId;
use smallvec::SmallVec;

/// A step that cannot run once some of the claimed changes have happened.
struct Clash {
    place: usize,
    extent: Extent,
}

type Fields = SmallVec<[FieldId; 16]>;

impl<'a> View<'a> {
    /// The claims of others among those on one number, with their places in its list.
    #[inline]
    fn others(&self, tally: &'a Tally) -> impl Iterator<Item = (usize, &'a Amount)> + use<'a> {
        let (slot, crew) = (self.slot, self.ledger.roster.leader_of(self.slot));
        let is_own = move |one: &Amount| {
            one.holder == slot
                || crew.is_some_and(|(leader, operators)| {
                    one.holder == leader && operators.contains(&one.operator.0)
                })
        };
        tally.amounts().iter().enumerate().filter(move |(_, one)| !is_own(one))
    }

    fn others_on(&self, field: FieldId) -> impl Iterator<Item = (usize, &'a Amount)> + use<'a, '_> {
        self.ledger.amounts.get(&field).into_iter().flat_map(|tally| self.others(tally))
    }

    /// The sums of the others' claims on a number that this stance cannot take over, and whether it races for any of the rest.
    #[inline]
    fn spread(&self, engine: &mut Engine<'_>, stance: Stance, tally: &'a Tally) -> (Spread, bool) {
        engine.effort += effort::crowd::CLAIMED_NUMBER;
        if stance == Stance::MEEK
            && self.ledger.roster.leader_of(self.slot).is_none()
            && !tally.may_have(self.slot)
        {
            return (tally.total(), false);
        }
        engine.effort += effort::crowd::AMOUNT * tally.amounts().len() as u64;
        let (mut spread, mut is_race) = (Spread::default(), false);
        for (_, amount) in self.others(tally) {
            match self.ledger.right_to_amount(stance, amount) {
                None => spread.add(amount.change),
                Some(right) => is_race |= right == Right::Nearness,
            }
        }
        (spread, is_race)
    }

    /// The numbers in the replay's mask on which others have claims.
    fn marked_fields(&self, engine: &mut Engine<'_>) -> Fields {
        engine.effort += effort::crowd::PASS_NUMBER * self.ledger.amounts.len() as u64;
        let mut fields = Fields::new();
        for (field, tally) in self.ledger.amounts.iter() {
            if tally.is_in(&self.replay.mask) && self.others(tally).next().is_some() {
                fields.push(*field);
            }
        }
        fields
    }

    /// Makes the replay's mask that of the bits that the target reads.
    ///
    /// Claims on those numbers are not taken over. They work toward the same end, or against it, and are no supply.
    fn mark_target(&mut self, engine: &mut Engine<'_>, target: &Target, words: usize) {
        clear_mask(&mut self.replay.make().mask, words);
        Reads(engine, &mut self.replay.mask).target(target);
    }

    fn is_marked(&self, engine: &Engine<'_>, field: FieldId) -> bool {
        let field = engine.expressions.field(field);
        self.replay.mask[field.word()] & field.mask() != 0
    }

    /// Runs the steps with each extent of the claims on `fields` that are not taken over. A goal that is missed counts against the
    /// last step.
    fn first_clash(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        target: &Target,
        fields: &[FieldId],
    ) -> Option<Clash> {
        let mut spreads = SmallVec::<[Spread; 16]>::new();
        for &field in fields {
            let mut spread = Spread::default();
            engine.effort += effort::crowd::TERMS;
            for (place, amount) in self.others_on(field) {
                engine.effort += effort::crowd::AMOUNT;
                if !self.replay.taken.contains(&(field, place)) {
                    spread.add(amount.change);
                }
            }
            spreads.push(spread);
        }
        // If all claims go one way, that extent is the same as all of them.
        let whole = match (spreads.iter().any(|one| one.down < 0), spreads.iter().any(|one| one.up > 0)) {
            (true, true) => Extent::All,
            (true, false) => Extent::Decreases,
            (false, _) => Extent::Increases,
        };
        let extents = [Extent::Decreases, Extent::Increases, Extent::All];
        let trial = &mut self.replay.trial;
        extents.into_iter().take(if whole == Extent::All { 3 } else { 2 }).find_map(|extent| {
            trial.begin(course.projected);
            for (field, spread) in fields.iter().zip(&spreads) {
                spread.apply(extent, engine.expressions.field(*field), &mut trial.state);
            }
            let broken = course.steps.iter().position(|step| {
                engine.effort += effort::crowd::TRY_STEP;
                !trial.attempt_action(engine, *step)
            });
            if let Some(place) = broken {
                return Some(Clash { place, extent });
            }
            let is_missed = extent == whole && engine.finish(target, &trial.state).is_none();
            let place = course.steps.len().checked_sub(1).filter(|_| is_missed)?;
            Some(Clash { place, extent: Extent::All })
        })
    }

    /// Says whether the course works with the claims on numbers, once it has taken over what it needs and may.
    pub(super) fn acquire_amounts(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        target: &Target,
        attempt: &mut Attempt,
    ) -> bool {
        if self.ledger.amounts.is_empty() {
            return true;
        }
        self.replay.taken.clear();
        self.mark_target(engine, target, course.state.len());
        course.steps.iter().for_each(|step| Reads(engine, &mut self.replay.mask).operator(*step));
        engine.effort += effort::crowd::TRY_STEP * course.steps.len() as u64;
        let fields = self.marked_fields(engine);
        if fields.is_empty() {
            return true;
        }
        while let Some(clash) = self.first_clash(engine, course, target, &fields) {
            if !self.take_over_one(engine, course, target, &clash, attempt) {
                return false;
            }
        }
        // A step may read several numbers, of which not all were short.
        for place in (0..self.replay.taken.len()).rev() {
            let claim = self.replay.taken.remove(place);
            if self.first_clash(engine, course, target, &fields).is_some() {
                self.replay.taken.push(claim);
            }
        }
        for (field, place) in &self.replay.taken {
            if let Some(amount) = self.ledger.amounts.get(field).and_then(|tally| tally.amounts().get(*place))
            {
                self.evictions.push(Eviction { slot: amount.holder, step: amount.step, object: None });
            }
        }
        true
    }

    /// Takes over the latest claim that is in a step's way. If it may take none, it changes the attempt instead.
    fn take_over_one(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        target: &Target,
        clash: &Clash,
        attempt: &mut Attempt,
    ) -> bool {
        let step = course.steps[clash.place];
        clear_mask(&mut self.replay.mask, course.state.len());
        Reads(engine, &mut self.replay.mask).operator(step);
        let read = self.marked_fields(engine);
        self.mark_target(engine, target, course.state.len());
        // Only a step that claims a change can take one over.
        let own =
            self.replay.amounts.iter().find(|(.., amount)| !amount.is_running && amount.step == clash.place);
        let stance =
            Stance { arrival: own.map_or(u64::MAX, |(.., amount)| amount.arrival), ..attempt.stance };
        let is_in_the_way = |amount: &Amount| (amount.change > 0) == (clash.extent == Extent::Increases);
        let mut rivals = read
            .iter()
            .filter(|field| !self.is_marked(engine, **field))
            .flat_map(|&field| self.others_on(field).map(move |(place, amount)| ((field, place), amount)))
            .filter(|(claim, amount)| is_in_the_way(amount) && !self.replay.taken.contains(claim))
            .collect::<SmallVec<[_; 16]>>();
        let was_hoped = rivals
            .iter()
            .any(|(_, amount)| self.ledger.right_to_amount(attempt.stance, amount) == Some(Right::Nearness));
        rivals.retain(|(_, amount)| self.ledger.right_to_amount(stance, amount).is_some());
        if let Some((claim, _)) = rivals.into_iter().max_by_key(|(_, amount)| (amount.arrival, amount.step)) {
            self.replay.taken.push(claim);
            return true;
        }
        let is_untried = |field: &FieldId| attempt.extremes.iter().all(|(tried, _)| tried != field);
        if was_hoped {
            attempt.stance.arrival = u64::MAX;
        } else if clash.extent != Extent::All && read.iter().any(is_untried) {
            attempt.extremes.retain(|(field, _)| !read.contains(field));
            attempt.extremes.extend(read.iter().map(|field| (*field, clash.extent == Extent::Increases)));
        } else {
            attempt.closed.push(step);
        }
        false
    }

    pub(super) fn settle_amounts(&self, engine: &mut Engine<'_>, stance: Stance, state: &mut [u64]) {
        for tally in self.ledger.amounts.values() {
            self.spread(engine, stance, tally).0.apply(Extent::All, tally.field, state);
        }
    }

    pub(super) fn hash_amounts(&self, engine: &mut Engine<'_>, state: &[u64], mask: &[u64]) -> u64 {
        engine.effort += effort::crowd::PASS_NUMBER * self.ledger.amounts.len() as u64;
        let mut hash = 0;
        for (id, tally) in self.ledger.amounts.iter().filter(|(_, tally)| tally.is_in(mask)) {
            let (spread, _) = self.spread(engine, Stance::MEEK, tally);
            if spread != Spread::default() {
                let parts = [id.0.into(), tally.field.get(state), spread.down, spread.up];
                hash = parts.into_iter().fold(hash, |hash, part| combine(hash, part as u64));
            }
        }
        hash
    }

    /// Adds to the start of a search the claimed changes that it does not hope to take over.
    pub(super) fn restrict_amounts(
        &mut self,
        engine: &mut Engine<'_>,
        attempt: &mut Attempt,
        target: &Target,
        start: &mut [u64],
    ) {
        if self.ledger.amounts.is_empty() {
            return;
        }
        self.mark_target(engine, target, start.len());
        for (field, tally) in self.ledger.amounts.iter() {
            let stance = if tally.is_in(&self.replay.mask) { Stance::MEEK } else { attempt.stance };
            let (spread, is_race) = self.spread(engine, stance, tally);
            attempt.is_hopeful |= is_race;
            let extent = match attempt.extremes.iter().find(|(other, _)| other == field) {
                Some((_, true)) => Extent::Increases,
                Some((_, false)) => Extent::Decreases,
                None => Extent::All,
            };
            spread.apply(extent, tally.field, start);
        }
    }
}
