//! One search of an agent's, with the evidence if it fails.
//!
//! Once it is set up, it reads nothing but the tables and the hooks. So it can be paused, or run on another thread, and
//! still come to the same end.

use super::evidence::{Closure, Cone, Evidence, Refuter};
use super::{Attempt, RawAim, RestrictedGame, Restrictions, Schema, Scripts, Setback, clear_mask, refill};
use crate::engine::{Clock, Engine, Game, Gate, Target};
use crate::search::{Progress, Quality, Searcher, UNIT};
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Tables};

/// Most first plans take less. A search that has none by then may have every state to open, where a short argument would do.
const UNITS_BEFORE_DOUBT: u64 = 56;

/// What a search is to find out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Question {
    /// A plan that the agent may use.
    #[default]
    Plan,
    /// There is none. Would there be one without bans, claims and goals that are kept?
    Blocker,
    /// A plan that is cheaper than the one in hand.
    Cheaper,
}

/// All that decides how a search ends, besides its goal, its agent's rules and the hooks.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Problem {
    pub question: Question,
    pub start: Vec<u64>,
    pub restrictions: Restrictions,
    /// The goals that the search itself keeps true.
    pub kept: Vec<u32>,
    pub gate: Gate,
    /// A failure is of no use to a search that hoped to be first at an object, so it needs no evidence.
    pub wants_evidence: bool,
    /// A search with more hope has come to nothing, so a short refutation is worth a try before another.
    pub is_doubted: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Searching,
    /// It has failed, or has found that there is nothing to gain. It looks for what that rests on.
    Tracing(Result<(), Setback>),
    Ended(Result<(), Setback>),
}

#[derive(Default)]
pub(crate) struct Inquiry {
    /// `None` while it is not in use.
    pub(super) goal: Option<RawAim>,
    pub(super) problem: Problem,
    /// Room to set the next problem up.
    pub(super) next: Problem,
    pub(super) target: Target,
    pub(super) limit: u64,
    stage: Stage,
    /// After how many units of search without a plan it tries a refutation, unless it has.
    doubt: Option<u64>,
    /// How often the searcher has been started.
    pub searches: u32,
    /// The units of work that it has taken.
    pub work: u64,
    /// It was run ahead of its turn, and has yet to be paid for.
    pub is_rehearsed: bool,
    pub(super) attempt: Attempt,
    /// The real state in which it began.
    pub(super) real: Vec<u64>,
    /// It starts from the state that the running action will leave.
    pub(super) follows_action: bool,
    /// The goals that its plan must keep true, and the operators that are closed for their sake or by the attempt.
    pub(super) kept: Vec<u32>,
    pub(super) set_aside: Vec<OperatorId>,
    pub(super) evidence: Evidence,
    pub(super) reads_hook: bool,
    /// While the question is `Blocker`: the evidence of the search before, and whether that read a hook.
    pub(super) blocked: (Evidence, bool),
    scripts: Option<&'static Scripts>,
    refuter: Refuter,
    cone: Cone,
    mask: Vec<u64>,
}

impl Inquiry {
    pub fn is_in_use(&self) -> bool {
        self.goal.is_some()
    }

    pub fn is_for_cheaper_plan(&self) -> bool {
        self.problem.question == Question::Cheaper
    }

    #[inline(never)]
    pub fn abandon(&mut self) {
        self.goal = None;
        self.is_rehearsed = false;
    }

    /// The searcher has been started on its problem.
    pub(super) fn restart(&mut self, schema: &Schema) {
        self.scripts = schema.scripts;
        self.refuter.counting = schema.counting;
        self.searches = self.searches.wrapping_add(1);
        let doubt = if self.problem.is_doubted { 0 } else { UNITS_BEFORE_DOUBT };
        self.doubt = self.target.script.is_none().then_some(doubt);
        self.stage = Stage::Searching;
        self.work = 0;
        self.is_rehearsed = false;
    }

    pub fn result(&self) -> Option<Result<(), Setback>> {
        if let Stage::Ended(result) = self.stage { Some(result) } else { None }
    }

