//! Calls the user's expressions.
//!
//! Each arrives as a closure, so that a `return` in it cannot skip the tree's bookkeeping.

use crate::Status;
use core::time::Duration;

/// What an action may evaluate to.
#[diagnostic::on_unimplemented(
    message = "an action must give a `Status`, a `bool` or `()`, not `{Self}`",
    label = "this gives `{Self}`",
    note = "to ignore the value, write `act({{ ..; }})`"
)]
pub trait Outcome {
    /// The status that the value stands for.
    fn to_status(&self) -> Status;
}

macro_rules! outcomes {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Outcome for $type {
            #[inline(always)]
            fn to_status(&self) -> Status {
                (*self).into()
            }
        }
    )*};
}
outcomes!(Status, bool, ());

/// Names the type `!`, which stable Rust allows only after `->`.
pub trait Function {
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

// Lets `act(todo!())` compile.
#[diagnostic::do_not_recommend]
impl Outcome for <fn() -> ! as Function>::Output {
    fn to_status(&self) -> Status {
        *self
    }
}

/// What the count of `repeat`, `retry` or `limit` may evaluate to.
#[diagnostic::on_unimplemented(
    message = "a count must be an integer, not `{Self}`",
    label = "this gives `{Self}`"
)]
pub trait Count {
    /// The nearest `u64`.
    fn clamped(&self) -> u64;
}

macro_rules! counts {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Count for $type {
            #[inline(always)]
            fn clamped(&self) -> u64 {
                u64::try_from((*self).max(0)).unwrap_or(u64::MAX)
            }
        }
    )*};
}
counts!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// What a `weight` may evaluate to.
#[diagnostic::on_unimplemented(
    message = "a weight must be a number, not `{Self}`",
    label = "this gives `{Self}`"
)]
pub trait Weight {
    /// A number that is not negative, and small enough to add up. NaN counts as zero.
    fn share(&self) -> f64;
}

macro_rules! weights {
    ($($type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Weight for $type {
            #[inline(always)]
            fn share(&self) -> f64 {
                let weight = *self as f64;
                if weight > 0.0 { weight.min(f32::MAX.into()) } else { 0.0 }
            }
        }
    )*};
}
weights!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);

/// Evaluates an action, a count or a weight.
#[inline(always)]
pub fn value<T>(leaf: impl FnOnce() -> T) -> T {
    leaf()
}

/// Runs a `start:` or a `halt:`.
#[inline(always)]
pub fn effect<T>(leaf: impl FnOnce() -> T) {
    leaf();
}

/// Evaluates a `check` or a `guard`.
#[inline(always)]
pub fn condition(leaf: impl FnOnce() -> bool) -> bool {
    leaf()
}

/// Evaluates a `score`.
#[inline(always)]
pub fn score(leaf: impl FnOnce() -> f32) -> f32 {
    leaf()
}

/// Evaluates a duration, in nanoseconds.
#[inline(always)]
pub fn duration(leaf: impl FnOnce() -> Duration) -> u64 {
    nanoseconds(leaf())
}

/// A duration as timers hold it: exact up to 584 years.
#[inline(always)]
pub fn nanoseconds(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)
}
