//! A hundred agents under random interference, failures, deaths and saves.

use crate::rig::FRAME;
use bitplan::save::{SavedAgent, SavedState};
use bitplan::{Activity, Agent, Claims, Planner, State, Status};
use fastrand::Rng;
use town::{Action, Kit, Place, Verb};

bitplan::domain! {
    mod town;
    type Place = [Square, Mill, Farm, Inn, Wood];
    type Kit = [K0, K1, K2, K3, K4, K5, K6, K7, K8, K9, K10, K11];
    fixed road(Place, Place);
    sensed location: Place;
    sensed barred(Place);
    sensed lies(Kit): Option<Place>;
    sensed hurt;
    sensed hunger: 0..=9;
    sensed grain: 0..=6;
    sensed bread;
    sensed crumbs;
    hook is_open(place: Place) -> bool;
    hook toll(place: Place) -> Cost;
    hook pain() -> Utility;

    verb walk(to: Place) { pre: road(location, to), !barred(to); effect: location = to; cost: toll(to); }
    verb unbar(place: Place) { pre: road(location, place), barred(place); effect: !barred(place); cost: 3; }
    verb reap { pre: location == Farm; effect: grain += 2; }
    verb bake { pre: location == Mill, is_open(location), grain >= 3; effect: grain -= 3, bread; }
    verb eat { pre: bread; effect: hunger = max(hunger - 6, 0), !bread, if location != Inn { crumbs }; }
    verb sweep { pre: crumbs, location == Inn; effect: !crumbs; }
    verb bandage(kit: Kit) { pre: hurt, lies(kit) == location; effect: !hurt, lies(kit) = None; }

    goal heal { want: !hurt; utility: pain(); }
    goal dine { want: hunger <= 3; utility: hunger; }
    goal tidy { want: !crumbs; utility: 2; }
    goal stroll(place: Place) { want: location == place; }

    init: road(Square, Mill), road(Mill, Square), road(Square, Inn), road(Inn, Square), road(Mill, Farm),
        road(Farm, Wood), road(Wood, Inn), road(Farm, Mill);
}

#[derive(Default)]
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
    agent: Agent<town::Domain>,
    state: town::State,
    /// The game's own account of the action, and of the state that it will leave.
    doing: Option<Action>,
    result: town::State,
    waited: u32,
}

struct Town {
    random: Rng,
    weather: Weather,
    planner: Planner,
    claims: Claims<town::Domain>,
    /// Whether anything is saved. That allocates.
    saves: bool,
    successes: u64,
    halts: u64,
}

impl Town {
    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn frame(&mut self, citizens: &mut [Citizen]) {
        self.planner.begin_frame(400);
        self.weather.mill_is_shut ^= self.one_in(150);
        self.weather.pain = if self.one_in(20) { 10.0 * self.random.f32() } else { self.weather.pain };
        for citizen in citizens.iter_mut() {
            self.interfere(citizen);
            citizen.agent.think(&citizen.state, &mut self.planner, &mut self.weather, &self.claims, FRAME);
        }
        citizens.iter_mut().for_each(|citizen| self.act(citizen));
        for kit in Kit::ALL {
            let users = citizens.iter().filter(|citizen| citizen.doing == Some(Action::Bandage { kit }));
            assert!(users.count() <= 1, "two agents use {kit}");
        }
    }

    fn interfere(&mut self, Citizen { agent, state, doing, .. }: &mut Citizen) {
        let (place, kit) = (Place::ALL[self.random.usize(..5)], Kit::ALL[self.random.usize(..12)]);
        match self.random.u32(..600) {
            0..6 => state.set(town::barred(place), self.random.bool()).unwrap(),
            6..12 => state.set(town::lies(kit), self.random.bool().then_some(place)).unwrap(),
            12..24 => state.set(town::hunger(), (state.get(town::hunger()) + 1).min(9)).unwrap(),
            24 | 25 => state.set(town::grain(), self.random.i32(0..=6)).unwrap(),
            26 | 27 => state.set(town::hurt(), self.random.bool()).unwrap(),
            28 => state.set(town::location(), place).unwrap(),
            29 => state.set(town::bread(), self.random.bool()).unwrap(),
            30 => agent.invalidate(),
            31 => agent.set_allowed(Verb::Unbar, self.random.bool()),
            32 => assert_eq!(agent.halt(), doing.take()),
            33 if self.saves => {
                let bytes = postcard::to_allocvec(&(state.save(), agent.save(&town::DEFAULT))).unwrap();
                let saved: (SavedState, SavedAgent) = postcard::from_bytes(&bytes).unwrap();
                assert_eq!(State::restore(&saved.0, &town::DEFAULT).value, *state);
                *agent = Agent::restore(&saved.1, &town::DEFAULT).value;
                // A loaded game commits before anything else, which takes the claims again.
                let orders = agent.commit(&mut self.claims);
                assert_eq!((orders.start, orders.halt, orders.perform), (None, None, *doing));
            }
            _ => {}
        }
    }

