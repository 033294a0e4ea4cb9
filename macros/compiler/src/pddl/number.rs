//! Numbers: costs in a PDDL domain, and the integers of a `domain!` in a problem.

use super::forms::{Form, Items};
use super::reader::Reader;
use crate::model::{Arithmetic, FactId, Number, Range};
use crate::report::Diagnostic;

pub const TOTAL_COST: &str = "total-cost";

impl<'a> Reader<'a> {
    /// Whether one side of an `=` is a number rather than an object.
    pub fn is_number(&self, form: Form<'a>) -> bool {
        match self.head_fact(form) {
            Some(fact) => matches!(fact.range, Range::Integer { .. }),
            None => form.is_list() || is_literal(form.text()) && self.objects.get(form.text()).is_none(),
        }
    }

    pub fn number(&mut self, form: Form<'a>) -> Option<Number> {
        let operation = match form.head() {
            None if self.facts.get(form.text()).is_none() => return self.literal(form).map(Number::Integer),
            Some("+") => Arithmetic::Add,
            Some("*") => Arithmetic::Multiply,
            Some("-") if self.is_rust() => Arithmetic::Subtract,
            Some("-") => {
                let message = "subtraction (`-`) in a cost is not supported, since it could be negative";
                return self.faults.fail(form.span(), message, "put the result in a function's table");
            }
            Some("/") => {
                let message = "division (`/`) is not supported, since its result could be fractional";
                return self.faults.fail(form.span(), message, "scale the numbers so that all are whole");
            }
            Some(TOTAL_COST) if !self.is_rust() => return self.numeric_fluent(form),
            _ => {
                let (fact, arguments) = self.function(form)?;
                if matches!(self.domain.facts[fact.index()].range, Range::Integer { .. }) {
                    return self.atom(form, fact, arguments).map(Number::Fact);
                }
                return self.faults.expected(
                    "a number",
                    form,
                    "write a whole number, or a function that holds one",
                );
            }
        };
        let parts: Vec<_> = form.items().skip(1).map(|part| self.number(part)).collect();
        let mut parts = parts.into_iter().collect::<Option<Vec<_>>>()?;
        match (operation, parts.len()) {
            (Arithmetic::Subtract, 1) => parts.insert(0, Number::Integer(0)),
            (Arithmetic::Subtract, 3..) | (_, 0 | 1) => {
                return self.faults.fail(
                    form.span(),
                    format!("{} needs two numbers", form.quoted()),
                    "write `(+ A B)`",
                );
            }
            _ => {}
        }
        Some(combine(operation, parts))
    }

    /// The fact in `(function argument ..)`, or in a bare `function`.
    pub fn function(&mut self, form: Form<'a>) -> Option<(FactId, Items<'a>)> {
        let (head, arguments) = form.split().unwrap_or((form, form.items()));
        if head.is_list() {
            return self.faults.expected("a function", form, "write `(function argument ..)`");
        }
        let help =
            if self.is_rust() { "declare it in the `domain!`" } else { "declare it under `:functions`" };
        match self.facts.get(head.text()) {
            Some(index) => Some((FactId::new(index), arguments)),
            None => self.faults.unknown("function", head, self.facts.spellings().chain([TOTAL_COST]), help),
        }
    }

    /// A whole number. In a PDDL domain every number is a cost.
    pub fn literal(&mut self, form: Form<'a>) -> Option<i64> {
        let text = form.text();
        let Some(value) = text.parse::<f64>().ok().filter(|_| is_literal(text)) else {
            return self.faults.expected("a number", form, "write a whole number, such as `3`");
        };
        let (message, help) = if value < 0.0 && !self.is_rust() {
            (format!("negative costs are not supported: `{text}`"), "make every cost zero or more")
        } else if value.abs() > f64::from(u32::MAX) {
            (format!("the number `{text}` is too large"), "scale the numbers down, to 4294967295 at most")
        } else if value.fract() != 0.0 {
            let what = if self.is_rust() { "numbers" } else { "costs" };
            (
                format!("fractional {what} are not supported: `{text}`"),
                "scale the numbers so that all are whole",
            )
        } else {
            return Some(value as i64);
        };
        self.faults.fail(form.span(), message, help)
    }

    /// Refuses a comparison or a change of numbers in a PDDL domain.
    pub fn numeric_fluent<T>(&mut self, form: Form<'a>) -> Option<T> {
        let operand = form.items().find(|item| item.is_list());
        let subject = operand.map(|operand| format!(" on {}", operand.quoted())).unwrap_or_default();
        let mut error = Diagnostic::error(
            form.span(),
            format!("numeric fluents are not supported: `{}`{subject}", form.head().unwrap_or_default()),
            "in PDDL, numbers can only add to `(total-cost)`; a `domain!` has integer variables",
        );
        if let Some(function) = operand.and_then(|operand| self.head_fact(operand)) {
            error = error.also(function.name.span, "declared here");
        }
        self.faults.push(error);
        None
    }
}

/// Rust would also read `inf` and `nan` as numbers.
fn is_literal(text: &str) -> bool {
    text.trim_start_matches(['-', '+', '.']).starts_with(|first: char| first.is_ascii_digit())
}

/// Joins `parts` in a balanced tree, so that a long sum is not a deep one. No parts make zero.
pub fn combine(operation: Arithmetic, mut parts: Vec<Number>) -> Number {
    if parts.len() <= 1 {
        return parts.pop().unwrap_or(Number::Integer(0));
    }
    let right = combine(operation, parts.split_off(parts.len() / 2));
    match (combine(operation, parts), right) {
        (Number::Integer(left), Number::Integer(right)) => Number::Integer(operation.integer(left, right)),
        (left, right) => Number::Binary(operation, Box::new(left), Box::new(right)),
    }
}
