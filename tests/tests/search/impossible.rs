use bitplan::{NoPlan, Planner, Search};

// Lamps give millions of states, all of which a plain search would open before it gave up.
bitplan::domain! {
    mod vault;
    type Room = [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T];
    var at: Room;
    var lit(Room);
    var key;
    var gold;
    var gems;
    var coins: 0..=7;
    var bought(Room);
    verb light { effect: lit(at); }
    verb go(to: Room) { pre: lit(at); effect: at = to; }
    verb open_chest { pre: key, at == D; effect: gold, !key; }
    verb open_safe { pre: key, at == F; effect: gems, !key; }
    verb buy { effect: coins -= 2, bought(at); }
    goal both { want: gold, gems; }
    // Coins go two at a time, which no bound sees.
    goal spree { want: bought(B), coins == 2; }
    // The same, but it cannot be told apart from the place.
    goal spree_anywhere { want: bought(B), (coins == 2 || coins == 4 && at == C); }
    init: key, coins = 7;
}

#[test]
fn goals_that_use_up_one_key_are_refuted_without_opening_every_state() {
    for search in [Search::Fast, Search::Cheapest, Search::Anytime] {
        let planner = &mut Planner::new().with_search(search);
        assert_eq!(
            planner.plan(&vault::DEFAULT.initial_state(), vault::Goal::Both, &mut ()),
            Err(NoPlan::Impossible)
        );
        assert!(planner.work() < 1000, "{}", planner.work());
    }
}

#[test]
fn an_odd_purse_is_refuted_without_the_rooms() {
    let planner = &mut Planner::new();
    assert_eq!(
        planner.plan(&vault::DEFAULT.initial_state(), vault::Goal::Spree, &mut ()),
        Err(NoPlan::Impossible)
    );
    assert!(planner.work() < 500, "{}", planner.work());
}

#[test]
fn a_search_that_cannot_decide_stops_within_its_memory_cap() {
    for cap in [0, 1 << 10, 20 << 10, 100_000, 1 << 19] {
        let planner = &mut Planner::new().with_memory_cap(cap);
        assert_eq!(
            planner.plan(&vault::DEFAULT.initial_state(), vault::Goal::SpreeAnywhere, &mut ()),
            Err(NoPlan::OutOfMemory)
        );
        assert!(planner.scratch_bytes() <= cap.max(256), "{} of {cap}", planner.scratch_bytes());
    }
}
