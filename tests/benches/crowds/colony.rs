//! The example's colony under stress: people catch fire, and some stacks are wanted at once.

use super::game::Game;
use super::rules::colony::{self, Domain, Goal, Good, Node, Part, SCALE, Verb};
use crate::scenario::{FRAMES_PER_ALARM, FRAMES_PER_RUSH, Incidents, Scenario, tick};
use bitplan::{AgentId, Crowd, Error, Order, Planner, Utility};

const RUSH_PRIORITY: Utility = 5.0;
const HOPELESS_SITES: usize = 200 * SCALE;

pub struct Colony(Game);

impl Colony {
    pub fn thriving() -> Result<Self, Error> {
        Game::new().map(Self)
    }

    /// There is no clay or ore, so no floor or gate is ever built, and over 200 sites for them stay open. One reed bed in ten
    /// is left. A third of the colonists cannot haul, and another third cannot craft or build.
    pub fn in_shortage() -> Result<Self, Error> {
        let mut game = Game::new()?;
        let bears = |node: Node, good| game.crowd.level().initial_state().get(colony::bears(node, good));
        let nodes = || game.land.nodes.iter().copied();
        let reeds = nodes().filter(|node| bears(*node, Good::Reed)).enumerate();
        let mut barren: Vec<Node> =
            reeds.filter(|(index, _)| index % 10 != 0).map(|(_, node)| node).collect();
        barren.extend(nodes().filter(|node| bears(*node, Good::Clay) || bears(*node, Good::Ore)));
        for node in &barren {
            game.crowd.set_shared(colony::stock(*node), 0)?;
        }
        game.land.nodes.retain(|node| !barren.contains(node));

        let (hopeless, others) =
            game.blueprints.iter().partition(|(_, part)| matches!(part, Part::Tile | Part::Door));
        game.blueprints = hopeless;
        for _ in 0..HOPELESS_SITES {
            game.add_site()?;
        }
        game.blueprints = others;

        let unskilled: [&[Verb]; 3] = [&[], &[Verb::Lift, Verb::Store], &[Verb::Make, Verb::Build]];
        for (id, verbs) in game.colonists.iter().zip(unskilled.iter().cycle()) {
            for verb in *verbs {
                game.crowd.agent_mut(*id).set_allowed(*verb, false);
            }
        }
        Ok(Self(game))
    }
}

impl Scenario for Colony {
    type Domain = Domain;
    const URGENT: Goal = Goal::Survive;

    fn crowd(&self) -> &Crowd<Domain> {
        &self.0.crowd
    }

    fn sense(&mut self) -> Result<Incidents<Goal>, Error> {
        let game = &mut self.0;
        game.sense()?;
        let mut incidents = Incidents { alarms: Vec::new(), rush: None };
        if game.frame.is_multiple_of(FRAMES_PER_ALARM) {
            for _ in 0..SCALE {
                let id = game.colonists[game.random.usize(..game.colonists.len())];
                game.crowd.set(id, colony::on_fire(), true)?;
                incidents.alarms.push(id);
            }
        }
        if game.frame.is_multiple_of(FRAMES_PER_RUSH) {
            incidents.rush = Some(Goal::Haul { stack: game.add_stack(RUSH_PRIORITY)? });
        }
        Ok(incidents)
    }

    fn think(&mut self, threads: usize) -> Vec<Order<Domain>> {
        let Game { crowd, land, .. } = &mut self.0;
        tick(crowd, threads, |id| land.outlook(id))
    }

    fn act(&mut self, orders: &[Order<Domain>]) -> Result<(), Error> {
        self.0.act(orders)
    }

    fn has_plan(&self, planner: &mut Planner, id: AgentId, goal: Goal) -> bool {
        planner.plan(&self.0.crowd.state(id), goal, &mut self.0.land.outlook(id)).is_ok()
    }

    fn jobs_done(&self) -> u32 {
        self.0.stacks_stored + self.0.buildings.values().sum::<u32>()
    }
}
