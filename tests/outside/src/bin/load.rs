use outside::orchard::{Goal, HILL};
use std::hint::black_box;

fn main() {
    let state = outside::plant(black_box("sapling")).unwrap().initial_state();
    assert!(black_box(bitplan::Planner::new()).plan(&state, Goal::Harvest, &mut ()).is_ok());
    println!("{}", HILL.table_bytes());
}
