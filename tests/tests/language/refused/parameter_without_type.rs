bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var location: Room;
    verb go(to) { effect: location = to; }
}

fn main() {}
