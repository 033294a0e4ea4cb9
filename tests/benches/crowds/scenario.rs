//! What the benchmark asks of a game.

use bitplan::{AgentId, AnsweredBy, Crowd, Domain, Error, Order, Planner};
use std::hint::black_box;
use std::thread;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// In so many frames, one character in 200 gets an urgent goal.
pub const FRAMES_PER_ALARM: usize = 20;
/// In so many frames, one rush job comes up.
pub const FRAMES_PER_RUSH: usize = 100;

pub type Goal<S> = <<S as Scenario>::Domain as Domain>::Goal;

/// A game whose crowd has the default budget.
pub trait Scenario {
    type Domain: Domain;
    /// What an alarm calls for.
    const URGENT: Goal<Self>;

    fn crowd(&self) -> &Crowd<Self::Domain>;

    /// Begins a frame, and changes the world.
    fn sense(&mut self) -> Result<Incidents<Goal<Self>>, Error>;

    /// Calls [`tick`] with its hooks.
    fn think(&mut self, threads: usize) -> Vec<Order<Self::Domain>>;

    fn act(&mut self, orders: &[Order<Self::Domain>]) -> Result<(), Error>;

    /// Whether a search from this character's state finds a plan.
    fn has_plan(&self, planner: &mut Planner, id: AgentId, goal: Goal<Self>) -> bool;

    /// Each job that is done removes an object from its pool.
    fn jobs_done(&self) -> u32;
}

/// What the crowd must react to.
pub struct Incidents<G> {
    /// Who has just got the urgent goal.
    pub alarms: Vec<AgentId>,
    /// A job far above all others, whose object has just been added to its pool.
    pub rush: Option<G>,
}

pub fn tick<D: AnsweredBy<H>, H>(
    crowd: &mut Crowd<D>,
    threads: usize,
    hooks_of: impl Fn(AgentId) -> H + Sync,
) -> Vec<Order<D>> {
    let on_each_thread = |work: &(dyn Fn() + Sync)| {
        thread::scope(|scope| {
            for _ in 1..threads {
                scope.spawn(work);
            }
            work();
        });
    };
    let mut orders = Vec::new();
    counted(&mut || match threads {
        1 => orders.extend(crowd.tick(FRAME_TIME, &hooks_of)),
        _ => orders.extend(crowd.tick_parallel(FRAME_TIME, &hooks_of, on_each_thread)),
    });
    orders
}

/// callgrind counts each call.
#[inline(never)]
fn counted(work: &mut dyn FnMut()) {
    black_box(&mut *work)();
    // Otherwise the call would be a jump.
    black_box(work);
}
