bitplan::domain! {
    mod npc;
    type Room = [Hall, Yard];
    type Tool = [Axe];
    var location: Room;
    verb chop { pre: location == Axe; }
}

fn main() {}
