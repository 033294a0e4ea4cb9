//! Goals that one agent at a time takes up.

use crate::rig::FRAME;
use bitplan::{Agent, Claims, Planner, Status, Utility, World};
use std::collections::BTreeSet;
use yard::{Action, Crate, Domain, Goal, LevelBuilder};

bitplan::domain! {
    mod yard;
    type Crate;
    shared delivered(Crate);
    shared moved(Crate);
    sensed is_lame;
    hook appeal(load: Crate) -> Utility;
    verb carry(load: Crate) { pre: delivered(load), !is_lame; effect: moved(load); }
    job haul(load: Crate) { when: delivered(load); want: moved(load); utility: appeal(load); }
}

/// Crates lie in a row, and each worker likes the nearest best.
struct Eyes {
    position: usize,
    asked: usize,
}

impl yard::Hooks for Eyes {
    fn appeal(&mut self, load: Crate) -> Utility {
        self.asked += 1;
        1.0 / (1 + bitplan::Object::id(load).index().abs_diff(self.position)) as f32
    }
}

struct Yard {
    world: World<Domain>,
    crates: Vec<Crate>,
    workers: Vec<(Agent<Domain>, yard::State, Eyes)>,
    claims: Claims<Domain>,
    planner: Planner,
}

impl Yard {
    fn new(crates: usize, positions: impl IntoIterator<Item = usize>) -> Self {
        let mut builder = LevelBuilder::new("yard");
        let crates = (0..crates).map(|number| builder.add(&format!("crate {number}")).unwrap()).collect();
        let world = World::new(&builder.build().unwrap().initial_state());
        let worker = |position| (Agent::new(), world.character(), Eyes { position, asked: 0 });
        let workers = positions.into_iter().map(worker).collect();
        Self { world, crates, workers, claims: Claims::new(), planner: Planner::new() }
    }

    fn deliver(&mut self, numbers: impl IntoIterator<Item = usize>) {
        for number in numbers {
            self.world.set(yard::delivered(self.crates[number]), true).unwrap();
        }
    }

    /// Gives the crate that each worker then carries. No two ever carry the same.
    fn play(&mut self, frames: usize) -> Vec<Option<usize>> {
        let mut loads = Vec::new();
        for _ in 0..frames {
            for (agent, state, eyes) in &mut self.workers {
                agent.think(state, &mut self.planner, eyes, &self.claims, FRAME);
            }
            let orders = self.workers.iter_mut().map(|(agent, ..)| agent.commit(&mut self.claims).perform);
            let number = |Action::Carry { load }| self.crates.iter().position(|one| *one == load).unwrap();
            loads = orders.map(|action| action.map(number)).collect();
            let taken: BTreeSet<_> = loads.iter().flatten().collect();
            assert_eq!(taken.len(), loads.iter().flatten().count(), "{loads:?}");
        }
        loads
    }

    fn searches(&self) -> u32 {
        self.workers.iter().map(|(agent, ..)| agent.searches()).sum()
    }
}

#[test]
fn each_job_goes_to_the_nearest_and_only_the_winner_searches() {
    let mut yard = Yard::new(10, [5, 8, 2, 0]);
    yard.deliver([0, 9]);
    assert_eq!(yard.play(6), [None, Some(9), None, Some(0)]);
    assert_eq!(yard.searches(), 2);
}

#[test]
fn a_job_that_comes_up_later_goes_to_the_nearest_too() {
    for number in [0, 37, 99] {
        let mut yard = Yard::new(100, [50, 70, 10, 95, 30]);
        yard.play(10);
        yard.deliver([number]);
        let winner = (0..5).min_by_key(|worker| yard.workers[*worker].2.position.abs_diff(number));
        assert_eq!(yard.play(40).iter().position(Option::is_some), winner);
    }
}

#[test]
fn a_job_is_freed_when_its_worker_fails_halts_or_dies() {
    let endings: [fn(&mut Yard); 4] = [
        |yard| yard.workers[1].0.report(Status::Failure),
        |yard| {
            yard.workers[1].0.halt();
            yard.workers[1].0.set_goals::<Goal>([]);
        },
        |yard| drop(yard.workers.pop()),
        |yard| {
            yard.workers[1].1.set(yard::is_lame(), true).unwrap();
            yard.workers[1].0.cancel();
        },
    ];
    for (number, end) in endings.into_iter().enumerate() {
        let mut yard = Yard::new(5, [4, 0]);
        yard.deliver([0]);
        assert_eq!(yard.play(6), [None, Some(0)]);
        end(&mut yard);
        assert_eq!(yard.play(20)[0], Some(0), "ending {number}");
    }
}

#[test]
fn a_crowd_does_every_job_once() {
    let mut yard = Yard::new(60, (0..20).map(|worker| worker * 7 % 60));
    yard.deliver(0..60);
    let mut carried = 0;
    for _ in 0..40 {
        yard.play(2);
        for (agent, state, eyes) in &mut yard.workers {
            let Some(action) = agent.action() else { continue };
            agent.report(state.apply(action, eyes).is_ok().into());
            carried += 1;
        }
    }
    assert_eq!(carried, 60);
    assert!(yard.crates.iter().all(|load| yard.world.get(yard::moved(*load))));
}

#[test]
fn a_frame_does_not_weigh_every_job_for_every_worker() {
    let mut yard = Yard::new(400, (0..40).map(|worker| worker * 10));
    yard.deliver(0..400);
    assert!(yard.play(10).iter().all(Option::is_some));
    yard.workers.iter_mut().for_each(|(.., eyes)| eyes.asked = 0);
    yard.play(60);
    let asked: usize = yard.workers.iter().map(|(.., eyes)| eyes.asked).sum();
    assert!(asked <= 40 * 10, "{asked} questions");
}

#[test]
fn a_save_keeps_who_has_which_job() {
    let mut yard = Yard::new(10, [5, 8]);
    yard.deliver([0]);
    assert_eq!(yard.play(6), [Some(0), None]);
    yard.claims = Claims::new();
    for (agent, state, _) in &mut yard.workers {
        *agent = Agent::restore(&agent.save(state.level()), state.level()).value;
        yard.claims.restore(agent);
    }
    yard.workers[1].2.position = 0;
    assert_eq!(yard.play(40), [Some(0), None]);
}
