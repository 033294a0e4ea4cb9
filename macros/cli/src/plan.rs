//! `bitplan plan`.

use crate::explain::ExplainOptions;
use crate::goal::{ChosenGoal, GoalOption};
use crate::input::{self, Input};
use crate::output::{Failure, note, print};
use bitplan::__private::tables::{OperatorId, Tables};
use bitplan::__private::{DefaultHooks, Progress, Quality, Searcher, Settings};
use bitplan::Search;
use bitplan_compiler::driver::CompiledLevel;
use bitplan_compiler::model::{Domain, Level, ObjectId};
use bitplan_compiler::pddl::write_step;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// A PDDL domain, or a Rust file that holds a `domain!`
    domain: PathBuf,
    /// A PDDL problem
    problem: Option<PathBuf>,
    /// Which plan to look for
    #[arg(long, value_enum, default_value_t = SearchName::Fast)]
    search: SearchName,
    /// Stop after this many units of work
    #[arg(long, value_name = "UNITS")]
    budget: Option<u64>,
    /// The most scratch memory that the search may hold, such as 64M
    #[arg(long, value_name = "BYTES", default_value = "2G", value_parser = input::parse_size)]
    memory_cap: usize,
    /// Search this many times, each from scratch, on one planner
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    repeat: u32,
    /// Print the plan, times and sizes as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    goal: GoalOption,
    #[command(flatten)]
    explain: ExplainOptions,
    #[command(flatten)]
    input: input::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SearchName {
    /// A good plan in the least time
    Fast,
    /// A plan of least cost
    Cheapest,
    /// The fast plan, then cheaper ones while the budget lasts
    Anytime,
}

/// The outcome of the last search, and how long each took.
struct Searched {
    progress: Progress,
    searcher: Searcher,
    times: Vec<Duration>,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let began = Instant::now();
    let input = Input::read(&arguments.domain, arguments.problem.as_deref(), &arguments.input)?;
    let goal = arguments.goal.choose(&input.domain, input.level()?)?;
    let (domain, levels) = input.compile()?;
    let CompiledLevel { level, tables: bytes } = &levels[0];
    let compile_time = began.elapsed();

    let tables = Tables::new(bytes);
    note(&arguments.explain.actions(&domain, level, tables)?);
    let Searched { progress, searcher, mut times } = search(arguments, tables, &goal);
    let (work, scratch_bytes) = (searcher.work(), searcher.scratch_bytes());
    if progress == Progress::Impossible {
        return Err(arguments.explain.impossible(tables, &goal, work));
    }
    let best = searcher.best();
    if progress != Progress::Found {
        let stop = why_stopped(arguments, progress);
        if best.quality == Quality::Partial || !matches!(arguments.search, SearchName::Anytime) {
            return Err(Failure::OutOfBudget(format!("no answer yet: {stop}")));
        }
        note(&format!("a cheaper plan may exist: {stop}"));
    }
    let plan = lines(&domain, level, tables, best.operators);
    let explanation = arguments.explain.plan(tables, &goal, best.operators);
    if !arguments.json {
        let comments = explanation.into_iter().flatten().chain([format!("cost = {}", best.cost)]);
        let comments = comments.map(|comment| format!("; {comment}"));
        return print(&plan.into_iter().chain(comments).collect::<Vec<_>>().join("\n"));
    }
    let first = times[0];
    times.sort_unstable();
    let mut summary = serde_json::json!({
        "plan": plan,
        "cost": best.cost,
        "proved_cheapest": best.quality == Quality::Cheapest,
        "work": work,
        "first_us": microseconds(first),
        "median_us": microseconds((times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2),
        "compile_us": microseconds(compile_time),
        "table_bytes": bytes.len(),
        "scratch_bytes": scratch_bytes,
    });
    if let Some(lines) = explanation {
        summary["explanation"] = lines.into();
    }
    print(&format!("{summary:#}"))
}

fn search(arguments: &Arguments, tables: Tables<'_>, goal: &ChosenGoal) -> Searched {
    let search = match arguments.search {
        SearchName::Fast => Search::Fast,
        SearchName::Cheapest => Search::Cheapest,
        SearchName::Anytime => Search::Anytime,
    };
    let settings = Settings { search, memory_cap: arguments.memory_cap, ..Settings::default() };
    let state: Vec<_> = tables.facts().initial_state().collect();
    let mut hooks = DefaultHooks::new(tables);
    let mut searched =
        Searched { progress: Progress::Paused, searcher: Searcher::default(), times: Vec::new() };
    for _ in 0..arguments.repeat {
        let began = Instant::now();
        goal.aim(tables, searched.searcher.start(&state, settings));
        searched.progress = searched.searcher.run(tables, &mut hooks, arguments.budget.unwrap_or(u64::MAX));
        std::hint::black_box(searched.searcher.best());
        searched.times.push(began.elapsed());
    }
    searched
}

fn why_stopped(arguments: &Arguments, progress: Progress) -> String {
    match arguments.budget.filter(|_| progress == Progress::Paused) {
        Some(budget) => format!("the search used its budget of {budget}; raise `--budget`"),
        None => format!("the search reached its cap of {} bytes; raise `--memory-cap`", arguments.memory_cap),
    }
}

fn lines(domain: &Domain, level: &Level, tables: Tables<'_>, operators: &[OperatorId]) -> Vec<String> {
    let rows = tables.operators().rows;
    let actions = operators.iter().map(|operator| rows.get(operator.0));
    actions
        .map(|(verb, objects)| {
            write_step(domain, level, verb as usize, &objects.map(ObjectId).collect::<Vec<_>>())
        })
        .collect()
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
