//! Many agents on one planner and one budget, or on several threads.

use crate::rig::FRAME;
use bitplan::{Activity, Agent, Claims, Level, Orders, Planner, Setback, State, Status};
use bitplan_simplefps::{self as fps, levels::A7_N50};

bitplan::domain! {
    /// Flipping two switches at a time never leaves just one on, and only exhaustion can show it.
    mod puzzle;
    type Switch = [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X];
    var on(Switch);
    sensed waved;
    verb flip(a: Switch, b: Switch) {
        pre: a != b;
        effect: if on(a) { !on(a) }, if !on(a) { on(a) }, if on(b) { !on(b) }, if !on(b) { on(b) };
    }
    verb wave { effect: waved; }
    goal solve { want: on(A), all(|other: Switch| other == A || !on(other)); }
    goal greet { want: waved; }
}

fn soldiers(count: usize) -> Vec<(Agent<fps::Domain>, fps::State)> {
    let areas: Vec<fps::Area> = A7_N50.objects().collect();
    let soldier = |index: usize| {
        let mut state = A7_N50.initial_state();
        fps::move_player(&mut state, A7_N50.objects().next().unwrap(), areas[index % areas.len()]).unwrap();
        (Agent::new().with_goals([fps::Goal::G4, fps::Goal::G2]), state)
    };
    (0..count).map(soldier).collect()
}

#[test]
fn levels_are_sync_and_planners_are_send() {
    fn is_shared<T: Send + Sync>() {}
    is_shared::<(Level<fps::Domain>, State<fps::Domain>, Planner, Agent<fps::Domain>, Claims<fps::Domain>)>();
}

#[test]
fn a_budget_changes_when_plans_come_but_not_what_they_are() {
    let plans = |budget| {
        let (mut soldiers, mut planner) = (soldiers(14), Planner::new());
        let mut frames = 0;
        while soldiers.iter().any(|(agent, _)| agent.action().is_none()) {
            planner.begin_frame(budget);
            soldiers
                .iter_mut()
                .for_each(|(agent, state)| _ = agent.tick(state, &mut planner, &mut (), FRAME));
            frames += 1;
            assert!(frames < 20_000);
        }
        (soldiers.iter().map(|(agent, _)| agent.upcoming().collect()).collect::<Vec<Vec<_>>>(), frames)
    };
    let (at_once, frames) = plans(u64::MAX);
    assert_eq!(frames, 1);
    for budget in [1, 7, 60] {
        let (sliced, frames) = plans(budget);
        assert!(sliced == at_once && frames > 1);
    }
}

#[test]
fn agents_that_always_want_the_planner_get_equal_turns() {
    let (mut soldiers, mut planner) = (soldiers(20), Planner::new());
    for _ in 0..150 {
        planner.begin_frame(70);
        for (agent, state) in &mut soldiers {
            if agent.activity() == Activity::Acting {
                agent.invalidate();
            }
            _ = agent.tick(state, &mut planner, &mut (), FRAME);
        }
    }
    let searches = || soldiers.iter().map(|(agent, _)| agent.searches());
    let (least, most) = (searches().min().unwrap(), searches().max().unwrap());
    assert!(least >= 2 && most <= least + 2, "{:?}", searches().collect::<Vec<_>>());
}

#[test]
fn endless_searches_do_not_starve_the_others() {
    let agent = |goal| Agent::new().with_goals([goal]).with_search_limit(1500);
    let (mut stubborn, mut polite) = (vec![agent(puzzle::Goal::Solve); 2], agent(puzzle::Goal::Greet));
    let (state, mut planner) = (puzzle::DEFAULT.initial_state(), Planner::new());
    let (mut waited, mut have_given_up) = (0, [false; 2]);
    for _ in 0..400 {
        planner.begin_frame(30);
        for (agent, has_given_up) in stubborn.iter_mut().zip(&mut have_given_up) {
            _ = agent.tick(&state, &mut planner, &mut (), FRAME);
            assert!(agent.setbacks().all(|(_, setback)| setback == Setback::OverLimit));
            *has_given_up |= agent.activity() == Activity::Stuck;
        }
        waited = polite.tick(&state, &mut planner, &mut (), FRAME).start.map_or(waited + 1, |_| 0);
        polite.halt();
        assert!(waited < 25);
    }
    assert_eq!(have_given_up, [true; 2]);
}

