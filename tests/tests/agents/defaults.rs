//! What a character does with no rule of its own set.

use crate::random_domain::shape::{self, Goal as Any};
use crate::random_domain::{VERBS, is_reachable, random_change, random_domain};
use crate::rig::{FRAME, Rig};
use bitplan::{Activity, Agent, Hindrance, Planner, Setback, Status};
use fastrand::Rng;
use keep::{Action, Domain, Goal, Place};
use std::time::Duration;

bitplan::domain! {
    mod keep;
    type Place = [Hall, Gate, Market];
    sensed at: Place;
    sensed on_duty;
    sensed is_day;
    sensed alarm;
    sensed coins: 0..=30;
    sensed fed;
    sensed oiled;
    sensed stones: 0..=9;
    sensed held: 0..=9;
    hook toll(to: Place) -> Cost = 2;
    verb go(to: Place) { pre: at != to; effect: at = to; cost: toll(to); }
    verb oil { effect: oiled; }
    verb beg { pre: is_day; effect: coins += 5; cost: 3; }
    verb dine { effect: coins -= 5, fed; }
    verb take { effect: stones -= 1, held += 1; }
    verb calm { effect: !alarm; }
    task rounds {
        method by_day { while: is_day; do: go(Gate), go(Market), go(Hall); }
        method by_night { do: oil; }
    }
    goal guard { when: on_duty; keep: at == Gate; utility: 9; }
    goal hoard { keep: coins >= 10; utility: 8; }
    goal shop { while: is_day; want: at == Market; utility: 2; }
    goal eat { want: fed; utility: 1; }
    goal maintain { want: oiled; utility: if alarm { f32::NAN } else { 1 }; when: true; }
    goal gather { want: held >= 3; }
    goal patrol { when: on_duty; do: rounds; utility: 3; }
    goal settle { want: !alarm; utility: 50; }
    init: is_day, on_duty;
}

type Guard = Rig<Domain, ()>;

fn guard<const N: usize>(goals: [Goal; N]) -> Guard {
    Guard::new(&keep::DEFAULT, Agent::new().with_goals(goals))
}

#[test]
fn a_ban_doubles_up_to_sixteen_times_and_a_success_resets_it() {
    let mut guard = guard([Goal::Maintain]);
    let fail = |guard: &mut Guard| {
        while guard.wait(1).is_empty() {}
        guard.agent.report(Status::Failure);
        let time = guard.agent.bans().next().unwrap().1.as_secs();
        guard.agent = Agent::restore(&guard.agent.save(&keep::DEFAULT), &keep::DEFAULT).value;
        time
    };
    assert_eq!([(); 6].map(|()| fail(&mut guard)), [5, 10, 20, 40, 80, 80]);
    guard.play(900, Status::Success);
    guard.set(keep::oiled(), false);
    assert_eq!(fail(&mut guard), 5);
}

#[test]
fn nan_rules_out_a_goal_that_is_under_way() {
    let mut guard = guard([Goal::Maintain]);
    guard.wait(1);
    guard.set(keep::alarm(), true);
    assert_eq!(guard.wait(1), "halt oil");
}

#[test]
fn a_goal_lasts_only_while_its_while_holds() {
    let mut guard = guard([Goal::Shop]);
    assert_eq!(guard.wait(1), "go(Market)");
    guard.set(keep::is_day(), false);
    assert_eq!((guard.wait(9).as_str(), guard.agent.activity()), ("halt go", Activity::Idle));
}

#[test]
fn so_does_a_method() {
    let mut guard = guard([Goal::Patrol]);
    guard.play(1, Status::Success);
    guard.wait(1);
    guard.set(keep::is_day(), false);
    assert_eq!(guard.wait(9), "halt go, oil");
}

#[test]
fn a_kept_goal_binds_the_lesser_ones_while_it_counts() {
    let mut guard = guard([Goal::Guard, Goal::Shop, Goal::Maintain]);
    assert_eq!(guard.finish(), "go(Gate), oil");
    assert!(guard.agent.setbacks().map(|(_, why)| why).eq([Setback::Kept]));
    assert!(matches!(
        guard.agent.why_no_plan(&guard.state, Goal::Shop, &mut ()),
        Some(Hindrance::Kept(Action::Go { .. }))
    ));
    guard.set(keep::on_duty(), false);
    assert_eq!(guard.wait(1), "go(Market)");
    guard.set(keep::on_duty(), true);
    assert_eq!(guard.wait(9), "halt go");
}

#[test]
fn a_kept_number_holds_after_each_step() {
    let mut guard = guard([Goal::Hoard, Goal::Eat]);
    guard.set(keep::coins(), 12);
    guard.set(keep::is_day(), false);
    assert_eq!(guard.finish(), "");
    guard.set(keep::is_day(), true);
    assert_eq!(guard.finish(), "beg, dine");
}

