//! Saves that release 0.1.0 wrote. Never rewrite the files in `saves/`, nor the domain and trees below.

use bitplan::save::{SavedAgent, SavedState};
use bitplan::{Actor, Agent, Mind, Planner, State, Status};
use mine::{Action, Goal, Place, pit};
use serde::de::DeserializeOwned;
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(100);

bitplan::domain! {
    mod mine;
    type Place = [Camp, Shaft, Market];
    type Vein;
    fixed road(Place, Place);
    sensed location: Place;
    sensed open(Vein);
    sensed working: Option<Vein>;
    sensed ore: 0..=9;
    sensed debt: -20..=20;
    var dusty;

    verb walk(to: Place) { pre: road(location, to); effect: location = to; }
    verb dig(vein: Vein) { pre: location == Shaft, open(vein); effect: ore += 2, working = Some(vein), if ore > 0 { dusty }; }
    verb sell { pre: location == Market, ore >= 6; effect: ore -= 6, debt -= 10; }
    verb steal { effect: debt -= 10; cost: 50; }
    verb wash { pre: dusty, working != None; effect: !dusty; }

    goal repay { want: debt <= 0; utility: 2; }
    goal visit(place: Place) { want: location == place; }

    level pit {
        objects: Vein = [Gold, Tin];
        init: road(Camp, Shaft), road(Shaft, Market), open(Gold), debt = 7;
    }
}

bitplan::behavior! {
    tree Shift(log: &mut Vec<&'static str>) {
        parallel_sequence {
            priority {
                guard(log.contains(&"alarm")) { act(log.push("flee")); }
                repeat(3) { sequence { subtree(Chores, log); wait(Duration::from_millis(250)); } }
            }
            timeout(Duration::from_secs(60)) { until_fail { check(log.len() < 20); } }
            forever { cooldown(Duration::from_millis(450)) { limit(4) { act(log.push("shout")); } } }
            utility {
                score(1.0) { act(log.push("never")); }
                score(2.0) { retry(2) { act(Status::Running, start: log.push("watch"), halt: log.push("rest")); } }
            }
        }
    }

    tree Trip(npc: &mut Miner) { sequence { achieve(Goal::Visit { place: Place::Market }); wait(FRAME); } }

    tree Chores(log: &mut Vec<&'static str>) {
        random_sequence {
            sequence { act(log.push("sweep")); wait(Duration::from_millis(100)); }
            sequence { act(log.push("cook")); wait(Duration::from_millis(200)); }
            sequence { act(log.push("mend")); wait(Duration::from_millis(300)); }
        }
    }
}

struct Miner {
    agent: Agent<mine::Domain>,
    state: mine::State,
    planner: Planner,
    started: Vec<Action>,
}

impl Miner {
    fn new(saved: &SavedAgent, state: mine::State) -> Self {
        let restored = Agent::restore(saved, &mine::PIT);
        assert_eq!(restored.lost, []);
        Self { agent: restored.value, state, planner: Planner::new(), started: Vec::new() }
    }
}

impl Actor for Miner {
    type Domain = mine::Domain;
    type Hooks = ();

    fn lend<R>(&mut self, think: impl FnOnce(Mind<'_, mine::Domain, ()>) -> R) -> R {
        think(Mind::new(&mut self.agent, &self.state, &mut self.planner, &mut ()))
    }

    fn start_action(&mut self, action: Action) {
        self.started.push(action);
    }

    fn perform(&mut self, action: Action) -> Status {
        self.state.apply(action, &mut ()).is_ok().into()
    }
}

fn open<T: DeserializeOwned>(name: &str) -> [T; 2] {
    let read = |format| std::fs::read(format!("tests/guards/saves/{name}.{format}")).unwrap();
    [serde_json::from_slice(&read("json")).unwrap(), postcard::from_bytes(&read("postcard")).unwrap()]
}

fn underground() -> mine::State {
    let mut state = mine::PIT.initial_state();
    state.set(mine::location(), Place::Shaft).unwrap();
    state.set(mine::open(pit::TIN), true).unwrap();
    state.set(mine::working(), Some(pit::GOLD)).unwrap();
    state.set(mine::ore(), 3).unwrap();
    state
}

#[test]
fn a_state_opens_whole() {
    for saved in open::<SavedState>("state") {
        let restored = State::restore(&saved, &mine::PIT);
        assert_eq!((restored.value, restored.lost), (underground(), vec![]));
    }
}

/// Digging gold has failed, and it is halfway through digging tin.
#[test]
fn an_agent_in_mid_plan_opens_whole() {
    let [gold, tin] = [pit::GOLD, pit::TIN].map(|vein| Action::Dig { vein });
    for saved in open::<SavedAgent>("agent") {
        let mut miner = Miner::new(&saved, underground());
        let agent = &miner.agent;
        assert!(agent.goal().unwrap().is(Goal::Repay) && agent.action() == Some(tin));
        assert!(agent.bans().eq([(gold, Duration::from_millis(8800))]));
        assert!(agent.is_allowed(mine::Verb::Wash) && !agent.is_allowed(mine::Verb::Steal));

        // Every field that was saved comes out again.
        let [before, after] = [saved, agent.save(&mine::PIT)].map(|save| serde_json::to_value(save).unwrap());
        assert_eq!(before["contents"], after["contents"]);

        miner.state.set(mine::ore(), 2).unwrap();
        (0..5).for_each(|_| _ = miner.tick_agent(FRAME));
        assert_eq!(miner.started, [tin, Action::Walk { to: Place::Market }, Action::Sell]);
        assert_eq!((miner.state.get(mine::debt()), miner.agent.searches()), (-3, 2));
    }
}

#[test]
fn a_tree_and_its_agent_go_on_inside_achieve() {
    for (mut trip, saved) in open::<(Trip, SavedAgent)>("commanded") {
        let mut miner = Miner::new(&saved, mine::PIT.initial_state());
        let statuses = [(); 3].map(|()| trip.tick(&mut miner, FRAME));
        assert_eq!(statuses, [Status::Running, Status::Running, Status::Success]);
        assert_eq!((miner.started, miner.agent.searches()), (vec![Action::Walk { to: Place::Market }], 1));
    }
}

#[test]
fn a_running_tree_opens_whole() {
    let (mut replayed, mut log) = (Shift::new(5), Vec::new());
    (0..12).for_each(|_| _ = replayed.tick(&mut log, FRAME));
    for mut tree in open::<Shift>("tree") {
        assert_eq!(tree, replayed);
        log.clear();
        (0..30).for_each(|_| _ = tree.tick(&mut log, FRAME));
        tree.halt(&mut log);
        assert_eq!(log, ["sweep", "cook", "shout", "mend", "cook", "sweep", "rest"]);
    }
}
