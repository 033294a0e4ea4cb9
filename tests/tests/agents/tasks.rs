//! Goals with `do:`: which method may interrupt which, repair, and saves.

use crate::rig::{FRAME, Play, Rig, reloaded};
use bitplan::save::LostKind;
use bitplan::{Activity, Agent, Crowd, Planner, Setback, Status};
use fastrand::Rng;
use knight::{Action, Goal, Place, Verb};

macro_rules! knight {
    ($name:ident, [$($opening:tt)*], $usual:ident) => {
        bitplan::domain! {
            mod $name;
            type Place = [Camp, Ford, Field];
            var at: Place;
            sensed on_duty;
            sensed hurt;
            sensed has_lance;
            sensed has_horse;
            sensed has_sword;
            sensed flooded;
            sensed gossip;
            var armed;
            var won;
            hook is_watched() -> bool = false;

            verb walk(to: Place) { pre: to != Field || at == Ford, to != Ford || !flooded; effect: at = to; }
            verb arm { effect: armed; }
            verb salute {}
            verb taunt {}
            verb bow {}
            verb rest { effect: !hurt; }
            verb joust { pre: has_lance, has_horse; effect: won; }
            verb fence { pre: has_sword; effect: won; }
            verb wrestle { effect: won; }
            verb chat { effect: !gossip; }

            task serve {
                method mend { pre: hurt; do: rest, serve; }
                method ready { pre: armed; do: duel; }
                method $usual { do: $($opening)* arm, taunt, achieve(at == Field), duel, finish; }
            }
            task duel {
                method mounted { pre: has_lance; do: salute, joust; }
                method afoot { do: salute, fence; }
                method bare { do: wrestle; }
            }
            task finish {
                method proudly { pre: is_watched(); do: bow; }
                method quietly {}
            }
            task mingle {
                method quiet { pre: !gossip; }
                method talk { do: chat; }
            }
            goal fight { when: on_duty, !won; do: serve; utility: 2; }
            goal idle { do: mingle; }
            goal cross { do: achieve(at == Ford), joust; }
            init: on_duty, has_sword;
        }
    };
}
knight!(knight, [], usual);
knight!(longer, [salute,], usual);
knight!(renamed, [], common);

#[derive(Default)]
struct Audience(bool);

impl knight::Hooks for Audience {
    fn is_watched(&mut self) -> bool {
        self.0
    }
}

type Knight = Rig<knight::Domain, Audience>;

fn fighter() -> Knight {
    Knight::new(&knight::DEFAULT, Agent::new().with_goals([Goal::Fight, Goal::Idle]))
}

/// The next action runs after so many have succeeded.
fn after(actions: usize, mut rig: Knight) -> Knight {
    rig.play(actions, Status::Success);
    rig.wait(1);
    rig
}

const WHOLE: &str = "arm, taunt, walk(Ford), walk(Field), salute, fence";

#[test]
fn the_steps_run_as_written_after_one_search() {
    for seed in 0..8 {
        let agent =
            Agent::new().with_goals([Goal::Fight]).with_random_order(seed).with_reconsider_every(FRAME);
        let mut rig = Knight::new(&knight::DEFAULT, agent);
        // `arm` makes the earlier method `ready` possible, as the plan foresaw.
        assert_eq!(rig.finish(), WHOLE);
        assert_eq!((rig.agent.searches(), rig.agent.activity()), (1, Activity::Idle));
    }
}

#[test]
fn an_earlier_method_interrupts_and_a_later_one_does_not() {
    let mut rig = after(5, fighter());
    rig.set(knight::has_horse(), true);
    rig.set(knight::has_lance(), true);
    assert_eq!(rig.wait(2), "halt fence, salute");
    rig.set(knight::hurt(), true);
    assert_eq!(rig.wait(2), "halt salute, rest");
    let searches = rig.agent.searches();
    rig.set(knight::has_sword(), false);
    rig.set(knight::gossip(), true);
    assert_eq!((rig.wait(5).as_str(), rig.agent.searches()), ("", searches));
    assert_eq!(rig.finish(), "salute, joust, chat");
}

#[test]
fn an_earlier_method_that_still_fails_leaves_the_action_alone() {
    let mut rig = fighter();
    rig.state.apply(Action::Arm, &mut rig.hooks).unwrap();
    let mut rig = after(1, rig);
    rig.set(knight::has_lance(), true);
    assert_eq!(
        (rig.wait(5).as_str(), rig.agent.searches(), rig.agent.action()),
        ("", 2, Some(Action::Fence))
    );
    assert_eq!(rig.finish(), "");
}

#[test]
fn a_hook_that_a_rejected_method_asked_is_watched() {
    let mut rig = after(1, fighter());
    assert_eq!((rig.wait(5).as_str(), rig.agent.searches()), ("", 1));
    rig.hooks.0 = true;
    assert_eq!(rig.finish(), "walk(Ford), walk(Field), salute, fence, bow");
}

