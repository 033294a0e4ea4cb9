//! Neighbouring methods that each have a `utility:` are one choice.

use crate::{file, messages};
use bitplan::Planner;
use bitplan_tables::MethodId;
use duel::{Foe, Goal};

bitplan::domain! {
    mod duel;
    type Foe = [Rat, Wolf];
    sensed threat(Foe): 0..=9;
    sensed cornered;
    sensed asleep;
    verb snore {}
    verb strike(foe: Foe) {}
    verb flee { pre: !cornered; }
    verb shrug {}
    task react {
        method doze { pre: asleep; do: snore; }
        method fight(foe: Foe) { utility: threat(foe); do: strike(foe); }
        method run { utility: 5; do: flee; }
        method idle { do: shrug; }
    }
    task greet {
        method nod { utility: 1; do: shrug; }
        method bolt { utility: 2; do: flee; }
    }
    goal survive { do: react; }
    goal meet { do: greet; }
}

fn explained(state: &duel::State, goal: Goal) -> String {
    let mut planner = Planner::new();
    planner.plan(state, goal, &mut ()).unwrap();
    planner.decomposition(&duel::DEFAULT, &mut ()).unwrap().to_string()
}

#[test]
fn the_highest_binding_of_any_neighbour_is_tried_first() {
    let mut state = duel::DEFAULT.initial_state();
    state.set(duel::threat(Foe::Wolf), 3).unwrap();
    let asleep = "    (not `doze`: `asleep` is false)";
    let lower = "    (not `fight(Wolf)`: its utility of 3 is below 5)";
    assert_eq!(
        explained(&state, Goal::Survive),
        format!("survive\n  react: run\n{asleep}\n{lower}\n    flee")
    );

    let fight = |why: &str| {
        format!("survive\n  react: fight(Wolf)\n{asleep}\n    (not `run`: {why})\n    strike(Wolf)")
    };
    state.set(duel::threat(Foe::Wolf), 5).unwrap();
    assert_eq!(
        explained(&state, Goal::Survive),
        fight("its utility of 5 is no higher, and it is written later")
    );
    state.set(duel::threat(Foe::Wolf), 1).unwrap();
    state.set(duel::cornered(), true).unwrap();
    assert_eq!(explained(&state, Goal::Survive), fight("it leads to `flee`, where `!cornered` is false"));
}

#[test]
fn constant_utilities_rank_too() {
    let (mut state, mut planner) = (duel::DEFAULT.initial_state(), Planner::new());
    assert_eq!(planner.plan(&state, Goal::Meet, &mut ()).unwrap().to_string(), "flee");
    state.set(duel::cornered(), true).unwrap();
    assert_eq!(planner.plan(&state, Goal::Meet, &mut ()).unwrap().to_string(), "shrug");
}

#[test]
fn the_tables_give_each_method_its_run() {
    let hierarchy = duel::DEFAULT.tables().hierarchy();
    let runs = [0, 1, 2, 3, 4, 5, 6].map(|id| hierarchy.run(MethodId(id)));
    assert_eq!(runs, [0..1, 1..4, 1..4, 1..4, 4..5, 5..7, 5..7]);
    assert_eq!(hierarchy.written_before(MethodId(3)), 0..1);
}

#[test]
fn a_utility_that_decides_nothing_is_reported() {
    let of = |methods: &str| {
        messages(&file(&format!(
            "hook luck() -> Utility; verb a {{}} verb b {{}} task t {{ {methods} }} goal g {{ do: t; }}"
        )))
    };
    assert_eq!(
        of("method x { utility: 1; do: a; } method y { do: b; }"),
        ["the `utility:` of `x` has nothing to rank"]
    );
    assert_eq!(of("method x { utility: luck(); do: a; } method y { do: b; }"), [""; 0]);
    assert_eq!(
        of("method x { utility: 1; do: a; } method y { utility: 2; }"),
        ["the method `x` of `t` can never be chosen"]
    );
    assert_eq!(of("method x { utility: 1; } method y { utility: 2; do: a; }"), [""; 0]);
}
