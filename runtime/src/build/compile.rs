//! Runs the compiler over a build's inputs, and tells cargo about them.

use super::{Build, Error, LevelSource};
use bitplan_compiler::driver::{Driver, Input};
use bitplan_compiler::model::{Domain, Origin, Scale, Span};
use bitplan_compiler::pddl::{Fitted, Problem, Ranges};
use bitplan_compiler::report::Diagnostic;
use std::path::{Path, PathBuf};
use std::string::String;
use std::{format, fs, io, panic, println, thread, vec::Vec};

const STACK_BYTES: usize = 16 << 20;
const STACK_BYTES_PER_NESTING: usize = 16 << 10;
const MOST_STACK_BYTES: usize = 1 << 30;

/// The domain with the build's own levels.
pub(super) fn compile(build: &Build) -> Result<Input, Error> {
    // The compiler recurses as deep as formulas nest, and a main thread's stack may be small.
    let deep = build.limits.nesting.saturating_mul(STACK_BYTES_PER_NESTING);
    let worker = thread::Builder::new().stack_size(deep.clamp(STACK_BYTES, MOST_STACK_BYTES));
    thread::scope(|scope| match worker.spawn_scoped(scope, || run(build)) {
        Ok(worker) => worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
        Err(_) => run(build),
    })
}

fn run(build: &Build) -> Result<Input, Error> {
    let mut driver = Driver::new(build.limits);
    driver.module.clone_from(&build.module);
    watch(&build.domain);
    let Some(Input { domain, .. }) = driver.domain_file(&build.domain) else {
        return Err(Error(driver.render()));
    };
    if domain.origin == Origin::Rust {
        // The macro shows these warnings itself.
        driver.report.diagnostics.clear();
    }
    let mut problems = Vec::new();
    for (name, source) in read_problems(build, &mut driver) {
        let problem = named_problem(&mut driver, &domain, name, source, &problems);
        problems.extend(problem);
    }
    let Some(Fitted { domain, tasks }) = driver.fit(&domain, problems, Ranges::Roomy) else {
        return Err(Error(driver.render()));
    };
    warn_of_scales(&domain, &mut driver);
    let levels = tasks.into_iter().filter_map(|task| driver.compile(&task.domain, task.level)).collect();
    if driver.report.has_errors() {
        return Err(Error(driver.render()));
    }
    driver.render().trim_end().lines().for_each(|line| println!("cargo::warning={line}"));
    Ok(Input { domain, levels })
}

/// Each level's name, and the number of its text among the driver's sources.
fn read_problems(build: &Build, driver: &mut Driver) -> Vec<(String, u32)> {
    let mut problems = Vec::new();
    for level in &build.levels {
        match level {
            LevelSource::Text { name, text } => {
                problems.extend(driver.text(name, text).map(|id| (name.clone(), id)))
            }
            LevelSource::File(path) => problems.extend(read_file(driver, path)),
            LevelSource::Folder(folder) => match problems_in(folder, &build.domain) {
                Ok(paths) if paths.is_empty() => {
                    let message = format!("`{}` holds no problem, so it gives no level", folder.display());
                    let help = "put `.pddl` or `.hddl` files in the folder itself; those in its subfolders are not read";
                    driver.report.push(Diagnostic::warning("no_problems", Span::default(), message, help));
                }
                Ok(paths) => problems.extend(paths.iter().filter_map(|path| read_file(driver, path))),
                Err(cause) => {
                    let message = format!("cannot list `{}`: {cause}", folder.display());
                    driver.report.push(Diagnostic::error(
                        Span::default(),
                        message,
                        "give the path of a folder",
                    ));
                }
            },
        }
    }
    problems
}

fn read_file(driver: &mut Driver, path: &Path) -> Option<(String, u32)> {
    watch(path);
    Some((path.file_stem().unwrap_or_default().to_string_lossy().into(), driver.file(path)?))
}

fn problems_in(folder: &Path, domain: &Path) -> io::Result<Vec<PathBuf>> {
    watch(folder);
    let domain = fs::canonicalize(domain).ok();
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension().is_some_and(|extension| {
            ["pddl", "hddl"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        }) && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
            && fs::canonicalize(path).ok() != domain
    });
    paths.sort();
    Ok(paths)
}

fn named_problem(
    driver: &mut Driver,
    domain: &Domain,
    name: String,
    source: u32,
    earlier: &[Problem],
) -> Option<Problem> {
    let problem = driver.read_problem(domain, source)?;
    if let Some(twin) = earlier.iter().find(|other| other.name().text == name) {
        let help = "a level is named after its file: rename one, or write the two to different modules";
        let error = Diagnostic::error(problem.name().span, format!("two levels are named `{name}`"), help);
        driver.report.push(error.also(twin.name().span, "the other is here"));
        return None;
    }
    Some(problem.renamed(name))
}

/// The game reads and writes scaled numbers, so it must know the factors.
fn warn_of_scales(domain: &Domain, driver: &mut Driver) {
    let facts = domain.facts.iter().map(|fact| (format!("`{}`", fact.name), fact.name.span, fact.scale));
    for (what, span, Scale(scale)) in facts.chain([("a cost".into(), domain.name.span, domain.cost_scale)]) {
        if scale != 1 {
            let message = format!("{what} can be fractional, so the game sees it multiplied by {scale}");
            driver.report.push(Diagnostic::warning(
                "scaled",
                span,
                message,
                "write whole numbers to avoid that",
            ));
        }
    }
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}
