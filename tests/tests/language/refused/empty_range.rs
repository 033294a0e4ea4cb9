bitplan::domain! {
    mod npc;
    var ammo: 9..=0;
    verb fire { effect: ammo -= 1; }
}

fn main() {}
