//! The whole search in a domain of flags: the one on masks, and no portfolio.
//!
//! It is A* for a while. Then it looks for two goals that never hold together, and after that leans more and more on its estimate
//! until it has a plan. For `Cheapest` and `Anytime`, A* then starts again to beat that.

use super::masks::{MaskSearch, Oracle, Problem};
use super::tuning::UNIT;
use super::{Progress, Quality, Search, Settings, Steps, solved};
use crate::effort;
use crate::engine::memory::weigh;
use crate::engine::{Answers, Engine, Game, Target, clamp_cost};
use bitplan_tables::{Expressions, FALSE, Node, NodeId, OperatorId, Operators, TRUE, Tables};

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    #[default]
    Fresh,
    /// For a first plan. At this effort it is to hurry more.
    Finding(u64),
    Refuting,
    Proving,
    Over(Progress),
}

#[derive(Debug, Default)]
pub(super) struct FlagSearch {
    search: MaskSearch,
    stage: Stage,
    is_proved: bool,
    effort: u64,
    pub work: u64,
}

weigh!(FlagSearch: search);

/// All that one search reads. Only with `EVALUATES` does it link the engine, which hooks and derived facts need.
pub(super) struct FlagTask<'a, const EVALUATES: bool> {
    pub tables: Tables<'a>,
    pub game: &'a mut dyn Game,
    pub answers: &'a mut Answers,
    pub target: &'a Target,
    pub start: u64,
    pub settings: &'a Settings,
}

impl FlagSearch {
    /// Drops the last search.
    pub fn reset(&mut self) {
        self.search.clear();
        self.stage = Stage::Fresh;
        self.is_proved = false;
        self.effort = 0;
        self.work = 0;
    }

    /// The best plan so far, if this search has been run.
    pub fn best(&self) -> Option<Steps<'_>> {
        let best = &self.search.best;
        let quality = match (best.is_plan, self.is_proved) {
            (false, _) => Quality::Partial,
            (true, false) => Quality::Complete,
            (true, true) => Quality::Cheapest,
        };
        (self.work > 0).then_some(Steps { operators: &best.path.operators, cost: best.path.cost, quality })
    }

    /// As the portfolio does, it pauses only between steps, and pays for an overrun from the next budget.
    pub fn run<const EVALUATES: bool>(
        &mut self,
        task: &mut FlagTask<'_, EVALUATES>,
        budget: u64,
    ) -> Progress {
        let granted = self.work.saturating_add(budget);
        let operators = &task.tables.operators();
        loop {
            if let Stage::Over(progress) = self.stage {
                return progress;
            }
            if self.effort >= granted.saturating_mul(UNIT) {
                self.work = granted;
                return Progress::Paused;
            }
            self.work = self.effort / UNIT + 1;
            self.effort += effort::masks::TURN;
            self.stage = self.step(task, operators);
        }
    }

    fn step<const EVALUATES: bool>(
        &mut self,
        task: &mut FlagTask<'_, EVALUATES>,
        operators: &Operators<'_>,
    ) -> Stage {
        let FlagTask { settings, target, start, .. } = *task;
        let Self { search, effort, .. } = self;
        let is_fresh = matches!(self.stage, Stage::Fresh);
        if is_fresh && target.condition == FALSE {
            return Stage::Over(Progress::Impossible);
        }
        if is_fresh
            && target.literals.iter().all(|literal| literal.holds(&[start]))
            && task.meets_condition(start)
        {
            search.best.set_plan(false, |_| {});
            return self.conclude(settings);
        }
        if search.demand(operators.count() as usize) > settings.memory_cap {
            return Stage::Over(Progress::OutOfMemory);
        }
        match self.stage {
            Stage::Fresh => {
                let mut asking = 0;
                let price = &mut |operator| task.price(operators, operator, &mut asking);
                let has_condition = target.condition != TRUE;
                let problem = Problem { operators, start, goal: &target.literals, has_condition, price };
                search.begin(problem, effort).expect("a verb of flags has no conditional effect");
                *effort += asking;
            }
            Stage::Finding(deadline) if *effort >= deadline && search.best.is_plan => {
                let is_content = settings.search == Search::Fast;
                return if is_content { Stage::Over(Progress::Found) } else { Stage::Proving };
            }
            Stage::Finding(deadline) if *effort >= deadline && search.is_exact() => {
                search.begin_pairs();
                return Stage::Refuting;
            }
            Stage::Finding(deadline) if *effort >= deadline => search.hurry(effort),
            Stage::Refuting => match search.refute_by_pairs(effort) {
                None => return Stage::Refuting,
                Some(true) => return Stage::Over(Progress::Impossible),
                Some(false) => search.hurry(effort),
            },
            Stage::Finding(_) | Stage::Proving | Stage::Over(_) => {
                let list = solved::list(task.tables, target).filter(|_| settings.probes);
                let is_over = search
                    .step(&mut Oracle { list, is_goal: &mut |state| task.meets_condition(state) }, effort);
                return if is_over { self.conclude(settings) } else { self.stage };
            }
        }
        Stage::Finding(*effort + u64::from(settings.tuning.mask_units.max(1)) * UNIT)
    }

    fn conclude(&mut self, settings: &Settings) -> Stage {
        let best = &self.search.best;
        if !best.is_plan {
            return Stage::Over(Progress::Impossible);
        }
        self.is_proved = best.path.cost == 0 || self.search.is_exact();
        if self.is_proved || settings.search == Search::Fast {
            return Stage::Over(Progress::Found);
        }
        self.search.restart();
        Stage::Proving
    }
}

