//! Runs a behavior tree that is a component.

use crate::hooks::IfPresent;
use crate::schedule::{self, Thinking};
use crate::watch::{Recording, end_frames_in, label};
use bevy_app::{App, Plugin, Update};
use bevy_ecs::component::Mutable;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, IterQueryData, QueryItem};
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bevy_time::Time;
use bitplan::Status;
use bitplan::tree::__private::{Tree, forget};
use std::any::type_name;
use std::marker::PhantomData;
use std::time::Duration;

type Tick<T, Q, P> = fn(&mut T, (&mut QueryItem<Q>, &mut SystemParamItem<P>), Duration) -> Status;
type Halt<T, Q, P> = fn(&mut T, (&mut QueryItem<Q>, &mut SystemParamItem<P>));

/// Ticks each tree `T` once a frame, and halts it when it is removed, replaced or despawned.
///
/// The tree's context is a pair: the query data `Q` of its own entity, and the system parameter `P` for the rest
/// of the world. A tree whose entity does not match `Q` is neither ticked nor halted, and no tree is while `P` is missing.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bitplan_bevy::TreePlugin;
///
/// #[derive(Component)]
/// struct Lamp { is_lit: bool }
///
/// #[derive(Resource)]
/// struct Hour(u8);
///
/// bitplan::behavior! {
///     #[derive(Component)]
///     tree Lamplighter((lamp, hour): (&mut Mut<Lamp>, &mut Res<Hour>)) {
///         guard(hour.0 >= 20) {
///             act(bitplan::Status::Running, start: lamp.is_lit = true, halt: lamp.is_lit = false);
///         }
///     }
/// }
///
/// let mut app = bevy_app::App::new();
/// app.add_plugins(bevy_time::TimePlugin).insert_resource(Hour(21));
/// app.add_plugins(TreePlugin::<_, &mut Lamp, Res<Hour>>::new(Lamplighter::tick, Lamplighter::halt));
/// let lamp = app.world_mut().spawn((Lamplighter::new(0), Lamp { is_lit: false })).id();
///
/// app.update();
/// assert!(app.world().get::<Lamp>(lamp).unwrap().is_lit);
/// app.world_mut().entity_mut(lamp).remove::<Lamplighter>();
/// assert!(!app.world().get::<Lamp>(lamp).unwrap().is_lit);
/// ```
pub struct TreePlugin<T, Q: IterQueryData, P: SystemParam = ()> {
    schedule: InternedScheduleLabel,
    tick: Tick<T, Q, P>,
    halt: Halt<T, Q, P>,
    watch_clones: fn(&mut App),
    record: fn(&mut App, InternedScheduleLabel),
}

impl<T, Q: IterQueryData, P: SystemParam> TreePlugin<T, Q, P> {
    /// Takes the tree's own `tick` and `halt`. It runs in `Update`, and needs Bevy's `TimePlugin`.
    pub fn new(tick: Tick<T, Q, P>, halt: Halt<T, Q, P>) -> Self {
        Self { schedule: Update.intern(), tick, halt, watch_clones: |_| {}, record: |_, _| {} }
    }

    /// Makes the tree of a cloned entity begin idle, as its [`Brain`](crate::Brain) does.
    ///
    /// Otherwise the clone goes on where the original stands, and later halts actions that it never started.
    #[must_use]
    pub fn with_idle_clones(mut self) -> Self
    where
        T: Component<Mutability = Mutable> + Tree,
    {
        self.watch_clones = watch_clones::<T>;
        self
    }

    /// Lets a [`Recording`] show which nodes of these trees run.
    #[must_use]
    pub fn with_recording(mut self) -> Self
    where
        T: Component<Mutability = Mutable> + Tree,
    {
        self.record = record::<T>;
        self
    }

    /// Runs in another schedule, such as `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }
}

impl<T, Q, P> Plugin for TreePlugin<T, Q, P>
where
    T: Component<Mutability = Mutable>,
    Q: IterQueryData + 'static,
    P: SystemParam + 'static,
{
    fn build(&self, app: &mut App) {
        let Self { schedule, tick, halt, watch_clones, record } = *self;
        let tick_all = move |mut trees: Query<(Entity, &mut T, Q)>,
                             world: IfPresent<P>,
                             time: Res<Time>,
                             mut has_warned: Local<bool>| {
            match world {
                Ok(mut world) => {
                    // Trees may compete for a claim or a brain, and a query has no fixed order.
                    let mut trees: Vec<_> = trees.iter_mut().collect();
                    trees.sort_by_key(|(entity, ..)| entity.index_u32());
                    for (_, mut tree, mut own) in trees {
                        tick(&mut tree, (&mut own, &mut world), time.delta());
                    }
                }
                Err(error)
                    if !error.skipped && !trees.is_empty() && !std::mem::replace(&mut *has_warned, true) =>
                {
                    log::warn!(
                        "trees of `{}` wait until their system parameter exists: {error}",
                        type_name::<T>()
                    );
                }
                Err(_) => {}
            }
        };
        // This runs while the entity still has all its components.
        let halt_one = move |discard: On<Discard<T>>,
                             mut trees: Query<(&mut T, Q), Allow<Disabled>>,
                             world: IfPresent<P>| {
            if let (Ok((mut tree, mut own)), Ok(mut world)) = (trees.get_mut(discard.entity), world) {
                halt(&mut tree, (&mut own, &mut world));
            }
        };
        schedule::configure(app, schedule);
        app.add_systems(schedule, tick_all.in_set(Thinking::Trees)).add_observer(halt_one);
        watch_clones(app);
        record(app, schedule);
    }
}

fn record<T: Component<Mutability = Mutable> + Tree>(app: &mut App, schedule: InternedScheduleLabel) {
    let record_all = |mut trees: Query<(Entity, Option<&Name>, &mut T)>,
                      mut recording: If<ResMut<Recording>>| {
        for (entity, name, mut tree) in &mut trees {
            recording.recorder.tree(label(entity, name), tree.bypass_change_detection(), |_, _| {});
        }
    };
    app.add_systems(schedule, record_all.in_set(Thinking::Agents));
    end_frames_in(app, schedule);
}

/// Stands beside a tree. One that is seen already when it is added has been copied from another entity.
#[derive(Component)]
struct Seen<T: Component>(bool, PhantomData<fn(T)>);

impl<T: Component> Clone for Seen<T> {
    fn clone(&self) -> Self {
        Self(self.0, PhantomData)
    }
}

fn watch_clones<T: Component<Mutability = Mutable> + Tree>(app: &mut App) {
    let make_idle = |add: On<Add<Seen<T>>>, mut trees: Query<(&mut T, &mut Seen<T>), Allow<Disabled>>| {
        if let Ok((mut tree, mut seen)) = trees.get_mut(add.entity)
            && std::mem::replace(&mut seen.0, true)
        {
            forget(&mut *tree);
        }
    };
    app.register_required_components_with::<T, Seen<T>>(|| Seen(false, PhantomData)).add_observer(make_idle);
}
