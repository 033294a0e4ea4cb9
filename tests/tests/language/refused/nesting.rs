bitplan::domain! {
    #[limits(nesting = 4)]
    mod npc;
    var ammo: 0..=9;
    verb fire { cost: ammo + ammo + ammo + ammo + ammo + ammo; }
}

fn main() {}
