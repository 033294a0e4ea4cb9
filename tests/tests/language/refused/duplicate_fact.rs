bitplan::domain! {
    mod npc;
    var fed;
    fixed fed: 0..=3;
    verb eat { effect: fed; }
}

fn main() {}
