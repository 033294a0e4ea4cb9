//! The claims of others, as one member's thought sees them. It changes nothing, so thoughts can be rehearsed side by side.

use super::amounts::{Amount, Extent, Spread};
use super::places::{Access, Hold};
use super::{Eviction, Ledger, Replay, Right};
use crate::agent::{Attempt, Course, Restrictions, Society, Stance, clear_mask};
use crate::effort;
use crate::engine::{Engine, Reads, Target};
use crate::random::combine;
use alloc::{borrow::ToOwned, vec::Vec};
use bitplan_tables::{FieldId, Lists, Literal, Node, OperatorId, TRUE};
use smallvec::SmallVec;

pub(in crate::crowd) struct View<'a> {
    ledger: &'a Ledger,
    /// For each row of the goals, who has that job.
    job_holders: &'a [Option<usize>],
    own_mask: &'a [u64],
    slot: usize,
    replay: &'a mut Replay,
    /// The replay's `later` is the real state.
    is_synced: bool,
    /// Those whose claims on numbers the member's new plan takes over.
    pub evictions: SmallVec<[Eviction; 4]>,
}

/// How an operator stands to one agent.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    is_closed: bool,
    wait: u64,
    /// It is open only if the agent gets there first.
    is_race: bool,
}

/// A step that cannot run once some of the claimed changes have happened.
struct Clash {
    place: usize,
    extent: Extent,
}

impl<'a> View<'a> {
    pub fn new(
        ledger: &'a Ledger,
        job_holders: &'a [Option<usize>],
        own_mask: &'a [u64],
        slot: usize,
        replay: &'a mut Replay,
    ) -> Self {
        Self { ledger, job_holders, own_mask, slot, replay, is_synced: false, evictions: SmallVec::new() }
    }

    pub(super) fn terms(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        stance: Stance,
        operator: OperatorId,
    ) -> Terms {
        let places = engine.tables.claims().places;
        self.terms_of(engine, state, stance, operator, &places)
    }

    /// The same, with the objects that each operator claims.
    fn terms_of(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        mut stance: Stance,
        operator: OperatorId,
        places: &Lists<'_>,
    ) -> Terms {
        let (mut terms, ledger) = (Terms::default(), self.ledger);
        // To be first at a place elsewhere, it must at least make one move.
        let is_elsewhere = |literal: Literal| ledger.is_position(literal) && !literal.holds(state);
        if stance.arrival < ledger.shortest_move && engine.operators.get(operator).pre().any(is_elsewhere) {
            stance.arrival = ledger.shortest_move;
        }
        let has_own = !places.is_empty() && !ledger.is_claimed_for(self.slot, operator);
        for object in has_own.then(|| places.get(operator.0)).into_iter().flatten() {
            engine.effort +=
                effort::crowd::LINE + effort::crowd::LINE_PER_HOLD * ledger.line(object).len() as u64;
            match ledger.access(self.slot, stance, object) {
                Access::Free | Access::TakenOver(Right::Rank) => {}
                Access::TakenOver(Right::Nearness) => terms.is_race = true,
                Access::Wait(wait, first) => {
                    terms.wait = terms.wait.max(wait);
                    terms.is_closed |= first.iter().any(|hold| self.uses_up(engine, state, hold, operator));
                }
                Access::Closed => terms.is_closed = true,
            }
        }
        terms
    }

    /// Whether the holder's shared effects make false a part of the operator's precondition that holds now.
    fn uses_up(&mut self, engine: &mut Engine<'_>, state: &[u64], hold: &Hold, id: OperatorId) -> bool {
        let writes = hold.holder.map_or(&[][..], |holder| &self.ledger.stakes[holder].writes[..hold.writes]);
        if writes.is_empty() || !self.ledger.shared_readers.contains(id.index()) {
            return false;
        }
        let later = &mut self.replay.later;
        if !core::mem::replace(&mut self.is_synced, true) {
            state.clone_into(later);
        }
        writes.iter().for_each(|&(word, mask, bits)| later[word] = later[word] & !mask | bits);
        let (operator, children) = (engine.operators.get(id), engine.expressions.children);
        let (mut literals, condition) = (operator.pre(), operator.condition());
        let node = engine.expressions.node(condition);
        let mut turns_false = |part| !engine.test(part, later) && engine.test(part, state);
        let is_used_up = literals.any(|literal| literal.holds(state) && !literal.holds(later))
            || condition != TRUE
                && if let Node::And(list) = node {
                    children.get(list).any(turns_false)
                } else {
                    turns_false(condition)
                };
        writes.iter().for_each(|&(word, ..)| later[word] = state[word]);
        is_used_up
    }

