//! The questions, asked of a level's tables and the ungrounded model that they carry.

use super::chain::Chains;
use super::conflict::Prover;
use super::part::{Binding, Clause, Part};
use super::possible::Possible;
use super::reach::Reach;
use super::report::{Blocked, Cause, Diagnosis, Impossibility, Need, Purposes};
use super::{action, purpose};
use crate::engine::{Engine, Game, Time};
use crate::order::PartialOrder;
use crate::search::Searcher;
use alloc::borrow::Cow;
use alloc::{format, vec, vec::Vec};
use bitplan_tables::model::{Domain, Goal, HookId, Level, ObjectId};
use bitplan_tables::replay::{Hooks, Replay};
use bitplan_tables::{Items, OperatorId, Tables};

/// A goal to explain.
#[derive(Clone, Copy, Debug)]
pub enum Question<'a> {
    /// The goal with this index and these arguments. A level's own follows the domain's.
    Declared(u32, &'a [ObjectId]),
    /// Comparisons that must all hold.
    Clauses(&'a [Clause]),
}

/// Explains things about one state. Making one takes time in proportion to the level's facts.
#[derive(Debug)]
pub struct Explainer<'a> {
    pub(super) tables: Tables<'a>,
    pub(super) state: Cow<'a, [u64]>,
    pub(super) domain: Domain,
    pub(super) level: Level,
}

impl<'a> Explainer<'a> {
    /// Decodes the model.
    pub fn new(tables: Tables<'a>, state: impl Into<Cow<'a, [u64]>>) -> Self {
        let (domain, state) = (tables.domain(), state.into());
        Self { tables, level: tables.level(&domain, &state), state, domain }
    }

    /// Gives the facts their doc comments, which tables do not hold.
    #[must_use]
    pub fn with_docs<'d>(mut self, docs: impl IntoIterator<Item = &'d str>) -> Self {
        self.domain.facts.iter_mut().zip(docs).for_each(|(fact, docs)| fact.name.docs = docs.into());
        self
    }

    /// `None` if the action can run.
    pub fn action(&self, game: &mut dyn Game, verb: u32, arguments: &[ObjectId]) -> Option<Blocked> {
        let mut engine = Engine::new(self.tables, game, None).at(Time::Present);
        if engine
            .operators
            .rows
            .find(verb, arguments)
            .any(|operator| engine.applicable(OperatorId(operator), &self.state))
        {
            return None;
        }
        let (replay, verb) = (self.replay(), &self.domain.verbs[verb as usize]);
        let reasons = action::reasons(&replay, &replay.start(), verb, arguments, &mut Asking(game));
        Some(Blocked { action: replay.show_action(verb, arguments), reasons })
    }

    /// `proved` says that the goal is known to be impossible. All searches together take at most `budget` units.
    pub fn goal(&self, game: &mut dyn Game, question: Question<'_>, proved: bool, budget: u64) -> Diagnosis {
        let (tables, state, domain) = (self.tables, &*self.state, &self.domain);
        let (replay, facts) = (&self.replay(), tables.facts());
        let parts: Vec<_> = match question {
            Question::Declared(index, arguments) => {
                let goal = domain.goals.iter().chain(&self.level.goal).nth(index as usize);
                let typed = |(object, ty)| facts.is_member(ty, object);
                let goal = goal.filter(|goal| {
                    arguments
                        .iter()
                        .copied()
                        .zip(goal.variables.iter().map(|variable| variable.ty))
                        .all(typed)
                });
                let Some(goal) = goal else {
                    return Diagnosis::Impossible(Impossibility::outright(Cause::NotInLevel));
                };
                if let Some(why) = cannot_begin(replay, goal, arguments, game) {
                    return Diagnosis::Impossible(why);
                }
                Part::new(&goal.want, true, &Binding::new(&goal.variables, arguments)).conjuncts(replay)
            }
            Question::Clauses(clauses) => clauses.iter().map(Clause::part).collect(),
        };
        let mut prover = Prover { tables, state, budget, searcher: Searcher::default() };
        let refuted = proved
            || prover.refutes(game, budget, |target| match question {
                Question::Declared(index, arguments) => {
                    target.declare(&tables.goals(), tables.goals().rows.find(index, arguments).next())
                }
                Question::Clauses(clauses) => {
                    clauses.iter().for_each(|clause| clause.require(tables, target))
                }
            });
        if !refuted && prover.has_plan() {
            return Diagnosis::HasPlan;
        }
        let reach = Reach::from(&mut Engine::new(tables, game, None).at(Time::Ignored), state);
        let mut possible = Possible {
            domain,
            replay,
            facts,
            state,
            reach,
            hooks: Asking(game),
            spent: 0,
            within: Vec::new(),
        };
        if !refuted && parts.iter().all(|part| possible.allows(part)) {
            return Diagnosis::OutOfBudget;
        }
        Diagnosis::Impossible(Chains::explain(possible, prover, parts))
    }

    /// `order` must have analyzed `operators`.
    pub fn plan(&self, operators: &[OperatorId], order: &PartialOrder) -> Purposes {
        purpose::purposes(self.tables, &self.domain, &self.replay(), operators, order.links())
    }

    pub(super) fn replay(&self) -> Replay<'_> {
        Replay::new(&self.domain, &self.level)
    }
}

/// Why a goal is ruled out before any search: an argument does not exist, or its `while:` is false.
pub(super) fn cannot_begin(
    replay: &Replay<'_>,
    goal: &Goal,
    arguments: &[ObjectId],
    game: &mut dyn Game,
) -> Option<Impossibility> {
    let world = goal.invariant.as_ref().map(|_| replay.start())?;
    if !arguments.iter().all(|object| replay.exists(&world, *object)) {
        return Some(Impossibility::outright(Cause::NotInLevel));
    }
    let fault = replay.false_invariant(&world, goal, arguments, &mut Asking(game))?;
    Some(Impossibility {
        summary: format!("The goal's `while:` keeps it from beginning: {fault}."),
        chain: vec![Need { action: None, conditions: vec![fault.text] }],
        cause: Cause::Invariant,
    })
}

/// A game as the interpreter asks it.
pub(super) struct Asking<'a>(pub &'a mut dyn Game);

fn with_items<T>(objects: &[ObjectId], ask: impl FnOnce(Items<'_>) -> T) -> T {
    let numbers: Vec<_> = objects.iter().map(|object| u64::from(object.0).to_le_bytes()).collect();
    ask(Items::new(&numbers))
}

impl Hooks for Asking<'_> {
    fn condition(&mut self, hook: HookId, arguments: &[ObjectId]) -> bool {
        with_items(arguments, |items| self.0.condition(hook.0, items))
    }

    fn cost(&mut self, hook: HookId, arguments: &[ObjectId]) -> u32 {
        with_items(arguments, |items| self.0.cost(hook.0, items))
    }

    fn utility(&mut self, hook: HookId, arguments: &[ObjectId]) -> f32 {
        with_items(arguments, |items| self.0.utility(hook.0, items))
    }
}
