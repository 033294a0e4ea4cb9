bitplan::domain! {
    #[limits(ground_size = 10)]
    mod npc;
    type Room = [Hall, Yard];
    var seen(Room, Room);
    verb tour(a: Room, b: Room, c: Room, d: Room) { effect: seen(a, b), seen(c, d); }
}

fn main() {}
