bitplan::domain! {
    mod npc;
    var armed;
    verb fire { pre: armed > 0; effect: armed += 1; }
}

fn main() {}
