//! A search speaks of plans within the ranges of the tables. This asks whether its proof holds without them.

use crate::goal::ChosenGoal;
use crate::session::Session;
use bitplan::__private::tables::Tables;
use bitplan::__private::{DefaultHooks, Progress, Searcher, Settings};
use bitplan::Search;
use bitplan_compiler::Limits;
use bitplan_compiler::model::{Domain, Level, Range};
use bitplan_compiler::pddl::Overflow;

/// The second search may take this many times the work of the first, and this much more.
const EFFORT: u64 = 10;
const SPARE_WORK: u64 = 200_000;

/// A finished search on a level with made-up ranges.
pub struct Doubt<'a> {
    pub overflow: &'a Overflow,
    pub domain: &'a Domain,
    pub level: &'a Level,
    pub goal: &'a ChosenGoal,
    pub limits: Limits,
    pub settings: Settings,
    pub work: u64,
}

impl Doubt<'_> {
    /// Whether it is proved that leaving the ranges gives no plan either.
    pub fn confirms_impossible(&self, session: &mut Session) -> bool {
        // The step that gives up counting belongs to no method.
        self.goal.declaration(self.domain, self.level).script.is_none()
            && self
                .search(Search::Fast, session)
                .is_some_and(|(progress, _)| progress == Progress::Impossible)
    }

    /// Whether it is proved that leaving the ranges gives no plan that costs less.
    pub fn confirms_cheapest(&self, cost: u64, session: &mut Session) -> bool {
        cost <= self.overflow.least_cost()
            || self.settings.search != Search::Fast
                && self.search(Search::Cheapest, session) == Some((Progress::Found, cost))
    }

    fn search(&self, search: Search, session: &mut Session) -> Option<(Progress, u64)> {
        let (domain, level) = self.overflow.relaxation(self.domain, self.level);
        let bytes = bitplan_compiler::compile(&domain, &level, &self.limits).ok()?;
        let (tables, mut searcher) = (Tables::new(&bytes), Searcher::default());
        let state: Vec<_> = tables.facts().initial_state().collect();
        self.goal.aim(tables, searcher.start(&state, Settings { search, ..self.settings }));
        let budget = self.work.saturating_mul(EFFORT).saturating_add(SPARE_WORK);
        let progress = session.run(&mut searcher, tables, &mut DefaultHooks::new(tables), budget, &domain);
        Some((progress, searcher.best().cost))
    }

    /// "`gold` within 0..=2147483647", for each fluent that has no bound of its own.
    pub fn ranges(&self) -> String {
        let unbounded = self.domain.facts.iter().filter_map(|fact| match fact.range {
            Range::Integer { min, max } if fact.unbounded => {
                let [min, max] = [min, max].map(|bound| fact.scale.undo(bound.into()));
                Some(format!("`{}` within {min}..={max}", fact.name))
            }
            _ => None,
        });
        unbounded.collect::<Vec<_>>().join(" and ")
    }
}
