bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var location: Room;
    verb leave { effect: location = Yrad; }
}

fn main() {}
