//! The clock and crews.

use bevy_app::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bitplan::{Agent, Status};
use bitplan_bevy::{AgentPlugin, Beliefs, Brain, SharedCrowd};
use mill::{Action, Domain};
use std::time::Duration;

bitplan::domain! {
    mod mill;
    clock minute: 0..1440;
    shared is_raised;
    verb raise { crew: 2; pre: minute >= 480; effect: is_raised; takes: 10; }
    job open_sluice { want: is_raised; }
}

#[test]
fn a_crew_starts_together_at_its_hour_and_one_report_ends_it() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AgentPlugin::<Domain>::new()));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    let character = || (Beliefs::from(mill::DEFAULT.initial_state()), Brain::<Domain>::new(Agent::new()));
    let millers = [(); 2].map(|()| app.world_mut().spawn(character()).id());
    let actions = |app: &App| millers.map(|id| app.world().get::<Brain<Domain>>(id).unwrap().action());
    app.update();
    for minute in 470..=480 {
        assert_eq!(actions(&app), [None; 2], "at {minute}");
        app.world_mut().resource_mut::<SharedCrowd<Domain>>().set_shared(mill::minute(), minute).unwrap();
        app.update();
    }
    assert_eq!(actions(&app), [Some(Action::Raise); 2]);

    app.world_mut().get_mut::<Beliefs<Domain>>(millers[0]).unwrap().apply(Action::Raise, &mut ()).unwrap();
    app.world_mut().get_mut::<Brain<Domain>>(millers[0]).unwrap().report(Status::Success);
    app.update();
    assert_eq!(actions(&app), [None; 2]);
}
