bitplan::domain! {
    mod porter;
    sensed crates: 0..=9;
    hook weight() -> Cost = 10;
    derived load = crates * weight();
    derived is_bent = load > 40;
    derived is_idle = crates == 0;
}

fn main() {
    let state = porter::DEFAULT.initial_state();
    state.get(porter::is_bent());
    state.get(porter::is_idle());
    state.get_with(porter::load(), &mut ());
}
