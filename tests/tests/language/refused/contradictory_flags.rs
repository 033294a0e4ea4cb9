bitplan::domain! {
    mod npc;
    var fed;
    verb eat { pre: fed, !fed; effect: fed; }
}

fn main() {}
