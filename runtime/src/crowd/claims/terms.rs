//! What the lines at objects mean for one member's plan: which steps are closed, must wait, or are a race.

use super::places::{Access, Hold, Line};
use super::users::User;
use super::{Right, View};
use crate::agent::{Attempt, Course, Restrictions, Stance};
use crate::effort;
use crate::engine::Engine;
use alloc::borrow::ToOwned;
use bitplan_tables::{Node, OperatorId, TRUE};

/// How an operator stands to one agent.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    pub is_closed: bool,
    pub wait: u64,
    /// It is open only if the agent gets there first.
    is_race: bool,
}

/// One line, with the access that was worked out last and the arrival that this was for. Its operators mostly agree in that.
struct CachedLine<'a> {
    line: Line<'a>,
    latest: Option<(u64, Access<'a>)>,
}

impl<'a> View<'a> {
    pub(super) fn terms(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        stance: Stance,
        operator: OperatorId,
    ) -> Terms {
        let (mut terms, places) = (Terms::default(), engine.tables.claims().places);
        engine.effort += effort::crowd::TERMS;
        if places.is_empty() || self.ledger.is_claimed_for(self.slot, operator) {
            return terms;
        }
        for object in places.get(operator.0) {
            let access = self.access(engine, stance, self.ledger.line_at(object));
            self.add_access(engine, state, operator, access, &mut terms);
        }
        terms
    }

    fn access(&self, engine: &mut Engine<'_>, stance: Stance, line: Line<'a>) -> Access<'a> {
        engine.effort += effort::crowd::LINE + effort::crowd::LINE_PER_HOLD * line.holds.len() as u64;
        self.ledger.access(self.slot, stance, line)
    }

    #[inline]
    fn add_access(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        operator: OperatorId,
        access: Access<'a>,
        terms: &mut Terms,
    ) {
        match access {
            Access::Free | Access::TakenOver(Right::Rank) => {}
            Access::TakenOver(Right::Nearness) => terms.is_race = true,
            Access::Wait(wait, first) => {
                terms.wait = terms.wait.max(wait);
                terms.is_closed |= self.ledger.users.reads_shared(operator)
                    && first.iter().any(|hold| self.uses_up(engine, state, hold, operator));
            }
            Access::Closed => terms.is_closed = true,
        }
    }

    /// The terms that a search counts on, before it knows when the step comes.
    fn expected_terms(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        stance: Stance,
        user: &User,
        cached: &mut CachedLine<'a>,
    ) -> Terms {
        let users = &self.ledger.users;
        let mut terms_at = |arrival: u64| {
            let stance = Stance { arrival, ..stance };
            if !user.has_one_object || self.ledger.is_claimed_for(self.slot, user.operator) {
                return self.terms(engine, state, stance, user.operator);
            }
            let access = match cached.latest {
                Some((known, access)) if known == arrival => access,
                _ => self.access(engine, stance, cached.line),
            };
            cached.latest = Some((arrival, access));
            let mut terms = Terms::default();
            self.add_access(engine, state, user.operator, access, &mut terms);
            terms
        };
        // One who must first gather for the step seldom wins a race, and each lost one costs another search.
        if users.lacks_supplies(user, state) {
            let terms = terms_at(u64::MAX);
            if !terms.is_closed {
                return terms;
            }
        }
        terms_at(stance.arrival.max(users.least_arrival(user, state)))
    }

    /// Whether the holder's shared effects make false a part of the operator's precondition that holds now.
    fn uses_up(&mut self, engine: &mut Engine<'_>, state: &[u64], hold: &Hold, id: OperatorId) -> bool {
        let writes = hold.holder.map_or(&[][..], |holder| &self.ledger.stakes[holder].writes[..hold.writes]);
        if writes.is_empty() {
            return false;
        }
        let later = &mut self.replay.make().later;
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

    /// Adds to a search what the lines close and delay.
    pub(super) fn restrict_places(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        attempt: &mut Attempt,
        restrictions: &mut Restrictions,
    ) {
        let ledger = self.ledger;
        engine.effort += effort::crowd::PASS_LINE * ledger.lines.len() as u64;
        for (object, line) in ledger.full_lines() {
            let cached = &mut CachedLine { line, latest: None };
            for user in ledger.users.of(object) {
                engine.effort += effort::crowd::USER;
                let Terms { is_closed, wait, is_race } =
                    self.expected_terms(engine, state, attempt.stance, user, cached);
                attempt.is_hopeful |= is_race && !is_closed;
                // Of two that are as good, it takes the one for which it need not race.
                let wait = wait.max(is_race.into()).min(u32::MAX.into()) as u32;
                if is_closed {
                    restrictions.closed.push(user.operator);
                } else if wait > 0 {
                    restrictions.waits.push((user.operator, wait));
                }
            }
        }
    }

    /// Says whether the course can have its places.
    pub(super) fn acquire_places(
        &mut self,
        engine: &mut Engine<'_>,
        course: Course<'_>,
        attempt: &mut Attempt,
    ) -> bool {
        let ledger = self.ledger;
        self.replay.make().run(engine, ledger, self.own_mask, self.slot, course);
        for place in 0..self.replay.holds.len() {
            let (object, Some(operator), hold @ Hold { is_running: false, .. }) = self.replay.holds[place]
            else {
                continue;
            };
            let cached = &mut CachedLine { line: ledger.line_at(object), latest: None };
            let user = ledger.users.of(object).find(|user| user.operator == operator);
            let hoped = user.map_or_else(Terms::default, |user| {
                self.expected_terms(engine, course.state, attempt.stance, user, cached)
            });
            let stance = Stance { arrival: hold.arrival, ..attempt.stance };
            let actual = self.terms(engine, course.state, stance, operator);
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
}
