bitplan::domain! {
    mod npc;
    verb rest { cost: 0.5; }
}

fn main() {}
