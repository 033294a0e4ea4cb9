//! What agents cost on a SimpleFPS level of 10 areas and 100 points, beside Fast Downward if it is installed.
//!
//! `cargo bench -p bitplan-tests --bench agents`

use bitplan::{Agent, Crowd, Instance, Object, Planner, Search, Status};
use bitplan_compiler::export;
use bitplan_simplefps::{self as fps, Goal, levels::A10_N100};
use bitplan_tests::fast_downward::{FastDownward, GREEDY};
use bitplan_tests::statistics::median;
use fastrand::Rng;
use std::hint::black_box;
use std::time::{Duration, Instant};

const AGENTS: usize = 100;
const ROUNDS: usize = 101;
/// From some of these states one of Fast Downward's two searches takes minutes, so each has a second.
const PEER_LIMIT: Duration = Duration::from_secs(1);
/// The units of work that `Anytime` gets. That is about as much as `Fast` takes among distances and counts.
const LONG_SEARCH: u64 = 300;
const FRAME: Duration = Duration::from_millis(16);

#[derive(Clone)]
struct Soldier {
    agent: Agent<fps::Domain>,
    state: fps::State,
}

/// Takes the soldier some steps from the start.
type History = fn(&mut fps::State, &mut Planner, &mut Rng);

fn part_of_a_plan(state: &mut fps::State, planner: &mut Planner, random: &mut Rng) {
    let Ok(plan) = planner.plan(state, Goal::G4, &mut ()) else { return };
    plan.iter().take(random.usize(..=plan.len())).for_each(|action| _ = state.apply(action, &mut ()));
}

fn random_actions(state: &mut fps::State, _: &mut Planner, random: &mut Rng) {
    for _ in 0..random.usize(..20) {
        let actions: Vec<_> = state.applicable_actions(&mut ()).collect();
        random.choice(actions).into_iter().for_each(|action| _ = state.apply(action, &mut ()));
    }
}

/// Distinct states with a plan. The player moves to a random area before the history and after it.
fn states(planner: &mut Planner, history: History) -> Vec<fps::State> {
    let (mut random, mut states) = (Rng::with_seed(1), Vec::new());
    let player = A10_N100.objects().next().expect("a player");
    while states.len() < AGENTS {
        let mut state = A10_N100.initial_state();
        let [first, second] = [(); 2].map(|()| random.choice(A10_N100.objects()).expect("an area"));
        fps::move_player(&mut state, player, first).expect("the player is sensed");
        history(&mut state, planner, &mut random);
        fps::move_player(&mut state, player, second).expect("the player is sensed");
        if !states.contains(&state)
            && planner.plan(&state, Goal::G4, &mut ()).is_ok_and(|plan| plan.len() > 2)
        {
            states.push(state);
        }
    }
    states
}

/// The median time of `work` on all soldiers, each time after `prepare`.
fn time(
    soldiers: &[Soldier],
    mut prepare: impl FnMut(&mut Soldier),
    mut work: impl FnMut(&mut Soldier),
) -> Duration {
    let round = |_| {
        let mut soldiers = soldiers.to_vec();
        soldiers.iter_mut().for_each(&mut prepare);
        let start = Instant::now();
        soldiers.iter_mut().for_each(&mut work);
        start.elapsed().as_secs_f64()
    };
    Duration::from_secs_f64(median((0..ROUNDS).map(round)))
}

fn tick(soldier: &mut Soldier, planner: &mut Planner) {
    assert!(black_box(soldier.agent.tick(&soldier.state, planner, &mut (), FRAME)).perform.is_some());
}

/// Ends the running action as predicted.
fn finish_step(Soldier { agent, state }: &mut Soldier) {
    state.apply(agent.action().expect("an action runs"), &mut ()).expect("it is applicable");
    agent.report(Status::Success);
}

/// Switches the light of an area that the plan does not enter.
fn switch_far_light(Soldier { agent, state }: &mut Soldier) {
    let names = |step: fps::Action, area: fps::Area| {
        step.with_parts(|_, ids| ids.iter().any(|id| id.index() == area.id().index()))
    };
    let is_unused =
        |area: &fps::Area| !agent.action().into_iter().chain(agent.upcoming()).any(|step| names(step, *area));
    if let Some(area) = A10_N100.objects().find(is_unused) {
        fps::set_light(state, area, state.get(fps::dark(area))).expect("lights are sensed");
    }
}

