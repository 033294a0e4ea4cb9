bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    verb go(room: Room, room: Room) {}
}

fn main() {}