    /// Each number with the claims of others on it, and their places in its list.
    fn amounts(
        &self,
    ) -> impl Iterator<Item = (FieldId, impl Iterator<Item = (usize, &'a Amount)> + Clone + use<'a>)> + use<'a>
    {
        let (slot, crew) = (self.slot, self.ledger.roster.leader_of(self.slot));
        let is_own = move |one: &Amount| {
            one.holder == slot
                || crew.is_some_and(|(leader, operators)| {
                    one.holder == leader && operators.contains(&one.operator.0)
                })
        };
        let others =
            move |amounts: &'a Vec<Amount>| amounts.iter().enumerate().filter(move |(_, one)| !is_own(one));
        self.ledger.amounts.iter().map(move |(field, amounts)| (*field, others(amounts)))
    }

    fn count_amounts(&self, engine: &mut Engine<'_>) {
        engine.effort += self
            .ledger
            .amounts
            .values()
            .map(|all| effort::crowd::CLAIMED_NUMBER + effort::crowd::AMOUNT * all.len() as u64)
            .sum::<u64>();
    }

    /// Makes the replay's mask that of the bits that the target reads.
    ///
    /// Claims on those numbers are not taken over. They work toward the same end, or against it, and are no supply.
    fn mark_target(&mut self, engine: &mut Engine<'_>, target: &Target, words: usize) {
        clear_mask(&mut self.replay.mask, words);
        Reads(engine, &mut self.replay.mask).target(target);
    }

    fn is_marked(&self, engine: &Engine<'_>, field: FieldId) -> bool {
        let field = engine.expressions.field(field);
        self.replay.mask[field.word()] & field.mask() != 0
    }

    /// Says whether the course can have its places.
    pub(super) fn acquire_places(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        attempt: &mut Attempt,
    ) -> bool {
        self.replay.run(engine, self.ledger, self.own_mask, self.slot, course);
        for place in 0..self.replay.holds.len() {
            let (_, Some(operator), hold @ Hold { is_running: false, .. }) = self.replay.holds[place] else {
                continue;
            };
            let hoped = self.terms(engine, course.state, attempt.stance, operator);
            let actual = self.terms(
                engine,
                course.state,
                Stance { arrival: hold.arrival, ..attempt.stance },
                operator,
            );
            // A lost race costs nothing if a place is free again by the time that it arrives.
            if hoped.is_race && (actual.is_closed || actual.wait > hoped.wait.max(hold.arrival)) {
                attempt.stance.arrival = if attempt.refusals == 0 { hold.arrival } else { u64::MAX };
                return false;
            }
            if actual.is_closed {
                return false;
            }
        }
        true
    }

    /// Runs the steps with each extent of the claims that are not taken over. A goal that is missed counts against the last step.
    fn first_clash(&mut self, engine: &mut Engine<'_>, course: Course<'_>, target: &Target) -> Option<Clash> {
        [Extent::Decreases, Extent::Increases, Extent::All].into_iter().find_map(|extent| {
            self.replay.trial.begin(course.projected);
            self.count_amounts(engine);
            for (field, amounts) in self.amounts() {
                let kept = amounts.filter(|(place, _)| !self.replay.taken.contains(&(field, *place)));
                Spread::of(kept.map(|(_, amount)| amount)).apply(
                    extent,
                    engine.expressions.field(field),
                    &mut self.replay.trial.state,
                );
            }
            let trial = &mut self.replay.trial;
            let broken = course.steps.iter().position(|step| {
                engine.effort += effort::crowd::TRY_STEP;
                !trial.attempt_action(engine, *step)
            });
            let is_missed =
                |_: &usize| extent == Extent::All && engine.finish(target, &trial.state).is_none();
            let place = broken.or_else(|| course.steps.len().checked_sub(1).filter(is_missed))?;
            Some(Clash { place, extent })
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
        self.replay.taken.clear();
        clear_mask(&mut self.replay.mask, course.state.len());
        let mut reads = Reads(engine, &mut self.replay.mask);
        reads.target(target);
        course.steps.iter().for_each(|step| reads.operator(*step));
        engine.effort += effort::crowd::TRY_STEP * course.steps.len() as u64;
        if !self.amounts().any(|(field, mut others)| others.next().is_some() && self.is_marked(engine, field))
        {
            return true;
        }
        while let Some(clash) = self.first_clash(engine, course, target) {
            if !self.take_over_one(engine, course, target, &clash, attempt) {
                return false;
            }
        }
        // A step may read several numbers, of which not all were short.
        for place in (0..self.replay.taken.len()).rev() {
            let claim = self.replay.taken.remove(place);
            if self.first_clash(engine, course, target).is_some() {
                self.replay.taken.push(claim);
            }
        }
        let lost =
            self.replay.taken.iter().filter_map(|(field, place)| self.ledger.amounts.get(field)?.get(*place));
        self.evictions.extend(lost.map(|amount| Eviction {
            slot: amount.holder,
            step: amount.step,
            object: None,
        }));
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
        let read: SmallVec<[FieldId; 8]> = self
            .amounts()
            .filter(|(field, others)| others.clone().next().is_some() && self.is_marked(engine, *field))
            .map(|(field, _)| field)
            .collect();
        self.mark_target(engine, target, course.state.len());
        // Only a step that claims a change can take one over.
        let own =
            self.replay.amounts.iter().find(|(_, amount)| !amount.is_running && amount.step == clash.place);
        let stance = Stance { arrival: own.map_or(u64::MAX, |(_, amount)| amount.arrival), ..attempt.stance };
        let is_in_the_way = |amount: &Amount| (amount.change > 0) == (clash.extent == Extent::Increases);
        let rivals =
            self.amounts().filter(|(field, _)| read.contains(field) && !self.is_marked(engine, *field));
        let mut rivals = rivals
            .flat_map(|(field, others)| others.map(move |(place, amount)| ((field, place), amount)))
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
        self.count_amounts(engine);
        for (field, amounts) in self.amounts() {
            let kept = amounts
                .map(|(_, amount)| amount)
                .filter(|amount| self.ledger.right_to_amount(stance, amount).is_none());
            Spread::of(kept).apply(Extent::All, engine.expressions.field(field), state);
        }
    }

    pub(super) fn hash_amounts(&self, engine: &mut Engine<'_>, state: &[u64], mask: &[u64]) -> u64 {
        self.count_amounts(engine);
        self.amounts().fold(0, |hash, (id, amounts)| {
            let (field, spread) =
                (engine.expressions.field(id), Spread::of(amounts.map(|(_, amount)| amount)));
            let is_relevant = mask[field.word()] & field.mask() != 0 && spread != Spread::default();
            let parts = [id.0.into(), field.get(state), spread.down, spread.up];
            if is_relevant {
                parts.into_iter().fold(hash, |hash, part| combine(hash, part as u64))
            } else {
                hash
            }
        })
    }

    /// Adds to a search what the claims of others close, delay and change.
    pub(super) fn restrict(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        attempt: &mut Attempt,
        target: &Target,
        start: &mut [u64],
        restrictions: &mut Restrictions,
    ) {
        let ledger = self.ledger;
        let places = engine.tables.claims().places;
        let without_places =
            ledger.places.iter().filter(|(_, places)| **places == 0).map(|(object, _)| *object);
        let full = ledger
            .lines
            .iter()
            .filter(|(object, line)| line.len() >= ledger.places(**object))
            .map(|(object, _)| *object);
        engine.effort += effort::crowd::CLAIMED_NUMBER * ledger.lines.len() as u64;
        for object in full.chain(without_places) {
            let users = &ledger.users[ledger.users.partition_point(|(other, _)| *other < object)..];
            let mut common = None;
            for &(_, operator) in users.iter().take_while(|(other, _)| *other == object) {
                // All that need only this object, and nothing that can be used up, have the same terms.
                let is_common = places.get(operator.0).len() == 1
                    && !ledger.shared_readers.contains(operator.index())
                    && !ledger.is_claimed_for(self.slot, operator);
                engine.effort += effort::crowd::CLAIMED_NUMBER;
                let mut terms = || self.terms_of(engine, state, attempt.stance, operator, &places);
                let Terms { is_closed, wait, is_race } =
                    if is_common { *common.get_or_insert_with(terms) } else { terms() };
                attempt.is_hopeful |= is_race && !is_closed;
                // Of two that are as good, it takes the one for which it need not race.
                let wait = wait.max(is_race.into()).min(u32::MAX.into()) as u32;
                if is_closed {
                    restrictions.closed.push(operator);
                } else if wait > 0 {
                    restrictions.waits.push((operator, wait));
                }
            }
        }
        if ledger.amounts.is_empty() {
            return;
        }
        self.mark_target(engine, target, start.len());
        self.count_amounts(engine);
        for (field, amounts) in self.amounts() {
            let stance = if self.is_marked(engine, field) { Stance::MEEK } else { attempt.stance };
            let rights = amounts.map(|(_, amount)| (amount, ledger.right_to_amount(stance, amount)));
            attempt.is_hopeful |= rights.clone().any(|(_, right)| right == Some(Right::Nearness));
            let extent = match attempt.extremes.iter().find(|(other, _)| *other == field) {
                Some((_, true)) => Extent::Increases,
                Some((_, false)) => Extent::Decreases,
                None => Extent::All,
            };
            let kept = rights.filter(|(_, right)| right.is_none()).map(|(amount, _)| amount);
            Spread::of(kept).apply(extent, engine.expressions.field(field), start);
        }
    }
}

impl Society for View<'_> {
    fn closes(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        stance: Stance,
        operator: OperatorId,
    ) -> bool {
        self.ledger.doomed.binary_search(&operator).is_ok()
            || self
                .ledger
                .claims
                .is_some_and(|claims| (claims.terms)(self, engine, state, stance, operator).is_closed)
    }

    fn wait(&mut self, engine: &mut Engine<'_>, state: &[u64], stance: Stance, operator: OperatorId) -> u64 {
        self.ledger.claims.map_or(0, |claims| (claims.terms)(self, engine, state, stance, operator).wait)
    }

    fn settle(&self, engine: &mut Engine<'_>, stance: Stance, state: &mut [u64]) {
        if let Some(claims) = self.ledger.claims {
            (claims.settle)(self, engine, stance, state);
        }
    }

    fn is_claimed(&self, field: FieldId) -> bool {
        self.ledger.amounts.get(&field).is_some()
    }

    fn fingerprint(&self, engine: &mut Engine<'_>, state: &[u64], mask: &[u64]) -> u64 {
        self.ledger.claims.map_or(0, |claims| (claims.fingerprint)(self, engine, state, mask))
    }

    fn prepare(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        attempt: &mut Attempt,
        target: &Target,
        start: &mut [u64],
        restrictions: &mut Restrictions,
    ) {
        attempt.is_hopeful = false;
        restrictions.closed.extend(&self.ledger.doomed);
        if let Some(claims) = self.ledger.claims {
            (claims.prepare)(self, engine, state, attempt, target, start, restrictions);
        }
    }

    fn acquire(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        target: &Target,
        attempt: &mut Attempt,
    ) -> bool {
        course.steps.iter().all(|step| self.ledger.doomed.binary_search(step).is_err())
            && self.ledger.claims.is_none_or(|claims| (claims.acquire)(self, engine, course, target, attempt))
    }

    fn has_claims(&self) -> bool {
        let Ledger { lines, amounts, places, doomed, .. } = self.ledger;
        lines.len() + amounts.len() + places.len() + doomed.len() > 0
    }

    fn wants_hands(&self, operator: OperatorId) -> bool {
        self.ledger.roster.wants_hands(self.slot, operator)
    }

    fn is_taken(&self, job: u32) -> bool {
        self.job_holders[job as usize].is_some_and(|holder| holder != self.slot)
    }

    fn removed(&self) -> &[u32] {
        &self.ledger.removed
    }
}
