//! Every search keeps its promise, from any state that the tables accept.

use crate::case::{Case, ensure};
use bitplan::__private::{Progress, Quality, Searcher, Settings, Strategy, Target};
use bitplan::Search;
use bitplan_compiler::model::*;
use bitplan_tables::OperatorId;
use bitplan_tables::replay::World;
use bitplan_tests::brute_force::Reachable;
use bitplan_tests::random_model::random_value;
use bitplan_tests::tuning::random_tuning;
use fastrand::Rng;

const STARTS: usize = 3;
/// A start with more reachable worlds than this is passed over.
const MOST_WORLDS: usize = 600;
const MOST_WORK: u64 = 50_000_000;

/// A start and a goal, both for the model and for the tables.
struct Task<'a> {
    state: &'a [u64],
    world: &'a World,
    goal: &'a Goal,
    arguments: &'a [ObjectId],
    aim: &'a dyn Fn(&mut Target),
}

#[derive(Debug, PartialEq)]
struct Outcome {
    progress: Progress,
    operators: Vec<OperatorId>,
    cost: u64,
    quality: Quality,
}

/// Counts the tasks that need a step or more.
pub fn agree(case: &Case) -> Result<usize, String> {
    let mut rng = Rng::with_seed(case.seed);
    // One searcher serves all, so that anything left over from a search would show.
    let searcher = &mut Searcher::default();
    let mut substantial = 0;
    for start in 0..STARTS {
        let (state, world) = &case.start(&mut rng, start * case.instances.len().min(12))?;
        let Some(reachable) =
            Reachable::explore(case.domain, &case.replay, world, &mut case.hooks(), MOST_WORLDS)
        else {
            continue;
        };
        let mut solve = |goal: &Goal, arguments: &[ObjectId], aim: &dyn Fn(&mut Target)| {
            let optimum = reachable.optimum(&case.replay, goal, arguments, &mut case.hooks());
            let optimum = optimum.filter(|_| case.replay.may_last(world, goal, arguments, &mut case.hooks()));
            substantial += usize::from(optimum > Some(0));
            let fault = |fault| format!("{fault}\nfor {goal:?} {arguments:?}\nfrom {}", case.show(world));
            all_searches(case, searcher, &Task { state, world, goal, arguments, aim }, optimum).map_err(fault)
        };
        for (goal, arguments, row) in case.goals() {
            solve(goal, &arguments, &|target| target.declare(&case.tables.goals(), row))?;
        }
        // The dearest world makes for a long plan, and a random one often for none.
        for model in [reachable.0.last().map(|(_, world)| world), None] {
            let wants = random_wants(case, &mut rng, model);
            solve(&as_goal(&wants), &[], &|target| *target = case.target(&wants))?;
        }
    }
    Ok(substantial)
}

/// A goal as a game builds it at run time: true in `model`, if there is one.
pub fn random_wants(case: &Case, rng: &mut Rng, model: Option<&World>) -> Vec<(Assignment, Comparison)> {
    use Comparison::*;
    let mut instances = case.instances.clone();
    rng.shuffle(&mut instances);
    instances.truncate(if model.is_some() { rng.usize(1..=instances.len().max(1)) } else { 2 });
    let want = |instance| {
        let held = model.map(|world| case.replay.get(world, &instance));
        let (fact, arguments): (FactId, _) = instance;
        let value =
            held.unwrap_or_else(|| random_value(rng, &case.replay, case.domain.facts[fact.index()].range));
        let comparisons: &[_] = match (value, model) {
            (Value::Integer(_), Some(_)) => &[Equal, AtMost, AtLeast],
            (Value::Integer(_), None) => &[Equal, Unequal, AtMost, AtLeast, Less, Greater],
            (_, Some(_)) => &[Equal],
            (_, None) => &[Equal, Unequal],
        };
        (
            Assignment { fact, arguments, value, span: Span::default() },
            comparisons[rng.usize(..comparisons.len())],
        )
    };
    instances.into_iter().map(want).collect()
}

pub fn as_goal(wants: &[(Assignment, Comparison)]) -> Goal {
    let conditions = wants.iter().map(|(Assignment { fact, arguments, value, span }, comparison)| {
        let atom = Atom {
            fact: *fact,
            arguments: arguments.iter().copied().map(Term::Object).collect(),
            span: *span,
        };
        let (condition, wanted) = match *value {
            Value::Bool(value) => (Condition::Fact(atom), value),
            Value::Object(object) => {
                (Condition::Same(Term::Fact(atom), object.map_or(Term::None, Term::Object), *span), true)
            }
            Value::Integer(value) => {
                return Condition::Compare(
                    *comparison,
                    Number::Fact(atom),
                    Number::Integer(value.into()),
                    *span,
                );
            }
        };
        if wanted == (*comparison == Comparison::Equal) {
            condition
        } else {
            Condition::Not(condition.into())
        }
    });
    let want = Condition::And(conditions.collect());
    Goal {
        name: Name::default(),
        variables: Vec::new(),
        arity: 0,
        want,
        trigger: None,
        invariant: None,
        is_kept: false,
        is_job: false,
        deadline: None,
        objective: None,
        script: None,
        utility: None,
    }
}

