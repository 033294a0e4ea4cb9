//! Follows an impossible need down through the actions that could provide it.
//!
//! Which way it follows is a guess at what helps most. Each need that it names is proved never to hold.

use super::conflict::Prover;
use super::nearest::{Nearest, Way};
use super::part::{Clause, Part};
use super::possible::Possible;
use super::providers::Change;
use super::report::{Cause, Impossibility, Need};
use super::summary::summarize;
use alloc::{string::String, vec, vec::Vec};
use bitplan_tables::model::{Condition, Mentions, Value, VariableId};
use core::cmp::Reverse;

/// A chain ends at this length, which also bounds the recursion.
const LONGEST_CHAIN: usize = 64;
const MOST_VISITS: usize = 500;

pub(super) struct Chains<'p, 'm> {
    possible: Possible<'p, 'm>,
    prover: Prover<'m>,
    /// The chain so far.
    path: Vec<Need>,
    /// Its needs, but for a conflict.
    parts: Vec<Part<'m>>,
    /// Those of its needs that are simple.
    open: Vec<Clause>,
    visited: Vec<String>,
    best: Option<Impossibility>,
}

impl<'p, 'm> Chains<'p, 'm> {
    /// The parts must be proved never to hold together.
    pub fn explain(possible: Possible<'p, 'm>, prover: Prover<'m>, parts: Vec<Part<'m>>) -> Impossibility {
        let way = &Way { action: None, chosen: Vec::new(), needs: parts };
        let (path, parts, open, visited) = Default::default();
        let mut chains = Self { possible, prover, path, parts, open, visited, best: None };
        chains.follow_way(way, true);
        chains.best.unwrap_or_else(|| Impossibility::outright(Cause::Unreachable))
    }

