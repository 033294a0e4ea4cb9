//! Grounds terms, conditions and numbers under a binding. Instances that cannot change fold away.

use super::Grounder;
use super::interner::Map;
use super::limit::Excess;
use super::nodes::truth;
use super::quantifiers::Quantified;
use super::world::{Instance, NONE, object_of};
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{
    Arithmetic, Atom, Call, Condition, FactId, Number, ObjectId, Range, Returns, Term, Value,
};
use bitplan_tables::{FALSE, FieldId, Literal, Node, NodeId, Pairing, TRUE, ZERO};

/// Up to this many values of the facts that stand as arguments are always tried one by one.
const FEW_CASES: usize = 16;

/// Alternatives of which exactly one holds in any state.
type Cases<T> = Vec<(NodeId, T)>;

/// What a number is for, which decides its arithmetic.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Integer,
    Utility,
}

impl Grounder<'_> {
    /// Puts `head` and the arguments in `self.key`, unless an argument depends on the state.
    #[inline]
    pub(super) fn plain_key(&mut self, head: u32, arguments: &[Term]) -> bool {
        self.key.clear();
        self.key.push(head);
        for argument in arguments {
            let Some(object) = self.scope.object(argument) else { return false };
            self.key.push(object);
        }
        true
    }

    /// Every key that `head` and the arguments can make.
    pub(super) fn keys(&mut self, head: u32, arguments: &[Term]) -> Cases<Vec<u32>> {
        let mut keys = vec![(TRUE, vec![head])];
        for argument in arguments {
            let objects = self.term(argument);
            for (condition, key) in core::mem::take(&mut keys) {
                for &(case, object) in &objects {
                    if self.spend() {
                        keys.push((self.nodes.and(&[condition, case]), [&key[..], &[object]].concat()));
                    }
                }
                self.exceed(keys.len() > self.limit, Excess::Cases);
            }
        }
        keys
    }

    /// Calls `ground` with `self.key` set to each key that `head` and the arguments can make.
    fn for_keys(
        &mut self,
        head: u32,
        arguments: &[Term],
        ground: impl Fn(&mut Self) -> NodeId,
    ) -> Cases<NodeId> {
        let keys = self.keys(head, arguments);
        let each = |(condition, key)| {
            self.key = key;
            (condition, ground(self))
        };
        keys.into_iter().map(each).collect()
    }

    #[inline]
    fn condition_on(
        &mut self,
        head: u32,
        arguments: &[Term],
        ground: impl Fn(&mut Self) -> NodeId,
    ) -> NodeId {
        if self.plain_key(head, arguments) {
            return ground(self);
        }
        let cases = self.for_keys(head, arguments, ground);
        let parts: Vec<_> =
            cases.into_iter().map(|(case, condition)| self.nodes.and(&[case, condition])).collect();
        self.nodes.or(&parts)
    }

    fn number_on(&mut self, head: u32, arguments: &[Term], ground: impl Fn(&mut Self) -> NodeId) -> NodeId {
        if self.plain_key(head, arguments) {
            return ground(self);
        }
        let cases = self.for_keys(head, arguments, ground);
        self.nodes.select(&cases)
    }

    /// The instance that `self.key` names. While exploring, notes that a constant was relied on.
    #[inline]
    fn read(&mut self) -> Instance {
        self.visits += 1;
        let fact = FactId(self.key[0]);
        let may_change = self.exploring && !self.world.domain.facts[fact.index()].fixed;
        let id = match self.world.keys.find(&self.key) {
            Some(id) => id,
            None if may_change && self.world.is_instance(&self.key) => self.world.intern(&self.key),
            None => return self.world.unset(fact),
        };
        let instance = self.world.instances[id as usize];
        if may_change && instance.place.is_none() {
            self.assumed.push(id);
        }
        instance
    }

    /// The objects that a term can stand for.
    pub(super) fn term(&mut self, term: &Term) -> Cases<u32> {
        let Term::Fact(atom) = term else { return vec![(TRUE, self.scope.object(term).unwrap_or(NONE))] };
        let range = self.world.domain.facts[atom.fact.index()].range;
        let mut cases = Vec::new();
        for (condition, key) in self.keys(atom.fact.0, &atom.arguments) {
            self.key = key;
            match self.read() {
                Instance { place: None, value, .. } => cases.push((object_of(value), condition)),
                Instance { place: Some(first), .. } if self.spend_on(self.world.bits(range).into()) => {
                    for (object, bit) in self.world.choices(range).zip(first..) {
                        let chosen = self.nodes.literal(Literal::new(bit, true));
                        cases.push((object, self.nodes.and(&[condition, chosen])));
                    }
                }
                _ => {}
            }
        }
        cases.sort_unstable();
        let merge = |group: &[(u32, NodeId)]| {
            (self.nodes.or(&group.iter().map(|(_, condition)| *condition).collect::<Vec<_>>()), group[0].0)
        };
        cases.chunk_by(|a, b| a.0 == b.0).map(merge).collect()
    }

    fn holds_object(&mut self, atom: &Atom, object: u32) -> NodeId {
        self.visits += 2;
        let choice = self.world.choice(self.world.domain.facts[atom.fact.index()].range, object);
        self.condition_on(atom.fact.0, &atom.arguments, |this| match (this.read(), choice) {
            (Instance { place: None, value, .. }, _) => truth(object_of(value) == object),
            (Instance { place: Some(first), .. }, Some(choice)) => {
                this.nodes.literal(Literal::new(first + choice, true))
            }
            (_, None) => FALSE,
        })
    }

    /// The bits of two instances, if both have some and are of one type.
    fn pairing(&mut self, a: &Atom, b: &Atom) -> Option<Pairing> {
        let mut bits_of = |atom: &Atom| match self.world.domain.facts[atom.fact.index()].range {
            Range::Object { ty, optional } if self.plain_key(atom.fact.0, &atom.arguments) => {
                Some((self.read().place?, ty, u32::from(optional)))
            }
            _ => None,
        };
        let ((a, ty, nones_of_a), (b, other, nones_of_b)) = (bits_of(a)?, bits_of(b)?);
        // `None` comes first, and counts only if both can be that.
        let nones = nones_of_a.min(nones_of_b);
        let (a, b) = (a + nones_of_a - nones, b + nones_of_b - nones);
        (ty == other).then(|| Pairing {
            a: a.min(b),
            b: a.max(b),
            count: self.world.members(ty).len() as u32 + nones,
        })
    }

    fn same(&mut self, a: &Term, b: &Term) -> NodeId {
        match (a, self.scope.object(a), b, self.scope.object(b)) {
            (Term::Fact(atom), _, _, Some(object)) | (_, Some(object), Term::Fact(atom), _) => {
                self.holds_object(atom, object)
            }
            (Term::Fact(a), _, Term::Fact(b), _) if let Some(pairing) = self.pairing(a, b) => {
                if pairing.a == pairing.b { TRUE } else { self.nodes.add(Node::Same(pairing, true)) }
            }
            (_, _, Term::Fact(atom), _) => {
                let mut parts = Vec::new();
                for (case, object) in self.term(a) {
                    let agrees = self.holds_object(atom, object);
                    parts.push(self.nodes.and(&[case, agrees]));
                }
                self.nodes.or(&parts)
            }
            (_, a, _, b) => truth(a == b),
        }
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> NodeId {
        self.visits += 1;
        match condition {
            Condition::Fact(atom) if self.world.domain.derivation(atom.fact).is_some() => {
                self.condition_on(atom.fact.0, &atom.arguments, Self::derived)
            }
            Condition::Fact(atom) if self.plain_key(atom.fact.0, &atom.arguments) => self.flag(),
            Condition::Fact(atom) => self.lookup(atom),
            Condition::Hook(call) => self.condition_on(call.hook.0, &call.arguments, |this| {
                this.call().map_or(FALSE, |call| this.nodes.add(Node::Answer(call, true)))
            }),
            Condition::Same(a, b, _) => self.same(a, b),
            Condition::Compare(comparison, a, b, _) => {
                let (a, b) = (self.number(a, Purpose::Integer), self.number(b, Purpose::Integer));
                self.nodes.compare(*comparison, a, b)
            }
            Condition::Not(part) => self.quantified(Quantified::Condition(condition), &mut |this| {
                let part = this.condition(part);
                this.nodes.not(part)
            }),
            Condition::And(parts) | Condition::Or(parts) => {
                let all = matches!(condition, Condition::And(_));
                let mut ground = Vec::new();
                let _ = parts.iter().all(|part| self.gather(all, part, &mut ground));
                self.nodes.junction(all, &ground)
            }
            Condition::Exists(variables, body) | Condition::Forall(variables, body) => {
                let all = matches!(condition, Condition::Forall(..));
                self.quantified(Quantified::Condition(condition), &mut |this| {
                    let mut ground = Vec::new();
                    this.quantify(variables, Some((body, !all)), &mut |this| {
                        this.gather(all, body, &mut ground)
                    });
                    this.nodes.junction(all, &ground)
                })
            }
        }
    }

    /// The true-or-false instance that `self.key` names.
    #[inline]
    fn flag(&mut self) -> NodeId {
        match self.read() {
            Instance { place: Some(bit), .. } => self.nodes.literal(Literal::new(bit, true)),
            Instance { value, .. } => truth(value == Value::Bool(true)),
        }
    }

    /// An atom with facts for arguments. It goes through the tuples that can be true, where those are fewer.
    fn lookup(&mut self, atom: &Atom) -> NodeId {
        let is_growing = self.exploring && !self.world.domain.facts[atom.fact.index()].fixed;
        if is_growing && self.world.is_large_lookup(atom) {
            return self.unknown();
        }
        let known =
            atom.arguments.iter().enumerate().filter_map(|(at, term)| Some((at, self.scope.object(term)?)));
        let tuples = self.relations.narrowest(atom.fact, known);
        if is_growing || self.world.cases(atom).1 <= tuples.len().max(FEW_CASES) as u64 {
            return self.condition_on(atom.fact.0, &atom.arguments, Self::flag);
        }
        // Copied, since the rest needs the whole grounder.
        let (tuples, mut cases) = (tuples.to_vec(), Vec::new());
        for tuple in tuples {
            let key = self.relations.tuples.get(tuple).to_vec();
            self.key.clone_from(&key);
            let mut parts = vec![self.flag()];
            for (term, object) in atom.arguments.iter().zip(&key[1..]) {
                parts.push(match term {
                    Term::Fact(inner) => self.holds_object(inner, *object),
                    _ => truth(self.scope.object(term) == Some(*object)),
                });
            }
            cases.push(self.nodes.and(&parts));
            if !self.spend() {
                break;
            }
        }
        self.nodes.or(&cases)
    }

    /// Adds a part to a junction, and returns whether further parts still matter.
    fn gather(&mut self, all: bool, part: &Condition, ground: &mut Vec<NodeId>) -> bool {
        let part = self.condition(part);
        if part != truth(all) {
            ground.push(part);
        }
        part != truth(!all)
    }

    /// The call that `self.key` names, unless an argument is `None`.
    fn call(&mut self) -> Option<u32> {
        let parameters = &self.world.domain.hooks[self.key[0] as usize].parameters;
        let fits = parameters
            .iter()
            .zip(&self.key[1..])
            .all(|(parameter, object)| self.world.is_member(parameter.ty, *object));
        fits.then(|| self.nodes.calls.insert(&self.key).0)
    }

    pub(super) fn number(&mut self, number: &Number, purpose: Purpose) -> NodeId {
        self.visits += 1;
        match number {
            Number::Integer(value) => self.nodes.integer(*value),
            Number::Real(value) => self.nodes.real(*value),
            Number::Of(term) => {
                let value =
                    self.scope.object(term).and_then(|object| self.world.domain.number(ObjectId(object)));
                self.nodes.integer(value.unwrap_or(0).into())
            }
            Number::Fact(atom) if self.world.domain.derivation(atom.fact).is_some() => {
                let whole = self.number_on(atom.fact.0, &atom.arguments, Self::derived);
                if purpose == Purpose::Utility {
                    self.nodes.rounded(whole, &mut Map::default())
                } else {
                    whole
                }
            }
            Number::Fact(atom) => self.number_on(atom.fact.0, &atom.arguments, |this| match this.read() {
                Instance { place: Some(field), .. } => this.nodes.add(Node::Field(FieldId(field))),
                Instance { value: Value::Integer(value), .. } => this.nodes.integer(value.into()),
                Instance { .. } => ZERO,
            }),
            Number::Hook(Call { hook, arguments, .. }) => {
                let is_utility = matches!(self.world.domain.hooks[hook.index()].returns, Returns::Utility(_));
                let node = if is_utility { Node::Utility } else { Node::Cost };
                self.number_on(hook.0, arguments, |this| {
                    this.call().map_or(ZERO, |call| this.nodes.add(node(call)))
                })
            }
            Number::Binary(arithmetic, a, b) => {
                let (a, b) = (self.number(a, purpose), self.number(b, purpose));
                match purpose {
                    Purpose::Integer => self.nodes.binary(*arithmetic, a, b),
                    Purpose::Utility => self.nodes.real_binary(*arithmetic, a, b),
                }
            }
            Number::If(test, a, b) => match self.condition(test) {
                TRUE => self.number(a, purpose),
                FALSE => self.number(b, purpose),
                test => {
                    let (a, b) = (self.number(a, purpose), self.number(b, purpose));
                    self.nodes.choose(test, a, b)
                }
            },
            Number::Sum(variables, body) => {
                let interest = match &**body {
                    Number::If(test, _, otherwise) if **otherwise == Number::Integer(0) => {
                        Some((&**test, true))
                    }
                    _ => None,
                };
                let ground = &mut |this: &mut Self| {
                    let mut terms = Vec::new();
                    this.quantify(variables, interest, &mut |this| {
                        terms.extend(Some(this.number(body, purpose)).filter(|term| *term != ZERO));
                        true
                    });
                    this.total(&terms, purpose)
                };
                match purpose {
                    Purpose::Integer => self.quantified(Quantified::Sum(number), ground),
                    Purpose::Utility => ground(self),
                }
            }
        }
    }

    /// A balanced tree, which keeps evaluation shallow.
    fn total(&mut self, terms: &[NodeId], purpose: Purpose) -> NodeId {
        match (terms, purpose) {
            ([], _) => ZERO,
            ([_], _) | (_, Purpose::Integer) => self.nodes.fold(Arithmetic::Add, terms),
            (_, Purpose::Utility) => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) = (self.total(left, purpose), self.total(right, purpose));
                self.nodes.real_binary(Arithmetic::Add, left, right)
            }
        }
    }

    /// Whether a cost has a value. Its arguments were all made parameters.
    pub(super) fn is_defined(&mut self, cost: &Number) -> bool {
        match cost {
            Number::Integer(_) | Number::Real(_) | Number::Of(_) | Number::If(..) | Number::Sum(..) => true,
            Number::Fact(atom) => {
                self.plain_key(atom.fact.0, &atom.arguments)
                    && self.world.is_instance(&self.key)
                    && (!self.world.domain.facts[atom.fact.index()].partial || self.read().stated)
            }
            Number::Hook(call) => self.plain_key(call.hook.0, &call.arguments) && self.call().is_some(),
            Number::Binary(_, a, b) => self.is_defined(a) && self.is_defined(b),
        }
    }
}
