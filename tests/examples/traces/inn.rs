//! Guests who contend for a bed, an apple and some jobs.

use bitplan::{Agent, AgentId, Crowd, Order, Recorder};
use inn::{Action, Crate, Room, Verb};
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(20);
const NAMES: [&str; 6] = ["<b>Ann</b> #1 & 100%", "Bob", "Cat", "Dan", "Eve", "Fay"];

bitplan::domain! {
    mod inn;
    type Room = [Hall, Loft, Cellar];
    type Bed = [Cot];
    type Crate = [Salt, Flour];
    shared locked(Room);
    shared apples: 0..=9;
    shared stored(Crate);
    sensed at: Room;
    sensed hunger: 0..=100;
    sensed tired;
    sensed on_duty;
    sensed thirsty;
    sensed happy_hour;

    verb walk(to: Room) { pre: at != to, !locked(to); effect: at = to; }
    verb sleep(bed: Bed) { pre: at == Loft; claims: bed; effect: !tired; cost: 9; }
    verb eat { pre: at == Cellar; claims: apples; effect: apples -= 1, hunger = 0; }
    verb drink { pre: at == Cellar; effect: !thirsty; }
    verb stow(load: Crate) { pre: at == Cellar; effect: stored(load); }

    goal guard { when: on_duty; keep: at == Hall; utility: 90; }
    goal dine { when: hunger >= 30; want: hunger == 0; utility: hunger; }
    goal rest { want: !tired; utility: 20; }
    goal carouse { while: happy_hour; want: !thirsty; utility: 10; }
    job haul(load: Crate) { want: stored(load); utility: 5; }
}

/// It also gives each guest's activity in each frame, and what `why_no_plan` says of its first setback, as lines with tabs.
pub fn evening() -> Result<(Recorder, String), bitplan::Error> {
    let mut crowd = Crowd::new(&inn::DEFAULT);
    let guests @ [ann, bob, cat, dan, eve, fay] = NAMES.map(|_| crowd.spawn(Agent::new().with_event_log(64)));
    crowd.agent_mut(fay).set_allowed(Verb::Stow, false);
    crowd.set_shared(inn::apples(), 1)?;
    crowd.set_shared(inn::stored(Crate::Salt), true)?;
    crowd.set_shared(inn::stored(Crate::Flour), true)?;
    for fact in [inn::on_duty(), inn::thirsty(), inn::happy_hour()] {
        crowd.set(eve, fact, true)?;
    }
    let name = |id: AgentId| NAMES[id.index()];
    let mut recorder = Recorder::new(1 << 20);
    let mut samples = String::new();
    let mut ends = NAMES.map(|_| 0);
    for frame in 0..200 {
        match frame {
            2 => crowd.set(ann, inn::tired(), true)?,
            5 => crowd.set(bob, inn::tired(), true)?,
            10 => crowd.set(cat, inn::hunger(), 30)?,
            14 => crowd.set(dan, inn::hunger(), 80)?,
            100 => crowd.set_shared(inn::stored(Crate::Salt), false)?,
            140 => {
                crowd.set_shared(inn::stored(Crate::Flour), false)?;
                crowd.set_shared(inn::locked(Room::Cellar), true)?;
                for id in guests {
                    crowd.set(id, inn::at(), Room::Hall)?;
                }
            }
            _ => {}
        }
        for order in crowd.tick(FRAME_TIME, |_| ()) {
            if let Order::Start(run) = order {
                ends[run.agent.index()] =
                    frame + if matches!(run.action, Action::Sleep { .. }) { 50 } else { 10 };
            }
        }
        recorder.crowd(&mut crowd, FRAME_TIME, name, |_| ());
        for id in guests {
            let agent = crowd.agent(id);
            let sampled = agent.setbacks().next().filter(|_| frame % 40 == 5);
            let why = sampled.and_then(|(goal, _)| crowd.why_no_plan(id, goal, &mut ()));
            let why = why.map(|why| why.display(crowd.level()).to_string().replace('\n', "\t"));
            samples +=
                &format!("{frame}\t{}\t{:?}\t{}\n", name(id), agent.activity(), why.unwrap_or_default());
        }
        for id in guests {
            if let Some(run) = crowd.run(id).filter(|_| ends[id.index()] == frame) {
                crowd.apply(run, &mut ())?;
            }
        }
    }
    Ok((recorder, samples))
}
