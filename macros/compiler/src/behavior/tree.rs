//! A tree as the user wrote it.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, Expr, Generics, Pat, Path, Type, Visibility};

pub struct Tree {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    /// They go on the methods: the state does not depend on the context.
    pub generics: Generics,
    pub context: Parameter,
    pub frame_time: Option<Parameter>,
    pub root: Node,
}

pub struct Parameter {
    pub pattern: Pat,
    pub declared_type: Type,
}

pub struct Node {
    pub name: String,
    /// All that stood in the parentheses.
    pub arguments: TokenStream,
    pub kind: Kind,
    /// As many as the kind takes.
    pub children: Vec<Node>,
}

impl Node {
    /// Stands in for a faulty node.
    pub fn stub() -> Self {
        Self { name: String::new(), arguments: TokenStream::new(), kind: Kind::Stub, children: Vec::new() }
    }
}

pub enum Kind {
    Stub,
    Check(Expr),
    Act(Box<Action>),
    Achieve(Box<Achieve>),
    Wait(Expr),
    Subtree {
        tree: Path,
        context: Expr,
    },
    InOrder(Needs),
    Random(Needs),
    Parallel(Needs),
    /// `parallel(n)`.
    Quorum(Count),
    Priority,
    /// With the time for which a child rests, if it is given.
    Reactive(Option<Expr>),
    Utility,
    Score(Expr),
    Weight(Expr),
    Guard(Box<Guard>),
    Uninterruptible,
    Every(Expr),
    Invert,
    Succeed,
    Repeat(Count),
    Retry(Count),
    UntilFail,
    Forever,
    Limit(Count),
    Timeout(Expr),
    Cooldown(Expr),
}

pub struct Action {
    pub tick: Expr,
    pub start: Option<Expr>,
    pub halt: Option<Expr>,
}

pub struct Achieve {
    pub goal: Expr,
    /// Without one, it uses the tree's.
    pub context: Option<Expr>,
    pub wait: Option<Expr>,
}

pub struct Guard {
    pub condition: Expr,
    /// Once the child runs, this decides in place of the condition.
    pub until: Option<Expr>,
}

/// Which children must succeed for a composite to: a sequence needs all, a selector any.
#[derive(Clone, Copy)]
pub enum Needs {
    All,
    Any,
}

pub enum Count {
    Literal(u64),
    Computed(Box<Expr>),
}

impl Count {
    /// The largest value that it can have.
    pub fn most(&self) -> u64 {
        match self {
            Self::Literal(count) => *count,
            Self::Computed(_) => u64::MAX,
        }
    }
}
