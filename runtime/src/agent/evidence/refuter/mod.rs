//! Proves without a search that a goal is out of reach, by a set of conditions that can never become true.
//!
//! The set is closed: each condition is false now, and every action that could make it true needs another of the set.
//! So none can be the first to become true. For a wall, the set may be `built(wall)` and `stone >= 1`: `build` needs stone,
//! and the only actions that change `stone` lower it.
//!
//! It is found depth first. A condition is taken to be in the set while its actions are looked at, and if one of those can
//! run, all that was concluded since is taken back. The argument holds for any state in which the set is false.

mod counts;
mod pairs;
#[cfg(test)]
mod tests;

use super::Evidence;
use crate::agent::clear_mask;
use crate::effort;
use crate::engine::{Engine, Reads, Target};
use crate::sort::sort_and_dedup;
use alloc::vec::Vec;
use bitplan_tables::model::{Arithmetic, Comparison};
use bitplan_tables::{
    Column, Effect, Expressions, FALSE, Field, FieldId, Indexes, Input, Literal, Node, NodeId, OperatorId,
    TRUE,
};

/// A longer chain of conditions, or of arithmetic, is not followed.
const MOST_DEPTH: u32 = 48;
const MOST_ARITHMETIC_DEPTH: u32 = 6;
/// About how many instructions one goal may take.
const MOST_EFFORT: u64 = 500_000;
/// The most for one goal in haste.
const HASTY_EFFORT: u64 = 20_000;

/// Whether a character may use an operator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Closure {
    Open,
    Forbidden,
    /// For now: by a ban or a claim.
    Closed,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mark {
    #[default]
    Unknown,
    Never,
    Possible,
}

/// A part of the argument.
#[derive(Clone, Copy)]
enum Premise {
    Literal(Literal),
    Condition(NodeId),
    /// A number that has been counted on to be as it is.
    Amount(Field),
    /// The same for one bit.
    Bit(Literal),
    Forbidden(OperatorId),
    Closed(OperatorId),
}

/// Which ways a number can move, or must.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Trend {
    up: bool,
    down: bool,
}

#[derive(Default)]
pub(crate) struct Refuter {
    /// For each literal and for each node, in turn.
    marks: Vec<Mark>,
    marked: Vec<usize>,
    premises: Vec<Premise>,
    /// The inputs of the conditions that are being looked at.
    inputs: Vec<Input>,
    mask: Vec<u64>,
    bill: counts::Bill,
    /// It gives up soon, and counts no supplies.
    pub is_hasty: bool,
    pub counting: Option<&'static Counting>,
}

/// The way into the arguments about numbers. Only a domain that has some names it, so other games do not link it.
pub(crate) struct Counting {
    never_moves: fn(&mut Refuter, &mut Case<'_, '_>, NodeId, FieldId) -> bool,
    falls_short: fn(&mut Refuter, &mut Case<'_, '_>, NodeId) -> bool,
}

impl Counting {
    pub const LINKED: Self = Self { never_moves: Refuter::never_moves, falls_short: Refuter::falls_short };
}

/// What is to be refuted in which state.
struct Case<'c, 'e> {
    engine: &'c mut Engine<'e>,
    indexes: Indexes<'e>,
    /// The bits that say where the character is.
    position: Column<'e>,
    state: &'c [u64],
    closure: &'c mut dyn FnMut(&mut Engine<'_>, OperatorId) -> Closure,
    /// The goal is a declared one, so the relaxed task for those serves.
    is_declared: bool,
    depth: u32,
    end: u64,
}

impl Case<'_, '_> {
    /// Whether an open operator needs nothing but literals that hold.
    fn can_run_now(&mut self, id: OperatorId) -> bool {
        self.engine.effort += effort::evidence::GLANCE_AT_OPERATOR;
        let operator = self.engine.operators.get(id);
        operator.pre().all(|literal| literal.holds(self.state))
            && operator.condition() == TRUE
            && (self.closure)(self.engine, id) == Closure::Open
    }
}

impl Premise {
    fn place(self) -> Option<usize> {
        match self {
            Self::Literal(literal) => Some(2 * literal.0 as usize),
            Self::Condition(node) => Some(2 * node as usize + 1),
            Self::Amount(_) | Self::Bit(_) | Self::Forbidden(_) | Self::Closed(_) => None,
        }
    }
}

