//! The example's colony under stress: work never runs out, ten objects are replaced each second, and people catch fire.

use crate::game::{Done, Game};
use crate::rules::colony::{self, Goal};
use bitplan::Activity;

/// The frames that are left out of every figure.
pub const WARM_UP: usize = 200;
const FRAMES_PER_REPLACEMENT: usize = 6;
const FRAMES_PER_FIRE: usize = 20;
const RESTING_JOBS: usize = 10;

pub struct Run {
    pub game: Game,
    scale: usize,
    /// For each colonist, for how many frames it has stood waiting, and since when it is on fire without doing anything about it.
    waits: Vec<(usize, Option<usize>)>,
    pub figures: Figures,
}

#[derive(Default)]
pub struct Figures {
    /// Frames of colonists: in all, standing for want of a plan, and with nothing to do.
    pub lived: usize,
    pub waited: usize,
    pub idle: usize,
    pub longest_wait: usize,
    pub slowest_alarm: usize,
    pub groundings: usize,
}

impl Run {
    pub fn new(scale: usize) -> Self {
        let game = Game::new(scale).expect("the colony is valid");
        Self { waits: vec![(0, None); game.colonists.len()], game, scale, figures: Figures::default() }
    }

    pub fn step(&mut self) {
        frame(self);
        self.observe();
    }

    fn play(&mut self) -> Result<(), bitplan::Error> {
        let game = &mut self.game;
        let owed = game.frame / FRAMES_PER_REPLACEMENT - game.replaced;
        // What is not due to be replaced comes back as it is, some frames after its colonist has seen it done.
        for done in game.done.drain(..game.done.len().saturating_sub(owed + RESTING_JOBS * self.scale)) {
            match done {
                Done::Site(site) => game.world.set(colony::built(site), false)?,
                Done::Stack(stack) => {
                    let place = game.land.anywhere();
                    game.land.stacks.insert(stack, place);
                    game.world.set(colony::stored(stack), false)?;
                    game.world.set(colony::lies(stack), Some(place))?;
                }
            }
        }
        for _ in 0..if game.frame.is_multiple_of(FRAMES_PER_FIRE) { self.scale } else { 0 } {
            let index = game.land.random.usize(..game.colonists.len());
            game.colonists[index].state.set(colony::on_fire(), true)?;
            self.waits[index].1.get_or_insert(game.frame + 1);
        }
        let replaced = game.replaced;
        game.advance(owed.min(game.done.len()))?;
        self.figures.groundings += usize::from(game.replaced > replaced);
        Ok(())
    }

    fn observe(&mut self) {
        let (figures, frame) = (&mut self.figures, self.game.frame);
        for (colonist, (wait, alarm)) in self.game.colonists.iter().zip(&mut self.waits) {
            let (agent, activity) = (&colonist.agent, colonist.agent.activity());
            let stands = agent.action().is_none() && activity == Activity::Searching;
            *wait = if stands { *wait + 1 } else { 0 };
            let delay = alarm.map_or(0, |since| frame - since);
            let reacts =
                agent.goal().is_some_and(|goal| goal.is(Goal::Survive)) && activity == Activity::Acting;
            alarm.take_if(|_| reacts || !colonist.state.get(colony::on_fire()));
            if frame > WARM_UP {
                (figures.lived, figures.waited) = (figures.lived + 1, figures.waited + usize::from(stands));
                figures.idle += usize::from(matches!(activity, Activity::Idle | Activity::Stuck));
                figures.longest_wait = figures.longest_wait.max(*wait);
                figures.slowest_alarm = figures.slowest_alarm.max(delay);
            }
        }
    }

    /// The level, the world, and each colonist's state and agent, in postcard.
    pub fn save(&self) -> Vec<u8> {
        let Game { world, colonists, .. } = &self.game;
        let colonists: Vec<_> =
            colonists.iter().map(|one| (one.state.save(), one.agent.save(world.level()))).collect();
        postcard::to_allocvec(&(world.level().save(), world.save(), colonists))
            .expect("postcard takes any save")
    }
}

/// All of a frame: changes to the world, grounding, sensing, thinking and acting. callgrind counts each call.
#[inline(never)]
fn frame(run: &mut Run) {
    run.play().expect("the colony is valid");
}
