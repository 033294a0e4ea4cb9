bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    level camp { init: ammo = 1, ammo = 2; }
}

fn main() {}
