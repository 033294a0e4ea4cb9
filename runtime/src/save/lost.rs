//! What a save holds and a level lacks.

use alloc::{string::String, vec::Vec};
use core::fmt;

/// What a save held, and what had to be left out of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Restored<T> {
    /// The state, the agent, the crowd, the tree or the level.
    pub value: T,
    /// Each loss once, sorted. It is empty if the save fits the level.
    pub lost: Vec<Lost>,
}

/// One thing that could not be restored. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Lost {
    /// What kind of thing it is.
    pub kind: LostKind,
    /// Its name in the save.
    pub name: String,
}

/// The kind of a [`Lost`] thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LostKind {
    /// The save was made in a level of another name. The rest is still restored by name.
    Level,
    /// An object, with every fact, action and goal that names it.
    Object,
    /// A fact, or one instance whose arguments no longer fit it.
    Fact,
    /// A value that its fact can no longer hold. The fact is as the level starts.
    Value,
    /// A verb, or one action that the level no longer has.
    Action,
    /// A goal, or one instance that can no longer hold.
    Goal,
    /// The progress of a tree whose nodes have changed.
    Tree,
    /// A method that an agent was in, or the step that it was at. That task begins again.
    Method,
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        let noun = match self.kind {
            LostKind::Level => return write!(f, "the save was made in another level, `{name}`"),
            LostKind::Value => return write!(f, "`{name}` is no longer possible"),
            LostKind::Tree => return write!(f, "the tree `{name}` has changed, and starts afresh"),
            LostKind::Method => {
                return write!(f, "the method `{name}` has changed, and its task begins again");
            }
            LostKind::Object => "object",
            LostKind::Fact => "fact",
            LostKind::Action => "action",
            LostKind::Goal => "goal",
        };
        write!(f, "the {noun} `{name}` no longer exists")
    }
}

impl<T> Restored<T> {
    /// Wraps the value, and keeps what was lost.
    #[doc(hidden)]
    pub fn __map<U>(self, wrap: impl FnOnce(T) -> U) -> Restored<U> {
        Restored { value: wrap(self.value), lost: self.lost }
    }
}
