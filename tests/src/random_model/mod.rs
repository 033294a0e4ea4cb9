//! Small random models over the whole language, for property tests.

mod crowds;
mod derived;
mod formulas;
mod hooks;
mod tasks;

pub use crowds::{Options, Pools};
pub use hooks::RandomHooks;
pub use tasks::{Shape, random_grammar, random_hierarchy, random_hierarchy_with};

use bitplan_compiler::model::*;
use bitplan_compiler::pools::Slots;
use bitplan_tables::replay::Replay;
use fastrand::Rng;

/// How much of the language a model uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    /// True-or-false facts, conjunctions of literals, and constant costs.
    Strips,
    /// Also equality, disjunction, quantifiers, conditional effects and cost tables: what PDDL can say.
    Adl,
    /// Also object-valued and integer facts, hooks and utilities.
    Whole,
    /// Also derived facts, recursive ones too, sums, `if`, division and whole-number parameters.
    Derived,
}

/// A domain with at least one goal, and a level for it. The same seed gives the same model.
pub fn random_model(seed: u64, language: Language) -> (Domain, Level) {
    random_model_with(seed, language, Options::default())
}

/// The same with some of what only agents and crowds use.
pub fn random_model_with(seed: u64, language: Language, options: Options) -> (Domain, Level) {
    let mut maker = Maker { options, ..Maker::new(seed, language) };
    maker.add_types();
    for _ in 0..maker.rng.usize(3..=6) {
        maker.add_fact();
    }
    maker.finish()
}

/// A model with exactly `facts` true-or-false facts, all of which get a bit. Most of them form a ring that
/// one token walks along, which keeps the reachable states few.
pub fn wide_model(seed: u64, language: Language, facts: usize) -> (Domain, Level) {
    const FREE_FACTS: usize = 4;
    let mut maker = Maker::new(seed, language);
    let mut ring: Vec<_> = (0..facts).map(FactId::new).collect();
    maker.rng.shuffle(&mut ring);
    let free = ring.split_off(facts - FREE_FACTS);
    for fact in (0..facts).map(FactId::new) {
        maker.declare_fact(Vec::new(), Range::Bool).sensed = vec![Vec::new(); free.contains(&fact).into()];
    }
    maker.readable = free.iter().chain(ring.iter().step_by(facts / 3)).copied().collect();
    maker.writable = free;
    let (mut domain, mut level) = maker.finish();
    level.init.retain(|entry| !ring.contains(&entry.fact));
    domain.init.retain(|entry| !ring.contains(&entry.fact));
    level.init.push(Assignment {
        fact: ring[0],
        arguments: Vec::new(),
        value: Value::Bool(true),
        span: Span::default(),
    });
    let atom =
        |place: usize| Atom { fact: ring[place % ring.len()], arguments: Vec::new(), span: Span::default() };
    domain.verbs.extend((0..ring.len()).map(|place| Verb {
        invariant: None,
        name: name("pass", place),
        variables: Vec::new(),
        arity: 0,
        pre: Condition::Fact(atom(place)),
        effects: vec![Effect::Set(atom(place), false), Effect::Set(atom(place + 1), true)],
        cost: Number::Integer(1),
        takes: None,
        crew: 0,
        utility: None,
        claims: Vec::new(),
    }));
    (domain, level)
}

/// Any value in `range`.
pub fn random_value(rng: &mut Rng, replay: &Replay, range: Range) -> Value {
    match range {
        Range::Bool => Value::Bool(rng.bool()),
        Range::Object { optional: true, .. } if rng.u8(..3) == 0 => Value::Object(None),
        Range::Object { ty, .. } => Value::Object(rng.choice(replay.members(ty)).copied()),
        Range::Integer { min, max } => Value::Integer(rng.i32(min..=max)),
    }
}

fn name(kind: &str, index: usize) -> Name {
    Name::new(format!("{kind}{index}"), Span::default())
}

struct Maker {
    rng: Rng,
    language: Language,
    options: Options,
    domain: Domain,
    level: Level,
    /// How many of the first types have an object that formulas can name. The type of numbers comes after those.
    named_types: usize,
    slots: Vec<Slots>,
    /// The facts that formulas may read, and those that effects may change.
    readable: Vec<FactId>,
    writable: Vec<FactId>,
    /// The variables of the verb or goal being made, and those of them in scope.
    variables: Vec<Variable>,
    scope: Vec<VariableId>,
}

