bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    verb drop { effect: !ammo; }
}

fn main() {}