    fn act(&mut self, Citizen { agent, state, doing, result, waited }: &mut Citizen) {
        let orders = agent.commit(&mut self.claims);
        if orders.halt.is_some() {
            assert_eq!(orders.halt, doing.take(), "only what runs is halted");
            self.halts += 1;
        }
        if let Some(action) = orders.start {
            assert_eq!(doing.replace(action), None, "the last action has ended");
            assert!(agent.is_allowed(action.verb()) && agent.bans().all(|(banned, _)| banned != action));
            assert!(state.is_applicable(action, &mut self.weather), "{action} starts in {state:?}");
            result.clone_from(state);
            result.apply(action, &mut self.weather).unwrap();
        }
        assert_eq!(orders.perform, *doing);
        *waited = if agent.activity() == Activity::Searching { *waited + 1 } else { 0 };
        assert!(*waited < 200, "frozen: {agent:?}");
        if doing.is_some() {
            let status = self.perform(state, result);
            doing.take_if(|_| status != Status::Running);
            agent.report(status);
        }
    }

    fn perform(&mut self, state: &mut town::State, result: &town::State) -> Status {
        match self.random.u32(..60) {
            0 => return Status::Failure,
            1..8 => state.set(town::grain(), result.get(town::grain())).unwrap(),
            8..16 => state.set(town::bread(), result.get(town::bread())).unwrap(),
            16..30 => {
                state.clone_from(result);
                self.successes += 1;
                return Status::Success;
            }
            _ => {}
        }
        Status::Running
    }
}

fn populate(count: u64, saves: bool) -> (Town, Vec<Citizen>) {
    let citizen = |index| {
        let agent = match index % 3 {
            0 => Agent::new(),
            1 => Agent::new().with_uninterruptible([Verb::Eat, Verb::Bandage]),
            _ => Agent::new().with_random_order(index),
        };
        let state = town::DEFAULT.initial_state();
        Citizen { agent, result: state.clone(), state, doing: None, waited: 0 }
    };
    let (claims, random) = (Claims::new().with::<Kit>(Verb::Bandage), Rng::with_seed(count));
    let town = Town {
        random,
        weather: Weather::default(),
        planner: Planner::new(),
        claims,
        saves,
        successes: 0,
        halts: 0,
    };
    (town, (0..count).map(citizen).collect())
}

fn soak(frames: u64) {
    let mut crowd = None;
    let mut run_half = || {
        let held = allocation_counter::measure(|| {
            let (town, citizens) = crowd.get_or_insert_with(|| populate(100, true));
            (0..frames / 2).for_each(|_| town.frame(citizens));
        });
        held.bytes_current
    };
    let (first, growth) = (run_half(), run_half());
    let (town, _) = crowd.unwrap();
    println!("{} successes, {} halts; {first} bytes, then {growth} more", town.successes, town.halts);
    assert!(town.successes > 10 * frames && town.halts > frames / 10);
    assert!(growth < first / 5);
}

#[test]
fn short() {
    soak(2_000);
}

#[test]
#[ignore = "ten million ticks; run it with --release"]
fn long() {
    soak(100_000);
}

#[test]
fn a_warm_crowd_allocates_nothing() {
    let (mut town, mut citizens) = populate(4, false);
    let mut allocations =
        || allocation_counter::measure(|| (0..2_000).for_each(|_| town.frame(&mut citizens))).count_total;
    // Buffers grow until they have met their largest plan.
    assert!((0..15).any(|_| allocations() == 0));
}
