bitplan::domain! {
    mod npc;
    var ammo: u8;
    verb fire { effect: ammo -= 1; }
}

fn main() {}
