//! Grounding: from a model and a level to actions over bits.
//!
//! A first pass finds what can change and what can apply. Bits are then laid out, and a second pass grounds
//! each binding with everything else folded away.

mod action;
mod candidates;
mod claims;
mod derived;
mod effects;
mod formula;
mod hierarchy;
mod interner;
mod join;
mod layout;
mod limit;
mod nodes;
mod quantifiers;
mod reach;
mod recursion;
mod schema;
mod scope;
mod split;
mod table;
mod task;
mod timing;
pub(crate) mod walk;
mod world;

pub(crate) use hierarchy::{Network, Subtask};
pub(crate) use interner::{Interner, Map, same};
pub(crate) use nodes::Nodes;
pub(crate) use split::split_parameters;
pub(crate) use task::{Actions, Shape, Task};

use crate::model::{Atom, Domain, FactId, Goal, Level, Span};
use crate::pace::Pause;
use crate::report::Diagnostic;
use crate::{Limits, Pace};
use action::Action;
use alloc::vec::Vec;
use bitplan_tables::{FieldId, GoalKind, NodeId, OwnedClaims, OwnedGoals, OwnedInvariants, OwnedLists, TRUE};
use formula::Purpose;
use join::{Join, Relations};
use schema::Schema;
use scope::Scope;
use world::World;

/// About how many instructions go into a step of a formula or a join, into a node, tuple or instance, and into an action besides.
const STEP_EFFORT: usize = 230;
const ITEM_EFFORT: usize = 420;
const ACTION_EFFORT: usize = 2000;

struct Grounder<'m> {
    pace: &'m Pace,
    /// The instructions that the pace has been told of.
    tallied: usize,
    /// How many parts of formulas have been ground.
    visits: u64,
    world: World<'m>,
    relations: Relations,
    nodes: Nodes,
    derived: derived::Instances,
    windows: timing::Windows,
    scope: Scope,
    kept: quantifiers::Kept,
    /// How far the quantifiers that are being ground have come.
    progress: Option<scope::Progress>,
    /// A schema's index and then its parameters' objects, for each binding that a join found.
    bindings: OwnedLists,
    /// The instance, tuple or call being looked up.
    key: Vec<u32>,
    /// In the first pass, an instance without bits may yet get some.
    exploring: bool,
    /// The instances that the formulas ground lately took for constants.
    assumed: Vec<u32>,
    /// How many bits the first pass has given out.
    bits: u32,
    row_of_bit: Vec<u32>,
    limit: usize,
    steps: u64,
    /// How many nodes there were before the action or goal being ground.
    settled_nodes: usize,
    /// Once set, every loop ends early and its result is not used.
    excess: Option<limit::Excess>,
}

pub(crate) async fn ground(
    pace: &Pace,
    domain: &Domain,
    level: &Level,
    limits: &Limits,
) -> Result<Task, Diagnostic> {
    let world = World::new(pace, domain, level).await;
    let verbs: Vec<_> =
        domain.verbs.iter().map(|verb| Schema::verb(verb, level.unit_costs, &world)).collect();
    let goals: Vec<_> =
        domain.goals.iter().chain(&level.goal).map(|goal| Schema::goal(goal, &world)).collect();
    let readable = |(index, fact)| Some((FactId::new(index), Schema::derived(fact, &world)?));
    let derived: Vec<_> = domain.facts.iter().enumerate().filter_map(readable).collect();
    let methods = hierarchy::schemas(level, &world);
    let others = goals.iter().chain(derived.iter().map(|(_, schema)| schema));
    let others = others.chain(methods.iter().flatten().map(|method| &method.schema));
    let schemas: Vec<&Schema<'_>> = verbs.iter().chain(others).collect();
    schemas.iter().copied().try_for_each(limit::check_parameters)?;
    let mut grounder = Grounder::new(pace, world, level, limits);
    grounder.explore(&verbs, &schemas).await?;
    let (facts, fields) = layout::lay_out(pace, &mut grounder.world).await;
    grounder.exploring = false;
    grounder.kept.clear();
    grounder.row_of_bit.clone_from(&facts.row_of_bit);
    (grounder.nodes, grounder.settled_nodes) = (Nodes::new(), 0);
    grounder.nodes.fields = fields;
    grounder.nodes.clock = domain.clock.and_then(|clock| grounder.only_field(clock)).map(FieldId);
    if let Some(clock) = grounder.nodes.clock {
        grounder.windows.table.clock = clock.0 + 1;
        grounder.window(TRUE);
    }
    grounder.derived = derived::Instances::default();
    let mut derived = grounder.readable(&derived).await?;
    let (actions, invariants, claims) = grounder.actions(&verbs).await?;
    let mut goals = grounder.goals(&goals, level).await?;
    let network = grounder.network(&methods, &actions, &mut goals).await?;
    grounder.rest().await;
    grounder.nodes.recursion.write(pace, &mut derived).await;
    grounder.relations.discard(pace).await;
    let timing = grounder.windows.table;
    Ok(Task { facts, derived, nodes: grounder.nodes, actions, goals, invariants, claims, timing, network })
}

