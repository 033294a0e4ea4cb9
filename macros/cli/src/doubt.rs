//! A search speaks of the tables, whose ranges may be made up and whose costs are never negative. This asks whether its
//! proof holds for the files.

use crate::costs::{self, Action};
use crate::goal::ChosenGoal;
use crate::plan::actions;
use crate::session::Session;
use bitplan::__private::tables::Tables;
use bitplan::__private::{DefaultHooks, Progress, Searcher, Settings};
use bitplan::Search;
use bitplan_compiler::Limits;
use bitplan_compiler::model::{Domain, Level, Range};
use bitplan_compiler::pddl::{Overflow, Refunds};
use bitplan_compiler::report::Diagnostic;

/// The second search may take this many times the work of the first, and this much more.
const EFFORT: u64 = 10;
const SPARE_WORK: u64 = 200_000;

/// A finished search.
#[derive(Clone, Copy)]
pub struct Doubt<'a> {
    pub overflow: Option<&'a Overflow>,
    pub domain: &'a Domain,
    pub level: &'a Level,
    pub goal: &'a ChosenGoal,
    pub limits: Limits,
    pub settings: Settings,
    pub work: u64,
}

/// What a second search comes to.
struct Outcome {
    progress: Progress,
    cost: u64,
    plan: Vec<Action>,
}

impl Doubt<'_> {
    /// Whether it is proved that leaving the ranges gives no plan either.
    pub fn confirms_impossible(&self, session: &mut Session) -> bool {
        let Some(overflow) = self.overflow else { return true };
        // The step that gives up counting belongs to no method.
        !self.has_script()
            && self
                .search_beyond(overflow, Search::Fast, session)
                .is_some_and(|outcome| outcome.progress == Progress::Impossible)
    }

    /// Whether it is proved that leaving the ranges gives no plan that costs less.
    pub fn confirms_cheapest(&self, cost: u64, session: &mut Session) -> bool {
        let Some(overflow) = self.overflow else { return true };
        cost <= overflow.least_cost()
            || self.settings.search != Search::Fast
                && self
                    .search_beyond(overflow, Search::Cheapest, session)
                    .is_some_and(|outcome| outcome.progress == Progress::Found && outcome.cost == cost)
    }

    /// Whether it is proved that no step can lower the metric. The error names one that can.
    pub fn rules_out(&self, refunds: &Refunds, session: &mut Session) -> Result<bool, Diagnostic> {
        if self.settings.search == Search::Fast || self.has_script() {
            return Ok(false);
        }
        let (domain, level) = &refunds.task(self.domain, self.level);
        let hunt = Doubt { domain, level, ..*self };
        match hunt.search(Search::Fast, session) {
            Some(Outcome { progress: Progress::Impossible, .. }) => Ok(hunt.confirms_impossible(session)),
            Some(Outcome { progress: Progress::Found, plan, .. }) => {
                costs::check_plan(domain, level, &plan).map(|()| false)
            }
            _ => Ok(false),
        }
    }

    fn has_script(&self) -> bool {
        self.goal.declaration(self.domain, self.level).script.is_some()
    }

    fn search_beyond(&self, overflow: &Overflow, search: Search, session: &mut Session) -> Option<Outcome> {
        let (domain, level) = &overflow.relaxation(self.domain, self.level);
        Doubt { domain, level, ..*self }.search(search, session)
    }

    fn search(&self, search: Search, session: &mut Session) -> Option<Outcome> {
        let bytes = bitplan_compiler::compile(self.domain, self.level, &self.limits).ok()?;
        let (tables, mut searcher) = (Tables::new(&bytes), Searcher::default());
        let state: Vec<_> = tables.facts().initial_state().collect();
        self.goal.aim(tables, searcher.start(&state, Settings { search, ..self.settings }));
        let budget = self.work.saturating_mul(EFFORT).saturating_add(SPARE_WORK);
        let progress =
            session.run(&mut searcher, tables, &mut DefaultHooks::new(tables), budget, self.domain);
        let best = searcher.best();
        Some(Outcome { progress, cost: best.cost, plan: actions(tables, best.operators) })
    }

    /// "`gold` within 0..=2147483647", for each fluent that has no bound or no unit of its own.
    pub fn ranges(&self) -> String {
        let excesses = self.overflow.map_or(&[][..], |overflow| &overflow.excesses);
        let mut ranges = Vec::new();
        for (index, fact) in self.domain.facts.iter().enumerate().filter(|(_, fact)| fact.unbounded) {
            let Range::Integer { min, max } = fact.range else { continue };
            let [min, max] = [min, max].map(|bound| fact.scale.undo(bound.into()));
            let mut range = format!("`{}` within {min}..={max}", fact.name);
            if excesses.iter().any(|excess| excess.is_too_fine && excess.fact.index() == index) {
                range += &format!(" in steps of 1/{}", fact.scale.0);
            }
            ranges.push(range);
        }
        ranges.join(" and ")
    }
}