    /// Goes on for about `budget` units of work, and gives how many it took.
    pub fn advance(
        &mut self,
        searcher: &mut Searcher,
        tables: Tables<'_>,
        game: &mut dyn Game,
        budget: u64,
    ) -> u64 {
        let before = self.work;
        while self.stage == Stage::Searching {
            let done = searcher.work();
            if self.doubt.take_if(|doubt| done >= *doubt).is_some()
                && searcher.best().quality == Quality::Partial
                // The argument does not know that time passes.
                && Clock::of(tables).is_none()
                && self.refute_at_once(tables, game)
            {
                break;
            }
            let left = budget.saturating_sub(self.work - before);
            let slice = left.min(self.limit.min(self.doubt.unwrap_or(u64::MAX)).saturating_sub(done));
            let restrictions = &self.problem.restrictions;
            let progress = searcher.run(tables, &mut RestrictedGame { game, restrictions }, slice);
            self.work += searcher.work() - done;
            self.stage = match progress {
                Progress::Paused if searcher.work() < self.limit => Stage::Searching,
                // A goal with `do:` whose plan is empty is met, and stays so on the same terms as a failure.
                Progress::Found if searcher.is_scripted() && searcher.best().operators.is_empty() => {
                    self.begin_tracing(searcher, tables, game, Setback::Impossible);
                    Stage::Ended(Ok(()))
                }
                Progress::Found
                    if self.has_nothing_to_gain(searcher, tables) && self.problem.wants_evidence =>
                {
                    self.cone.begin(&mut Engine::new(tables, game, None), &self.target);
                    Stage::Tracing(Ok(()))
                }
                _ if searcher.best().quality != Quality::Partial => Stage::Ended(Ok(())),
                Progress::Impossible => self.begin_tracing(searcher, tables, game, Setback::Impossible),
                Progress::Inconclusive => self.begin_tracing(searcher, tables, game, Setback::Inconclusive),
                Progress::OutOfMemory => Stage::Ended(Err(Setback::OutOfMemory)),
                Progress::Paused | Progress::Found => Stage::Ended(Err(Setback::OverLimit)),
            };
            if slice == left || self.doubt.is_none_or(|doubt| searcher.work() < doubt) {
                break;
            }
        }
        if let Stage::Tracing(result) = self.stage {
            let engine = &mut Engine::new(tables, game, None);
            let end = budget.saturating_sub(self.work - before).saturating_mul(UNIT);
            if self.cone.advance(engine, &self.problem.restrictions, end) {
                // A goal that has no plan at any time is not searched again in every minute.
                let ignored = Clock::of(tables).filter(|_| !searcher.has_read_clock());
                self.cone.conclude(&self.problem.start, ignored, &mut self.evidence);
                self.evidence.closed.extend(&self.problem.gate.after);
                self.reads_hook = self.cone.reads_hook;
                self.stage = Stage::Ended(result);
            }
            self.work += engine.effort.div_ceil(UNIT);
        }
        self.work - before
    }

    /// Whether its goal has `most:` or `least:` and no `do:`, and the best plan is to do nothing.
    pub(super) fn has_nothing_to_gain(&self, searcher: &Searcher, tables: Tables<'_>) -> bool {
        self.target.objective(tables).is_some()
            && !searcher.is_scripted()
            && searcher.best().operators.is_empty()
    }

    /// Ends the search if a short argument shows that there is no plan, and says whether one does.
    fn refute_at_once(&mut self, tables: Tables<'_>, game: &mut dyn Game) -> bool {
        let engine = &mut Engine::new(tables, game, None);
        let is_refuted = self.refute(engine);
        self.work += engine.effort / UNIT;
        if is_refuted {
            self.reads_hook = false;
            self.stage = Stage::Ended(Err(Setback::Impossible));
        }
        is_refuted
    }

    /// Looks for a short argument that there is no plan, and makes that the evidence.
    fn refute(&mut self, engine: &mut Engine<'_>) -> bool {
        let Problem { start, restrictions, .. } = &self.problem;
        let closure = &mut |_: &mut Engine<'_>, operator| match operator {
            _ if restrictions.forbids(operator) => Closure::Forbidden,
            _ if restrictions.closes(operator) => Closure::Closed,
            _ => Closure::Open,
        };
        self.refuter.begin();
        let is_refuted = self.refuter.refutes(engine, start, &self.target, closure);
        if is_refuted {
            self.refuter.conclude(engine, start, &mut self.evidence);
        }
        is_refuted
    }

    fn begin_tracing(
        &mut self,
        searcher: &Searcher,
        tables: Tables<'_>,
        game: &mut dyn Game,
        setback: Setback,
    ) -> Stage {
        let Problem { start, restrictions, wants_evidence, .. } = &self.problem;
        let (engine, mut stage) = (&mut Engine::new(tables, game, None), Stage::Ended(Err(setback)));
        self.reads_hook = false;
        if let Some(scripts) = self.scripts.filter(|_| searcher.is_scripted()) {
            clear_mask(&mut self.mask, start.len());
            self.reads_hook = (scripts.reasons)(searcher, engine, &mut self.mask);
            self.evidence.clear();
            self.evidence.watch.set(&self.mask, start);
            refill(&mut self.evidence.closed, &restrictions.closed);
        } else if !wants_evidence {
            self.evidence.clear();
        } else if !self.refute(engine) {
            self.cone.begin(engine, &self.target);
            stage = Stage::Tracing(Err(setback));
        }
        self.work += engine.effort / UNIT;
        stage
    }
}
