//! A verb or goal in the form that grounding works on: implicit parameters made explicit, and the
//! precondition split into conjuncts that know their variables.

use super::walk::Depth;
use super::world::{NONE, World};
use alloc::vec::Vec;
use bitplan_tables::model::*;
use core::mem;

/// A set of a schema's parameters, by position.
pub(crate) type Parameters = u64;

pub(crate) const MOST_PARAMETERS: usize = Parameters::BITS as usize;

pub(crate) struct Schema<'m> {
    /// "verb", "goal", "method" or "derived fact".
    pub kind: &'static str,
    pub name: &'m Name,
    /// The declared variables, then the implicit parameters.
    pub variables: Vec<Variable>,
    /// How many parameters are explicit.
    pub arity: usize,
    /// The explicit parameters, then the implicit ones.
    pub parameters: Vec<Parameter>,
    pub conjuncts: Vec<Conjunct>,
    /// Some conjunct is no atom and may still need one, as an "or" of atoms does.
    pub has_alternatives: bool,
    pub effects: Vec<Effect>,
    pub cost: Number,
    /// It costs one, though `cost` must still have a value.
    pub unit_cost: bool,
    pub takes: Number,
    /// A plan can wait for those of its conditions that read the clock.
    pub may_wait: bool,
    pub utility: Option<Number>,
    /// Its terms are parameters and objects, so that each action has definite claims.
    pub claims: Vec<Claim>,
    /// Its `while:`. It has no implicit parameters, since it is read as the state changes.
    pub invariant: Option<&'m Condition>,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub variable: VariableId,
    pub ty: TypeId,
    pub optional: bool,
}

pub(crate) struct Conjunct {
    pub condition: Condition,
    pub mentions: Parameters,
    pub role: Role,
}

pub(crate) enum Role {
    /// Matched against the tuples that can be true: a fact's arguments, then its object if it holds one.
    Join(FactId, Vec<Pattern>),
    /// Reads only `fixed` facts, so it can prune a join as soon as its parameters are bound.
    Filter,
    /// May turn true as more instances prove changeable.
    Deferred,
}

#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Parameter(usize),
    Object(u32),
}

impl<'m> Schema<'m> {
    pub fn verb(verb: &'m Verb, unit_costs: bool, world: &World<'_>) -> Self {
        let mut schema = Self::new("verb", &verb.name, &verb.variables, verb.arity, &verb.pre);
        schema.effects.clone_from(&verb.effects);
        schema.utility.clone_from(&verb.utility);
        schema.cost.clone_from(&verb.cost);
        schema.claims.clone_from(&verb.claims);
        schema.takes = verb.takes.clone().unwrap_or(Number::Integer(0));
        schema.may_wait = true;
        schema.unit_cost = unit_costs;
        schema.invariant = verb.invariant.as_ref();
        schema.lift(world);
        schema.assign_roles(world);
        schema
    }

    pub fn goal(goal: &'m Goal, world: &World<'_>) -> Self {
        let mut schema = Self::new("goal", &goal.name, &goal.variables, goal.arity, &goal.want);
        schema.utility.clone_from(&goal.utility);
        schema.invariant = goal.invariant.as_ref();
        schema.may_wait = true;
        if let Some((objective, fact)) = goal.objective.as_ref().zip(world.domain.bar) {
            let bar = Number::Fact(Atom { fact, arguments: Vec::new(), span: Span::default() });
            schema.require(&reaches(objective, Comparison::AtLeast, &bar));
        }
        schema.assign_roles(world);
        schema
    }

    /// Each verb among its steps is joined like an atom, over the ground actions.
    pub fn method(method: &'m Method, world: &World<'_>) -> Self {
        let mut schema = Self::new("method", &method.name, &method.variables, method.arity, &method.pre);
        let implicit = |&variable: &VariableId| Parameter {
            variable,
            ty: method.variables[variable.index()].ty,
            optional: false,
        };
        schema.parameters.extend(method.implicit.iter().map(implicit));
        schema.utility.clone_from(&method.utility);
        schema.invariant = method.invariant.as_ref();
        schema.assign_roles(world);
        for step in &method.steps {
            if let Subtask::Verb(verb, arguments, _) = step {
                schema.conjuncts.push(Conjunct {
                    condition: Condition::And(Vec::new()),
                    mentions: arguments.iter().fold(0, |all, argument| all | schema.mentions(argument)),
                    role: Role::Join(world.relation_of_verb(*verb), schema.patterns(arguments)),
                });
            }
        }
        schema
    }

    /// The condition of an `achieve`, to be ground in the scope of its method.
    pub fn hole(method: &'m Method, condition: &Condition) -> Self {
        Self::new("method", &method.name, &[], 0, condition)
    }

    /// For terms that are parameters and objects.
    pub fn patterns(&self, terms: &[Term]) -> Vec<Pattern> {
        terms.iter().map(|term| self.pattern(term).unwrap_or(Pattern::Object(NONE))).collect()
    }

