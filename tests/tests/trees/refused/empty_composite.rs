bitplan::behavior! {
    tree Patrol(health: &mut u32) {
        selector {
            sequence {}
            parallel_selector;
        }
    }

    tree Nothing(health: &mut u32) {}
}

fn main() {}
