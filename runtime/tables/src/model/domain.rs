//! Declarations: what is the same in every level.

use super::{
    Atom, CompoundTask, Condition, Effect, FactId, Method, Name, Number, ObjectId, Pool, Span, Term, TypeId,
    Value,
};
use alloc::{vec, vec::Vec};

/// What characters can do and want.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Domain {
    /// The module's or PDDL domain's name.
    pub name: Name,
    /// Types, which form a graph without cycles.
    pub types: Vec<Type>,
    /// The objects that every level has.
    pub objects: Vec<Object>,
    /// What the last of those stand for: each whole number that can be an argument is an object.
    pub numbers: Vec<i32>,
    /// Fact declarations.
    pub facts: Vec<Fact>,
    /// Questions that the game answers.
    pub hooks: Vec<Hook>,
    /// Verb declarations.
    pub verbs: Vec<Verb>,
    /// Task declarations.
    pub tasks: Vec<CompoundTask>,
    /// Goal declarations.
    pub goals: Vec<Goal>,
    /// Holds in every level, unless the level sets the same instance.
    pub init: Vec<super::Assignment>,
    /// The language that it was written in.
    pub origin: Origin,
    /// What the costs were multiplied by.
    pub cost_scale: Scale,
    /// An HDDL subtask that the files leave unordered, or else no place. Tables do not keep it.
    pub unordered: Span,
    /// The types whose objects come and go in play.
    pub pools: Vec<Pool>,
    /// The shared number that is the time.
    pub clock: Option<FactId>,
    /// The hidden number that [objectives](crate::Objective) must reach, if a goal has one. It is the last fact.
    pub bar: Option<FactId>,
}

/// The factor that made the fractions of a PDDL file whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale(pub u32);

impl Scale {
    /// The numbers were whole already.
    pub const ONE: Self = Self(1);

    /// A scaled number as the file would write it.
    pub fn undo(self, scaled: i64) -> f64 {
        scaled as f64 / f64::from(self.0)
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self::ONE
    }
}

/// The language that a domain was written in, which decides how a PDDL problem is read against it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A `domain!`.
    #[default]
    Rust,
    /// PDDL without `total-cost`. Its first type is `object`, which is above all others.
    Pddl,
    /// The same with `total-cost`, which counts only if the problem has a `:metric`.
    PddlWithCosts,
}

impl Domain {
    /// The objects that are no numbers.
    pub fn named_objects(&self) -> &[Object] {
        &self.objects[..self.objects.len() - self.numbers.len()]
    }

    /// The whole number that an object stands for.
    pub fn number(&self, object: ObjectId) -> Option<i32> {
        self.numbers.get(object.index().checked_sub(self.named_objects().len())?).copied()
    }

    /// Whether some subtasks have more orders than the one that their method lists.
    pub fn has_unordered_subtasks(&self) -> bool {
        self.unordered != Span::default()
    }

    /// How a fact is defined, if it is derived.
    pub fn derivation(&self, fact: FactId) -> Option<&Derivation> {
        self.facts[fact.index()].derived.as_ref()
    }

    /// `ty` and every type above it, each once.
    pub fn ancestors(&self, ty: TypeId) -> Vec<TypeId> {
        let mut found = vec![ty];
        let mut next = 0;
        while let Some(ty) = found.get(next) {
            for parent in &self.types[ty.index()].parents {
                if !found.contains(parent) {
                    found.push(*parent);
                }
            }
            next += 1;
        }
        found
    }

    /// Whether every `narrow` is a `wide`.
    pub fn is_subtype(&self, narrow: TypeId, wide: TypeId) -> bool {
        narrow == wide || self.ancestors(narrow).contains(&wide)
    }
}

/// A kind of object. PDDL's `(either a b)` is a type that is a parent of both.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    /// Its name.
    pub name: Name,
    /// The types directly above it.
    pub parents: Vec<TypeId>,
    /// The domain lists all of its objects, so it is a Rust enum.
    pub closed: bool,
    /// Its objects are whole numbers, so it is `i32` in Rust.
    pub numeric: bool,
}

impl Type {
    /// A type to which levels can add objects.
    pub fn open(name: Name, parents: Vec<TypeId>) -> Self {
        Self { name, parents, closed: false, numeric: false }
    }
}

/// A thing in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its name.
    pub name: Name,
    /// Its narrowest type, unless its declaration had an error.
    pub ty: Option<TypeId>,
}

/// A family of instances, one for each list of arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// Its name.
    pub name: Name,
    /// The types of its arguments.
    pub parameters: Vec<TypeId>,
    /// What an instance holds.
    pub range: Range,
    /// Declared `fixed`: no verb changes it, and `sensed` is empty.
    pub fixed: bool,
    /// The game may set every instance whose arguments fit one of these lists of types.
    pub sensed: Vec<Vec<TypeId>>,
    /// It is sensed, and the same for every character.
    pub shared: bool,
    /// A PDDL function: a verb whose cost reads an instance that `init` left out is not applicable.
    pub partial: bool,
    /// What its values were multiplied by.
    pub scale: Scale,
    /// A PDDL fluent that actions may take past its range, which then only says what fits a state.
    pub unbounded: bool,
    /// Its definition, if it has no bits and follows from other facts. It is `fixed` if all of those are.
    pub derived: Option<Derivation>,
    /// Marked `#[claims]`: a character has a place at the object that an instance holds.
    pub claims: bool,
}

