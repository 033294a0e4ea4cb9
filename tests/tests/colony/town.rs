//! The example's town, judged by its own account of two days.

#[path = "../../../examples/town/account.rs"]
mod account;
#[path = "../../../examples/town/game.rs"]
mod game;
#[path = "../../../examples/town/map.rs"]
mod map;
#[path = "../../../examples/town/rules.rs"]
mod rules;

#[test]
fn the_town_keeps_its_hours() {
    let mut game = game::Game::new().unwrap();
    let end = game.time() + 2 * rules::town::DAY;
    while game.time() < end {
        game.play_frame().unwrap();
    }
    let account = &game.account;
    assert!(account.shifts > 130, "{account}");
    assert!(account.shifts_on_time * 100 >= account.shifts * 95, "{account}");
    assert_eq!(account.wasted_walks, 0, "{account}");
    assert!(account.longest_neglect <= 5, "{account}");
    assert_eq!(account.deeds["carry"], 16, "{account}");
    assert_eq!(account.deeds["rob"], 2, "{account}");
    assert!(account.deeds["talk"] > 50, "{account}");
}
