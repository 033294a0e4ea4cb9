//! Prices that the game is asked for only when they matter. A hook may run a pathfinder, and n places have n² paths.
//!
//! A [`Quote`] says what a step costs at least, and asks nothing but lower bounds. [`Engine::try_move`] asks for the true
//! price of a move unless it cannot be an improvement, or is unlikely to be one.

use super::memory::weigh;
use super::{Answers, Engine, clamp_cost};
use crate::effort;
use crate::list::List;
use bitplan_tables::{Interval, Node, NodeId, OperatorId, TRUE};

/// How many detours in a row may fail for each pair of verbs but the first, and for that one at least.
const FEW_DETOURS: u32 = 8;

/// What is known of a price without a question to the game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quote {
    /// The cost is no less, and is just this unless it is pending.
    pub least: u32,
    /// The cost or the guard needs an answer that this search does not have.
    pub is_pending: bool,
    /// A hook's lower bound has had a say.
    pub is_bounded: bool,
    /// A hook that it calls, other than a lower bound.
    hook: Option<u32>,
    /// The call that is the whole cost, if one is.
    only_call: Option<u32>,
}

/// What came of [`Engine::try_move`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tried {
    Costs(u32),
    /// The game does not allow it.
    Closed,
    /// The game has not been asked.
    Skipped,
}

/// A move that a search for the shortest ways has come to.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub operator: OperatorId,
    /// The move that the way to its start ends with.
    pub after: Option<OperatorId>,
    /// It is an improvement if it costs less than this. `None` if no other way to its end is known.
    pub to_beat: Option<u32>,
}

/// What one search has asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Questions {
    /// How many moves [`Engine::try_move`] has asked about.
    moves: u32,
    /// For a verb and the verb after it, how many more detours may be asked about.
    detours: List<([u32; 2], u32)>,
    /// How many detours by one verb have paid.
    shortcuts: u32,
}

weigh!(Questions: detours);

impl Questions {
    pub fn clear(&mut self) {
        self.moves = 0;
        self.shortcuts = 0;
        self.detours.clear();
    }
}

/// Gives bounds on a part of a cost that calls no hook, or is too large to look into.
pub(crate) type Leaf<'l, 'a> = &'l mut dyn FnMut(&mut Engine<'a>, NodeId) -> Interval;

impl<'a> Engine<'a> {
    /// What an operator costs at least in `state`, with its surcharge.
    #[inline]
    pub(crate) fn quote(&mut self, operator: OperatorId, state: &[u64]) -> Quote {
        let price = self.operators.get(operator).price();
        let mut quote = match price.plain_cost() {
            Some(least) => Quote { least, ..Quote::default() },
            None => {
                let (cost, guard) = (price.cost(), price.guard());
                let mut quote = Quote::default();
                self.effort += effort::engine::QUOTE;
                // Most such costs are just what a pathfinder says.
                if let Node::Cost(call) = self.expressions.node(cost)
                    && self.expressions.bounds.is_empty()
                {
                    quote.least = clamp_cost(self.note_call(call, &mut quote).unwrap_or(0).into());
                    quote.only_call = Some(call);
                } else {
                    quote =
                        self.quote_cost(cost, &mut |this, node| Interval::exactly(this.integer(node, state)));
                }
                self.note_guard(guard, &mut quote);
                quote
            }
        };
        quote.least = quote.least.saturating_add(self.surcharge(operator));
        quote
    }

    /// The same for the node of a cost, in any state that `leaf` allows for.
    pub(crate) fn quote_cost(&mut self, cost: NodeId, leaf: Leaf<'_, 'a>) -> Quote {
        let mut quote = Quote::default();
        quote.least = clamp_cost(self.cost_bounds(cost, &mut quote, leaf).low);
        quote
    }

    fn cost_bounds(&mut self, id: NodeId, quote: &mut Quote, leaf: Leaf<'_, 'a>) -> Interval {
        self.effort += effort::engine::NODE;
        match self.expressions.node(id) {
            Node::Integer(value) => Interval::exactly(value),
            Node::Cost(call) => {
                let hook = self.hook_of(call);
                if self.expressions.bounds.iter().any(|bound| bound == hook) {
                    quote.is_bounded = true;
                    return leaf(self, id);
                }
                let answer = self.note_call(call, quote);
                answer.map_or(Interval { low: 0, high: u32::MAX.into() }, |answer| {
                    Interval::exactly(answer.into())
                })
            }
            // As a tree, a large shared node could take far longer than as a graph.
            _ if self.memo_slot(id).is_some() => leaf(self, id),
            Node::Binary(arithmetic, a, b) => {
                let a = self.cost_bounds(a, quote, leaf);
                let b = self.cost_bounds(b, quote, leaf);
                if a.low == a.high && b.low == b.high {
                    Interval::exactly(arithmetic.integer(a.low, b.low))
                } else {
                    a.combine(arithmetic, b)
                }
            }
            Node::Choose(condition, a, b) => match leaf(self, condition) {
                Interval { low: 1.., .. } => self.cost_bounds(a, quote, leaf),
                Interval { high: ..=0, .. } => self.cost_bounds(b, quote, leaf),
                _ => self.cost_bounds(a, quote, leaf).union(self.cost_bounds(b, quote, leaf)),
            },
            // Any node has bounds.
            _ => leaf(self, id),
        }
    }

