//! The log of an agent's decisions, and the recorder that keeps it.

use crate::rig::{FRAME, Rig};
use bitplan::{Agent, AgentEvent, Crowd, Order, Recorder, Status, SwitchCause, Verdict};
use post::{Action, Domain, Goal, Room};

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
    verb take(spear: Spear) { claims: spear; pre: at == Armory; effect: armed; }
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
    let mut crowd = Crowd::new(&post::FORT);
    let id = crowd.spawn(Agent::new().with_event_log(100));
    let lines = |crowd: &mut Crowd<post::Domain>| {
        crowd.tick(FRAME, |_| Mood(None));
        Vec::from_iter(crowd.agent_mut(id).take_events().map(|event| event.display(&post::FORT).to_string()))
    };
    crowd.claim(post::Spear::Ash);
    assert!(lines(&mut crowd).contains(&"waits with attack: others have claimed Ash".into()));
    crowd.release(post::Spear::Ash);
    lines(&mut crowd);
    crowd.claim(post::Spear::Ash);
    assert_eq!(lines(&mut crowd)[0], "loses its plan: another has taken Ash");
    crowd.release(post::Spear::Ash);
    lines(&mut crowd);
    crowd.report(crowd.run(id).unwrap(), Status::Failure);
    assert_eq!(lines(&mut crowd)[..2], ["fails at walk(Armory)", "avoids walk(Armory) for 5s"]);
}

#[test]
fn a_setback_is_told_once_until_its_reason_changes() {
    let mut guard = guard();
    guard.set(post::locked(Room::Yard), true);
    guard.wait(1);
    assert_eq!(lines(&mut guard).last().unwrap(), "puts attack aside: no plan exists");
    let searches = guard.agent.searches();
    for _ in 0..5 {
        guard.agent.invalidate();
        guard.wait(1);
    }
    assert_eq!(guard.agent.searches(), searches + 5);
    assert_eq!(lines(&mut guard), [""; 0]);
}

#[test]
fn a_full_log_loses_its_oldest_events_and_a_clone_has_none() {
    let mut guard = Guard::new(&post::FORT, Agent::new().with_event_log(2));
    guard.play(2, Status::Success);
    assert_eq!(guard.agent.clone().take_events().count(), 0);
    let take = Action::Take { spear: post::Spear::Ash };
    assert!(guard.agent.take_events().eq([AgentEvent::Started(take), AgentEvent::Succeeded(take)]));
}

/// Plays a restless crowd on a tight budget. Gives all orders, and the work of each frame.
fn play_crowd(seed: u64, frames: usize, mut recorder: Option<&mut Recorder>) -> Vec<String> {
    let (mut random, mut crowd, mut record) =
        (fastrand::Rng::with_seed(seed), Crowd::new(&post::FORT).with_budget(6), Vec::new());
    let log = if recorder.is_some() { 100 } else { 0 };
    let ids = [(); 12].map(|()| crowd.spawn(Agent::new().with_event_log(log)));
    let mut told = vec![(None, None); 12];
    for _ in 0..frames {
        for id in ids {
            match random.u8(..40) {
                0 => crowd.set(id, post::locked(Room::Yard), random.bool()).unwrap(),
                1 => crowd.set(id, post::sees_player(), random.bool()).unwrap(),
                2 => crowd.set(id, post::thirst(), random.i32(0..=100)).unwrap(),
                3 => crowd.set(id, post::wounded(), false).unwrap(),
                4 => crowd.agent_mut(id).invalidate(),
                5 => _ = crowd.agent_mut(id).halt(),
                _ => {}
            }
        }
        let orders: Vec<Order<_>> = crowd.tick(FRAME, |_| Mood(None)).to_vec();
        record.push(format!("{orders:?} {}", crowd.work()));
        for run in Vec::from_iter(ids.into_iter().filter_map(|id| crowd.run(id))) {
            match random.u8(..40) {
                0 => crowd.report(run, Status::Failure),
                1..20 => _ = crowd.apply(run, &mut Mood(None)),
                _ => {}
            }
        }
        let Some(recorder) = &mut recorder else { continue };
        recorder.crowd(&mut crowd, FRAME, |id| id.index(), |_| Mood(None));
        // The events alone tell each one's goal and action.
        for (id, told) in ids.into_iter().zip(&mut told) {
            for event in crowd.agent_mut(id).take_events() {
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
            assert_eq!((told.0.as_ref(), told.1), (crowd.agent(id).goal(), crowd.agent(id).action()));
        }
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
