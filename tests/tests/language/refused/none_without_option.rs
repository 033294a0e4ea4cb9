bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var location: Room;
    verb vanish { effect: location = None; }
}

fn main() {}
