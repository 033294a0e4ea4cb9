//! Crowds in random domains, under random changes.

use crate::random_domain::shape::{self, Action, Domain, Goal, Load, Tool, Verb};
use crate::random_domain::{RandomDomain, VERBS, is_reachable, random_change, random_domain};
use crate::rig::{FRAME, reloaded};
use bitplan::{Activity, Agent, AgentId, Crowd, Id, Order, Run, Setback, Status};
use bitplan_tests::seeds;
use fastrand::Rng;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
enum Twist {
    None,
    Threads,
    Saves,
}

struct Game<'a> {
    domain: &'a RandomDomain,
    crowd: Crowd<Domain>,
    rng: Rng,
    twist: Twist,
    /// The game's own account of what runs, and of the places that it has claimed.
    runs: BTreeMap<AgentId, Run<Domain>>,
    claimed: Vec<Tool>,
    log: Vec<String>,
}

fn object_of(action: Action) -> Option<Id> {
    match action {
        Action::Wield { tool } | Action::Hone { tool } => Some(tool.into()),
        Action::Lift { load } | Action::Stow { load } => Some(load.into()),
        _ => None,
    }
}

fn places(object: Id) -> usize {
    if object == Tool::Saw.into() { 2 } else { 1 }
}

impl<'a> Game<'a> {
    fn new(domain: &'a RandomDomain, seed: u64, budget: u64, twist: Twist) -> Self {
        let (crowd, rng) = (Crowd::new(&domain.level).with_budget(budget), Rng::with_seed(seed));
        let mut game =
            Self { domain, crowd, rng, twist, runs: BTreeMap::new(), claimed: Vec::new(), log: Vec::new() };
        game.crowd.set_places(Tool::Saw, 2);
        (0..5).for_each(|_| game.spawn());
        game
    }

    fn spawn(&mut self) {
        let verbs = VERBS.into_iter().filter(|_| self.rng.u8(..6) > 0);
        self.crowd.spawn(Agent::new().with_verbs(verbs));
    }

    fn interfere(&mut self) {
        let (crowd, rng) = (&mut self.crowd, &mut self.rng);
        let (id, tool) = (rng.choice(Vec::from_iter(crowd.ids())).unwrap(), Tool::ALL[rng.usize(..2)]);
        match rng.u8(..40) {
            0..12 => {
                let (fact, value) = random_change(rng);
                crowd.set_value(Some(id), fact, value).unwrap();
            }
            12..16 => _ = crowd.add::<Load>(),
            16..19 => rng
                .choice(Vec::from_iter(crowd.objects::<Load>()))
                .into_iter()
                .for_each(|load| crowd.remove(load).unwrap()),
            19 => self.claimed.extend(crowd.claim(tool).then_some(tool)),
            20 | 21 => self.claimed.pop().into_iter().for_each(|tool| assert!(crowd.release(tool))),
            22 => crowd.agent_mut(id).invalidate(),
            23 => {
                crowd.despawn(id);
                self.runs.remove(&id);
                self.spawn();
            }
            _ => {}
        }
    }

    fn tick(&mut self) {
        if self.twist == Twist::Saves && self.log.len().is_multiple_of(3) {
            self.crowd = reloaded(&self.crowd);
        }
        let two_threads =
            |work: &(dyn Fn() + Sync)| std::thread::scope(|scope| (scope.spawn(work), work()).1);
        let orders = match self.twist {
            Twist::Threads => self.crowd.tick_parallel(FRAME, |_| (), two_threads).to_vec(),
            Twist::None | Twist::Saves => self.crowd.tick(FRAME, |_| ()).to_vec(),
        };
        self.log.push(format!("{orders:?}, work {}", self.crowd.work()));
        for order in orders {
            match order {
                Order::Halt(run) => {
                    assert_eq!(self.runs.remove(&run.agent), Some(run), "only what runs is halted")
                }
                Order::Start(run) => {
                    assert_eq!(self.runs.insert(run.agent, run), None, "the last action has ended");
                    assert!(
                        self.crowd.state(run.agent).is_applicable(run.action, &mut ()),
                        "{run:?} starts with a false `pre:`"
                    );
                    assert!(self.crowd.agent(run.agent).is_allowed(run.action.verb()));
                }
            }
        }
        self.check_objects();
    }

    fn check_objects(&self) {
        let objects = self.crowd.objects::<Load>().map(Id::from).chain(Tool::ALL.map(Id::from));
        let mut users: BTreeMap<Id, usize> = objects.map(|object| (object, 0)).collect();
        for id in self.crowd.ids() {
            assert_eq!(self.crowd.run(id), self.runs.get(&id).copied());
            let action = self.runs.get(&id).map(|run| run.action);
            assert!(
                action.and_then(object_of).is_none_or(|object| users.contains_key(&object)),
                "{action:?} runs on a removed object"
            );
            let used =
                action.filter(|action| self.domain.claiming.contains(&action.verb())).and_then(object_of);
            let gripped = self.crowd.get(id, shape::grip()).map(Id::from).filter(|tool| Some(*tool) != used);
            used.into_iter().chain(gripped).for_each(|object| *users.get_mut(&object).unwrap() += 1);
        }
        self.claimed.iter().for_each(|tool| *users.get_mut(&Id::from(*tool)).unwrap() += 1);
        assert!(
            users.iter().all(|(object, users)| *users <= places(*object)),
            "an object is overfull: {users:?}"
        );
    }

    fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            self.interfere();
            self.tick();
            for run in Vec::from_iter(self.runs.values().copied()) {
                match self.rng.u8(..30) {
                    0 => self.crowd.report(run, Status::Failure),
                    1..9 => _ = self.crowd.apply(run, &mut ()),
                    _ => continue,
                }
                self.runs.remove(&run.agent);
            }
        }
    }

    /// Lets the crowd think while nothing changes and no action ends, and then holds it against brute force.
    fn check_at_rest(&mut self) {
        for id in Vec::from_iter(self.crowd.ids()) {
            Vec::from_iter(self.crowd.agent(id).bans())
                .into_iter()
                .for_each(|(action, _)| self.crowd.agent_mut(id).lift_ban(action));
        }
        (0..60).for_each(|_| self.tick());
        let searches =
            |crowd: &Crowd<Domain>| Vec::from_iter(crowd.ids().map(|id| crowd.agent(id).searches()));
        let before = searches(&self.crowd);
        (0..30).for_each(|_| self.tick());
        assert_eq!(searches(&self.crowd), before, "somebody searches while nothing changes");
        let crowd = &self.crowd;
        let jobs = crowd.objects::<Load>().map(|load| Goal::Haul { load }).chain([Goal::Chore]);
        let open: Vec<Goal> = jobs
            .filter(|job| crowd.ids().all(|id| crowd.agent(id).goal().is_none_or(|goal| !goal.is(job))))
            .collect();
        let is_busy = crowd.ids().any(|id| crowd.agent(id).goal().is_some());
        for id in crowd.ids() {
            let (agent, state) = (crowd.agent(id), crowd.state(id));
            assert_ne!(agent.activity(), Activity::Searching, "{agent:?}");
            for (goal, _) in agent.setbacks().filter(|(_, setback)| *setback == Setback::Impossible) {
                let has_plan =
                    is_reachable(&state, goal.declared().unwrap(), &|action| agent.is_allowed(action.verb()));
                assert!(!has_plan, "{goal:?} is called impossible in {state:?}");
            }
            // While others have plans, their claims on the stock may stand in its way, or do its work.
            let is_unclaimed = |action: Action| {
                let has_claims =
                    self.domain.claiming.contains(&action.verb()) && (is_busy || !self.claimed.is_empty());
                let is_gripped =
                    |object| crowd.ids().any(|id| crowd.get(id, shape::grip()).map(Id::from) == Some(object));
                agent.is_allowed(action.verb()) && !has_claims && !object_of(action).is_some_and(is_gripped)
            };
            let is_contested = is_busy && self.domain.text.contains("claims: stock");
            for job in open
                .iter()
                .filter(|job| agent.goal().is_none() && !is_contested && !state.holds(**job, &mut ()))
            {
                assert!(!is_reachable(&state, *job, &is_unclaimed), "{agent:?} could do {job} in {state:?}");
            }
        }
    }
}

/// Names the domain if the test fails.
fn with_domains(count: u64, test: impl Fn(&RandomDomain, u64) + std::panic::RefUnwindSafe) {
    for seed in seeds(count) {
        let domain = random_domain(seed, false);
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&domain, seed)));
        assert!(result.is_ok(), "seed {seed}:\n{}", domain.text);
    }
}

#[test]
fn no_false_start_no_overfull_object_no_idle_hand_and_no_false_proof() {
    with_domains(60, |domain, seed| {
        let mut game = Game::new(domain, seed, [3, 20, 1000][seed as usize % 3], Twist::None);
        for _ in 0..4 {
            game.play(50);
            game.check_at_rest();
        }
    });
}

#[test]
fn threads_and_saves_change_nothing() {
    with_domains(12, |domain, seed| {
        // A paused search starts again after a load, so no search may pause there.
        for (twist, budget) in [(Twist::Threads, 12), (Twist::Threads, 1000), (Twist::Saves, 1_000_000)] {
            let [plain, twisted] = [Twist::None, twist].map(|twist| {
                let mut game = Game::new(domain, seed, budget, twist);
                game.play(120);
                game.log
            });
            let difference = plain.iter().zip(&twisted).enumerate().find(|(_, (a, b))| a != b);
            assert_eq!(difference, None, "with a budget of {budget}");
        }
    });
}

#[test]
fn a_budget_changes_no_lone_plan() {
    with_domains(40, |domain, seed| {
        let play = |budget: Option<u64>| {
            let (mut state, mut actions, rng) =
                (domain.level.initial_state(), Vec::new(), &mut Rng::with_seed(seed));
            (0..6)
                .map(|_| random_change(rng))
                .for_each(|(fact, value)| state.set_value(fact, value).unwrap());
            let mut agent = Agent::new()
                .with_goals([Goal::First])
                .with_verbs(VERBS.into_iter().filter(|verb| *verb != Verb::Lift));
            let mut crowd = Crowd::from_state(&state).with_budget(budget.unwrap_or(0));
            let (id, mut planner) = (crowd.spawn_with(agent.clone(), &state), bitplan::Planner::new());
            for _ in 0..200 {
                crowd.tick(FRAME, |_| ());
                if let Some(run) = crowd.run(id) {
                    crowd.apply(run, &mut ()).unwrap();
                    actions.push(run.action);
                } else if let Some(action) =
                    budget.map_or_else(|| agent.tick(&state, &mut planner, &mut (), FRAME).start, |_| None)
                {
                    agent.report(state.apply(action, &mut ()).is_ok().into());
                    actions.push(action);
                }
            }
            actions
        };
        let alone = play(None);
        [1, 4, 1000]
            .into_iter()
            .for_each(|budget| assert_eq!(play(Some(budget)), alone, "with a budget of {budget}"));
    });
}
