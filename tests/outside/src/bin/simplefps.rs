use bitplan_simplefps::{Goal, levels::A10_N100};
use std::hint::black_box;

fn main() {
    let mut planner = black_box(bitplan::Planner::new());
    assert!(planner.plan(&black_box(A10_N100.initial_state()), Goal::G4, &mut ()).is_ok());
    println!("{}", A10_N100.table_bytes());
}
