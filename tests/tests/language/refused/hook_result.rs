bitplan::domain! {
    mod npc;
    hook distance() -> u32;
    verb go { cost: distance(); }
}

fn main() {}
