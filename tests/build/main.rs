//! Writes the generated sources that the tests compile.

mod crowds;
mod levels;
mod readme;
mod trees;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    levels::write();
    readme::write()?;
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    crowds::write(&folder)?;
    fs::write(folder.join("random_trees.rs"), trees::random())?;
    fs::write(folder.join("large_trees.rs"), trees::large())
}
