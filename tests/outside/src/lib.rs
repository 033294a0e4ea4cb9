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
