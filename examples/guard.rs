//! A guard heads for the alarm. The player locks a door in mid-plan, and the guard finds another way.
//!
//! `cargo run -p bitplan-examples --example guard`

use bitplan::{Activity, Agent, Planner, Status};
use museum::{Action, Door, Room};
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(250);
const FRAMES_PER_ACTION: u32 = 4;

bitplan::domain! {
    mod museum;

    type Room = [Lodge, Foyer, Gallery, Court, Office];
    type Door = [LodgeDoor, Arch, OfficeDoor, SideDoor, FireExit];

    fixed leads(Door, Room, Room);
    sensed locked(Door);
    var location: Room;
    var has_crowbar;
    var alarm_rings;

    verb walk(door: Door, to: Room) {
        pre: leads(door, location, to) || leads(door, to, location), !locked(door);
        effect: location = to;
    }
    verb take_crowbar { pre: location == Lodge; effect: has_crowbar; }
    verb force(door: Door) {
        pre: has_crowbar, locked(door), any(|to: Room| leads(door, location, to));
        effect: !locked(door);
        cost: 3;
    }
    verb raise_alarm { pre: location == Office; effect: alarm_rings; }

    goal warn { want: alarm_rings; }

    level night {
        init: location = Lodge, locked(FireExit),
            leads(LodgeDoor, Lodge, Foyer), leads(Arch, Foyer, Gallery), leads(OfficeDoor, Gallery, Office),
            leads(SideDoor, Foyer, Court), leads(FireExit, Court, Office);
    }
}

fn main() -> Result<(), bitplan::Error> {
    let mut state = museum::NIGHT.initial_state();
    let (mut guard, mut planner) = (Agent::new(), Planner::new());
    let (mut progress, mut searches) = (0, 0);

    for frame in 0.. {
        let say = |news: String| println!("{:>5.2} s  {news}", (frame * FRAME_TIME).as_secs_f32());
        if frame == 6 {
            say("The player locks the office door.".into());
            state.set(museum::locked(Door::OfficeDoor), true)?;
        }

        let orders = guard.tick(&state, &mut planner, &mut (), FRAME_TIME);
        if let Some(action) = orders.halt {
            say(format!("The guard breaks off {action}."));
        }
        if std::mem::replace(&mut searches, guard.searches()) != guard.searches() {
            let steps = guard.action().into_iter().chain(guard.upcoming());
            say(format!("Plan: {}", steps.map(|step| step.to_string()).collect::<Vec<_>>().join(", ")));
        }
        if let Some(action) = orders.start {
            say(format!("The guard starts {action}."));
            progress = 0;
        }
        let Some(action) = orders.perform else { break };
        progress += 1;
        if progress == FRAMES_PER_ACTION {
            guard.report(complete(action, &mut state));
        }
    }

    assert_eq!((guard.activity(), state.get(museum::location())), (Activity::Idle, Room::Office));
    println!("The alarm rings.");
    Ok(())
}

/// A real game would move the guard and then write what it sees. This one takes the prediction as true.
fn complete(action: Action, state: &mut museum::State) -> Status {
    state.apply(action, &mut ()).is_ok().into()
}
