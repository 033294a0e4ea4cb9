bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    verb reload { effect: ammo = 0, ammo += 6; }
}

fn main() {}
