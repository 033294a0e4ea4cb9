//! The log of an agent's decisions, and the recorder that keeps it.

use crate::rig::{FRAME, Rig};
use bitplan::{Agent, AgentEvent, Claims, Planner, Recorder, Status, SwitchCause, Verdict};
use post::{Action, Domain, Goal, Room};
use std::{cell::RefCell, rc::Rc};

bitplan::domain! {
    mod post;
    type Room = [Gate, Yard, Armory];
    type Spear = [Ash];
    sensed at: Room;
    sensed locked(Room);
    sensed sees_player;
    sensed wounded;
    sensed thirst: 0..=100;
    var armed;
    hook anger() -> Utility = 5;

    verb walk(to: Room) { pre: at != to, !locked(to); effect: at = to; cost: 2; }
    verb take(spear: Spear) { pre: at == Armory; effect: armed; }
    verb throw { pre: armed, at == Yard; while: sees_player; effect: wounded; }
    verb drink { pre: at == Gate; effect: thirst = 0; }

    goal attack { when: sees_player; want: wounded; utility: anger(); }
    goal refresh { want: thirst < 50; utility: thirst * 0.01; }

    level fort { init: sees_player; }
}

#[derive(Default)]
struct Mood(Option<f32>);

impl post::Hooks for Mood {
    fn anger(&mut self) -> f32 {
        self.0.unwrap_or(5.0)
    }
}

type Guard = Rig<Domain, Mood>;

fn guard() -> Guard {
    Rig::new(&post::FORT, Agent::new().with_event_log(100))
}

fn lines(guard: &mut Guard) -> Vec<String> {
    let text = |event: AgentEvent<Domain>| event.display(&post::FORT).to_string();
    let without_work = |line: String| match line.split_once(", work ") {
        Some((start, rest)) => {
            format!("{start}{}", rest.trim_start_matches(|digit: char| digit.is_ascii_digit()))
        }
        None => line,
    };
    guard.agent.take_events().map(text).map(without_work).collect()
}

#[test]
fn an_idle_agent_says_why_each_goal_is_out_and_says_it_once() {
    let mut guard = guard();
    guard.set(post::wounded(), true);
    guard.wait(20);
    assert_eq!(lines(&mut guard), ["weighs attack (met), refresh (met)"]);
    guard.set(post::wounded(), false);
    guard.hooks.0 = Some(f32::NAN);
    guard.wait(20);
    assert_eq!(lines(&mut guard), ["weighs attack (ruled out by a utility of NaN), refresh (met)"]);
    guard.set(post::sees_player(), false);
    guard.wait(20);
    let [AgentEvent::Weighed { goals, .. }] = &guard.agent.take_events().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert!(goals[0].goal.is(Goal::Attack) && goals[0].verdict == Verdict::NotTriggered);
}

#[test]
fn a_log_that_begins_late_says_how_the_goals_stand() {
    let mut guard = Guard::new(&post::FORT, Agent::new());
    guard.set(post::sees_player(), false);
    guard.wait(3);
    guard.agent.set_event_log(8);
    guard.wait(3);
    assert_eq!(lines(&mut guard), ["weighs attack (its `when:` is false), refresh (met)"]);
}

#[test]
fn a_switch_has_its_cause_and_a_plan_its_cost() {
    let mut guard = guard();
    guard.set(post::sees_player(), false);
    guard.set(post::thirst(), 90);
    guard.wait(2);
    lines(&mut guard);
    guard.set(post::sees_player(), true);
    guard.wait(2);
    assert_eq!(
        lines(&mut guard),
        [
            "weighs attack (5), refresh (0.9)",
            "leaves refresh for attack: the new goal is worth more",
            "plans for attack (cost 6): walk(Armory), take(Ash), walk(Yard), throw",
            "halts drink",
            "starts walk(Armory)",
        ]
    );
    guard.finish();
    guard.set(post::wounded(), false);
    guard.wait(1);
    guard.agent.halt();
    let causes = guard.agent.take_events().filter_map(|event| match event {
        AgentEvent::Switched { cause, .. } => Some(cause),
        AgentEvent::Planned { work: 0, .. } => panic!("a search takes work"),
        _ => None,
    });
    assert!(causes.eq([SwitchCause::Met, SwitchCause::Met, SwitchCause::Idle, SwitchCause::Halted]));
}

#[test]
fn a_broken_plan_names_the_step_and_only_the_fact_to_blame() {
    let mut guard = guard();
    guard.wait(1);
    lines(&mut guard);
    guard.set(post::locked(Room::Yard), true);
    guard.set(post::locked(Room::Gate), true);
    guard.set(post::thirst(), 7);
    guard.wait(1);
    let said = lines(&mut guard);
    assert_eq!(
        said[..2],
        ["loses its plan at walk(Yard): locked(Yard) is true", "puts attack aside: no plan exists"]
    );
    assert!(said.contains(&"leaves attack: the old goal has no plan".into()), "{said:?}");

    guard.set(post::locked(Room::Yard), false);
    guard.play(3, Status::Success);
    guard.wait(1);
    lines(&mut guard);
    guard.set(post::sees_player(), false);
    guard.wait(1);
    assert_eq!(lines(&mut guard)[0], "loses its plan at throw: sees_player is false");
}