    /// Only plain calls are put off. A guard may stop before it has asked them all, which only makes a quote too cautious.
    fn note_guard(&mut self, guard: NodeId, quote: &mut Quote) {
        if guard == TRUE {
            return;
        }
        self.effort += effort::engine::NODE;
        match self.expressions.node(guard) {
            Node::Answer(call, _) => _ = self.note_call(call, quote),
            Node::And(list) => {
                self.expressions.children.get(list).for_each(|part| self.note_guard(part, quote))
            }
            _ => {}
        }
    }

    #[inline]
    fn note_call(&self, call: u32, quote: &mut Quote) -> Option<u32> {
        let answer = self.answers.as_ref().and_then(|answers| answers.to_call(call));
        quote.hook = quote.hook.or_else(|| Some(self.hook_of(call)));
        quote.is_pending |= answer.is_none();
        answer
    }

    fn hook_of(&self, call: u32) -> u32 {
        self.expressions.calls.get(call).next().unwrap_or(0)
    }

    /// The price of a move in `state`, if it is known or worth asking for.
    ///
    /// It is not if its quote is no improvement, or if the search has had its [`most_moves`](Self::most_moves). And a
    /// pathfinder gives the shortest way, so to go from a to c by way of b is no better than to go straight. Not every hook is
    /// a pathfinder, so such detours are asked about until a row of them has failed, and each that pays earns another row.
    pub(crate) fn try_move(&mut self, step: Move, state: &[u64]) -> Tried {
        let quote = self.quote(step.operator, state);
        let mut detour = None;
        if quote.is_pending {
            let asked = self.answers.as_ref().map_or(0, |answers| answers.questions.moves);
            if asked >= self.most_moves || step.to_beat.is_some_and(|cost| quote.least >= cost) {
                return Tried::Skipped;
            }
            detour = self.detour_of(step, quote, state);
            if let Some(Answers { questions, .. }) = self.answers.as_deref_mut() {
                if let Some(index) = detour {
                    let Some(left) = questions.detours[index].1.checked_sub(1) else { return Tried::Skipped };
                    questions.detours[index].1 = left;
                }
                questions.moves += 1;
            }
        }
        if !self.is_open(step.operator, state) {
            return Tried::Closed;
        }
        let cost = match quote.only_call {
            _ if !quote.is_pending => quote.least,
            Some(call) => {
                let answer = self.ask(call, |game, hook, arguments| game.cost(hook, arguments));
                clamp_cost(answer.into()).saturating_add(self.surcharge(step.operator))
            }
            None => self.cost_once_begun(step.operator, state),
        };
        // A small gain may be no more than rounding.
        let pays = step.to_beat.is_some_and(|other| u64::from(cost) + u64::from(cost / 8) + 1 < other.into());
        if let Some(index) = detour.filter(|_| pays) {
            let row = self.row_of_detours();
            if let Some(answers) = &mut self.answers {
                let ([first, second], left) = &mut answers.questions.detours[index];
                *left = left.saturating_add(row);
                answers.questions.shortcuts += u32::from(first == second);
            }
        }
        Tried::Costs(cost)
    }

    /// Its place among the kinds of detour, if a move is a second way to its end and follows one with the same hook.
    fn detour_of(&mut self, step: Move, quote: Quote, state: &[u64]) -> Option<usize> {
        let after = step.after.filter(|_| step.to_beat.is_some() && self.limits_detours())?;
        if self.quote(after, state).hook != quote.hook {
            return None;
        }
        self.effort += effort::engine::DETOUR;
        let verbs = [after, step.operator].map(|operator| self.operators.rows.get(operator.0).0);
        let detours = &self.answers.as_ref()?.questions.detours;
        if let Some(index) = detours.iter().position(|(other, _)| *other == verbs) {
            return Some(index);
        }
        let left = if detours.is_empty() { self.row_of_detours() } else { FEW_DETOURS };
        let detours = &mut self.answers.as_mut()?.questions.detours;
        detours.push((verbs, left));
        Some(detours.len() - 1)
    }

    /// Whether [`Move::after`] matters. It does not once many detours have paid, as they do on a map of roads.
    #[inline]
    pub(crate) fn limits_detours(&self) -> bool {
        self.answers.as_ref().is_some_and(|answers| answers.questions.shortcuts < FEW_DETOURS)
    }

    fn row_of_detours(&mut self) -> u32 {
        if self.spots == 0 {
            self.spots = self.tables.routes().spots.len().max(FEW_DETOURS);
        }
        self.spots
    }

    /// Whether this search has asked about some move.
    pub(crate) fn has_asked_about_moves(&self) -> bool {
        self.answers.as_ref().is_some_and(|answers| answers.questions.moves > 0)
    }
}
