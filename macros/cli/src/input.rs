//! From files to the model and its tables, through the compiler's driver.

use crate::output::{Failure, note};
use crate::saved;
use bitplan_compiler::driver::{CompiledLevel, Driver};
use bitplan_compiler::model::{Domain, Level};
use bitplan_compiler::report::{Diagnostic, Report, nearest};
use bitplan_compiler::{Limits, pddl};
use std::path::Path;

#[derive(clap::Args)]
pub struct Options {
    /// The level, where the `domain!` has several
    #[arg(long, value_name = "NAME", conflicts_with = "problem")]
    level: Option<String>,
    /// The `domain!`, where the file has several
    #[arg(long, value_name = "NAME")]
    module: Option<String>,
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
    pub fn limits(&self) -> Limits {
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

/// A domain, and the levels that the arguments leave to choose from.
pub struct Input {
    driver: Driver,
    pub domain: Domain,
    /// A problem, which is compiled only if its tables are needed.
    problem: Option<Level>,
    /// That is a level which a game has saved.
    is_saved: bool,
    declared: Vec<CompiledLevel>,
    /// How plans may leave the ranges that were made up for the problem's fluents.
    pub overflow: Option<pddl::Overflow>,
    /// The verbs that may lower the problem's metric.
    pub refunds: Option<pddl::Refunds>,
}

impl Input {
    pub fn read(domain: &Path, problem: Option<&Path>, options: &Options) -> Result<Self, Failure> {
        let mut driver = Driver::new(options.limits());
        driver.module.clone_from(&options.module);
        driver.expects_problem = problem.is_some();
        let read = driver.domain_file(domain);
        let read = settle(&mut driver, read)?;
        let mut input = Self {
            driver,
            domain: read.domain,
            problem: None,
            is_saved: false,
            declared: Vec::new(),
            overflow: None,
            refunds: None,
        };
        if let Some(path) = problem {
            input.read_problem(path)?;
        } else {
            let fitted = input.driver.fit(&input.domain, Vec::new(), pddl::Ranges::Tight);
            input.domain = settle(&mut input.driver, fitted)?.domain;
            input.declared = read.levels;
        }
        options.level.as_ref().map_or(Ok(()), |name| input.keep_level(name))?;
        Ok(input)
    }

    fn read_problem(&mut self, path: &Path) -> Result<(), Failure> {
        let source = self.driver.file(path);
        let source = settle(&mut self.driver, source)?;
        self.is_saved = saved::is_saved_level(self.driver.sources.text(source));
        let task = if self.is_saved {
            saved::read(&mut self.driver, &self.domain, source).map(|(domain, level)| pddl::Task {
                domain,
                level,
                overflow: None,
                refunds: None,
            })
        } else {
            self.driver.problem(&self.domain, source)
        };
        let task = settle(&mut self.driver, task)?;
        self.domain = task.domain;
        self.problem = Some(task.level);
        self.overflow = task.overflow;
        self.refunds = task.refunds;
        Ok(())
    }

    fn keep_level(&mut self, name: &str) -> Result<(), Failure> {
        let folded = |name: &str| name.to_lowercase().replace('-', "_");
        let names = self.declared.iter().map(|declared| declared.level.name.text.as_str());
        let exact = names.clone().position(|known| known == name);
        let Some(index) = exact.or_else(|| names.clone().position(|known| folded(known) == folded(name)))
        else {
            let fix = nearest(name, names)
                .map_or_else(|| self.how_to_choose(), |near| format!("did you mean `{near}`?"));
            return Err(Failure::usage(format!("there is no level `{name}`"), fix));
        };
        self.declared = vec![self.declared.swap_remove(index)];
        Ok(())
    }

    fn how_to_choose(&self) -> String {
        let names: Vec<_> =
            self.declared.iter().map(|declared| format!("`{}`", declared.level.name)).collect();
        match names.is_empty() {
            true => "name a PDDL problem file after the domain".into(),
            false => format!("choose with `--level`: {}", names.join(", ")),
        }
    }

    /// The one level that is meant.
    pub fn level(&self) -> Result<&Level, Failure> {
        match (&self.problem, &self.declared[..]) {
            (Some(level), _) | (None, [CompiledLevel { level, .. }]) => Ok(level),
            (None, []) => Err(Failure::usage("there is no level", self.how_to_choose())),
            (None, _) => Err(Failure::usage("there are several levels", self.how_to_choose())),
        }
    }

    /// Takes each level that is left, with its tables.
    pub fn compile(&mut self) -> Result<Vec<CompiledLevel>, Failure> {
        if let Some(level) = self.problem.take() {
            let compile = if self.is_saved { Driver::compile_as_in_play } else { Driver::compile };
            let compiled = compile(&mut self.driver, &self.domain, level);
            self.declared.push(settle(&mut self.driver, compiled)?);
        }
        Ok(std::mem::take(&mut self.declared))
    }

    /// A PDDL domain and its problem, with names in the letter case of their declarations.
    pub fn as_declared(&self, level: &Level) -> (Domain, Level) {
        let (mut domain, mut level) = (self.domain.clone(), level.clone());
        pddl::restore_case(&mut domain, &mut level, &self.driver.sources);
        (domain, level)
    }

    /// The actions, and the tasks if the plan lists them.
    pub fn read_plan(&mut self, path: &Path) -> Result<(Vec<pddl::Step>, Option<Vec<pddl::Node>>), Failure> {
        let source = self.driver.file(path);
        let source = settle(&mut self.driver, source)?;
        let (text, mut report) = (self.driver.sources.text(source), Report::default());
        let (domain, level) = (&self.domain, self.level()?);
        let plan = match pddl::is_decomposition(text) {
            true => pddl::read_decomposition(domain, level, source, text, &mut report)
                .map(|plan| (plan.steps, Some(plan.tasks))),
            false => pddl::read_plan(domain, level, source, text, &self.driver.limits, &mut report)
                .map(|steps| (steps, None)),
        };
        plan.ok_or_else(|| Failure::BadInput(self.driver.sources.render(&report)))
    }

    pub fn render(&self, diagnostics: Vec<Diagnostic>) -> String {
        self.driver.sources.render(&Report { diagnostics })
    }
}

/// Shows the warnings so far, or fails with the errors.
fn settle<T>(driver: &mut Driver, value: Option<T>) -> Result<T, Failure> {
    let said = driver.render();
    driver.report = Report::default();
    value.inspect(|_| note(&said)).ok_or(Failure::BadInput(said))
}
