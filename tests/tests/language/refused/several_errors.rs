bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    fixed wall;
    var ammo: 0..=9;
    verb smash { pre: amo > 0; effect: !wall; }
    verb reload(room: Rom) { effect: ammo = 99; cost: ; }
}

fn main() {}
