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
    let start = game.time();
    for day in 1..=2 {
        while game.time() < start + day * rules::town::DAY {
            game.play_frame().unwrap();
        }
        game.crowd = bitplan::Crowd::restore(&game.crowd.save(), &rules::town::DEFAULT).value;
    }
    let account = &game.account;
    assert!(account.shifts > 130, "{account}");
    assert!(account.shifts_on_time * 100 >= account.shifts * 95, "{account}");
    assert_eq!(account.wasted_walks, 0, "{account}");
    assert!(account.longest_neglect <= 5, "{account}");
    assert_eq!(account.deeds["carry"], 16, "{account}");
    assert_eq!(account.deeds["rob"], 3, "one for each night that the two days touch: {account}");
    assert!(account.deeds["talk"] > 50, "{account}");
}
