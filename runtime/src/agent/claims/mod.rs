//! Which agent may use which object.

mod availability;
mod holdings;
mod record;

pub(super) use availability::Availability;
pub(super) use holdings::Holdings;
#[cfg(feature = "serde")]
pub(crate) use holdings::{Amount, HoldingsSnapshot, Stage};
pub use record::{Claim, ClaimReason};

use super::Agent;
use super::jobs::Board;
use super::rules::verb_index;
use crate::{Domain, FactValue, Id, Key, Level, Object};
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::Facts;
use bitplan_tables::model::{ObjectId, TypeId};
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};
use record::is_same_object;

/// While the level stays the same, one commit in so many sweeps.
const IDLE_SWEEP: usize = 16;

/// The objects that agents have reserved, so that two do not run for one medikit.
///
/// An agent claims what its plan needs in [`Agent::commit`], and others then plan without those actions. A claim
/// ends when the plan no longer needs it, or when the agent is [halted](Agent::halt) or dropped.
///
/// ```
/// use bitplan::{Agent, Claims, Planner};
/// use core::time::Duration;
///
/// bitplan::domain! {
///     mod ward;
///     type Kit = [Red];
///     var healed;
///     verb take(kit: Kit) { effect: healed; }
///     goal heal { want: healed; }
/// }
///
/// let mut claims = Claims::new().with::<ward::Kit>(ward::Verb::Take);
/// let (state, mut planner) = (ward::DEFAULT.initial_state(), Planner::new());
/// let mut agents = [Agent::new(), Agent::new()];
/// for agent in &mut agents {
///     agent.think(&state, &mut planner, &mut (), &claims, Duration::ZERO);
/// }
/// assert!(agents[0].commit(&mut claims).start.is_some());
/// assert!(agents[1].commit(&mut claims).start.is_none());
/// drop(agents);
/// assert!(!claims.is_claimed(ward::Kit::Red));
/// ```
pub struct Claims<D: Domain> {
    rules: Vec<Rule<D>>,
    /// Verbs, each with how many steps before its use a claim begins.
    lookaheads: Vec<(u32, usize)>,
    /// The facts whose objects are claimed.
    facts: Vec<D::Fact>,
    /// Sorted by id. Claims that have ended are swept out when another is added, and at each commit those of one object.
    objects: Vec<Places<D>>,
    swept: usize,
    /// The level of the last commit, by the size of its tables, and how many commits it has had in a row.
    streak: (usize, usize),
    pub(super) board: Board<D>,
}

/// The actions of a verb claim their arguments of a type.
struct Rule<D: Domain> {
    verb: u32,
    ty: TypeId,
    /// The fact that counts an object's amount. Without it, the claim is for a place.
    amount: Option<AmountOf<D>>,
}

type AmountOf<D> = Box<dyn Fn(Id) -> <D as Domain>::Fact + Send + Sync + UnwindSafe + RefUnwindSafe>;

/// The objects of one id, which differ from level to level.
struct Places<D: Domain> {
    object: u32,
    counts: Vec<(Level<D>, u32)>,
    claims: Vec<Claim<D>>,
}

impl<D: Domain> Claims<D> {
    /// No action claims anything.
    pub const fn new() -> Self {
        Self {
            rules: Vec::new(),
            lookaheads: Vec::new(),
            facts: Vec::new(),
            objects: Vec::new(),
            swept: 0,
            streak: (0, 0),
            board: Board::new(),
        }
    }

    /// Makes each action of `verb` claim a place at those of its arguments that are a `T`.
    #[must_use]
    pub fn with<T: Object<Domain = D>>(mut self, verb: D::Verb) -> Self {
        self.rules.push(Rule { verb: verb_index(verb) as u32, ty: TypeId(T::TYPE), amount: None });
        self
    }

    /// Makes each action of `verb` claim as much of a `T` as it lowers the fact that `amount` names.
    ///
    /// Other agents plan as if that much were gone already, so one stack of logs serves as many as it can.
    #[must_use]
    pub fn with_amount<T: Object<Domain = D>>(
        mut self,
        verb: D::Verb,
        amount: impl Fn(T) -> Key<D, i32> + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    ) -> Self {
        let amount: AmountOf<D> = Box::new(move |object| amount(T::from_id(object)).fact());
        self.rules.push(Rule { verb: verb_index(verb) as u32, ty: TypeId(T::TYPE), amount: Some(amount) });
        self
    }

