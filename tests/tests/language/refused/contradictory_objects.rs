bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var location: Room;
    verb wait { pre: location == Hall && location == Yard; }
}

fn main() {}
