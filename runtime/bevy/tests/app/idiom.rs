//! Change detection, cloning, hooks in any system, and reflection.

use crate::game::*;
use bevy_app::PostUpdate;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{RunSystemOnce, SystemParam};
use bitplan::{Agent, Status};
use bitplan_bevy::{AgentPlugin, HookSource, HooksOf, TreePlugin};

#[derive(Resource, Default)]
struct Count(i32);

bitplan::behavior! {
    #[derive(Component)]
    tree Patient((brain, _): (&mut Mut<Brain>, &mut ())) { achieve(Goal::Heal, brain); }

    #[derive(Component)]
    tree Siren((_, sirens): (&mut (), &mut ResMut<Count>)) { act(Status::Running, start: sirens.0 += 1, halt: sirens.0 -= 1); }
}

#[test]
fn achieve_does_not_mark_the_brain_as_changed() {
    let mut app = app();
    app.add_plugins((
        AgentPlugin::<Domain>::new(),
        TreePlugin::<_, &mut Brain>::new(Patient::tick, Patient::halt),
    ));
    let count = |changed: Query<(), Changed<Brain>>, mut count: ResMut<Count>| {
        count.0 += changed.iter().count() as i32
    };
    app.init_resource::<Count>().add_systems(PostUpdate, count);
    let patient = spawn(&mut app, (Patient::new(0), Brain::directed(Agent::new())));
    run(&mut app, 1);
    app.world_mut().entity_mut(patient).remove::<Progress>();
    run(&mut app, 30);
    assert_eq!((app.world().resource::<Count>().0, brain(&mut app, patient).action().is_some()), (1, true));
}

#[test]
fn a_cloned_tree_can_begin_idle_so_that_it_halts_only_what_it_started() {
    let mut app = app();
    app.init_resource::<Count>();
    app.add_plugins(TreePlugin::<_, (), ResMut<Count>>::new(Siren::tick, Siren::halt).with_idle_clones());
    let original = app.world_mut().spawn(Siren::new(0)).id();
    run(&mut app, 1);
    let [early, late] = [(); 2].map(|()| app.world_mut().entity_mut(original).clone_and_spawn());
    app.world_mut().despawn(early);
    run(&mut app, 1);
    assert_eq!(app.world().resource::<Count>().0, 2);
    // A running tree that is put on an entity, as from a save, goes on.
    let loaded = app.world().get::<Siren>(late).unwrap().clone();
    assert!(app.world_mut().spawn(loaded).get::<Siren>().unwrap().is_running());
    [original, late].into_iter().for_each(|siren| _ = app.world_mut().despawn(siren));
    assert_eq!(app.world().resource::<Count>().0, 0);
}

#[test]
fn a_late_report_ends_no_other_action() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let patient = spawn(&mut app, wanting(Goal::Heal));
    hide(&mut app, patient, Kit::Blue);
    run(&mut app, 1);
    assert!(!brain(&mut app, patient).report_on(BLUE, Status::Failure));
    assert_eq!(brain(&mut app, patient).cancel(), Some(RED));
    assert_eq!(run(&mut app, 1), [Entry::Halted(patient, RED), Entry::Started(patient, RED)]);
    assert!(brain(&mut app, patient).report_on(RED, Status::Failure));
    assert_eq!(run(&mut app, 1), []);
}

#[derive(SystemParam)]
struct Distances<'w>(Res<'w, Count>);

struct Far(u32);

impl ward::Hooks for Far {
    fn distance(&mut self, _: Kit) -> u32 {
        self.0
    }
}

impl HookSource<Domain> for Distances<'_> {
    fn hooks(&self, _: Entity) -> impl HooksOf<Domain> {
        Far(self.0.0 as u32)
    }
}

#[test]
fn a_hook_source_serves_in_any_system() {
    let mut app = app();
    app.insert_resource(Count(7));
    spawn(&mut app, wanting(Goal::Heal));
    let ask = |patient: Single<(Entity, &Brain, &mut Beliefs)>, map: Distances| {
        let (entity, brain, mut beliefs) = patient.into_inner();
        let hooks = &mut map.hooks(entity);
        assert!(brain.why_no_plan(&beliefs, Goal::Heal, hooks).is_none());
        assert!(beliefs.is_applicable(RED, hooks) && !beliefs.holds(Goal::Heal, hooks));
        beliefs.apply(RED, hooks).unwrap()
    };
    assert_eq!(app.world_mut().run_system_once::<_, u32, _>(ask).unwrap(), 7);
}

#[test]
fn brains_wait_while_a_resource_of_their_hooks_is_missing() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain, Distances>::new());
    let patient = spawn(&mut app, wanting(Goal::Heal));
    assert_eq!(run(&mut app, 2), []);
    hide(&mut app, patient, Kit::Red);
    assert_eq!(run(&mut app, 2), []);
    app.insert_resource(Count(1));
    assert_eq!(run(&mut app, 1), [Entry::Started(patient, BLUE)]);
}

#[derive(SystemParam)]
struct Heights<'w, 's>(Query<'w, 's, &'static Beliefs>);

impl HookSource<Domain> for Heights<'_, '_> {
    fn hooks(&self, character: Entity) -> impl HooksOf<Domain> {
        Far(self.0.get(character).unwrap().get(ward::height()) as u32 + 1)
    }
}

#[test]
fn hooks_can_read_beliefs() {
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain, Heights>::new());
    let patient = spawn(&mut app, wanting(Goal::Heal));
    assert_eq!(run(&mut app, 1), [Entry::Started(patient, RED)]);
}

#[cfg(feature = "bevy_reflect")]
#[test]
fn the_components_and_the_budget_are_reflected() {
    use bevy_reflect::GetPath;
    let mut app = app();
    app.add_plugins(AgentPlugin::<Domain>::new());
    let patient = spawn(&mut app, wanting(Goal::Heal));
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let shown = ["Beliefs<ward::Domain>", "Brain<ward::Domain>"].map(|name| {
        let component = registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap();
        format!("{:?}", component.reflect(app.world().entity(patient)).unwrap())
    });
    assert!(shown[0].contains("height = 0") && shown[1].contains("activity: Idle"), "{shown:?}");
    let budget = app.world().resource::<bitplan_bevy::FrameBudget<Domain>>();
    assert_eq!(budget.path::<u64>("work"), Ok(&bitplan::Crowd::new(&ward::DEFAULT).budget()));
}

#[cfg(feature = "bevy_reflect")]
#[test]
fn a_goal_and_an_object_can_sit_in_a_reflected_or_saved_component() {
    use bevy_reflect::{GetPath, Reflect};
    bitplan::domain! {
        #[derive(bevy_reflect::Reflect, serde::Serialize)]
        mod field;
        type Ditch;
        sensed hidden_in(Ditch);
        verb dive(ditch: Ditch) { effect: hidden_in(ditch); }
        goal lie_low(ditch: Ditch) { want: hidden_in(ditch); }
        level farm { objects: Ditch = [North]; }
    }
    #[derive(Component, Reflect, serde::Serialize)]
    struct Order {
        goal: field::Goal,
    }
    let order = Order { goal: field::Goal::LieLow { ditch: field::farm::NORTH } };
    assert_eq!(order.path::<field::Ditch>("goal.ditch"), Ok(&field::farm::NORTH));
    assert!(serde_json::to_string(&order).unwrap().contains("LieLow"));
}
