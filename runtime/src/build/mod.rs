//! Compiles PDDL problems to static tables in build.rs. It needs the feature `build`.
//!
//! ```no_run
//! // In build.rs. The crate then declares `bitplan::include_levels!(mod maps for guard);`.
//! bitplan::build::Build::new("src/guard.rs").level("levels/barracks.pddl").write("maps");
//! ```

mod compile;
mod output;

use bitplan_compiler::Limits;
use std::path::{Path, PathBuf};
use std::string::String;
use std::{eprintln, fmt, process, vec::Vec};

/// A domain and the levels to compile for it. Paths are relative to the package's root.
#[derive(Clone, Debug)]
#[must_use = "nothing is compiled until `write` is called"]
pub struct Build {
    domain: PathBuf,
    module: Option<String>,
    levels: Vec<LevelSource>,
    limits: Limits,
    out_dir: Option<PathBuf>,
}

#[derive(Clone, Debug)]
enum LevelSource {
    File(PathBuf),
    Folder(PathBuf),
    Text { name: String, text: String },
}

/// Why nothing was written. It displays every fault with its file, line, cause and fix.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl Build {
    /// Names the Rust file that holds the [`domain!`](crate::domain), or a PDDL domain.
    ///
    /// Include the output with [`include_levels!`](crate::include_levels) for the first, and with
    /// [`include_domain!`](crate::include_domain) for the second.
    pub fn new(domain: impl AsRef<Path>) -> Self {
        let domain = domain.as_ref().into();
        Self { domain, module: None, levels: Vec::new(), limits: Limits::default(), out_dir: None }
    }

    /// Chooses a `domain!` by the name of its module, where the file holds several.
    pub fn module(mut self, name: &str) -> Self {
        self.module = Some(name.into());
        self
    }

    /// Adds a PDDL problem. The level is named after the file: `old-mill.pddl` becomes `OLD_MILL`.
    pub fn level(mut self, path: impl AsRef<Path>) -> Self {
        self.levels.push(LevelSource::File(path.as_ref().into()));
        self
    }

    /// Adds every `.pddl` and `.hddl` file in a folder, except the domain and hidden files, in the order of their names.
    /// A folder with none gets a warning.
    pub fn levels_in(mut self, folder: impl AsRef<Path>) -> Self {
        self.levels.push(LevelSource::Folder(folder.as_ref().into()));
        self
    }

    /// Adds a PDDL problem that build.rs made itself.
    pub fn level_text(mut self, name: impl Into<String>, pddl: impl Into<String>) -> Self {
        self.levels.push(LevelSource::Text { name: name.into(), text: pddl.into() });
        self
    }

    /// Sets how many bytes one input may have. The default is 64 MiB.
    pub fn file_size_limit(mut self, bytes: usize) -> Self {
        self.limits.file_size = bytes;
        self
    }

    /// Sets how deep brackets and formulas may nest. The default is 128.
    pub fn nesting_limit(mut self, depth: usize) -> Self {
        self.limits.nesting = depth;
        self
    }

    /// Sets how many ground actions, goals and facts a level may have, each. The default is a million.
    pub fn ground_limit(mut self, count: usize) -> Self {
        self.limits.ground_size = count;
        self
    }

    /// Writes to this folder instead of cargo's `OUT_DIR`, so that a test can run a build.
    pub fn out_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.out_dir = Some(folder.as_ref().into());
        self
    }

    /// Compiles the levels for the module `name`. On errors it prints them and fails the build.
    ///
    /// It passes warnings to cargo, has cargo run build.rs again when an input changes, and touches only those
    /// files in `OUT_DIR` whose contents differ.
    pub fn write(&self, name: &str) {
        if let Err(error) = self.try_write(name) {
            eprintln!("{error}");
            process::exit(1);
        }
    }

    /// As [`write`](Self::write), but returns the errors.
    ///
    /// # Errors
    ///
    /// An input cannot be read or has faults, or the output cannot be written.
    pub fn try_write(&self, name: &str) -> Result<(), Error> {
        let folder = output::folder(self.out_dir.as_deref(), name)?;
        output::write(&folder, name, &compile::compile(self)?, &self.limits)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

/// The same as `Display`, since that is what `unwrap` and `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
