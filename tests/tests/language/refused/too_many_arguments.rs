bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    var fed;
    verb eat { effect: fed(Hall); }
}

fn main() {}
