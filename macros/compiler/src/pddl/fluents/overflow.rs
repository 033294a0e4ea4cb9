//! What plans may do beyond a range that had to be made up.

use super::walk;
use crate::model::{
    Arithmetic, Atom, Comparison, Condition, Domain, Effect, Fact, FactId, Level, Mentions, Name, Number,
    Range, Span, Term, Variable, VariableId, Verb,
};

/// One end of a range, which actions may cross.
#[derive(Clone, Debug)]
pub struct Edge {
    pub fact: FactId,
    pub up: bool,
    /// Only from beyond this value can one step cross it.
    pub brink: i64,
    /// No plan that crosses it costs less.
    pub least_cost: u64,
}

/// The ways in which a plan of the PDDL problem may leave the ranges of its level.
#[derive(Clone, Debug)]
pub struct Overflow {
    pub(super) edges: Vec<Edge>,
}

impl Overflow {
    /// No plan that leaves the ranges costs less than this.
    pub fn least_cost(&self) -> u64 {
        self.edges.iter().map(|edge| edge.least_cost).min().unwrap_or(u64::MAX)
    }

    /// A task that has a plan if the PDDL problem has one, and at no greater cost.
    ///
    /// Once a fluent is at the brink of its range, a free step gives up counting. From then on the unbounded
    /// fluents stand still, and every comparison of them comes out as the plan would like.
    pub fn relaxation(&self, domain: &Domain, level: &Level) -> (Domain, Level) {
        let unbounded =
            |mentions: Mentions| mentions.atoms.iter().any(|atom| domain.facts[atom.fact.index()].unbounded);
        let (mut relaxed, mut level) = (domain.clone(), level.clone());
        let atom =
            Atom { fact: FactId::new(domain.facts.len()), arguments: Vec::new(), span: Span::default() };
        relaxed.facts.push(Fact::new(Name::new("uncounted", Span::default()), Vec::new(), Range::Bool));
        let uncounted = Condition::Fact(atom.clone());
        let mut loosen = |comparison: &mut Condition, positive: bool| {
            if unbounded(Mentions::of(comparison)) {
                *comparison = match positive {
                    true => Condition::Or(vec![comparison.clone(), uncounted.clone()]),
                    false => Condition::And(vec![comparison.clone(), uncounted.clone().negated()]),
                };
            }
        };
        for verb in &mut relaxed.verbs {
            walk::comparisons(&mut verb.pre, true, &mut loosen);
            walk::retain_effects(&mut verb.effects, &mut |effect| {
                if matches!(effect, Effect::Update(target, ..) if domain.facts[target.fact.index()].unbounded)
                {
                    *effect = Effect::If(uncounted.clone().negated(), vec![effect.clone()]);
                }
                true
            });
            if level.unit_costs {
                // The cost must still have a value.
                let nothing = Number::binary(Arithmetic::Multiply, Number::Integer(0), verb.cost.clone());
                verb.cost = Number::binary(Arithmetic::Add, nothing, Number::Integer(1));
            }
        }
        level.unit_costs = false;
        if let Some(goal) = &mut level.goal {
            walk::comparisons(&mut goal.want, true, &mut loosen);
            if unbounded(consequences(domain)) {
                goal.want = Condition::Or(vec![goal.want.clone(), uncounted]);
            }
        }
        relaxed.verbs.extend(self.edges.iter().map(|edge| edge.giving_up(domain, &atom)));
        (relaxed, level)
    }
}

/// What decides more than whether an action can run. If that is uncounted, anything may follow.
fn consequences(domain: &Domain) -> Mentions<'_> {
    let mut mentions = walk::definitions(domain);
    for verb in &domain.verbs {
        mentions.number(&verb.cost);
        walk::triggers(&verb.effects, &mut mentions);
        let bounded = walk::writes(&verb.effects)
            .into_iter()
            .filter(|write| !domain.facts[write.target.fact.index()].unbounded);
        bounded.for_each(|write| mentions.number(write.value));
    }
    mentions
}

impl Edge {
    fn giving_up(&self, domain: &Domain, uncounted: &Atom) -> Verb {
        let Fact { name, parameters, .. } = &domain.facts[self.fact.index()];
        let arguments = (0..parameters.len()).map(|index| Term::Variable(VariableId::new(index))).collect();
        let value = Number::Fact(Atom { fact: self.fact, arguments, span: name.span });
        let beyond = if self.up { Comparison::Greater } else { Comparison::Less };
        Verb {
            claims: Vec::new(),
            invariant: None,
            name: name.clone(),
            variables: parameters.iter().map(|ty| Variable { name: name.clone(), ty: *ty }).collect(),
            arity: parameters.len(),
            pre: Condition::Compare(beyond, value, Number::Integer(self.brink), name.span),
            effects: vec![Effect::Set(uncounted.clone(), true)],
            cost: Number::Integer(0),
            utility: None,
        }
    }
}
