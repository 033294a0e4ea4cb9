//! Two hundred colonists haul, craft, build, eat and sleep on one budget, while finished work leaves the level and new work
//! enters it.
//!
//! `rules` has the domain, `land` lays out the map and answers the hooks, and `game` runs the frames.

mod game;
mod land;
mod rules;

use game::Game;

const BUILDINGS_WANTED: u32 = 120;

fn main() -> Result<(), bitplan::Error> {
    let mut game = Game::new(1)?;
    while game.buildings.values().sum::<u32>() < BUILDINGS_WANTED {
        game.advance()?;
        if !game.is_grounding() && game.done.len() >= 20 {
            game.renew(game.done.len())?;
        }
    }
    let (colonists, seconds) = (game.colonists.len(), game.frame / 60);
    println!(
        "In {seconds} seconds of play, {colonists} colonists stored {} stacks and built:",
        game.stacks_stored
    );
    game.buildings.iter().for_each(|(building, count)| println!("{count:>4} × {building}"));
    Ok(())
}
