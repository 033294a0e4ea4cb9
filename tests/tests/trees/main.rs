//! `behavior!`.

mod contexts;
mod halting;
mod interpreter;
mod large;
mod nodes;
mod orders;
mod random;
mod reacting;
mod saves;
mod script;
mod seeing;
mod strict;
mod world;

#[test]
fn mistakes_are_refused_at_the_users_tokens() {
    trybuild::TestCases::new().compile_fail("tests/trees/refused/*.rs");
}