#[test]
fn a_failure_repairs_the_innermost_task() {
    let mut rig = after(5, fighter());
    rig.play(1, Status::Failure);
    assert_eq!(rig.wait(1), "wrestle");
    let tree = rig.agent.decomposition(&mut rig.hooks).unwrap().to_string();
    assert!(tree.contains("serve: usual") && tree.contains("      wrestle  <- running\n"), "{tree}");
    assert_eq!(rig.finish(), "");
}

#[test]
fn a_step_that_can_no_longer_run_is_planned_anew() {
    let mut rig = after(1, fighter());
    rig.set(knight::has_sword(), false);
    assert_eq!(rig.finish(), "walk(Ford), walk(Field), wrestle");

    let mut rig = after(1, fighter());
    rig.set(knight::at(), Place::Field);
    assert_eq!(rig.finish(), "salute, fence");
}

#[test]
fn forbidden_verbs_close_methods() {
    let mut rig = fighter();
    rig.agent.set_allowed(Verb::Salute, false);
    assert_eq!(rig.finish(), "arm, taunt, walk(Ford), walk(Field), wrestle");
}

#[test]
fn an_empty_plan_is_a_met_goal_until_its_facts_change() {
    let mut rig = Knight::wanting(&knight::DEFAULT, Goal::Idle);
    rig.wait(3);
    rig.set(knight::hurt(), true);
    assert_eq!((rig.wait(30).as_str(), rig.agent.searches(), rig.agent.activity()), ("", 1, Activity::Idle));
    assert_eq!(rig.agent.setbacks().count(), 0);
    rig.set(knight::gossip(), true);
    assert_eq!((rig.finish().as_str(), rig.agent.activity()), ("chat", Activity::Idle));
}

#[test]
fn a_goal_without_a_plan_rests_until_its_facts_change() {
    let mut rig = Knight::wanting(&knight::DEFAULT, Goal::Cross);
    for (flooded, setback) in [(false, Setback::Inconclusive), (true, Setback::Impossible)] {
        let searches = rig.agent.searches();
        rig.set(knight::flooded(), flooded);
        rig.wait(30);
        assert_eq!((rig.agent.setbacks().next().unwrap().1, rig.agent.searches()), (setback, searches + 1));
    }
    rig.set(knight::flooded(), false);
    rig.set(knight::has_lance(), true);
    rig.set(knight::has_horse(), true);
    assert_eq!(rig.play(2, Status::Success), "walk(Ford), joust");
}

bitplan::behavior! {
    tree Day(rig: &mut Knight) { sequence { achieve(Goal::Idle); achieve(Goal::Fight); achieve(Goal::Fight); } }
}

#[test]
fn a_tree_goes_on_when_the_steps_end() {
    let (mut rig, mut tree) = (fighter(), Day::new(1));
    rig.answer = Status::Success;
    let status = (0..30).map(|_| tree.tick(&mut rig, FRAME)).find(|status| *status != Status::Running);
    assert_eq!((status, rig.log()), (Some(Status::Success), format!("{WHOLE}, salute, fence")));
}

#[test]
fn a_save_goes_on_from_any_step() {
    for done in 0..6 {
        for is_running in [false, true] {
            let mut rig = fighter();
            let before = [rig.play(done, Status::Success), rig.wait(is_running.into())];
            let text = serde_json::to_string(&rig.agent.save(&knight::DEFAULT)).unwrap();
            let restored = Agent::restore(&serde_json::from_str(&text).unwrap(), &knight::DEFAULT);
            assert_eq!(restored.lost, []);
            rig.agent = restored.value;
            let parts: Vec<_> =
                before.into_iter().chain([rig.finish()]).filter(|part| !part.is_empty()).collect();
            assert_eq!(parts.join(", "), WHOLE, "after {done}");
        }
    }
}

#[test]
fn a_save_outlives_a_patch() {
    let rig = after(2, fighter());
    let (state, agent) = (rig.state.save(), rig.agent.save(&knight::DEFAULT));

    let mut patched = Rig::<_, ()>::new(&longer::DEFAULT, Agent::restore(&agent, &longer::DEFAULT).value);
    patched.state = bitplan::State::restore(&state, &longer::DEFAULT).value;
    assert_eq!(patched.finish(), "walk(Field), salute, fence");

    let restored = Agent::restore(&agent, &renamed::DEFAULT);
    assert!(
        restored.lost.iter().map(|lost| (lost.kind, &*lost.name)).eq([(LostKind::Method, "serve: usual")])
    );
    let mut patched = Rig::<_, ()>::new(&renamed::DEFAULT, restored.value);
    patched.state = bitplan::State::restore(&state, &renamed::DEFAULT).value;
    assert_eq!(patched.finish(), "halt walk, salute, fence");
}

#[test]
fn news_from_before_a_save_still_interrupts() {
    let mut rig = after(1, fighter());
    rig.set(knight::hurt(), true);
    rig.agent = Agent::restore(&rig.agent.save(&knight::DEFAULT), &knight::DEFAULT).value;
    assert_eq!(rig.wait(1), "halt taunt, rest");
}

#[test]
fn a_new_grounding_keeps_the_methods() {
    let mut rig = after(2, fighter());
    let level = rig.state.to_builder().build().unwrap();
    rig.state = rig.state.carry_over(&level).unwrap();
    assert_eq!(rig.finish(), "walk(Field), salute, fence");
}

