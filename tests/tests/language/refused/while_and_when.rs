bitplan::domain! {
    mod sniper;
    sensed in_sight;
    var ammo: 0..=9;
    verb aim { when: in_sight; effect: ammo -= 1; }
    verb reload { while: ammo; effect: ammo = 9; }
    goal armed { pre: in_sight; want: ammo > 0; }
    goal spent { when: in_sigth; want: ammo == 0; }
}

fn main() {}
