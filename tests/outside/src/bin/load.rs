use outside::orchard::Goal;
use std::hint::black_box;

fn main() {
    let state = outside::plant(black_box("sapling")).unwrap().initial_state();
    println!("{}", black_box(bitplan::Planner::new()).plan(&state, Goal::Harvest, &mut ()).unwrap().len());
}
