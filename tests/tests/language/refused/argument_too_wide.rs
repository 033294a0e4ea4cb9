bitplan::domain! {
    mod npc;
    type Item;
    type Key: Item = [Iron];
    var used(Key);
    verb turn(item: Item) { effect: used(item); }
}

fn main() {}
