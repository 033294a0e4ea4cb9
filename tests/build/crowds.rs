//! Copies the domains of the benchmark `crowds`, at ten times their size.

use std::path::Path;
use std::{fs, io};

const SOURCES: [(&str, &str); 2] = [
    ("../examples/colony/rules.rs", "tenfold_rules.rs"),
    ("benches/crowds/tactics.rs", "tenfold_tactics.rs"),
];
const USUAL: &str = "const SCALE: usize = 1;";

pub fn write(folder: &Path) -> io::Result<()> {
    for (source, copy) in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        let text = fs::read_to_string(source)?;
        assert!(text.contains(USUAL), "{source} must declare `{USUAL}`");
        // An included file cannot have a doc comment of its own.
        fs::write(folder.join(copy), text.replace(USUAL, "const SCALE: usize = 10;").replace("//!", "//"))?;
    }
    Ok(())
}
