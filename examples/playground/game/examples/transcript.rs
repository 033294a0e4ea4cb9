//! Prints the transcript of each seed on the command line, to compare with the browser's.

fn main() -> Result<(), std::num::ParseIntError> {
    for seed in std::env::args().skip(1) {
        print!("{}", bitplan_playground_game::transcript(seed.parse()?));
    }
    Ok(())
}
