bitplan::domain! {
    mod npc;
    var fed;
    vreb eat { effect: fed; }
    goal full { want: fed; }
}

fn main() {}
