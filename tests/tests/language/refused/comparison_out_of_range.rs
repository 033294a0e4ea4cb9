bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    verb fire { pre: ammo >= 12; }
}

fn main() {}
