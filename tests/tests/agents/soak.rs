//! A hundred agents under random interference, failures, deaths and saves.

use crate::rig::{FRAME, reloaded};
use bitplan::save::{SavedAgent, SavedState};
use bitplan::{Activity, Agent, AgentId, Crowd, Order, Run, Search, State, Status};
use fastrand::Rng;
use town::{Action, Bench, Kit, Place, Verb};

bitplan::domain! {
    mod town;
    type Place = [Square, Mill, Farm, Inn, Wood];
    type Kit = [K0, K1, K2, K3, K4, K5, K6, K7, K8, K9, K10, K11];
    type Bench = [Stool, Pew];
    fixed road(Place, Place);
    sensed location: Place;
    sensed barred(Place);
    sensed lies(Kit): Option<Place>;
    sensed hurt;
    sensed hunger: 0..=9;
    sensed grain: 0..=6;
    sensed bread;
    sensed crumbs;
    #[claims] sensed seat: Option<Bench>;
    sensed tired;
    shared logs(Place): 0..=9;
    sensed cold: 0..=2;
    hook is_open(place: Place) -> bool;
    hook toll(place: Place) -> Cost;
    hook pain() -> Utility;

    verb walk(to: Place) { pre: road(location, to); while: !barred(to); effect: location = to, seat = None; cost: toll(to); }
    verb unbar(place: Place) { pre: road(location, place), barred(place); effect: !barred(place); cost: 3; }
    verb reap { pre: location == Farm; effect: grain += 2; }
    verb bake { pre: grain >= 3; while: location == Mill, is_open(location); effect: grain -= 3, bread; }
    verb eat { pre: bread; effect: hunger = max(hunger - 6, 0), !bread, if location != Inn { crumbs }; }
    verb sweep { pre: crumbs, location == Inn; effect: !crumbs; }
    verb bandage(kit: Kit) { claims: kit; pre: hurt, lies(kit) == location; effect: !hurt, lies(kit) = None; }
    verb sit(bench: Bench) { pre: location == Inn; effect: seat = Some(bench); }
    verb doze { while: seat != None; effect: !tired, seat = None; }
    verb burn(place: Place) { claims: logs(place); pre: location == place; effect: logs(place) -= 1, cold -= 1; }

    goal heal { want: !hurt; utility: pain(); }
    goal dine { when: hunger >= 6; want: hunger <= 3; utility: hunger; }
    goal tidy { want: !crumbs; utility: 2; }
    goal rest { when: true; want: !tired; utility: 3; }
    goal warm { want: cold == 0; utility: 4; }
    goal stroll(place: Place) { want: location == place; }

    init: road(Square, Mill), road(Mill, Square), road(Square, Inn), road(Inn, Square), road(Mill, Farm),
        road(Farm, Wood), road(Wood, Inn), road(Farm, Mill);
}

const PLACES: [(Bench, usize); 2] = [(Bench::Stool, 1), (Bench::Pew, 3)];

#[derive(Clone, Copy, Default)]
struct Weather {
    mill_is_shut: bool,
    pain: f32,
}

impl town::Hooks for Weather {
    fn is_open(&mut self, _: Place) -> bool {
        !self.mill_is_shut
    }

    fn toll(&mut self, place: Place) -> u32 {
        1 + place as u32 % 3
    }

    fn pain(&mut self) -> f32 {
        self.pain
    }
}

struct Citizen {
    id: AgentId,
    /// The game's own account of the action, and of the state that it will leave.
    doing: Option<Run<town::Domain>>,
    result: town::State,
    waited: u32,
}

struct Town {
    random: Rng,
    weather: Weather,
    crowd: Crowd<town::Domain>,
    /// Whether single agents are saved. That allocates.
    saves: bool,
    /// Whether starts are tried on a copy of the state. That allocates too.
    checks: bool,
    successes: u64,
    halts: u64,
    /// How often each verb has started.
    starts: [u64; 10],
}

impl Town {
    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn frame(&mut self, citizens: &mut [Citizen]) {
        self.weather.mill_is_shut ^= self.one_in(150);
        self.weather.pain = if self.one_in(20) { 10.0 * self.random.f32() } else { self.weather.pain };
        if self.one_in(8) {
            let logs = town::logs(Place::ALL[self.random.usize(..5)]);
            self.crowd.set_shared(logs, (self.crowd.get_shared(logs) + 1).min(9)).unwrap();
        }
        citizens.iter_mut().for_each(|citizen| self.interfere(citizen));
        let weather = self.weather;
        for order in self.crowd.tick(FRAME, |_| weather) {
            match *order {
                Order::Halt(run) => {
                    assert_eq!(
                        citizens[run.agent.index()].doing.take(),
                        Some(run),
                        "only what runs is halted"
                    );
                    self.halts += 1;
                }
                Order::Start(run) => {
                    let citizen = &mut citizens[run.agent.index()];
                    assert_eq!(citizen.doing.replace(run), None, "the last action has ended");
                    citizen.waited = u32::MAX;
                    self.starts[run.action.verb() as usize] += 1;
                }
            }
        }
        citizens.iter_mut().for_each(|citizen| self.check(citizen));
        self.check_objects(citizens);
        citizens.iter_mut().for_each(|citizen| self.perform(citizen));
    }

