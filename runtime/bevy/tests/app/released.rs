//! The game that release 0.1.0 saved, which `tests/tests/guards/released.rs` describes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bitplan::{Agent, State};
use bitplan_bevy::{ActionStarted, AgentPlugin, Beliefs, Brain, SharedCrowd};
use port::{Action, Bale, Boat, Domain, Stack, Tower};
use serde::de::DeserializeOwned;

bitplan::domain! {
    mod port;
    type Place = [Quay, Shed, Galley];
    type Stack = [Oak];
    type Tower = [North, South];
    type Boat = [Skiff];
    type Bale;

    shared planks(Stack): 0..=9;
    shared stowed(Bale);
    shared high_tide;
    sensed at: Place;
    sensed load: Option<Bale>;
    #[claims] sensed post: Option<Tower>;
    sensed has_oars;
    var has_planks;
    var built;
    var warned;
    var afloat;
    var chopped;
    var served;

    verb walk(to: Place) { pre: at != to; effect: at = to; }
    verb lift(bale: Bale) { claims: bale; pre: at == Quay, load == None, !stowed(bale); effect: load = Some(bale); }
    verb stow(bale: Bale) { pre: at == Shed, load == Some(bale); effect: load = None, stowed(bale); }
    verb take(stack: Stack) { claims: planks(stack); pre: at == Shed; effect: planks(stack) -= 2, has_planks; }
    verb saw { pre: has_planks; effect: !has_planks, built; }
    verb ring { pre: post != None; effect: warned; }
    verb shout { pre: post != None; effect: warned; cost: 4; }
    verb row(boat: Boat) { claims: boat; pre: has_oars, high_tide; effect: afloat; }
    verb chop { effect: chopped; }
    verb stir { pre: chopped; }
    verb taste {}
    verb serve { pre: at == Galley; effect: served; }

    task simmer { method slowly { do: stir, taste; } }
    task cook {
        method done { pre: served; }
        method stew { do: chop, simmer, serve; }
    }

    job haul(bale: Bale) { want: stowed(bale); utility: 3; }
    goal build { want: built; }
    goal sail { want: afloat; utility: 9; }
    goal warn { want: warned; utility: 2; }
    goal supper { do: cook; }
}

fn open<T: DeserializeOwned>(name: &str) -> T {
    let path = format!("../../tests/tests/guards/saves/crowd/{name}.json");
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[derive(Resource, Default)]
struct Resumed(Vec<(Entity, Action)>);

#[test]
fn characters_get_their_actions_claims_and_jobs_back() {
    let level = port::LevelBuilder::restore(&open("level")).value.build().unwrap();
    let silk: Bale = level.object("silk").unwrap();
    let mut app = App::new();
    app.add_plugins((bevy_time::TimePlugin, AgentPlugin::<Domain>::new())).init_resource::<Resumed>();
    app.add_observer(|start: On<ActionStarted<Domain>>, mut resumed: ResMut<Resumed>| {
        if start.is_resumed {
            resumed.0.push((start.entity, start.action));
        }
    });
    app.insert_resource(SharedCrowd::from_state(&State::restore(&open("world"), &level).value));
    let rival = app.world_mut().spawn((Brain::<Domain>::default(), Beliefs(level.initial_state()))).id();
    let [porter, joiner, lookout, cook] = ["porter", "joiner", "lookout", "cook"].map(|name| {
        let state = State::restore(&open(&format!("{name}.state")), &level).value;
        let agent = Agent::restore(&open(&format!("{name}.agent")), &level).value;
        app.world_mut().spawn((Beliefs(state), Brain::new(agent))).id()
    });
    app.update();
    app.update();

    let actions = [
        (porter, Action::Lift { bale: silk }),
        (joiner, Action::Take { stack: Stack::Oak }),
        (lookout, Action::Shout),
        (cook, Action::Stir),
    ];
    assert_eq!(app.world().resource::<Resumed>().0, actions);
    let brain = |character| app.world().get::<Brain<Domain>>(character).unwrap();
    for (character, action) in actions {
        assert_eq!(brain(character).action(), Some(action));
    }
    let has_job =
        |character| brain(character).goal().is_some_and(|goal| goal.is(port::Goal::Haul { bale: silk }));
    assert_eq!([rival, porter].map(has_job), [false, true]);
    assert_eq!(app.world().get::<Beliefs<Domain>>(cook).unwrap().get(port::planks(Stack::Oak)), 4);
    let mut crowd = app.world_mut().resource_mut::<SharedCrowd<Domain>>();
    assert_eq!(crowd.holders(silk).collect::<Vec<_>>(), [porter]);
    assert_eq!(crowd.holders(Tower::North).collect::<Vec<_>>(), [lookout]);
    assert!(crowd.release(Boat::Skiff));
}
