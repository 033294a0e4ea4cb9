//! The reasons in a trace, against what the game itself says in each frame.

#[path = "../../../macros/cli/src/view/trace.rs"]
mod reader;

use bitplan::{Activity, Agent, AgentId, Crowd, Planner, Recorder, Setback, Status};
use inn::{Action, Bed, Crate, Domain, Goal, Post, Room, Verb};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(20);

bitplan::domain! {
    mod inn;
    type Room = [Hall, Loft, Cellar];
    type Bed = [Upper, Lower];
    type Post = [Door];
    type Crate = [Salt, Flour, Oil];
    shared locked(Room);
    shared apples: 0..=9;
    shared logs: 0..=9;
    shared stored(Crate);
    sensed at: Room;
    sensed hunger: 0..=100;
    sensed tired;
    sensed on_duty;
    sensed thirsty;
    sensed happy_hour;
    #[claims] sensed post: Option<Post>;

    verb walk(to: Room) { pre: at != to, !locked(to); effect: at = to; }
    verb sleep(bed: Bed) { pre: at == Loft; claims: bed; effect: !tired; cost: 9; }
    verb eat { claims: apples; effect: apples -= 1, hunger = 0; }
    verb drink { pre: at == Cellar; effect: !thirsty; }
    verb chop { claims: logs; effect: logs += 1; }
    verb stand(spot: Post) { pre: at == Hall; claims: spot; effect: post = Some(spot); }
    verb stow(load: Crate) { pre: at == Cellar; effect: stored(load); }

    goal guard { when: on_duty; keep: at == Hall, post != None; utility: 90; }
    goal dine { when: hunger >= 50; want: hunger == 0; utility: hunger; }
    goal rest { want: !tired; utility: 20; }
    goal carouse { while: happy_hour; want: !thirsty; utility: 10; }
    goal stoke { want: logs >= 1; utility: 8; }
    job haul(load: Crate) { want: stored(load); utility: 5; }
}

/// A trace as the page gets it.
struct Trace(serde_json::Value);

impl Trace {
    fn new(recorder: &Recorder) -> Self {
        match reader::read(&recorder.to_string()) {
            Ok(trace) => Self(trace.into_json("inn")),
            Err(fault) => panic!("line {}: {}; {}", fault.line, fault.cause, fault.fix),
        }
    }

    fn text(&self, number: &serde_json::Value) -> &str {
        self.0["texts"][number.as_u64().unwrap() as usize].as_str().unwrap()
    }

    /// Each entry of a channel, with its frame.
    fn entries(&self, name: &str, channel: &str) -> &[serde_json::Value] {
        let mut tracks = self.0["tracks"].as_array().unwrap().iter();
        let track = tracks.find(|track| self.text(&track["name"]) == name).unwrap();
        track["channels"][channel].as_array().map_or(&[], |entries| entries)
    }

    fn words(&self, entry: &serde_json::Value) -> Vec<&str> {
        entry.as_array().unwrap()[1..].iter().map(|text| self.text(text)).collect()
    }

    fn at(&self, name: &str, channel: &str, frame: usize) -> Vec<&str> {
        let entries = self.entries(name, channel);
        let count = entries.partition_point(|entry| entry[0].as_u64().unwrap() <= frame as u64);
        entries[..count].last().map_or(Vec::new(), |entry| self.words(entry))
    }

    fn work(&self, name: &str, frame: usize) -> f64 {
        self.at(name, "work", frame).first().map_or(0.0, |units| units.parse().unwrap())
    }
}

fn name(id: AgentId) -> String {
    format!("Guest {}", id.index())
}

/// What the game says of one guest in one frame.
struct Truth {
    state: inn::State,
    activity: Activity,
    goal: Option<Goal>,
    next_step: Option<Action>,
    /// By goal, each setback and the words of `why_no_plan`.
    setbacks: BTreeMap<String, (Setback, Option<String>)>,
}

