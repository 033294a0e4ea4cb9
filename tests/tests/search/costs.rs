use bitplan::{Cost, NoPlan, Planner, Search, Utility};

bitplan::domain! {
    mod ford;
    var has_boat;
    var has_rope;
    var across;
    hook toll() -> Cost;
    hook likes_boats() -> Utility;
    verb fetch_boat { effect: has_boat; cost: toll() * toll(); utility: likes_boats(); }
    verb fetch_rope { effect: has_rope; cost: toll() * toll(); }
    verb row { pre: has_boat; effect: across; cost: toll(); }
    verb swing { pre: has_rope; effect: across; cost: toll(); }
    goal cross { want: across; }
}

struct Traveller(Cost, Utility);

impl ford::Hooks for Traveller {
    fn toll(&mut self) -> Cost {
        self.0
    }

    fn likes_boats(&mut self) -> Utility {
        self.1
    }
}

fn cross(search: Search, mut traveller: Traveller) -> Result<(ford::Action, u64), NoPlan> {
    let planner = &mut Planner::new().with_search(search);
    let plan = planner.plan(&ford::DEFAULT.initial_state(), ford::Goal::Cross, &mut traveller)?;
    Ok((plan.first().unwrap(), plan.cost()))
}

const SEARCHES: [Search; 3] = [Search::Fast, Search::Cheapest, Search::Anytime];

#[test]
fn utility_breaks_ties_and_rules_actions_out() {
    for search in SEARCHES {
        assert_eq!(cross(search, Traveller(2, 0.01)), Ok((ford::Action::FetchBoat, 6)));
        for utility in [-0.01, f32::NEG_INFINITY, f32::NAN] {
            assert_eq!(cross(search, Traveller(2, utility)), Ok((ford::Action::FetchRope, 6)));
        }
    }
}

#[test]
fn a_step_saturates_and_a_plan_does_not() {
    for search in SEARCHES {
        assert_eq!(cross(search, Traveller(Cost::MAX, 0.0)).unwrap().1, 2 * u64::from(Cost::MAX));
        assert_eq!(cross(search, Traveller(0, 0.0)).unwrap().1, 0);
    }
}

bitplan::domain! {
    mod post;
    type House = [H0, H1, H2, H3, H4, H5, H6, H7, H8, H9, H10, H11, H12, H13];
    var at: House;
    var served(House);
    hook distance(from: House, to: House) -> Cost;
    verb walk(to: House) { pre: at != to; effect: at = to; cost: distance(at, to); }
    verb deliver { effect: served(at); }
    goal round { want: all(|house: House| served(house)), at == H0; }
}

/// The houses stand around a green, out of the order of their numbers.
struct Green;

impl post::Hooks for Green {
    fn distance(&mut self, from: post::House, to: post::House) -> Cost {
        let apart = (from as Cost * 5 % 14).abs_diff(to as Cost * 5 % 14);
        10 * apart.min(14 - apart)
    }
}

#[test]
fn a_fast_route_minds_distances_that_hooks_give() {
    let planner = &mut Planner::new();
    let plan = planner.plan(&post::DEFAULT.initial_state(), post::Goal::Round, &mut Green).unwrap();
    assert_eq!(plan.cost(), 14 * 10 + 14);
}
