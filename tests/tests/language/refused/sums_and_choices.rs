bitplan::domain! {
    mod npc;
    type Item = [Log];
    sensed held(Item);
    verb a { cost: sum(|item: Item| held(item)); }
    verb b { cost: count(|item: Item| 1); }
    verb c { cost: if held(Log) { 1 }; }
}

fn main() {}
