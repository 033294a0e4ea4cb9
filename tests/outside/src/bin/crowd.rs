use bitplan::{Agent, Crowd};
use std::hint::black_box;

fn main() {
    let mut crowd = black_box(Crowd::new(&outside::orchard::HILL));
    let picker = crowd.spawn(black_box(Agent::new()));
    while !crowd.tick(black_box(Default::default()), |_| ()).is_empty() {
        let run = crowd.run(picker).unwrap();
        println!("{}", crowd.apply(run, &mut ()).is_ok());
    }
}
