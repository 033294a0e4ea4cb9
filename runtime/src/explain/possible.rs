//! Whether a part of the user's conditions can ever hold. A "no" is proved; a "yes" may be too hopeful.

use super::model::Asking;
use super::part::{Binding, Clause, Part};
use super::reach::Reach;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{
    Arithmetic, Atom, Call, Comparison, Condition, Derivation, Domain, Formula, Mentions, Number, ObjectId,
    Range, Term, TypeId, Value, VariableId,
};
use bitplan_tables::replay::{Hooks, Instance, Replay};
use bitplan_tables::{Facts, Interval, Slot};

/// How many pieces of conditions one explanation may look at.
const FUEL: u64 = 500_000;
/// It looks this many derived facts deep.
const MOST_DEFINITIONS: usize = 48;
const ANY_NUMBER: Interval = Interval { low: i64::MIN, high: i64::MAX };

pub(super) struct Possible<'a, 'm> {
    pub domain: &'m Domain,
    pub replay: &'m Replay<'m>,
    pub facts: Facts<'m>,
    pub state: &'m [u64],
    pub reach: Reach,
    pub hooks: Asking<'a>,
    /// How many pieces it has looked at.
    pub spent: u64,
    /// The derived instances whose bodies it is in.
    pub within: Vec<Instance>,
}

