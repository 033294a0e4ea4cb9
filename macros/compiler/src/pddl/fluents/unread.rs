//! Takes out of the state the fluents on which no condition or cost depends.

use super::{clashes, walk};
use crate::model::{Domain, Effect, Mentions, Number, Update};
use crate::pddl::Problem;

/// `needed` marks the facts that stay in any case, and `costs` are the amounts that steps cost.
/// Returns for each fact whether it stays.
///
/// Effects that may clash decide whether their action can run, so they stay too. Of those, an addition then adds zero.
pub fn drop<'c>(
    domain: &mut Domain,
    problems: &[Problem],
    costs: impl Iterator<Item = &'c Number>,
    mut needed: Vec<bool>,
) -> Vec<bool> {
    let clashing: Vec<_> = domain.verbs.iter().map(clashes::functions).collect();
    let mut reads: Mentions =
        walk::tests(domain, problems.iter().filter_map(|problem| problem.level.goal.as_ref()));
    for cost in costs {
        reads.number(cost);
    }
    for (verb, clashing) in domain.verbs.iter().zip(&clashing) {
        for write in walk::writes(&verb.effects) {
            if write.update == Update::Assign && clashing.contains(&write.target.fact) {
                reads.number(write.value);
            }
        }
    }
    let mut writes = walk::all_writes(domain);
    loop {
        reads.atoms.drain(..).for_each(|atom| needed[atom.fact.index()] = true);
        writes
            .extract_if(.., |write| needed[write.target.fact.index()])
            .for_each(|write| reads.number(write.value));
        if reads.atoms.is_empty() {
            break;
        }
    }
    let mut stays = needed.clone();
    clashing.iter().flatten().for_each(|fact| stays[fact.index()] = true);
    for (verb, clashing) in domain.verbs.iter_mut().zip(&clashing) {
        walk::retain_effects(&mut verb.effects, &mut |effect| match effect {
            Effect::Update(target, update, value) if !needed[target.fact.index()] => {
                if *update != Update::Assign {
                    *value = Number::Integer(0);
                }
                domain.facts[target.fact.index()].fixed = !stays[target.fact.index()];
                clashing.contains(&target.fact)
            }
            _ => true,
        });
    }
    stays
}
