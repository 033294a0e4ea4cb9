bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var lit(Rooom);
    verb light(room: Room) { effect: lit(room); }
}

fn main() {}
