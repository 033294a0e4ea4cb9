//! What a game does in each frame allocates nothing.

use crate::SEARCHES;
use crate::fixtures::heist::{self, MUSEUM, museum};
use allocation_counter::measure;
use bitplan::{AnsweredBy, NoPlan, Objective, Planner, State};
use bitplan_simplefps::{Goal, levels};

pub fn check_warm<D: AnsweredBy<()>>(state: &State<D>, goal: impl Objective<D>) {
    for search in SEARCHES {
        for mut planner in [Planner::new(), Planner::new().without_probes()] {
            planner.set_search(search);
            let mut plan = || _ = planner.plan(state, &goal, &mut ()).map(|plan| plan.into_iter().max());
            assert!(measure(&mut plan).count_total > 0, "the counter sees a cold search");
            assert_eq!(measure(plan).count_total, 0, "{search:?}");
            let sliced = measure(|| {
                planner.start(state, &goal);
                while planner.resume(state.level(), &mut (), 20) == Err(NoPlan::Paused) {}
            });
            assert_eq!(sliced.count_total, 0, "{search:?} in slices");
        }
    }
}

#[test]
fn a_warm_search_allocates_nothing() {
    check_warm(&levels::A5_N10.initial_state(), Goal::G4);
    check_warm(&MUSEUM.initial_state(), heist::Goal::Steal { loot: museum::CROWN });
    check_warm(&MUSEUM.initial_state(), heist::stamina().at_least(7));
    check_warm(
        &MUSEUM.initial_state(),
        heist::carrying(museum::CROWN).is(true).and(heist::location().is(museum::SHOP)),
    );
}

#[test]
fn using_a_state_allocates_nothing() {
    let (start, mut state) = (MUSEUM.initial_state(), MUSEUM.initial_state());
    let counted = measure(|| {
        state.set(heist::barred(museum::SHOP), true).unwrap();
        state.apply(state.best_action(&mut ()).unwrap(), &mut ()).unwrap();
        assert!(!state.holds(heist::Goal::Steal { loot: museum::CROWN }, &mut ()));
        assert_eq!(state.applicable_actions(&mut ()).count(), 3);
        state.clone_from(&start);
    });
    assert_eq!((counted.count_total, state), (0, start));
}