impl Maker {
    fn new(seed: u64, language: Language) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            language,
            options: Options::default(),
            named_types: 0,
            slots: Vec::new(),
            domain: Domain { name: name("domain", 0), ..Domain::default() },
            level: Level { name: name("level", 0), ..Level::default() },
            readable: Vec::new(),
            writable: Vec::new(),
            variables: Vec::new(),
            scope: Vec::new(),
        }
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    /// Each type gets an object that formulas can name, but for a last one, which may have none at all.
    fn add_types(&mut self) {
        let count = self.rng.usize(1..=3);
        self.named_types = count;
        for index in 0..count {
            let parents = (0..index).filter(|_| self.one_in(3)).map(TypeId::new).collect();
            self.domain.types.push(Type::open(name("Type", index), parents));
            self.domain.objects.push(Object { name: name("Shared", index), ty: Some(TypeId::new(index)) });
        }
        for index in 0..self.rng.usize(1..=2) {
            let ty = Some(TypeId::new(self.rng.usize(..count)));
            self.level.objects.push(Object { name: name("Own", index), ty });
        }
        if self.language == Language::Derived {
            self.add_numbers();
        }
        if self.one_in(6) {
            self.domain.types.push(Type::open(name("Empty", 0), vec![TypeId(0)]));
        }
        self.add_pools();
    }

    /// Up to `most` types that have objects.
    fn types(&mut self, most: usize) -> Vec<TypeId> {
        let inhabited = self.named_types + usize::from(self.language == Language::Derived);
        let count = if inhabited == 0 { 0 } else { self.rng.usize(..=most) };
        (0..count).map(|_| TypeId::new(self.rng.usize(..inhabited))).collect()
    }

    fn declare_fact(&mut self, parameters: Vec<TypeId>, range: Range) -> &mut Fact {
        let name = name("fact", self.domain.facts.len());
        self.domain.facts.push_mut(Fact::new(name, parameters, range))
    }

    fn add_fact(&mut self) {
        let id = FactId::new(self.domain.facts.len());
        let fixed = id.index() > 1 && self.one_in(3);
        let range = match (self.language.min(Language::Whole), self.rng.u8(..5)) {
            (Language::Whole, 0) => Range::Object {
                ty: TypeId::new(self.rng.usize(..self.named_types)),
                optional: self.rng.bool(),
            },
            (Language::Whole, 1) => {
                let min = self.rng.i32(-3..=2);
                Range::Integer { min, max: min + self.rng.i32(0..=5) }
            }
            (Language::Adl, 0) if fixed => Range::Integer { min: 0, max: 6 },
            _ => Range::Bool,
        };
        let most = if fixed || range == Range::Bool && self.one_in(3) { 2 } else { 1 };
        let parameters = self.types(most);
        let fixed = fixed && !parameters.iter().any(|ty| self.may_be_slot(*ty));
        let range = match range {
            Range::Object { ty, .. } if self.may_be_slot(ty) => Range::Object { ty, optional: true },
            other => other,
        };
        let slices = if fixed { 0 } else { self.rng.usize(..6).saturating_sub(3) };
        let sensed = (0..slices).map(|_| parameters.iter().map(|ty| self.subtype(*ty)).collect()).collect();
        let partial = self.language == Language::Adl && range != Range::Bool;
        let fact = self.declare_fact(parameters, range);
        (fact.fixed, fact.sensed, fact.partial) = (fixed, sensed, partial);
        self.readable.push(id);
        self.writable.extend((!fixed).then_some(id));
    }

    fn subtype(&mut self, wide: TypeId) -> TypeId {
        let types = (0..self.domain.types.len()).map(TypeId::new);
        let below: Vec<_> = types.filter(|ty| self.domain.is_subtype(*ty, wide)).collect();
        self.rng.choice(below).unwrap_or(wide)
    }

    fn finish(mut self) -> (Domain, Level) {
        self.complete();
        self.into_model()
    }

    fn complete(&mut self) {
        if self.language >= Language::Whole {
            for returns in [Returns::Bool(Some(true)), Returns::Cost(Some(2)), Returns::Utility(Some(1.0))] {
                let types = self.types(2).into_iter().enumerate();
                let parameters = types.map(|(index, ty)| Variable { name: name("x", index), ty }).collect();
                self.domain.hooks.push(Hook {
                    name: name("hook", self.domain.hooks.len()),
                    is_bound: false,
                    parameters,
                    returns,
                });
            }
        }
        if self.language == Language::Derived {
            self.add_derived_facts();
        }
        for _ in 0..self.rng.usize(3..=7) {
            self.add_verb();
        }
        for _ in 0..2 {
            self.add_goal();
        }
        self.add_init();
        self.level.unit_costs = self.language == Language::Adl && self.one_in(6);
    }

    /// Starts a verb or a goal, and returns its arity.
    fn parameters(&mut self, most: usize) -> usize {
        self.scope.clear();
        let types = self.types(most);
        for ty in &types {
            let ty = self.maybe_pool(*ty);
            self.bind(ty);
        }
        types.len()
    }

    fn add_verb(&mut self) {
        let arity = self.parameters(2);
        let mut pre: Vec<_> = (0..self.rng.usize(..=2)).map(|_| self.condition(2)).collect();
        let invariant = self.invariant();
        pre.extend(invariant.clone());
        let effects = self.effects(2);
        let (cost, utility) = (self.cost(), self.utility());
        let claims = self.claims(&effects);
        let (name, variables) = (name("verb", self.domain.verbs.len()), std::mem::take(&mut self.variables));
        let pre = Condition::And(pre);
        self.domain.verbs.push(Verb {
            name,
            variables,
            arity,
            pre,
            invariant,
            effects,
            cost,
            takes: None,
            crew: 0,
            utility,
            claims,
        });
    }

    fn add_goal(&mut self) {
        let arity = self.parameters(1);
        let readable = std::mem::replace(&mut self.readable, self.writable.clone());
        let mut wants = vec![self.condition(0), self.condition(0)];
        self.readable = readable;
        if self.language == Language::Derived {
            wants[0] = self.test_of_derived();
        }
        wants.extend(self.rng.bool().then(|| self.condition(2)));
        let utility = self.utility();
        let invariant = self.invariant();
        let is_kept = self.options.invariants && self.one_in(3);
        let (name, variables) = (name("goal", self.domain.goals.len()), std::mem::take(&mut self.variables));
        self.domain.goals.push(Goal {
            name,
            variables,
            arity,
            want: Condition::And(wants),
            trigger: None,
            invariant,
            is_kept,
            is_job: false,
            deadline: None,
            objective: None,
            script: None,
            utility,
        });
    }

    fn add_init(&mut self) {
        let replay = Replay::new(&self.domain, &self.level);
        let (mut shared, mut own) = (Vec::new(), Vec::new());
        let slots: Vec<_> =
            (0..self.domain.objects.len()).map(ObjectId::new).filter(|id| self.is_slot(*id)).collect();
        let is_shared = |object: &ObjectId| object.index() < self.domain.objects.len();
        for (index, fact) in self.domain.facts.iter().enumerate().filter(|(_, fact)| fact.derived.is_none()) {
            for arguments in replay.argument_lists(fact.parameters.iter().copied()) {
                for (list, of_domain) in [(&mut shared, true), (&mut own, false)] {
                    let value = random_value(&mut self.rng, &replay, fact.range);
                    let object = if let Value::Object(object) = value { object } else { None };
                    let wanted = match of_domain {
                        true => self.rng.u8(..8) == 0 && arguments.iter().chain(&object).all(is_shared),
                        false => self.rng.u8(..4) != 0,
                    };
                    let wanted =
                        wanted && !arguments.iter().chain(&object).any(|object| slots.contains(object));
                    let (fact, arguments) = (FactId::new(index), arguments.clone());
                    list.extend(wanted.then_some(Assignment {
                        fact,
                        arguments,
                        value,
                        span: Span::default(),
                    }));
                }
            }
        }
        (self.domain.init, self.level.init) = (shared, own);
    }
}
