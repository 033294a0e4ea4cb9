bitplan::behavior! {
    tree Mistakes(hurt: bool) {
        sequence {
            weight(2) { check(hurt); }
            random_selector { weight(-1) { check(hurt); } check(hurt); }
            random_selector { weight("heavy") { check(hurt); } }
            parallel(0) { check(hurt); }
            parallel(3) { check(hurt); check(!hurt); }
            guard(hurt, untill: !hurt) { check(hurt); }
            guard(until: hurt) { check(hurt); }
            every { check(hurt); }
            uninterruptible { check(hurt); check(hurt); }
            reactive_selector(1) { check(hurt); }
            achieve(hurt, patience: 1);
        }
    }
}

fn main() {}