fn report_ticks(soldiers: &[Soldier], planner: &mut Planner) {
    let search =
        time(soldiers, |_| {}, |soldier| _ = black_box(planner.plan(&soldier.state, Goal::G4, &mut ())));
    println!("a search: {:.1?}", search / AGENTS as u32);
    let cases: [(_, fn(&mut Soldier)); 3] = [
        ("nothing has changed", |_| {}),
        ("an irrelevant fact has changed", switch_far_light),
        ("the next action starts", finish_step),
    ];
    for (case, prepare) in cases {
        let ticks = time(soldiers, prepare, |soldier| {
            let searches = soldier.agent.searches();
            tick(soldier, planner);
            assert_eq!(soldier.agent.searches(), searches);
        });
        let share = 100.0 * ticks.div_duration_f64(search);
        println!("a tick when {case}: {:?}, {share:.2}% of a search", ticks / AGENTS as u32);
    }
}

fn report_replanning(soldiers: &[Soldier], planner: &mut Planner) {
    let all = time(soldiers, |soldier| soldier.agent.invalidate(), |soldier| tick(soldier, planner));
    println!("{AGENTS} agents replan: {all:.2?}");
    let Some(downward) = FastDownward::find() else {
        return println!("for Fast Downward's time, run `pip install up-fast-downward`");
    };
    let tables = A10_N100.tables();
    let domain = tables.domain();
    let search = |state: &fps::State| {
        let goal =
            domain.goals.iter().find(|goal| goal.name.text == Goal::G4.name()).expect("it is declared");
        let files =
            export::pddl(&domain, &tables.level(&domain, state.words()), goal, &[], export::Numbers::Tables);
        let files = files.expect("PDDL can express the domain");
        let task = downward.translate(&files.domain, &files.problem).with_limit(PEER_LIMIT);
        task.quickest(GREEDY, 3).map(|solved| solved.time)
    };
    let sample: Vec<_> = soldiers.iter().step_by(20).filter_map(|soldier| search(&soldier.state)).collect();
    let mean = sample.iter().sum::<Duration>() / sample.len().max(1) as u32;
    println!(
        "a search by Fast Downward: {mean:.2?}; all agents replan in {:.2} of them",
        all.div_duration_f64(mean)
    );
}

/// They claim nothing and have no budget, so a tick of this crowd is nearly all search.
fn report_threads(soldiers: &[Soldier], search: Search) {
    let mut crowd = Crowd::new(&A10_N100).with_budget(u64::MAX);
    let agent = Agent::new().with_goals([Goal::G4]).with_search(search).with_search_limit(LONG_SEARCH);
    let ids = Vec::from_iter(soldiers.iter().map(|soldier| crowd.spawn_with(agent.clone(), &soldier.state)));
    let pool = rayon_core::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread starts");
    let two_threads = |work: &(dyn Fn() + Sync)| {
        pool.in_place_scope(|scope| {
            scope.spawn(|_| work());
            work();
        });
    };
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..2 * ROUNDS {
        ids.iter().for_each(|id| crowd.agent_mut(*id).invalidate());
        let start = Instant::now();
        match round % 2 {
            0 => _ = crowd.tick(FRAME, |_| ()),
            _ => _ = crowd.tick_parallel(FRAME, |_| (), two_threads),
        }
        times[round % 2].push(start.elapsed().as_secs_f64());
    }
    let [one, two] = times.map(median).map(Duration::from_secs_f64);
    let speedup = one.div_duration_f64(two);
    println!("the same in a crowd, with {search:?}: {one:.2?}; on two threads {speedup:.2} times as fast");
}

fn main() {
    println!("After part of a plan");
    report(part_of_a_plan);
    println!("\nAfter random actions");
    report(random_actions);
}

fn report(history: History) {
    let mut planner = Planner::new();
    let mut sizes = Vec::new();
    let states = states(&mut planner, history);
    let mut enlist = |state: &fps::State| {
        let mut soldier = None;
        let held = allocation_counter::measure(|| {
            let agent = Agent::new().with_goals([Goal::G4]);
            tick(soldier.insert(Soldier { agent, state: state.clone() }), &mut planner);
        });
        sizes.push(size_of::<Soldier>() as i64 + held.bytes_current);
        soldier.expect("it was made")
    };
    // The first pass grows the planner, which belongs to no agent.
    states.iter().for_each(|state| _ = enlist(state));
    let soldiers: Vec<_> = states.iter().map(enlist).collect();
    let (sizes, lengths) =
        (&sizes[AGENTS..], soldiers.iter().map(|soldier| soldier.agent.upcoming().count() + 1));
    println!(
        "an agent with its state and heap: {} bytes on average, {} at most; plans of up to {} steps",
        sizes.iter().sum::<i64>() / AGENTS as i64,
        sizes.iter().max().unwrap_or(&0),
        lengths.max().unwrap_or(0),
    );
    report_ticks(&soldiers, &mut planner);
    report_replanning(&soldiers, &mut planner);
    report_threads(&soldiers, Search::Fast);
    report_threads(&soldiers, Search::Anytime);
}
