bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    verb share { effect: ammo = ammo / 2; }
}

fn main() {}
