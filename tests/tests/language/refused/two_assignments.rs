bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var location: Room;
    verb go { effect: location = Hall, location = Yard; }
}

fn main() {}
