bitplan::domain! {
    mod npc;
    var fed;
    verb eat { effect: fed; }
    verb eat { effect: !fed; }
}

fn main() {}
