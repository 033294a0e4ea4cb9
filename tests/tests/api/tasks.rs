//! Goals with `do:`, for a planner.

use crate::allocations::check_warm;
use crate::fixtures::barge;
use bitplan::explain::Cause;
use bitplan::{AnsweredBy, NoPlan, Objective, Planner, Search, State};

bitplan::domain! {
    mod camp;
    type Place = [Tent, River, Wood];
    type Prey;
    var at: Place;
    sensed home: Place;
    sensed fright(Prey): 0..=9;
    sensed seen(Prey);
    sensed wet;
    sensed has_ferry;
    var meat: 0..=3;
    var fire;
    var knocks: 0..=40;
    hook is_fair(prey: Prey) -> bool = true;

    verb walk(to: Place) { pre: at != to; effect: at = to, if to == River && !has_ferry { wet }; cost: 2; }
    verb shoot(prey: Prey) { pre: seen(prey); effect: !seen(prey), meat += 1; }
    verb kindle { pre: !wet; effect: fire; }
    verb knock { effect: knocks += 1; }
    verb bow {}

    task hunt {
        method next(prey: Prey) { pre: seen(prey), is_fair(prey); utility: -fright(prey); do: shoot(prey), hunt; }
        method enough {}
    }
    task fetch {
        method from_store { pre: meat > 0; }
        method by_the_river { do: achieve(at == River); }
        method in_the_wood { do: achieve(at == Wood); }
    }
    task drum(times: 0..=3) {
        method once_more { pre: times > 0; do: knock, drum(times - 1); }
        method silence { pre: times == 0; }
    }
    task insist {
        method again { do: insist, knock; }
        method politely { do: bow; }
    }
    task echo(depth: 0..=30) {
        method twice { pre: depth > 0; do: echo(depth - 1), echo(depth - 1); }
        method once { pre: depth == 0; do: bow; }
    }

    goal stock { do: hunt; }
    goal cook { do: fetch, kindle; want: fire; }
    goal retire { do: walk(home), drum(3); }
    goal enter { do: insist; want: knocks == 37; }
    goal resound { do: echo(30); }
    goal stray { do: walk(River), kindle; }

    level dawn { objects: Prey = [Hare, Deer, Boar]; init: seen(Hare), seen(Deer), seen(Boar), fright(Hare) = 5, home = Wood; }
}
use camp::{DAWN, Goal, Place, dawn};

fn plan<D: AnsweredBy<()>>(state: &State<D>, goal: impl Objective<D>) -> Result<String, NoPlan> {
    Planner::new().plan(state, goal, &mut ()).map(|plan| plan.to_string().replace('\n', " "))
}

#[test]
fn bindings_go_by_utility_then_by_declaration() {
    let mut state = DAWN.initial_state();
    assert_eq!(plan(&state, Goal::Stock).unwrap(), "shoot(Deer) shoot(Boar) shoot(Hare)");
    state.set(camp::fright(dawn::DEER), 9).unwrap();
    assert_eq!(plan(&state, Goal::Stock).unwrap(), "shoot(Boar) shoot(Hare) shoot(Deer)");

    struct Warden;
    impl camp::Hooks for Warden {
        fn is_fair(&mut self, prey: camp::Prey) -> bool {
            prey == dawn::HARE
        }
    }
    assert_eq!(Planner::new().plan(&state, Goal::Stock, &mut Warden).unwrap().to_string(), "shoot(Hare)");
}

#[test]
fn a_later_step_takes_back_an_earlier_method() {
    let (state, mut planner) = (DAWN.initial_state(), Planner::new().with_search(Search::Cheapest));
    let plan = planner.plan(&state, Goal::Cook, &mut ()).unwrap();
    assert_eq!(
        (plan.to_string().as_str(), plan.cost(), plan.is_cheapest()),
        ("walk(Wood)\nkindle", 3, false)
    );
    assert!(plan.partial_order(&state, Goal::Cook, &mut ()).unwrap().must_precede(0, 1));
    let expected = "\
cook
  fetch: in_the_wood
    (not `from_store`: `meat > 0` is false (meat is 0))
    (not `by_the_river`: it leads to `kindle`, where `!wet` is false)
    achieve(at == Wood)
      walk(Wood)
  kindle";
    assert_eq!(planner.decomposition(&DAWN, &mut ()).unwrap().to_string(), expected);
}