/// The same of the whole inn.
struct Moment {
    guests: BTreeMap<String, Truth>,
    /// By object. The game's name is empty.
    holders: BTreeMap<&'static str, Vec<String>>,
    /// Those whose plans take an apple.
    eaters: Vec<String>,
    work: u64,
}

impl Moment {
    fn new(crowd: &Crowd<Domain>, game_has_lower: bool) -> Self {
        let truth = |id: AgentId| {
            let agent = crowd.agent(id);
            let setbacks = agent.setbacks().map(|(goal, setback)| {
                let why =
                    crowd.why_no_plan(id, goal, &mut ()).map(|why| why.display(crowd.level()).to_string());
                (goal.display(crowd.level()).to_string(), (setback, why))
            });
            Truth {
                state: crowd.state(id),
                activity: agent.activity(),
                goal: agent.goal().and_then(|goal| goal.declared()),
                next_step: agent.upcoming().next(),
                setbacks: setbacks.collect(),
            }
        };
        let lower = crowd.holders(Bed::Lower).map(name).chain(game_has_lower.then(String::new));
        let eats = |id: &AgentId| {
            let agent = crowd.agent(*id);
            agent.action().into_iter().chain(agent.upcoming()).any(|step| step == Action::Eat)
        };
        Self {
            guests: crowd.ids().map(|id| (name(id), truth(id))).collect(),
            holders: BTreeMap::from([
                ("Upper", crowd.holders(Bed::Upper).map(name).collect()),
                ("Lower", lower.collect()),
                ("Door", crowd.holders(Post::Door).map(name).collect()),
            ]),
            eaters: crowd.ids().filter(eats).map(name).collect(),
            work: crowd.work(),
        }
    }
}

/// Six restless guests, on a budget that keeps their thoughts waiting. Two may not stow.
fn play(seed: u64, frames: usize) -> (Trace, Vec<Moment>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut crowd = Crowd::new(&inn::DEFAULT).with_budget(2);
    let ids = [(); 6].map(|()| crowd.spawn(Agent::new()));
    for id in &ids[..2] {
        crowd.agent_mut(*id).set_allowed(Verb::Stow, false);
    }
    let mut recorder = Recorder::new(8 << 20);
    let mut moments = Vec::new();
    let mut game_has_lower = false;
    for _ in 0..frames {
        let id = ids[random.usize(..ids.len())];
        match random.u8(..60) {
            0..4 => crowd.set(id, inn::hunger(), random.i32(0..=100)).unwrap(),
            4..8 => crowd.set(id, inn::tired(), true).unwrap(),
            8 => crowd.set(id, inn::on_duty(), true).unwrap(),
            9..12 => {
                crowd.set(id, inn::on_duty(), false).unwrap();
                crowd.set(id, inn::post(), None).unwrap();
            }
            12 | 13 => crowd.set(id, inn::happy_hour(), random.bool()).unwrap(),
            14 | 15 => crowd.set(id, inn::thirsty(), true).unwrap(),
            16 | 17 => crowd.set_shared(inn::apples(), random.i32(0..=2)).unwrap(),
            18 => crowd
                .set_shared(inn::locked([Room::Loft, Room::Cellar][random.usize(..2)]), random.u8(..3) == 0)
                .unwrap(),
            19 => crowd
                .set_shared(inn::stored([Crate::Salt, Crate::Flour, Crate::Oil][random.usize(..3)]), false)
                .unwrap(),
            20 => crowd.set_shared(inn::logs(), 0).unwrap(),
            21 if game_has_lower => game_has_lower = !crowd.release(Bed::Lower),
            21 => game_has_lower = crowd.claim(Bed::Lower),
            22..32 if crowd.get(id, inn::hunger()) >= 50 => {
                crowd.set(id, inn::hunger(), random.i32(50..=100)).unwrap()
            }
            _ => {}
        }
        crowd.tick(FRAME, |_| ());
        recorder.crowd(&mut crowd, FRAME, name, |_| ());
        moments.push(Moment::new(&crowd, game_has_lower));
        for run in Vec::from_iter(ids.into_iter().filter_map(|id| crowd.run(id))) {
            match random.u16(..600) {
                0 => crowd.report(run, Status::Failure),
                1..50 => _ = crowd.apply(run, &mut ()),
                _ => {}
            }
        }
    }
    (Trace::new(&recorder), moments)
}

