bitplan::domain! {
    mod npc;
    const A = B + 1;
    const B = A;
    const SLOTS: u8 = 300;
    const LIMIT = 3;
    verb grow { effect: LIMIT += 1; }
}

fn main() {}
