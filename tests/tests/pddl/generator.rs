//! The SimpleFPS generator.

use bitplan_generator::{Error, Generator, Goal};

fn text(areas: u32, connectivity: f64, points: u32, seed: u64, number: u32) -> String {
    Generator::new(areas, connectivity, points, Goal::All).unwrap().problem(seed, number).text
}

/// FNV-1a.
fn fingerprint(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[test]
fn a_seed_always_gives_the_same_level() {
    let levels = [text(10, 0.3, 100, 1, 0), text(10, 0.3, 100, 1, 1), text(5, 0.0, 10, u64::MAX, 9)];
    assert_eq!(
        levels.map(|level| fingerprint(&level)),
        [15949430637018442294, 10035133564920638425, 16834561086579800737]
    );
}

#[test]
fn levels_follow_the_rules() {
    for seed in 0..20 {
        let level = text(7, 0.4, 30, seed, 0);
        let count = |predicate: &str| level.matches(&format!("({predicate} ")).count();
        assert_eq!(count("gun") + count("knife") + count("medikit") + count("cover-point"), 30);
        assert_eq!((count("control-box"), count("dark") + count("lighted")), (7, 7));
        assert_eq!((count("keycard"), count("ammo")), (count("closed"), count("unloaded")));
    }
}

#[test]
fn connectivity_runs_from_a_tree_to_every_pair() {
    let doors = |connectivity, seed| text(10, connectivity, 3, seed, 0).matches("(waypoint ").count();
    assert_eq!((doors(0.0, 1), doors(1.0, 1)), (9, 45));
    let total: usize = (0..200).map(|seed| doors(0.6, seed)).sum();
    assert!(total.abs_diff(200 * 27) < 200, "{total}");
}

#[test]
fn impossible_arguments_are_refused() {
    assert_eq!(Generator::new(0, 0.3, 10, Goal::All), Err(Error::Areas));
    assert_eq!(Generator::new(5, 1.1, 10, Goal::All), Err(Error::Connectivity));
    assert_eq!(Generator::new(5, f64::NAN, 10, Goal::All), Err(Error::Connectivity));
    assert_eq!(Generator::new(5, 0.3, 2, Goal::All), Err(Error::Points));
    assert_eq!(Generator::new(5, 0.3, 0, Goal::Cover), Err(Error::Points));
    assert_eq!("g5".parse::<Goal>(), Err(Error::Goal));
}
