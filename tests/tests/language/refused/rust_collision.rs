bitplan::domain! {
    mod npc;
    var fed;
    verb pick_up { effect: fed; }
    verb pickUp { effect: fed; }
    type Action = [Jump];
}

fn main() {}
