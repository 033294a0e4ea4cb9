//! Finds the next method of a task that can start.

use super::{Choice, Context, Decomposition, Event, Held, Position, Stage};
use crate::effort;
use bitplan_tables::{GroundMethod, MethodId, TRUE};
use core::ops::Range;

/// A step of the search looks at no more methods than this, unless it ranks them.
const MOST_AT_ONCE: u32 = 64;

/// The methods that a call has yet to try.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    next: u32,
    end: u32,
    /// The ranked bindings from here on are its own, and come before `next`.
    first_ranked: u32,
    frame: u32,
    trail: u32,
    state: Held,
}

impl Decomposition {
    /// Makes a choice of these methods, which are to run in `frame` after `trail`.
    #[inline(always)]
    pub(super) fn offer(&mut self, methods: Range<u32>, frame: u32, trail: u32, state: Held) {
        self.trail.pin();
        let first_ranked = self.ranked.len() as u32;
        self.choose(Choice::Methods(Options {
            next: methods.start,
            end: methods.end,
            first_ranked,
            frame,
            trail,
            state,
        }));
    }

    #[inline(always)]
    pub(super) fn next_method(&mut self, context: &mut Context<'_, '_>, mut options: Options) -> Stage {
        for _ in 0..MOST_AT_ONCE {
            if self.ranked.len() > options.first_ranked as usize
                && let Some((_, best)) = self.ranked.pop()
            {
                return self.enter(options, best, &context.hierarchy.method(MethodId(best)));
            }
            if options.next >= options.end {
                self.pop_choice();
                // In a shared frame, only the choice that opened it has no event before it.
                if options.trail == super::NONE {
                    self.exhaust(options.frame);
                }
                return self.fail();
            }
            let (id, method) = (options.next, context.hierarchy.method(MethodId(options.next)));
            if method.utility.is_some() {
                options.next = method.bindings_end.min(options.end);
                self.rank(context, id..options.next, options.state);
                break;
            }
            match self.test(context, id, &method, options.state) {
                Ok(()) => return self.enter(Options { next: id + 1, ..options }, id, &method),
                Err(next) => options.next = next,
            }
        }
        self.replace_choice(Choice::Methods(options));
        Stage::Backtrack
    }

    /// If the method cannot start, gives the next that may.
    #[inline(always)]
    fn test(
        &mut self,
        context: &mut Context<'_, '_>,
        id: u32,
        method: &GroundMethod,
        state: Held,
    ) -> Result<(), u32> {
        let state = self.state(state);
        context.engine.effort += effort::decomposition::TEST
            + effort::decomposition::TEST_PER_LITERAL * u64::from(method.needs.end - method.needs.start);
        let mut needs = method.needs.clone().map(|index| context.hierarchy.need(index));
        let next = match needs.find(|(literal, _)| !literal.holds(state)) {
            Some((_, next)) => next,
            None if method.condition == TRUE || context.engine.test(method.condition, state) => return Ok(()),
            None => id + 1,
        };
        if self.reasons.are_wanted {
            self.reasons.rejected(context, id..next);
        }
        Err(next)
    }

    /// Ranks a run of neighbouring methods with their bindings. Of equal utilities, the one that is written first is the better.
    fn rank(&mut self, context: &mut Context<'_, '_>, mut bindings: Range<u32>, state: Held) {
        let first = self.ranked.len();
        while let Some(id) = bindings.next() {
            let method = context.hierarchy.method(MethodId(id));
            self.reasons.ranked(context.engine, method.utility);
            match (self.test(context, id, &method, state), method.utility) {
                // Adding zero makes the two zeros equal.
                (Ok(()), Some(utility)) => {
                    self.ranked.push((context.engine.real(utility, self.state(state)) + 0.0, id))
                }
                (Ok(()), None) => {}
                (Err(next), _) => bindings.start = next,
            }
        }
        self.ranked[first..].sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        self.record.most_ranked = self.record.most_ranked.max(self.ranked.len());
    }

    #[inline(always)]
    fn enter(&mut self, rest: Options, id: u32, method: &GroundMethod) -> Stage {
        if let Some((Choice::Methods(options), _)) = self.choices.last_mut() {
            options.next = rest.next;
        }
        let trail = self.trail.push(rest.trail, Event::Method(MethodId(id)));
        Stage::Run(Position { step: method.first_step, frame: rest.frame, trail }, rest.state)
    }
}
