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
