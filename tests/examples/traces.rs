//! Writes the traces on which the page of `bitplan view` is tested, into the folder that is named.

use bitplan::{Actor, Agent, Mind, Planner, Recorder, Status, World};
use fort::{Action, Domain, Goal, Room};
use std::path::PathBuf;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(20);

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

struct Guard {
    agent: Agent<Domain>,
    state: fort::State,
    frames_left: u32,
}

struct Turn<'a>(&'a mut Guard, &'a mut Planner);

impl Actor for Turn<'_> {
    type Domain = Domain;
    type Hooks = ();

    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, Domain, ()>) -> R) -> R {
        think(Mind::new(&mut self.0.agent, &self.0.state, self.1, &mut ()))
    }

    fn start_action(&mut self, _: Action) {
        self.0.frames_left = 10;
    }

    fn perform(&mut self, action: Action) -> Status {
        self.0.frames_left -= 1;
        if self.0.frames_left > 0 {
            Status::Running
        } else {
            self.0.state.apply(action, &mut ()).is_ok().into()
        }
    }
}

bitplan::behavior! {
    tree Drill(turn: &mut Turn<'_>) {
        selector { check(turn.0.frames_left > 99); sequence { achieve(Goal::Parade); wait(Duration::MAX); } }
    }
}

fn guard(world: &World<Domain>) -> Guard {
    Guard { agent: Agent::new().with_event_log(64), state: world.character(), frames_left: 0 }
}

/// The guard sees the player in frame 10, and the yard is locked from frame 25 to 100. The recruit leaves in frame 50.
fn story() -> Result<Recorder, bitplan::Error> {
    let mut world = World::new(&fort::DEFAULT.initial_state());
    let (mut sentry, mut recruit, mut drill) = (guard(&world), guard(&world), Drill::new(0));
    let (mut recorder, mut planner) = (Recorder::new(1 << 20), Planner::new());
    for frame in 0..200 {
        sentry.state.set(fort::sees_player(), frame >= 10)?;
        world.set(fort::locked(Room::Yard), (25..100).contains(&frame))?;
        planner.begin_frame(50);
        Turn(&mut sentry, &mut planner).tick_agent(FRAME_TIME);
        recorder.agent("<i>Guard</i> & </script>", &mut sentry.agent, &sentry.state, &mut ());
        if frame < 50 {
            let turn = &mut Turn(&mut recruit, &mut planner);
            recorder
                .tree("Recruit", &mut drill, |tree, observer| tree.tick_observed(turn, FRAME_TIME, observer));
            recorder.agent("Recruit", &mut recruit.agent, &recruit.state, &mut ());
        }
        recorder.end_frame(FRAME_TIME, [&planner]);
    }
    Ok(recorder)
}

/// 200 guards over 5,000 frames. It also gives what some of them did in some frames, as lines with tabs.
fn crowd() -> Result<(Recorder, String), bitplan::Error> {
    let (world, mut random) = (World::new(&fort::DEFAULT.initial_state()), fastrand::Rng::with_seed(1));
    let mut guards: Vec<_> = (0..200).map(|_| guard(&world)).collect();
    let (mut recorder, mut planner, mut samples) = (Recorder::new(32 << 20), Planner::new(), String::new());
    for frame in 0..5_000 {
        planner.begin_frame(50);
        for (number, guard) in guards.iter_mut().enumerate() {
            if random.u8(..100) == 0 {
                guard.state.set(fort::thirst(), random.i32(0..=100))?;
                guard.state.set(fort::sees_player(), random.bool())?;
                guard.state.set(fort::wounded(), false)?;
            }
            Turn(guard, &mut planner).tick_agent(FRAME_TIME);
            recorder.agent(format_args!("Guard {number}"), &mut guard.agent, &guard.state, &mut ());
            if let Some((goal, action)) =
                guard.agent.goal().zip(guard.agent.action()).filter(|_| random.u16(..10_000) == 0)
            {
                let (goal, thirst) = (goal.display(&fort::DEFAULT), guard.state.get(fort::thirst()));
                samples += &format!("{frame}\tGuard {number}\t{goal}\t{action}\t{thirst}\n");
            }
        }
        recorder.end_frame(FRAME_TIME, [&planner]);
    }
    Ok((recorder, samples))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder")?);
    let (crowd, samples) = crowd()?;
    std::fs::write(folder.join("story.trace"), story()?.to_string())?;
    std::fs::write(folder.join("crowd.trace"), crowd.to_string())?;
    Ok(std::fs::write(folder.join("crowd.tsv"), samples)?)
}