impl Refuter {
    /// Forgets its argument. Until the next call, the state and the closed operators must stay the same.
    pub fn begin(&mut self) {
        for place in self.marked.drain(..) {
            self.marks[place] = Mark::Unknown;
        }
        self.premises.clear();
        self.inputs.clear();
    }

    /// Says whether it can show that the target never holds. If so, that is added to its argument.
    pub fn refutes(
        &mut self,
        engine: &mut Engine<'_>,
        state: &[u64],
        target: &Target,
        closure: &mut dyn FnMut(&mut Engine<'_>, OperatorId) -> Closure,
    ) -> bool {
        let (indexes, position) = (engine.tables.indexes(), engine.tables.routes().position);
        let end = engine.effort + if self.is_hasty { HASTY_EFFORT } else { MOST_EFFORT };
        let (case, before) = (
            &mut Case {
                engine,
                indexes,
                position,
                state,
                closure,
                is_declared: target.row.is_some(),
                depth: 0,
                end,
            },
            self.premises.len(),
        );
        let is_refuted = target.literals.iter().any(|literal| self.never_literal(case, *literal))
            || target.tests.is_empty() && self.never(case, target.condition);
        if !is_refuted {
            self.take_back(before);
        }
        is_refuted
    }

    /// Writes its argument down.
    pub fn conclude(&mut self, engine: &mut Engine<'_>, state: &[u64], evidence: &mut Evidence) {
        evidence.clear();
        clear_mask(&mut self.mask, state.len());
        for premise in &self.premises {
            match *premise {
                Premise::Literal(literal) | Premise::Bit(literal) => {
                    self.mask[literal.word()] |= literal.mask()
                }
                Premise::Amount(field) => self.mask[field.word()] |= field.mask(),
                Premise::Condition(node) => evidence.conditions.push(node),
                Premise::Forbidden(operator) => evidence.verbs.push(engine.operators.rows.get(operator.0).0),
                Premise::Closed(operator) => evidence.closed.push(operator),
            }
        }
        evidence.watch.set(&self.mask, state);
        clear_mask(&mut self.mask, state.len());
        evidence.conditions.iter().for_each(|node| Reads(engine, &mut self.mask).node(*node));
        evidence.inputs.set(&self.mask, state);
        sort_and_dedup(&mut evidence.verbs);
        sort_and_dedup(&mut evidence.closed);
        engine.effort += effort::evidence::REFUTE_CONDITION * self.premises.len() as u64
            + effort::evidence::CONCLUDE_PER_WORD * state.len() as u64;
    }

    fn mark_of(&self, premise: Premise) -> Mark {
        premise.place().and_then(|place| self.marks.get(place)).copied().unwrap_or_default()
    }

    fn set_mark(&mut self, premise: Premise, mark: Mark) {
        if let Some(place) = premise.place() {
            self.marks.resize(self.marks.len().max(place + 1), Mark::Unknown);
            self.marks[place] = mark;
            self.marked.push(place);
        }
    }

    fn take_back(&mut self, length: usize) {
        for place in self.premises.drain(length..).filter_map(Premise::place) {
            self.marks[place] = Mark::Unknown;
        }
    }

    /// Takes a condition that is false now to be in the set, and keeps it there if `stays_false` agrees.
    fn suppose(
        &mut self,
        case: &mut Case<'_, '_>,
        premise: Premise,
        stays_false: &mut dyn FnMut(&mut Self, &mut Case<'_, '_>) -> bool,
    ) -> bool {
        case.engine.effort += effort::evidence::REFUTE_CONDITION;
        match self.mark_of(premise) {
            Mark::Unknown if case.depth < MOST_DEPTH && case.engine.effort < case.end => {}
            mark => return mark == Mark::Never,
        }
        let before = self.premises.len();
        self.premises.push(premise);
        self.set_mark(premise, Mark::Never);
        case.depth += 1;
        let is_never = stays_false(self, case);
        case.depth -= 1;
        if !is_never {
            self.take_back(before);
            self.set_mark(premise, Mark::Possible);
        }
        is_never
    }

    fn never_literal(&mut self, case: &mut Case<'_, '_>, literal: Literal) -> bool {
        !literal.holds(case.state)
            && self.suppose(case, Premise::Literal(literal), &mut |this, case| {
                let mut writers = case.indexes.writers.get(case.indexes.list_of_literal(literal));
                // Without this look, a place would be tried from every other place before the one where the character is.
                !writers.clone().any(|operator| case.can_run_now(OperatorId(operator)))
                    && writers.all(|operator| this.never_runs(case, OperatorId(operator)))
            })
    }

    fn never_runs(&mut self, case: &mut Case<'_, '_>, id: OperatorId) -> bool {
        case.engine.effort += effort::evidence::REFUTE_OPERATOR;
        let operator = case.engine.operators.get(id);
        let (mut literals, condition) = (operator.pre(), operator.condition());
        if literals.clone().any(|literal| self.mark_of(Premise::Literal(literal)) == Mark::Never) {
            return true;
        }
        let closure = self.closure_of(case, id);
        // The shortest argument is a false literal that nothing writes.
        let is_unwritten = |literal: &Literal| {
            !literal.holds(case.state)
                && case.indexes.writers.get(case.indexes.list_of_literal(*literal)).len() == 0
        };
        let unwritten = literals.clone().find(is_unwritten);
        closure != Closure::Open
            || case.engine.effort < case.end
                && (unwritten.is_some_and(|literal| self.never_literal(case, literal))
                    || self.never(case, condition)
                    || literals.any(|literal| self.never_literal(case, literal))
                    // Only for a goal's last step, since there are many pairs.
                    || case.depth == 1 && self.needs_too_much_at_once(case, id))
    }

    /// Whether the character may use an operator. If not, that is added to the argument.
    fn closure_of(&mut self, case: &mut Case<'_, '_>, id: OperatorId) -> Closure {
        let closure = (case.closure)(case.engine, id);
        match closure {
            Closure::Forbidden => self.premises.push(Premise::Forbidden(id)),
            Closure::Closed => self.premises.push(Premise::Closed(id)),
            Closure::Open => {}
        }
        closure
    }

    fn never(&mut self, case: &mut Case<'_, '_>, id: NodeId) -> bool {
        if id == TRUE || id == FALSE || case.engine.effort >= case.end {
            return id == FALSE;
        }
        case.engine.effort += effort::evidence::REFUTE_CONDITION / 2;
        let children = case.engine.expressions.children;
        match case.engine.expressions.node(id) {
            Node::Literal(literal) => self.never_literal(case, literal),
            Node::And(list) => children.get(list).any(|part| self.never(case, part)),
            Node::Or(list) => children.get(list).all(|part| self.never(case, part)),
            Node::Same(pairing, true) => {
                // The values that the two have now are the likeliest to be matched, so those are tried first.
                let state = case.state;
                let present =
                    pairing.literals(true).filter(|pair| pair.iter().any(|literal| literal.holds(state)));
                case.engine.effort += effort::evidence::REFUTE_PAIR * u64::from(pairing.count);
                present
                    .chain(pairing.literals(true))
                    .all(|pair| pair.into_iter().any(|literal| self.never_literal(case, literal)))
            }
            Node::Same(pairing, false) => pairing
                .literals(false)
                .any(|pair| pair.into_iter().all(|literal| self.never_literal(case, literal))),
            _ => self.suppose(case, Premise::Condition(id), &mut |this, case| {
                let before = this.premises.len();
                this.is_frozen(case, id) || {
                    this.take_back(before);
                    !this.is_hasty
                        && case.engine.effort < case.end
                        && this.counting.is_some_and(|counting| (counting.falls_short)(this, case, id))
                }
            }),
        }
    }

    /// Whether a condition is false, asks no hook, and reads nothing that can move its way.
    fn is_frozen(&mut self, case: &mut Case<'_, '_>, id: NodeId) -> bool {
        let first = self.inputs.len();
        case.engine.reads(id, &mut |_, input| self.inputs.push(input));
        let is_frozen = !self.inputs[first..].contains(&Input::Hook)
            && !case.engine.test(id, case.state)
            && (first..self.inputs.len()).all(|place| match self.inputs[place] {
                Input::Literal(literal) if literal.holds(case.state) => {
                    self.never_literal(case, literal.negated())
                }
                Input::Literal(literal) => self.never_literal(case, literal),
                Input::Field(field) => {
                    self.counting.is_some_and(|counting| (counting.never_moves)(self, case, id, field))
                }
                Input::Hook => false,
            });
        self.inputs.truncate(first);
        is_frozen
    }

    /// Whether a field never moves in a way that helps a condition.
    fn never_moves(&mut self, case: &mut Case<'_, '_>, condition: NodeId, field: FieldId) -> bool {
        let wanted = Trend::that_helps(&case.engine.expressions, condition, field);
        let is_only_used_up = case.indexes.portions.get(field.0) > 0;
        if is_only_used_up && !wanted.down {
            return true;
        }
        // Thousands of actions may spend what a few make.
        if !wanted.down
            && let Some(mut producers) = counts::producers(case, field)
        {
            return producers.all(|operator| self.never_helps(case, operator, field, wanted));
        }
        let mut writers = case.indexes.writers.get(case.indexes.list_of_field(field));
        writers.all(|operator| self.never_helps(case, OperatorId(operator), field, wanted))
    }

    fn never_helps(
        &mut self,
        case: &mut Case<'_, '_>,
        operator: OperatorId,
        field: FieldId,
        wanted: Trend,
    ) -> bool {
        case.engine.effort += effort::evidence::REFUTE_WRITER;
        let may_help = case.engine.operators.get(operator).effects().any(|effect| match effect {
            Effect::Store(stored, value) if stored == field => {
                let change = Trend::of_change(&case.engine.expressions, value, field, 0);
                change.up && wanted.up || change.down && wanted.down
            }
            Effect::Store(..) | Effect::Clear(..) | Effect::Set(..) => false,
        });
        case.engine.effort < case.end && (!may_help || self.never_runs(case, operator))
    }
}

impl Trend {
    const BOTH: Self = Self { up: true, down: true };

