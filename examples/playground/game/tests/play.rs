//! Plays the game natively, and reads it as the page does.

use bitplan_playground_game::Game;
use serde_json::Value;
use std::time::Duration;

const FRAMES_PER_SECOND: u32 = 10;

fn play(game: &mut Game, seconds: u32) {
    (0..seconds * FRAMES_PER_SECOND).for_each(|_| game.advance(Duration::from_secs(1) / FRAMES_PER_SECOND));
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn spot(value: &Value) -> [f64; 2] {
    [0, 1].map(|axis| value[axis].as_f64().unwrap())
}

/// Whether a spot is in a room or a corridor.
fn is_on_the_floor(map: &Value, at: [f64; 2]) -> bool {
    let is_between = |one: &Value, other: &Value, margin: f64| {
        let (one, other) = (spot(one), spot(other));
        (0..2).all(|axis| {
            (one[axis].min(other[axis]) - margin..=one[axis].max(other[axis]) + margin).contains(&at[axis])
        })
    };
    list(&map["rooms"]).iter().any(|room| is_between(&room["low"], &room["high"], 0.0))
        || list(&map["doors"]).iter().any(|door| is_between(&door["ends"][0], &door["ends"][1], 18.0))
}

#[test]
fn left_alone_every_npc_keeps_attacking() {
    for seed in [0, 1, u32::MAX] {
        let mut game = Game::new(seed).unwrap();
        game.set_crowd(6).unwrap();
        for period in 0..3 {
            let mut moods = vec![Vec::new(); 6];
            for _ in 0..120 {
                play(&mut game, 1);
                let frame = game.frame(usize::MAX);
                moods
                    .iter_mut()
                    .zip(list(&frame["npcs"]))
                    .for_each(|(seen, npc)| seen.push(npc["mood"].clone()));
            }
            for seen in moods {
                let has = |mood: &str| seen.iter().any(|other| other == mood);
                assert!(
                    has("attack") && has("retreat") && !has("stuck"),
                    "seed {seed}, period {period}: {seen:?}"
                );
            }
        }
    }
}

#[test]
fn whatever_the_visitor_does_nobody_passes_a_wall_or_a_locked_door() {
    for seed in 10..13 {
        let (mut game, mut random) = (Game::new(seed).unwrap(), fastrand::Rng::with_seed(seed.into()));
        game.set_crowd(10).unwrap();
        let (map, mut crossings) = (game.map(), 0);
        for _ in 0..800 {
            match random.u8(..60) {
                0 => game.toggle_lock(random.usize(..14)),
                1 => game.toggle_light(random.usize(..14)),
                2 => game.move_player(random.f32() * 1_100.0, random.f32() * 800.0),
                3 => game.set_roaming(true),
                4 => game.set_crowd(random.usize(..14)).unwrap(),
                _ => {}
            }
            let before = game.frame(random.usize(..14));
            game.advance(Duration::from_secs(1) / FRAMES_PER_SECOND);
            let after = game.frame(usize::MAX);
            for (was, is) in list(&before["npcs"]).iter().zip(list(&after["npcs"])) {
                assert!(is_on_the_floor(&map, spot(&is["spot"])), "seed {seed}: {is}");
                if was["area"] != is["area"] {
                    let joins = |door: &Value| {
                        [was, is].iter().all(|npc| list(&door["areas"]).contains(&npc["area"]))
                    };
                    let door = list(&map["doors"]).iter().position(joins).unwrap();
                    assert!(
                        before["locked"][door] == false || after["locked"][door] == false,
                        "seed {seed}: {is}"
                    );
                    crossings += 1;
                }
            }
        }
        assert!(crossings > 0, "seed {seed}");
    }
}

#[test]
fn the_roaming_player_turns_back_at_a_door_that_is_locked_on_the_way() {
    let mut outcomes = [0, 0];
    // The doors are locked a little later each time, from before the player sets off until after the crossing.
    for delay in (0..60).step_by(3) {
        let mut game = Game::new(1).unwrap();
        let (map, start) = (game.map(), game.frame(0));
        (0..105 + delay).for_each(|_| game.advance(Duration::from_secs(1) / FRAMES_PER_SECOND));
        let locked_at = spot(&game.frame(0)["player"]["spot"]);
        list(&start["locked"])
            .iter()
            .enumerate()
            .filter(|(_, locked)| **locked == false)
            .for_each(|(door, _)| game.toggle_lock(door));
        play(&mut game, 8);
        let end = game.frame(0)["player"].clone();
        let gap = |room: &Value| {
            let (low, high) = (spot(&room["low"]), spot(&room["high"]));
            (0..2)
                .map(|axis| (locked_at[axis].clamp(low[axis], high[axis]) - locked_at[axis]).abs())
                .sum::<f64>()
        };
        let nearest = list(&map["rooms"]).iter().map(gap).fold(f64::MAX, f64::min);
        assert_eq!(gap(&map["rooms"][end["area"].as_u64().unwrap() as usize]), nearest, "delay {delay}");
        assert!(is_on_the_floor(&map, spot(&end["spot"])));
        outcomes[usize::from(end["area"] == start["player"]["area"])] += 1;
    }
    assert!(outcomes[0] > 0 && outcomes[1] > 2, "{outcomes:?}");
}

#[test]
fn a_player_who_is_locked_in_is_explained_by_a_door_that_no_keycard_opens() {
    let mut explained = 0;
    for (seed, area) in (0..3).flat_map(|seed| (0..10).map(move |area| (seed, area))) {
        let mut game = Game::new(seed).unwrap();
        game.set_crowd(1).unwrap();
        let (map, start) = (game.map(), game.frame(0));
        let doors = || {
            list(&map["doors"])
                .iter()
                .enumerate()
                .filter(|(_, door)| list(&door["areas"]).contains(&area.into()))
        };
        if start["npcs"][0]["area"] == area || doors().any(|(_, door)| door["hasKeycard"] == true) {
            continue;
        }
        let [x, y] = spot(&map["rooms"][area]["low"]);
        game.move_player(x as f32 + 30.0, y as f32 + 30.0);
        doors().for_each(|(door, _)| game.toggle_lock(door));
        game.advance(Duration::ZERO);
        let mind = &game.frame(0)["mind"];
        let Some(why) = mind["why"].as_str().filter(|_| mind["goal"] == "Wound the player") else { continue };
        let names =
            |door: &Value| why.starts_with(&format!("{} is locked, and ", door["name"].as_str().unwrap()));
        assert!(doors().any(|(_, door)| names(door)), "seed {seed}, area {area}: {why}");
        explained += 1;
    }
    assert!(explained >= 5, "{explained}");
}
