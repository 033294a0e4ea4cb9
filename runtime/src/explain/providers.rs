//! Finds the actions that come nearest to providing a fact, whether or not they were ever ground.

use super::part::{Binding, Clause, Mentions, Part, same};
use super::possible::Possible;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{
    Atom, Comparison, Condition, Domain, Effect, Number, ObjectId, Term, Update, Value, VariableId, Verb,
};
use bitplan_tables::replay::Instance;

/// The most ways to one need that are kept, all equally near.
pub(super) const MOST_WAYS: usize = 8;
/// The distance of a need that can never hold, but that some verb has an effect on.
const BLOCKED: u32 = 1;
/// The distance of a need that is itself being explained.
const CIRCULAR: u32 = 100;
/// The distance of a need that no verb has an effect on.
pub(super) const HOPELESS: u32 = 10_000;

/// One way to meet a need: an action, or else one side of an "or".
#[derive(Clone)]
pub(super) struct Way<'m> {
    pub action: Option<(&'m Verb, Vec<ObjectId>)>,
    pub needs: Vec<Part<'m>>,
}

/// One effect of a verb, fitted to an instance.
#[derive(Clone)]
pub(super) struct Pattern<'m> {
    verb: &'m Verb,
    binding: Binding<'m>,
    /// The parameters, and the variables of the loops around the effect.
    variables: Vec<VariableId>,
    /// What must hold for the effect to fire on the instance.
    conditions: Vec<Condition>,
}

/// What an effect has to do to an instance.
pub(super) struct Change<'a> {
    pub instance: &'a Instance,
    /// What it is to meet, and whether a number has to rise for that. `None` is any change.
    pub toward: Option<(&'a Clause, bool)>,
}

impl Change<'_> {
    /// Every effect that might make the change.
    pub fn patterns<'m>(&self, domain: &'m Domain) -> Vec<Pattern<'m>> {
        let mut found = Vec::new();
        for verb in &domain.verbs {
            let (binding, variables) =
                (Binding::new(&verb.variables, &[]), (0..verb.arity).map(VariableId::new));
            let outer = Pattern { verb, binding, variables: variables.collect(), conditions: Vec::new() };
            self.collect(&verb.effects, &outer, &mut found);
        }
        found
    }

    fn collect<'m>(&self, effects: &[Effect], outer: &Pattern<'m>, found: &mut Vec<Pattern<'m>>) {
        for effect in effects {
            match effect {
                Effect::If(condition, body) => {
                    let mut inner = outer.clone();
                    inner.conditions.push(condition.clone());
                    self.collect(body, &inner, found);
                }
                Effect::For(variables, body) => {
                    let mut inner = outer.clone();
                    inner.variables.extend(variables);
                    self.collect(body, &inner, found);
                }
                Effect::Set(atom, _) | Effect::Assign(atom, _) | Effect::Update(atom, ..) => {
                    found.extend(self.fit(effect, atom, outer));
                }
            }
        }
    }

    fn fit<'m>(&self, effect: &Effect, atom: &Atom, outer: &Pattern<'m>) -> Option<Pattern<'m>> {
        let mut pattern = (atom.fact == self.instance.0).then(|| outer.clone())?;
        let mut arguments = atom.arguments.iter().zip(&self.instance.1);
        let fits = arguments.all(|(term, object)| pattern.unify(term, Some(*object)))
            && self.toward.is_none_or(|(clause, rise)| pattern.aim(effect, clause, rise));
        fits.then_some(pattern)
    }
}

impl Pattern<'_> {
    fn unify(&mut self, term: &Term, object: Option<ObjectId>) -> bool {
        match term {
            Term::Variable(variable) => {
                let bound = &mut self.binding.objects[variable.index()];
                *bound = bound.or(object);
                object.is_some() && *bound == object
            }
            Term::Object(named) => Some(*named) == object,
            Term::None => object.is_none(),
            Term::Fact(_) => {
                self.conditions.push(same(term, object));
                true
            }
        }
    }

    fn aim(&mut self, effect: &Effect, clause: &Clause, rise: bool) -> bool {
        let equal = clause.comparison == Comparison::Equal;
        match (effect, clause.value) {
            (Effect::Set(_, set), Value::Bool(value)) => (*set == value) == equal,
            (Effect::Assign(_, term), Value::Object(object)) if equal => self.unify(term, object),
            (Effect::Assign(_, term), Value::Object(object)) => {
                self.conditions.push(Condition::Not(same(term, object).into()));
                true
            }
            (Effect::Update(_, Update::Assign, Number::Integer(set)), Value::Integer(value)) => {
                // From beyond the mark, another effect may lead back to it.
                clause.comparison.holds(*set, value.into()) || equal && (*set > value.into()) == rise
            }
            (Effect::Update(_, update, Number::Integer(amount)), _) => {
                clause.comparison == Comparison::Unequal
                    || ((*update == Update::Increase) == (*amount > 0)) == rise
            }
            _ => true,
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
        self.keep(distance, || Way { action: None, needs });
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
        // Each need is weighed as soon as the last of its variables is bound.
        let mut stages = vec![Vec::new(); free.len() + 1];
        for condition in [&verb.pre].into_iter().chain(conditions) {
            for need in Part::new(condition, true, binding).conjuncts(self.possible.replay) {
                let mentioned = Mentions::of(&need.condition).variables;
                let last = free.iter().rposition(|id| mentioned.contains(id));
                stages[last.map_or(0, |place| place + 1)].push(need);
            }
        }
        self.bind(verb, &mut binding.clone(), &free, &mut stages, 0, 0);
    }

    fn bind(
        &mut self,
        verb: &'m Verb,
        binding: &mut Binding<'m>,
        free: &[VariableId],
        stages: &mut [Vec<Part<'m>>],
        stage: usize,
        mut distance: u32,
    ) {
        self.possible.spent += 1;
        for need in &mut stages[stage] {
            free[..stage]
                .iter()
                .for_each(|id| need.binding.objects[id.index()] = binding.objects[id.index()]);
            distance = distance.saturating_add(self.distance_of(need));
            if !self.has_room(distance) {
                return;
            }
        }
        let Some(next) = free.get(stage) else {
            let action = Some((verb, binding.objects[..verb.arity].iter().flatten().copied().collect()));
            return self.keep(distance, || Way { action, needs: stages.concat() });
        };
        for object in self.possible.replay.members(binding.variables[next.index()].ty) {
            if self.has_room(distance) {
                binding.objects[next.index()] = Some(*object);
                self.bind(verb, binding, free, stages, stage + 1, distance);
            }
        }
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

impl<'m> Possible<'_, 'm> {
    /// Every effect that might make a false clause true.
    pub(super) fn patterns(&mut self, clause: &Clause) -> Vec<Pattern<'m>> {
        self.spent += self.domain.verbs.len() as u64 / 4;
        let now = self.facts.get(self.facts.slot(clause.instance.0, &clause.instance.1), self.state);
        let rise = match clause.comparison {
            Comparison::AtLeast | Comparison::Greater => true,
            Comparison::AtMost | Comparison::Less => false,
            Comparison::Equal | Comparison::Unequal => now < clause.value,
        };
        Change { instance: &clause.instance, toward: Some((clause, rise)) }.patterns(self.domain)
    }
}
