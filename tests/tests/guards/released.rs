//! A whole game that release 0.1.0 saved. Never rewrite the files in `saves/crowd/`, nor the trees below.
//!
//! The domain below has `claims:` and `#[claims]` where that game gave its `Claims` these rules:
//!
//! | Rule | Claims |
//! |---|---|
//! | `with::<Bale>(Verb::Lift)` | A place at the bale |
//! | `with_amount::<Stack>(Verb::Take, planks)` | The planks that are taken |
//! | `with_fact(post())` | A place at the tower that `post` holds |
//!
//! The level `wharf` was made in play with the bales `wool`, `flax` and `silk`, of which `flax` was removed. It starts with
//! `planks(Oak) = 5`. Frames took 100 ms. In the saved world `planks(Oak)` is 4, `high_tide` holds, and `wool` is stowed.
//!
//! | Character | Its own facts | Was doing |
//! |---|---|---|
//! | `porter` | `at = Quay` | It has the job `haul(silk)`, and is in `lift(silk)` with a place at `silk`. `walk(Shed)` and `stow(silk)` are left. `sail` is `Impossible`. |
//! | `joiner` | `at = Shed` | Its only goal is `build`. It is in `take(Oak)`, and claims 2 of `planks(Oak)`. `saw` is left. |
//! | `lookout` | `at = Quay`, `post = North` | See below. |
//! | `cook` | `at = Galley`, `chopped` | Its only goal is `supper`. It is in `stir`, within `simmer: slowly`, within `cook: stew`. `taste` and `serve` are left. |
//!
//! The lookout's goals are `sail`, which is put aside as `Impossible`, and `warn`. Its `ring` has failed, and is banned for 7.8 s
//! more. It is in `shout`, the last step. It holds `North` through `post`, and `Skiff` through `Claims::claim`. Its rules are: a
//! margin of 0.5, a ban time of 8 s, a retry delay of 3 s, no `Lift`, and `Shout` is uninterruptible.
//!
//! `trace.txt` records those four characters for the 8 frames before the save, and both trees as `sentry`.

use bitplan::save::{SavedAgent, SavedLevel, SavedState, SavedTree};
use bitplan::{Agent, Crowd, Setback, State, Status};
use port::{Bale, Place, Stack, Tower};
use serde::de::DeserializeOwned;
use std::time::Duration;

#[path = "../../../macros/cli/src/view/trace.rs"]
mod trace;

const FRAME: Duration = Duration::from_millis(100);

bitplan::domain! {
    mod port;
    type Place = [Quay, Shed, Galley];
    type Stack = [Oak];
    type Tower = [North, South];
    type Boat = [Skiff];
    type Bale;

    shared planks(Stack): 0..=9;
    shared stowed(Bale);
    shared high_tide;
    sensed at: Place;
    sensed load: Option<Bale>;
    #[claims] sensed post: Option<Tower>;
    sensed has_oars;
    var has_planks;
    var built;
    var warned;
    var afloat;
    var chopped;
    var served;

    verb walk(to: Place) { pre: at != to; effect: at = to; }
    verb lift(bale: Bale) { claims: bale; pre: at == Quay, load == None, !stowed(bale); effect: load = Some(bale); }
    verb stow(bale: Bale) { pre: at == Shed, load == Some(bale); effect: load = None, stowed(bale); }
    verb take(stack: Stack) { claims: planks(stack); pre: at == Shed; effect: planks(stack) -= 2, has_planks; }
    verb saw { pre: has_planks; effect: !has_planks, built; }
    verb ring { pre: post != None; effect: warned; }
    verb shout { pre: post != None; effect: warned; cost: 4; }
    verb row(boat: Boat) { claims: boat; pre: has_oars, high_tide; effect: afloat; }
    verb chop { effect: chopped; }
    verb stir { pre: chopped; }
    verb taste {}
    verb serve { pre: at == Galley; effect: served; }

    task simmer { method slowly { do: stir, taste; } }
    task cook {
        method done { pre: served; }
        method stew { do: chop, simmer, serve; }
    }

    job haul(bale: Bale) { want: stowed(bale); utility: 3; }
    goal build { want: built; }
    goal sail { want: afloat; utility: 9; }
    goal warn { want: warned; utility: 2; }
    goal supper { do: cook; }
}

/// What the trees act on.
#[derive(Default)]
struct Sentry {
    sees_smoke: bool,
    log: Vec<&'static str>,
}

