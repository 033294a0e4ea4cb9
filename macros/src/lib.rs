//! Hands tokens to `bitplan-compiler`. Use the macros through the `bitplan` crate.

/// The implementation of `bitplan::behavior!`.
#[doc(hidden)]
#[proc_macro]
pub fn behavior(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    bitplan_compiler::behavior::expand(input.into()).into()
}

/// The implementation of `bitplan::domain!`.
#[doc(hidden)]
#[proc_macro]
pub fn domain(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    bitplan_compiler::driver::expand(input.into()).into()
}