#[test]
fn an_agent_that_vanishes_in_mid_search_holds_nobody_up() {
    for is_dropped in [true, false] {
        let (state, mut planner) = (puzzle::DEFAULT.initial_state(), Planner::new());
        let mut gone = Agent::new().with_goals([puzzle::Goal::Solve]);
        planner.begin_frame(30);
        _ = gone.tick(&state, &mut planner, &mut (), FRAME);
        let _kept = (!is_dropped).then_some(gone);
        let mut next = Agent::new().with_goals([puzzle::Goal::Greet]);
        let starts = |_: &i32| {
            planner.begin_frame(30);
            next.tick(&state, &mut planner, &mut (), FRAME).start.is_some()
        };
        assert!((0..if is_dropped { 1 } else { 12 }).find(starts).is_some());
    }
}

#[test]
fn the_game_may_use_the_planner_between_an_agent_s_slices() {
    let (state, mut planner) = (puzzle::DEFAULT.initial_state(), Planner::new());
    let (mut agent, own_state) = soldiers(1).remove(0);
    let starts = |_| {
        planner.begin_frame(5);
        assert_eq!(planner.plan(&state, puzzle::Goal::Greet, &mut ()).unwrap().len(), 1);
        agent.tick(&own_state, &mut planner, &mut (), FRAME).start
    };
    assert!(own_state.is_applicable((0..500).find_map(starts).unwrap(), &mut ()));
}

fn story(threads: usize) -> Vec<Orders<fps::Domain>> {
    let mut soldiers = soldiers(12);
    let mut claims = Claims::new().with::<fps::Item>(fps::Verb::PlaceInInventory);
    let mut planners: Vec<_> = (0..threads).map(|_| Planner::new()).collect();
    let mut story = Vec::new();
    for _ in 0..40 {
        std::thread::scope(|scope| {
            for (group, planner) in soldiers.chunks_mut(12 / threads).zip(&mut planners) {
                let claims = &claims;
                scope.spawn(move || {
                    group
                        .iter_mut()
                        .for_each(|(agent, state)| agent.think(state, planner, &mut (), claims, FRAME));
                });
            }
        });
        for (agent, state) in &mut soldiers {
            let orders = agent.commit(&mut claims);
            if let Some(action) = orders.perform {
                state.apply(action, &mut ()).unwrap();
                agent.report(Status::Success);
            }
            story.push(orders);
        }
    }
    story
}

#[test]
fn threads_give_the_results_of_one() {
    let alone = story(1);
    assert!(alone.iter().filter(|orders| orders.start.is_some()).count() > 50);
    assert!(story(3) == alone && story(4) == alone);
}

#[test]
fn an_agent_on_a_large_level_has_room_for_a_long_plan_in_512_bytes() {
    let (level, mut planner) = (&fps::levels::A10_N100, Planner::new());
    let mut enlist = || {
        let (mut agent, state) = (Agent::new().with_goals([fps::Goal::G4]), level.initial_state());
        _ = agent.tick(&state, &mut planner, &mut (), FRAME);
        (agent, state)
    };
    // The first search grows the planner, which belongs to no agent.
    let mut soldiers = [Some(enlist()), None];
    let heap = allocation_counter::measure(|| soldiers[1] = Some(enlist())).bytes_current as usize;
    let soldier = soldiers[1].as_ref().unwrap();
    let missing_steps = 32 - (soldier.0.upcoming().count() + 1);
    let bytes = size_of_val(soldier) + heap + 4 * missing_steps;
    assert!(bytes <= 512, "{bytes}");
}
