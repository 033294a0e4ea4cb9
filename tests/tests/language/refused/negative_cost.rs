bitplan::domain! {
    mod npc;
    verb rest { cost: -1; }
}

fn main() {}
