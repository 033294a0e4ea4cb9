bitplan::behavior! {
    tree Attack(health: &mut u32) { subtree(Retreat, health); }
}

bitplan::behavior! {
    tree Retreat(health: &mut u32) { subtree(Attack, health); }
}

fn main() {}
