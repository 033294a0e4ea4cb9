//! Finishing what was started, and stopping when one must.

use crate::rig::{FRAME, Play, Rig};
use bitplan::{Activity, Agent, Crowd, Planner, Search, Setback, Status};
use hunt::{Action, Goal, Prey, Verb};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

bitplan::domain! {
    mod hunt;
    type Prey = [Hare, Boar];
    sensed quarry: Prey;
    sensed in_sight(Prey);
    sensed caught;
    sensed has_net;
    sensed mud: 0..=40;
    sensed hunger: 0..=9;
    sensed has_food;
    sensed tracks: 0..=9;
    #[allow(unread_fact)]
    sensed windy;
    hook is_light() -> bool = true;

    verb shoot { while: in_sight(quarry), is_light(); effect: caught; cost: 2; }
    verb track { effect: tracks += 1; cost: 10; }
    verb trap { pre: tracks >= 4; effect: caught; cost: 10; }
    verb net { pre: has_net; effect: caught; cost: 10 + mud; }
    verb eat { pre: has_food; effect: hunger -= 1; }

    goal game { want: caught; utility: 5; }
    goal dine { when: hunger >= 4; want: hunger == 0; utility: hunger; }

    init: has_food;
}

#[derive(Default)]
struct Sky {
    is_dark: bool,
    /// The hook panics at this call, counted from one.
    panics_at: u32,
}

impl hunt::Hooks for Sky {
    fn is_light(&mut self) -> bool {
        self.panics_at = self.panics_at.wrapping_sub(1);
        if self.panics_at == 0 {
            std::panic::resume_unwind(Box::new("a fault in the game"));
        }
        !self.is_dark
    }
}

type Hunter = Rig<hunt::Domain, Sky>;

fn aiming(agent: Agent<hunt::Domain>) -> Hunter {
    let mut hunter = Hunter::new(&hunt::DEFAULT, agent);
    hunter.set(hunt::in_sight(Prey::Hare), true);
    assert_eq!(hunter.wait(3), "shoot");
    hunter
}

#[test]
fn a_false_while_halts_even_an_uninterruptible_action_and_bans_nothing() {
    let ways: [fn(&mut Hunter); 3] = [
        |hunter| hunter.set(hunt::in_sight(Prey::Hare), false),
        |hunter| hunter.set(hunt::quarry(), Prey::Boar),
        |hunter| hunter.hooks.is_dark = true,
    ];
    for way in ways {
        for agent in [Agent::new(), Agent::new().with_uninterruptible([Verb::Shoot])] {
            let mut hunter = aiming(agent);
            way(&mut hunter);
            assert_eq!((hunter.wait(1).as_str(), hunter.agent.bans().count()), ("halt shoot, track", 0));
        }
    }
}

#[test]
fn a_while_is_read_in_the_present_state() {
    let mut hunter = aiming(Agent::new());
    hunter.set(hunt::in_sight(Prey::Boar), true);
    hunter.set(hunt::quarry(), Prey::Boar);
    hunter.set(hunt::in_sight(Prey::Hare), false);
    assert_eq!(hunter.wait(2), "");
    hunter.set(hunt::in_sight(Prey::Boar), false);
    assert_eq!(hunter.wait(1), "halt shoot, track");
}

#[test]
fn a_while_halts_at_once_though_the_search_must_wait() {
    let hunter = aiming(Agent::new());
    let mut crowd = Crowd::from_state(&hunter.state).with_budget(0);
    let id = crowd.spawn_with(hunter.agent, &hunter.state);
    crowd.set(id, hunt::in_sight(Prey::Hare), false).unwrap();
    assert_eq!((crowd.wait(1).as_str(), crowd.agent(id).activity()), ("0 halt shoot", Activity::Searching));
}

#[test]
fn a_goal_waits_for_its_when_and_is_then_seen_through() {
    let mut hunter = Hunter::wanting(&hunt::DEFAULT, Goal::Dine);
    hunter.set(hunt::hunger(), 3);
    assert_eq!((hunter.finish().as_str(), hunter.agent.activity()), ("", Activity::Idle));
    hunter.set(hunt::hunger(), 4);
    assert_eq!(hunter.finish(), "eat, eat, eat, eat");
    hunter.set(hunt::hunger(), 1);
    assert_eq!(hunter.finish(), "");
}