#[test]
fn a_ban_and_a_wait_for_a_claim_are_told() {
    let claims = Rc::new(RefCell::new(Claims::new().with::<post::Spear>(post::Verb::Take)));
    let [mut first, mut second] = [(); 2].map(|()| guard());
    (first.claims, second.claims) = (Some(claims.clone()), Some(claims));
    first.wait(1);
    second.wait(1);
    assert!(lines(&mut second).contains(&"waits with attack: others have claimed Ash".into()));
    lines(&mut first);
    first.agent.report(Status::Failure);
    assert_eq!(lines(&mut first), ["fails at walk(Armory)", "avoids walk(Armory) for 5s"]);
}

#[test]
fn a_full_log_loses_its_oldest_events_and_a_clone_has_none() {
    let mut guard = Guard::new(&post::FORT, Agent::new().with_event_log(2));
    guard.play(2, Status::Success);
    assert_eq!(guard.agent.clone().take_events().count(), 0);
    let take = Action::Take { spear: post::Spear::Ash };
    assert!(guard.agent.take_events().eq([AgentEvent::Started(take), AgentEvent::Succeeded(take)]));
}

/// Plays a restless crowd on a tight budget. Gives all orders, and what was left of each frame's budget.
fn play_crowd(seed: u64, frames: usize, mut recorder: Option<&mut Recorder>) -> Vec<String> {
    let (mut random, mut planner, mut record) = (fastrand::Rng::with_seed(seed), Planner::new(), Vec::new());
    let mut claims = Claims::new().with::<post::Spear>(post::Verb::Take);
    let log = if recorder.is_some() { 100 } else { 0 };
    let mut crowd = vec![(Agent::new().with_event_log(log), post::FORT.initial_state(), (None, None)); 12];
    for _ in 0..frames {
        planner.begin_frame(6);
        for (number, (agent, state, told)) in crowd.iter_mut().enumerate() {
            match random.u8(..40) {
                0 => state.set(post::locked(Room::Yard), random.bool()).unwrap(),
                1 => state.set(post::sees_player(), random.bool()).unwrap(),
                2 => state.set(post::thirst(), random.i32(0..=100)).unwrap(),
                3 => state.set(post::wounded(), false).unwrap(),
                4 => agent.invalidate(),
                5 => _ = agent.halt(),
                _ => {}
            }
            agent.think(state, &mut planner, &mut Mood(None), &claims, FRAME);
            let orders = agent.commit(&mut claims);
            if let Some(action) = orders.perform.filter(|_| random.bool()) {
                agent.report((random.u8(..20) > 0 && state.apply(action, &mut Mood(None)).is_ok()).into());
            }
            record.push(format!("{orders:?} {:?}", planner.frame_budget_left()));
            let Some(recorder) = &mut recorder else { continue };
            recorder.agent(number, agent, state, &mut Mood(None));
            // The events alone tell its goal and its action.
            for event in agent.take_events() {
                match event {
                    AgentEvent::Switched { from, to, .. } => {
                        assert_eq!(std::mem::replace(&mut told.0, to), from)
                    }
                    AgentEvent::Started(action) => assert_eq!(told.1.replace(action), None),
                    AgentEvent::Succeeded(action)
                    | AgentEvent::Failed(action)
                    | AgentEvent::Halted(action) => {
                        assert_eq!(told.1.take(), Some(action))
                    }
                    _ => {}
                }
            }
            assert_eq!((told.0.as_ref(), told.1), (agent.goal(), agent.action()));
        }
        recorder.iter_mut().for_each(|recorder| recorder.end_frame(FRAME, [&planner]));
    }
    record
}

#[test]
fn a_crowd_does_the_same_when_it_is_watched() {
    for seed in bitplan_tests::seeds(4) {
        let watched = play_crowd(seed, 300, Some(&mut Recorder::new(1 << 20)));
        assert!(watched == play_crowd(seed, 300, None), "seed {seed}");
    }
}

#[test]
fn a_recorder_keeps_its_latest_frames_within_its_bytes() {
    let mut recorder = Recorder::new(60_000);
    play_crowd(1, 1_500, Some(&mut recorder));
    let trace = recorder.to_string();
    let frames: Vec<usize> = trace
        .lines()
        .filter_map(|line| line.strip_prefix("frame ")?.split(' ').next()?.parse().ok())
        .collect();
    assert!((20_000..=60_000).contains(&trace.len()), "{}", trace.len());
    assert!(frames[0] > 0 && frames.iter().copied().eq(frames[0]..1_500), "{frames:?}");
}
