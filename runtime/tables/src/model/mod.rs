//! The ungrounded model: what both readers and the level builder produce.
//!
//! Names are resolved and types agree. The model lives here rather than in the compiler because the
//! runtime reads it too, to explain a missing plan in the user's own terms.

mod class;
mod codec;
mod domain;
mod formula;
mod hierarchy;
mod level;
mod mentions;
mod pool;

pub use class::*;
pub use codec::{Codec, decode, encode};
pub use domain::*;
pub use formula::*;
pub use hierarchy::*;
pub use level::*;
pub use mentions::Mentions;
pub use pool::Pool;

use alloc::string::String;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            /// The id of the item at `index`.
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The item's place in its list.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// Indexes [`Domain::types`].
    TypeId;
    /// Indexes [`Domain::objects`], and past their end [`Level::objects`].
    ObjectId;
    /// Indexes [`Domain::facts`].
    FactId;
    /// Indexes [`Domain::hooks`].
    HookId;
    /// Indexes the `variables` of the enclosing verb or goal.
    VariableId;
}

impl ObjectId {
    const STRAY: u32 = 3 << 30;

    /// An id that no level has, for a number outside every parameter's range. It keeps the number for messages.
    pub fn stray(number: i32) -> Self {
        Self(Self::STRAY | (number.clamp(-(1 << 29), (1 << 29) - 2) + (1 << 29)) as u32)
    }

    /// Undoes [`stray`](Self::stray).
    pub fn as_stray(self) -> Option<i32> {
        (Self::STRAY..u32::MAX).contains(&self.0).then(|| (self.0 - Self::STRAY) as i32 - (1 << 29))
    }
}

/// A stretch of input. The default is no place at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// Which input, counted from one.
    pub source: u32,
    /// Where it starts: a byte in a file, or a token in a macro.
    pub start: u32,
    /// Where it ends, exclusive.
    pub end: u32,
}

/// A declared name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// As the user wrote it, without `r#`. PDDL names are in lower case.
    pub text: String,
    /// Where it was declared.
    pub span: Span,
    /// Its doc comment.
    pub docs: String,
}

impl Name {
    /// A name without docs.
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span, docs: String::new() }
    }
}

impl core::fmt::Display for Name {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(&self.text)
    }
}
