use outside::manor::{DEFAULT, Goal, Room};
use std::hint::black_box;

fn main() {
    let mut planner = black_box(bitplan::Planner::new());
    let goal = Goal::Brighten { room: Room::Cellar };
    assert!(planner.plan(&black_box(DEFAULT.initial_state()), goal, &mut ()).is_ok());
    println!("{}", DEFAULT.table_bytes());
}
