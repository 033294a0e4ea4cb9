bitplan::domain! {
    mod npc;
    level camp {}
    level camp {}
}

fn main() {}
