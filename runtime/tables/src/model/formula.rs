//! Conditions, numbers and effects.
//!
//! An argument may be `None` when it is an optional fact. A fact with such an argument reads as unset,
//! a `bool` hook as false and any other hook as zero. A verb is not applicable if its cost has such an
//! argument outside `if` and `sum`, or if an effect that fires has one in its target.

use super::{FactId, HookId, ObjectId, Span, VariableId};
use alloc::{boxed::Box, vec::Vec};

/// Stands for an object.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A parameter or bound name.
    Variable(VariableId),
    /// A named object.
    Object(ObjectId),
    /// `None`.
    None,
    /// What an object-valued fact holds.
    Fact(Atom),
}

/// A fact with arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Atom {
    /// The declaration.
    pub fact: FactId,
    /// One for each parameter. An object outside the parameter's type counts as `None`.
    pub arguments: Vec<Term>,
    /// Where it was written.
    pub span: Span,
}

/// A hook with arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The declaration.
    pub hook: HookId,
    /// One for each parameter.
    pub arguments: Vec<Term>,
    /// Where it was written.
    pub span: Span,
}

/// Computed in saturating `i64`, or throughout in `f32` within a `utility:`.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    /// A whole literal.
    Integer(i64),
    /// A fractional literal, only in a `utility:`.
    Real(f32),
    /// An integer fact.
    Fact(Atom),
    /// A `Cost` or `Utility` hook.
    Hook(Call),
    /// Two numbers combined. `-x` is `0 - x`.
    Binary(Arithmetic, Box<Number>, Box<Number>),
    /// The first number if the condition holds, and else the second.
    If(Box<Condition>, Box<Number>, Box<Number>),
    /// The total over all objects. A count is a sum of ones and zeros.
    Sum(Vec<VariableId>, Box<Number>),
    /// The value of a whole-number parameter.
    Of(Term),
}

impl Number {
    /// Two whole numbers combined, and worked out if both are known or one changes nothing.
    pub fn binary(arithmetic: Arithmetic, a: Self, b: Self) -> Self {
        match (a, arithmetic, b) {
            (Self::Integer(a), _, Self::Integer(b)) => Self::Integer(arithmetic.integer(a, b)),
            (Self::Integer(0), Arithmetic::Add, other)
            | (Self::Integer(1), Arithmetic::Multiply, other)
            | (other, Arithmetic::Add | Arithmetic::Subtract, Self::Integer(0))
            | (other, Arithmetic::Multiply | Arithmetic::Divide, Self::Integer(1)) => other,
            (a, _, b) => Self::Binary(arithmetic, Box::new(a), Box::new(b)),
        }
    }

    /// This number if the condition holds, and else zero.
    pub fn only_if(self, condition: Condition) -> Self {
        Self::If(Box::new(condition), Box::new(self), Box::new(Self::Integer(0)))
    }
}

/// Combines two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    /// `a + b`
    Add,
    /// `a - b`
    Subtract,
    /// `a * b`
    Multiply,
    /// `min(a, b)`
    Min,
    /// `max(a, b)`
    Max,
    /// `a / b`, rounded toward zero. No checked domain divides by zero, which gives zero.
    Divide,
    /// `a % b`, with the sign of `a`.
    Remainder,
}

impl Arithmetic {
    /// The result for whole numbers, which saturates.
    pub fn integer(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => a.saturating_mul(b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Divide if b == 0 => 0,
            Self::Divide => a.saturating_div(b),
            Self::Remainder => a.checked_rem(b).unwrap_or(0),
        }
    }

    /// The result for utilities. As in Rust, `min` and `max` pass over a NaN.
    pub fn real(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Divide => a / b,
            Self::Remainder => a % b,
        }
    }
}

/// Compares two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    /// `a < b`
    Less,
    /// `a <= b`
    AtMost,
    /// `a == b`
    Equal,
    /// `a != b`
    Unequal,
    /// `a >= b`
    AtLeast,
    /// `a > b`
    Greater,
}

impl Comparison {
    /// Each one, at the index of its discriminant.
    pub const ALL: [Self; 6] =
        [Self::Less, Self::AtMost, Self::Equal, Self::Unequal, Self::AtLeast, Self::Greater];

    /// How Rust writes it. Saves hold this text.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
        }
    }

    /// The comparison that Rust writes so.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|comparison| comparison.symbol() == symbol)
    }

    /// Whether `a` compares so to `b`.
    pub fn holds(self, a: i64, b: i64) -> bool {
        match self {
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Equal => a == b,
            Self::Unequal => a != b,
            Self::AtLeast => a >= b,
            Self::Greater => a > b,
        }
    }

    /// The comparison that holds with the sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }

    /// The comparison that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
        }
    }
}

/// True or false in a state.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// A true-or-false fact.
    Fact(Atom),
    /// A `bool` hook.
    Hook(Call),
    /// Both terms are one object, or both are `None`.
    Same(Term, Term, Span),
    /// A comparison of numbers.
    Compare(Comparison, Number, Number, Span),
    /// The opposite.
    Not(Box<Condition>),
    /// Every part; true if there is none.
    And(Vec<Condition>),
    /// Some part; false if there is none.
    Or(Vec<Condition>),
    /// For some objects.
    Exists(Vec<VariableId>, Box<Condition>),
    /// For all objects.
    Forall(Vec<VariableId>, Box<Condition>),
}

impl Condition {
    /// The opposite.
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }
}

/// A change. All of a verb's effects read the state before it.
///
/// Of the effects that fire on one instance, true beats false and `+=` and `-=` are summed. The verb is
/// not applicable if they assign two different values, mix `=` with `+=` or `-=`, or give a value outside
/// the fact's range.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// `f` or `!f`.
    Set(Atom, bool),
    /// `f = object`.
    Assign(Atom, Term),
    /// `f = n`, `f += n` or `f -= n`.
    Update(Atom, Update, Number),
    /// `if c { .. }`.
    If(Condition, Vec<Effect>),
    /// `for x in T { .. }`.
    For(Vec<VariableId>, Vec<Effect>),
}

/// How an effect changes a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Update {
    /// `=`
    Assign,
    /// `+=`
    Increase,
    /// `-=`
    Decrease,
}