/// Checks one guest in one frame, and notes the kinds of reason that it has come across.
struct Audit<'a> {
    trace: &'a Trace,
    moments: &'a [Moment],
    frame: usize,
    name: &'a str,
    seen: &'a mut BTreeSet<String>,
    /// For a failure's message.
    place: String,
}

impl<'a> Audit<'a> {
    fn at(&self, channel: &str) -> Vec<&'a str> {
        self.trace.at(self.name, channel, self.frame)
    }

    fn truth(&self) -> &'a Truth {
        &self.moments[self.frame].guests[self.name]
    }

    fn verdicts(&mut self) {
        let Truth { state, goal: current, setbacks, .. } = self.truth();
        for &[goal, verdict] in self.at("weights").as_chunks().0 {
            let hunger = state.get(inn::hunger());
            let (lasts, is_met, is_triggered) = match goal {
                "guard" => (true, false, state.get(inn::on_duty())),
                "dine" => (true, hunger == 0, hunger >= 50 || *current == Some(Goal::Dine)),
                "rest" => (true, !state.get(inn::tired()), true),
                "carouse" => (state.get(inn::happy_hour()), !state.get(inn::thirsty()), true),
                "stoke" => (true, state.get(inn::logs()) >= 1, true),
                _ => continue,
            };
            let place = format!("{}: {goal}: {verdict}", self.place);
            assert_eq!(verdict.starts_with("its `while:` is false"), !lasts, "{place}");
            assert_eq!(verdict == "met", lasts && is_met, "{place}");
            assert_eq!(verdict == "its `when:` is false", lasts && !is_met && !is_triggered, "{place}");
            let is_kept = goal == "guard"
                && is_triggered
                && state.get(inn::at()) == Room::Hall
                && state.get(inn::post()).is_some();
            assert_eq!(verdict.contains("and kept") || verdict.contains("`keep:` holds"), is_kept, "{place}");
            if verdict.contains("no plan exists") {
                assert!(setbacks.get(goal).is_some_and(|(_, why)| why.is_some()), "{place}");
            }
            let utility = verdict.split([',', ' ']).next().unwrap().parse::<i32>();
            if let Some(utility) = utility.ok().filter(|_| goal == "dine") {
                assert_eq!(verdict.contains('('), utility != hunger, "{place}");
            }
            self.seen.insert(verdict.trim_start_matches(|digit: char| digit.is_ascii_digit()).into());
        }
    }

    fn setbacks(&mut self) {
        let (words, ages) = (self.at("setbacks"), self.at("explained"));
        let listed: BTreeSet<&str> = words.iter().step_by(2).copied().collect();
        assert!(listed.iter().eq(self.truth().setbacks.keys()), "{}: {listed:?}", self.place);
        for (goal, (setback, why)) in &self.truth().setbacks {
            let own = words.as_chunks::<2>().0.iter().filter(|[other, _]| other == goal);
            let lines: Vec<&str> = own.map(|[_, line]| *line).collect();
            let place = format!("{}: {goal}: {lines:?}, but the game says {why:?}", self.place);
            if lines[0] != "it had no plan, and has yet to search again" {
                assert_eq!(lines[0], setback.to_string(), "{place}");
                assert!(why.is_some(), "{place}");
            }
            self.seen.insert(lines[0].into());
            let Some(&[_, found, standing]) =
                ages.as_chunks::<3>().0.iter().find(|[other, ..]| other == goal)
            else {
                assert_eq!(lines.len(), 1, "{place}");
                continue;
            };
            let then = &self.moments[found.parse::<usize>().unwrap()].guests[self.name].setbacks[goal].1;
            assert_eq!(
                lines[1..].join("\n"),
                then.as_deref().unwrap_or("there is a plan that it may use"),
                "{place}"
            );
            if standing == "current" && *setback == Setback::Impossible {
                assert_eq!(then, why, "{place}");
            }
            self.seen.insert(standing.into());
        }
    }

    fn claim(&mut self, start: &str, holder: &str) {
        let Moment { holders, eaters, .. } = &self.moments[self.frame];
        let is_true = match start.strip_suffix(" is held by") {
            Some(object) => holders[object].iter().any(|other| other == holder),
            None => start == "a change to apples is claimed by" && eaters.iter().any(|other| other == holder),
        };
        assert!(is_true, "{}: {start} {holder}", self.place);
        assert_ne!(holder, self.name, "{}", self.place);
        self.seen.insert(if holder.is_empty() { "the game".into() } else { start.into() });
    }

    fn holders(&mut self) {
        let words = self.at("holders");
        for &[_, start, holder] in words.as_chunks().0 {
            self.claim(start, holder);
        }
        if let (Activity::Waiting, Some(Action::Sleep { bed })) =
            (self.truth().activity, self.truth().next_step)
        {
            let holders = &self.moments[self.frame].holders[&*format!("{bed:?}")];
            // The holder may have left later in the tick.
            if holders.iter().all(|holder| holder != self.name) {
                assert_eq!(words[..3], ["", &format!("{bed:?} is held by"), &holders[0]], "{}", self.place);
                self.seen.insert("waits".into());
            }
        }
        let frame = self.frame;
        for entry in self.trace.entries(self.name, "event").iter().filter(|entry| entry[0] == frame) {
            let words = self.trace.words(entry);
            for &[start, holder] in words[2..].as_chunks().0 {
                self.claim(start, holder);
                self.seen.insert(format!("{}, and who", words[1]));
            }
        }
    }

    fn jobs(&mut self) {
        let Truth { state, activity, setbacks, .. } = self.truth();
        let words = self.at("jobs");
        assert_eq!(!words.is_empty(), matches!(activity, Activity::Idle | Activity::Stuck), "{}", self.place);
        if words.is_empty() {
            return;
        }
        let counts: BTreeMap<&str, usize> =
            words.as_chunks().0.iter().map(|[kind, count]| (*kind, count.parse().unwrap())).collect();
        let (mut taken, mut beyond, mut pending) = (0, 0, 0);
        for load in
            [Crate::Salt, Crate::Flour, Crate::Oil].into_iter().filter(|load| !state.get(inn::stored(*load)))
        {
            pending += 1;
            if self.moments[self.frame].guests.values().any(|other| other.goal == Some(Goal::Haul { load })) {
                taken += 1;
            } else if setbacks.contains_key(&format!("haul({load:?})")) {
                beyond += 1;
            }
        }
        let count = |kind| counts.get(kind).copied().unwrap_or(0);
        let place = format!("{}: {counts:?}", self.place);
        assert_eq!(counts.values().sum::<usize>(), pending, "{place}");
        assert_eq!(counts.contains_key("absent"), pending == 0, "{place}");
        // A job that has just been awarded is taken, though it is not yet anybody's goal.
        assert!(count("taken") >= taken, "{place}");
        assert!(
            (beyond.max(count("taken") - taken) - (count("taken") - taken)..=beyond)
                .contains(&(count("beyond") + count("blocked"))),
            "{place}"
        );
        assert_eq!(count("declined") + count("unsuited"), 0, "{place}");
        self.seen.extend(counts.keys().map(|kind| kind.to_string()));
    }
}