#[test]
fn a_commitment_keeps_its_utility_across_a_save_until_it_is_beaten_or_has_no_plan() {
    let ways: [fn(&mut Hunter); 3] = [
        |hunter| hunter.agent.add_goal(Goal::Game, 7.0),
        |hunter| hunter.agent.add_goal(Goal::Dine, f32::NEG_INFINITY),
        |hunter| hunter.set(hunt::has_food(), false),
    ];
    for way in ways {
        let mut hunter = Hunter::new(&hunt::DEFAULT, Agent::new());
        hunter.set(hunt::hunger(), 6);
        assert_eq!(hunter.play(2, Status::Success), "eat, eat");
        hunter.agent = Agent::restore(&hunter.agent.save(&hunt::DEFAULT), &hunt::DEFAULT).value;
        assert_eq!(hunter.play(2, Status::Success), "eat, eat");
        way(&mut hunter);
        assert_eq!(hunter.wait(1), "track");
        hunter.set(hunt::has_food(), true);
        hunter.agent.set_goals([Goal::Dine]);
        assert_eq!(hunter.wait(1), "halt track");
    }
}

/// On the second of five steps that cost 10 each.
fn tracking(period: Duration) -> Hunter {
    let agent = Agent::new().with_search(Search::Cheapest).with_reconsider_every(period);
    let mut hunter = Hunter::new(&hunt::DEFAULT, agent);
    assert_eq!(hunter.play(1, Status::Success) + &hunter.wait(1), "tracktrack");
    hunter
}

#[test]
fn it_reconsiders_only_after_news_and_changes_only_for_a_clear_gain() {
    let mut hunter = tracking(Duration::ZERO);
    hunter.set(hunt::windy(), true);
    hunter.set(hunt::tracks(), 2);
    hunter.wait(5);
    hunter.set(hunt::tracks(), 1);
    assert_eq!((hunter.wait(5).as_str(), hunter.agent.searches()), ("", 1));
    hunter.set(hunt::mud(), 27);
    hunter.set(hunt::has_net(), true);
    assert_eq!((hunter.wait(5).as_str(), hunter.agent.searches()), ("", 2));
    hunter.set(hunt::mud(), 26);
    assert_eq!((hunter.wait(5).as_str(), hunter.agent.searches()), ("halt track, net", 3));
}

#[test]
fn it_reconsiders_at_most_so_often() {
    let mut hunter = tracking(10 * FRAME);
    for frame in 0..100 {
        hunter.set(hunt::mud(), frame % 40);
        hunter.wait(1);
    }
    assert_eq!(hunter.agent.searches(), 11);
}

#[test]
fn it_reconsiders_after_those_who_have_no_plan() {
    let hunter = tracking(Duration::ZERO);
    let mut crowd = Crowd::from_state(&hunter.state).with_budget(2);
    let id = crowd.spawn_with(hunter.agent, &hunter.state);
    let others = [(); 8].map(|()| crowd.spawn_with(Agent::new(), &hunter.state));
    crowd.set(id, hunt::has_net(), true).unwrap();
    for _ in 0..50 {
        crowd.tick(FRAME, |_| Sky::default());
        for other in others {
            if crowd.run(other).is_some() {
                crowd.agent_mut(other).halt();
            }
        }
    }
    assert_eq!((crowd.agent(id).searches(), crowd.doing(id).as_str()), (1, "track"));
    (0..100).for_each(|_| _ = crowd.tick(FRAME, |_| Sky::default()));
    assert_eq!(crowd.doing(id), "net");
}

#[test]
fn after_invalidate_an_action_that_could_not_start_now_is_halted() {
    let mut hunter = Hunter::new(&hunt::DEFAULT, Agent::new().with_search(Search::Cheapest));
    hunter.set(hunt::has_net(), true);
    assert_eq!(hunter.wait(1), "net");
    hunter.agent.invalidate();
    assert_eq!(hunter.wait(1), "");
    hunter.set(hunt::has_net(), false);
    assert_eq!(hunter.wait(1), "");
    hunter.agent.invalidate();
    assert_eq!(hunter.wait(1), "halt net, track");
}

#[test]
fn a_cancelled_action_is_not_banned_and_a_late_report_ends_no_other() {
    let mut hunter = aiming(Agent::new());
    assert_eq!([hunter.agent.cancel(), hunter.agent.cancel()], [Some(Action::Shoot), None]);
    assert_eq!(hunter.wait(1), "shoot");
    hunter.hooks.is_dark = true;
    hunter.wait(1);
    assert!(!hunter.agent.report_on(Action::Shoot, Status::Failure));
    assert_eq!((hunter.agent.action(), hunter.agent.bans().count()), (Some(Action::Track), 0));
    assert!(hunter.agent.report_on(Action::Track, Status::Failure) && hunter.agent.action().is_none());
}

