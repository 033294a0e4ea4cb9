//! Lowers pools to plain objects and facts, so that later stages need nothing new.
//!
//! Each slot is an object, and each pool has a hidden fact which says that a slot exists. Whatever binds a variable that may be
//! a slot then tests that fact: `any(|load: Load| heavy(load))` becomes `any(|load: Load| load exists && heavy(load))`.

use crate::model::{
    Atom, Condition, Domain, Effect, Fact, FactId, Formula, Goal, Method, Name, Number, Object, ObjectId,
    Pool, Range, Subtask, Term, TypeId, Value, Variable, VariableId, Verb,
};
use alloc::{boxed::Box, format, vec, vec::Vec};
use bitplan_tables::GoalKind;
use core::mem;

/// A pool that has its objects, and not yet its fact.
#[derive(Clone, Copy, Debug)]
pub struct Slots {
    /// The pool's type.
    pub ty: TypeId,
    /// Its first slot.
    pub first: ObjectId,
    /// How many slots it has.
    pub size: u32,
}

/// Adds the slots of a pool, after the other named objects. The objects of numbers move up by `size`.
pub fn add_slots(domain: &mut Domain, ty: TypeId, size: u32) -> Slots {
    let first = domain.named_objects().len();
    let pool = &domain.types[ty.index()].name;
    let slot = |index| Object { name: Name::new(format!("{pool}#{index}"), pool.span), ty: Some(ty) };
    domain.objects.splice(first..first, (0..size).map(slot));
    Slots { ty, first: ObjectId::new(first), size }
}

/// Makes pools of these slots, in a domain that is otherwise complete.
pub fn lower(domain: &mut Domain, pools: &[Slots]) {
    if pools.is_empty() {
        return;
    }
    for slots in pools {
        declare(domain, *slots);
    }
    let within = (0..domain.types.len()).map(|ty| domain.pools_within(TypeId::new(ty)).copied().collect());
    let lowering = Lowering { pools_of_type: within.collect() };
    domain.facts.iter_mut().for_each(|fact| lowering.fact(fact));
    domain.verbs.iter_mut().for_each(|verb| lowering.verb(verb));
    domain.goals.iter_mut().for_each(|goal| lowering.goal(goal));
    domain.tasks.iter_mut().flat_map(|task| &mut task.methods).for_each(|method| lowering.method(method));
    // A derived fact over a pool is no longer fixed. The tests add no cycle, so there is no new error.
    let _ = crate::derivations::stratify(domain, usize::MAX);
}

fn declare(domain: &mut Domain, Slots { ty, first, size }: Slots) {
    let pool = &domain.types[ty.index()].name;
    let name = Name::new(format!("{pool}#exists"), pool.span);
    domain.pools.push(Pool { ty, first, size, fact: FactId::new(domain.facts.len()) });
    domain.facts.push(Fact {
        sensed: vec![vec![ty]],
        shared: true,
        ..Fact::new(name, vec![ty], Range::Bool)
    });
}

struct Lowering {
    /// For each type, the pools whose slots have it.
    pools_of_type: Vec<Vec<Pool>>,
}

impl Lowering {
    fn scope<'s>(&'s self, variables: &'s mut Vec<Variable>) -> Scope<'s> {
        Scope { pools_of_type: &self.pools_of_type, variables }
    }

    fn fact(&self, fact: &mut Fact) {
        let Some(derivation) = &mut fact.derived else { return self.open_slots(fact) };
        let mut scope = self.scope(&mut derivation.variables);
        let tests = scope.parameters_exist(fact.parameters.len());
        match &mut derivation.body {
            Formula::Condition(body) => {
                scope.condition(body);
                require(body, tests);
            }
            Formula::Number(body) => {
                scope.number(body);
                let unset = if let Value::Integer(unset) = fact.range.unset(|_| None) { unset } else { 0 };
                choose(body, tests, unset.into());
            }
        }
    }

    /// Every instance about a slot gets bits, since the game fills it in and a crowd resets it.
    fn open_slots(&self, fact: &mut Fact) {
        if fact.fixed || fact.sensed.contains(&fact.parameters) {
            return;
        }
        for (place, ty) in fact.parameters.iter().enumerate() {
            for pool in &self.pools_of_type[ty.index()] {
                let mut types = fact.parameters.clone();
                types[place] = pool.ty;
                fact.sensed.push(types);
            }
        }
    }

    fn verb(&self, verb: &mut Verb) {
        let mut scope = self.scope(&mut verb.variables);
        verb.invariant.iter_mut().chain([&mut verb.pre]).for_each(|condition| scope.condition(condition));
        verb.utility
            .iter_mut()
            .chain(&mut verb.takes)
            .chain([&mut verb.cost])
            .for_each(|number| scope.number(number));
        scope.effects(&mut verb.effects);
        require(&mut verb.pre, scope.parameters_exist(verb.arity));
    }

