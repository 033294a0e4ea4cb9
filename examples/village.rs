//! Three hundred villagers eat, sleep and stock wood, on one planner and one budget for each frame.
//!
//! Trees grow and fall all the time, yet the level has just three: each villager's slots, which the game binds to
//! the nearest real trees and prices through a hook.
//!
//! `cargo run -p bitplan-examples --example village`

use bitplan::{Actor, Agent, Cost, Mind, Planner, Status};
use fastrand::Rng;
use hamlet::{Action, Slot, Verb};
use std::collections::BTreeMap;
use std::time::Duration;

const VILLAGERS: usize = 300;
const FRAMES: u32 = 1200;
const FRAME_TIME: Duration = Duration::from_millis(100);
const WORK_PER_FRAME: u64 = 600;
const WOOD_QUOTA: i32 = 12;

bitplan::domain! {
    mod hamlet;

    type Slot = [First, Second, Third];

    /// The slot is bound to a tree.
    sensed stands(Slot);
    sensed hunger: 0..=100;
    sensed weariness: 0..=100;
    /// The wood in the villager's shed.
    sensed stock: 0..=30;
    var logs: 0..=4;
    var berries: 0..=3;

    hook distance(slot: Slot) -> Cost;

    verb fell(slot: Slot) { pre: stands(slot); effect: !stands(slot), logs += 4; cost: distance(slot); }
    verb gather_sticks { effect: logs += 1; cost: 40; }
    verb store { pre: logs > 0; effect: stock += logs, logs = 0; cost: 5; }
    verb pick_berries { effect: berries += 1; cost: 4; }
    verb eat { pre: berries > 0; effect: berries -= 1, hunger = max(hunger - 40, 0); }
    verb sleep { effect: weariness = 0; cost: 20; }

    goal dine { want: hunger <= 30; utility: hunger; }
    goal rest { want: weariness <= 60; utility: weariness - 20; }
}

/// Where each standing tree is, along one road.
struct Forest {
    trees: BTreeMap<u32, i32>,
    planted: u32,
    felled: u32,
}

/// A villager's slots: the tree that each is bound to, and how far that is.
#[derive(Default)]
struct Slots([Option<(u32, Cost)>; 3]);

impl hamlet::Hooks for Slots {
    fn distance(&mut self, slot: Slot) -> Cost {
        self.0[slot as usize].map_or(1, |(_, distance)| distance)
    }
}

struct Villager {
    agent: Agent<hamlet::Domain>,
    state: hamlet::State,
    slots: Slots,
    home: i32,
    frames_left: u32,
}

/// A villager together with what all of them share.
struct Shift<'a> {
    villager: &'a mut Villager,
    forest: &'a mut Forest,
    planner: &'a mut Planner,
}

impl Actor for Shift<'_> {
    type Domain = hamlet::Domain;
    type Hooks = Slots;

    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, hamlet::Domain, Slots>) -> R) -> R {
        let Villager { agent, state, slots, .. } = self.villager;
        think(Mind::new(agent, state, self.planner, slots))
    }

    fn start_action(&mut self, action: Action) {
        let Villager { state, slots, frames_left, .. } = self.villager;
        *frames_left = state.clone().apply(action, slots).expect("its precondition holds");
    }

    fn perform(&mut self, action: Action) -> Status {
        let Villager { state, slots, frames_left, .. } = self.villager;
        *frames_left -= 1;
        if *frames_left > 0 {
            return Status::Running;
        }
        if let Action::Fell { slot } = action {
            let tree = slots.0[slot as usize].and_then(|(tree, _)| self.forest.trees.remove(&tree));
            self.forest.felled += u32::from(tree.is_some());
        }
        state.apply(action, slots).is_ok().into()
    }
}

impl Villager {
    fn new(home: i32, random: &mut Rng) -> Result<Self, bitplan::Error> {
        let mut agent = Agent::new().with_margin(10.0).with_uninterruptible([Verb::Eat, Verb::Sleep]);
        agent.add_goal(hamlet::stock().at_least(WOOD_QUOTA), 45.0);
        let mut state = hamlet::DEFAULT.initial_state();
        state.set(hamlet::hunger(), random.i32(0..60))?;
        state.set(hamlet::weariness(), random.i32(0..60))?;
        Ok(Self { agent, state, slots: Slots::default(), home, frames_left: 0 })
    }

