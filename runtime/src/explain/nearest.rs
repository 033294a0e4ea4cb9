//! Of all the ways to meet a need, finds those that lack the least.

use super::part::{Binding, Clause, Part};
use super::possible::Possible;
use super::providers::{Pattern, range_conditions};
use alloc::vec::Vec;
use bitplan_tables::model::{Atom, Mentions, ObjectId, VariableId, Verb};

/// The most ways to one need that are kept, all equally near.
const MOST_WAYS: usize = 8;
/// The distance of a need that can never hold, but that some verb has an effect on.
const BLOCKED: u32 = 1;
/// The distance of a need that is itself being explained.
const CIRCULAR: u32 = 100;
/// The distance of a need that no verb has an effect on.
const HOPELESS: u32 = 10_000;

/// One way to meet a need: an action, or else one side of an "or".
#[derive(Clone)]
pub(super) struct Way<'m> {
    pub action: Option<(&'m Verb, Vec<ObjectId>)>,
    /// The variables that the need left open.
    pub chosen: Vec<VariableId>,
    pub needs: Vec<Part<'m>>,
}

/// An action while its variables are being bound.
struct Draft<'m> {
    verb: &'m Verb,
    binding: Binding<'m>,
    free: Vec<VariableId>,
    /// Each need, after the variables that it waits for.
    needs: Vec<(Vec<VariableId>, Part<'m>)>,
}

impl<'m> Draft<'m> {
    fn set(&mut self, variable: VariableId, object: Option<ObjectId>) {
        let bindings = self.needs.iter_mut().map(|(_, need)| &mut need.binding).chain([&mut self.binding]);
        bindings.for_each(|binding| binding.objects[variable.index()] = object);
    }

    /// The needs that waited for this variable, and wait for no other.
    fn settled_by(&self, variable: VariableId) -> impl Iterator<Item = &Part<'m>> {
        let is_bound = |id: &VariableId| self.binding.objects[id.index()].is_some();
        let settled =
            self.needs.iter().filter(move |(ids, _)| ids.contains(&variable) && ids.iter().all(is_bound));
        settled.map(|(_, need)| need)
    }

    fn way(&self) -> Way<'m> {
        let arguments = self.binding.objects[..self.verb.arity].iter().flatten().copied().collect();
        Way {
            action: Some((self.verb, arguments)),
            chosen: self.free.clone(),
            needs: self.needs.iter().map(|(_, need)| need.clone()).collect(),
        }
    }
}

/// Keeps the ways that lack the least.
pub(super) struct Nearest<'a, 'p, 'm> {
    possible: &'a mut Possible<'p, 'm>,
    /// The needs that are being explained.
    open: &'a [Clause],
    /// Ways nearer than this are of no interest.
    least: u32,
    pub distance: u32,
    pub ways: Vec<Way<'m>>,
}

impl<'a, 'p, 'm> Nearest<'a, 'p, 'm> {
    /// With `blocked`, it passes over ways whose every need seems possible.
    pub fn new(possible: &'a mut Possible<'p, 'm>, open: &'a [Clause], blocked: bool) -> Self {
        Self { possible, open, least: blocked.into(), distance: u32::MAX, ways: Vec::new() }
    }

    pub fn offer_alternative(&mut self, alternative: Part<'m>) {
        let needs = alternative.conjuncts(self.possible.replay);
        let distance = needs.iter().map(|need| self.distance_of(need)).fold(0, u32::saturating_add);
        self.keep(distance, || Way { action: None, chosen: Vec::new(), needs });
    }