impl<const EVALUATES: bool> FlagTask<'_, EVALUATES> {
    /// What an operator costs, unless it is closed.
    fn price(&mut self, operators: &Operators<'_>, operator: OperatorId, effort: &mut u64) -> Option<u32> {
        if self.game.restricts() && !self.answers.allows(self.game, operator, effort) {
            return None;
        }
        let price = operators.get(operator).price();
        let cost = match price.plain_cost() {
            Some(cost) => cost,
            None => {
                *effort += effort::masks::HOOKED_PRICE;
                (self.value(price.guard(), self.start) != 0).then_some(())?;
                clamp_cost(self.value(price.cost(), self.start))
            }
        };
        let surcharge =
            if self.game.has_surcharges() { self.answers.surcharge(self.game, operator, effort) } else { 0 };
        Some(cost.saturating_add(surcharge))
    }

    /// Whether a state that has the goal's literals meets the rest of it.
    fn meets_condition(&mut self, state: u64) -> bool {
        match self.target.condition {
            TRUE => true,
            _ if EVALUATES => {
                Engine::new(self.tables, self.game, Some(self.answers)).reached(self.target, &[state])
            }
            condition => self.value(condition, state) != 0,
        }
    }

    fn value(&mut self, node: NodeId, state: u64) -> i64 {
        evaluate::<EVALUATES>(self.tables, self.game, self.answers, node, &[state])
    }
}

/// A whole number, or a condition as 0 or 1. Without `EVALUATES`, the domain must be one of plain flags.
#[inline(never)]
pub(super) fn evaluate<const EVALUATES: bool>(
    tables: Tables<'_>,
    game: &mut dyn Game,
    answers: &mut Answers,
    node: NodeId,
    state: &[u64],
) -> i64 {
    if EVALUATES {
        Engine::new(tables, game, Some(answers)).integer(node, state)
    } else {
        plain_value(&tables.expressions(), node, state[0])
    }
}

/// A PDDL problem that build.rs reads can have any condition as its goal, and the macro does not see it.
fn plain_value(expressions: &Expressions<'_>, node: NodeId, state: u64) -> i64 {
    match expressions.node(node) {
        Node::Literal(literal) => literal.holds(&[state]).into(),
        Node::Integer(value) => value,
        junction @ (Node::And(list) | Node::Or(list)) => {
            let deciding = matches!(junction, Node::Or(_)).into();
            let mut parts = expressions.children.get(list);
            if parts.any(|part| plain_value(expressions, part, state) == deciding) {
                deciding
            } else {
                1 - deciding
            }
        }
        _ => unreachable!("other nodes come of hooks, objects, numbers and derived facts"),
    }
}
