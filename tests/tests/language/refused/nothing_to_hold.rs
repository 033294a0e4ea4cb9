bitplan::domain! {
    mod npc;
    type Enemy;
    var target: Enemy;
    level meadow {}
}

fn main() {}
