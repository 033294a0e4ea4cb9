struct Plain;

bitplan::behavior! {
    tree Heal(health: &mut u32) { act(*health += 1); }
    tree WrongContext(name: &mut String) { subtree(Heal, name); }
    tree NoTree(health: &mut u32) { subtree(Plain, health); }
}

fn main() {}