#[test]
fn every_reason_in_a_trace_is_what_the_game_says() {
    let kinds = [
        " (by older facts)",
        ", and kept",
        ", but it needs what another has claimed",
        ", but no plan exists",
        "counts by now; yet to be weighed",
        "it had no plan, and has yet to search again",
        "current",
        "outdated",
        "Upper is held by",
        "a change to apples is claimed by",
        "the game",
        "waits",
        "absent",
        "taken",
        "beyond",
    ];
    let mut seen = BTreeSet::new();
    for seed in 0..10 {
        // Further plays are only there to bring up the rare kinds.
        if seed >= 3 && kinds.iter().all(|kind| seen.contains(*kind)) {
            break;
        }
        let (trace, moments) = &play(seed, 600);
        for (frame, moment) in moments.iter().enumerate() {
            for name in moment.guests.keys() {
                let place = format!("seed {seed}, frame {frame}, {name}");
                let mut audit = Audit { trace, moments, frame, name, seen: &mut seen, place };
                audit.verdicts();
                audit.setbacks();
                audit.holders();
                audit.jobs();
            }
            let spent: f64 = moment.guests.keys().map(|name| trace.work(name, frame)).sum();
            // The frame's work is rounded up to a unit, and each of six shares to a tenth.
            assert!((-0.31..1.31).contains(&(moment.work as f64 - spent)), "seed {seed}, frame {frame}");
        }
    }
    for kind in kinds {
        assert!(seen.contains(kind), "the play has had no {kind:?}, but only {seen:#?}");
    }
}

