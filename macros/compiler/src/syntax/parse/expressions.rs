//! Operators, with Rust's precedence.

use super::Parser;
use crate::model::{Arithmetic, Comparison, Span};
use crate::syntax::join;
use crate::syntax::tree::{Expression, Form};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Option<Expression> {
        let mut alternatives = Vec::new();
        loop {
            let mut parts = vec![self.comparison()?];
            while self.eat("&&") {
                parts.push(self.comparison()?);
            }
            alternatives.push(self.conjunction(parts)?);
            if !self.eat("||") {
                return self.connect(alternatives, Form::Or);
            }
        }
    }

    pub(super) fn conjunction(&mut self, parts: Vec<Expression>) -> Option<Expression> {
        self.connect(parts, Form::And)
    }

    fn connect(
        &mut self,
        mut parts: Vec<Expression>,
        form: fn(Vec<Expression>) -> Form,
    ) -> Option<Expression> {
        match parts.as_slice() {
            [] => self.expected("a condition", "write a fact or a comparison"),
            [_] => parts.pop(),
            [first, ..] => {
                let start = first.span;
                self.node(form(parts), start)
            }
        }
    }

    fn comparison(&mut self) -> Option<Expression> {
        let left = self.sum()?;
        let Some(comparison) = self.comparison_operator() else {
            return self.no_other_operator().map(|()| left);
        };
        self.skip();
        let right = self.sum()?;
        if self.comparison_operator().is_some() {
            return self.fail(self.next().span, "comparisons cannot be chained", "write `a < b && b < c`");
        }
        self.no_other_operator()?;
        let start = left.span;
        self.node(Form::Compare(comparison, Box::new([left, right])), start)
    }

    fn comparison_operator(&self) -> Option<Comparison> {
        Comparison::from_symbol(&self.next().text)
    }

    /// Explains the operators that Rust or PDDL has and this language lacks.
    fn no_other_operator(&mut self) -> Option<()> {
        let operator = self.next();
        let help = match operator.text.as_str() {
            "=" => "compare with `==`; only `effect:` and `init:` set values",
            "+=" | "-=" => "only `effect:` changes values",
            "&" | "and" => "write `&&`",
            "|" | "or" => "write `||`",
            "=>" => "write \"a implies b\" as `!a || b`",
            "as" => "numbers need no conversion",
            _ => return Some(()),
        };
        self.fail(operator.span, format!("`{}` cannot be used here", operator.text), help)
    }

    pub(super) fn sum(&mut self) -> Option<Expression> {
        let mut left = self.product()?;
        while self.at("+") || self.at("-") {
            let operation = if self.skip().text == "+" { Arithmetic::Add } else { Arithmetic::Subtract };
            let right = self.product()?;
            left = self.arithmetic(operation, left, right)?;
        }
        Some(left)
    }

    fn product(&mut self) -> Option<Expression> {
        let mut left = self.nested(Self::signed)?;
        let operations =
            [("*", Arithmetic::Multiply), ("/", Arithmetic::Divide), ("%", Arithmetic::Remainder)];
        while let Some((_, operation)) = operations.into_iter().find(|(symbol, _)| self.eat(symbol)) {
            let right = self.nested(Self::signed)?;
            left = self.arithmetic(operation, left, right)?;
        }
        Some(left)
    }

    fn signed(&mut self) -> Option<Expression> {
        let start = self.next().span;
        if self.eat("!") {
            let operand = self.nested(Self::signed)?;
            return self.node(Form::Not(Box::new(operand)), start);
        }
        if !self.eat("-") {
            return self.operand_with_methods();
        }
        let operand = self.nested(Self::signed)?;
        match operand.form {
            Form::Integer(value) => self.node(Form::Integer(value.saturating_neg()), start),
            Form::Real(value) => self.node(Form::Real(-value), start),
            _ => {
                let zero = Expression { form: Form::Integer(0), span: start, height: 0 };
                self.arithmetic(Arithmetic::Subtract, zero, operand)
            }
        }
    }

    pub(super) fn arithmetic(
        &mut self,
        operation: Arithmetic,
        left: Expression,
        right: Expression,
    ) -> Option<Expression> {
        let start = left.span;
        self.node(Form::Arithmetic(operation, Box::new([left, right])), start)
    }

    /// Every expression is built here, so that none is taller than the nesting limit.
    pub(super) fn node(&mut self, form: Form, start: Span) -> Option<Expression> {
        let above = |parts: &[Expression]| parts.iter().map(|part| part.height + 1).max().unwrap_or(0);
        let height = match &form {
            Form::Integer(_) | Form::Real(_) => 0,
            Form::Path(path) => above(path.arguments.as_deref().unwrap_or_default()),
            Form::Not(inner) | Form::Any(_, inner) | Form::All(_, inner) => inner.height + 1,
            Form::Sum(_, inner) | Form::Count(_, inner) => inner.height + 1,
            Form::If(parts) => above(parts.as_slice()),
            Form::Arithmetic(_, sides) | Form::Compare(_, sides) => above(sides.as_slice()),
            Form::And(parts) | Form::Or(parts) => above(parts),
        };
        self.within_nesting(height, self.previous().span)?;
        Some(Expression { form, span: join(start, self.previous().span), height })
    }
}
