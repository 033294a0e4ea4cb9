bitplan::domain! {
    mod npc;
    verb rest { cost: 1; cost: 2; }
}

fn main() {}
