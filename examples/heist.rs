//! A crew robs a bank. Their scripts look ahead, leave the walking to the planner, and give way when a guard turns up.
//!
//! `cargo run -p bitplan-examples --example heist`

use bank::{Goal, Room};
use bitplan::{Activity, Agent, Planner, Status};
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(500);
const FRAMES_PER_ACTION: u32 = 2;

bitplan::domain! {
    mod bank;

    type Room = [Van, Lobby, Office, Cellar, Vault];

    fixed joins(Room, Room);
    var at: Room;
    var has_code;
    var has_gold;
    sensed cameras_on;
    sensed alarm;
    sensed guard_near;
    sensed got_away;

    verb walk(to: Room) { pre: joins(at, to) || joins(to, at), to != Vault || !cameras_on; effect: at = to; }
    verb cut_cable { pre: at == Cellar; effect: !cameras_on; }
    verb read_ledger { pre: at == Office; effect: has_code; }
    verb blast { pre: at == Vault; effect: has_gold, alarm; }
    verb dial { pre: at == Vault, has_code; effect: has_gold; }
    verb duck { effect: !guard_near; }
    verb tip_hat {}
    verb drive_off { pre: at == Van, !alarm; effect: got_away; }

    task crack_safe {
        method open { pre: has_gold; }
        method lie_low { pre: guard_near; do: duck, crack_safe; }
        // Quicker, but the planner sees that the van cannot leave once the alarm rings.
        method by_force { do: achieve(at == Vault), blast; }
        method by_code { do: achieve(has_code), achieve(at == Vault), dial; }
    }
    task blind_cameras {
        method dark { pre: !cameras_on; }
        method from_below { do: achieve(at == Cellar), cut_cable, achieve(at == Van); }
    }

    goal rob { when: !got_away, !cameras_on; do: crack_safe, tip_hat, achieve(at == Van), drive_off; }
    goal assist { do: blind_cameras; }

    level friday {
        init: cameras_on, joins(Van, Lobby), joins(Lobby, Office), joins(Lobby, Cellar), joins(Cellar, Vault);
    }
}

struct Member {
    name: &'static str,
    agent: Agent<bank::Domain>,
    state: bank::State,
    progress: u32,
}

fn main() -> Result<(), bitplan::Error> {
    let member = |name, goal| Member {
        name,
        agent: Agent::new().with_goals([goal]),
        state: bank::FRIDAY.initial_state(),
        progress: 0,
    };
    let mut crew = [member("The fixer", Goal::Assist), member("The cracksman", Goal::Rob)];
    let mut planner = Planner::new();

    for frame in 0..100 {
        let say = |news: String| println!("{:>4.1} s  {news}", (frame * FRAME_TIME).as_secs_f32());
        let [fixer, cracksman] = &mut crew;
        cracksman.state.set(bank::cameras_on(), fixer.state.get(bank::cameras_on()))?;
        if frame == 13 {
            say("A guard comes round the corner.".into());
            cracksman.state.set(bank::guard_near(), true)?;
        }

        for Member { name, agent, state, progress } in &mut crew {
            let searches = agent.searches();
            let orders = agent.tick(state, &mut planner, &mut (), FRAME_TIME);
            if let Some(action) = orders.halt {
                say(format!("{name} breaks off {action}."));
            }
            if let Some(tree) = agent.decomposition(&mut ()).filter(|_| agent.searches() != searches) {
                say(format!("{name} has a plan:\n{tree}"));
            }
            if let Some(action) = orders.start {
                say(format!("{name} starts {action}."));
                *progress = 0;
            }
            *progress += 1;
            if let Some(action) = orders.perform.filter(|_| *progress == FRAMES_PER_ACTION) {
                agent.report(Status::from(state.apply(action, &mut ()).is_ok()));
            }
        }
    }

    assert!(
        crew.iter()
            .all(|member| member.agent.activity() == Activity::Idle
                && member.state.get(bank::at()) == Room::Van)
    );
    assert!(crew[1].state.get(bank::got_away()) && crew[1].state.get(bank::has_gold()));
    println!("The van is gone, and no alarm has rung.");
    Ok(())
}
