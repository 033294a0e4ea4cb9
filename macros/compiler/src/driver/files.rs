//! The driver as build.rs and the command use it.

use super::{CompiledLevel, compile_level, compile_module};
use crate::model::{Domain, Level, Span};
use crate::pddl::{Fitted, Problem, Ranges, Task};
use crate::report::{Diagnostic, Report, Sources};
use crate::solve::Request;
use crate::{Limits, check, pddl, syntax};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A checked domain.
#[derive(Clone, Debug)]
pub struct Input {
    /// The declarations. Those of a PDDL domain have yet to be [fitted](Driver::fit).
    pub domain: Domain,
    /// The levels of a `domain!`. A PDDL domain has none.
    pub levels: Vec<CompiledLevel>,
}

/// Reads and compiles files. A method that returns `None` has added errors to `report`.
#[derive(Debug, Default)]
pub struct Driver {
    /// A `domain!` can raise these with `#[limits(..)]`, for itself and the problems read after it.
    pub limits: Limits,
    /// The name of the module to read from a Rust file that holds several domains.
    pub module: Option<String>,
    /// Whether a problem will be the level. A `domain!`'s own levels are then not compiled or judged.
    pub expects_problem: bool,
    /// The goals that have `#[solve]` in the last `domain!`, which holds for the problems read after it too.
    pub solved: Vec<usize>,
    /// Every text so far.
    pub sources: Sources,
    /// Every error and warning so far.
    pub report: Report,
}

impl Driver {
    /// A driver that has read nothing.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// Reads a file into `sources`, and returns its number there.
    pub fn file(&mut self, path: &Path) -> Option<u32> {
        let name = path.display().to_string();
        match read_at_most(path, self.file_size()) {
            // A byte order mark selects UTF-16. Bad bytes are harmless in a comment, and refused elsewhere.
            Ok(Some(bytes)) => self.text(&name, &encoding_rs::UTF_8.decode(&bytes).0),
            Ok(None) => self.too_large(&name),
            Err(error) => {
                let message = format!("cannot read `{name}`: {error}");
                self.report.push(Diagnostic::error(
                    Span::default(),
                    message,
                    "give the path of a readable file",
                ));
                None
            }
        }
    }

    /// Adds a text to `sources` as if it were the file `name`, and returns its number there.
    pub fn text(&mut self, name: &str, text: &str) -> Option<u32> {
        if text.len() > self.file_size() {
            return self.too_large(name);
        }
        Some(self.sources.add(name, text.strip_prefix('\u{feff}').unwrap_or(text)))
    }

    /// Reads and checks a PDDL domain or the `domain!` in a Rust file, and compiles the levels in it.
    pub fn domain_file(&mut self, path: &Path) -> Option<Input> {
        let source = self.file(path)?;
        self.domain(source, path)
    }

    /// The same from a text. `name` stands for the file's name.
    pub fn domain_text(&mut self, name: &str, text: &str) -> Option<Input> {
        let source = self.text(name, text)?;
        self.domain(source, Path::new(name))
    }

    fn domain(&mut self, source: u32, path: &Path) -> Option<Input> {
        let text = self.sources.text(source);
        if !is_rust(path, text) {
            let domain = pddl::read_domain(source, text, &self.limits, &mut self.report)?;
            return Some(Input { domain, levels: Vec::new() });
        }
        let mut report = Report::default();
        let mut module = syntax::read_file(source, text, self.module.as_deref(), &self.limits, &mut report);
        if let Some(module) = module.as_mut().filter(|_| self.expects_problem) {
            module.levels.clear();
        }
        let levels = module.as_ref().and_then(|module| compile_module(module, &mut report));
        self.report.diagnostics.append(&mut report.diagnostics);
        let module = module?;
        self.limits = module.limits;
        self.solved = module.solved;
        Some(Input { domain: module.domain, levels: levels? })
    }

    /// Reads the PDDL problem that [`file`](Self::file) or [`text`](Self::text) numbered `source`.
    pub fn read_problem(&mut self, domain: &Domain, source: u32) -> Option<Problem> {
        pddl::read_problem(domain, source, self.sources.text(source), &self.limits, &mut self.report)
    }

    /// Fits a domain to its problems, and checks the levels.
    pub fn fit(&mut self, domain: &Domain, problems: Vec<Problem>, ranges: Ranges) -> Option<Fitted> {
        let fitted = pddl::fit(domain, problems, ranges, &mut self.report)?;
        let errors: Vec<_> =
            fitted.tasks.iter().filter_map(|task| check::level(&task.domain, &task.level).err()).collect();
        let fitted = errors.is_empty().then_some(fitted);
        self.report.diagnostics.extend(errors);
        fitted
    }

    /// Reads one problem, and fits the domain to it alone.
    pub fn problem(&mut self, domain: &Domain, source: u32) -> Option<Task> {
        let problem = self.read_problem(domain, source)?;
        self.fit(domain, vec![problem], Ranges::Tight)?.tasks.pop()
    }

    /// Grounds a checked level and prepares its tables.
    pub fn compile(&mut self, domain: &Domain, level: Level) -> Option<CompiledLevel> {
        let request = Request { demanded: &self.solved, levels: 1 };
        compile_level(domain, level, &self.limits, request, &mut self.report)
    }

    /// The same as a running game does it, which solves no goals.
    pub fn compile_as_in_play(&mut self, domain: &Domain, level: Level) -> Option<CompiledLevel> {
        let tables =
            crate::compile(domain, &level, &self.limits).map_err(|error| self.report.push(error)).ok()?;
        Some(CompiledLevel { level, tables })
    }

    /// The errors and warnings so far, with their places and source lines.
    pub fn render(&self) -> String {
        self.sources.render(&self.report)
    }

    /// Spans count bytes in 32 bits.
    fn file_size(&self) -> usize {
        self.limits.file_size.min(i32::MAX as usize)
    }

    fn too_large(&mut self, name: &str) -> Option<u32> {
        let message = format!("this file is larger than the limit of {} bytes", self.file_size());
        let span = Span { source: self.sources.add(name, " "), start: 0, end: 0 };
        self.report.push(Diagnostic::error(
            span,
            message,
            "split the input, or raise the limit on file size",
        ));
        None
    }
}

/// `None` if the file is longer than `limit`. A pipe has no length, so the reading is bounded too.
fn read_at_most(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > limit as u64 {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= limit).then_some(bytes))
}

/// The extension decides, and without a known one the first character does.
fn is_rust(path: &Path, text: &str) -> bool {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "rs" => true,
        Some(extension) if extension == "pddl" || extension == "hddl" => false,
        _ => !text.trim_start().starts_with(['(', ';']) && text.contains('!'),
    }
}
