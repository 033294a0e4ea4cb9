bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    level manor { objects: Room = [Cellar]; }
}

fn main() {}
