//! Goals with `most:` or `least:`, as a series of ordinary searches.
//!
//! Such a goal's condition says that its number reaches a [bar](bitplan_tables::Objective). The first search asks for any gain,
//! and if there is none the goal is met. Later ones bisect between the best value so far and the highest that may be possible.
//! `Fast` gives each of those a little work, and takes no answer for a no. The other searches run each to its end, and then
//! look for the cheapest way to the best value.

use super::path::Path;
use super::{Progress, Quality, Search, Searcher, Settings, Steps};
use crate::engine::memory::weigh;
use crate::engine::{Engine, Game, Replay};
use crate::list::List;
use bitplan_tables::{Objective, Tables};

#[derive(Debug, Default)]
pub(super) struct Ascent {
    stage: Stage,
    /// The search that was asked for.
    search: Search,
    best: Path,
    /// The value at the end of the best plan, if there is one, and at the start.
    value: Option<i64>,
    first_value: i64,
    /// No plan gets higher, as far as it knows.
    ceiling: i64,
    /// How many searches have ended, and how many in a row without a plan.
    attempts: u32,
    failures: u32,
    /// The work of the searches that have ended, and the most that one of them has needed for a plan.
    pub work: u64,
    most_work: u64,
    /// One of those has rested on the time.
    pub has_read_clock: bool,
    /// The start, with the bar at its lowest.
    origin: List<u64>,
    replay: Replay,
}

weigh!(Ascent: best, origin, replay);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Unused,
    /// It searches for this bar, with at most this much work.
    Trying(i64, u64),
    /// It searches for the best value again, as it was asked to.
    Polishing,
    Over(Progress, Quality),
}

impl Ascent {
    pub fn reset(&mut self) {
        self.stage = Stage::Unused;
        self.work = 0;
        self.has_read_clock = false;
    }

    pub fn is_climbing(&self) -> bool {
        matches!(self.stage, Stage::Trying(..) | Stage::Polishing)
    }

    /// Takes back what it has changed in a search that is to begin again.
    pub fn undo(&self, settings: &mut Settings, start: &mut [u64]) {
        if self.is_climbing() {
            settings.search = self.search;
            start.copy_from_slice(&self.origin);
        }
    }

    /// Its best plan, unless the last of its searches has that.
    #[inline]
    pub fn best(&self) -> Option<Steps<'_>> {
        let quality = match self.stage {
            Stage::Unused => return None,
            Stage::Over(_, quality) => quality,
            Stage::Trying(..) | Stage::Polishing if self.best.operators.is_empty() => Quality::Partial,
            Stage::Trying(..) | Stage::Polishing => Quality::Complete,
        };
        Some(Steps { operators: &self.best.operators, cost: self.best.cost, quality })
    }

    /// The bar of the next search, unless the best value is known.
    fn next_bar(&self) -> Option<i64> {
        let Some(value) = self.value else { return Some(i32::MIN.into()) };
        let (gap, gain) = (self.ceiling - value, value.saturating_sub(self.first_value).max(1));
        let step = match self.failures {
            _ if gap <= 0 => return None,
            // One more is the likeliest to settle it.
            failures if self.attempts == 0 || failures % 3 == 2 => 1,
            0 if self.attempts == 1 && gap / 8 <= gain => gap,
            // The ceiling can be far above anything that is possible.
            _ => ((gap + 1) / 2).min(gain.saturating_mul(8)),
        };
        Some(value + step)
    }
}

impl Searcher {
    pub(super) fn search_best(&mut self, tables: Tables<'_>, game: &mut dyn Game, budget: u64) -> Progress {
        let Some(objective) = self.target.row.and_then(|row| tables.goals().objective(row)) else {
            return self.search_portfolio(tables, game, budget);
        };
        if self.ascent.get_or_insert_default().stage == Stage::Unused {
            self.begin_ascent(tables, game, objective);
        }
        let end = self.work().saturating_add(budget);
        loop {
            let Some(ascent) = &self.ascent else { return Progress::Paused };
            let limit = match ascent.stage {
                Stage::Over(progress, _) => return progress,
                Stage::Trying(_, limit) => ascent.work.saturating_add(limit),
                Stage::Unused | Stage::Polishing => u64::MAX,
            };
            let progress = self.search_portfolio(tables, game, end.min(limit).saturating_sub(self.work()));
            if progress == Progress::Paused && self.work() < limit {
                return progress;
            }
            self.end_attempt(tables, game, objective, progress);
        }
    }

