bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    verb fire { pre: ammo > 5, ammo < 3; }
}

fn main() {}