#[test]
fn only_a_failure_without_a_hole_is_a_proof() {
    let mut state = DAWN.initial_state();
    assert_eq!(plan(&state, Goal::Stray), Err(NoPlan::Impossible));
    let why = state.why_impossible(Goal::Stray, &mut (), 1_000).unwrap();
    assert!(why.to_string().ends_with("it leads to `kindle`, where `!wet` is false"), "{why}");
    state.set(camp::wet(), true).unwrap();
    assert_eq!(plan(&state, Goal::Cook), Err(NoPlan::Inconclusive));
    let why = state.why_impossible(Goal::Cook, &mut (), 1_000).unwrap();
    assert!(matches!(why.cause, Cause::NoMethod(rejected) if rejected.len() == 3));
}

#[test]
fn facts_and_sums_can_be_arguments() {
    let mut state = DAWN.initial_state();
    assert_eq!(plan(&state, Goal::Retire).unwrap(), "walk(Wood) knock knock knock");
    state.set(camp::home(), Place::River).unwrap();
    assert_eq!(plan(&state, Goal::Retire).unwrap(), "walk(River) knock knock knock");
}

#[test]
fn left_recursion_ends_with_or_without_a_plan() {
    let mut state = DAWN.initial_state();
    assert_eq!(plan(&state, Goal::Enter).unwrap(), format!("bow{}", " knock".repeat(37)));
    state.set(camp::knocks(), 38).unwrap();
    assert_eq!(plan(&state, Goal::Enter), Err(NoPlan::Impossible));
}

#[test]
fn a_goal_is_met_when_its_plan_is_empty() {
    let mut state = DAWN.initial_state();
    assert!(!state.holds(Goal::Stock, &mut ()));
    state.set(camp::meat(), 3).unwrap();
    assert!(state.holds(Goal::Stock, &mut ()));
}

#[test]
fn the_memory_cap_holds() {
    for cap in [0, 6_000, 50_000, 1 << 20] {
        let mut planner = Planner::new().with_memory_cap(cap);
        assert_eq!(planner.plan(&DAWN.initial_state(), Goal::Resound, &mut ()), Err(NoPlan::OutOfMemory));
        assert!(planner.scratch_bytes() <= cap.max(1_000), "{} over {cap}", planner.scratch_bytes());
    }
}

#[test]
fn a_warm_decomposition_allocates_nothing() {
    for goal in [Goal::Stock, Goal::Cook, Goal::Enter] {
        check_warm(&DAWN.initial_state(), goal);
    }
}

#[test]
fn a_level_made_in_play_has_the_tasks() {
    let mut builder = DAWN.initial_state().to_builder();
    builder.remove(dawn::DEER).unwrap();
    let wolf: camp::Prey = builder.add("Wolf").unwrap();
    builder.set(camp::seen(wolf), true).unwrap();
    assert_eq!(
        plan(&builder.build().unwrap().initial_state(), Goal::Stock).unwrap(),
        "shoot(Boar) shoot(Wolf) shoot(Hare)"
    );
}

#[test]
fn hddl_compiles_in_a_build_script() {
    let found = plan(&barge::MARKET.initial_state(), barge::MARKET.goal().unwrap()).unwrap();
    assert_eq!(found, "row(quay, lock) lift(salt, lock) row(lock, mill) land(salt, mill)");
}

bitplan::domain! {
    mod words;
    type task = [method, r#do];
    var r#do;
    verb achieve(task: task) { pre: task == method; effect: r#do; }
    task method { method method(task: task) { do: achieve(task); } }
    goal task { do: method; want: r#do; }
}

#[test]
fn the_new_words_can_be_names() {
    assert_eq!(plan(&words::DEFAULT.initial_state(), words::Goal::Task).unwrap(), "achieve(method)");
}