#[test]
fn a_goal_that_only_a_ban_blocks_says_so_until_the_ban_is_lifted() {
    let mut hunter = aiming(Agent::new().with_verbs([Verb::Shoot]));
    let setbacks = |hunter: &mut Hunter| {
        hunter.wait(1);
        Vec::from_iter(hunter.agent.setbacks().map(|(_, setback)| setback))
    };
    hunter.agent.report(Status::Failure);
    assert_eq!(setbacks(&mut hunter), [Setback::Banned]);
    hunter.set(hunt::in_sight(Prey::Hare), false);
    assert_eq!(setbacks(&mut hunter), [Setback::Impossible]);
    hunter.set(hunt::in_sight(Prey::Hare), true);
    assert_eq!(setbacks(&mut hunter), [Setback::Banned]);
    hunter.agent.lift_ban(Action::Shoot);
    assert_eq!(hunter.wait(1), "shoot");
}

#[test]
fn every_rule_can_be_set_read_and_saved() {
    let mut agent = Agent::<hunt::Domain>::new();
    let [a, b, c] = [1, 2, 3].map(Duration::from_secs);
    agent.set_margin(0.5);
    agent.set_ban_time(a);
    agent.set_retry_delay(b);
    agent.set_reconsider_every(Some(c));
    agent.set_search_limit(4);
    agent.set_random_order(Some(5));
    agent.set_search(Some(Search::Anytime));
    agent.set_verbs([Verb::Eat]);
    agent.set_uninterruptible(Verb::Eat, true);
    let agent = Agent::restore(&agent.save(&hunt::DEFAULT), &hunt::DEFAULT).value;
    assert_eq!(
        (agent.margin(), agent.ban_time(), agent.retry_delay(), agent.reconsider_every()),
        (0.5, a, b, Some(c))
    );
    assert_eq!(
        (agent.search_limit(), agent.random_order(), agent.search()),
        (4, Some(5), Some(Search::Anytime))
    );
    let verbs = [Verb::Eat, Verb::Net].map(|verb| (agent.is_allowed(verb), agent.is_uninterruptible(verb)));
    assert_eq!(verbs, [(true, true), (false, false)]);
}

#[test]
fn a_hook_that_panics_leaves_the_agent_and_the_planner_usable() {
    for call in 1..12 {
        let mut hunter =
            Hunter::new(&hunt::DEFAULT, Agent::new().with_search(Search::Cheapest).with_random_order(1));
        hunter.set(hunt::in_sight(Prey::Hare), true);
        hunter.hooks.panics_at = call;
        let (mut other, mut panics) = (Agent::new(), 0);
        for _ in 0..100 {
            panics +=
                u32::from(catch_unwind(AssertUnwindSafe(|| hunter.answer_for(1, Status::Running))).is_err());
            _ = other.tick(&hunter.state, &mut hunter.planner, &mut Sky::default(), FRAME);
        }
        assert_eq!(
            (panics, hunter.agent.action(), other.action().is_some()),
            (1, Some(Action::Shoot), true),
            "call {call}"
        );
        assert!(Planner::plan(&mut hunter.planner, &hunter.state, Goal::Game, &mut ()).is_ok());
    }
}

#[test]
fn a_hook_that_panics_leaves_a_crowd_usable() {
    for (call, budget) in (1..6).flat_map(|call| [(call, 1), (call, 1_000)]) {
        let mut crowd = Crowd::new(&hunt::DEFAULT).with_budget(budget);
        let ids = [Agent::new().with_search(Search::Cheapest), Agent::new()].map(|agent| crowd.spawn(agent));
        ids.iter().for_each(|id| crowd.set(*id, hunt::in_sight(Prey::Hare), true).unwrap());
        let mut panics = 0;
        for _ in 0..100 {
            let sky = |_| Sky { panics_at: if panics == 0 { call } else { 0 }, ..Sky::default() };
            panics += u32::from(catch_unwind(AssertUnwindSafe(|| _ = crowd.tick(FRAME, sky))).is_err());
        }
        assert!(panics == 1 || call > 1, "call {call}");
        assert_eq!(ids.map(|id| crowd.agent(id).action()), [Some(Action::Shoot); 2], "call {call}");
    }
}
