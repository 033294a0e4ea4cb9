bitplan::behavior! {
    tree Again(health: &mut u32) {
        sequence { act(*health += 1); subtree(Again, health); }
    }

    tree Attack(health: &mut u32) { subtree(Retreat, health); }
    tree Retreat(health: &mut u32) { invert { subtree(self::Attack, health); } }
}

fn main() {}
