bitplan::behavior! {
    tree Patrol(health: &mut u32) {
        selector {
            invert { check(true); check(false); }
            guard(*health > 0) {}
            check(*health > 0) { act(()); }
        }
    }

    tree TwoRoots(health: &mut u32) {
        act(());
        act(());
    }
}

fn main() {}
