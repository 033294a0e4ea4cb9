//! Hands tokens to `bitplan-compiler`. Use the macros through the `bitplan` crate.
