bitplan::domain! {
    mod npc;
    var fed
    var warm;
    verb camp { pre: fed effect: warm; }
}

fn main() {}