#[test]
fn a_change_that_the_game_has_begun_to_apply_counts_once() {
    for (stones, held, log, left) in
        [(2, 1, "", 2), (3, 1, "", 2), (1, 0, "halt take", 0), (0, 0, "halt take", 0)]
    {
        let mut guard = guard([Goal::Gather]);
        guard.set(keep::stones(), 3);
        guard.wait(1);
        guard.set(keep::stones(), stones);
        guard.set(keep::held(), held);
        assert_eq!((guard.wait(1).as_str(), guard.agent.upcoming().count()), (log, left), "{stones} stones");
    }
}

#[test]
fn a_hopeless_goal_is_not_searched_again_for_a_walk_or_a_cost() {
    let mut guard = guard([Goal::Gather, Goal::Patrol]);
    guard.agent.add_goal(Goal::Gather, 9.0);
    guard.set(keep::stones(), 2);
    assert_eq!(guard.play(3, Status::Success), "go(Gate), go(Market), go(Hall)");
    assert_eq!(guard.agent.searches(), 2);
}

#[test]
fn an_interrupted_task_goes_on_where_it_was_unless_its_when_is_false() {
    for (stays_on_duty, saves, log) in
        [(true, false, "go(Market)"), (true, true, "go(Market)"), (false, false, "")]
    {
        let mut guard = guard([Goal::Patrol, Goal::Settle]);
        guard.play(1, Status::Success);
        guard.wait(1);
        guard.set(keep::alarm(), true);
        assert_eq!(guard.play(1, Status::Success), "halt go, calm");
        if saves {
            // In other tables only the names are of use.
            let level = guard.state.to_builder().build().unwrap();
            guard.agent = Agent::restore(&guard.agent.save(&keep::DEFAULT), &level).value;
            guard.state = guard.state.carry_over(&level).unwrap();
        }
        guard.set(keep::on_duty(), stays_on_duty);
        assert_eq!(guard.wait(1), log);
        guard.set(keep::at(), Place::Hall);
        guard.set(keep::on_duty(), true);
        assert_eq!(guard.wait(1), if stays_on_duty { "" } else { "go(Gate)" });
    }
}

#[test]
fn once_the_changes_stop_a_goal_with_a_working_plan_is_met_and_the_searches_end() {
    for seed in bitplan_tests::seeds(80) {
        let (domain, rng) = (random_domain(seed, true), &mut Rng::with_seed(seed));
        let jammed = [(); 2].map(|()| VERBS[rng.usize(1..VERBS.len())]);
        let goals = [Any::First, Any::Second, Any::Third];
        let (mut agent, mut state, mut planner) =
            (Agent::new().with_goals(goals), domain.level.initial_state(), Planner::new());
        let (mut was_met, mut last_success) = ([false; 3], 0);
        for frame in 0..500 {
            if frame < 60 {
                let (fact, value) = random_change(rng);
                state.set_value(fact, value).unwrap();
            }
            was_met = [0, 1, 2].map(|goal| frame >= 60 && was_met[goal] || state.holds(goals[goal], &mut ()));
            match agent
                .tick(&state, &mut planner, &mut (), Duration::from_secs(1))
                .perform
                .filter(|_| rng.bool())
            {
                Some(action) if jammed.contains(&action.verb()) => agent.report(Status::Failure),
                Some(action) => {
                    agent.report(state.apply(action, &mut ()).is_ok().into());
                    last_success = frame;
                }
                None => {}
            }
        }
        let context = format!("seed {seed}: {agent:?} in {state:?}, with {jammed:?} jammed\n{}", domain.text);
        // Goals that undo each other keep it busy for ever, and one that is kept may rule another's plans out.
        let is_free = last_success < 400 && !domain.text.contains("keep:");
        for (goal, _) in goals.into_iter().zip(was_met).filter(|(_, was_met)| is_free && !was_met) {
            assert!(
                !is_reachable(&state, goal, &|action: shape::Action| !jammed.contains(&action.verb())),
                "{goal}, {context}"
            );
        }
        // No ban ends in no time, and no action ends unless the game says so.
        (0..3).for_each(|_| _ = agent.tick(&state, &mut planner, &mut (), Duration::ZERO));
        let searches = agent.searches();
        let time = if agent.bans().next().is_none() && agent.action().is_none() {
            10 * FRAME
        } else {
            Duration::ZERO
        };
        (0..20).for_each(|_| _ = agent.tick(&state, &mut planner, &mut (), time));
        assert_eq!(agent.searches(), searches, "{context}");
    }
}