    fn pattern(&self, term: &Term) -> Option<Pattern> {
        match term {
            Term::Variable(variable) => self.position(*variable).map(Pattern::Parameter),
            Term::Object(object) => Some(Pattern::Object(object.0)),
            Term::None => Some(Pattern::Object(NONE)),
            Term::Fact(_) => None,
        }
    }

    /// Its bindings are the instances that can be true. `None` unless the game may read it.
    pub fn derived(fact: &'m Fact, world: &World<'_>) -> Option<Self> {
        let Derivation { variables, body, .. } =
            fact.derived.as_ref().filter(|derivation| derivation.readable)?;
        let condition =
            if let Formula::Condition(condition) = body { condition } else { &Condition::And(Vec::new()) };
        let mut schema = Self::new("derived fact", &fact.name, variables, fact.parameters.len(), condition);
        schema.assign_roles(world);
        Some(schema)
    }

    fn new(
        kind: &'static str,
        name: &'m Name,
        variables: &[Variable],
        arity: usize,
        condition: &Condition,
    ) -> Self {
        let parameter =
            |index| Parameter { variable: VariableId::new(index), ty: variables[index].ty, optional: false };
        let mut schema = Self {
            kind,
            name,
            variables: variables.to_vec(),
            arity,
            parameters: (0..arity).map(parameter).collect(),
            conjuncts: Vec::new(),
            has_alternatives: false,
            effects: Vec::new(),
            cost: Number::Integer(1),
            unit_cost: false,
            takes: Number::Integer(0),
            may_wait: false,
            utility: None,
            claims: Vec::new(),
            invariant: None,
        };
        schema.require(condition);
        schema
    }

    fn require(&mut self, condition: &Condition) {
        match condition {
            Condition::And(parts) => parts.iter().for_each(|part| self.require(part)),
            _ => self.conjuncts.push(Conjunct {
                condition: condition.clone(),
                mentions: 0,
                role: Role::Deferred,
            }),
        }
    }

    /// Turns object-valued facts that stand as arguments into parameters, wherever that keeps a condition or
    /// effect a plain mask. Within `||`, quantifiers and `if` they stay, and are split into cases instead.
    fn lift(&mut self, world: &World<'_>) {
        let mut lifted = Vec::new();
        let (mut conjuncts, mut effects) = (mem::take(&mut self.conjuncts), mem::take(&mut self.effects));
        let (mut cost, mut utility) = (self.cost.clone(), self.utility.take());
        let mut takes = self.takes.clone();
        let mut claims = mem::take(&mut self.claims);
        for claim in &mut claims {
            let terms = match claim {
                Claim::Place(term) => core::slice::from_mut(term),
                Claim::Number(atom) => &mut atom.arguments,
            };
            terms.iter_mut().for_each(|term| self.replace(term, true, &mut lifted, world));
        }
        self.claims = claims;
        for create in [true, false] {
            let depth = if create { Depth::Certain } else { Depth::Whole };
            let mut replace = |term: &mut Term| self.replace(term, create, &mut lifted, world);
            for Conjunct { condition, .. } in &mut conjuncts {
                match condition {
                    Condition::Same(a, b, _) if create => [a, b].into_iter().for_each(|term| {
                        if let Term::Fact(atom) = term {
                            atom.arguments.iter_mut().for_each(&mut replace);
                        }
                    }),
                    _ if create && (!is_plain(condition) || is_large_exclusion(condition, world)) => {}
                    _ => super::walk::condition(condition, depth, &mut replace),
                }
            }
            for effect in &mut effects {
                if !create || !matches!(effect, Effect::If(..) | Effect::For(..)) {
                    super::walk::effect(effect, depth, &mut replace);
                }
            }
            super::walk::number(&mut cost, depth, &mut replace);
            super::walk::number(&mut takes, depth, &mut replace);
            if let Some(utility) = utility.as_mut().filter(|_| !create) {
                super::walk::number(utility, depth, &mut replace);
            }
        }
        self.conjuncts.append(&mut conjuncts);
        (self.effects, self.cost, self.utility) = (effects, cost, utility);
        self.takes = takes;
    }

    fn replace(
        &mut self,
        term: &mut Term,
        create: bool,
        lifted: &mut Vec<(Vec<u8>, VariableId)>,
        world: &World<'_>,
    ) {
        let Term::Fact(atom) = term else { return };
        atom.arguments.iter_mut().for_each(|argument| self.replace(argument, create, lifted, world));
        let meaning = encode(atom);
        if let Some((_, variable)) = lifted.iter().find(|(other, _)| *other == meaning) {
            *term = Term::Variable(*variable);
            return;
        }
        let fact = &world.domain.facts[atom.fact.index()];
        if let (true, Range::Object { ty, optional }) = (create, fact.range) {
            let variable = VariableId::new(self.variables.len());
            self.variables.push(Variable { name: fact.name.clone(), ty });
            self.parameters.push(Parameter {
                variable,
                ty,
                optional: optional || world.members(ty).is_empty(),
            });
            lifted.push((meaning, variable));
            let fact = mem::replace(term, Term::Variable(variable));
            self.require(&Condition::Same(fact, Term::Variable(variable), Span::default()));
        }
    }

