bitplan::domain! {
    mod npc;
    var fed;
    var warm;
    verb eat { effect: fed; }
    goal cosy { want: fed, warm; }
}

fn main() {}
