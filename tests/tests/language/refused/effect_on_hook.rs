bitplan::domain! {
    mod npc;
    hook is_dark() -> bool;
    verb douse { effect: is_dark(); }
}

fn main() {}
