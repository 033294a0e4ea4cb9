//! What a game meets beyond the start of a solvable level.

use super::{Bench, progress};
use crate::case::{CONNECTIVITY, Case, G4, SIMPLEFPS, Terrain, generate, largest};
use crate::measure::{TIMING, microseconds, search, settings, timing};
use bitplan::__private::{Engine, Progress, Searcher, Settings};
use bitplan::Search;
use bitplan_compiler::model::*;
use bitplan_tables::OperatorId;
use bitplan_tests::problem::Problem;
use bitplan_tests::report::{size, time};
use bitplan_tests::statistics::{median, quantile};
use fastrand::Rng;
use indicatif::ProgressIterator;

const LEVELS: u32 = 100;
const RANDOM_STATES: usize = 3;
const WALK: usize = 30;
/// How much of a search is timed unit by unit, and how often.
const MOST_UNITS: usize = 100_000;
const UNIT_RUNS: usize = 3;

pub fn run(bench: &mut Bench) {
    let (count, report) = (if bench.quick { 10 } else { LEVELS }, &bench.report);
    let (levels, rng) = (largest(count), &mut Rng::with_seed(1));
    let texts = |count| (0..count).map(|number| generate(10, CONNECTIVITY, 100, number));
    let hooked: Vec<_> = texts(count).map(|text| Problem::for_domain(with_cost_hooks(), &text)).collect();
    let torn = texts(3).map(|text| text.replace("(:goal (and", "(:goal (and (npc-at area0) (npc-at area1)"));
    let torn: Vec<_> = torn.map(|text| Problem::for_domain(SIMPLEFPS.clone(), &text)).collect();

    let fast = settings(Search::Fast);
    let starts: Vec<_> = levels.iter().map(|level| Case::new(level, G4)).collect();
    let solvable = |case: &Case| case.search(&mut Searcher::default(), fast) == Progress::Found;
    let random = starts.iter().cycle().take(RANDOM_STATES * starts.len()).map(|case| scrambled(case, rng));
    let (random, stuck): (Vec<_>, Vec<_>) = random.partition(solvable);
    let torn: Vec<_> = torn.iter().map(Case::own_goal).collect();
    let situations = [
        ("The start", starts.clone(), fast),
        ("Mid-plan", starts.iter().flat_map(along_the_plan).step_by(4).collect(), fast),
        ("Random states with a plan", random, fast),
        ("Cost hooks", hooked.iter().map(|level| Case::new(level, G4)).collect(), fast),
        ("Probes off", starts.clone(), Settings { probes: false, ..fast }),
        ("Random states without a plan", stuck, fast),
        (
            "Unsolvable: doors jammed",
            starts.iter().map(jammed).filter(|case| !solvable(case)).collect(),
            fast,
        ),
        ("Unsolvable: two places at once", torn.clone(), fast),
    ];
    let rows = situations.iter().progress_with(progress("situations", situations.len())).map(
        |(name, cases, settings)| {
            let runs = search(cases, *settings);
            let scratch = size(runs.iter().map(|run| run.scratch_bytes).max().unwrap_or(0));
            let gave_up = runs.iter().filter(|run| run.gave_up).count();
            format!("{name} | {} | {} | {scratch} | {gave_up}", cases.len(), timing(&runs))
        },
    );
    report.table(
        "situations",
        &format!("Situation | Cases | {TIMING} | Most scratch | Hit the memory cap"),
        rows,
    );

    let rows = [
        units("`fast`", &starts, fast),
        units("`fast`, probes off", &starts[..10], Settings { probes: false, ..fast }),
        units("`fast`, two places at once", &torn[..1], fast),
        units("`cheapest`", &starts[..3], settings(Search::Cheapest)),
    ];
    report.table("units", "Search | Units | Median unit | Longest, warm | Longest, new planner", rows);
}

/// SimpleFPS where the game prices every move.
fn with_cost_hooks() -> Domain {
    let mut domain = SIMPLEFPS.clone();
    for verb in domain.verbs.iter_mut().filter(|verb| verb.name.text.starts_with("mov")) {
        let arguments = (0..verb.arity).map(|index| Term::Variable(VariableId::new(index))).collect();
        verb.cost =
            Number::Hook(Call { hook: HookId::new(domain.hooks.len()), arguments, span: Span::default() });
        let parameters = verb.variables[..verb.arity].to_vec();
        domain.hooks.push(Hook {
            name: verb.name.clone(),
            parameters,
            returns: Returns::Cost(None),
            is_bound: false,
        });
    }
    domain
}

