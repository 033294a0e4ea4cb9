//! A compiled level with one goal: what a search is given, and how its plan is checked.

use bitplan::__private::{DefaultHooks, Progress, Searcher, Settings, Strategy};
use bitplan_compiler::driver::{CompiledLevel, Driver};
use bitplan_compiler::model::{Domain, Goal, Level, ObjectId};
use bitplan_compiler::pddl::Task;
use bitplan_tables::replay::{Defaults, Replay};
use bitplan_tables::{OperatorId, Tables};

/// A level's start and a goal without parameters. Hooks take their defaults.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The ungrounded domain.
    pub domain: Domain,
    /// The ungrounded level.
    pub level: Level,
    /// The level's start.
    pub state: Vec<u64>,
    /// The solvers that a game would have for it.
    pub strategy: Strategy,
    bytes: Vec<u8>,
}

impl Problem {
    /// The first level and the last goal of a `domain!`. Panics if the text is refused.
    pub fn from_rust(text: &str) -> Self {
        let mut driver = Driver::default();
        let input = driver.domain_text("domain.rs", text);
        let mut input = input.unwrap_or_else(|| panic!("{}\n{text}", driver.render()));
        Self::new(input.domain, input.levels.swap_remove(0))
    }

    /// The same, or `None` if the text is refused.
    pub fn try_from_rust(text: &str) -> Option<Self> {
        let mut input = Driver::default().domain_text("domain.rs", text)?;
        Some(Self::new(input.domain, input.levels.swap_remove(0)))
    }

    /// A PDDL problem for a domain in either language.
    ///
    /// # Errors
    /// The compiler's messages, if it refuses a text.
    pub fn read(domain: &str, problem: &str) -> Result<Self, String> {
        let mut driver = Driver { expects_problem: true, ..Driver::default() };
        let input = driver.domain_text("domain", domain);
        input
            .and_then(|input| Self::compile(&mut driver, input.domain, problem))
            .ok_or_else(|| driver.render())
    }

    /// A PDDL problem for a domain that has been read. Panics if the text is refused.
    pub fn for_domain(domain: Domain, problem: &str) -> Self {
        let mut driver = Driver::default();
        Self::compile(&mut driver, domain, problem).unwrap_or_else(|| panic!("{}", driver.render()))
    }

    /// A level that is compiled already.
    pub fn from_tables(tables: Tables<'_>) -> Self {
        let domain = tables.domain();
        let level = tables.level(&domain, &Vec::from_iter(tables.facts().initial_state()));
        Self::new(domain, CompiledLevel { level, tables: tables.bytes().into() })
    }

    fn compile(driver: &mut Driver, domain: Domain, problem: &str) -> Option<Self> {
        let source = driver.text("problem.pddl", problem)?;
        let Task { domain, level, .. } = driver.problem(&domain, source)?;
        let compiled = driver.compile(&domain, level)?;
        Some(Self::new(domain, compiled))
    }

    fn new(domain: Domain, CompiledLevel { level, tables }: CompiledLevel) -> Self {
        let state = Tables::new(&tables).facts().initial_state().collect();
        Self { strategy: Strategy::of(&domain, &level), domain, level, state, bytes: tables }
    }

    /// The level's tables.
    pub fn tables(&self) -> Tables<'_> {
        Tables::new(&self.bytes)
    }

    /// The level's own goal, or else the domain's last.
    pub fn goal(&self) -> &Goal {
        self.level.goal.as_ref().or(self.domain.goals.last()).expect("a goal")
    }

    /// The goal's row in the tables, if it can ever hold.
    pub fn goal_row(&self) -> Option<u32> {
        let index = self.domain.goals.len() + self.level.goal.iter().len() - 1;
        self.tables().goals().rows.find(index as u32, &[]).next()
    }

    /// Sets up a search, and does no work on it.
    pub fn start(&self, searcher: &mut Searcher, settings: Settings) {
        let settings = Settings { strategy: self.strategy, ..settings };
        searcher.start(&self.state, settings).declare(&self.tables().goals(), self.goal_row());
    }

    /// Searches from the start for at most `budget` units of work.
    pub fn search(&self, searcher: &mut Searcher, settings: Settings, budget: u64) -> Progress {
        self.start(searcher, settings);
        searcher.run(self.tables(), &mut DefaultHooks::new(self.tables()), budget)
    }

    /// Replays a plan on the ungrounded model and returns its cost. Panics unless it reaches the goal.
    pub fn validate(&self, operators: &[OperatorId]) -> u64 {
        self.validate_with(operators, |_, _| 0)
    }

    /// The same with a `surcharge` on each step, given a verb's index and the arguments.
    pub fn validate_with(
        &self,
        operators: &[OperatorId],
        surcharge: impl Fn(usize, &[ObjectId]) -> u32,
    ) -> u64 {
        let rows = self.tables().operators().rows;
        let (replay, hooks) = (Replay::new(&self.domain, &self.level), &mut Defaults(&self.domain));
        let (mut world, mut cost) = (replay.start(), 0);
        for (verb, objects) in operators.iter().map(|operator| rows.get(operator.0)) {
            let arguments: Vec<_> = objects.map(ObjectId).collect();
            let step = replay.apply(&world, &self.domain.verbs[verb as usize], &arguments, hooks);
            let step = step
                .unwrap_or_else(|refusal| panic!("a plan for {} is invalid: {refusal:?}", self.level.name));
            cost += u64::from(step.cost.saturating_add(surcharge(verb as usize, &arguments)));
            world = step.world;
        }
        assert!(
            replay.holds(&world, self.goal(), &[], hooks),
            "a plan for {} misses its goal",
            self.level.name
        );
        cost
    }
}
