//! SimpleFPS for bitplan: the domain, and levels that are compiled in.
//!
//! SimpleFPS is a planning benchmark by Michail Papakonstantinou and Stavros Vassos (University of Athens, 2011).
//!
//! ```
//! use bitplan_simplefps::{Goal, levels};
//!
//! let state = levels::A10_N100.initial_state();
//! let mut planner = bitplan::Planner::new();
//! println!("{}", planner.plan(&state, Goal::G4, &mut ())?);
//! # Ok::<(), bitplan::NoPlan>(())
//! ```

#![no_std]

mod domain;

pub use domain::simplefps::*;
pub use levels::LEVELS;

bitplan::include_levels! {
    /// Generated levels of 5, 7 and 10 areas, with 10, 50 and 100 points. All four goals have a plan in each.
    pub mod levels for crate::domain::simplefps;
}

/// Locks or unlocks a door.
///
/// # Errors
///
/// The door is not in the state's level.
pub fn set_locked(state: &mut State, door: Waypoint, locked: bool) -> Result<(), bitplan::Error> {
    state.set(closed(door), locked)?;
    state.set(open(door), !locked)
}

/// Switches an area's light.
///
/// # Errors
///
/// The area is not in the state's level.
pub fn set_light(state: &mut State, area: Area, on: bool) -> Result<(), bitplan::Error> {
    state.set(lighted(area), on)?;
    state.set(dark(area), !on)
}

/// Puts the player in an area. A character who stood next to the player is left in the open.
///
/// # Errors
///
/// The player or the area is not in the state's level.
pub fn move_player(state: &mut State, player: Player, to: Area) -> Result<(), bitplan::Error> {
    let moves = !state.get(point_of_interest(player, to));
    state.set(point_of_interest(player, to), true)?;
    for area in state.level().clone().objects::<Area>().filter(|area| *area != to) {
        state.set(point_of_interest(player, area), false)?;
    }
    if moves && state.get(npc_close_to(player)) {
        state.set(npc_close_to(player), false)?;
        state.set(npc_not_close_to_point(), true)?;
    }
    Ok(())
}
