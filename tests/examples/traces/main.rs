//! Writes the traces on which the page of `bitplan view` is tested, into the folder that is named.

mod fort;
mod inn;
mod town;

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    std::fs::write(folder.join("story.trace"), fort::story()?.to_string())?;
    std::fs::write(folder.join("town.trace"), town::morning()?.to_string())?;
    for (name, (recorder, samples)) in [("crowd", fort::crowd()?), ("inn", inn::evening()?)] {
        std::fs::write(folder.join(name).with_extension("trace"), recorder.to_string())?;
        std::fs::write(folder.join(name).with_extension("tsv"), samples)?;
    }
    Ok(())
}
