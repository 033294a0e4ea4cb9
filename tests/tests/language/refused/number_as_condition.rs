bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    verb fire { pre: ammo; effect: ammo -= 1; }
}

fn main() {}