    pub fn offer_actions(&mut self, patterns: &[Pattern<'m>]) {
        // Most lists of arguments break a fixed fact. The first pass leaves those at once.
        for limit in [HOPELESS - 1, u32::MAX] {
            if self.ways.is_empty() {
                self.distance = limit;
                patterns.iter().for_each(|pattern| self.offer_pattern(pattern));
            }
        }
    }

    /// How far a need is from holding. Zero if it seems possible.
    pub fn distance_of(&mut self, need: &Part<'m>) -> u32 {
        if self.possible.allows(need) {
            return 0;
        }
        let domain = self.possible.domain;
        let changes = |atom: &&Atom| !domain.facts[atom.fact.index()].fixed;
        if !Mentions::of(&need.condition).atoms.iter().any(changes) {
            return HOPELESS;
        }
        match self.possible.clause(need) {
            Some(clause) if self.open.contains(&clause) => CIRCULAR,
            Some(clause) if self.possible.patterns(&clause).is_empty() => HOPELESS,
            _ => BLOCKED,
        }
    }

    fn offer_pattern(&mut self, pattern: &Pattern<'m>) {
        let Pattern { verb, binding, variables, conditions } = pattern;
        let typed = |id: &VariableId| {
            let ty = binding.variables[id.index()].ty;
            binding.objects[id.index()].is_none_or(|object| self.possible.facts.is_member(ty, object))
        };
        if !variables.iter().all(typed) {
            return;
        }
        let free: Vec<_> =
            variables.iter().copied().filter(|id| binding.objects[id.index()].is_none()).collect();
        let ranges = range_conditions(self.possible.domain, verb);
        let conditions = [&verb.pre].into_iter().chain(conditions).chain(&ranges);
        let parts = conditions
            .flat_map(|condition| Part::new(condition, true, binding).conjuncts(self.possible.replay));
        let needs = parts.map(|part| {
            let mentioned = Mentions::of(&part.condition).variables;
            (free.iter().copied().filter(|id| mentioned.contains(id)).collect(), part)
        });
        let mut draft = Draft { verb, binding: binding.clone(), free: free.clone(), needs: needs.collect() };
        let settled = draft.needs.iter().filter(|(waits_for, _)| waits_for.is_empty());
        let distance = settled.map(|(_, need)| self.distance_of(need)).fold(0, u32::saturating_add);
        self.bind(&mut draft, &free, distance);
    }

    /// Binds the variable that has the fewest choices left, to its nearest choice first.
    fn bind(&mut self, draft: &mut Draft<'m>, free: &[VariableId], distance: u32) {
        let each = free.iter().map(|variable| (*variable, self.choices(draft, *variable, distance)));
        let Some((variable, choices)) = each.min_by_key(|(_, choices)| choices.len()) else {
            return self.keep(distance, || draft.way());
        };
        let rest: Vec<_> = free.iter().copied().filter(|other| *other != variable).collect();
        for (distance, object) in choices {
            if self.has_room(distance) {
                draft.set(variable, Some(object));
                self.bind(draft, &rest, distance);
            }
        }
        draft.set(variable, None);
    }

    /// The objects that may still give a near way, each with the distance so far. Nearest first.
    fn choices(
        &mut self,
        draft: &mut Draft<'m>,
        variable: VariableId,
        distance: u32,
    ) -> Vec<(u32, ObjectId)> {
        let mut choices = Vec::new();
        for object in self.possible.replay.members(draft.binding.variables[variable.index()].ty) {
            self.possible.spent += 1;
            draft.set(variable, Some(*object));
            let total = draft.settled_by(variable).try_fold(distance, |total, need| {
                Some(total.saturating_add(self.distance_of(need))).filter(|total| self.has_room(*total))
            });
            choices.extend(total.map(|total| (total, *object)));
        }
        draft.set(variable, None);
        choices.sort_unstable();
        choices
    }

    fn has_room(&self, distance: u32) -> bool {
        let near = distance < self.distance || distance == self.distance && self.ways.len() < MOST_WAYS;
        near && !self.possible.is_exhausted()
    }

    fn keep(&mut self, distance: u32, way: impl FnOnce() -> Way<'m>) {
        if distance >= self.least && self.has_room(distance) {
            if distance < self.distance {
                self.ways.clear();
            }
            self.distance = distance;
            self.ways.push(way());
        }
    }
}
