use bitplan::{Agent, Planner, Status};
use std::hint::black_box;

fn main() {
    let (mut agent, mut planner, mut state) =
        black_box((Agent::new(), Planner::new(), outside::orchard::HILL.initial_state()));
    while let Some(action) = agent.tick(&state, &mut planner, &mut (), black_box(Default::default())).perform
    {
        println!("{}", state.apply(action, &mut ()).unwrap());
        agent.report(black_box(Status::Success));
    }
}