    fn check_objects(&self, citizens: &[Citizen]) {
        let count =
            |is_user: &dyn Fn(&Citizen) -> bool| citizens.iter().filter(|citizen| is_user(citizen)).count();
        let does = |citizen: &Citizen, action| citizen.doing.is_some_and(|run| run.action == action);
        for kit in Kit::ALL {
            assert!(count(&|citizen| does(citizen, Action::Bandage { kit })) <= 1, "two agents use {kit}");
        }
        for (bench, places) in PLACES {
            let is_user = |citizen: &Citizen| {
                does(citizen, Action::Sit { bench })
                    || self.crowd.get(citizen.id, town::seat()) == Some(bench)
            };
            assert!(count(&is_user) <= places, "too many use {bench}");
        }
    }

    fn interfere(&mut self, citizen: &mut Citizen) {
        let (crowd, id) = (&mut self.crowd, citizen.id);
        let (place, kit) = (Place::ALL[self.random.usize(..5)], Kit::ALL[self.random.usize(..12)]);
        match self.random.u32(..600) {
            0..6 => crowd.set(id, town::barred(place), self.random.bool()).unwrap(),
            6..12 => crowd.set(id, town::lies(kit), self.random.bool().then_some(place)).unwrap(),
            12..24 => crowd.set(id, town::hunger(), (crowd.get(id, town::hunger()) + 1).min(9)).unwrap(),
            24 | 25 => crowd.set(id, town::grain(), self.random.i32(0..=6)).unwrap(),
            26 | 27 => crowd.set(id, town::hurt(), self.random.bool()).unwrap(),
            28 => crowd.set(id, town::location(), place).unwrap(),
            29 => crowd.set(id, town::bread(), self.random.bool()).unwrap(),
            30 => crowd.agent_mut(id).invalidate(),
            31 => crowd.agent_mut(id).set_allowed(Verb::Unbar, self.random.bool()),
            32 => {
                assert_eq!(crowd.agent_mut(id).halt(), citizen.doing.take().map(|run| run.action));
                crowd.set(id, town::seat(), None).unwrap();
            }
            33 if self.saves => self.respawn_from_a_save(citizen),
            34 => assert_eq!(crowd.agent_mut(id).cancel(), citizen.doing.take().map(|run| run.action)),
            35..40 => crowd.agent_mut(id).lift_ban(Action::Walk { to: place }),
            40 => crowd.set(id, town::tired(), true).unwrap(),
            41 => crowd.set(id, town::cold(), self.random.i32(0..=2)).unwrap(),
            42 => crowd.set(id, town::seat(), None).unwrap(),
            _ => {}
        }
    }

    fn respawn_from_a_save(&mut self, citizen: &mut Citizen) {
        let (state, agent) = (self.crowd.state(citizen.id), self.crowd.despawn(citizen.id).unwrap());
        let bytes = postcard::to_allocvec(&(state.save(), agent.save(&town::DEFAULT))).unwrap();
        let saved: (SavedState, SavedAgent) = postcard::from_bytes(&bytes).unwrap();
        let (loaded, agent) =
            (State::restore(&saved.0, &town::DEFAULT), Agent::restore(&saved.1, &town::DEFAULT));
        assert_eq!((&loaded.value, loaded.lost, agent.lost), (&state, vec![], vec![]));
        citizen.id = self.crowd.spawn_with(agent.value, &loaded.value);
        let run = self.crowd.run(citizen.id);
        assert_eq!(run.map(|run| run.action), citizen.doing.map(|run| run.action));
        citizen.doing = run;
    }

    fn check(&mut self, citizen: &mut Citizen) {
        let (agent, action) = (self.crowd.agent(citizen.id), citizen.doing.map(|run| run.action));
        assert_eq!(self.crowd.run(citizen.id), citizen.doing);
        if let Some(action) = action.filter(|_| citizen.waited == u32::MAX && self.checks) {
            assert!(agent.is_allowed(action.verb()));
            assert!(agent.bans().all(|(banned, _)| banned != action));
            citizen.result = self.crowd.state(citizen.id);
            citizen.result.apply(action, &mut self.weather).expect("what starts is applicable");
        }
        citizen.waited =
            if agent.activity() == Activity::Searching { citizen.waited.wrapping_add(1) } else { 0 };
        assert!(citizen.waited < 200, "frozen: {agent:?}");
        let may_go_on = match action {
            Some(Action::Walk { to }) => !self.crowd.get(citizen.id, town::barred(to)),
            Some(Action::Bake) => {
                self.crowd.get(citizen.id, town::location()) == Place::Mill && !self.weather.mill_is_shut
            }
            Some(Action::Doze) => self.crowd.get(citizen.id, town::seat()).is_some(),
            _ => true,
        };
        assert!(may_go_on, "its `while:` is false: {agent:?}");
    }

