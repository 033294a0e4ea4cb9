bitplan::behavior! {
    tree Patrol(health: &mut u32) {
        selector {
            sequnce { check(*health > 0); }
            walk_home(health);
        }
    }
}

fn main() {}
