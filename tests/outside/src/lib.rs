//! Uses both macros, and something from each feature.

#![no_std]
#![deny(warnings)]

#[cfg(feature = "bare")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

bitplan::domain! {
    pub mod orchard;
    type Tree;
    sensed ripe(Tree);
    var apples: 0..=9;
    verb pick(tree: Tree) { pre: ripe(tree); effect: !ripe(tree), apples += 1; }
    goal harvest { want: apples >= 2; }
    level hill { objects: Tree = [Old, Young]; init: ripe(Old), ripe(Young); }
}

bitplan::domain! {
    pub mod sentry;
    sensed torch;
    sensed on_wall;
    var beacon_lit;
    verb take_torch { pre: !on_wall; effect: torch; }
    verb climb { effect: on_wall; cost: 3; }
    verb descend { effect: !on_wall; cost: 2; }
    verb light_beacon { pre: torch, on_wall; effect: beacon_lit, !torch; }
    goal warn { want: beacon_lit; }
}

bitplan::domain! {
    pub mod manor;
    type Room = [Hall, Study, Cellar];
    fixed door(Room, Room);
    sensed lit(Room);
    var at: Room;
    verb enter(room: Room) { pre: door(at, room); effect: at = room; }
    verb light { effect: lit(at); }
    goal brighten(room: Room) { want: lit(room); }
    init: door(Hall, Study), door(Study, Cellar);
}

bitplan::domain! {
    pub mod quarry;
    type Place = [Yard, Pit, Wharf];
    fixed distance(Place, Place): 0..=99;
    var at: Place;
    var stones: 0..=9;
    verb walk(to: Place) { pre: distance(at, to) > 0; effect: at = to; cost: distance(at, to); }
    verb hew { pre: at == Pit; effect: stones += 1; }
    goal deliver { want: at == Wharf, stones >= 3; }
    init: distance(Yard, Pit) = 4, distance(Pit, Wharf) = 7, distance(Yard, Wharf) = 2;
}

bitplan::behavior! {
    pub tree Knock(knocks: &mut u32) {
        random_selector {
            repeat(3) { act(*knocks += 1); }
            sequence { check(*knocks > 1); wait(core::time::Duration::from_secs(1)); }
        }
    }
}

#[cfg(feature = "serde")]
pub fn save<S: serde::Serializer>(tree: &Knock, serializer: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(tree, serializer)
}

#[cfg(feature = "load")]
pub fn plant(name: &str) -> Result<orchard::Level, bitplan::Error> {
    let mut builder = orchard::HILL.initial_state().to_builder();
    builder.add::<orchard::Tree>(name)?;
    builder.build()
}

#[cfg(feature = "build")]
pub fn compile() {
    bitplan::build::Build::new("src/lib.rs").write("levels");
}
