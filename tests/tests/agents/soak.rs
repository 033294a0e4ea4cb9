//! A hundred agents under random interference, failures, deaths and saves.

use crate::rig::FRAME;
use bitplan::save::{SavedAgent, SavedState};
use bitplan::{Activity, Agent, Claims, Planner, Search, State, Status};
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
    sensed seat: Option<Bench>;
    sensed tired;
    sensed logs(Place): 0..=9;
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
    verb bandage(kit: Kit) { pre: hurt, lies(kit) == location; effect: !hurt, lies(kit) = None; }
    verb sit(bench: Bench) { pre: location == Inn; effect: seat = Some(bench); }
    verb doze { while: seat != None; effect: !tired, seat = None; }
    verb burn(place: Place) { pre: location == place; effect: logs(place) -= 1, cold -= 1; }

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
    /// All share these.
    logs: [i32; 5],
    planner: Planner,
    budget: Option<u64>,
    claims: Claims<town::Domain>,
    /// Whether single agents are saved. That allocates.
    saves: bool,
    successes: u64,
    halts: u64,
    /// How often each verb has started.
    starts: [u64; 10],
}

fn claims() -> Claims<town::Domain> {
    let mut claims = Claims::new()
        .with::<Kit>(Verb::Bandage)
        .with::<Bench>(Verb::Sit)
        .with_lookahead(Verb::Sit, 1)
        .with_fact(town::seat())
        .with_amount::<Place>(Verb::Burn, town::logs);
    PLACES.into_iter().for_each(|(bench, places)| claims.set_places(&town::DEFAULT, bench, places as u32));
    claims
}

impl Citizen {
    fn save_and_load(&mut self) {
        let bytes = postcard::to_allocvec(&(self.state.save(), self.agent.save(&town::DEFAULT))).unwrap();
        let saved: (SavedState, SavedAgent) = postcard::from_bytes(&bytes).unwrap();
        let (state, agent) =
            (State::restore(&saved.0, &town::DEFAULT), Agent::restore(&saved.1, &town::DEFAULT));
        assert_eq!((&state.value, state.lost, agent.lost), (&self.state, vec![], vec![]));
        self.agent = agent.value;
    }

    /// The `while:` of its action, as the game would check it.
    fn may_go_on(&self, weather: &Weather) -> bool {
        match self.doing {
            Some(Action::Walk { to }) => !self.state.get(town::barred(to)),
            Some(Action::Bake) => self.state.get(town::location()) == Place::Mill && !weather.mill_is_shut,
            Some(Action::Doze) => self.state.get(town::seat()).is_some(),
            _ => true,
        }
    }
}

impl Town {
    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn frame(&mut self, citizens: &mut [Citizen]) {
        self.budget.into_iter().for_each(|budget| self.planner.begin_frame(budget));
        self.weather.mill_is_shut ^= self.one_in(150);
        self.weather.pain = if self.one_in(20) { 10.0 * self.random.f32() } else { self.weather.pain };
        if self.one_in(8) {
            let logs = &mut self.logs[self.random.usize(..5)];
            *logs = (*logs + 1).min(9);
        }
        for citizen in citizens.iter_mut() {
            self.interfere(citizen);
            Place::ALL
                .into_iter()
                .zip(self.logs)
                .for_each(|(place, logs)| citizen.state.set(town::logs(place), logs).unwrap());
            citizen.agent.think(&citizen.state, &mut self.planner, &mut self.weather, &self.claims, FRAME);
        }
        citizens.iter_mut().for_each(|citizen| self.act(citizen));
        self.check_objects(citizens);
    }

    fn check_objects(&self, citizens: &[Citizen]) {
        let count =
            |is_user: &dyn Fn(&Citizen) -> bool| citizens.iter().filter(|citizen| is_user(citizen)).count();
        for kit in Kit::ALL {
            assert!(
                count(&|citizen| citizen.doing == Some(Action::Bandage { kit })) <= 1,
                "two agents use {kit}"
            );
        }
        for (bench, places) in PLACES {
            let is_user = |citizen: &Citizen| {
                citizen.doing == Some(Action::Sit { bench }) || citizen.state.get(town::seat()) == Some(bench)
            };
            assert!(count(&is_user) <= places, "too many use {bench}: {:?}", self.claims);
            assert!(
                count(&|citizen| self.claims.is_held_by(&citizen.agent, bench)) <= places,
                "too many hold {bench}"
            );
        }
    }

