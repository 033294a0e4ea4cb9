bitplan::behavior! {
    tree Patrol(health: &mut u32) {
        selector {
            act((), hlat: ());
            act((), halt: (), halt: ());
            act();
            check(*health >);
            sequence(3) { act(()); }
            subtree(Patrol);
            score(1.0) { act(()); }
            utility { act(()); }
            sequence { act(()) act(()); }
        }
    }

    tree NoContext() { act(()); }
}

fn main() {}
