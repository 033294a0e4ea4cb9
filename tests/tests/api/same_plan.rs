//! One level gives one plan, however it was compiled.

use crate::SEARCHES;
use crate::fixtures::heist::{self, Goal, Level, LevelBuilder, Loot, Room, Tool};
use crate::fixtures::{FOLDER, maps};
use bitplan::{Planner, Search};
use std::process::Command;

fn built_in_play() -> Result<Level, bitplan::Error> {
    let mut builder = LevelBuilder::new("museum");
    let [lobby, shop, gallery, vault] =
        ["Lobby", "Shop", "Gallery", "Vault"].map(|name| builder.add::<Room>(name).unwrap());
    let [crown, coin, _] = ["Crown", "Coin", "Fake"].map(|name| builder.add::<Loot>(name).unwrap());
    for (from, to) in [(lobby, shop), (shop, lobby), (lobby, gallery), (shop, gallery), (gallery, vault)] {
        builder.set(heist::door(from, to), true)?;
    }
    builder.set(heist::location(), lobby)?;
    builder.set(heist::barred(vault), true)?;
    builder.set(heist::lies_in(Tool::Crowbar), shop)?;
    builder.set(heist::lies_in(Tool::Torch), lobby)?;
    builder.set(heist::lies_in(crown), vault)?;
    builder.set(heist::lies_in(coin), lobby)?;
    builder.build()
}

/// The words of a plan, so that `sneak(Shop)` equals `(sneak shop)`.
fn words(plan: &str) -> Vec<String> {
    plan.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn from_command(search: Search) -> Vec<String> {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--package", "bitplan-cli", "--", "plan"])
        .args([format!("{FOLDER}/heist.rs"), format!("{FOLDER}/museum.pddl")])
        .args(["--search", &format!("{search:?}").to_lowercase()])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    words(&String::from_utf8_lossy(&output.stdout))
}

#[test]
fn the_macro_build_rs_load_and_the_command_agree() {
    let regrounded = heist::MUSEUM.initial_state().to_builder().build().unwrap();
    let levels = [&heist::MUSEUM, &maps::MUSEUM, &built_in_play().unwrap(), &regrounded];
    for search in SEARCHES {
        let (expected, mut planner) = (from_command(search), Planner::new().with_search(search));
        for (index, level) in levels.iter().enumerate() {
            let plan = planner
                .plan(&level.initial_state(), Goal::Steal { loot: heist::museum::CROWN }, &mut ())
                .unwrap();
            assert_eq!(words(&format!("{plan} cost {}", plan.cost())), expected, "{search:?}, level {index}");
        }
    }
}