    /// Effects may come bit by bit, and each action's last change is written as the game sees fit.
    fn perform(&mut self, citizen: &mut Citizen) {
        let (Some(run), crowd, id) = (citizen.doing, &mut self.crowd, citizen.id) else { return };
        match self.random.u32(..60) {
            0 => crowd.report(run, Status::Failure),
            1..8 if self.checks => crowd.set(id, town::grain(), citizen.result.get(town::grain())).unwrap(),
            8..16 if self.checks => crowd.set(id, town::bread(), citizen.result.get(town::bread())).unwrap(),
            16..30 => {
                if let Action::Burn { place } = run.action {
                    assert!(crowd.get_shared(town::logs(place)) > 0, "one log was claimed twice");
                }
                // The message of an error is the game's to pay for.
                let mut is_applied = false;
                allocation_counter::opt_out(|| is_applied = crowd.apply(run, &mut self.weather).is_ok());
                self.successes += u64::from(is_applied);
            }
            _ => {}
        }
        citizen.doing = crowd.run(id);
    }
}

fn populate(count: u64, budget: u64, saves: bool) -> (Town, Vec<Citizen>) {
    let mut crowd = Crowd::new(&town::DEFAULT).with_budget(budget);
    PLACES.into_iter().for_each(|(bench, places)| crowd.set_places(bench, places as u32));
    let citizen = |index| {
        let agent = match index % 5 {
            0 => Agent::new(),
            1 => Agent::new().with_uninterruptible([Verb::Eat, Verb::Bandage, Verb::Bake]),
            2 => Agent::new().with_random_order(index),
            3 => Agent::new().with_reconsider_every(3 * FRAME),
            _ => Agent::new().with_search(Search::Cheapest),
        };
        Citizen { id: crowd.spawn(agent), result: town::DEFAULT.initial_state(), doing: None, waited: 0 }
    };
    let citizens = (0..count).map(citizen).collect();
    let (random, weather) = (Rng::with_seed(count), Weather::default());
    (Town { random, weather, crowd, saves, checks: true, successes: 0, halts: 0, starts: [0; 10] }, citizens)
}

fn soak(frames: u64) {
    let mut crowd = None;
    let mut run_half = || {
        let held = allocation_counter::measure(|| {
            let (town, citizens) = crowd.get_or_insert_with(|| populate(100, 400, true));
            (0..frames / 2).for_each(|_| town.frame(citizens));
        });
        held.bytes_current
    };
    let (first, growth) = (run_half(), run_half());
    let (town, _) = crowd.unwrap();
    println!(
        "{} successes, {} halts, {:?} starts; {first} bytes, then {growth} more",
        town.successes, town.halts, town.starts
    );
    assert!(town.successes > 10 * frames);
    assert!(town.halts > frames / 10);
    assert!(!town.starts.contains(&0));
    assert!(growth < first / 10);
}

/// A paused search is not saved, so this holds only where none has to pause.
fn compare_with_a_saved_twin(count: u64, frames: u64) {
    let [(mut town, mut citizens), (mut twin, mut twins)] =
        [(); 2].map(|()| populate(count, u64::MAX, false));
    let mut random = Rng::with_seed(1);
    for frame in 0..frames {
        if random.u32(..12) == 0 {
            twin.crowd = reloaded(&twin.crowd);
        }
        town.frame(&mut citizens);
        twin.frame(&mut twins);
        for (one, other) in citizens.iter().zip(&twins) {
            let outline = |Town { crowd, .. }: &Town, Citizen { id, .. }: &Citizen| {
                let agent = crowd.agent(*id);
                (
                    agent.activity(),
                    agent.goal().cloned(),
                    agent.action(),
                    Vec::from_iter(agent.upcoming()),
                    agent.searches(),
                    agent.setbacks().count(),
                    crowd.state(*id),
                )
            };
            assert_eq!(outline(&town, one), outline(&twin, other), "frame {frame}");
        }
    }
}

#[test]
fn short() {
    // Buffers take some 1,500 frames to reach their size, and all that must fall in the first half.
    soak(3_000);
}

#[test]
fn a_game_that_is_saved_and_loaded_goes_on_exactly_as_one_that_is_not() {
    compare_with_a_saved_twin(20, 1_200);
}

#[test]
#[ignore = "fourteen million ticks; run it with --release"]
fn long() {
    soak(100_000);
    compare_with_a_saved_twin(100, 20_000);
}

#[test]
fn a_warm_crowd_allocates_nothing() {
    let (mut town, mut citizens) = populate(5, 400, false);
    town.checks = false;
    let mut allocations =
        || allocation_counter::measure(|| (0..1_000).for_each(|_| town.frame(&mut citizens))).count_total;
    // Buffers grow until they have met their largest plan.
    assert!((0..30).any(|_| allocations() == 0));
}