impl<'m> Grounder<'m> {
    fn new(pace: &'m Pace, world: World<'m>, level: &Level, limits: &Limits) -> Self {
        Self {
            pace,
            tallied: 0,
            visits: 0,
            relations: Relations::new(world.domain.facts.len() + world.domain.verbs.len(), &level.ids),
            world,
            nodes: Nodes::new(),
            derived: derived::Instances::default(),
            windows: timing::Windows::default(),
            scope: Scope::default(),
            kept: quantifiers::Kept::default(),
            progress: None,
            bindings: OwnedLists::default(),
            key: Vec::new(),
            exploring: true,
            assumed: Vec::new(),
            bits: 0,
            row_of_bit: Vec::new(),
            limit: limits.ground_size.min(limit::HIGHEST_LIMIT),
            steps: 0,
            settled_nodes: 0,
            excess: None,
        }
    }

    /// Tells the pace of the work since the last call.
    fn rest(&mut self) -> Pause {
        self.pace.spend(self.effort())
    }

    /// The instructions since the last call, which are judged by what it has made.
    fn effort(&mut self) -> usize {
        let made = self.nodes.len() + (self.relations.tuples.len() + self.world.keys.len()) as usize;
        let tally =
            ((self.steps + self.visits) as usize).wrapping_mul(STEP_EFFORT).wrapping_add(ITEM_EFFORT * made);
        let effort = tally.saturating_sub(core::mem::replace(&mut self.tallied, tally));
        effort.saturating_add(ITEM_EFFORT)
    }

