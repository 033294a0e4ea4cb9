//! Why a state or a level refuses a change.

use alloc::{boxed::Box, string::String};
use core::fmt;

/// A refused change. It displays the cause and the fix, in the domain's own names.
///
/// ```
/// # bitplan::domain! { mod stairs; var height: 0..=9; verb climb { effect: height += 1; } goal landing { want: height == 2; } }
/// let error = stairs::DEFAULT.initial_state().set(stairs::height(), 10).unwrap_err();
/// assert_eq!(error.kind(), bitplan::ErrorKind::OutOfRange);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The fact never changes in this level, so it has no bits. Declare it `sensed`.
    NotSensed,
    /// The fact cannot hold the value.
    OutOfRange,
    /// The level has no such object, or none of that type.
    UnknownObject,
    /// The action cannot run in this state.
    NotApplicable,
    /// The level already has an object with this name.
    DuplicateName,
    /// The object belongs to the domain, so no level can remove it.
    NotRemovable,
    /// A fact must hold an object, and has none.
    MissingObject,
    /// The level grounds to more than its limit allows.
    TooLarge,
    /// The fact is derived, so nothing can set it.
    Derived,
    /// The domain declares no such fact, verb or goal, or it takes other arguments.
    UnknownName,
    /// The fact is not `shared`, so it is set through an agent.
    NotShared,
    /// The agent has been despawned.
    UnknownAgent,
    /// The pool has no room for another object.
    PoolFull,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message: message.into() }
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for Error {}
