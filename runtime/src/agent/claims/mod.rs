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
use super::rules::verb_index;
use crate::{Domain, FactValue, Id, Key, Level, Object};
use alloc::{boxed::Box, vec::Vec};
use bitplan_tables::Facts;
use bitplan_tables::model::{ObjectId, TypeId};
use core::fmt;
use core::panic::{RefUnwindSafe, UnwindSafe};
use record::is_same_object;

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
    /// By object id. Claims that have ended are swept out when another is added.
    objects: Vec<Places<D>>,
    amounts: Vec<Claim<D>>,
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
            amounts: Vec::new(),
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
        let object = object.id().0;
        let counts = &mut self.places_mut(object).counts;
        counts.retain(|(other, _)| !is_same_object(other, level, object));
        counts.push((level.clone(), places));
    }

    /// How many agents can hold an object of this level at once.
    pub fn places(&self, level: &Level<D>, object: impl Into<Id>) -> u32 {
        let object = object.into().0;
        let mut counts = self.objects.get(object as usize).into_iter().flat_map(|places| &places.counts);
        counts.find(|(other, _)| is_same_object(other, level, object)).map_or(1, |(_, places)| *places)
    }

    /// Every claim, in every level. An agent may hold one object for several reasons.
    pub fn iter(&self) -> impl Iterator<Item = &Claim<D>> {
        self.objects
            .iter()
            .flat_map(|places| &places.claims)
            .chain(&self.amounts)
            .filter(|claim| claim.is_valid())
    }

    /// Whether some agent, in any level, holds the object or an amount of it.
    pub fn is_claimed(&self, object: impl Into<Id>) -> bool {
        self.of(object.into().0).next().is_some()
    }

    /// Whether this agent holds the object or an amount of it.
    pub fn is_held_by(&self, agent: &Agent<D>, object: impl Into<Id>) -> bool {
        self.of(object.into().0).any(|claim| claim.is_held_by(agent))
    }

    /// Claims a place at an object for an agent, whatever its plan, unless others hold them all. Says whether it did.
    pub fn claim(&mut self, agent: &mut Agent<D>, object: impl Object<Domain = D>) -> bool {
        agent.extras.make().holdings.keep(self, &mut agent.owner, agent.level.as_ref(), object.id().0)
    }

    /// Ends every claim that [`claim`](Self::claim) made on the object, in every level.
    pub fn release(&mut self, object: impl Into<Id>) {
        if let Some(places) = self.objects.get_mut(object.into().index()) {
            places.claims.retain(|claim| claim.reason() != ClaimReason::Game);
        }
    }

    /// Ends the claim that [`claim`](Self::claim) made on the object for this agent alone.
    pub fn release_for(&mut self, agent: &Agent<D>, object: impl Into<Id>) {
        if let Some(places) = self.objects.get_mut(object.into().index()) {
            places.claims.retain(|claim| claim.reason() != ClaimReason::Game || !claim.is_held_by(agent));
        }
    }

    /// Gives an agent that was just restored from a save the claims that it held. Says whether all were free.
    ///
    /// Call it for every such agent before any thinks. Otherwise each takes its claims at its first commit, by
    /// when another may have planned for them.
    pub fn restore(&mut self, agent: &mut Agent<D>) -> bool {
        let (Some(extras), Some(level)) = (agent.extras.get_mut(), &agent.level) else { return true };
        extras.holdings.take_saved(self, &mut agent.owner, level)
    }

    #[inline]
    pub(super) fn is_unused(&self) -> bool {
        self.rules.is_empty() && self.facts.is_empty()
    }

    /// Whether an agent's claims depend on its state, and not only on its plan.
    #[inline]
    pub(super) fn reads_state(&self) -> bool {
        !self.facts.is_empty() || !self.amounts.is_empty()
    }

    pub(super) fn has_amounts(&self) -> bool {
        self.rules.iter().any(|rule| rule.amount.is_some())
    }

    fn of(&self, object: u32) -> impl Iterator<Item = &Claim<D>> {
        self.places_of(object)
            .chain(self.amounts.iter().filter(move |claim| claim.object().0 == object && claim.is_valid()))
    }

    fn places_of(&self, object: u32) -> impl Iterator<Item = &Claim<D>> + Clone {
        self.objects
            .get(object as usize)
            .into_iter()
            .flat_map(|places| &places.claims)
            .filter(|claim| claim.is_valid())
    }

    fn places_mut(&mut self, object: u32) -> &mut Places<D> {
        if self.objects.len() <= object as usize {
            self.objects
                .resize_with(object as usize + 1, || Places { counts: Vec::new(), claims: Vec::new() });
        }
        &mut self.objects[object as usize]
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
