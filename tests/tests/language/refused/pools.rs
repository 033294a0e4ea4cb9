bitplan::domain! {
    mod dock;
    type Thing;
    type Load: Thing = pool(4);
    type Crate: Load;
    fixed weight(Thing): 0..=9;
    fixed prize: Option<Load>;
    sensed hand: Thing;
    var share: 0..=9;
    verb divide { effect: share = 9 / count(|load: Load| true); }
    level quay { objects: Load = [Barrel]; }
}

fn main() {}
