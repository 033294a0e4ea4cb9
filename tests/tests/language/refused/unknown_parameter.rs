bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var lit(Room);
    verb light(room: Room) { effect: lit(place); }
}

fn main() {}
