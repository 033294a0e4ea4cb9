//! Two hundred colonists haul, craft, build, eat and sleep on one budget, while finished work leaves the level and new work
//! enters it.
//!
//! Name a file after `--`, and it writes a trace there for `bitplan view`.
//!
//! `rules` has the domain, `land` lays out the map and answers the hooks, and `game` runs the frames.

mod game;
mod land;
mod rules;

use bitplan::Recorder;
use game::{Colonist, FRAME_TIME, Game};
use land::Outlook;

const BUILDINGS_WANTED: u32 = 120;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut recording = std::env::args_os().nth(1).map(|path| (path, Recorder::new(32 << 20)));
    let mut game = Game::new(1)?;
    while game.buildings.values().sum::<u32>() < BUILDINGS_WANTED {
        game.advance(if game.done.len() >= 20 { game.done.len() } else { 0 })?;
        recording.iter_mut().for_each(|(_, recorder)| record(&mut game, recorder));
    }
    let (colonists, seconds) = (game.colonists.len(), game.frame / 60);
    println!(
        "In {seconds} seconds of play, {colonists} colonists stored {} stacks and built:",
        game.stacks_stored
    );
    game.buildings.iter().for_each(|(building, count)| println!("{count:>4} × {building}"));
    Ok(recording.map_or(Ok(()), |(path, recorder)| std::fs::write(path, recorder.to_string()))?)
}

fn record(game: &mut Game, recorder: &mut Recorder) {
    for (Colonist { agent, state, here, .. }, number) in game.colonists.iter_mut().zip(1..) {
        let outlook = &mut Outlook { land: &game.land, from: *here };
        recorder.agent(format_args!("Colonist {number}"), agent, state, outlook);
    }
    recorder.end_frame(FRAME_TIME, [&game.planner]);
}
