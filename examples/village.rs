//! Three hundred villagers eat, sleep and stock wood, in one crowd.
//!
//! Trees grow and fall all the time, yet the level has just three: each villager's slots, which the game binds to
//! the nearest real trees and prices through a hook.
//!
//! `cargo run -p bitplan-examples --example village`

use bitplan::{Agent, AgentId, Cost, Crowd, Error, Key, Order, Run};
use fastrand::Rng;
use hamlet::{Action, Domain, Slot, Verb};
use std::collections::BTreeMap;
use std::time::Duration;

const VILLAGERS: usize = 300;
const FRAMES: u32 = 1200;
const FRAME_TIME: Duration = Duration::from_millis(100);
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
#[derive(Clone, Copy, Default)]
struct Slots([Option<(u32, Cost)>; 3]);

impl hamlet::Hooks for Slots {
    fn distance(&mut self, slot: Slot) -> Cost {
        self.0[slot as usize].map_or(1, |(_, distance)| distance)
    }
}

struct Villager {
    id: AgentId,
    slots: Slots,
    home: i32,
    /// Until its action is done.
    frames_left: u32,
}

impl Villager {
    fn new(crowd: &mut Crowd<Domain>, home: i32, random: &mut Rng) -> Result<Self, Error> {
        let mut agent = Agent::new().with_margin(10.0).with_uninterruptible([Verb::Eat, Verb::Sleep]);
        agent.add_goal(hamlet::stock().at_least(WOOD_QUOTA), 45.0);
        let id = crowd.spawn(agent);
        crowd.set(id, hamlet::hunger(), random.i32(0..60))?;
        crowd.set(id, hamlet::weariness(), random.i32(0..60))?;
        Ok(Self { id, slots: Slots::default(), home, frames_left: 0 })
    }

    /// Needs grow, and the stove burns wood.
    fn live(&self, crowd: &mut Crowd<Domain>, random: &mut Rng) -> Result<(), Error> {
        for (fact, odds, change) in
            [(hamlet::hunger(), 6, 1), (hamlet::weariness(), 12, 1), (hamlet::stock(), 90, -1)]
        {
            if random.u32(..odds) == 0 {
                crowd.set(self.id, fact, (crowd.get(self.id, fact) + change).clamp(0, 100))?;
            }
        }
        Ok(())
    }

    /// Binds each slot whose tree is gone to the nearest other tree.
    fn look_around(&mut self, crowd: &mut Crowd<Domain>, forest: &Forest) -> Result<(), Error> {
        for slot in Slot::ALL {
            let bound = self.slots.0[slot as usize];
            if bound.is_some_and(|(tree, _)| forest.trees.contains_key(&tree)) {
                continue;
            }
            let is_free = |tree: u32| self.slots.0.iter().flatten().all(|(other, _)| *other != tree);
            let trees = forest.trees.iter().map(|(tree, place)| (*tree, 5 + place.abs_diff(self.home) / 4));
            let nearest = trees.filter(|(tree, _)| is_free(*tree)).min_by_key(|(_, distance)| *distance);
            self.slots.0[slot as usize] = nearest;
            crowd.set(self.id, hamlet::stands(slot), nearest.is_some())?;
            // The same action now means another tree, so it must not simply go on.
            let mut agent = crowd.agent_mut(self.id);
            if agent.action() == Some(Action::Fell { slot }) {
                agent.halt();
            } else if nearest != bound && agent.upcoming().any(|step| step == Action::Fell { slot }) {
                agent.invalidate();
            }
        }
        Ok(())
    }

    fn begin(&mut self, crowd: &Crowd<Domain>, run: Run<Domain>) {
        let cost = crowd.state(self.id).cost_of(run.action, &mut self.slots);
        self.frames_left = cost.expect("an action starts only if it is applicable");
    }

    fn work(&mut self, crowd: &mut Crowd<Domain>, forest: &mut Forest) {
        let Some(run) = crowd.run(self.id) else { return };
        self.frames_left -= 1;
        if self.frames_left > 0 || crowd.apply(run, &mut self.slots).is_err() {
            return;
        }
        if let Action::Fell { slot } = run.action {
            let tree = self.slots.0[slot as usize].and_then(|(tree, _)| forest.trees.remove(&tree));
            forest.felled += u32::from(tree.is_some());
        }
    }
}

impl Forest {
    fn grow(&mut self, random: &mut Rng) {
        self.trees.insert(self.planted, random.i32(0..3000));
        self.planted += 1;
    }
}

fn main() -> Result<(), Error> {
    let mut random = Rng::with_seed(1);
    let mut forest = Forest { trees: BTreeMap::new(), planted: 0, felled: 0 };
    (0..900).for_each(|_| forest.grow(&mut random));
    let mut crowd = Crowd::new(&hamlet::DEFAULT);
    let mut villagers = Vec::new();
    for home in (0..3000).step_by(3000 / VILLAGERS) {
        villagers.push(Villager::new(&mut crowd, home, &mut random)?);
    }

    println!(" time  trees  felled  searches  mean hunger  mean stock");
    for frame in 1..=FRAMES {
        forest.grow(&mut random);
        for villager in &mut villagers {
            villager.live(&mut crowd, &mut random)?;
            villager.look_around(&mut crowd, &forest)?;
        }
        for order in crowd.tick(FRAME_TIME, |id| villagers[id.index()].slots).to_vec() {
            if let Order::Start(run) = order {
                villagers[run.agent.index()].begin(&crowd, run);
            }
        }
        for villager in &mut villagers {
            villager.work(&mut crowd, &mut forest);
        }
        if frame % 200 == 0 {
            report(frame, &forest, &crowd);
        }
    }
    assert!(crowd.ids().all(|id| crowd.get(id, hamlet::hunger()) < 100), "nobody starves");
    assert!(mean(&crowd, hamlet::stock()) > WOOD_QUOTA as f32 / 2.0);
    Ok(())
}

fn mean(crowd: &Crowd<Domain>, fact: Key<Domain, i32>) -> f32 {
    crowd.ids().map(|id| crowd.get(id, fact) as f32).sum::<f32>() / VILLAGERS as f32
}

fn report(frame: u32, forest: &Forest, crowd: &Crowd<Domain>) {
    let (seconds, trees, felled) = ((frame * FRAME_TIME).as_secs(), forest.trees.len(), forest.felled);
    let searches: u32 = crowd.ids().map(|id| crowd.agent(id).searches()).sum();
    let [hunger, stock] = [hamlet::hunger(), hamlet::stock()].map(|fact| mean(crowd, fact));
    println!("{seconds:>3} s  {trees:>5}  {felled:>6}  {searches:>8}  {hunger:>11.1}  {stock:>10.1}");
}
