//! The frames of the game: things grow and are built, and colonists think and act.

use crate::land::{FULL_NODE, Land, Outlook};
use crate::rules::colony::{
    self, Action, Bed, Domain, LevelBuilder, Node, Place, Site, Stack, State, Station, Verb,
};
use bitplan::{Agent, Claims, Error, Grounding, Planner, Status, World};
use std::collections::BTreeMap;
use std::time::Duration;

const COLONISTS: usize = 200;
pub const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const FRAMES_PER_COST: u32 = 3;
/// The units of work that thinking may take in a frame. If it leaves a third or more, grounding gets half of that.
const THINKING_BUDGET: u64 = 185;
/// In so many frames a colonist gets one point hungrier and more tired, and a node grows by one.
const NEEDS_FRAMES: usize = 25;
const GROWTH_FRAMES: usize = 50;

pub struct Colonist {
    pub agent: Agent<Domain>,
    pub state: State,
    pub here: Place,
    /// Until its action is done.
    frames_left: u32,
}

pub struct Game {
    pub land: Land,
    pub world: World<Domain>,
    pub colonists: Vec<Colonist>,
    pub claims: Claims<Domain>,
    pub planner: Planner,
    /// Finished sites and stored stacks, which are yet to leave the level.
    pub done: Vec<Done>,
    /// The level that takes their leaving in, while it is being made.
    grounding: Option<Grounding<Domain>>,
    pub buildings: BTreeMap<&'static str, u32>,
    pub stacks_stored: u32,
    pub replaced: usize,
    pub frame: usize,
    scale: usize,
}

#[derive(Clone, Copy)]
pub enum Done {
    Site(Site),
    Stack(Stack),
}

impl Game {
    /// A colony with `scale` times the usual colonists and work.
    pub fn new(scale: usize) -> Result<Self, Error> {
        let mut builder = LevelBuilder::new("valley");
        let mut land = Land::survey(&mut builder, scale)?;
        let level = builder.build()?;
        let world = World::new(&level.initial_state());
        let mut claims = Claims::new()
            .with_amount::<Node>(Verb::Gather, colony::stock)
            .with::<Station>(Verb::Make)
            .with_lookahead(Verb::Make, 1)
            .with::<Bed>(Verb::Sleep);
        land.stations.iter().for_each(|station| claims.set_places(&level, *station, 6 * scale as u32));
        land.beds.iter().for_each(|bed| claims.set_places(&level, *bed, scale as u32));
        let mut colonists = Vec::new();
        for _ in 0..COLONISTS * scale {
            let (mut state, here) = (world.character(), land.anywhere());
            state.set(colony::here(), here)?;
            state.set(colony::hunger(), land.random.i32(10..70))?;
            state.set(colony::energy(), land.random.i32(26..=100))?;
            colonists.push(Colonist { agent: Agent::new(), state, here, frames_left: 0 });
        }
        let (planner, done, grounding, buildings) = Default::default();
        Ok(Self {
            land,
            world,
            colonists,
            claims,
            planner,
            done,
            grounding,
            buildings,
            stacks_stored: 0,
            replaced: 0,
            frame: 0,
            scale,
        })
    }

    /// Plays a frame. If that leaves time, it begins to replace so many of the things that are done.
    pub fn advance(&mut self, renewals: usize) -> Result<(), Error> {
        self.frame += 1;
        self.sense()?;
        let budget = THINKING_BUDGET * self.scale as u64;
        self.planner.begin_frame(budget);
        (0..self.colonists.len()).try_for_each(|index| self.live(index))?;
        let left = self.planner.frame_budget_left().unwrap_or(0);
        match self.grounding {
            _ if left < budget / 3 => Ok(()),
            None if renewals > 0 => self.renew(renewals.min(self.done.len())),
            _ => self.go_on_grounding(left / 2),
        }
    }

    /// Begins to take so many things that are done out of the level, and to put a new one in for each.
    fn renew(&mut self, count: usize) -> Result<(), Error> {
        let mut builder = self.world.to_builder();
        for done in self.done.drain(..count) {
            match done {
                Done::Site(site) => {
                    self.land.sites.remove(&site);
                    builder.remove(site).and_then(|()| self.land.add_site(&mut builder))?
                }
                Done::Stack(stack) => {
                    self.land.stacks.remove(&stack);
                    builder.remove(stack).and_then(|()| self.land.add_stack(&mut builder))?
                }
            }
        }
        (self.grounding, self.replaced) = (Some(builder.start()), self.replaced + count);
        Ok(())
    }

    fn go_on_grounding(&mut self, budget: u64) -> Result<(), Error> {
        let Some(grounding) = &mut self.grounding else { return Ok(()) };
        let Some(level) = grounding.resume(budget)? else { return Ok(()) };
        (self.world, self.grounding) = (self.world.carry_over(&level)?, None);
        self.colonists.iter_mut().try_for_each(|colonist| colonist.state.join(&self.world))
    }

    /// Each frame, some of the nodes grow and some of the colonists get hungrier.
    fn sense(&mut self) -> Result<(), Error> {
        let scale = self.scale as i32;
        for node in self.land.nodes.iter().skip(self.frame % GROWTH_FRAMES).step_by(GROWTH_FRAMES) {
            let stock = colony::stock(*node);
            self.world.set(stock, (self.world.get(stock) + scale).min(FULL_NODE * scale))?;
        }
        for Colonist { state, .. } in
            self.colonists.iter_mut().skip(self.frame % NEEDS_FRAMES).step_by(NEEDS_FRAMES)
        {
            state.set(colony::hunger(), (state.get(colony::hunger()) + 1).min(100))?;
            state.set(colony::energy(), (state.get(colony::energy()) - 1).max(0))?;
        }
        Ok(())
    }

    fn live(&mut self, index: usize) -> Result<(), Error> {
        let Colonist { agent, state, here, frames_left } = &mut self.colonists[index];
        let outlook = &mut Outlook { land: &self.land, from: *here };
        agent.think(state, &mut self.planner, outlook, &self.claims, FRAME_TIME);
        let orders = agent.commit(&mut self.claims);
        if let Some(action) = orders.start {
            *frames_left = FRAMES_PER_COST * state.cost_of(action, outlook).unwrap_or(1);
        }
        let Some(action) = orders.perform else { return Ok(()) };
        *frames_left = frames_left.saturating_sub(1);
        if *frames_left > 0 {
            return Ok(());
        }
        let status = Status::from(state.apply(action, outlook).is_ok());
        agent.report(status);
        match action {
            _ if status == Status::Failure => {}
            Action::Walk { to } => *here = to,
            Action::Store { stack } => {
                self.stacks_stored += 1;
                self.done.push(Done::Stack(stack));
            }
            Action::Build { site, .. } => {
                *self.buildings.entry(self.land.sites[&site].1).or_default() += 1;
                self.done.push(Done::Site(site));
            }
            _ => {}
        }
        Ok(())
    }
}
