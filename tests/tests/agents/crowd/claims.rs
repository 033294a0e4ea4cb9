//! Places at objects, and changes to shared numbers.

use crate::rig::{Play, reloaded};
use bitplan::{Activity, Agent, AgentId, Crowd, Hindrance, Setback};
use yard::{Action, Bench, Domain, Goal, Stack, Tool, mill::CART};

bitplan::domain! {
    pub mod yard;
    type Bench = [Oak];
    type Tool = [Saw, Plane];
    type Stack = [Near, Far];
    type Cover;
    fixed distance(Stack): 1..=9;
    shared logs(Stack): 0..=9;
    sensed carried: 0..=9;
    sensed steps: 0..=9;
    sensed need: 0..=99;
    sensed rested;
    #[claims] sensed behind: Option<Cover>;
    sensed has_fired;
    sensed has_joined;
    #[allow(unread_fact)]
    sensed has_tried(Tool);

    verb take(stack: Stack) { claims: logs(stack); effect: logs(stack) -= 1, carried += 1; cost: distance(stack); }
    verb walk { effect: steps += 1; }
    verb sit(bench: Bench) { claims: bench; pre: steps >= 4; effect: rested; }
    verb hide(cover: Cover) { effect: behind = Some(cover); }
    verb fire { pre: behind != None; effect: has_fired; }
    verb try_out(tool: Tool) { claims: tool; effect: has_tried(tool); }
    verb join(one: Tool, other: Tool) { claims: one, other; pre: one != other; effect: has_joined; }

    goal load { want: carried >= 3; utility: need; }
    goal clear { want: logs(Near) == 0; }
    goal rest { want: rested; utility: need; }
    goal fight { want: has_fired; }
    goal practise(tool: Tool) { do: try_out(tool), join(Saw, Plane); want: has_joined; }

    init: distance(Far) = 5;
    level mill { objects: Cover = [Cart]; }
}

fn enter(crowd: &mut Crowd<Domain>, goal: Goal, steps: i32, need: i32) -> AgentId {
    let id = crowd.spawn(Agent::new().with_goals([goal]));
    crowd.set(id, yard::steps(), steps).unwrap();
    crowd.set(id, yard::need(), need).unwrap();
    crowd.wait(1);
    id
}

fn setbacks(crowd: &Crowd<Domain>, id: AgentId) -> Vec<Setback> {
    crowd.agent(id).setbacks().map(|(_, why)| why).collect()
}

#[test]
fn those_who_find_no_place_wait_in_turn_without_searching() {
    let mut crowd = Crowd::new(&yard::MILL);
    crowd.set_places(Bench::Oak, 2);
    let ids = [(); 4].map(|()| enter(&mut crowd, Goal::Rest, 4, 1));
    assert_eq!(crowd.wait(50), "");
    assert_eq!(
        ids.map(|id| crowd.agent(id).activity()),
        [Activity::Acting, Activity::Acting, Activity::Waiting, Activity::Waiting]
    );
    assert!(crowd.agent(ids[3]).searches() <= 2);
    crowd = reloaded(&crowd);
    crowd.finish(ids[1]);
    assert_eq!(crowd.wait(1), "2 sit(Oak)");
}

#[test]
fn a_claim_ends_with_a_halt_a_despawn_or_a_lost_plan() {
    let ends: [fn(&mut Crowd<Domain>, AgentId); 3] = [
        |crowd, id| {
            crowd.agent_mut(id).halt();
            crowd.agent_mut(id).set_goals::<Goal>([]);
        },
        |crowd, id| _ = crowd.despawn(id),
        |crowd, id| crowd.agent_mut(id).set_allowed(yard::Verb::Sit, false),
    ];
    for end in ends {
        let mut crowd = Crowd::new(&yard::MILL);
        let [first, second] = [(); 2].map(|()| enter(&mut crowd, Goal::Rest, 4, 1));
        end(&mut crowd, first);
        crowd.wait(1);
        assert_eq!(crowd.doing(second), "sit(Oak)");
    }
}

#[test]
fn a_claim_is_taken_over_by_one_far_above_or_far_nearer() {
    // The holder is four steps away, and its need is 10.
    for (steps, need, takes_over) in
        [(0, 21, true), (0, 20, false), (3, 10, true), (2, 10, false), (3, 5, true), (3, 4, false)]
    {
        let mut crowd = Crowd::new(&yard::MILL);
        let holder = enter(&mut crowd, Goal::Rest, 0, 10);
        let rival = enter(&mut crowd, Goal::Rest, steps, need);
        assert!(
            crowd.holders(Bench::Oak).eq([if takes_over { rival } else { holder }]),
            "{steps} steps, need {need}"
        );
    }
}

#[test]
fn a_running_action_keeps_its_place() {
    let mut crowd = Crowd::new(&yard::MILL);
    let ids = [1, 99].map(|need| enter(&mut crowd, Goal::Rest, 4, need));
    assert!(!crowd.claim(Bench::Oak));
    assert_eq!(ids.map(|id| crowd.doing(id)), ["sit(Oak)", "-"]);
}

#[test]
fn nobody_waits_for_the_game_and_an_agent_says_why() {
    let mut crowd = Crowd::new(&yard::MILL);
    let id = enter(&mut crowd, Goal::Rest, 0, 99);
    assert!(crowd.claim(Bench::Oak));
    assert_eq!(crowd.wait(50), "0 halt walk");
    assert_eq!(setbacks(&crowd, id), [Setback::Claimed]);
    assert!(matches!(
        crowd.why_no_plan(id, Goal::Rest, &mut ()),
        Some(Hindrance::Claimed(Action::Sit { .. }))
    ));
    crowd = reloaded(&crowd);
    assert!(crowd.release(Bench::Oak));
    assert!(!crowd.release(Bench::Oak));
    assert_eq!(crowd.wait(1), "0 walk");
}

