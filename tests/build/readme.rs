//! Compiles the level of the README's quick start, so that its program runs as a doctest.

use std::path::Path;
use std::{env, fs, io};

pub fn write() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../README.md");
    let readme = fs::read_to_string("../README.md")?;
    let file = |name: &str| {
        let is_named = |block: &&str| block.lines().next().is_some_and(|line| line.ends_with(name));
        let mut blocks =
            readme.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
        blocks.find(is_named).unwrap_or_else(|| panic!("no code block of README.md begins with {name}"))
    };
    let program = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("quick_start.rs");
    fs::write(&program, file("src/main.rs"))?;
    // Cargo watches the domain's file, and would take a new one as a reason to run this script again.
    fs::File::options()
        .write(true)
        .open(&program)?
        .set_modified(fs::metadata("../README.md")?.modified()?)?;
    bitplan::build::Build::new(program).level_text("bank", file("levels/bank.pddl")).write("rooms");
    Ok(())
}
