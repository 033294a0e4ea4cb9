bitplan::domain! {
    mod npc;
    var ammo: 0..=MAX_AMMO;
}

fn main() {}
