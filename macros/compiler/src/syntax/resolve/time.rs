//! The clock, and the clauses `takes:`, `by:`, `most:`, `least:` and `crew:`.

use super::Resolver;
use crate::model::{Arithmetic, Assignment, Fact, FactId, Name, Number, Range, Span, Value};
use crate::report::Diagnostic;
use crate::syntax::tree::{self, Expression};

const HOW_TO_DECLARE: &str =
    "write the values that it goes through in one turn, as in `clock minute: 0..1440;`";
/// The largest crew.
const MOST_HANDS: i64 = 1024;

impl Resolver<'_> {
    /// Makes the fact that has just been declared the clock.
    pub(super) fn mark_clock(&mut self, written: &tree::Fact) -> Option<()> {
        let id = FactId::new(self.domain.facts.len() - 1);
        let (Fact { name, parameters, range, .. }, span) =
            (&self.domain.facts[id.index()], written.name.span);
        if let Some(first) = self.domain.clock {
            let help = "keep one, and derive the other from it, as in `derived hour = minute / 60;`";
            let error = Diagnostic::error(span, "a domain has one clock at most", help);
            self.report.push(error.also(self.domain.facts[first.index()].name.span, "the first is here"));
            return None;
        }
        match *range {
            _ if !parameters.is_empty() => {
                self.fail(span, format!("the clock `{name}` cannot have parameters"), HOW_TO_DECLARE)
            }
            Range::Integer { min, max } if min < max => {
                self.domain.clock = Some(id);
                Some(())
            }
            _ => self.fail(
                span,
                format!("the clock `{name}` needs a range of two values or more"),
                HOW_TO_DECLARE,
            ),
        }
    }

    /// The least and the greatest value of the clock, which `clause` needs.
    fn clock_range(&mut self, clause: &str, span: Span) -> Option<(i64, i64)> {
        match self.domain.clock.map(|clock| self.domain.facts[clock.index()].range) {
            Some(Range::Integer { min, max }) => Some((min.into(), max.into())),
            _ if self.declares_clock => None,
            _ => {
                let help = "declare one, as in `clock minute: 0..1440;`";
                self.fail(span, format!("`{clause}:` needs a clock, and this domain has none"), help)
            }
        }
    }

    pub(super) fn takes(&mut self, written: &Expression) -> Option<Number> {
        let takes = self.number(written)?;
        let (min, max) = self.clock_range("takes", written.span)?;
        match takes {
            Number::Integer(time) if !(0..=max - min).contains(&time) => {
                let help = format!(
                    "a plan lasts less than one turn of the clock, so write a time from 0 to {}",
                    max - min
                );
                self.fail(written.span, format!("no action can take {time}"), help)
            }
            takes => Some(takes),
        }
    }

    pub(super) fn deadline(&mut self, written: &Expression) -> Option<Number> {
        let deadline = self.number(written)?;
        let (min, max) = self.clock_range("by", written.span)?;
        match deadline {
            // The end of the turn is its start, as 24:00 is midnight.
            Number::Integer(time) if !(min..=max + 1).contains(&time) => self.fail(
                written.span,
                format!("the clock never shows {time}"),
                format!("write a time from {min} to {max}"),
            ),
            deadline => Some(deadline),
        }
    }

    /// The number to raise: that of `most:`, or the opposite of that of `least:`.
    pub(super) fn objective(&mut self, goal: &tree::Rule) -> Option<Number> {
        let written = goal.most.as_ref().or(goal.least.as_ref())?;
        match self.number(written)? {
            Number::Integer(_) => self.fail(
                written.span,
                "this number is the same after every plan",
                "name one that verbs change, as in `most: gold;`",
            ),
            number if goal.most.is_some() => Some(number),
            number => Some(Number::binary(Arithmetic::Subtract, Number::Integer(0), number)),
        }
    }

    /// Zero for a verb that one does alone.
    pub(super) fn crew(&mut self, written: &Expression) -> Option<u32> {
        match self.integer_constant(written)? {
            1 => Some(0),
            hands @ 2..=MOST_HANDS => Some(hands as u32),
            hands => {
                let help = format!("say how many do it together, from 2 to {MOST_HANDS}, as in `crew: 2;`");
                self.fail(written.span, format!("a crew cannot have {hands} members"), help)
            }
        }
    }

    /// Adds the hidden number that objectives must reach, if there are any. It is at its lowest except within a search.
    pub(super) fn declare_bar(&mut self) {
        if self.domain.goals.iter().any(|goal| goal.objective.is_some()) {
            let (fact, span) = (FactId::new(self.domain.facts.len()), self.domain.name.span);
            let range = Range::Integer { min: i32::MIN, max: i32::MAX };
            self.domain.facts.push(Fact {
                sensed: vec![Vec::new()],
                ..Fact::new(Name::new("#bar", span), Vec::new(), range)
            });
            self.domain.init.push(Assignment {
                fact,
                arguments: Vec::new(),
                value: Value::Integer(i32::MIN),
                span,
            });
            self.domain.bar = Some(fact);
        }
    }
}
