bitplan::behavior! {
    tree Patrol(health: &mut u32) {
        priority {
            guard(*health) { act(()); }
            check(*health + 1);
            act(health.pow(2));
            wait(1.5);
            repeat(2.5) { act(()); }
            utility { score(true) { act(()); } }
            act((), halt: health.stop());
        }
    }
}

fn main() {}