fn after<'a>(case: &Case<'a>, operator: OperatorId) -> Case<'a> {
    let mut next = case.clone();
    Engine::new(case.compiled.tables(), &mut Terrain, None).apply(operator, &case.state, &mut next.state);
    next
}

/// The state after each step but the last.
fn along_the_plan<'a>(case: &Case<'a>) -> Vec<Case<'a>> {
    let (mut searcher, mut cases) = (Searcher::default(), Vec::new());
    case.search(&mut searcher, settings(Search::Fast));
    for operator in searcher.best().operators {
        cases.push(after(cases.last().unwrap_or(case), *operator));
    }
    cases.pop();
    cases
}

/// Gives each instance of two facts with one argument the values that `choose` says.
fn set_pairs(case: &mut Case, names: [&str; 2], mut choose: impl FnMut() -> [bool; 2]) {
    let facts = case.compiled.tables().facts();
    let ids =
        names.map(|name| SIMPLEFPS.facts.iter().position(|fact| fact.name.text == name).expect("a fact"));
    for object in facts.members.get(SIMPLEFPS.facts[ids[0]].parameters[0].0) {
        for (id, value) in ids.into_iter().zip(choose()) {
            let slot = facts.slot(FactId::new(id), &[ObjectId(object)]);
            facts.set(slot, Value::Bool(value), &mut case.state).expect("the fact is sensed");
        }
    }
}

fn jammed<'a>(case: &Case<'a>) -> Case<'a> {
    let mut case = case.clone();
    set_pairs(&mut case, ["open", "closed"], || [false; 2]);
    case
}

/// A random walk, after which a quarter of the doors are locked and a quarter of the lights are off.
fn scrambled<'a>(case: &Case<'a>, rng: &mut Rng) -> Case<'a> {
    let (mut case, game) = (case.clone(), &mut Terrain);
    let tables = case.compiled.tables();
    let (mut engine, rows) = (Engine::new(tables, game, None), tables.operators().rows);
    for _ in 0..WALK {
        // A verb is drawn first, or nearly every step would be a walk between two points.
        let of_verb = |verb| {
            rng.choice(Vec::from_iter(
                rows.of(verb).map(OperatorId).filter(|row| engine.applicable(*row, &case.state)),
            ))
        };
        let operators: Vec<_> = (0..SIMPLEFPS.verbs.len() as u32).filter_map(of_verb).collect();
        case = rng.choice(operators).map_or(case.clone(), |operator| after(&case, operator));
    }
    for names in [["open", "closed"], ["lighted", "dark"]] {
        set_pairs(&mut case, names, || if rng.u8(..4) == 0 { [false, true] } else { [true, false] });
    }
    case
}

fn units(name: &str, cases: &[Case], settings: Settings) -> String {
    let all = |warm| cases.iter().map(|case| unit_times(case, settings, warm)).collect::<Vec<_>>();
    let (warm, new) = (all(true), all(false));
    let count = median(warm.iter().map(|times| times.len() as f64));
    let times =
        [(&warm, 0.5), (&warm, 1.0), (&new, 1.0)].map(|(all, share)| time(quantile(all.concat(), share)));
    format!("{name} | {count}{} | {}", if count as usize == MOST_UNITS { "+" } else { "" }, times.join(" | "))
}

/// The time of each unit. A search is the same on every run, so the least of a few leaves out interruptions.
fn unit_times(case: &Case, settings: Settings, warm: bool) -> Vec<f64> {
    let (mut searcher, mut least) = (Searcher::default(), Vec::new());
    for _ in 0..UNIT_RUNS + usize::from(warm) {
        if !warm {
            searcher = Searcher::default();
        }
        case.start(&mut searcher, settings);
        let (mut progress, mut unit) = (Progress::Paused, 0);
        while progress == Progress::Paused && unit < MOST_UNITS {
            let time = microseconds(|| progress = searcher.run(case.compiled.tables(), &mut Terrain, 1));
            least.resize(least.len().max(unit + 1), f64::INFINITY);
            least[unit] = time.min(least[unit]);
            unit += 1;
        }
    }
    least
}