    /// Begins the claims of an action of `verb` only once at most `steps` other actions are still to end before it.
    ///
    /// By default they begin with the plan.
    #[must_use]
    pub fn with_lookahead(mut self, verb: D::Verb, steps: usize) -> Self {
        let verb = verb_index(verb) as u32;
        self.lookaheads.retain(|(other, _)| *other != verb);
        self.lookaheads.push((verb, steps));
        self
    }

    /// Makes an agent claim a place at the object that this fact holds in its state, for as long as it does.
    ///
    /// A fact that holds a number or a truth claims nothing.
    #[must_use]
    pub fn with_fact<V: FactValue>(mut self, fact: Key<D, V>) -> Self {
        self.facts.push(fact.fact());
        self
    }

    /// Lets so many agents hold an object of this level at once. The default is one.
    ///
    /// Agents that hold it already keep it.
    pub fn set_places(&mut self, level: &Level<D>, object: impl Object<Domain = D>, places: u32) {
        let object = object.id().number;
        let counts = &mut self.places_mut(object).counts;
        counts.retain(|(other, _)| !is_same_object(other, level, object));
        counts.push((level.clone(), places));
    }

    /// How many agents can hold an object of this level at once.
    pub fn places(&self, level: &Level<D>, object: impl Into<Id>) -> u32 {
        let object = object.into().number;
        let mut counts = self.entry(object).into_iter().flat_map(|places| &places.counts);
        counts.find(|(other, _)| is_same_object(other, level, object)).map_or(1, |(_, places)| *places)
    }

    /// Every claim, in every level. An agent may hold one object for several reasons.
    pub fn iter(&self) -> impl Iterator<Item = &Claim<D>> {
        self.objects.iter().flat_map(|places| &places.claims).filter(|claim| claim.is_valid())
    }

    /// Whether some agent, in any level, holds the object or an amount of it.
    pub fn is_claimed(&self, object: impl Into<Id>) -> bool {
        self.of(object.into().number).next().is_some()
    }

    /// Whether this agent holds the object or an amount of it.
    pub fn is_held_by(&self, agent: &Agent<D>, object: impl Into<Id>) -> bool {
        self.of(object.into().number).any(|claim| claim.is_held_by(agent))
    }

    /// Claims a place at an object for an agent, whatever its plan, unless others hold them all. Says whether it did.
    pub fn claim(&mut self, agent: &mut Agent<D>, object: impl Object<Domain = D>) -> bool {
        agent.extras.make().holdings.keep(self, &mut agent.owner, agent.level.as_ref(), object.id().number)
    }

    /// Ends every claim that [`claim`](Self::claim) made on the object, in every level.
    pub fn release(&mut self, object: impl Into<Id>) {
        if let Some(places) = self.entry_mut(object.into().number) {
            places.claims.retain(|claim| claim.reason() != ClaimReason::Game);
        }
    }

    /// Ends the claim that [`claim`](Self::claim) made on the object for this agent alone.
    pub fn release_for(&mut self, agent: &Agent<D>, object: impl Into<Id>) {
        if let Some(places) = self.entry_mut(object.into().number) {
            places.claims.retain(|claim| claim.reason() != ClaimReason::Game || !claim.is_held_by(agent));
        }
    }

    /// Gives an agent that was just restored from a save the claims and the job that it held. Says whether all were free.
    ///
    /// Call it for every such agent before any thinks. Otherwise each takes its claims at its first commit, by
    /// when another may have planned for them.
    pub fn restore(&mut self, agent: &mut Agent<D>) -> bool {
        let has_job = D::JOBS.is_empty() || agent.restore_job(&mut self.board);
        let (Some(extras), Some(level)) = (agent.extras.get_mut(), &agent.level) else { return has_job };
        extras.holdings.take_saved(self, &mut agent.owner, level) && has_job
    }

    #[inline]
    pub(super) fn is_unused(&self) -> bool {
        self.rules.is_empty() && self.facts.is_empty()
    }

