//! A second small game, with shared facts, a pool, jobs and a task. An action ends when a test says so.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bitplan::{Agent, Status};
use bitplan_bevy::{AgentPlugin, BitplanSystems};
pub use market::{Action, Domain, Goal, Load};
use std::time::Duration;

bitplan::domain! {
    pub mod market;
    type Load = pool(2);
    type Stall = [East, West];
    shared stock: 0..=9;
    shared alarm;
    #[allow(unread_fact)] shared open: Option<Stall>;
    shared stored(Load);
    sensed heavy(Load);
    sensed holding: Option<Load>;
    var fed;
    #[allow(unread_fact)] var washed;

    verb eat { claims: stock; effect: stock -= 1, fed; }
    verb wash { effect: washed; }
    verb lift(load: Load) { pre: holding == None, !heavy(load); effect: holding = Some(load); }
    verb stow(load: Load) { pre: holding == Some(load); effect: holding = None, stored(load); }

    task have_supper { method at_table { do: wash, eat; } }

    goal dine { want: fed; }
    goal supper { when: alarm && !fed; do: have_supper; }
    job haul(load: Load) { want: stored(load); }

    init: stock = 5;
}

pub type Brain = bitplan_bevy::Brain<Domain>;
pub type Beliefs = bitplan_bevy::Beliefs<Domain>;
pub type Crowd = bitplan_bevy::SharedCrowd<Domain>;

/// A character with this finishes each action in the frame in which it starts.
#[derive(Component)]
pub struct Quick;

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AgentPlugin::<Domain>::new()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .add_systems(Update, act.in_set(BitplanSystems::Act));
    app
}

fn act(mut characters: Query<(&mut Brain, &mut Beliefs), With<Quick>>) {
    characters.par_iter_mut().for_each(|(mut brain, mut beliefs)| finish(&mut brain, &mut beliefs));
}

pub fn finish(brain: &mut Brain, beliefs: &mut Beliefs) {
    if let Some(action) = brain.action() {
        beliefs.apply(action, &mut ()).unwrap();
        brain.report(Status::Success);
    }
}

pub fn spawn(app: &mut App, others: impl Bundle) -> Entity {
    app.world_mut().spawn((Beliefs::from(market::DEFAULT.initial_state()), others)).id()
}

pub fn diner() -> Brain {
    Brain::new(Agent::new().with_goals([Goal::Dine]))
}

/// It can only haul.
pub fn porter() -> Brain {
    Brain::new(Agent::new().with_verbs([market::Verb::Lift, market::Verb::Stow]))
}

pub fn run(app: &mut App, frames: usize) {
    for _ in 0..frames {
        app.update();
    }
}

pub fn crowd(app: &mut App) -> Mut<'_, Crowd> {
    app.world_mut().resource_mut()
}

pub fn beliefs(app: &mut App, character: Entity) -> Mut<'_, Beliefs> {
    app.world_mut().get_mut(character).unwrap()
}

pub fn action(app: &App, character: Entity) -> Option<Action> {
    app.world().get::<Brain>(character).unwrap().action()
}

pub fn stock(app: &App) -> i32 {
    app.world().resource::<Crowd>().get_shared(market::stock())
}
