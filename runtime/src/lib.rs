//! Compile-time planning and behavior trees for game characters.

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod status;

pub use status::Status;