    /// Whether an agent's claims depend on its state, and not only on its plan.
    #[inline]
    pub(super) fn reads_state(&self) -> bool {
        !self.facts.is_empty()
    }

    pub(super) fn has_amounts(&self) -> bool {
        self.rules.iter().any(|rule| rule.amount.is_some())
    }

    fn entry(&self, object: u32) -> Option<&Places<D>> {
        Some(&self.objects[self.objects.binary_search_by_key(&object, |places| places.object).ok()?])
    }

    fn entry_mut(&mut self, object: u32) -> Option<&mut Places<D>> {
        let index = self.objects.binary_search_by_key(&object, |places| places.object).ok()?;
        Some(&mut self.objects[index])
    }

    fn of(&self, object: u32) -> impl Iterator<Item = &Claim<D>> + Clone {
        self.entry(object).into_iter().flat_map(|places| &places.claims).filter(|claim| claim.is_valid())
    }

    fn places_mut(&mut self, object: u32) -> &mut Places<D> {
        let index =
            self.objects.binary_search_by_key(&object, |places| places.object).unwrap_or_else(|index| {
                self.objects.insert(index, Places { object, counts: Vec::new(), claims: Vec::new() });
                index
            });
        &mut self.objects[index]
    }

    /// Tidies the next object, so that neither one that `level` has lost nor an older grounding of that level stays in memory.
    pub(super) fn sweep(&mut self, level: &Level<D>) {
        let stamp = level.table_bytes();
        self.streak = (stamp, if self.streak.0 == stamp { self.streak.1.wrapping_add(1) } else { 0 });
        // Once every object has been swept for this level, there is little left to find.
        if self.streak.1 > self.objects.len() && !self.streak.1.is_multiple_of(IDLE_SWEEP) {
            return;
        }
        self.swept = if self.swept + 1 < self.objects.len() { self.swept + 1 } else { 0 };
        let Some(Places { object, counts, claims }) = self.objects.get_mut(self.swept) else { return };
        claims.retain(Claim::is_valid);
        if !level.is_made_in_play() {
            return;
        }
        let is_older = |other: &Level<D>| {
            other != level
                && (level.follows(other)
                    || !other.follows(level)
                        && other.name() == level.name()
                        && other.next_id() <= level.next_id())
        };
        let is_lost = level.has_removed(*object);
        counts.retain(|(other, _)| !(is_lost && is_older(other)));
        for (other, _) in
            counts.iter_mut().filter(|(other, _)| is_older(other) && is_same_object(other, level, *object))
        {
            other.clone_from(level);
        }
        claims
            .iter_mut()
            .filter(|claim| claim.level().is_some_and(is_older))
            .for_each(|claim| claim.move_to(level));
        if is_lost && counts.is_empty() && claims.is_empty() {
            self.objects.remove(self.swept);
        }
    }

    /// The rules by which a verb claims this argument.
    fn rules_for<'a>(
        &'a self,
        facts: &'a Facts<'_>,
        verb: u32,
        object: u32,
    ) -> impl Iterator<Item = &'a Rule<D>> {
        self.rules.iter().filter(move |rule| rule.verb == verb && facts.is_member(rule.ty, ObjectId(object)))
    }

    fn needs_place(&self, facts: &Facts<'_>, verb: u32, object: u32) -> bool {
        self.rules_for(facts, verb, object).any(|rule| rule.amount.is_none())
    }

    /// How many of a plan's first actions can claim anything.
    fn horizon(&self) -> usize {
        let lookahead = |rule: &Rule<D>| self.lookaheads.iter().find(|(verb, _)| *verb == rule.verb);
        self.rules
            .iter()
            .map(|rule| lookahead(rule).map_or(usize::MAX, |(_, steps)| steps.saturating_add(1)))
            .max()
            .unwrap_or(0)
    }

    /// Whether an action with so many others before it is near enough to claim what it needs.
    fn is_in_view(&self, verb: u32, position: usize) -> bool {
        self.lookaheads.iter().all(|(other, steps)| *other != verb || position <= *steps)
    }
}

impl<D: Domain> Default for Claims<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: fmt::Debug + Domain> fmt::Debug for Claims<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
