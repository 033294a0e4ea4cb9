//! Orders steps so that each finds numbers that serve it.
//!
//! Steps that add to a field commute. One is left unordered with a reader if the reader's claims hold
//! whether or not the addition has happened. That widens the span of values that the reader may find.

use super::precedence::{Precedence, Supply};
use super::trace::{Claim, Reading, Store, Trace};
use crate::engine::Engine;
use alloc::vec::Vec;
use bitplan_tables::model::{Arithmetic, Comparison};
use bitplan_tables::{FieldId, Input, Interval, Node, NodeId};

pub(super) fn protect(
    engine: &mut Engine<'_>,
    trace: &Trace,
    spans: &mut Vec<Interval>,
    precedence: &mut Precedence,
) {
    for of_step in trace.readings.chunk_by(|a, b| a.step == b.step) {
        let (state, expressions) = (trace.state(of_step[0].step), engine.expressions);
        let fields = expressions.field_ids().map(|field| expressions.field(field));
        spans.clear();
        spans.extend(fields.map(|field| Interval::exactly(field.get(state))));
        for readings in of_step.chunk_by(|a, b| a.field == b.field) {
            let Reading { step, field, .. } = readings[0];
            let stores = &trace.stores[trace.stores.partition_point(|store| store.field < field)..];
            let stores = &stores[..stores.partition_point(|store| store.field == field)];
            Reader { engine, state, spans, precedence, readings, step, field }.protect(stores);
        }
    }
}

/// One step, and its claims on one field.
struct Reader<'a, 'e> {
    engine: &'a mut Engine<'e>,
    state: &'a [u64],
    spans: &'a mut [Interval],
    precedence: &'a mut Precedence,
    readings: &'a [Reading],
    step: usize,
    field: FieldId,
}

impl Reader<'_, '_> {
    fn protect(&mut self, stores: &[Store]) {
        let reader = self.step;
        let base = stores.iter().rfind(|store| store.step < reader && store.shift.is_none());
        let base = base.map(|store| store.step);
        for &Store { step, shift, .. } in stores.iter().rev() {
            match base {
                _ if step == reader => {}
                _ if step > reader => self.keep_out(shift, reader, step),
                Some(base) if step < base => self.keep_out(shift, step, base),
                _ => self.keep_in(shift, step, base),
            }
        }
    }

    /// For a store that the reader does not see in the plan.
    fn keep_out(&mut self, shift: Option<i64>, earlier: usize, later: usize) {
        if !self.precedence.has(earlier, later) && !shift.is_some_and(|shift| self.widen(shift)) {
            self.precedence.add(earlier, later);
        }
    }

    /// For a store that it does see. `base` is the last step that set the field outright.
    fn keep_in(&mut self, shift: Option<i64>, writer: usize, base: Option<usize>) {
        let span = self.spans[self.field.index()];
        if !shift.is_some_and(|shift| self.widen(-shift)) {
            self.precedence.link(writer, Supply::Field(self.field), self.step);
            base.filter(|base| *base < writer).into_iter().for_each(|base| self.precedence.add(base, writer));
        } else if self.precedence.has(writer, self.step)
            && base.is_none_or(|base| self.precedence.has(base, writer))
        {
            // It is seen anyway, so the slack can serve another store.
            self.spans[self.field.index()] = span;
        }
    }

    /// Lets the field be off by `amount` as well, if the claims allow it.
    fn widen(&mut self, amount: i64) -> bool {
        let (field, span) = (self.field, self.spans[self.field.index()]);
        self.spans[field.index()] =
            Interval { low: span.low + amount.min(0), high: span.high + amount.max(0) };
        let mut spans = Spans { engine: self.engine, state: self.state, fields: self.spans };
        let allowed = self.readings.iter().all(|reading| spans.secure(reading.claim, field));
        if !allowed {
            self.spans[field.index()] = span;
        }
        allowed
    }
}

/// Evaluates numbers when each field may lie anywhere in a span. Bits and hooks are as in `state`.
pub(super) struct Spans<'a, 'e> {
    pub engine: &'a mut Engine<'e>,
    pub state: &'a [u64],
    /// A field that is not listed has its value in `state`.
    pub fields: &'a [Interval],
}

impl Spans<'_, '_> {
    fn secure(&mut self, claim: Claim, field: FieldId) -> bool {
        match claim {
            Claim::Compare(comparison, a, b) => self.always(comparison, a, b),
            Claim::Bound(comparison, value) => {
                self.fields[field.index()].decides(comparison, Interval::exactly(value)) == Some(true)
            }
            Claim::Exact(number) => self.exact(number).is_some(),
            Claim::Shift(number, field, shift) => self.shift(number, field) == Some(shift),
        }
    }

    fn always(&mut self, comparison: Comparison, a: NodeId, b: NodeId) -> bool {
        self.span(a).decides(comparison, self.span(b)) == Some(true)
    }

    fn chosen(&mut self, condition: NodeId, a: NodeId, b: NodeId) -> NodeId {
        if self.engine.test(condition, self.state) { a } else { b }
    }

    fn span(&mut self, number: NodeId) -> Interval {
        self.engine.interval(number, self.state, &|input| match input {
            Input::Field(field) => self.fields.get(field.index()).copied(),
            Input::Literal(_) | Input::Hook => None,
        })
    }

    fn exact(&mut self, number: NodeId) -> Option<i64> {
        let span = self.span(number);
        (span.low == span.high).then_some(span.low)
    }

    /// How far the number lies above the field, if that is the same throughout the spans.
    pub fn shift(&mut self, number: NodeId, field: FieldId) -> Option<i64> {
        let shift = match self.engine.expressions.node(number) {
            Node::Field(read) => (read == field).then_some(0),
            Node::Binary(Arithmetic::Subtract, a, b) => self.shift(a, field)?.checked_sub(self.exact(b)?),
            Node::Binary(arithmetic, a, b) => self
                .shift_of_first(arithmetic, a, b, field)
                .or_else(|| self.shift_of_first(arithmetic, b, a, field)),
            Node::Choose(condition, a, b) => {
                let chosen = self.chosen(condition, a, b);
                self.shift(chosen, field)
            }
            // No shift is always a safe answer.
            _ => None,
        };
        // Larger sums might saturate, and then they do not commute.
        shift.filter(|shift| shift.unsigned_abs() <= u32::MAX.into())
    }

    fn shift_of_first(
        &mut self,
        arithmetic: Arithmetic,
        a: NodeId,
        b: NodeId,
        field: FieldId,
    ) -> Option<i64> {
        match arithmetic {
            Arithmetic::Add => self.shift(a, field)?.checked_add(self.exact(b)?),
            Arithmetic::Min if self.always(Comparison::AtMost, a, b) => self.shift(a, field),
            Arithmetic::Max if self.always(Comparison::AtLeast, a, b) => self.shift(a, field),
            _ => None,
        }
    }
}
