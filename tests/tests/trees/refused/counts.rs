bitplan::behavior! {
    tree Patrol(health: &mut u32) {
        selector {
            repeat(0) { act(()); }
            retry(0) { act(()); }
            limit(-1) { act(()); }
            repeat(18446744073709551616) { act(()); }
            repeat { act(()); }
        }
    }
}

fn main() {}