impl Sentry {
    fn fail(&mut self, what: &'static str) -> Status {
        self.log.push(what);
        Status::Failure
    }
}

// Each had 8 ticks, with `sees_smoke` all the time. Its first child failed in the first, and 0.7 s of the wait have passed.
bitplan::behavior! {
    tree Ranked(sentry: &mut Sentry) {
        priority {
            guard(sentry.sees_smoke) { act(sentry.fail("bell")); }
            sequence { wait(Duration::from_millis(1500)); act(sentry.log.push("round")); }
        }
    }

    tree Reactive(sentry: &mut Sentry) {
        reactive_selector {
            guard(sentry.sees_smoke) { act(sentry.fail("bell")); }
            sequence { wait(Duration::from_millis(1500)); act(sentry.log.push("round")); }
        }
    }
}

fn read(file: &str) -> Vec<u8> {
    std::fs::read(format!("tests/guards/saves/crowd/{file}")).unwrap()
}

fn open<T: DeserializeOwned>(name: &str) -> [T; 2] {
    let json = serde_json::from_slice(&read(&format!("{name}.json"))).unwrap();
    [json, postcard::from_bytes(&read(&format!("{name}.postcard"))).unwrap()]
}

fn level_of(saved: &SavedLevel) -> port::Level {
    let restored = port::LevelBuilder::restore(saved);
    assert_eq!(restored.lost, []);
    restored.value.build().unwrap()
}

#[test]
fn a_level_made_in_play_opens_whole() {
    for saved in open::<SavedLevel>("level") {
        let level = level_of(&saved);
        let bales: Vec<_> = level.objects::<Bale>().map(bitplan::Id::from).collect();
        assert_eq!(Vec::from_iter(bales.iter().map(|id| level.name_of(*id).unwrap())), ["wool", "silk"]);
        assert_eq!(Vec::from_iter(bales.iter().map(|id| id.index())), [7, 9]);
        assert_eq!(level.initial_state().get(port::planks(Stack::Oak)), 5);
        assert_eq!(level.save(), saved);
    }
}

/// Such a goal is saved as bytes of the model, beside a hash of the domain's.
#[test]
fn a_level_keeps_the_goal_of_its_pddl_problem() {
    let saved: SavedLevel = postcard::from_bytes(&read("problem.postcard")).unwrap();
    let restored = bitplan_simplefps::LevelBuilder::restore(&saved);
    assert_eq!(restored.lost, []);
    let level = restored.value.build().unwrap();
    let mut planner = bitplan::Planner::new();
    assert!(!planner.plan(&level.initial_state(), level.goal().unwrap(), &mut ()).unwrap().is_empty());
}

#[test]
fn the_world_and_each_characters_state_open_whole() {
    let level = level_of(&open::<SavedLevel>("level")[0]);
    let changed = |change: &dyn Fn(&mut port::State) -> Result<(), bitplan::Error>| {
        let mut state = level.initial_state();
        change(&mut state).unwrap();
        state
    };
    let world = changed(&|state| {
        state.set(port::planks(Stack::Oak), 4)?;
        state.set(port::stowed(level.object::<Bale>("wool").unwrap()), true)?;
        state.set(port::high_tide(), true)
    });
    let cook = changed(&|state| {
        state.set(port::at(), Place::Galley)?;
        state.set(port::chopped(), true)
    });
    let expected = [
        ("world", world),
        ("porter.state", level.initial_state()),
        ("joiner.state", changed(&|state| state.set(port::at(), Place::Shed))),
        ("lookout.state", changed(&|state| state.set(port::post(), Some(Tower::North)))),
        ("cook.state", cook),
    ];
    for (name, state) in expected {
        for saved in open::<SavedState>(name) {
            let restored = State::restore(&saved, &level);
            assert_eq!(restored.lost, [], "{name}");
            assert_eq!(restored.value, state, "{name}");
        }
    }
}

#[test]
fn priority_goes_on_past_its_failed_child() {
    for saved in open::<SavedTree>("priority") {
        let restored = saved.restore::<Ranked>(0);
        assert_eq!(restored.lost, []);
        let mut tree = restored.value;
        let mut sentry = Sentry { sees_smoke: true, ..Sentry::default() };
        let ticks = (1..20).find(|_| tree.tick(&mut sentry, FRAME) == Status::Success);
        assert_eq!(ticks, Some(8));
        assert_eq!(sentry.log, ["round"]);
    }
}

