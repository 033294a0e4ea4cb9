use outside::sentry::{DEFAULT, Goal};
use std::hint::black_box;

fn main() {
    let mut planner = black_box(bitplan::Planner::new());
    assert!(planner.plan(&black_box(DEFAULT.initial_state()), Goal::Warn, &mut ()).is_ok());
    println!("{}", DEFAULT.table_bytes());
}
