bitplan::domain! {
    mod npc;
    var fed;
    verb eat { effects: fed; }
    goal full { want: fed; }
}

fn main() {}
