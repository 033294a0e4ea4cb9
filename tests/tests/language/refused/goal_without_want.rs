bitplan::domain! {
    mod npc;
    goal idle {}
}

fn main() {}
