bitplan::domain! {
    mod npc;
    var full(1..=3);
    verb a(n: i32) { effect: full(1); }
    verb b { pre: full(7); }
    verb c(n: 1..=3) { effect: full(n + 1); }
    verb d(n: 0..=100_000);
}

fn main() {}
