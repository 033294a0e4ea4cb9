//! Two hundred colonists haul, craft, build, eat and sleep in one crowd, while finished work leaves its pool and new work
//! enters it.
//!
//! Name a file after `--`, and it writes a trace there for `bitplan view`.
//!
//! `rules` has the domain, `land` lays out the map and answers the hooks, and `game` senses and acts.

mod game;
mod land;
mod rules;

use bitplan::{AgentId, Recorder};
use game::Game;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const BUILDINGS_WANTED: u32 = 120;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut recording = std::env::args_os().nth(1).map(|path| (path, Recorder::new(32 << 20)));
    let mut game = Game::new()?;
    while game.buildings.values().sum::<u32>() < BUILDINGS_WANTED {
        game.sense()?;
        let orders = game.crowd.tick(FRAME_TIME, |id| game.land.outlook(id)).to_vec();
        if let Some((_, recorder)) = &mut recording {
            let name = |id: AgentId| format!("Colonist {}", id.index() + 1);
            recorder.crowd(&mut game.crowd, FRAME_TIME, name, |id| game.land.outlook(id));
        }
        game.act(&orders)?;
    }
    println!(
        "In {} seconds of play, {} colonists stored {} stacks and built:",
        game.frame / 60,
        game.colonists.len(),
        game.stacks_stored
    );
    for (building, count) in &game.buildings {
        println!("{count:>4} × {building}");
    }
    if let Some((path, recorder)) = recording {
        std::fs::write(path, recorder.to_string())?;
    }
    Ok(())
}
