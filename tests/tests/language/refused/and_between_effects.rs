bitplan::domain! {
    mod npc;
    var fed;
    var warm;
    verb camp { effect: fed && warm; }
}

fn main() {}
