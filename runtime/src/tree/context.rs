//! Lets `subtree` take its context either as it is or in an `Option`.
//!
//! One trait for both would lose Rust's coercions, and move a `&mut` where it is now reborrowed. So generated code
//! first names the argument's type in a branch that never runs. Method resolution then picks the first of the four
//! traits below that fits, since each takes one `&` less than the last.

use core::marker::PhantomData;
use core::time::Duration;

/// The type of the argument, and that of the subtree's parameter.
pub struct Types<Given, Wanted>(PhantomData<(Given, Wanted)>);

impl<Given, Wanted> Types<Given, Wanted> {
    /// From the argument's type and one of the subtree's functions.
    #[inline(always)]
    pub fn of<S, O, R>(_: PhantomData<Given>, _: &impl Fn(S, O, Duration, Wanted) -> R) -> Self {
        Self(PhantomData)
    }
}

/// Infers a value's type. It diverges, so the borrow checker does not count the value as used.
pub fn note_type<T>(_: &mut PhantomData<T>, _: T) -> ! {
    unreachable!("generated code calls this only in a dead branch")
}

/// The type of a subtree's parameter.
#[inline(always)]
pub fn wanted<S, O, Wanted, R>(_: &impl Fn(S, O, Duration, Wanted) -> R) -> PhantomData<Wanted> {
    PhantomData
}

/// The argument is the context.
pub struct Present;

/// The argument may hold the context.
pub struct Maybe;

impl Present {
    /// Coerces the argument.
    #[inline(always)]
    pub fn pass<Wanted>(self, _: PhantomData<Wanted>, context: Wanted) -> Option<Wanted> {
        Some(context)
    }
}

impl Maybe {
    /// Gives the argument its type.
    #[inline(always)]
    pub fn pass<Wanted>(self, _: PhantomData<Wanted>, context: Option<Wanted>) -> Option<Wanted> {
        context
    }
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident<$($parameter:ident),*> for $types:ty => $passing:ident;)*) => {$(
        $(#[$doc])*
        pub trait $name {
            /// How to pass the argument.
            #[inline(always)]
            fn __passing(&self) -> $passing {
                $passing
            }
        }

        impl<$($parameter),*> $name for $types {}
    )*};
}

choices! {
    /// The types are the same, or inference can make them so.
    Exact<T> for &&&Types<T, T> => Present;
    /// The subtree itself takes an `Option`.
    TakesOption<Given, T> for &&Types<Given, Option<T>> => Present;
    /// Only the argument is an `Option`.
    Optional<T, Wanted> for &Types<Option<T>, Wanted> => Maybe;
    /// Anything else must coerce.
    Coerced<Given, Wanted> for Types<Given, Wanted> => Present;
}
