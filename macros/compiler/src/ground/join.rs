//! Finds a schema's bindings by joining its atoms over the tuples that can be true.

use super::Grounder;
use super::interner::Interner;
use super::limit::Excess;
use super::schema::{Parameters, Pattern, Role, Schema};
use super::world::NONE;
use crate::Pace;
use alloc::vec::Vec;
use bitplan_tables::model::FactId;
use bitplan_tables::{FALSE, OwnedLists};

/// Tuples that can be true: a fact, its arguments, and its object if it holds one.
#[derive(Default)]
pub(super) struct Relations {
    pub tuples: Interner,
    /// How many of the tuples joins can see. The rest are admitted one by one, so that a binding is found once.
    admitted: u32,
    by_fact: Vec<Relation>,
    /// The ids of the objects, where they do not simply count up.
    ids: Vec<u32>,
}

#[derive(Default)]
struct Relation {
    all: Vec<u32>,
    /// By position, then by the object's [`rank`].
    by_argument: Vec<Vec<Vec<u32>>>,
}

/// One more than an object's place among all, which puts `NONE` first.
#[inline]
fn rank(ids: &[u32], object: u32) -> usize {
    if ids.is_empty() || object == NONE {
        object.wrapping_add(1) as usize
    } else {
        ids.partition_point(|id| *id <= object)
    }
}

impl Relations {
    pub fn new(facts: usize, ids: &[u32]) -> Self {
        Self {
            tuples: Interner::default(),
            admitted: 0,
            ids: ids.into(),
            by_fact: (0..facts).map(|_| Relation::default()).collect(),
        }
    }

    /// Shows joins the next tuple, and returns its id.
    pub fn admit(&mut self) -> Option<u32> {
        let id = Some(self.admitted).filter(|id| *id < self.tuples.len())?;
        self.admitted += 1;
        let tuple = self.tuples.get(id);
        let relation = &mut self.by_fact[tuple[0] as usize];
        relation.all.push(id);
        relation.by_argument.resize_with(tuple.len() - 1, Vec::new);
        for (by_object, object) in relation.by_argument.iter_mut().zip(&tuple[1..]) {
            let index = rank(&self.ids, *object);
            if by_object.len() <= index {
                by_object.resize_with(index + 1, Vec::new);
            }
            by_object[index].push(id);
        }
        Some(id)
    }

    /// The shortest list that holds every tuple with these (position, object) pairs.
    pub fn narrowest(&self, fact: FactId, known: impl Iterator<Item = (usize, u32)>) -> &[u32] {
        let relation = &self.by_fact[fact.index()];
        let mut best = &relation.all[..];
        for (position, object) in known {
            let by_object = relation.by_argument.get(position);
            let list =
                by_object.and_then(|lists| lists.get(rank(&self.ids, object))).map_or(&[][..], |list| list);
            if list.len() < best.len() {
                best = list;
            }
        }
        best
    }
}

/// Bindings in order, each once: a tuple that matches two atoms of a schema finds some twice.
pub(super) async fn sorted<'b>(
    pace: &Pace,
    bindings: &'b OwnedLists,
) -> impl Iterator<Item = &'b [u32]> + use<'b> {
    // Comparing a word settles nearly every pair.
    let prefix = |key: &[u32]| {
        (0..4).fold(0u128, |word, at| word << 32 | u128::from(key.get(at).copied().unwrap_or(0)))
    };
    let mut keys: Vec<_> =
        (0..bindings.len()).map(|id| (prefix(bindings.get(id)), bindings.get(id))).collect();
    pace.spend(80 * keys.len()).await;
    pace.sort_by(&mut keys, 15, |a, b| a.0.cmp(&b.0).then_with(|| a.1.cmp(b.1))).await;
    keys.dedup();
    keys.into_iter().map(|(_, key)| key)
}

/// What a join's choices are: tuples that match an atom, or objects for a parameter.
#[derive(Clone, Copy)]
enum Binder<'s> {
    Atom(&'s [Pattern]),
    Parameter(usize),
}

/// One run of a join.
pub(super) struct Join<'s, 'm> {
    pub schema: &'s Schema<'m>,
    /// The schema's index and then each parameter's object: the key of a binding.
    pub key: Vec<u32>,
    /// The steps that had been spent when it began.
    first_step: u64,
    /// The part of its tree that is done, and the part that lies below the present binding, if siblings are alike.
    done: f64,
    share: f64,
}

impl<'s, 'm> Join<'s, 'm> {
    pub fn new(index: usize, schema: &'s Schema<'m>) -> Self {
        Self {
            schema,
            key: alloc::vec![index as u32; 1 + schema.parameters.len()],
            first_step: 0,
            done: 0.0,
            share: 1.0,
        }
    }

