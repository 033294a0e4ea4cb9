use outside::orchard::{Goal, HILL};
use std::hint::black_box;

fn main() {
    let mut planner = black_box(bitplan::Planner::new());
    println!("{}", planner.plan(&black_box(HILL.initial_state()), Goal::Harvest, &mut ()).unwrap().len());
}
