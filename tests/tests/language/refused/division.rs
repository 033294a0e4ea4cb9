bitplan::domain! {
    mod npc;
    var ammo: 0..=9;
    var friends: 0..=3;
    verb share { effect: ammo = ammo / friends, friends = 7 % (friends - 1); }
}

fn main() {}
