bitplan::domain! {
    mod npc;
    type Room = [Hall];
    var at: Room;
    derived home = at == Hall;
    derived spot = at;
    verb go { effect: home; }
}

fn main() {}
