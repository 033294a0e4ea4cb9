bitplan::domain! {
    mod npc;
    hook fear() -> Utility;
    verb flee { cost: fear(); }
}

fn main() {}