    fn known(&self, pattern: Pattern, bound: Parameters) -> Option<u32> {
        match pattern {
            Pattern::Object(object) => Some(object),
            Pattern::Parameter(at) => (bound >> at & 1 != 0).then(|| self.key[1 + at]),
        }
    }
}

impl Grounder<'_> {
    /// Records every binding.
    ///
    /// It does as [`extend`](Self::extend), but can stop after each choice for its first parameter.
    pub(super) async fn join_all(&mut self, join: &mut Join<'_, '_>) {
        (join.first_step, join.done, join.share) = (self.steps, 0.0, 1.0);
        let Some((binder, choices)) = self.choices(join, None, 0, &[]) else { return };
        let share = 1.0 / choices.len() as f64;
        for (index, choice) in choices.iter().enumerate() {
            (join.done, join.share) = (index as f64 * share, share);
            self.choose(join, 0, binder, *choice);
            if self.excess.is_some() {
                return;
            }
            self.rest().await;
        }
    }

    /// Records every binding in which `patterns` match `tuple`.
    pub(super) fn join_from(&mut self, join: &mut Join<'_, '_>, patterns: &[Pattern], tuple: u32) {
        if let Some(bound) = self.unify(join, patterns, &self.relations.tuples.get(tuple)[1..], 0) {
            (join.first_step, join.done, join.share) = (self.steps, 0.0, 1.0);
            self.extend(join, None, bound, patterns);
        }
    }

    /// Records every binding in which `patterns` stand for `objects`.
    pub(super) fn join_given(&mut self, join: &mut Join<'_, '_>, patterns: &[Pattern], objects: &[u32]) {
        if let Some(bound) = self.unify(join, patterns, objects, 0) {
            (join.first_step, join.done, join.share) = (self.steps, 0.0, 1.0);
            self.extend(join, None, bound, &[]);
        }
    }

    fn unify(
        &self,
        join: &mut Join<'_, '_>,
        patterns: &[Pattern],
        objects: &[u32],
        mut bound: Parameters,
    ) -> Option<Parameters> {
        for (&pattern, &object) in patterns.iter().zip(objects) {
            match (join.known(pattern, bound), pattern) {
                (None, Pattern::Parameter(at)) => {
                    let parameter = join.schema.parameters[at];
                    if !(self.world.is_member(parameter.ty, object) || object == NONE && parameter.optional) {
                        return None;
                    }
                    join.key[1 + at] = object;
                    bound |= 1 << at;
                }
                (known, _) if known == Some(object) => {}
                _ => return None,
            }
        }
        Some(bound)
    }

    /// Goes on from a partial binding. Conjuncts within `checked`, and the one just `matched`, are known to pass.
    fn extend(
        &mut self,
        join: &mut Join<'_, '_>,
        checked: Option<Parameters>,
        bound: Parameters,
        matched: &[Pattern],
    ) {
        let Some((binder, choices)) = self.choices(join, checked, bound, matched) else { return };
        let (mut done, share) = (join.done, join.share / choices.len() as f64);
        for choice in choices {
            (join.done, join.share) = (done, share);
            self.choose(join, bound, binder, choice);
            done += share;
            if self.excess.is_some() {
                return;
            }
        }
        // A join is given up early if its pace shows that it cannot end within the limit.
        self.check_pace(self.steps - join.first_step, done);
    }

    #[inline]
    fn choose(&mut self, join: &mut Join<'_, '_>, bound: Parameters, binder: Binder<'_>, choice: u32) {
        match binder {
            Binder::Atom(patterns) => {
                if let Some(wider) =
                    self.unify(join, patterns, &self.relations.tuples.get(choice)[1..], bound)
                {
                    self.extend(join, Some(bound), wider, patterns);
                }
            }
            Binder::Parameter(at) => {
                join.key[1 + at] = choice;
                self.extend(join, Some(bound), bound | 1 << at, &[]);
            }
        }
    }

    /// The fewest ways to go on from a partial binding. One that is whole is recorded instead.
    #[inline]
    fn choices<'s>(
        &mut self,
        join: &mut Join<'s, '_>,
        checked: Option<Parameters>,
        bound: Parameters,
        matched: &[Pattern],
    ) -> Option<(Binder<'s>, Vec<u32>)> {
        if !self.spend() || !self.passes(join, checked, bound, matched) {
            return None;
        }
        if bound.count_ones() as usize == join.schema.parameters.len() {
            self.bindings.push(&join.key);
            self.exceed(self.bindings.len() as usize > self.limit, Excess::Bindings);
            return None;
        }
        let schema = join.schema;
        let open = schema.conjuncts.iter().filter(|conjunct| conjunct.mentions & !bound != 0);
        let candidates = open.filter_map(|conjunct| {
            let Role::Join(fact, patterns) = &conjunct.role else { return None };
            let known = patterns
                .iter()
                .enumerate()
                .filter_map(|(at, pattern)| Some((at, join.known(*pattern, bound)?)));
            Some((patterns, self.relations.narrowest(*fact, known)))
        });
        // Copied, since the rest of the join needs the whole grounder.
        let best = candidates
            .min_by_key(|(_, tuples)| tuples.len())
            .map(|(patterns, tuples)| (patterns, tuples.to_vec()));
        if schema.has_alternatives
            && let Some((at, objects)) =
                self.narrowest_parameter(join, bound, best.as_ref().map(|(_, tuples)| tuples.len()))
        {
            return Some((Binder::Parameter(at), objects));
        }
        Some(best.map_or_else(
            || self.choices_by_type(join, bound),
            |(patterns, tuples)| (Binder::Atom(patterns), tuples),
        ))
    }

    /// The parameter that a conjunct other than an atom narrows to the fewest objects, if those beat `rival`.
    fn narrowest_parameter(
        &mut self,
        join: &Join<'_, '_>,
        bound: Parameters,
        rival: Option<usize>,
    ) -> Option<(usize, Vec<u32>)> {
        self.scope.enter_partly(join.schema, &join.key[1..], bound);
        let (mut fewest, mut best) = (rival.unwrap_or(usize::MAX), None);
        for conjunct in
            join.schema.conjuncts.iter().filter(|conjunct| !matches!(conjunct.role, Role::Join(..)))
        {
            let open = join
                .schema
                .parameters
                .iter()
                .enumerate()
                .filter(|(at, _)| (conjunct.mentions & !bound) >> at & 1 != 0);
            for (at, parameter) in open {
                let found = self.sources(parameter.variable, &conjunct.condition, true);
                if let Some((count, sources)) = found.filter(|(count, _)| *count < fewest) {
                    (fewest, best) = (count, Some((at, sources)));
                }
            }
        }
        best.map(|(at, sources)| (at, self.drawn_from(&sources, join.schema.parameters[at].ty)))
    }

    /// Each object for a parameter that no atom binds.
    fn choices_by_type(&mut self, join: &Join<'_, '_>, bound: Parameters) -> (Binder<'static>, Vec<u32>) {
        let schema = join.schema;
        let filters = schema.conjuncts.iter().filter(|conjunct| matches!(conjunct.role, Role::Filter));
        let filtered = filters.fold(0, |all, conjunct| all | conjunct.mentions) & !bound;
        if filtered == 0 {
            // Nothing can prune the rest, so a product past the limit is refused without making it.
            let free = schema.parameters.iter().enumerate().filter(|(at, _)| bound >> at & 1 == 0);
            let types: Vec<_> = free.map(|(_, parameter)| parameter.ty).collect();
            self.exceed(self.world.combinations(&types) > self.limit as u64, Excess::Product);
        }
        let at = if filtered == 0 { bound.trailing_ones() } else { filtered.trailing_zeros() } as usize;
        let parameter = schema.parameters[at];
        let objects = parameter
            .optional
            .then_some(NONE)
            .into_iter()
            .chain(self.world.members(parameter.ty).iter().copied());
        (Binder::Parameter(at), objects.collect())
    }

    /// Checks the atoms and filters whose last parameter was just bound.
    fn passes(
        &mut self,
        join: &Join<'_, '_>,
        checked: Option<Parameters>,
        bound: Parameters,
        matched: &[Pattern],
    ) -> bool {
        let is_due = |mentions: Parameters| {
            mentions & !bound == 0 && checked.is_none_or(|checked| mentions & !checked != 0)
        };
        join.schema.conjuncts.iter().filter(|conjunct| is_due(conjunct.mentions)).all(|conjunct| {
            match &conjunct.role {
                Role::Join(_, patterns) if !matched.is_empty() && core::ptr::eq(&patterns[..], matched) => {
                    true
                }
                Role::Join(fact, patterns) => {
                    self.key.clear();
                    self.key.push(fact.0);
                    self.key.extend(patterns.iter().filter_map(|pattern| join.known(*pattern, bound)));
                    self.relations.tuples.find(&self.key).is_some_and(|tuple| tuple < self.relations.admitted)
                }
                Role::Filter => {
                    self.scope.enter(join.schema, &join.key[1..]);
                    self.condition(&conjunct.condition) != FALSE
                }
                Role::Deferred => true,
            }
        })
    }
}
