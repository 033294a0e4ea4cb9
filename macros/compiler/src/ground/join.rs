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

    /// Frees its many lists.
    pub async fn discard(self, pace: &Pace) {
        for relation in self.by_fact {
            for lists in relation.by_argument {
                pace.discard(lists).await;
            }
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
    let mut keys = Vec::with_capacity(bindings.len() as usize);
    for id in 0..bindings.len() {
        keys.push((prefix(bindings.get(id)), bindings.get(id)));
        pace.spend(80).await;
    }
    pace.sort_by(&mut keys, 15, |a, b| a.0.cmp(&b.0).then_with(|| a.1.cmp(b.1))).await;
    let mut last = None;
    keys.into_iter().filter_map(move |key| (last.replace(key) != Some(key)).then_some(key.1))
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
}

/// A node of a join's tree, whose children are being visited.
struct Fork<'s> {
    bound: Parameters,
    binder: Binder<'s>,
    choices: alloc::vec::IntoIter<u32>,
    /// The part of the tree that is done, and the part that lies below one child, if siblings are alike.
    done: f64,
    share: f64,
}

/// A join tells the pace of its work after so many choices.
const CHOICES_AT_ONCE: u32 = 16;

impl<'s, 'm> Join<'s, 'm> {
    pub fn new(index: usize, schema: &'s Schema<'m>) -> Self {
        Self { schema, key: alloc::vec![index as u32; 1 + schema.parameters.len()] }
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
    pub(super) async fn join_all(&mut self, join: &mut Join<'_, '_>) {
        self.extend(join, 0, &[]).await;
    }

    /// Records every binding in which `patterns` match `tuple`.
    pub(super) async fn join_from(&mut self, join: &mut Join<'_, '_>, patterns: &[Pattern], tuple: u32) {
        if let Some(bound) = self.unify(join, patterns, &self.relations.tuples.get(tuple)[1..], 0) {
            self.extend(join, bound, patterns).await;
        }
    }

    /// Records every binding in which `patterns` stand for `objects`.
    pub(super) async fn join_given(
        &mut self,
        join: &mut Join<'_, '_>,
        patterns: &[Pattern],
        objects: &[u32],
    ) {
        if let Some(bound) = self.unify(join, patterns, objects, 0) {
            self.extend(join, bound, &[]).await;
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

    /// Goes on from a partial binding, in which the atom that was just `matched` is known to pass.
    async fn extend(&mut self, join: &mut Join<'_, '_>, bound: Parameters, matched: &[Pattern]) {
        let first_step = self.steps;
        let Some((binder, choices)) = self.choices(join, None, bound, matched) else { return };
        let share = 1.0 / choices.len() as f64;
        let mut forks = alloc::vec![Fork { bound, binder, choices: choices.into_iter(), done: 0.0, share }];
        let mut taken = 0u32;
        while let Some(fork) = forks.last_mut().filter(|_| self.excess.is_none()) {
            let Some(choice) = fork.choices.next() else {
                // A join is given up early if its pace shows that it cannot end within the limit.
                self.check_pace(self.steps - first_step, fork.done);
                forks.pop();
                continue;
            };
            let child = self.choose(join, fork, choice);
            fork.done += fork.share;
            forks.extend(child);
            taken = taken.wrapping_add(1);
            if taken.is_multiple_of(CHOICES_AT_ONCE) {
                self.rest().await;
            }
        }
    }

    /// Takes one of a fork's choices, and gives the next fork unless that ends the binding.
    #[inline]
    fn choose<'s>(&mut self, join: &mut Join<'s, '_>, fork: &Fork<'_>, choice: u32) -> Option<Fork<'s>> {
        let (bound, matched) = match fork.binder {
            Binder::Atom(patterns) => {
                (self.unify(join, patterns, &self.relations.tuples.get(choice)[1..], fork.bound)?, patterns)
            }
            Binder::Parameter(at) => {
                join.key[1 + at] = choice;
                (fork.bound | 1 << at, &[][..])
            }
        };
        let (binder, choices) = self.choices(join, Some(fork.bound), bound, matched)?;
        let share = fork.share / choices.len() as f64;
        Some(Fork { bound, binder, choices: choices.into_iter(), done: fork.done, share })
    }

    /// The fewest ways to go on from a partial binding. One that is whole is recorded instead.
    ///
    /// Conjuncts within `checked`, and the one just `matched`, are known to pass.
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