#[test]
fn a_goal_that_has_no_plan_anyway_is_impossible_and_not_claimed() {
    let mut crowd = Crowd::new(&yard::MILL);
    crowd.claim(Bench::Oak);
    let id = crowd.spawn(Agent::new().with_goals([Goal::Rest]).with_verbs([yard::Verb::Sit]));
    crowd.wait(1);
    assert_eq!(setbacks(&crowd, id), [Setback::Impossible]);
}

#[test]
fn two_who_each_hold_what_the_other_needs_both_get_on() {
    let mut crowd = Crowd::new(&yard::MILL);
    let ids = Tool::ALL.map(|tool| crowd.spawn(Agent::new().with_goals([Goal::Practise { tool }])));
    crowd.play(10);
    assert_eq!(ids.map(|id| crowd.get(id, yard::has_joined())), [true; 2]);
}

#[test]
fn a_stack_serves_as_many_as_it_has_logs_for() {
    let mut crowd = Crowd::new(&yard::MILL);
    Stack::ALL.into_iter().for_each(|stack| crowd.set_shared(yard::logs(stack), 3).unwrap());
    let ids = [(); 3].map(|()| enter(&mut crowd, Goal::Load, 0, 1));
    crowd.play(9);
    assert_eq!(ids.map(|id| crowd.get(id, yard::carried())), [3, 3, 0]);
    assert_eq!(setbacks(&crowd, ids[2]), [Setback::Impossible]);
}

#[test]
fn the_log_that_another_has_taken_is_not_mistaken_for_ones_own() {
    let mut crowd = Crowd::new(&yard::MILL);
    crowd.set_shared(yard::logs(Stack::Near), 2).unwrap();
    let spawn = |crowd: &mut Crowd<Domain>| {
        let id = crowd.spawn(Agent::new().with_goals([Goal::Load]));
        crowd.set(id, yard::carried(), 2).unwrap();
        crowd.wait(2);
        id
    };
    let [first, second] = [(); 2].map(|()| spawn(&mut crowd));
    crowd.apply(crowd.run(first).unwrap(), &mut ()).unwrap();
    // This has the second work its claims out again.
    crowd.agent_mut(second).invalidate();
    crowd.wait(2);
    let third = spawn(&mut crowd);
    assert_eq!(crowd.agent(second).action(), Some(Action::Take { stack: Stack::Near }));
    assert_eq!(crowd.agent(third).action(), None);
}

#[test]
fn the_claim_of_the_last_step_is_taken_over_first() {
    let mut crowd = Crowd::new(&yard::MILL);
    Stack::ALL.into_iter().for_each(|stack| crowd.set_shared(yard::logs(stack), 3).unwrap());
    let idler = enter(&mut crowd, Goal::Load, 0, 1);
    let captain = crowd.spawn(Agent::new().with_goals([Goal::Load]));
    crowd.set(captain, yard::carried(), 2).unwrap();
    crowd.set(captain, yard::need(), 50).unwrap();
    assert_eq!(crowd.wait(2), "1 take(Near)");
    let mut rest = Vec::from_iter(crowd.agent(idler).upcoming());
    rest.sort();
    assert_eq!(rest, Stack::ALL.map(|stack| Action::Take { stack }));
}

#[test]
fn a_goal_is_left_to_those_whose_claims_will_meet_it() {
    let mut crowd = Crowd::new(&yard::MILL);
    crowd.set_shared(yard::logs(Stack::Near), 3).unwrap();
    let loader = enter(&mut crowd, Goal::Load, 0, 1);
    let clearer = enter(&mut crowd, Goal::Clear, 0, 1);
    assert_eq!((crowd.doing(clearer).as_str(), crowd.agent(clearer).searches()), ("-", 0));
    crowd.despawn(loader);
    assert_eq!(crowd.wait(1), "1 take(Near)");
}

#[test]
fn cover_is_held_while_a_fact_holds_it() {
    let mut crowd = Crowd::new(&yard::MILL);
    let [first, second] = [(); 2].map(|()| enter(&mut crowd, Goal::Fight, 0, 1));
    assert_eq!(crowd.play(9), "0 fire");
    assert_eq!(
        (crowd.get(first, yard::behind()), setbacks(&crowd, second)),
        (Some(CART), vec![Setback::Claimed])
    );
    crowd.set(first, yard::behind(), None).unwrap();
    assert_eq!(crowd.wait(1), "1 hide(Cart)");
}

bitplan::domain! {
    mod canteen;
    type Seat = [Window, Corner];
    sensed hunger: 0..=100;
    verb eat(seat: Seat) { claims: seat; effect: hunger = max(hunger - 40, 0); }
    goal dine { want: hunger == 0; }
    init: hunger = 40;
}

#[test]
fn a_diner_who_plans_again_stays_in_his_seat_though_another_has_come_free() {
    for taken in [canteen::Seat::Window, canteen::Seat::Corner] {
        let mut crowd = Crowd::new(&canteen::DEFAULT);
        assert!(crowd.claim(taken));
        let diner = crowd.spawn(Agent::new());
        let meal = crowd.wait(1);
        crowd.release(taken);
        crowd.set(diner, canteen::hunger(), 100).unwrap();
        assert_eq!(crowd.wait(5), "");
        assert_eq!(crowd.agent(diner).searches(), 2);
        assert_eq!(crowd.play(9), format!("{meal}, {meal}"));
    }
}