    fn assign_roles(&mut self, world: &World<'_>) {
        let mut conjuncts = mem::take(&mut self.conjuncts);
        for conjunct in &mut conjuncts {
            let mut all_fixed = true;
            super::walk::facts(&mut conjunct.condition, &mut |fact| {
                all_fixed &= world.domain.facts[fact.index()].fixed
            });
            super::walk::condition(&mut conjunct.condition, Depth::Whole, &mut |term| {
                conjunct.mentions |= self.mentions(term)
            });
            let otherwise = if all_fixed { Role::Filter } else { Role::Deferred };
            conjunct.role = self.join(&conjunct.condition, world).unwrap_or(otherwise);
            self.has_alternatives |=
                !matches!(conjunct.role, Role::Join(..)) && may_need_an_atom(&conjunct.condition, true);
        }
        self.conjuncts = conjuncts;
    }

    fn position(&self, variable: VariableId) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.variable == variable)
    }

    fn mentions(&self, term: &Term) -> Parameters {
        match term {
            Term::Variable(variable) => self.position(*variable).map_or(0, |at| 1 << (at % MOST_PARAMETERS)),
            Term::Fact(atom) => atom.arguments.iter().fold(0, |all, argument| all | self.mentions(argument)),
            Term::Object(_) | Term::None => 0,
        }
    }

    fn join(&self, condition: &Condition, world: &World<'_>) -> Option<Role> {
        let (atom, value) = match condition {
            Condition::Fact(atom) if world.domain.derivation(atom.fact).is_none() => (atom, None),
            Condition::Same(Term::Fact(atom), value, _) | Condition::Same(value, Term::Fact(atom), _) => {
                (atom, Some(value))
            }
            _ => return None,
        };
        let patterns = atom.arguments.iter().chain(value).map(|term| self.pattern(term));
        let patterns: Vec<Pattern> = patterns.collect::<Option<_>>()?;
        // With `None` for an argument a fact still holds its unset object, and no tuple says so.
        let fits = |(pattern, ty): (&Pattern, &TypeId)| match *pattern {
            Pattern::Parameter(at) => {
                !self.parameters[at].optional && world.domain.is_subtype(self.parameters[at].ty, *ty)
            }
            Pattern::Object(object) => world.is_member(*ty, object),
        };
        let types = &world.domain.facts[atom.fact.index()].parameters;
        (value.is_none() || patterns.iter().zip(types).all(fits)).then_some(Role::Join(atom.fact, patterns))
    }
}

/// That a number is at least or at most a bar. Heuristics see through `a <= k && b <= k`, and not through `max(a, b) <= k`.
fn reaches(number: &Number, comparison: Comparison, bar: &Number) -> Condition {
    match number {
        Number::Binary(Arithmetic::Subtract, zero, opposite) if **zero == Number::Integer(0) => reaches(
            opposite,
            comparison.mirrored(),
            &Number::binary(Arithmetic::Subtract, Number::Integer(0), bar.clone()),
        ),
        Number::Binary(extreme @ (Arithmetic::Min | Arithmetic::Max), a, b) => {
            let parts = [a, b].map(|part| reaches(part, comparison, bar)).into();
            let needs_both = (*extreme == Arithmetic::Min) == (comparison == Comparison::AtLeast);
            if needs_both { Condition::And(parts) } else { Condition::Or(parts) }
        }
        _ => Condition::Compare(comparison, number.clone(), bar.clone(), Span::default()),
    }
}

fn is_plain(condition: &Condition) -> bool {
    match condition {
        Condition::Fact(_) | Condition::Hook(_) | Condition::Compare(..) => true,
        Condition::Not(part) => is_plain(part),
        _ => false,
    }
}

/// As parameters, the two facts of `!sees(player, at)` would make an action of nearly every pair of places.
fn is_large_exclusion(condition: &Condition, world: &World<'_>) -> bool {
    matches!(condition, Condition::Not(part) if matches!(&**part, Condition::Fact(atom) if world.is_large_lookup(atom)))
}

fn may_need_an_atom(condition: &Condition, value: bool) -> bool {
    match condition {
        Condition::Fact(_) => value,
        Condition::Not(part) => may_need_an_atom(part, !value),
        Condition::Exists(_, body) | Condition::Forall(_, body) => may_need_an_atom(body, value),
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter().any(|part| may_need_an_atom(part, value))
        }
        Condition::Hook(_) | Condition::Same(..) | Condition::Compare(..) => false,
    }
}
