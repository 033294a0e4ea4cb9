bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    verb reload { effect: ammo = 10; }
    init: ammo = -1;
}

fn main() {}
