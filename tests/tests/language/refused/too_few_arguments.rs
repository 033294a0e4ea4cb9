bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    fixed joins(Room, Room);
    verb go(to: Room) { pre: joins(to); }
}

fn main() {}
