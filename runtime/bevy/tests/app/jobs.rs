//! Jobs, tasks and pools.

use crate::town::*;
use bevy_ecs::prelude::*;
use bitplan::{Agent, ErrorKind};
use bitplan_bevy::ActionHalted;

#[test]
fn a_job_goes_to_one_who_can_do_it_and_to_another_if_that_one_goes() {
    let mut app = app();
    let [weak, first, second] = [(); 3].map(|()| spawn(&mut app, porter()));
    let load: Load = crowd(&mut app).add().unwrap();
    app.world_mut().resource_scope(|world, mut crowd: Mut<Crowd>| {
        let mut beliefs = world.get_mut::<Beliefs>(weak).unwrap();
        crowd.sync(weak, &mut beliefs);
        beliefs.set(market::heavy(load), true).unwrap();
    });
    run(&mut app, 2);
    let lift = Some(Action::Lift { load });
    assert_eq!([weak, first, second].map(|porter| action(&app, porter)), [None, lift, None]);

    app.world_mut().despawn(first);
    run(&mut app, 2);
    assert_eq!([weak, second].map(|porter| action(&app, porter)), [None, lift]);
    app.world_mut().entity_mut(second).insert(Quick);
    run(&mut app, 3);
    assert!(beliefs(&mut app, weak).get(market::stored(load)));
}

#[test]
fn an_open_job_that_is_beyond_a_character_is_among_its_setbacks() {
    let mut app = app();
    let eater = spawn(&mut app, Brain::new(Agent::new().with_verbs([market::Verb::Eat])));
    let load: Load = crowd(&mut app).add().unwrap();
    run(&mut app, 3);
    let setbacks = app
        .world_mut()
        .resource_scope(|world, mut crowd: Mut<Crowd>| crowd.setbacks(eater, world.get(eater).unwrap()));
    assert!(setbacks.iter().any(|(goal, _)| goal.is(Goal::Haul { load })), "{setbacks:?}");
}

#[derive(Resource, Default)]
struct Halts(Vec<Action>);

#[test]
fn removing_an_object_halts_its_action_and_its_successor_starts_afresh() {
    let mut app = app();
    app.init_resource::<Halts>();
    app.add_observer(|halt: On<ActionHalted<Domain>>, mut halts: ResMut<Halts>| halts.0.push(halt.action));
    let [porter, player] = [spawn(&mut app, (porter(), Quick)), spawn(&mut app, ())];
    let old: Load = crowd(&mut app).add().unwrap();
    run(&mut app, 1);
    app.world_mut().entity_mut(porter).remove::<Quick>();
    beliefs(&mut app, player).set(market::heavy(old), true).unwrap();
    run(&mut app, 1);
    assert_eq!(action(&app, porter), Some(Action::Stow { load: old }));

    // This write is about the old object, and is merged when the new one has its slot.
    beliefs(&mut app, player).set(market::stored(old), true).unwrap();
    crowd(&mut app).remove(old).unwrap();
    let new: Load = crowd(&mut app).add().unwrap();
    run(&mut app, 1);
    assert_eq!(app.world().resource::<Halts>().0, [Action::Stow { load: old }]);
    assert_eq!(beliefs(&mut app, porter).get(market::holding()), None);
    assert!(!beliefs(&mut app, player).get(market::heavy(new)));
    assert!(!crowd(&mut app).get_shared(market::stored(new)));
    let error = beliefs(&mut app, player).set(market::heavy(old), true).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownObject);
    run(&mut app, 1);
    assert_eq!(action(&app, porter), Some(Action::Lift { load: new }));
}

#[test]
fn a_shared_fact_sets_off_a_task_for_all() {
    let mut app = app();
    let guests =
        [(); 2].map(|()| spawn(&mut app, (Brain::new(Agent::new().with_goals([Goal::Supper])), Quick)));
    run(&mut app, 2);
    assert!(!beliefs(&mut app, guests[0]).get(market::washed()));
    crowd(&mut app).set_shared(market::alarm(), true).unwrap();
    run(&mut app, 1);
    assert_eq!(guests.map(|guest| beliefs(&mut app, guest).get(market::washed())), [true; 2]);
    assert_eq!(stock(&app), 5);
    run(&mut app, 3);
    assert_eq!(stock(&app), 3);
}

#[cfg(feature = "serde")]
#[test]
fn a_save_holds_the_latest_writes_and_a_loaded_character_has_its_job() {
    use bitplan::State;
    let mut old = app();
    let worker = spawn(&mut old, porter());
    let load: Load = crowd(&mut old).add().unwrap();
    crowd(&mut old).set_budget(Some(900));
    assert!(crowd(&mut old).claim(market::Stall::East));
    run(&mut old, 2);
    beliefs(&mut old, worker).apply(Action::Eat, &mut ()).unwrap();
    let save = |crowd: Res<Crowd>, all: Query<(Entity, &Beliefs)>, worker: Single<(&Beliefs, &Brain)>| {
        serde_json::to_string(&(crowd.save(all), worker.0.save(), worker.1.save(crowd.level()))).unwrap()
    };
    let text: String = old.world_mut().run_system_cached(save).unwrap();

    let (saved, state, agent) = serde_json::from_str(&text).unwrap();
    let mut app = app();
    let restored = Crowd::restore(&saved, &market::DEFAULT);
    assert_eq!(restored.lost, []);
    app.insert_resource(restored.value);
    let rival = spawn(&mut app, porter());
    let state = Beliefs::from(State::restore(&state, &market::DEFAULT).value);
    let worker =
        app.world_mut().spawn((state, Brain::new(Agent::restore(&agent, &market::DEFAULT).value))).id();
    run(&mut app, 2);
    assert_eq!([rival, worker].map(|porter| action(&app, porter)), [None, Some(Action::Lift { load })]);
    assert_eq!(stock(&app), 4);
    assert_eq!(crowd(&mut app).budget(), 900);
    assert!(crowd(&mut app).release(market::Stall::East));
}
