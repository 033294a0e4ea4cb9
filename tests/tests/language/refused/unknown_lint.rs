bitplan::domain! {
    mod npc;
    #[allow(unread_facts)]
    var fed;
}

fn main() {}
