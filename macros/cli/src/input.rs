//! From files to the model and its tables.

use crate::output::{Failure, note};
use bitplan_compiler::model::{Domain, Level};
use bitplan_compiler::report::{Diagnostic, Report, Sources};
use bitplan_compiler::{Limits, pddl};
use std::path::Path;

#[derive(clap::Args)]
pub struct Options {
    /// The largest file to read
    #[arg(long, value_name = "BYTES", value_parser = parse_size, help_heading = "Limits")]
    max_file_size: Option<usize>,
    /// The deepest nesting of brackets and formulas
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000), help_heading = "Limits")]
    max_nesting: Option<u16>,
    /// The most ground actions, goals and fact instances, each
    #[arg(long, value_name = "N", value_parser = parse_size, help_heading = "Limits")]
    max_ground_size: Option<usize>,
}

impl Options {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.file_size = self.max_file_size.unwrap_or(limits.file_size);
        limits.nesting = self.max_nesting.map_or(limits.nesting, usize::from);
        limits.ground_size = self.max_ground_size.unwrap_or(limits.ground_size);
        limits
    }
}

/// Reads `1500`, `64M` or `2GiB`.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let (digits, unit) =
        text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.trim().to_lowercase().as_str() {
        "" | "b" => Some(0),
        "k" | "kb" | "kib" => Some(10),
        "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let size = digits.parse::<usize>().ok().zip(shift).map(|(count, shift)| count.saturating_mul(1 << shift));
    size.ok_or_else(|| "write a whole number, with K, M or G after it if you like".into())
}

pub struct Input {
    sources: Sources,
    report: Report,
    limits: Limits,
    domain: Domain,
    levels: Vec<Level>,
}

impl Input {
    pub fn read(domain: &Path, problem: Option<&Path>, options: &Options) -> Result<Self, Failure> {
        let (sources, report, limits) = (Sources::default(), Report::default(), options.limits());
        let mut input = Self { sources, report, limits, domain: Domain::default(), levels: Vec::new() };
        let source = input.open(domain)?;
        let read = pddl::read_domain(source, input.sources.text(source), &limits, &mut input.report);
        input.domain = input.settle(read)?;
        if let Some(problem) = problem {
            let source = input.open(problem)?;
            let read = pddl::read_problem(
                &input.domain,
                source,
                input.sources.text(source),
                &limits,
                &mut input.report,
            );
            input.levels = vec![input.settle(read)?];
        }
        Ok(input)
    }

    fn open(&mut self, path: &Path) -> Result<u32, Failure> {
        let bytes = std::fs::read(path).map_err(|error| {
            Failure::usage(format!("cannot read {}: {error}", path.display()), "check the path")
        })?;
        Ok(self.sources.add(path.display().to_string(), String::from_utf8_lossy(&bytes)))
    }

    /// Shows the warnings so far, or fails with the errors.
    fn settle<T>(&mut self, value: Option<T>) -> Result<T, Failure> {
        let said = self.sources.render(&std::mem::take(&mut self.report));
        value.inspect(|_| note(&said)).ok_or(Failure::BadInput(said))
    }

    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    pub fn one_level(&mut self) -> Result<Level, Failure> {
        self.levels
            .pop()
            .ok_or_else(|| Failure::usage("there is no level", "name a problem file after the domain"))
    }

    pub fn compile(&mut self, level: &Level) -> Result<Vec<u8>, Failure> {
        bitplan_compiler::compile(&self.domain, level, &self.limits)
            .map_err(|error| Failure::BadInput(self.render(error)))
    }

    pub fn compile_all(&mut self) -> Result<Vec<(Level, Vec<u8>)>, Failure> {
        std::mem::take(&mut self.levels)
            .into_iter()
            .map(|level| self.compile(&level).map(|bytes| (level, bytes)))
            .collect()
    }

    pub fn read_plan(&mut self, level: &Level, path: &Path) -> Result<Vec<pddl::Step>, Failure> {
        let source = self.open(path)?;
        let steps = pddl::read_plan(
            &self.domain,
            level,
            source,
            self.sources.text(source),
            &self.limits,
            &mut self.report,
        );
        self.settle(steps)
    }

    pub fn render(&self, diagnostic: Diagnostic) -> String {
        self.sources.render(&Report { diagnostics: vec![diagnostic] })
    }
}