    fn goal(&self, goal: &mut Goal) {
        let mut scope = self.scope(&mut goal.variables);
        for condition in goal.trigger.iter_mut().chain(&mut goal.invariant).chain([&mut goal.want]) {
            scope.condition(condition);
        }
        for number in goal.utility.iter_mut().chain(&mut goal.deadline).chain(&mut goal.objective) {
            scope.number(number);
        }
        let tests = scope.parameters_exist(goal.arity);
        if !tests.is_empty() {
            require(goal.invariant.get_or_insert(Condition::And(Vec::new())), tests.clone());
            if GoalKind::of(goal) != GoalKind::Steps {
                require(&mut goal.want, tests);
            }
        }
        if let Some(script) = &mut goal.script {
            self.method(script);
        }
    }

    fn method(&self, method: &mut Method) {
        let mut scope = self.scope(&mut method.variables);
        method.invariant.iter_mut().chain([&mut method.pre]).for_each(|condition| scope.condition(condition));
        if let Some(utility) = &mut method.utility {
            scope.number(utility);
        }
        for step in &mut method.steps {
            if let Subtask::Achieve(condition, _) = step {
                scope.condition(condition);
            }
        }
        require(&mut method.pre, scope.parameters_exist(method.arity));
    }
}

/// Rewrites the formulas of one verb, goal, method or derived fact.
struct Scope<'s> {
    pools_of_type: &'s [Vec<Pool>],
    variables: &'s mut Vec<Variable>,
}

impl Scope<'_> {
    fn parameters_exist(&mut self, arity: usize) -> Vec<Condition> {
        self.exist(&Vec::from_iter((0..arity).map(VariableId::new)))
    }

    /// The conditions which say that these variables stand for objects that exist.
    fn exist(&mut self, variables: &[VariableId]) -> Vec<Condition> {
        let mut tests = Vec::new();
        for &id in variables {
            let Variable { name: Name { span, .. }, ty } = self.variables[id.index()];
            for pool in &self.pools_of_type[ty.index()] {
                let exists =
                    Condition::Fact(Atom { fact: pool.fact, arguments: vec![Term::Variable(id)], span });
                if pool.ty == ty {
                    tests.push(exists);
                    continue;
                }
                // An object of a wider type may also be no slot of this pool at all.
                let slot = VariableId::new(self.variables.len());
                self.variables.push(Variable { name: Name::new("slot", span), ty: pool.ty });
                let is_slot = Condition::Same(Term::Variable(id), Term::Variable(slot), span);
                tests.push(Condition::Or(vec![
                    exists,
                    Condition::Exists(vec![slot], Box::new(is_slot)).negated(),
                ]));
            }
        }
        tests
    }

    fn condition(&mut self, condition: &mut Condition) {
        match condition {
            Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) => {}
            Condition::Compare(_, a, b, _) => {
                self.number(a);
                self.number(b);
            }
            Condition::Not(part) => self.condition(part),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter_mut().for_each(|part| self.condition(part))
            }
            Condition::Exists(variables, body) => {
                self.condition(body);
                require(body, self.exist(variables));
            }
            Condition::Forall(variables, body) => {
                self.condition(body);
                let mut excuses: Vec<_> = self.exist(variables).into_iter().map(Condition::negated).collect();
                if !excuses.is_empty() {
                    excuses.push(take(body));
                    **body = Condition::Or(excuses);
                }
            }
        }
    }

    fn number(&mut self, number: &mut Number) {
        match number {
            Number::Integer(_) | Number::Real(_) | Number::Fact(_) | Number::Hook(_) | Number::Of(_) => {}
            Number::Binary(_, a, b) => {
                self.number(a);
                self.number(b);
            }
            Number::If(test, a, b) => {
                self.condition(test);
                self.number(a);
                self.number(b);
            }
            Number::Sum(variables, body) => {
                self.number(body);
                choose(body, self.exist(variables), 0);
            }
        }
    }

    fn effects(&mut self, effects: &mut [Effect]) {
        for effect in effects {
            match effect {
                Effect::Set(..) | Effect::Assign(..) => {}
                Effect::Update(_, _, number) => self.number(number),
                Effect::If(test, body) => {
                    self.condition(test);
                    self.effects(body);
                }
                Effect::For(variables, body) => {
                    self.effects(body);
                    let tests = self.exist(variables);
                    // One `if` in a loop lets the grounder narrow the variable.
                    if let [Effect::If(test, _)] = &mut body[..] {
                        require(test, tests);
                    } else if !tests.is_empty() {
                        *body = vec![Effect::If(Condition::And(tests), mem::take(body))];
                    }
                }
            }
        }
    }
}

fn take(condition: &mut Condition) -> Condition {
    mem::replace(condition, Condition::And(Vec::new()))
}

/// The tests go first, so that an explanation names a missing object before what is false about it.
fn require(condition: &mut Condition, mut tests: Vec<Condition>) {
    if tests.is_empty() {
        return;
    }
    match take(condition) {
        Condition::And(parts) => tests.extend(parts),
        other => tests.push(other),
    }
    *condition = Condition::And(tests);
}

/// Makes a number `otherwise` unless the tests hold.
fn choose(number: &mut Number, tests: Vec<Condition>, otherwise: i64) {
    let otherwise = Number::Integer(otherwise);
    match number {
        _ if tests.is_empty() => {}
        Number::If(test, _, other) if **other == otherwise => require(test, tests),
        _ => {
            let then = mem::replace(number, Number::Integer(0));
            *number = Number::If(Box::new(Condition::And(tests)), Box::new(then), Box::new(otherwise));
        }
    }
}
