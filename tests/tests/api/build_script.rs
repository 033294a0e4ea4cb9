//! A game's own crate: no_std, a renamed dependency, every lint denied, and levels from build.rs.

use crate::fixtures::FOLDER;
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

const MANIFEST: &str = r#"
[package]
name = "game"
edition = "2021"
[workspace]
[dependencies]
ai = { package = "bitplan", path = 'RUNTIME', default-features = false }
[build-dependencies]
ai = { package = "bitplan", path = 'RUNTIME', features = ["build"] }
[profile.dev]
debug = false
"#;

const BUILD: &str = r#"
use ai::build::Build;
fn main() {
    Build::new("src/heist.rs").level("museum.pddl").write("maps");
    Build::new("pddl/keywords.pddl").levels_in("pddl").write("keywords");
}
"#;

const LIBRARY: &str = "
//! A game.
#![no_std]
#![forbid(unsafe_code, missing_docs)]
#![deny(warnings, missing_debug_implementations, unused_qualifications, rust_2018_idioms)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]
pub mod heist;
ai::include_levels!(pub mod maps for heist::heist);
ai::include_domain!(pub mod keywords);
ai::domain! { mod unused; type Side = [Left]; var won(Side); verb win(side: Side) { effect: won(side); } }
";

struct Game(PathBuf);

impl Game {
    fn new() -> Self {
        let game = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-script"));
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        game.write("Cargo.toml", &MANIFEST.replace("RUNTIME", root.join("runtime").to_str().unwrap()));
        game.write("Cargo.lock", &fs::read_to_string(root.join("Cargo.lock")).unwrap());
        game.write("build.rs", BUILD);
        game.write("src/lib.rs", LIBRARY);
        game.write(
            "src/heist.rs",
            &format!("//! The domain.\n{}", fixture("heist.rs").replace("bitplan::", "ai::")),
        );
        game.write("museum.pddl", &fixture("museum.pddl"));
        game.write("pddl/keywords.pddl", &fixture("keywords.pddl"));
        game.write("pddl/loop.pddl", &fixture("loop.pddl"));
        game
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// What cargo printed, as `Ok` if the build passed.
    fn build(&self) -> Result<String, String> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["clippy", "--offline", "--verbose", "--color", "never", "--target-dir", "target"]);
        let output = cargo.current_dir(&self.0).output().unwrap();
        let text = String::from_utf8_lossy(&output.stderr).into_owned();
        if output.status.success() { Ok(text) } else { Err(text) }
    }
}

fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(FOLDER).join(name)).unwrap()
}

fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "expected {parts:?} in:\n{text}");
}

#[test]
fn a_game_builds_cleanly_once_and_hears_of_bad_levels() {
    let game = Game::new();
    game.build().unwrap_or_else(|text| panic!("{text}"));
    assert_says(&game.build().unwrap(), &["Fresh game"]);

    game.write("museum.pddl", &fixture("museum.pddl").replace("(barred vault)", "(barred crown)"));
    assert_says(&game.build().unwrap_err(), &["museum.pddl:3:", "`crown` has the type"]);

    game.write("museum.pddl", &fixture("museum.pddl").replace("coin fake", "coin coin"));
    assert_says(&game.build().unwrap(), &["warning: game@", "declared twice", "museum.pddl:2:"]);

    game.write("build.rs", &BUILD.replace(r#"levels_in("pddl")"#, r#"levels_in("src")"#));
    assert_says(&game.build().unwrap(), &["warning: game@", "`src` holds no problem"]);

    game.write("other.rs", &fixture("heist.rs").replace("0..=9", "0..=8"));
    game.write("build.rs", &BUILD.replace("src/heist.rs", "other.rs"));
    assert_says(&game.build().unwrap_err(), &["compiled for another domain"]);
}
