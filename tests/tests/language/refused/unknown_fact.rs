bitplan::domain! {
    mod npc;
    var hungry;
    verb eat { pre: hugnry; effect: !hungry; }
}

fn main() {}