    fn interfere(&mut self, citizen: &mut Citizen) {
        let Citizen { agent, state, doing, .. } = citizen;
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
            32 => {
                assert_eq!(agent.halt(), doing.take());
                state.set(town::seat(), None).unwrap();
            }
            33 if self.saves => {
                citizen.save_and_load();
                assert!(self.claims.restore(&mut citizen.agent));
            }
            34 => assert_eq!(agent.cancel(), doing.take()),
            35..40 => agent.lift_ban(Action::Walk { to: place }),
            40 => state.set(town::tired(), true).unwrap(),
            41 => state.set(town::cold(), self.random.i32(0..=2)).unwrap(),
            42 => state.set(town::seat(), None).unwrap(),
            43 => assert_eq!(
                agent.report_on(Action::Sweep, Status::Failure),
                doing.take_if(|action| *action == Action::Sweep).is_some()
            ),
            _ => {}
        }
    }

    fn act(&mut self, citizen: &mut Citizen) {
        let Citizen { agent, state, doing, result, waited } = citizen;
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
            self.starts[action.verb() as usize] += 1;
        }
        assert_eq!(orders.perform, *doing);
        *waited = if agent.activity() == Activity::Searching { *waited + 1 } else { 0 };
        assert!(*waited < 200, "frozen: {agent:?}");
        assert!(citizen.may_go_on(&self.weather), "its `while:` is false: {:?}", citizen.agent);
        if let Some(action) = citizen.doing {
            let status = self.perform(action, &mut citizen.state, &citizen.result);
            citizen.doing.take_if(|_| status != Status::Running);
            assert!(citizen.agent.report_on(action, status));
        }
    }

    fn perform(&mut self, action: Action, state: &mut town::State, result: &town::State) -> Status {
        match self.random.u32(..60) {
            0 => return Status::Failure,
            1..8 => state.set(town::grain(), result.get(town::grain())).unwrap(),
            8..16 => state.set(town::bread(), result.get(town::bread())).unwrap(),
            16..30 => {
                // One who was pushed off a bench does not get back on by finishing something else.
                let is_unseated = state.get(town::seat()).is_none() && action.verb() != Verb::Sit;
                state.clone_from(result);
                if is_unseated {
                    state.set(town::seat(), None).unwrap();
                }
                if let Action::Burn { place } = action {
                    self.logs[place as usize] -= 1;
                    assert!(self.logs[place as usize] >= 0, "one log was claimed twice");
                }
                self.successes += 1;
                return Status::Success;
            }
            _ => {}
        }
        Status::Running
    }
}

fn populate(count: u64, budget: Option<u64>, saves: bool) -> (Town, Vec<Citizen>) {
    let citizen = |index| {
        let agent = match index % 5 {
            0 => Agent::new(),
            1 => Agent::new().with_uninterruptible([Verb::Eat, Verb::Bandage, Verb::Bake]),
            2 => Agent::new().with_random_order(index),
            3 => Agent::new().with_reconsider_every(3 * FRAME),
            _ => Agent::new().with_search(Search::Cheapest),
        };
        let state = town::DEFAULT.initial_state();
        Citizen { agent, result: state.clone(), state, doing: None, waited: 0 }
    };
    let town = Town {
        random: Rng::with_seed(count),
        weather: Weather::default(),
        logs: [0; 5],
        planner: Planner::new(),
        budget,
        claims: claims(),
        saves,
        successes: 0,
        halts: 0,
        starts: [0; 10],
    };
    (town, (0..count).map(citizen).collect())
}

fn soak(frames: u64) {
    let mut crowd = None;
    let mut run_half = || {
        let held = allocation_counter::measure(|| {
            let (town, citizens) = crowd.get_or_insert_with(|| populate(100, Some(400), true));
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
    assert!(town.successes > 10 * frames && town.halts > frames / 10 && !town.starts.contains(&0));
    assert!(growth < first / 5);
}

/// A paused search is not saved, so this holds only where none has to pause.
fn compare_with_a_saved_twin(count: u64, frames: u64) {
    let [(mut town, mut citizens), (mut twin, mut twins)] = [(); 2].map(|()| populate(count, None, false));
    let mut random = Rng::with_seed(1);
    for frame in 0..frames {
        if random.u32(..12) == 0 {
            twins.iter_mut().for_each(Citizen::save_and_load);
            (twin.planner, twin.claims) = (Planner::new(), claims());
            assert!(twins.iter_mut().rev().all(|citizen| twin.claims.restore(&mut citizen.agent)));
        }
        town.frame(&mut citizens);
        twin.frame(&mut twins);
        for (one, other) in citizens.iter().zip(&twins) {
            let outline = |Citizen { agent, .. }: &Citizen| {
                (
                    agent.activity(),
                    agent.goal().cloned(),
                    agent.action(),
                    Vec::from_iter(agent.upcoming()),
                    agent.searches(),
                    agent.setbacks().count(),
                )
            };
            assert_eq!((outline(one), &one.state), (outline(other), &other.state), "frame {frame}");
        }
    }
}

#[test]
fn short() {
    soak(1_500);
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
    let (mut town, mut citizens) = populate(5, Some(400), false);
    let mut allocations =
        || allocation_counter::measure(|| (0..1_000).for_each(|_| town.frame(&mut citizens))).count_total;
    // Buffers grow until they have met their largest plan.
    assert!((0..30).any(|_| allocations() == 0));
}
