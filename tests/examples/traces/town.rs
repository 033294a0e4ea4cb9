//! Townsfolk who wait for the clock and for each other. A frame is a minute, from 400 on.

use bitplan::{Agent, AgentId, Crowd, Order, Recorder};
use std::time::Duration;
use town::{Action, Goal, Load, Place};

const FRAME_TIME: Duration = Duration::from_millis(20);
const NAMES: [&str; 4] = ["Miller", "Shopper", "Near", "Far"];

bitplan::domain! {
    mod town;
    type Place = [Home, Mill, Bakery, Quay];
    type Load = [Beam];
    clock minute: 0..1440;
    shared stored(Load);
    sensed at: Place;
    sensed hungry;
    sensed willing;

    verb go(to: Place) { pre: at != to; effect: at = to; takes: 10; }
    verb buy { pre: at == Bakery, minute >= 425, minute < 960; effect: !hungry; takes: 5; }
    verb carry(load: Load) { crew: 2; pre: at == Quay; effect: stored(load); takes: 5; }

    goal shift { want: at == Mill; by: 480; utility: 50; }
    goal shop { want: !hungry; utility: 20; }
    job haul(load: Load) { when: willing; want: stored(load); utility: 5; }
}

/// The second porter is willing from frame 30 on.
pub fn morning() -> Result<Recorder, bitplan::Error> {
    let mut crowd = Crowd::new(&town::DEFAULT);
    let haul = Goal::Haul { load: Load::Beam };
    let folk @ [_, shopper, near, far] =
        [Goal::Shift, Goal::Shop, haul, haul].map(|goal| crowd.spawn(Agent::new().with_goals([goal])));
    crowd.set(shopper, town::hungry(), true)?;
    crowd.set(near, town::at(), Place::Quay)?;
    crowd.set(near, town::willing(), true)?;
    let mut recorder = Recorder::new(1 << 20);
    let mut ends = NAMES.map(|_| 0);
    for frame in 0..100 {
        crowd.set_shared(town::minute(), 400 + frame)?;
        crowd.set(far, town::willing(), frame >= 30)?;
        for order in crowd.tick(FRAME_TIME, |_| ()) {
            if let Order::Start(run) = order {
                ends[run.agent.index()] = frame + if matches!(run.action, Action::Go { .. }) { 9 } else { 4 };
            }
        }
        recorder.crowd(&mut crowd, FRAME_TIME, |id: AgentId| NAMES[id.index()], |_| ());
        for id in folk {
            if let Some(run) = crowd.run(id).filter(|_| ends[id.index()] == frame) {
                crowd.apply(run, &mut ())?;
            }
        }
    }
    Ok(recorder)
}
