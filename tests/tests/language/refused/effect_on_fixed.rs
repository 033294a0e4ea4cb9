bitplan::domain! {
    mod npc;
    fixed wall;
    verb smash { effect: !wall; }
}

fn main() {}
