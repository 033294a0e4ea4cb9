//! The time that one more level adds to a game's build, in cargo's default debug profile.

use crate::case::{CONNECTIVITY, generate};
use crate::measure::microseconds;
use bitplan_tests::report::{Report, Target, figure, time};
use bitplan_tests::statistics::quantile;
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const MORE_LEVELS: u32 = 8;
const RUNS: usize = 3;

const DEPENDENCIES: &str = r#"
[dependencies]
bitplan = { path = 'ROOT/runtime' }
[build-dependencies]
bitplan = { path = 'ROOT/runtime', features = ["build"] }
"#;
const BUILD: &str =
    r#"fn main() { bitplan::build::Build::new("src/domain.rs").levels_in("levels").write("levels"); }"#;
const MAIN: &str = r#"
mod domain;
bitplan::include_levels!(mod levels for crate::domain::simplefps);
fn main() { levels::LEVELS.iter().for_each(|level| println!("{}", level.name())); }
"#;

struct Package(PathBuf);

impl Package {
    fn new(name: &str, dependencies: &str, main: &str) -> Self {
        let package = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("building").join(name));
        let manifest = format!("[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]\n{dependencies}");
        package.write("Cargo.toml", &manifest);
        package.write("src/main.rs", main);
        package
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.0.join(file);
        let folder = path.parent().expect("the file is in a folder");
        fs::create_dir_all(folder).and_then(|()| fs::write(&path, text)).expect("a temporary file");
    }

    fn cargo(&self, arguments: &[&str]) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).args(["--offline", "--target-dir", "target"]).current_dir(&self.0);
        let output = cargo.output().expect("cargo runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// The least time to build it from nothing, when its dependencies are built.
    fn build_time(&self) -> f64 {
        self.cargo(&["build"]);
        let times = (0..RUNS).map(|_| {
            self.cargo(&["clean", "--package", "game"]);
            microseconds(|| self.cargo(&["build"]))
        });
        quantile(times, 0.0)
    }

    fn with_levels(&self, count: u32) -> &Self {
        _ = fs::remove_dir_all(self.0.join("levels"));
        for number in 0..count {
            self.write(&format!("levels/level{number}.pddl"), &generate(10, CONNECTIVITY, 100, number));
        }
        self
    }
}

pub fn run(report: &mut Report) {
    let read = |file| fs::read_to_string(Path::new(ROOT).join(file)).expect("a file of the workspace");
    let game = Package::new("game", &DEPENDENCIES.replace("ROOT", ROOT), MAIN);
    game.write("Cargo.lock", &read("Cargo.lock"));
    game.write("src/domain.rs", &read("generated/src/domain.rs"));
    game.write("build.rs", BUILD);
    let [one, more] = [1, 1 + MORE_LEVELS].map(|count| game.with_levels(count).build_time());
    let (each, empty) =
        ((more - one) / f64::from(MORE_LEVELS), Package::new("empty", "", "fn main() {}").build_time());
    let rows = [("An empty crate", empty), ("SimpleFPS with one level", one), ("Each further level", each)];
    let rows = rows.map(|(name, taken)| format!("{name} | {} | {}×", time(taken), figure(taken / empty)));
    report.table("building", "Debug build | Time | Over an empty crate", rows);
    report.target("One more level over an empty crate's build", each / empty, Target::AtMost(10.0));
}
