bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    type Room = [Cellar];
}

fn main() {}
