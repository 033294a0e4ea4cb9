//! Plans for a character in a shooter, on a precompiled level of 10 areas and 100 points.
//!
//! Run it with `cargo run --release --example simplefps`.

use bitplan::{NoPlan, Planner};
use bitplan_simplefps::{Goal, levels};
use std::time::Instant;

const SEARCHES: usize = 1_001;

fn main() -> Result<(), NoPlan> {
    let level = &levels::A10_N100;
    let state = level.initial_state();
    let mut planner = Planner::new();

    let started = Instant::now();
    let plan = planner.plan(&state, Goal::G4, &mut ())?;
    let first = started.elapsed();

    println!("Level {}: 10 areas, 100 points, {} ground actions", level.name(), level.operator_count());
    println!("Goal: wound the player, heal and take cover\n");
    for (number, action) in (1..).zip(&plan) {
        println!("{number:>3}. {}", level.display(action));
    }

    // A planner keeps its memory but no answers, so each of these searches starts from nothing.
    let mut times = Vec::with_capacity(SEARCHES);
    for _ in 0..SEARCHES {
        let started = Instant::now();
        planner.plan(&state, Goal::G4, &mut ())?;
        times.push(started.elapsed());
    }
    times.sort_unstable();

    println!(
        "\nTime:   {first:.1?} for the first search, then {:.1?} (median of {SEARCHES})",
        times[SEARCHES / 2]
    );
    println!(
        "Memory: {} KiB of static tables, {} KiB of scratch",
        level.table_bytes().div_ceil(1024),
        planner.scratch_bytes().div_ceil(1024)
    );
    if cfg!(debug_assertions) {
        println!("This is a debug build. Add --release to see the real speed.");
    }
    Ok(())
}
