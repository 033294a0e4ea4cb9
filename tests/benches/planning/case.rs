//! What is searched, and how a plan is checked.

use bitplan::__private::{Game, Progress, Searcher, Settings};
use bitplan_compiler::export::{self, Files};
use bitplan_compiler::model::{Domain, Goal, HookId, Number, ObjectId};
use bitplan_generator::Generator;
use bitplan_tables::replay::{Hooks, Replay};
use bitplan_tables::{Items, OperatorId};
use bitplan_tests::problem::Problem;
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

/// Levels of 10 areas and 100 points, the largest in the authors' study. The first is the static one.
pub fn largest(count: u32) -> Vec<Problem> {
    (0..count)
        .map(|number| Problem::for_domain(SIMPLEFPS.clone(), &generate(10, CONNECTIVITY, 100, number)))
        .collect()
}

pub fn read(files: &Files) -> Problem {
    Problem::read(&files.domain, &files.problem).unwrap_or_else(|messages| panic!("{messages}"))
}

/// Any start and any goal of a level, with hooks that [`Terrain`] answers.
#[derive(Clone)]
pub struct Case<'a> {
    pub compiled: &'a Problem,
    pub state: Vec<u64>,
    pub goal: u32,
    /// The most work for one search.
    pub budget: u64,
}

impl<'a> Case<'a> {
    /// The domain's goal with this index, from the level's start.
    pub fn new(compiled: &'a Problem, goal: u32) -> Self {
        Self { compiled, state: compiled.state.clone(), goal, budget: u64::MAX }
    }

    /// The goal of the level's problem file.
    pub fn own_goal(compiled: &'a Problem) -> Self {
        Self::new(compiled, compiled.domain.goals.len() as u32)
    }

    pub fn start(&self, searcher: &mut Searcher, settings: Settings) {
        let goals = self.compiled.tables().goals();
        let settings = Settings { strategy: self.compiled.strategy, ..settings };
        searcher.start(&self.state, settings).declare(&goals, goals.rows.find(self.goal, &[]).next());
    }

    /// What `Planner::plan` does.
    pub fn search(&self, searcher: &mut Searcher, settings: Settings) -> Progress {
        self.start(searcher, settings);
        searcher.run(self.compiled.tables(), &mut Terrain, self.budget)
    }

    fn declaration(&self) -> &Goal {
        let Problem { domain, level, .. } = self.compiled;
        domain.goals.iter().chain(&level.goal).nth(self.goal as usize).expect("the goal is declared")
    }

    /// The level's start and this goal, for other planners.
    pub fn export(&self) -> Files {
        let Problem { domain, level, .. } = self.compiled;
        let files = export::pddl(domain, level, self.declaration(), &[], export::Numbers::Tables);
        let files = files.expect("PDDL can express the domain");
        let unit_costs = domain.verbs.iter().all(|verb| matches!(verb.cost, Number::Integer(1)));
        if unit_costs { without_costs(files) } else { files }
    }

    pub fn validate_operators(&self, operators: &[OperatorId]) -> u64 {
        let rows = self.compiled.tables().operators().rows;
        let actions = operators.iter().map(|operator| rows.get(operator.0));
        self.validate(actions.map(|(verb, objects)| (verb as usize, objects.map(ObjectId).collect())))
    }

    /// Replays a plan on the ungrounded model and returns its cost. Panics unless it reaches the goal.
    pub fn validate(&self, actions: impl Iterator<Item = (usize, Vec<ObjectId>)>) -> u64 {
        let (Problem { domain, level, .. }, tables) = (self.compiled, self.compiled.tables());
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

/// Where each step costs 1, the counter is needless work for a peer, and ferroplan's SAT mode refuses it.
fn without_costs(Files { domain, problem }: Files) -> Files {
    const COSTS: [&str; 5] = [
        ":action-costs",
        "(:functions\n    (total-cost) - number)",
        "(increase (total-cost) 1)",
        "(= (total-cost) 0)",
        "(:metric minimize (total-cost))",
    ];
    let strip = |text| COSTS.iter().fold(text, |text: String, part| text.replace(part, ""));
    let [domain, problem] = [domain, problem].map(strip);
    assert!(
        !domain.contains("total-cost") && !problem.contains("total-cost"),
        "the export writes costs anew"
    );
    Files { domain, problem }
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
