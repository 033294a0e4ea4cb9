//! Two days in a town of 60 people and 10 guards: shifts, shops with hours, needs, talks, loads for two and a thief.
//!
//! Name a file after `--`, and it writes a trace there for `bitplan view`.
//!
//! `rules` has the domain, `map` the pathfinder, `game` senses and acts, and `account` keeps count.

mod account;
mod game;
mod map;
mod rules;

use bitplan::{Crowd, Recorder};
use game::{FRAME_TIME, Game};
use rules::town::{DAY, DEFAULT};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut recording = std::env::args_os().nth(1).map(|path| (path, Recorder::new(32 << 20)));
    let mut game = Game::new()?;
    let start = game.time();
    for day in 1..=2 {
        while game.time() < start + day * DAY {
            game.play_frame()?;
            if let Some((_, recorder)) = &mut recording {
                recorder.crowd(
                    &mut game.crowd,
                    FRAME_TIME,
                    |id| game.people[&id].name.clone(),
                    |_| &game.walks,
                );
            }
        }
        if day == 1 {
            let save = serde_json::to_string(&game.crowd.save())?;
            game.crowd = Crowd::restore(&serde_json::from_str(&save)?, &DEFAULT).value;
            game.account.tell(game.time(), "The game is saved and loaded.".into());
        }
    }
    println!("{}", game.account);
    if let Some((path, recorder)) = recording {
        std::fs::write(path, recorder.to_string())?;
    }
    Ok(())
}