    fn begin_ascent(&mut self, tables: Tables<'_>, game: &mut dyn Game, objective: Objective) {
        let engine = &mut Engine::new(tables, game, Some(&mut self.answers));
        let ascent = self.ascent.get_or_insert_default();
        ascent.search = self.settings.search;
        ascent.best.clear();
        ascent.origin.assign(&self.start);
        ascent.first_value = engine.integer(objective.value, &self.start);
        // For a goal with `do:`, to do nothing is no plan.
        let may_rest = self.target.script.is_none() && engine.reached(&self.target, &self.start);
        ascent.value = may_rest.then_some(ascent.first_value);
        ascent.ceiling = engine.integer(objective.ceiling, &self.start);
        ascent.attempts = 0;
        ascent.failures = 0;
        ascent.most_work = 0;
        self.begin_attempt(tables, objective);
    }

    fn begin_attempt(&mut self, tables: Tables<'_>, objective: Objective) {
        let (ascent, tuning) = (self.ascent.get_or_insert_default(), &self.settings.tuning);
        let is_hurried = ascent.search == Search::Fast;
        let bar =
            ascent.next_bar().filter(|_| !is_hurried || ascent.attempts < tuning.ascent_attempts.max(1));
        let has_gain = ascent.value.is_some() && ascent.attempts > 0;
        let limit = if is_hurried && has_gain {
            (2 * ascent.most_work).max(tuning.ascent_units.into())
        } else {
            u64::MAX
        };
        let needs_polish = self.target.script.is_some() || !is_hurried && !ascent.best.operators.is_empty();
        ascent.stage = match (bar, ascent.value) {
            (Some(bar), _) => Stage::Trying(bar, limit),
            (None, _) if needs_polish => Stage::Polishing,
            (None, _) => {
                Stage::Over(Progress::Found, if is_hurried { Quality::Complete } else { Quality::Cheapest })
            }
        };
        self.settings.search = if bar.is_some() { Search::Fast } else { ascent.search };
        self.target.is_optional = is_hurried && ascent.value.is_some() && bar.is_some();
        let bar = if let Stage::Over(..) = ascent.stage { None } else { bar.or(ascent.value) };
        self.set_bar(tables, objective, bar);
    }

    fn set_bar(&mut self, tables: Tables<'_>, objective: Objective, bar: Option<i64>) {
        let bar = bar.unwrap_or(i64::MIN).clamp(i32::MIN.into(), i32::MAX.into());
        tables.expressions().field(objective.bar).set(&mut self.start, bar);
    }

    fn end_attempt(
        &mut self,
        tables: Tables<'_>,
        game: &mut dyn Game,
        objective: Objective,
        progress: Progress,
    ) {
        let Some(mut ascent) = self.ascent.take() else { return };
        let (found, work) = (self.best(), self.work());
        let mut quality = found.quality;
        if quality != Quality::Partial {
            ascent.best.operators.clear();
            ascent.best.operators.extend(found.operators);
            ascent.best.cost = found.cost;
            let engine = &mut Engine::new(tables, game, Some(&mut self.answers));
            ascent.replay.run(engine, &self.start, &ascent.best.operators);
            ascent.value = Some(engine.integer(objective.value, &ascent.replay.state));
            ascent.most_work = ascent.most_work.max(work);
            ascent.failures = 0;
        } else if let Stage::Trying(bar, _) = ascent.stage {
            ascent.ceiling = bar - 1;
            ascent.failures += 1;
        }
        ascent.attempts += 1;
        ascent.has_read_clock |= self.has_read_clock();
        let is_optional = matches!(ascent.stage, Stage::Trying(_, limit) if limit < u64::MAX);
        let is_cut_off = progress == Progress::OutOfMemory && !is_optional;
        if ascent.stage == Stage::Polishing || ascent.value.is_none() || is_cut_off {
            if !ascent.best.operators.is_empty() {
                quality = quality.max(Quality::Complete);
            }
            // A hook or a hole may have come out otherwise than it did the first time.
            let has_plan = self.target.script.is_none() && quality != Quality::Partial && !is_cut_off;
            ascent.stage = Stage::Over(if has_plan { Progress::Found } else { progress }, quality);
            self.ascent = Some(ascent);
            return self.set_bar(tables, objective, None);
        }
        ascent.work += work.max(1);
        self.ascent = Some(ascent);
        self.restart_solvers();
        self.begin_attempt(tables, objective);
    }
}