impl<'m> Possible<'_, 'm> {
    pub fn is_exhausted(&self) -> bool {
        self.spent >= FUEL
    }

    pub fn allows(&mut self, part: &Part<'m>) -> bool {
        self.can(&part.condition, part.wanted, &part.binding)
    }

    pub fn can(&mut self, condition: &Condition, wanted: bool, binding: &Binding<'m>) -> bool {
        self.spent += 1;
        match (condition, wanted) {
            _ if self.is_exhausted() => true,
            (Condition::Not(inner), _) => self.can(inner, !wanted, binding),
            (Condition::And(parts), true) | (Condition::Or(parts), false) => {
                parts.iter().all(|part| self.can(part, wanted, binding))
            }
            (Condition::And(parts) | Condition::Or(parts), _) => {
                parts.iter().any(|part| self.can(part, wanted, binding))
            }
            (Condition::Forall(variables, body), true) | (Condition::Exists(variables, body), false) => {
                let mut answers = binding
                    .extended(self.replay, variables)
                    .map_while(|inner| (!self.is_exhausted()).then(|| self.can(body, wanted, &inner)));
                answers.all(|can| can)
            }
            (Condition::Forall(variables, body) | Condition::Exists(variables, body), _) => {
                binding.extended(self.replay, variables).any(|inner| self.can(body, wanted, &inner))
            }
            (Condition::Fact(atom), _) if self.domain.derivation(atom.fact).is_some() => {
                self.instances(atom, binding).is_none_or(|instances| {
                    instances
                        .into_iter()
                        .any(|found| found.map_or(!wanted, |found| self.can_derive(found, wanted)))
                })
            }
            (Condition::Fact(atom), _) => {
                self.values(atom, binding).is_none_or(|values| values.contains(&Value::Bool(wanted)))
            }
            (Condition::Hook(call), _) => self.calls(call, binding).is_none_or(|calls| {
                let mut ask = |arguments: Vec<_>| self.hooks.condition(call.hook, &arguments);
                calls.into_iter().any(|arguments| arguments.is_some_and(&mut ask) == wanted)
            }),
            (Condition::Same(a, b, _), _) => {
                let objects = self.objects(a, binding).zip(self.objects(b, binding));
                objects.is_none_or(|(a, b)| a.iter().any(|a| b.iter().any(|b| (a == b) == wanted)))
            }
            (Condition::Compare(comparison, a, b, _), _) => {
                self.span(a, binding).decides(*comparison, self.span(b, binding)) != Some(!wanted)
            }
        }
    }

    /// No derivation needs the instance that it derives, so within its own body an instance counts as false.
    fn can_derive(&mut self, instance: Instance, wanted: bool) -> bool {
        if self.within.contains(&instance) {
            return !wanted;
        }
        let Some(body) =
            Part::definition(self.domain, &instance, wanted).filter(|_| self.within.len() < MOST_DEFINITIONS)
        else {
            return true;
        };
        self.within.push(instance);
        let can = self.allows(&body);
        self.within.pop();
        can
    }

    /// The body of a part that is one derived instance.
    pub fn definition(&mut self, Part { condition, wanted, binding }: &Part<'m>) -> Option<Part<'m>> {
        let Condition::Fact(atom) = condition else { return None };
        let [Some(instance)] = &self.instances(atom, binding)?[..] else { return None };
        Part::definition(self.domain, instance, *wanted)
    }

    /// The part as one instance compared with a constant, if it is that simple.
    pub fn clause(&mut self, Part { condition, wanted, binding }: &Part<'m>) -> Option<Clause> {
        let signed = |comparison: Comparison| if *wanted { comparison } else { comparison.negated() };
        let (atom, comparison, value) = match condition {
            Condition::Fact(atom) => (atom, Comparison::Equal, Value::Bool(*wanted)),
            Condition::Same(Term::Fact(atom), other, _) | Condition::Same(other, Term::Fact(atom), _) => {
                let [object] = self.objects(other, binding)?[..] else { return None };
                (atom, signed(Comparison::Equal), Value::Object(object))
            }
            Condition::Compare(comparison, Number::Fact(atom), other, _) => {
                let span = Some(self.span(other, binding)).filter(|span| span.low == span.high)?;
                (atom, signed(*comparison), Value::Integer(span.low.try_into().ok()?))
            }
            _ => return None,
        };
        if self.domain.derivation(atom.fact).is_some() {
            return None;
        }
        let mut instances = self.instances(atom, binding).filter(|instances| instances.len() == 1)?;
        Some(Clause { instance: instances.pop()??, comparison, value })
    }

    /// The instances that an atom can stand for. An inner `None` is none at all; the outer one, too many.
    pub fn instances(&mut self, atom: &Atom, binding: &Binding<'m>) -> Option<Vec<Option<Instance>>> {
        let types = self.domain.facts[atom.fact.index()].parameters.iter().copied();
        let lists = self.argument_lists(&atom.arguments, types, binding)?;
        Some(lists.into_iter().map(|list| list.map(|arguments| (atom.fact, arguments))).collect())
    }

    /// Up to about `most` of the instances that these atoms read, with derived ones replaced by what they read.
    pub fn inputs(&mut self, atoms: &[&Atom], binding: &Binding<'m>, most: usize) -> Vec<Instance> {
        let mut found: Vec<_> = atoms
            .iter()
            .flat_map(|atom| self.instances(atom, binding))
            .flatten()
            .flatten()
            .take(most)
            .collect();
        let mut next = 0;
        while let Some((fact, arguments)) = found.get(next).filter(|_| next < most).cloned() {
            next += 1;
            let Some(Derivation { variables, body, .. }) = self.domain.derivation(fact) else { continue };
            let mut mentions = Mentions::default();
            mentions.formula(body);
            let inner: Vec<_> = (arguments.len()..variables.len()).map(VariableId::new).collect();
            for binding in Binding::new(variables, &arguments).extended(self.replay, &inner).take(most) {
                for instance in mentions
                    .atoms
                    .iter()
                    .flat_map(|atom| self.instances(atom, &binding))
                    .flatten()
                    .flatten()
                    .take(most)
                    .collect::<Vec<_>>()
                {
                    if found.len() < most && !found.contains(&instance) {
                        found.push(instance);
                    }
                }
            }
        }
        found.retain(|(fact, _)| self.domain.derivation(*fact).is_none());
        found
    }

    /// Bounds on an instance of an integer fact.
    pub fn bounds(&mut self, (fact, arguments): &Instance) -> Interval {
        if let Some(Derivation { variables, body: Formula::Number(body), .. }) = self.domain.derivation(*fact)
        {
            self.spent += 1;
            return if self.is_exhausted() {
                ANY_NUMBER
            } else {
                self.span(body, &Binding::new(variables, arguments))
            };
        }
        match self.facts.slot(*fact, arguments) {
            Slot::Field(_, field) => self.reach.field(field),
            Slot::Constant(Value::Integer(value)) => Interval::exactly(value.into()),
            _ => ANY_NUMBER,
        }
    }

    fn calls(&mut self, call: &Call, binding: &Binding<'m>) -> Option<Vec<Option<Vec<ObjectId>>>> {
        let types = self.domain.hooks[call.hook.index()].parameters.iter().map(|parameter| parameter.ty);
        self.argument_lists(&call.arguments, types, binding)
    }

    fn argument_lists(
        &mut self,
        terms: &[Term],
        types: impl Iterator<Item = TypeId>,
        binding: &Binding<'m>,
    ) -> Option<Vec<Option<Vec<ObjectId>>>> {
        let mut lists = vec![Some(Vec::new())];
        for (term, ty) in terms.iter().zip(types) {
            let objects = self.objects(term, binding)?;
            self.spent += (lists.len() * objects.len()).saturating_sub(1) as u64;
            if self.is_exhausted() {
                return None;
            }
            let extend = |list: &Option<Vec<_>>, object: Option<ObjectId>| {
                let object = object.filter(|object| self.facts.is_member(ty, *object))?;
                Some([list.as_deref()?, &[object]].concat())
            };
            lists =
                lists.iter().flat_map(|list| objects.iter().map(|object| extend(list, *object))).collect();
        }
        Some(lists)
    }

    fn objects(&mut self, term: &Term, binding: &Binding<'m>) -> Option<Vec<Option<ObjectId>>> {
        let object = |value| if let Value::Object(object) = value { object } else { None };
        Some(match term {
            Term::Variable(variable) => vec![Some(binding.objects[variable.index()]?)],
            Term::Object(object) => vec![Some(*object)],
            Term::None => vec![None],
            Term::Fact(atom) => self.values(atom, binding)?.into_iter().map(object).collect(),
        })
    }

    /// What a true-or-false or object-valued atom can hold.
    fn values(&mut self, atom: &Atom, binding: &Binding<'m>) -> Option<Vec<Value>> {
        let (range, mut values) = (self.domain.facts[atom.fact.index()].range, Vec::new());
        for instance in self.instances(atom, binding)? {
            let slot = instance.map(|(fact, arguments)| self.facts.slot(fact, &arguments));
            let slot = slot.unwrap_or_else(|| Slot::Constant(self.unset(range)));
            let all = match slot {
                Slot::Constant(value) => vec![value],
                Slot::Choice { ty, .. } => {
                    let objects = self.replay.members(ty).iter().copied().map(Some);
                    objects.chain([None]).map(Value::Object).collect()
                }
                _ => vec![Value::Bool(false), Value::Bool(true)],
            };
            self.spent += all.len() as u64 / 8;
            values.extend(all.into_iter().filter(|value| {
                let literal = self.facts.literal(slot, *value);
                slot == Slot::Constant(*value) || literal.is_some_and(|literal| self.reach.allows(literal))
            }));
        }
        values.sort_unstable();
        values.dedup();
        Some(values)
    }

    fn unset(&self, range: Range) -> Value {
        range.unset(|ty| self.replay.members(ty).first().copied())
    }

    fn span(&mut self, number: &Number, binding: &Binding<'m>) -> Interval {
        let span = match number {
            Number::Integer(value) => Some(Interval::exactly(*value)),
            Number::Real(_) => None,
            Number::Of(term) => self.objects(term, binding).and_then(|objects| {
                Some(Interval::exactly(self.domain.number((*objects.first()?)?)?.into()))
            }),
            Number::Fact(atom) => self.instances(atom, binding).and_then(|instances| {
                let unset = self.unset(self.domain.facts[atom.fact.index()].range);
                let unset =
                    Interval::exactly(if let Value::Integer(value) = unset { value.into() } else { 0 });
                let spans =
                    instances.iter().map(|found| found.as_ref().map_or(unset, |found| self.bounds(found)));
                spans.reduce(Interval::union)
            }),
            Number::Hook(call) => self.calls(call, binding).and_then(|calls| {
                let ask = |list: Option<Vec<_>>| list.map_or(0, |list| self.hooks.cost(call.hook, &list));
                calls.into_iter().map(ask).map(|cost| Interval::exactly(cost.into())).reduce(Interval::union)
            }),
            Number::Binary(arithmetic, a, b) => {
                Some(self.span(a, binding).combine(*arithmetic, self.span(b, binding)))
            }
            Number::If(condition, a, b) => {
                let branches = [(true, a), (false, b)].map(|(wanted, branch)| {
                    self.can(condition, wanted, binding).then(|| self.span(branch, binding))
                });
                branches.into_iter().flatten().reduce(Interval::union)
            }
            Number::Sum(variables, body) => {
                binding.extended(self.replay, variables).try_fold(Interval::exactly(0), |total, inner| {
                    self.spent += 1;
                    (!self.is_exhausted()).then(|| total.combine(Arithmetic::Add, self.span(body, &inner)))
                })
            }
        };
        span.unwrap_or(ANY_NUMBER)
    }
}
