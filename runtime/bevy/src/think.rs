//! The systems that run agents.
//!
//! Results never depend on threads. Each agent keeps to one planner, budgets are fixed before each pass over the
//! planners, thinking changes nothing that is shared, and agents then commit one by one in their order of arrival.

use crate::budget::shares;
use crate::{Beliefs, Brain, FrameBudget, HookSource, HooksOf, SharedClaims};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{ReadOnlySystemParam, StaticSystemParam};
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_time::Time;
use bitplan::{Activity, Domain, Planner, State};
use std::{marker::PhantomData, time::Duration};

/// How much more of the budget a planner gets if agents are waiting for it.
const BUSY_WEIGHT: u64 = 16;
/// How often in a frame the budget that some planners have left is passed on to the others.
const EXTRA_PASSES: usize = 2;

#[derive(Resource)]
pub(crate) struct Planners<D: Domain> {
    planners: Vec<Planner>,
    tickets: usize,
    frame: u64,
    domain: PhantomData<D>,
}

struct Thinker<'a, D: Domain> {
    entity: Entity,
    brain: &'a mut Brain<D>,
    state: &'a State<D>,
}

/// The agents of one planner.
type Group<'a, D> = Vec<Thinker<'a, D>>;

impl<D: Domain> Planners<D> {
    pub fn new(planners: impl Iterator<Item = Planner>) -> Self {
        Self { planners: planners.collect(), tickets: 0, frame: 0, domain: PhantomData }
    }

    fn group<'a>(&mut self, thinkers: impl Iterator<Item = Thinker<'a, D>>) -> Vec<Group<'a, D>> {
        let mut groups: Vec<Group<D>> = self.planners.iter().map(|_| Vec::new()).collect();
        for thinker in thinkers {
            let ticket = *thinker.brain.ticket.get_or_insert_with(|| {
                self.tickets = self.tickets.wrapping_add(1);
                self.tickets
            });
            groups[ticket % self.planners.len()].push(thinker);
        }
        groups.iter_mut().for_each(|group| group.sort_unstable_by_key(|thinker| thinker.brain.ticket));
        groups
    }

    fn begin_frame(&mut self, work: u64, groups: &[Group<D>]) {
        let weight = |thinker: &Thinker<D>| match thinker.brain.activity() {
            Activity::Searching => BUSY_WEIGHT,
            _ => 1,
        };
        let weights: Vec<u64> =
            groups.iter().map(|group| group.iter().map(weight).max().unwrap_or(0)).collect();
        self.frame += 1;
        for (planner, share) in self.planners.iter_mut().zip(shares(work, &weights, self.frame)) {
            planner.begin_frame(share);
        }
    }

    /// Gives what is left of the frame's budget to the planners whose agents still wait.
    fn pass_on(&mut self, work: u64, groups: &[Group<D>]) {
        let weights: Vec<u64> = groups.iter().map(|group| (!group.is_empty()).into()).collect();
        for (planner, share) in self.planners.iter_mut().zip(shares(work, &weights, self.frame)) {
            planner.__renew_frame(share);
        }
    }

    fn budget_left(&self) -> u64 {
        self.planners.iter().filter_map(Planner::frame_budget_left).sum()
    }
}

/// Brains that come from a save get their claims back before anyone plans.
pub(crate) fn restore_claims<D: Domain>(
    mut brains: Query<&mut Brain<D>, With<Beliefs<D>>>,
    mut claims: ResMut<SharedClaims<D>>,
) {
    for mut brain in brains.iter_mut().filter(|brain| brain.ticket.is_none()) {
        claims.restore(brain.bypass_change_detection());
    }
}

pub(crate) fn think<D: Domain, P: ReadOnlySystemParam + 'static>(
    mut characters: Query<(Entity, &mut Brain<D>, &Beliefs<D>)>,
    mut planners: ResMut<Planners<D>>,
    mut budget: ResMut<FrameBudget<D>>,
    claims: Res<SharedClaims<D>>,
    time: Res<Time>,
    game: StaticSystemParam<P>,
) where
    for<'w, 's> P::Item<'w, 's>: HookSource<D>,
{
    let mut characters: Vec<_> = characters.iter_mut().collect();
    let mut groups = planners.group(characters.iter_mut().map(|(entity, brain, beliefs)| Thinker {
        entity: *entity,
        brain: brain.bypass_change_detection(),
        state: beliefs,
    }));
    planners.begin_frame(budget.work, &groups);
    let (game, claims) = (&*game, &claims.0);
    let run = |planners: &mut Planners<D>, groups: &mut [Group<D>], frame_time: Duration| {
        let before = planners.budget_left();
        ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
            for (planner, group) in
                planners.planners.iter_mut().zip(groups).filter(|(_, group)| !group.is_empty())
            {
                scope.spawn(async move {
                    for Thinker { entity, brain, state } in group {
                        game.hooks(*entity).think(brain, state, planner, claims, frame_time);
                    }
                });
            }
        });
        before - planners.budget_left()
    };
    let mut spent = run(&mut planners, &mut groups, time.delta());
    for _ in 0..EXTRA_PASSES {
        groups.iter_mut().for_each(|group| group.retain(|thinker| thinker.brain.__is_waiting()));
        if spent >= budget.work || groups.iter().all(Vec::is_empty) {
            break;
        }
        planners.pass_on(budget.work - spent, &groups);
        spent += run(&mut planners, &mut groups, Duration::ZERO);
    }
    budget.bypass_change_detection().spent = spent;
}

pub(crate) fn commit<D: Domain>(
    mut characters: Query<(Entity, &mut Brain<D>)>,
    believers: Query<(), With<Beliefs<D>>>,
    mut claims: ResMut<SharedClaims<D>>,
    mut commands: Commands,
) {
    let mut characters: Vec<_> = characters.iter_mut().collect();
    characters.sort_by_key(|(_, brain)| brain.ticket);
    for (entity, mut brain) in characters {
        let has_changed = if believers.contains(entity) {
            brain.bypass_change_detection().commit(entity, &mut claims, &mut commands)
        } else {
            if brain.is_added() {
                log::warn!(
                    "{entity} has a Brain but no Beliefs of its domain; it stands still until it gets them"
                );
            }
            brain.bypass_change_detection().suspend(entity, &mut commands)
        };
        if has_changed {
            brain.set_changed();
        }
    }
}
