//! `bitplan plan`.

use crate::costs::{self, Action};
use crate::doubt::Doubt;
use crate::explain::ExplainOptions;
use crate::goal::{ChosenGoal, GoalOption};
use crate::hierarchy::competition_format;
use crate::input::{self, Input};
use crate::output::{Failure, note, print, unscaled};
use crate::session::{self, Halt, Session};
use bitplan::__private::tables::{OperatorId, Tables};
use bitplan::__private::{DefaultHooks, Progress, Quality, Searcher, Settings, Strategy};
use bitplan::Search;
use bitplan_compiler::driver::CompiledLevel;
use bitplan_compiler::model::{Domain, Level, ObjectId, Origin, Scale};
use bitplan_compiler::pddl::write_step;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// A PDDL or HDDL domain, or a Rust file that holds a `domain!`
    domain: PathBuf,
    /// A PDDL or HDDL problem
    problem: Option<PathBuf>,
    /// Which plan to look for
    #[arg(long, value_enum, default_value_t = SearchName::Fast)]
    search: SearchName,
    /// Stop after this many units of work
    #[arg(long, value_name = "UNITS")]
    budget: Option<u64>,
    /// Stop after this long, such as 30, 1.5s or 2m, and print the best plan so far. So does Ctrl-C
    #[arg(long, value_name = "SECONDS", value_parser = session::parse_time, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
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

/// A plan, and what is known about it.
struct Answer {
    searched: Searched,
    proved_cheapest: bool,
    compile_time: Duration,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let session = &mut Session::begin(arguments.time_limit);
    let mut input = Input::read(&arguments.domain, arguments.problem.as_deref(), &arguments.input)?;
    let goal = &arguments.goal.choose(&input.domain, input.level()?)?;
    let levels = input.compile()?;
    let (domain, overflow) = (&input.domain, input.overflow.as_ref());
    let CompiledLevel { level, tables: bytes } = &levels[0];
    let compile_time = session.elapsed();

    let tables = Tables::new(bytes);
    note(&arguments.explain.actions(domain, level, tables)?);
    let settings = arguments.settings(domain, level);
    let searched = search(arguments, settings, domain, tables, goal, session);
    let (progress, work, best) = (searched.progress, searched.searcher.work(), searched.searcher.best());
    let limits = arguments.input.limits();
    let doubt = Doubt { overflow, domain, level, goal, limits, settings, work };
    if progress == Progress::Impossible {
        if doubt.confirms_impossible(session) {
            return Err(arguments.explain.impossible(domain, tables, goal, work));
        }
        let ranges = doubt.ranges();
        return Err(Failure::OutOfBudget(format!(
            "no answer: no plan keeps {ranges}, and a state holds no more"
        )));
    }
    if progress == Progress::Inconclusive {
        return Err(arguments.explain.inconclusive(domain, tables, goal));
    }
    let stop = (progress != Progress::Found).then(|| why_stopped(arguments, progress, session.halt));
    let is_anytime = settings.search == Search::Anytime;
    if let Some(stop) =
        stop.as_ref().filter(|_| best.quality == Quality::Partial || !is_anytime && session.halt.is_none())
    {
        return Err(Failure::OutOfBudget(format!("no answer yet: {stop}")));
    }
    let bad_input = |error| Failure::BadInput(input.render(vec![error]));
    if !level.unit_costs && (overflow.is_some() || input.refunds.is_some() || domain.cost_scale != Scale::ONE)
    {
        costs::check_plan(domain, level, &actions(tables, best.operators)).map_err(bad_input)?;
    }
    let reservation = match &input.refunds {
        _ if best.quality != Quality::Cheapest => None,
        Some(refunds) if !doubt.rules_out(refunds, session).map_err(bad_input)? => {
            Some("this is the cheapest if no step can lower the metric".into())
        }
        _ if !doubt.confirms_cheapest(best.cost, session) => {
            Some(format!("this is the cheapest that keeps {}", doubt.ranges()))
        }
        _ => None,
    };
    let proved_cheapest = best.quality == Quality::Cheapest && reservation.is_none();
    if let Some(reservation) = reservation.filter(|_| settings.search != Search::Fast) {
        note(&format!("a cheaper plan may exist: {reservation}"));
    }
    show(arguments, &input, &levels[0], goal, Answer { searched, proved_cheapest, compile_time })?;
    match stop.map(|stop| format!("a cheaper plan may exist: {stop}")) {
        Some(text) if settings.search == Search::Cheapest => return Err(Failure::OutOfBudget(text)),
        Some(text) => note(&text),
        None => {}
    }
    Ok(())
}

