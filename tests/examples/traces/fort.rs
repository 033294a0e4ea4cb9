//! Guards who claim nothing: a short story, and a large crowd.

use bitplan::{Agent, AgentId, AgentMut, Crowd, Order, Recorder};
use fort::{Domain, Goal, Room};
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(20);
const ACTION_FRAMES: u32 = 10;

bitplan::domain! {
    mod fort;
    type Room = [Gate, Yard, Armory];
    /// When true: the {0} is locked.
    shared locked(Room);
    sensed at: Room;
    sensed sees_player;
    sensed wounded;
    sensed thirst: 0..=100;
    sensed armed;

    verb walk(to: Room) { pre: at != to, !locked(to); effect: at = to; cost: 2; }
    verb take_spear { pre: at == Armory; effect: armed; }
    verb throw { pre: armed, at == Yard; effect: wounded, !armed; }
    verb drink { pre: at == Gate; effect: thirst = 0; }
    verb salute {}

    task greet {
        method armed { pre: armed; do: salute; }
        method fetch { do: achieve(armed), salute; }
    }
    goal attack { when: sees_player; want: wounded; utility: 5; }
    goal refresh { when: thirst >= 50; want: thirst == 0; utility: thirst * 0.01; }
    goal parade { when: false; do: greet; }
}

struct Garrison {
    crowd: Crowd<Domain>,
    /// For each guard, until its action is done.
    frames_left: Vec<u32>,
}

impl Garrison {
    fn new() -> Self {
        Self { crowd: Crowd::new(&fort::DEFAULT).with_budget(50), frames_left: Vec::new() }
    }

    fn enlist(&mut self) -> AgentId {
        self.frames_left.push(0);
        self.crowd.spawn(Agent::new().with_event_log(64))
    }

    fn advance(&mut self) {
        for order in self.crowd.tick(FRAME_TIME, |_| ()) {
            if let Order::Start(run) = order {
                self.frames_left[run.agent.index()] = ACTION_FRAMES;
            }
        }
        let runs: Vec<_> = self.crowd.ids().filter_map(|id| self.crowd.run(id)).collect();
        for run in runs {
            self.frames_left[run.agent.index()] -= 1;
            if self.frames_left[run.agent.index()] == 0 {
                // A failure is part of the story.
                _ = self.crowd.apply(run, &mut ());
            }
        }
    }
}

bitplan::behavior! {
    tree Drill(recruit: &mut AgentMut<'_, Domain>) {
        selector { check(recruit.searches() > 99); sequence { achieve(Goal::Parade); wait(Duration::MAX); } }
    }
}

/// The guard sees the player in frame 10, and the yard is locked from frame 25 to 100. The recruit leaves in frame 50.
pub fn story() -> Result<Recorder, bitplan::Error> {
    let mut garrison = Garrison::new();
    let sentry = garrison.enlist();
    let recruit = garrison.enlist();
    let mut drill = Drill::new(0);
    let mut recorder = Recorder::new(1 << 20);
    let name = |id| if id == sentry { "<i>Guard</i> & </script>" } else { "Recruit" };
    for frame in 0..200 {
        garrison.crowd.set(sentry, fort::sees_player(), frame >= 10)?;
        garrison.crowd.set_shared(fort::locked(Room::Yard), (25..100).contains(&frame))?;
        if frame < 50 {
            let agent = &mut garrison.crowd.agent_mut(recruit);
            recorder.tree(name(recruit), &mut drill, |tree, observer| {
                tree.tick_observed(agent, FRAME_TIME, observer)
            });
        } else {
            garrison.crowd.despawn(recruit);
        }
        garrison.advance();
        recorder.crowd(&mut garrison.crowd, FRAME_TIME, name, |_| ());
    }
    Ok(recorder)
}

/// 200 guards over 5,000 frames. It also gives what some of them did in some frames, as lines with tabs.
pub fn crowd() -> Result<(Recorder, String), bitplan::Error> {
    let mut garrison = Garrison::new();
    let guards: Vec<_> = (0..200).map(|_| garrison.enlist()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut recorder = Recorder::new(32 << 20);
    let mut samples = String::new();
    let name = |id: AgentId| format!("Guard {}", id.index());
    for frame in 0..5_000 {
        for &id in &guards {
            if random.u8(..100) == 0 {
                garrison.crowd.set(id, fort::thirst(), random.i32(0..=100))?;
                garrison.crowd.set(id, fort::sees_player(), random.bool())?;
                garrison.crowd.set(id, fort::wounded(), false)?;
            }
        }
        garrison.advance();
        recorder.crowd(&mut garrison.crowd, FRAME_TIME, name, |_| ());
        for &id in &guards {
            let agent = garrison.crowd.agent(id);
            if let Some((goal, action)) =
                agent.goal().zip(agent.action()).filter(|_| random.u16(..10_000) == 0)
            {
                let goal = goal.display(&fort::DEFAULT);
                let thirst = garrison.crowd.get(id, fort::thirst());
                samples += &format!("{frame}\t{}\t{goal}\t{action}\t{thirst}\n", name(id));
            }
        }
    }
    Ok((recorder, samples))
}