    fn is_done(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.cause.is_root()) || self.visited.len() >= MOST_VISITS
    }

    fn show(&self, Part { condition, wanted, binding }: &Part<'m>) -> String {
        self.possible.replay.show_condition(condition, *wanted, binding.variables, &binding.objects)
    }

    /// `proved` says that the way's needs are known never to hold together.
    fn follow_way(&mut self, way: &Way<'m>, proved: bool) {
        let mut nearest = Nearest::new(&mut self.possible, &self.open, false);
        let mut blocked: Vec<_> = way.needs.iter().map(|need| (nearest.distance_of(need), need)).collect();
        // A need that is hopeless, or else one that closes a circle, settles the matter.
        let farthest = blocked.iter().map(|(distance, _)| *distance).max();
        blocked.retain(|(distance, _)| *distance > 0 && Some(*distance) == farthest);
        let action = way.action.as_ref().map(|(verb, list)| self.possible.replay.show_action(verb, list));
        for (_, need) in &blocked {
            match self.for_any_object(way, need) {
                Some((need, action)) => self.follow_need(&need, action, true),
                None => self.follow_need(need, action.clone(), true),
            }
        }
        if !blocked.is_empty() {
            return;
        }
        match &self.conflicting(&way.needs, proved)[..] {
            [] => {}
            [need] => self.follow_need(need, action, false),
            needs => {
                let mut conditions: Vec<_> = needs.iter().map(|need| self.show(need)).collect();
                conditions.dedup();
                self.path.push(Need { action, conditions });
                self.end(Cause::Conflict);
                self.path.pop();
            }
        }
    }

    /// A fixed fact that is false whichever objects the way takes is no fault of those that it took. So `unlock(Gate, RedKey)`
    /// with the need `fits(RedKey, Gate)` becomes `unlock(Gate, _)` with `any(|key: Key| fits(key, Gate))`.
    fn for_any_object(&mut self, way: &Way<'m>, need: &Part<'m>) -> Option<(Part<'m>, Option<String>)> {
        let (mentions, facts) = (Mentions::of(&need.condition), &self.possible.domain.facts);
        let free: Vec<_> = way.chosen.iter().copied().filter(|id| mentions.variables.contains(id)).collect();
        if free.is_empty() || !mentions.atoms.iter().all(|atom| facts[atom.fact.index()].fixed) {
            return None;
        }
        let mut binding = need.binding.clone();
        free.iter().for_each(|id| binding.objects[id.index()] = None);
        let body =
            if need.wanted { need.condition.clone() } else { Condition::Not(need.condition.clone().into()) };
        let general = Part { condition: Condition::Exists(free.clone(), body.into()), wanted: true, binding };
        let action = way.action.as_ref().map(|(verb, arguments)| {
            let is_named = |place| !free.contains(&VariableId::new(place));
            let named =
                arguments.iter().enumerate().map(|(place, object)| is_named(place).then_some(*object));
            self.possible.replay.show_pattern(&verb.name, named)
        });
        (!self.possible.allows(&general)).then_some((general, action))
    }

    /// Some of the needs that are proved never to hold together, or none.
    fn conflicting<'n>(&mut self, needs: &'n [Part<'m>], proved: bool) -> Vec<&'n Part<'m>> {
        let (simple, clauses): (Vec<_>, Vec<_>) =
            needs.iter().filter_map(|need| Some((need, self.possible.clause(need)?))).unzip();
        match self.prover.conflict(self.possible.hooks.0, &clauses, proved && simple.len() == needs.len()) {
            Some(places) => places.into_iter().map(|place| simple[place]).collect(),
            None => needs.iter().filter(|_| proved).collect(),
        }
    }

    /// `bounded` says that the need lies outside the bounds of what can be reached. Otherwise a search
    /// has refuted it.
    fn follow_need(&mut self, need: &Part<'m>, action: Option<String>, bounded: bool) {
        if self.is_done() && self.best.is_some() {
            return;
        }
        let (text, clause) = (self.show(need), self.possible.clause(need));
        let circular = self.path.iter().any(|earlier| earlier.conditions[0] == text);
        self.path.push(Need { action, conditions: vec![text.clone()] });
        self.parts.push(need.clone());
        if circular {
            self.end(Cause::Circular);
        } else if !self.visited.contains(&text) {
            self.visited.push(text);
            let depth = self.open.len();
            self.open.extend(clause.clone());
            self.expand(need, clause.as_ref(), bounded);
            self.open.truncate(depth);
        }
        self.parts.pop();
        self.path.pop();
    }

    fn expand(&mut self, need: &Part<'m>, clause: Option<&Clause>, bounded: bool) {
        let (mentions, facts) = (Mentions::of(&need.condition), &self.possible.domain.facts);
        let definition = self.possible.definition(need);
        let alternatives = definition.as_ref().unwrap_or(need).alternatives(self.possible.replay);
        let alternatives = alternatives.or(definition.map(|body| vec![body]));
        if mentions.atoms.iter().all(|atom| facts[atom.fact.index()].fixed) {
            return self.end(if mentions.hooks { Cause::Hook } else { Cause::Fixed });
        }
        let patterns = match clause {
            Some(clause) => self.possible.patterns(clause),
            None if alternatives.is_some() => Vec::new(),
            None => {
                let instances = self.possible.inputs(&mentions.atoms, &need.binding, LONGEST_CHAIN);
                let changes = instances.iter().map(|instance| Change { instance, toward: None });
                changes.flat_map(|change| change.patterns(self.possible.domain)).collect()
            }
        };
        // For a number, an action that can run may still fall short. Then the blocked ones tell more.
        let is_number = clause.is_none_or(|clause| matches!(clause.value, Value::Integer(_)));
        let mut nearest = Nearest::new(&mut self.possible, &self.open, bounded && is_number);
        nearest.offer_actions(&patterns);
        alternatives.into_iter().flatten().for_each(|alternative| nearest.offer_alternative(alternative));
        let ways = nearest.ways;
        let unprovided = clause.is_some() && (patterns.is_empty() || ways.is_empty() && !is_number);
        if unprovided && !self.possible.is_exhausted() {
            return self.end(Cause::NoProvider);
        }
        if ways.is_empty()
            && bounded
            && let Some(clause) = clause.filter(|_| is_number)
        {
            let (fact, bounds) = (&clause.instance, self.possible.bounds(&clause.instance));
            let fact = self.possible.replay.show_scaled(fact);
            return self.end(Cause::Bounded { fact, least: bounds.low, most: bounds.high });
        }
        self.end(Cause::Unreachable);
        for way in &ways {
            if self.path.len() < LONGEST_CHAIN && !self.is_done() {
                self.follow_way(way, false);
            }
        }
    }

    /// Offers the chain so far. Short of a root cause, the circle that involves the most verbs tells most.
    fn end(&mut self, cause: Cause) {
        let rank = |chain: &[Need], cause: &Cause| {
            let first = chain.iter().position(|need| need.conditions == chain[chain.len() - 1].conditions);
            let start = first.filter(|_| *cause == Cause::Circular).map_or(0, |first| first + 1);
            let mut verbs: Vec<_> = chain[start..].iter().filter_map(Need::verb).collect();
            verbs.sort_unstable();
            verbs.dedup();
            (cause.is_root(), *cause == Cause::Circular, verbs.len(), Reverse(chain.len()))
        };
        if self.best.as_ref().is_none_or(|best| rank(&self.path, &cause) > rank(&best.chain, &best.cause)) {
            let summary = summarize(&mut self.possible, &self.path, &self.parts, &cause);
            self.best = Some(Impossibility { summary, chain: self.path.clone(), cause });
        }
    }
}