fn show(
    arguments: &Arguments,
    input: &Input,
    compiled: &CompiledLevel,
    goal: &ChosenGoal,
    answer: Answer,
) -> Result<(), Failure> {
    let Answer { searched: Searched { searcher, mut times, .. }, proved_cheapest, compile_time } = answer;
    let (tables, best) = (Tables::new(&compiled.tables), searcher.best());
    let is_hddl = input.domain.origin != Origin::Rust && !searcher.outline().is_empty();
    // The competition's verifier minds letter case.
    let declared = is_hddl.then(|| input.as_declared(&compiled.level));
    let (domain, level) =
        declared.as_ref().map_or((&input.domain, &compiled.level), |(domain, level)| (domain, level));
    let line = |(verb, objects): &Action| write_step(domain, level, *verb, objects);
    let plan: Vec<_> = actions(tables, best.operators).iter().map(line).collect();
    let cost = unscaled(domain, best.cost);
    let explanation = arguments.explain.plan(tables, goal, &searcher);
    let decomposition = is_hddl.then(|| competition_format(domain, level, tables, searcher.outline()));
    if !arguments.json {
        let starts = (!searcher.starts().is_empty()).then(|| format!("starts = {:?}", searcher.starts()));
        let comments = explanation.into_iter().flatten().chain(starts).chain([format!("cost = {cost}")]);
        let comments = comments.map(|comment| format!("; {comment}"));
        return print(
            &decomposition.unwrap_or(plan).into_iter().chain(comments).collect::<Vec<_>>().join("\n"),
        );
    }
    let first = times[0];
    times.sort_unstable();
    let mut summary = serde_json::json!({
        "plan": plan,
        "cost": cost,
        "proved_cheapest": proved_cheapest,
        "work": searcher.work(),
        "first_us": microseconds(first),
        "median_us": microseconds((times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2),
        "compile_us": microseconds(compile_time),
        "table_bytes": compiled.tables.len(),
        "scratch_bytes": searcher.scratch_bytes(),
    });
    if input.domain.clock.is_some() {
        summary["starts"] = searcher.starts().into();
    }
    if let Some(lines) = decomposition {
        summary["decomposition"] = lines.into();
    }
    if let Some(lines) = explanation {
        summary["explanation"] = lines.into();
    }
    print(&format!("{summary:#}"))
}

impl Arguments {
    fn settings(&self, domain: &Domain, level: &Level) -> Settings {
        let search = match self.search {
            SearchName::Fast => Search::Fast,
            SearchName::Cheapest => Search::Cheapest,
            SearchName::Anytime => Search::Anytime,
        };
        Settings {
            search,
            memory_cap: self.memory_cap,
            strategy: Strategy::of(domain, level),
            ..Settings::default()
        }
    }
}

fn search(
    arguments: &Arguments,
    settings: Settings,
    domain: &Domain,
    tables: Tables<'_>,
    goal: &ChosenGoal,
    session: &mut Session,
) -> Searched {
    let budget = arguments.budget.unwrap_or(u64::MAX);
    let state: Vec<_> = tables.facts().initial_state().collect();
    let mut hooks = DefaultHooks::new(tables);
    let mut searched =
        Searched { progress: Progress::Paused, searcher: Searcher::default(), times: Vec::new() };
    for round in 0..arguments.repeat {
        if round > 0 && session.should_halt() {
            break;
        }
        let began = Instant::now();
        goal.aim(tables, searched.searcher.start(&state, settings));
        searched.progress = session.run(&mut searched.searcher, tables, &mut hooks, budget, domain);
        std::hint::black_box(searched.searcher.best());
        searched.times.push(began.elapsed());
    }
    searched
}

fn why_stopped(arguments: &Arguments, progress: Progress, halt: Option<Halt>) -> String {
    match (progress, halt, arguments.budget) {
        (Progress::Paused, Some(Halt::Interrupt), _) => "the search was interrupted".into(),
        (Progress::Paused, Some(Halt::Time(limit)), _) => {
            format!("the search used its time of {limit:?}; raise `--time-limit`")
        }
        (Progress::Paused, None, Some(budget)) => {
            format!("the search used its budget of {budget}; raise `--budget`")
        }
        _ => format!("the search reached its cap of {} bytes; raise `--memory-cap`", arguments.memory_cap),
    }
}

pub fn actions(tables: Tables<'_>, operators: &[OperatorId]) -> Vec<Action> {
    let rows = tables.operators().rows;
    let actions = operators.iter().map(|operator| rows.get(operator.0));
    actions.map(|(verb, objects)| (verb as usize, objects.map(ObjectId).collect())).collect()
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
