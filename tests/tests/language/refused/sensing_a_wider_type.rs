bitplan::domain! {
    mod npc;
    type Item;
    type Key: Item = [Iron];
    var held(Key);
    sensed held(Item);
}

fn main() {}
