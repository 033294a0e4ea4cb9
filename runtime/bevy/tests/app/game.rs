//! A small game: patients walk to a medikit, which takes three frames, and use it.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bitplan::Status;
use bitplan_bevy::{ActionHalted, ActionStarted, BitplanSystems, SharedCrowd};
use std::time::Duration;
pub use ward::{Action, Domain, Goal, Kit};

bitplan::domain! {
    pub mod ward;
    type Kit = [Red, Blue];
    sensed missing(Kit);
    var carrying;
    var healed;
    var height: 0..=60;

    hook distance(kit: Kit) -> Cost = 1;

    verb fetch(kit: Kit) { claims: kit; pre: !missing(kit); effect: carrying; cost: distance(kit); }
    verb bandage { pre: carrying; effect: healed, !carrying; }
    verb climb { effect: height += 1; }
    goal heal { want: healed; }
    goal summit { want: height == 60; }
}

pub type Brain = bitplan_bevy::Brain<Domain>;
pub type Beliefs = bitplan_bevy::Beliefs<Domain>;

pub const RED: Action = Action::Fetch { kit: Kit::Red };
pub const BLUE: Action = Action::Fetch { kit: Kit::Blue };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Started(Entity, Action),
    Halted(Entity, Action),
    Done(Entity, Action),
}

#[derive(Resource, Default)]
pub struct Log(pub Vec<Entry>);

#[derive(Component, Default)]
pub struct Progress(pub u32);

/// All but the agents' plugin. A frame takes 100 ms.
pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Log>()
        .add_systems(Update, act.in_set(BitplanSystems::Act))
        .add_observer(
            |start: On<ActionStarted<Domain>>, mut log: ResMut<Log>, mut progress: Query<&mut Progress>| {
                log.0.push(Entry::Started(start.entity, start.action));
                progress.get_mut(start.entity).unwrap().0 = 0;
            },
        )
        .add_observer(|halt: On<ActionHalted<Domain>>, mut log: ResMut<Log>| {
            log.0.push(Entry::Halted(halt.entity, halt.action));
        });
    app
}

fn act(mut patients: Query<(Entity, &mut Brain, &mut Beliefs, &mut Progress)>, mut log: ResMut<Log>) {
    for (entity, mut brain, mut beliefs, mut progress) in &mut patients {
        let Some(action) = brain.action() else { continue };
        progress.0 += 1;
        if progress.0 == 3 || !matches!(action, Action::Fetch { .. }) {
            beliefs.apply(action, &mut ()).unwrap();
            brain.report(Status::Success);
            log.0.push(Entry::Done(entity, action));
        }
    }
}

pub fn wanting(goal: Goal) -> Brain {
    Brain::new(bitplan::Agent::new().with_goals([goal]))
}

pub fn spawn(app: &mut App, brain: impl Bundle) -> Entity {
    app.world_mut().spawn((brain, Beliefs::from(ward::DEFAULT.initial_state()), Progress::default())).id()
}

/// Runs some frames, and gives what has happened since the last call.
pub fn run(app: &mut App, frames: usize) -> Vec<Entry> {
    (0..frames).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0)
}

pub fn hide(app: &mut App, patient: Entity, kit: Kit) {
    app.world_mut().get_mut::<Beliefs>(patient).unwrap().set(ward::missing(kit), true).unwrap();
}

pub fn brain(app: &mut App, patient: Entity) -> Mut<'_, Brain> {
    app.world_mut().get_mut::<Brain>(patient).unwrap()
}

pub fn is_claimed(app: &App, kit: Kit) -> bool {
    app.world().resource::<SharedCrowd<Domain>>().holders(kit).next().is_some()
}