/// The definition of a derived fact.
#[derive(Clone, Debug, PartialEq)]
pub struct Derivation {
    /// The fact's parameters, then one variable for each binding in the body.
    pub variables: Vec<Variable>,
    /// What an instance holds.
    pub body: Formula,
    /// The same for conditions that are defined through each other. They mean their least fixpoint.
    pub cycle: Option<u32>,
    /// The game may read any instance, so all are ground.
    pub readable: bool,
}

/// The body of a derived fact.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// True or false.
    Condition(Condition),
    /// A whole number, also where a utility reads it.
    Number(Number),
}

impl Fact {
    /// A fact that verbs change and the game does not sense.
    pub fn new(name: Name, parameters: Vec<TypeId>, range: Range) -> Self {
        let (sensed, scale) = (Vec::new(), Scale::ONE);
        Self {
            name,
            parameters,
            range,
            fixed: false,
            sensed,
            shared: false,
            partial: false,
            scale,
            unbounded: false,
            derived: None,
            claims: false,
        }
    }
}

/// The values that a fact can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// True or false.
    Bool,
    /// An object.
    Object {
        /// The object's type.
        ty: TypeId,
        /// It may also be `None`.
        optional: bool,
    },
    /// A whole number.
    Integer {
        /// The least value.
        min: i32,
        /// The greatest value.
        max: i32,
    },
}

impl Range {
    /// The value of an instance that `init` leaves out, given the first object of a type.
    pub fn unset(self, first: impl FnOnce(TypeId) -> Option<ObjectId>) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Object { optional: true, .. } => Value::Object(None),
            Self::Object { ty, .. } => Value::Object(first(ty)),
            Self::Integer { min, max } => Value::Integer(0.max(min).min(max)),
        }
    }
}

/// A method of the generated `Hooks` trait.
#[derive(Clone, Debug, PartialEq)]
pub struct Hook {
    /// Its name.
    pub name: Name,
    /// Its arguments.
    pub parameters: Vec<Variable>,
    /// What it returns.
    pub returns: Returns,
    /// It is another hook's lower bound, and so is quick to ask. Each call of that other is the greater of the two answers.
    pub is_bound: bool,
}

/// A hook's result type, with its default if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Returns {
    /// `-> bool`, for conditions.
    Bool(Option<bool>),
    /// `-> Cost`, wherever a number may stand.
    Cost(Option<u32>),
    /// `-> Utility`, only in a `utility:`.
    Utility(Option<f32>),
}

/// A parameter, or a name bound by `any`, `all` or `for`.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name, without PDDL's `?`.
    pub name: Name,
    /// Its type.
    pub ty: TypeId,
}

/// Something that a character can do.
#[derive(Clone, Debug, PartialEq)]
pub struct Verb {
    /// Its name.
    pub name: Name,
    /// The parameters, then one variable for each binding in the body.
    pub variables: Vec<Variable>,
    /// How many of the variables are parameters.
    pub arity: usize,
    /// What must hold first.
    pub pre: Condition,
    /// Its `while:`: the part of `pre` that must go on holding while an agent carries it out.
    pub invariant: Option<Condition>,
    /// What it changes.
    pub effects: Vec<Effect>,
    /// Read in the state before the verb, and clamped to `0..=u32::MAX`.
    pub cost: Number,
    /// Zero if absent. Minus infinity and NaN make the action not applicable.
    pub utility: Option<Number>,
    /// Its `claims:`, and each object that it puts into a `#[claims]` fact. They are read in the state before the verb.
    pub claims: Vec<Claim>,
    /// How far it moves the clock on in a plan. It is read in the state before the verb, and is never less than zero.
    pub takes: Option<Number>,
    /// How many do it together. Zero if one does it alone.
    pub crew: u32,
}

/// What an action claims in a crowd.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// A place at this object. `None` claims nothing.
    Place(Term),
    /// The action's change to this shared number.
    Number(Atom),
}

impl Claim {
    /// The terms that decide what is claimed.
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Place(term) => core::slice::from_ref(term),
            Self::Number(atom) => &atom.arguments,
        }
    }
}

/// Something that a character can want.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// Its name.
    pub name: Name,
    /// The parameters, then one variable for each binding in the body.
    pub variables: Vec<Variable>,
    /// How many of the variables are parameters.
    pub arity: usize,
    /// What must hold.
    pub want: Condition,
    /// Its `when:`: what must hold for an agent to take it up. A search does not read it.
    pub trigger: Option<Condition>,
    /// Its `while:`: what must hold for it to begin and to go on. A search reads it only in its start state.
    pub invariant: Option<Condition>,
    /// `want` was written as `keep:`, so lesser goals must leave it true.
    pub is_kept: bool,
    /// One agent at a time takes it up.
    pub is_job: bool,
    /// Its `do:`: the steps that a plan must be made of. Then `want` is what must hold after them.
    pub script: Option<Method>,
    /// Zero if absent.
    pub utility: Option<Number>,
    /// Its `by:`: the time at which it is to be done.
    pub deadline: Option<Number>,
    /// Its `most:`, or zero minus its `least:`.
    pub objective: Option<Number>,
}
