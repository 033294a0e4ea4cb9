//! Numbers as they are written. In a PDDL domain `/` is exact, and `1.5` is read as `(/ 3 2)`.

use super::forms::{Form, Items};
use super::ratio::Ratio;
use super::reader::Reader;
use crate::model::{Arithmetic, Atom, FactId, Number, Range};

pub const TOTAL_COST: &str = "total-cost";

impl<'a> Reader<'a> {
    /// Whether one side of an `=` is a number rather than an object.
    pub fn is_number(&self, form: Form<'a>) -> bool {
        let is_object = self.objects.get(form.text()).is_some();
        let name = form.head().or(Some(form.text()).filter(|_| !is_object));
        match name.and_then(|name| self.as_function(name)) {
            Some(index) => matches!(self.domain.facts[index].range, Range::Integer { .. }),
            None => form.is_list() || is_literal(form.text()) && !is_object,
        }
    }

    pub fn number(&mut self, form: Form<'a>) -> Option<Number> {
        let operation = match form.head() {
            None if self.as_function(form.text()).is_none() => return self.literal(form).map(Ratio::number),
            Some("+") => Arithmetic::Add,
            Some("*") => Arithmetic::Multiply,
            Some("-") => Arithmetic::Subtract,
            Some("/") if self.is_rust() => {
                let message = "division (`/`) is not supported here, since its result could be fractional";
                return self.faults.fail(form.span(), message, "multiply the other side instead");
            }
            Some("/") => {
                let [dividend, divisor] = self.operands(form, "(/ A B)")?;
                let (dividend, divisor) = (self.number(dividend), self.number(divisor));
                return self.quotient(form, dividend?, divisor?);
            }
            _ => return self.fluent(form).map(Number::Fact),
        };
        let parts: Vec<_> = form.items().skip(1).map(|part| self.number(part)).collect();
        let mut parts = parts.into_iter().collect::<Option<Vec<_>>>()?;
        match (operation, parts.len()) {
            (_, 0) => {
                let message = format!("{} needs two numbers", form.quoted());
                self.faults.fail(form.span(), message, "write `(+ A B)`")
            }
            (Arithmetic::Subtract, count) => {
                let first = if count == 1 { Number::Integer(0) } else { parts.remove(0) };
                Some(Number::binary(operation, first, combine(Arithmetic::Add, parts)))
            }
            _ => Some(combine(operation, parts)),
        }
    }

    pub fn quotient(&mut self, form: Form<'a>, dividend: Number, divisor: Number) -> Option<Number> {
        if divisor == Number::Integer(0) {
            return self.faults.fail(form.span(), "this divides by zero", "divide by another number");
        }
        Some(Number::Binary(Arithmetic::Divide, Box::new(dividend), Box::new(divisor)))
    }

    /// A function that holds a number, with its arguments.
    pub fn fluent(&mut self, form: Form<'a>) -> Option<Atom> {
        let (fact, arguments) = self.function(form)?;
        if matches!(self.domain.facts[fact.index()].range, Range::Integer { .. }) {
            return self.atom(form, fact, arguments);
        }
        self.faults.expected("a number", form, "write a number, or a function that holds one")
    }

    /// The fact in `(function argument ..)`, or in a bare `function`.
    pub fn function(&mut self, form: Form<'a>) -> Option<(FactId, Items<'a>)> {
        let (head, arguments) = form.split().unwrap_or((form, form.items()));
        if head.is_list() {
            return self.faults.expected("a function", form, "write `(function argument ..)`");
        }
        let help = match head.text() {
            _ if self.is_rust() => "declare it in the `domain!`",
            "min" | "max" | "abs" | "mod" | "%" | "^" | "sqrt" | "sin" | "cos" => {
                "PDDL has only `+`, `-`, `*` and `/`; `when` can tell cases apart"
            }
            _ => "declare it under `:functions`",
        };
        match self.as_function(head.text()) {
            Some(index) => Some((FactId::new(index), arguments)),
            None => self.faults.unknown("function", head, self.functions.spellings(), help),
        }
    }

    /// A number in digits. For a `domain!` it must be whole.
    pub fn literal(&mut self, form: Form<'a>) -> Option<Ratio> {
        let text = form.text();
        if !is_literal(text) || text.parse::<f64>().is_err() {
            return self.faults.expected("a number", form, "write a number such as `3` or `2.5`");
        }
        let (message, help) = match Ratio::from_decimal(text) {
            None => (format!("the number `{text}` is too large"), "write at most 18 digits"),
            Some(value) if value.denominator != 1 && self.is_rust() => (
                format!("fractional numbers are not supported for a `domain!`: `{text}`"),
                "scale the numbers so that all are whole",
            ),
            value => return value,
        };
        self.faults.fail(form.span(), message, help)
    }
}

/// Rust would also read `inf` and `nan` as numbers.
pub fn is_literal(text: &str) -> bool {
    text.trim_start_matches(['-', '+', '.']).starts_with(|first: char| first.is_ascii_digit())
}

/// Joins `parts` in a balanced tree, so that a long sum is not a deep one. No parts make zero.
pub fn combine(operation: Arithmetic, mut parts: Vec<Number>) -> Number {
    if parts.len() <= 1 {
        return parts.pop().unwrap_or(Number::Integer(0));
    }
    let right = combine(operation, parts.split_off(parts.len() / 2));
    Number::binary(operation, combine(operation, parts), right)
}