#[test]
fn reactive_selector_goes_on_with_the_rest_of_its_failed_child() {
    for saved in open::<SavedTree>("reactive") {
        let restored = saved.restore::<Reactive>(0);
        assert_eq!(restored.lost, []);
        let mut tree = restored.value;
        let mut sentry = Sentry { sees_smoke: true, ..Sentry::default() };
        let rings = [(); 4].map(|()| {
            assert_eq!(tree.tick(&mut sentry, FRAME), Status::Running);
            sentry.log.len()
        });
        assert_eq!(rings, [0, 0, 1, 1]);
    }
}

#[test]
fn a_trace_opens_whole() {
    let text = String::from_utf8(read("trace.txt")).unwrap();
    let page = match trace::read(&text) {
        Ok(trace) => trace.into_json("port"),
        Err(fault) => panic!("line {}: {}; {}", fault.line, fault.cause, fault.fix),
    };
    let text_of =
        |number: &serde_json::Value| page["texts"][number.as_u64().unwrap() as usize].as_str().unwrap();
    let last_actions = page["tracks"].as_array().unwrap().iter().filter_map(|track| {
        let entry = track["channels"]["action"].as_array()?.last()?;
        Some((text_of(&track["name"]), text_of(&entry[1])))
    });
    let expected =
        [("porter", "lift(silk)"), ("joiner", "take(Oak)"), ("lookout", "shout"), ("cook", "stir")];
    assert_eq!(Vec::from_iter(last_actions), expected);
    assert_eq!(page["frames"].as_array().unwrap().len(), 8);
}

#[test]
fn the_characters_open_whole_in_a_crowd() {
    let level = level_of(&open::<SavedLevel>("level")[0]);
    for format in 0..2 {
        let state = |name: &str| State::restore(&open::<SavedState>(name)[format], &level).value;
        let mut crowd = Crowd::from_state(&state("world"));
        let ids @ [porter, joiner, lookout, cook] = ["porter", "joiner", "lookout", "cook"].map(|name| {
            let agent = Agent::restore(&open::<SavedAgent>(&format!("{name}.agent"))[format], &level);
            assert_eq!(agent.lost, []);
            crowd.spawn_with(agent.value, &state(&format!("{name}.state")))
        });
        let doing = |crowd: &Crowd<_>, id| crowd.run(id).map(|run| level.display(run.action).to_string());
        assert_eq!(ids.map(|id| doing(&crowd, id).unwrap()), ["lift(silk)", "take(Oak)", "shout", "stir"]);
        assert!(crowd.holders(level.object::<Bale>("silk").unwrap()).eq([porter]));
        assert!(crowd.holders(Tower::North).eq([lookout]));
        assert!(!crowd.claim(port::Boat::Skiff), "the game has the skiff already");
        let watcher = crowd.agent(lookout);
        assert!(watcher.bans().eq([(port::Action::Ring, Duration::from_millis(7800))]));
        assert!(
            watcher
                .setbacks()
                .map(|(goal, why)| (goal.declared(), why))
                .eq([(Some(port::Goal::Sail), Setback::Impossible)])
        );
        assert_eq!(
            (watcher.margin(), watcher.ban_time().as_secs(), watcher.retry_delay().as_secs()),
            (0.5, 8, 3)
        );

        // The porter has the one job, and the joiner two of the four planks.
        let rival =
            crowd.spawn(Agent::new().with_goals([port::Goal::Haul { bale: level.object("silk").unwrap() }]));
        let carpenters = [(); 2].map(|()| crowd.spawn(Agent::new().with_goals([port::Goal::Build])));
        assert_eq!(crowd.tick(FRAME, |_| ()).len(), 1);
        assert_eq!(doing(&crowd, rival), None);
        assert_eq!(carpenters.map(|id| doing(&crowd, id)), [Some("walk(Shed)".into()), None]);

        let mut rest = [const { Vec::new() }; 4];
        for _ in 0..3 {
            for run in ids.map(|id| crowd.run(id)).into_iter().flatten() {
                crowd.apply(run, &mut ()).unwrap();
            }
            crowd.tick(FRAME, |_| ());
            [porter, joiner, lookout, cook]
                .into_iter()
                .zip(&mut rest)
                .for_each(|(id, rest)| rest.extend(doing(&crowd, id)));
        }
        // The porter weighs all goals. Once he is free he stands at the stack, and takes the carpenter's planks over.
        assert_eq!(
            rest.map(|actions| actions.join(", ")),
            ["walk(Shed), stow(silk), take(Oak)", "saw", "", "taste, serve"]
        );
    }
}
