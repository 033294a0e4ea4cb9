//! What is searched, and how a plan is checked.

use bitplan::__private::{Game, Progress, Searcher, Settings};
use bitplan_compiler::driver::Driver;
use bitplan_compiler::export::{self, Files};
use bitplan_compiler::model::{Domain, Goal, HookId, Level, ObjectId};
use bitplan_generator::Generator;
use bitplan_tables::replay::{Hooks, Replay};
use bitplan_tables::{Items, OperatorId, Tables};
use std::borrow::Cow;
use std::sync::LazyLock;

pub static SIMPLEFPS: LazyLock<Domain> =
    LazyLock::new(|| bitplan_simplefps::levels::A5_N10.tables().domain());
/// The index of the goal g4 in SimpleFPS.
pub const G4: u32 = 3;
/// The chance that two areas have a door, and the seed, as for the static levels.
pub const CONNECTIVITY: f64 = 0.3;
const SEED: u64 = 1;

/// A SimpleFPS problem in PDDL. Number zero is the static level of that size.
pub fn generate(areas: u32, connectivity: f64, points: u32, number: u32) -> String {
    let generator = Generator::new(areas, connectivity, points, bitplan_generator::Goal::All);
    generator.expect("the size is in range").problem(SEED, number).text
}

/// A level's tables, beside its ungrounded model.
pub struct Compiled {
    pub domain: Domain,
    pub level: Level,
    bytes: Cow<'static, [u8]>,
}

impl Compiled {
    pub fn from_static(tables: Tables<'static>) -> Self {
        let domain = tables.domain();
        let level = tables.level(&domain, &Vec::from_iter(tables.facts().initial_state()));
        Self { domain, level, bytes: tables.bytes().into() }
    }

    pub fn from_problem(domain: Domain, problem: &str) -> Self {
        let mut driver = Driver::default();
        let task = driver.text("problem.pddl", problem).and_then(|source| driver.problem(&domain, source));
        let compiled = task.and_then(|task| Some((driver.compile(&task.domain, task.level)?, task.domain)));
        let (compiled, domain) = compiled.unwrap_or_else(|| panic!("{}", driver.render()));
        Self { domain, level: compiled.level, bytes: compiled.tables.into() }
    }

    pub fn from_pddl(files: &Files) -> Self {
        let mut driver = Driver::default();
        let input = driver.domain_text("domain.pddl", &files.domain);
        Self::from_problem(input.unwrap_or_else(|| panic!("{}", driver.render())).domain, &files.problem)
    }

    /// Levels of 10 areas and 100 points, the largest in the authors' study. The first is the static one.
    pub fn largest(count: u32) -> Vec<Self> {
        let more = (1..count).map(|number| generate(10, CONNECTIVITY, 100, number));
        let first = Self::from_static(bitplan_simplefps::levels::A10_N100.tables());
        [first].into_iter().chain(more.map(|text| Self::from_problem(SIMPLEFPS.clone(), &text))).collect()
    }

    pub fn tables(&self) -> Tables<'_> {
        Tables::new(&self.bytes)
    }

    /// The goal with this index, from the level's start. The level's own goal follows the domain's.
    pub fn case(&self, goal: u32) -> Case<'_> {
        Case { compiled: self, state: self.tables().facts().initial_state().collect(), goal }
    }
}

/// A start and a goal.
#[derive(Clone)]
pub struct Case<'a> {
    pub compiled: &'a Compiled,
    pub state: Vec<u64>,
    pub goal: u32,
}

impl Case<'_> {
    pub fn start(&self, searcher: &mut Searcher, settings: Settings) {
        let goals = self.compiled.tables().goals();
        searcher.start(&self.state, settings).declare(&goals, goals.rows.find(self.goal, &[]).next());
    }

    /// What `Planner::plan` does.
    pub fn search(&self, searcher: &mut Searcher, settings: Settings) -> Progress {
        self.start(searcher, settings);
        searcher.run(self.compiled.tables(), &mut Terrain, u64::MAX)
    }

    fn declaration(&self) -> &Goal {
        let Compiled { domain, level, .. } = self.compiled;
        domain.goals.iter().chain(&level.goal).nth(self.goal as usize).expect("the goal is declared")
    }

    /// The level's start and this goal, for other planners.
    pub fn export(&self) -> Files {
        let Compiled { domain, level, .. } = self.compiled;
        export::pddl(domain, level, self.declaration(), &[]).expect("PDDL can express the domain")
    }

    pub fn validate_operators(&self, operators: &[OperatorId]) -> u64 {
        let rows = self.compiled.tables().operators().rows;
        let actions = operators.iter().map(|operator| rows.get(operator.0));
        self.validate(actions.map(|(verb, objects)| (verb as usize, objects.map(ObjectId).collect())))
    }

    /// Replays a plan on the ungrounded model and returns its cost. Panics unless it reaches the goal.
    pub fn validate(&self, actions: impl Iterator<Item = (usize, Vec<ObjectId>)>) -> u64 {
        let (Compiled { domain, level, .. }, tables) = (self.compiled, self.compiled.tables());
        let moved = tables.facts().initial_state().ne(self.state.iter().copied());
        let moved = moved.then(|| tables.level(domain, &self.state));
        let replay = Replay::new(domain, moved.as_ref().unwrap_or(level));
        let (mut world, mut cost) = (replay.start(), 0);
        for (verb, arguments) in actions {
            let step = replay.apply(&world, &domain.verbs[verb], &arguments, &mut Terrain);
            let step =
                step.unwrap_or_else(|refusal| panic!("a plan for {} is invalid: {refusal:?}", level.name));
            (world, cost) = (step.world, cost + u64::from(step.cost));
        }
        let met = replay.holds(&world, self.declaration(), &[], &mut Terrain);
        assert!(met, "a plan for {} misses its goal", level.name);
        cost
    }
}

/// Answers cost hooks with a hash of their arguments, from 1 to 9.
pub struct Terrain;

fn effort(hook: u32, arguments: impl Iterator<Item = u32>) -> u32 {
    let hash = arguments.fold(hook, |hash, object| (hash.rotate_left(13) ^ object).wrapping_mul(0x9E37_79B9));
    1 + (hash >> 16) % 9
}

impl Game for Terrain {
    fn condition(&mut self, _: u32, _: Items<'_>) -> bool {
        true
    }

    fn cost(&mut self, hook: u32, arguments: Items<'_>) -> u32 {
        effort(hook, arguments)
    }

    fn utility(&mut self, _: u32, _: Items<'_>) -> f32 {
        0.0
    }
}

impl Hooks for Terrain {
    fn condition(&mut self, _: HookId, _: &[ObjectId]) -> bool {
        true
    }

    fn cost(&mut self, hook: HookId, arguments: &[ObjectId]) -> u32 {
        effort(hook.0, arguments.iter().map(|object| object.0))
    }

    fn utility(&mut self, _: HookId, _: &[ObjectId]) -> f32 {
        0.0
    }
}
