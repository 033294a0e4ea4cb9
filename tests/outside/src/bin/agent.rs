use bitplan::{Agent, Planner, Status};
use outside::sentry::DEFAULT;
use std::hint::black_box;

fn main() {
    let (mut agent, mut planner, mut state) = black_box((Agent::new(), Planner::new(), DEFAULT.initial_state()));
    while let Some(action) = agent.tick(&state, &mut planner, &mut (), black_box(Default::default())).perform
    {
        assert!(state.apply(action, &mut ()).is_ok());
        agent.report(black_box(Status::Success));
    }
    println!("{}", DEFAULT.table_bytes());
}
