bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    type Place = [Hall];
}

fn main() {}