    async fn actions(
        &mut self,
        verbs: &[Schema<'_>],
    ) -> Result<(Actions, OwnedInvariants<'static>, OwnedClaims<'static>), Diagnostic> {
        let bindings = core::mem::take(&mut self.bindings);
        let mut sorted = join::sorted(self.pace, &bindings).await.peekable();
        let (mut actions, mut action) = (Actions::default(), Action::default());
        let mut invariants = OwnedInvariants::default();
        let claiming = self.world.domain.facts.iter().zip(0..).filter(|(fact, _)| fact.claims);
        let mut claims =
            OwnedClaims { facts: claiming.map(|(_, id)| id).collect(), ..OwnedClaims::default() };
        let has_claims = verbs.iter().any(|schema| !schema.claims.is_empty());
        if self.world.domain.verbs.iter().any(|verb| verb.crew > 0) {
            claims.crews = self.world.domain.verbs.iter().map(|verb| verb.crew).collect();
        }
        for (index, schema) in verbs.iter().enumerate() {
            actions.begin(schema);
            invariants.rows.begin(schema.arity);
            let mut last_arguments = None;
            while let Some(key) = sorted.next_if(|key| key[0] as usize == index) {
                self.scope.enter(schema, &key[1..]);
                if self.action(schema, &mut action) {
                    let cases = self.nodes.clock.map(|_| self.split_by_time(&action));
                    for case in cases.as_deref().unwrap_or(core::slice::from_ref(&action)) {
                        actions.push(schema, &key[1..], case);
                        if has_claims {
                            self.claims(schema, &mut claims);
                        }
                        if cases.is_some() {
                            self.time_operator(case);
                        }
                    }
                    let arguments = &key[1..=schema.arity];
                    if let Some(invariant) = schema.invariant
                        && last_arguments.replace(arguments) != Some(arguments)
                    {
                        invariants.rows.push(arguments);
                        invariants.condition.push(self.condition(invariant));
                    }
                }
                self.check_limit(schema, verbs)?;
                self.pace.spend(ACTION_EFFORT).await;
                self.rest().await;
            }
        }
        Ok((actions, invariants, claims))
    }

    async fn goals(
        &mut self,
        schemas: &[Schema<'_>],
        level: &Level,
    ) -> Result<OwnedGoals<'static>, Diagnostic> {
        let (mut goals, mut goal) = (OwnedGoals::default(), Action::default());
        let declarations = self.world.domain.goals.iter().chain(&level.goal);
        goals.bar = self.world.domain.bar.and_then(|bar| self.only_field(bar)).unwrap_or(0);
        let has_triggers = declarations.clone().any(|goal| goal.trigger.is_some());
        for (index, (schema, declared)) in schemas.iter().zip(declarations).enumerate() {
            goals.rows.begin(schema.arity);
            self.join_all(&mut Join::new(index, schema)).await;
            self.check_limit(schema, schemas)?;
            for key in join::sorted(self.pace, &core::mem::take(&mut self.bindings)).await {
                self.scope.enter(schema, &key[1..]);
                if self.conditions(schema, &mut goal) {
                    goals.rows.push(&key[1..]);
                    goals.literals.push_all(goal.needs.iter().map(|literal| literal.0));
                    goals.condition.push(self.nodes.and(&[goal.condition, goal.guard]));
                    goals.utility.push(goal.utility);
                    goals.kinds.push(GoalKind::of(declared) as u32);
                    goals.invariants.push(self.invariant(schema));
                    self.time_and_objective(declared, goal.window, &mut goals);
                    if has_triggers {
                        let trigger = declared.trigger.as_ref();
                        goals.has_trigger.push(trigger.is_some().into());
                        goals.triggers.push(trigger.map_or(TRUE, |trigger| self.condition(trigger)));
                    }
                }
                self.check_limit(schema, schemas)?;
                self.rest().await;
            }
        }
        Ok(goals)
    }

    /// Adds the columns that only a domain with a clock, or with `most:` or `least:`, has.
    fn time_and_objective(&mut self, goal: &Goal, window: NodeId, goals: &mut OwnedGoals<'_>) {
        if self.nodes.clock.is_some() {
            goals.windows.push(self.window(window));
            goals
                .deadlines
                .push(goal.deadline.as_ref().map_or(TRUE, |time| self.number(time, Purpose::Integer)));
        }
        if self.world.domain.bar.is_some() {
            let value = goal.objective.as_ref().map_or(TRUE, |value| self.number(value, Purpose::Integer));
            goals.objectives.push(value);
            goals
                .ceilings
                .push(self.nodes.integer(self.nodes.traits(value).interval.high.min(i32::MAX.into())));
        }
    }

    /// The field of a sensed number without parameters.
    fn only_field(&mut self, fact: FactId) -> Option<u32> {
        self.field_of(&Atom { fact, arguments: Vec::new(), span: Span::default() })
    }

    /// The `while:` of the goal or method that is in scope.
    fn invariant(&mut self, schema: &Schema<'_>) -> NodeId {
        schema.invariant.map_or(TRUE, |invariant| self.condition(invariant))
    }
}