#[test]
fn a_small_budget_changes_no_step() {
    for budget in 1..4 {
        let (mut crowd, rng) =
            (Crowd::new(&knight::DEFAULT).with_budget(budget), &mut Rng::with_seed(budget));
        let (id, mut log) = (crowd.spawn(Agent::new().with_goals([Goal::Fight])), Vec::new());
        for frame in 0..400 {
            // The plan is searched for again and again, and actions end meanwhile.
            if frame % 16 == 15 {
                crowd.agent_mut(id).invalidate();
            }
            log.extend(crowd.wait(1).strip_prefix("0 ").map(String::from));
            if crowd.run(id).is_some() && rng.u8(..6) == 0 {
                crowd.finish(id);
            }
        }
        assert_eq!(log.join(", "), WHOLE, "{budget}");
    }
}

#[test]
fn a_restless_world_never_starts_what_cannot_run() {
    for seed in 0..40 {
        let (mut rig, rng) = (fighter(), &mut Rng::with_seed(seed));
        let keys = [
            knight::hurt(),
            knight::has_lance(),
            knight::has_horse(),
            knight::has_sword(),
            knight::flooded(),
            knight::won(),
        ];
        for _ in 0..150 {
            match rng.u8(..12) {
                0..=2 => rig.set(keys[rng.usize(..keys.len())], rng.bool()),
                3 => rig.agent = Agent::restore(&rig.agent.save(&knight::DEFAULT), &knight::DEFAULT).value,
                4 => rig.agent.report(Status::Failure),
                5..=8 => {
                    let action = rig.agent.action();
                    action.into_iter().for_each(|action| {
                        rig.agent.report(rig.state.apply(action, &mut rig.hooks).is_ok().into())
                    });
                }
                _ => {}
            }
            rig.wait(1);
        }
        rig.set(knight::flooded(), false);
        for _ in 0..900 {
            rig.wait(1);
            let action = rig.agent.action();
            action
                .into_iter()
                .for_each(|action| rig.agent.report(rig.state.apply(action, &mut rig.hooks).is_ok().into()));
        }
        assert_eq!(
            (rig.state.get(knight::won()), rig.agent.activity()),
            (true, Activity::Idle),
            "seed {seed}"
        );
    }
}

#[test]
fn nor_does_it_while_searches_pause() {
    let keys = [
        knight::hurt(),
        knight::has_lance(),
        knight::has_horse(),
        knight::has_sword(),
        knight::flooded(),
        knight::won(),
    ];
    for seed in 0..20 {
        let (mut crowd, rng) = (Crowd::new(&knight::DEFAULT), &mut Rng::with_seed(seed));
        let id = crowd.spawn(Agent::new().with_goals([Goal::Fight]));
        for _ in 0..150 {
            crowd.set_budget(Some(rng.u64(..4)));
            match (rng.u8(..12), crowd.run(id)) {
                (0..=2, _) => crowd.set(id, keys[rng.usize(..keys.len())], rng.bool()).unwrap(),
                (3, _) => crowd = reloaded(&crowd),
                (4, Some(run)) => crowd.report(run, Status::Failure),
                (5..=8, Some(run)) => _ = crowd.apply(run, &mut ()),
                _ => {}
            }
            crowd.wait(1);
        }
        crowd.set(id, knight::flooded(), false).unwrap();
        crowd.set_budget(None);
        crowd.play(900);
        assert_eq!(
            (crowd.get(id, knight::won()), crowd.agent(id).activity()),
            (true, Activity::Idle),
            "seed {seed}"
        );
    }
}

#[test]
fn a_warm_agent_allocates_nothing() {
    let (mut agent, mut planner) = (Agent::new().with_goals([Goal::Fight]), Planner::new());
    let start = knight::DEFAULT.initial_state();
    let mut state = start.clone();
    let mut fight = || {
        state.clone_from(&start);
        for frame in 0..20 {
            state.set(knight::hurt(), frame == 3 || state.get(knight::hurt())).unwrap();
            if let Some(action) = agent.tick(&state, &mut planner, &mut (), FRAME).perform {
                agent.report(state.apply(action, &mut ()).is_ok().into());
            }
        }
        assert!(state.get(knight::won()));
    };
    (0..3).for_each(|_| fight());
    assert_eq!(allocation_counter::measure(fight).count_total, 0);
}

bitplan::domain! {
    #[allow(unread_fact)]
    mod stable;
    type Horse = [Bay, Grey];
    #[claims] var mount: Option<Horse>;
    verb saddle(horse: Horse) { effect: mount = Some(horse); }
    verb march {}
    task travel {
        method mounted(horse: Horse) { do: saddle(horse); }
        method on_foot { do: march; }
    }
    goal leave { do: travel; }
}

#[test]
fn a_claim_closes_a_binding() {
    let mut crowd = Crowd::new(&stable::DEFAULT);
    (0..3).for_each(|_| _ = crowd.spawn(Agent::new()));
    assert_eq!(crowd.wait(4), "0 saddle(Bay), 1 saddle(Grey), 2 march");
}
