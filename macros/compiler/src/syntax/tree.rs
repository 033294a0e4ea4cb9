//! A `domain!` as it was written, before names are resolved. Parts that could not be parsed are left out.

use super::Derives;
use crate::Limits;
use crate::model::{Arithmetic, Comparison, Name, Span, Update};
use proc_macro2::TokenStream;

#[derive(Default)]
pub(super) struct Module {
    pub attributes: TokenStream,
    pub visibility: TokenStream,
    pub derives: Derives,
    pub name: Name,
    pub limits: Limits,
    pub allowed: Vec<(&'static str, Span)>,
    /// What each `#[solve]` covers.
    pub solved: Vec<Span>,
    pub types: Vec<Type>,
    pub constants: Vec<Constant>,
    pub facts: Vec<Fact>,
    pub derived: Vec<Derived>,
    pub hooks: Vec<Hook>,
    pub verbs: Vec<Rule>,
    pub tasks: Vec<Task>,
    pub goals: Vec<Rule>,
    pub levels: Vec<Level>,
    pub init: Vec<Effect>,
    /// Words in declarations that could not be read. Using one is not another error.
    pub unread_names: Vec<String>,
    pub has_errors: bool,
}

pub(super) struct Type {
    pub name: Name,
    pub parents: Vec<Name>,
    /// Those that it lists, if it has a list.
    pub objects: Option<Vec<Name>>,
    /// It has no list, or one that ends with `..`.
    pub is_open: bool,
    /// The size in `pool(..)`.
    pub pool: Option<Expression>,
    pub derives: Derives,
}

pub(super) struct Constant {
    pub name: Name,
    /// The Rust type, if one is written.
    pub ty: Option<Name>,
    pub value: Expression,
}

pub(super) struct Derived {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Expression,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mutability {
    Fixed,
    Var,
    Sensed,
    Shared,
    Clock,
}

pub(super) struct Fact {
    pub mutability: Mutability,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// Absent if no `:` follows.
    pub range: Option<Range>,
    /// Where `#[claims]` stands, if it does.
    pub claims: Option<Span>,
}

pub(super) enum Range {
    Named(Name),
    Optional(Name),
    Integer { bounds: Box<[Expression; 2]>, inclusive: bool },
}

pub(super) struct Parameter {
    /// Facts and hooks may give just the type.
    pub name: Option<Name>,
    /// A type's name, or a range of whole numbers.
    pub ty: Range,
}

impl Range {
    pub fn span(&self) -> Span {
        match self {
            Self::Named(name) | Self::Optional(name) => name.span,
            Self::Integer { bounds, .. } => super::join(bounds[0].span, bounds[1].span),
        }
    }
}

pub(super) struct Hook {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub returns: Name,
    pub default: Option<Expression>,
    /// The hook that `#[at_least(..)]` names.
    pub bound: Option<Name>,
}

pub(super) struct Task {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub methods: Vec<Rule>,
}

/// A verb, a goal or a method.
#[derive(Default)]
pub(super) struct Rule {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub conditions: Vec<Expression>,
    /// The entries of `keep:`.
    pub kept: Vec<Expression>,
    /// The entries of `while:`.
    pub invariants: Vec<Expression>,
    /// The entries of `when:`.
    pub triggers: Vec<Expression>,
    pub claims: Vec<Expression>,
    pub effects: Vec<Effect>,
    /// The entries of `do:`, if there is one.
    pub steps: Option<Vec<Expression>>,
    pub cost: Option<Expression>,
    pub takes: Option<Expression>,
    pub crew: Option<Expression>,
    pub utility: Option<Expression>,
    /// That of `by:`.
    pub deadline: Option<Expression>,
    pub most: Option<Expression>,
    pub least: Option<Expression>,
    pub is_job: bool,
}

#[derive(Default)]
pub(super) struct Level {
    pub name: Name,
    /// Each type with the objects listed for it.
    pub objects: Vec<(Name, Vec<Name>)>,
    pub init: Vec<Effect>,
}

pub(super) struct Expression {
    pub form: Form,
    pub span: Span,
    /// The longest path to a leaf.
    pub height: usize,
}

pub(super) enum Form {
    Integer(i64),
    Real(f32),
    Path(Box<Path>),
    Not(Box<Expression>),
    Arithmetic(Arithmetic, Box<[Expression; 2]>),
    Compare(Comparison, Box<[Expression; 2]>),
    And(Vec<Expression>),
    Or(Vec<Expression>),
    Any(Vec<Parameter>, Box<Expression>),
    All(Vec<Parameter>, Box<Expression>),
    Sum(Vec<Parameter>, Box<Expression>),
    Count(Vec<Parameter>, Box<Expression>),
    /// A condition and two numbers.
    If(Box<[Expression; 3]>),
}

/// `name`, `name(a, b)` or `Type::name`.
pub(super) struct Path {
    pub qualifier: Option<Name>,
    pub name: Name,
    pub arguments: Option<Vec<Expression>>,
}

pub(super) struct Effect {
    pub change: Change,
    pub span: Span,
}

pub(super) enum Change {
    Set(Target, bool),
    Update(Target, Update, Expression),
    If { condition: Expression, then: Vec<Effect>, otherwise: Vec<Effect> },
    For(Parameter, Vec<Effect>),
}

/// The fact that an effect changes.
pub(super) struct Target {
    pub name: Name,
    pub arguments: Vec<Expression>,
    pub span: Span,
}