    /// Needs grow, and the stove burns wood.
    fn live(&mut self, random: &mut Rng) -> Result<(), bitplan::Error> {
        for (fact, odds, change) in
            [(hamlet::hunger(), 6, 1), (hamlet::weariness(), 12, 1), (hamlet::stock(), 90, -1)]
        {
            if random.u32(..odds) == 0 {
                self.state.set(fact, (self.state.get(fact) + change).clamp(0, 100))?;
            }
        }
        Ok(())
    }

    /// Binds each slot whose tree is gone to the nearest other tree.
    fn look_around(&mut self, forest: &Forest) -> Result<(), bitplan::Error> {
        for slot in Slot::ALL {
            let bound = self.slots.0[slot as usize];
            if bound.is_some_and(|(tree, _)| forest.trees.contains_key(&tree)) {
                continue;
            }
            let is_free = |tree: u32| self.slots.0.iter().flatten().all(|(other, _)| *other != tree);
            let trees = forest.trees.iter().map(|(tree, place)| (*tree, 5 + place.abs_diff(self.home) / 4));
            let nearest = trees.filter(|(tree, _)| is_free(*tree)).min_by_key(|(_, distance)| *distance);
            self.slots.0[slot as usize] = nearest;
            self.state.set(hamlet::stands(slot), nearest.is_some())?;
            // The same action now means another tree, so it must not simply go on.
            if self.agent.action() == Some(Action::Fell { slot }) {
                self.agent.halt();
            } else if nearest != bound && self.agent.upcoming().any(|step| step == Action::Fell { slot }) {
                self.agent.invalidate();
            }
        }
        Ok(())
    }
}

impl Forest {
    fn grow(&mut self, random: &mut Rng) {
        self.trees.insert(self.planted, random.i32(0..3000));
        self.planted += 1;
    }
}

fn main() -> Result<(), bitplan::Error> {
    let (mut random, mut planner) = (Rng::with_seed(1), Planner::new());
    let mut forest = Forest { trees: BTreeMap::new(), planted: 0, felled: 0 };
    (0..900).for_each(|_| forest.grow(&mut random));
    let homes = (0..3000).step_by(3000 / VILLAGERS);
    let mut villagers = homes.map(|home| Villager::new(home, &mut random)).collect::<Result<Vec<_>, _>>()?;

    println!(" time  trees  felled  searches  mean hunger  mean stock");
    for frame in 1..=FRAMES {
        forest.grow(&mut random);
        planner.begin_frame(WORK_PER_FRAME);
        for villager in &mut villagers {
            villager.live(&mut random)?;
            villager.look_around(&forest)?;
            Shift { villager, forest: &mut forest, planner: &mut planner }.tick_agent(FRAME_TIME);
        }
        if frame % 200 == 0 {
            report(frame, &forest, &villagers);
        }
    }
    assert!(villagers.iter().all(|villager| villager.state.get(hamlet::hunger()) < 100), "nobody starves");
    assert!(mean(&villagers, hamlet::stock()) > WOOD_QUOTA as f32 / 2.0);
    Ok(())
}

fn mean(villagers: &[Villager], fact: bitplan::Key<hamlet::Domain, i32>) -> f32 {
    villagers.iter().map(|villager| villager.state.get(fact) as f32).sum::<f32>() / villagers.len() as f32
}

fn report(frame: u32, forest: &Forest, villagers: &[Villager]) {
    let (seconds, trees, felled) = ((frame * FRAME_TIME).as_secs(), forest.trees.len(), forest.felled);
    let searches: u32 = villagers.iter().map(|villager| villager.agent.searches()).sum();
    let [hunger, stock] = [hamlet::hunger(), hamlet::stock()].map(|fact| mean(villagers, fact));
    println!("{seconds:>3} s  {trees:>5}  {felled:>6}  {searches:>8}  {hunger:>11.1}  {stock:>10.1}");
}
