use bitplan::{Agent, Crowd};
use outside::sentry::DEFAULT;
use std::hint::black_box;

fn main() {
    let mut crowd = black_box(Crowd::new(&DEFAULT));
    let guard = crowd.spawn(black_box(Agent::new()));
    crowd.tick(black_box(Default::default()), |_| ());
    while let Some(run) = crowd.run(guard) {
        assert!(crowd.apply(run, &mut ()).is_ok());
        crowd.tick(black_box(Default::default()), |_| ());
    }
    println!("{}", DEFAULT.table_bytes());
}
