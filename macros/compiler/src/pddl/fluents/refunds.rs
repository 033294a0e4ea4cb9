//! Steps that may lower the metric, for all that bounds can show.

use crate::model::{
    Atom, Comparison, Condition, Domain, Effect, Fact, FactId, Level, Name, Number, Range, Span, Verb,
};

/// The verbs whose costs are not known to be zero or more. Tables count a negative cost as zero.
#[derive(Clone, Debug)]
pub struct Refunds {
    pub(super) verbs: Vec<usize>,
}

impl Refunds {
    /// A task whose plans end with a step of negative cost. If it has none, the tables' costs are right.
    pub fn task(&self, domain: &Domain, level: &Level) -> (Domain, Level) {
        let (mut hunt, mut level) = (domain.clone(), level.clone());
        let refunded =
            Atom { fact: FactId::new(domain.facts.len()), arguments: Vec::new(), span: Span::default() };
        hunt.facts.push(Fact::new(Name::new("refunded", Span::default()), Vec::new(), Range::Bool));
        for verb in self.verbs.iter().map(|index| &domain.verbs[*index]) {
            let is_negative =
                Condition::Compare(Comparison::Less, verb.cost.clone(), Number::Integer(0), verb.name.span);
            let mut refund =
                Verb { pre: Condition::And(vec![verb.pre.clone(), is_negative]), ..verb.clone() };
            refund.effects.push(Effect::Set(refunded.clone(), true));
            hunt.verbs.push(refund);
        }
        if let Some(goal) = &mut level.goal {
            goal.want = Condition::Fact(refunded);
        }
        (hunt, level)
    }
}
