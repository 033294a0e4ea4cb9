//! A hook that panics leaves the planner usable.

use bitplan::{Cost, Planner, Search};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

bitplan::domain! {
    mod quarry;
    type Place = [Camp, Pit, Mill, Ridge];
    var at: Place;
    var stone: 0..=9;
    var blocks: 0..=9;
    var flag;
    hook distance(from: Place, to: Place) -> Cost;
    verb go(to: Place) { pre: at != to; effect: at = to; cost: distance(at, to); }
    verb dig { pre: at == Pit; effect: stone += 1; }
    verb cut { pre: at == Mill; effect: stone -= 2, blocks += 1; }
    verb plant { pre: at == Ridge; effect: flag; }
    goal build { want: blocks >= 2, flag, at == Camp; }
}

/// Panics at its nth question.
struct Fuse(usize);

impl quarry::Hooks for Fuse {
    fn distance(&mut self, from: quarry::Place, to: quarry::Place) -> Cost {
        self.0 = self.0.checked_sub(1).unwrap_or_else(|| resume_unwind(Box::new("the hook gave up")));
        (from as Cost).abs_diff(to as Cost) * 3
    }
}

#[test]
fn a_search_can_be_resumed_or_replaced_after_a_panic() {
    let (state, goal) = (quarry::DEFAULT.initial_state(), quarry::Goal::Build);
    for search in [Search::Fast, Search::Cheapest, Search::Anytime] {
        let (planner, counter) = (&mut Planner::new().with_search(search), &mut Fuse(usize::MAX));
        let right = planner.plan(&state, goal, counter).unwrap().into_owned();
        let questions = usize::MAX - counter.0;
        assert!(questions >= 6);
        for (fuse, resumes) in (0..questions).flat_map(|fuse| [(fuse, false), (fuse, true)]) {
            assert!(
                catch_unwind(AssertUnwindSafe(|| planner.plan(&state, goal, &mut Fuse(fuse)).is_ok()))
                    .is_err()
            );
            let hooks = &mut Fuse(usize::MAX);
            let plan = if resumes {
                planner.resume(state.level(), hooks, u64::MAX)
            } else {
                planner.plan(&state, goal, hooks)
            };
            assert_eq!(plan.unwrap(), right);
        }
    }
}