#[test]
fn a_recording_that_begins_late_knows_the_goals_and_leaves_the_play_alone() {
    let play = |mut recorder: Option<&mut Recorder>| {
        let mut crowd = Crowd::new(&inn::DEFAULT).with_budget(3);
        for _ in 0..6 {
            let id = crowd.spawn(Agent::new());
            crowd.set(id, inn::tired(), true).unwrap();
        }
        let frames = (0..40).map(|frame| {
            let orders = format!("{:?}", crowd.tick(FRAME, |_| ()));
            if let Some(recorder) = recorder.as_mut().filter(|_| frame >= 20) {
                recorder.crowd(&mut crowd, FRAME, name, |_| ());
            }
            (orders, crowd.work())
        });
        Vec::from_iter(frames)
    };
    let mut recorder = Recorder::new(1 << 20);
    assert_eq!(play(Some(&mut recorder)), play(None));
    assert_eq!(Trace::new(&recorder).at("Guest 0", "weights", 0)[..4], ["rest", "20", "stoke", "8"]);
}

#[test]
fn a_lone_agent_is_given_its_own_work() {
    let mut planner = Planner::new();
    let mut recorder = Recorder::new(1 << 20);
    let mut guests = [(); 2].map(|()| (Agent::new().with_event_log(16), inn::DEFAULT.initial_state()));
    for frame in 0..6 {
        guests[1].1.set(inn::tired(), frame >= 3).unwrap();
        for ((agent, state), name) in guests.iter_mut().zip(["Ann", "Bob"]) {
            state.set(inn::locked(Room::Cellar), true).unwrap();
            state.set(inn::logs(), 1).unwrap();
            _ = agent.tick(state, &mut planner, &mut (), FRAME);
            recorder.agent(name, agent, state, &mut ());
        }
        recorder.end_frame(FRAME, [&planner]);
    }
    let trace = Trace::new(&recorder);
    let has_worked = |name| Vec::from_iter((0..6).map(|frame| trace.work(name, frame) > 0.0));
    assert_eq!(has_worked("Ann"), [true, false, false, false, false, false]);
    assert_eq!(has_worked("Bob"), [true, false, false, true, false, false]);
    let spent = trace.0["frames"][3][2].as_f64().unwrap();
    assert!((trace.work("Bob", 3) - spent).abs() <= 1.0);
}
