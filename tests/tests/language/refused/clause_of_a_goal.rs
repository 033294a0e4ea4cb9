bitplan::domain! {
    mod npc;
    var fed;
    verb eat { want: fed; }
}

fn main() {}
