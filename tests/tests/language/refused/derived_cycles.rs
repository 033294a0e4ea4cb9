bitplan::domain! {
    mod npc;
    sensed rested;
    derived calm = !angry;
    derived angry = !calm && !rested;
    derived depth = depth + 1;
}

fn main() {}