    fn of_sign(number: i64) -> Self {
        Self { up: number > 0, down: number < 0 }
    }

    fn reversed(self) -> Self {
        Self { up: self.down, down: self.up }
    }

    fn or(self, other: Self) -> Self {
        Self { up: self.up || other.up, down: self.down || other.down }
    }

    /// The moves of a field that can make a condition true.
    fn that_helps(expressions: &Expressions<'_>, condition: NodeId, field: FieldId) -> Self {
        let Node::Compare(comparison, a, b) = expressions.node(condition) else { return Self::BOTH };
        let difference =
            Self::with(expressions, a, field, 0).or(Self::with(expressions, b, field, 0).reversed());
        match comparison {
            Comparison::AtLeast | Comparison::Greater => difference,
            Comparison::AtMost | Comparison::Less => difference.reversed(),
            Comparison::Equal | Comparison::Unequal => Self::BOTH,
        }
    }

    /// How a number can move as the field rises.
    fn with(expressions: &Expressions<'_>, number: NodeId, field: FieldId, depth: u32) -> Self {
        let part = |node| Self::with(expressions, node, field, depth + 1);
        match expressions.node(number) {
            Node::Integer(_) => Self::default(),
            Node::Field(other) => Self { up: other == field, down: false },
            _ if depth == MOST_ARITHMETIC_DEPTH => Self::BOTH,
            Node::Binary(Arithmetic::Add | Arithmetic::Min | Arithmetic::Max, a, b) => part(a).or(part(b)),
            Node::Binary(Arithmetic::Subtract, a, b) => part(a).or(part(b).reversed()),
            _ => Self::BOTH,
        }
    }

    /// How a field can move when it is given this value.
    fn of_change(expressions: &Expressions<'_>, value: NodeId, field: FieldId, depth: u32) -> Self {
        let part = |node| Self::of_change(expressions, node, field, depth + 1);
        let range = expressions.field(field);
        match expressions.node(value) {
            Node::Field(other) if other == field => Self::default(),
            Node::Integer(number) => Self { up: number > range.min.into(), down: number < range.max.into() },
            _ if depth == MOST_ARITHMETIC_DEPTH => Self::BOTH,
            Node::Binary(Arithmetic::Min | Arithmetic::Max, a, b) | Node::Choose(_, a, b) => {
                part(a).or(part(b))
            }
            Node::Binary(arithmetic, a, b) => match (arithmetic, expressions.node(a), expressions.node(b)) {
                (Arithmetic::Add, _, Node::Integer(step)) => part(a).or(Self::of_sign(step)),
                (Arithmetic::Add, Node::Integer(step), _) => part(b).or(Self::of_sign(step)),
                (Arithmetic::Subtract, _, Node::Integer(step)) => part(a).or(Self::of_sign(step).reversed()),
                _ => Self::BOTH,
            },
            _ => Self::BOTH,
        }
    }
}