fn all_searches(
    case: &Case,
    searcher: &mut Searcher,
    task: &Task,
    optimum: Option<u64>,
) -> Result<(), String> {
    let (usual, tuning) = (Settings::default(), random_tuning(&mut Rng::with_seed(case.seed)));
    let own = Settings { strategy: Strategy::of(case.domain, case.level), ..usual };
    // The leaner strategies must be right for any domain, since a level's own goal can say more than its domain does.
    let lean = [Strategy::UNIFORM, Strategy::COSTS].into_iter().nth(case.seed as usize % 6);
    let always = [
        own,
        Settings { probes: false, ..usual },
        Settings { tuning, ..usual },
        Settings { search: Search::Cheapest, ..own },
        Settings { search: Search::Cheapest, probes: false, ..usual },
        Settings { search: Search::Anytime, tuning, ..own },
    ];
    for settings in always.into_iter().chain(lean.map(|strategy| Settings { strategy, ..usual })) {
        one_search(case, searcher, task, settings, optimum)
            .map_err(|fault| format!("{settings:?}: {fault}"))?;
    }
    Ok(())
}

fn one_search(
    case: &Case,
    searcher: &mut Searcher,
    task: &Task,
    settings: Settings,
    optimum: Option<u64>,
) -> Result<(), String> {
    let whole = run(case, searcher, task, settings, MOST_WORK)?;
    let sliced = run(case, searcher, task, settings, 1)?;
    ensure!(whole == sliced, "at once {whole:?}, but in slices {sliced:?}");
    let Some(optimum) = optimum else {
        ensure!(whole.progress == Progress::Impossible, "there is no plan, but {whole:?}");
        return Ok(());
    };
    ensure!(whole.progress == Progress::Found, "a plan costs {optimum}, but {whole:?}");
    let cost = replayed_cost(case, task, &whole.operators)?;
    ensure!(cost == whole.cost && whole.quality != Quality::Partial, "it replays at {cost}: {whole:?}");
    ensure!(settings.search == Search::Fast || whole.quality == Quality::Cheapest, "not proved: {whole:?}");
    ensure!(whole.quality != Quality::Cheapest || cost == optimum, "the optimum is {optimum}, but {whole:?}");
    Ok(())
}

fn run(
    case: &Case,
    searcher: &mut Searcher,
    task: &Task,
    settings: Settings,
    slice: u64,
) -> Result<Outcome, String> {
    let mut game = case.game();
    (task.aim)(searcher.start(task.state, settings));
    let mut slices = (0..MOST_WORK / slice).map(|_| searcher.run(case.tables, &mut game, slice));
    let progress = slices.find(|progress| *progress != Progress::Paused).ok_or("the search does not end")?;
    ensure!(game.repeats == 0, "{} hook calls were repeats", game.repeats);
    let best = searcher.best();
    Ok(Outcome { progress, operators: best.operators.to_vec(), cost: best.cost, quality: best.quality })
}

fn replayed_cost(case: &Case, task: &Task, operators: &[OperatorId]) -> Result<u64, String> {
    let (world, cost) = replayed(case, task.world, operators)?;
    let met = case.replay.holds(&world, task.goal, task.arguments, &mut case.hooks());
    ensure!(met, "{operators:?} misses the goal");
    Ok(cost)
}

/// The world after the operators, and their cost.
pub fn replayed(case: &Case, start: &World, operators: &[OperatorId]) -> Result<(World, u64), String> {
    let (mut world, mut cost, hooks) = (start.clone(), 0, &mut case.hooks());
    for operator in operators {
        let (verb, arguments) = case.tables.operators().rows.get(operator.0);
        let (verb, arguments): (_, Vec<_>) =
            (&case.domain.verbs[verb as usize], arguments.map(ObjectId).collect());
        let step = case.replay.apply(&world, verb, &arguments, hooks);
        let step =
            step.map_err(|refusal| format!("{}{arguments:?} in {operators:?}: {refusal:?}", verb.name))?;
        (world, cost) = (step.world, cost + u64::from(step.cost));
    }
    Ok((world, cost))
}
