//! What plans may do beyond a range or a unit that had to be made up.

use super::{clashes, walk};
use crate::model::{
    Arithmetic, Atom, Condition, Domain, Effect, Fact, FactId, Level, Mentions, Name, Number, Range, Span,
    Update, Verb,
};

/// A way in which one effect may give a function a value that no state can hold. There its verb cannot run.
#[derive(Clone, Debug)]
pub struct Excess {
    /// The function.
    pub fact: FactId,
    /// The value lies between two of its units, rather than past an end of its range.
    pub is_too_fine: bool,
    /// A free verb without effects, which can run wherever that happens.
    pub step: Verb,
    /// No plan in which it happens costs less.
    pub least_cost: u64,
}

impl Excess {
    /// The step for a verb whose effect stays in the states where `fits` holds.
    pub(super) fn step(verb: &Verb, fits: Condition) -> Verb {
        let pre = Condition::And(vec![verb.pre.clone(), fits.negated()]);
        Verb { pre, effects: Vec::new(), cost: Number::Integer(0), ..verb.clone() }
    }
}

/// The ways in which a plan of the PDDL problem may leave the states of its level.
#[derive(Clone, Debug)]
pub struct Overflow {
    /// There is at least one.
    pub excesses: Vec<Excess>,
}

impl Overflow {
    /// No plan that leaves the ranges costs less than this.
    pub fn least_cost(&self) -> u64 {
        self.excesses.iter().map(|excess| excess.least_cost).min().unwrap_or(u64::MAX)
    }

    /// A task that has a plan if the PDDL problem has one, and at no greater cost.
    ///
    /// Where an action would leave the states, a free step gives up counting. From then on the unbounded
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
            stop_counting(domain, verb, &uncounted);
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
        for excess in &self.excesses {
            relaxed
                .verbs
                .push(Verb { effects: vec![Effect::Set(atom.clone(), true)], ..excess.step.clone() });
        }
        (relaxed, level)
    }
}

/// Keeps a verb from counting the unbounded fluents once `uncounted` holds. Effects that clash must go on doing so.
fn stop_counting(domain: &Domain, verb: &mut Verb, uncounted: &Condition) {
    let is_unbounded = |atom: &Atom| domain.facts[atom.fact.index()].unbounded;
    let clashing = clashes::functions(verb);
    let assigns_unknowns = walk::writes(&verb.effects).iter().any(|write| {
        write.update == Update::Assign && Mentions::of_number(write.value).atoms.into_iter().any(is_unbounded)
    });
    walk::retain_effects(&mut verb.effects, &mut |effect| {
        match effect {
            Effect::Update(target, update, value)
                if is_unbounded(target) && clashing.contains(&target.fact) =>
            {
                let stand_in = match (*update, domain.facts[target.fact.index()].range) {
                    (Update::Assign, Range::Integer { min, max }) if !assigns_unknowns => {
                        let raised =
                            Number::binary(Arithmetic::Max, value.clone(), Number::Integer(min.into()));
                        Number::binary(Arithmetic::Min, raised, Number::Integer(max.into()))
                    }
                    (Update::Assign, _) => Number::Fact(target.clone()),
                    _ => Number::Integer(0),
                };
                *value = Number::If(Box::new(uncounted.clone()), Box::new(stand_in), Box::new(value.clone()));
            }
            Effect::Update(target, ..) if is_unbounded(target) => {
                *effect = Effect::If(uncounted.clone().negated(), vec![effect.clone()]);
            }
            _ => {}
        }
        true
    });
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
