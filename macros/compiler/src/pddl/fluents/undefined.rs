//! A function has no value where `:init` leaves it out, and nor has a division by zero.
//!
//! A comparison that reads no value counts against its condition, under `not` too. An action cannot run if an effect that fires reads none.

use super::walk;
use crate::ground::Map;
use crate::model::{
    Arithmetic, Assignment, Atom, Comparison, Condition, Domain, Effect, Fact, FactId, Level, Name, Number,
    Range, Span, Term, Update, Value,
};
use crate::pddl::Problem;
use crate::pddl::faults::Faults;
use crate::pddl::metric::Metric;
use crate::pddl::ratio::Ratio;
use crate::report::Diagnostic;

/// For each function that has gaps, the fact that says where it has a value.
struct Flags(Vec<Option<FactId>>);

pub fn guard(
    domain: &mut Domain,
    problems: &mut [Problem],
    metrics: &[Metric],
    total_cost: FactId,
    faults: &mut Faults,
) {
    for (problem, metric) in problems.iter_mut().zip(metrics) {
        start_at_zero(domain, problem, metric);
    }
    let flags = Flags::declare(domain, problems, metrics, total_cost, faults);
    for Problem { level, numbers, .. } in problems.iter_mut() {
        let flag = |entry: &Assignment| {
            Some(Assignment { fact: flags.0[entry.fact.index()]?, value: Value::Bool(true), ..entry.clone() })
        };
        level.init.extend(level.init.iter().filter_map(flag).collect::<Vec<_>>());
        numbers.resize(level.init.len(), Ratio::ZERO);
    }
    let goals = problems.iter_mut().filter_map(|problem| problem.level.goal.as_mut());
    walk::all_comparisons(domain, goals, &mut |comparison, positive| {
        let Condition::Compare(_, a, b, span) = &*comparison else { return };
        let mut needs = Vec::new();
        [a, b].into_iter().for_each(|side| flags.require(side, *span, &mut needs));
        if needs.is_empty() {
            return;
        }
        *comparison = if positive {
            Condition::And(needs.into_iter().chain([comparison.clone()]).collect())
        } else {
            Condition::Or(needs.into_iter().map(Condition::negated).chain([comparison.clone()]).collect())
        };
    });
    for verb in &mut domain.verbs {
        let needs: Vec<_> =
            walk::writes(&verb.effects).iter().filter_map(|write| flags.needs_of(write)).collect();
        if !needs.is_empty() {
            verb.pre = Condition::And([verb.pre.clone()].into_iter().chain(needs).collect());
        }
        walk::retain_effects(&mut verb.effects, &mut |effect| {
            if let Effect::Update(target, Update::Assign, _) = effect
                && let Some(flag) = flags.of(target)
            {
                domain.facts[flag.fact.index()].fixed = false;
                *effect = Effect::For(Vec::new(), vec![effect.clone(), Effect::Set(flag, true)]);
            }
            true
        });
    }
}

/// People leave out the start of what they minimize.
fn start_at_zero(domain: &Domain, Problem { level, numbers, .. }: &mut Problem, metric: &Metric) {
    for (atom, _) in metric.fluents.iter().filter(|(atom, _)| domain.facts[atom.fact.index()].partial) {
        let object = |term: &Term| if let Term::Object(id) = term { Some(*id) } else { None };
        let arguments: Vec<_> = atom.arguments.iter().filter_map(object).collect();
        if !level.init.iter().any(|entry| entry.fact == atom.fact && entry.arguments == arguments) {
            level.init.push(Assignment {
                fact: atom.fact,
                arguments,
                value: Value::Integer(0),
                span: atom.span,
            });
            numbers.push(Ratio::ZERO);
        }
    }
}

/// Adds what must hold for a divisor not to be zero.
fn require_nonzero(divisor: &Number, span: Span, needs: &mut Vec<Condition>) {
    match divisor {
        Number::Integer(value) if *value != 0 => {}
        Number::Binary(Arithmetic::Divide, dividend, _) => require_nonzero(dividend, span, needs),
        Number::Binary(Arithmetic::Multiply, a, b) => {
            require_nonzero(a, span, needs);
            require_nonzero(b, span, needs);
        }
        _ => needs.push(Condition::Compare(Comparison::Unequal, divisor.clone(), Number::Integer(0), span)),
    }
}

impl Flags {
    fn declare(
        domain: &mut Domain,
        problems: &[Problem],
        metrics: &[Metric],
        total_cost: FactId,
        faults: &mut Faults,
    ) -> Self {
        let (mut matters, mut assigned) = (vec![false; domain.facts.len()], vec![false; domain.facts.len()]);
        let mut reads =
            walk::tests(domain, problems.iter().filter_map(|problem| problem.level.goal.as_ref()));
        let is_priced =
            metrics.iter().all(|metric| metric.fluents.iter().any(|(atom, _)| atom.fact == total_cost));
        for write in walk::all_writes(domain) {
            assigned[write.target.fact.index()] |= write.update == Update::Assign;
            // The model itself knows that a plain cost needs a value: see `Fact::partial`.
            let is_plain_cost =
                write.target.fact == total_cost && write.conditions.is_empty() && write.variables.is_empty();
            let mut read = crate::model::Mentions::of_number(write.value).atoms;
            read.retain(|atom| !(is_plain_cost && is_priced && domain.facts[atom.fact.index()].fixed));
            reads
                .atoms
                .extend(read.into_iter().chain((write.update != Update::Assign).then_some(write.target)));
        }
        reads
            .atoms
            .iter()
            .for_each(|atom| matters[atom.fact.index()] = domain.facts[atom.fact.index()].partial);
        // A function of the metric that nothing reads only keeps count, for any arguments.
        let goals = problems.iter().filter_map(|problem| problem.level.goal.as_ref());
        let is_read = walk::marks(domain, &walk::reads(domain, goals));
        for (atom, _) in metrics.iter().flat_map(|metric| &metric.fluents) {
            matters[atom.fact.index()] &= is_read[atom.fact.index()];
        }
        let mut flags = vec![None; domain.facts.len()];
        for (index, flag) in flags.iter_mut().enumerate() {
            let fact = &domain.facts[index];
            let mut has_gaps = false;
            for Problem { level, .. } in problems.iter().filter(|_| matters[index]) {
                let (stated, all) = coverage(domain, level, FactId::new(index));
                has_gaps |= stated < all;
                if stated == 0 && all > 0 && !assigned[index] {
                    let message =
                        format!("`:init` gives `{}` no value, so nothing can read or change it", fact.name);
                    let help =
                        format!("add `(= ({}{}) 0)`", fact.name, " ..".repeat(fact.parameters.len().min(1)));
                    let warning = Diagnostic::warning("undefined_function", level.name.span, message, help);
                    faults.warn(warning.also(fact.name.span, "declared here"));
                }
            }
            if has_gaps {
                *flag = Some(FactId::new(domain.facts.len()));
                let name = Name::new(format!("{}-has-value", fact.name), fact.name.span);
                domain
                    .facts
                    .push(Fact { fixed: true, ..Fact::new(name, fact.parameters.clone(), Range::Bool) });
            }
            let fact = &mut domain.facts[index];
            fact.partial &= fact.fixed && !has_gaps;
        }
        Self(flags)
    }

    fn of(&self, atom: &Atom) -> Option<Atom> {
        Some(Atom { fact: self.0[atom.fact.index()]?, ..atom.clone() })
    }

    /// Adds what must hold for `number` to have a value.
    fn require(&self, number: &Number, span: Span, needs: &mut Vec<Condition>) {
        match number {
            Number::Fact(atom) => needs.extend(self.of(atom).map(Condition::Fact)),
            Number::Binary(arithmetic, a, b) => {
                [a, b].into_iter().for_each(|side| self.require(side, span, needs));
                if *arithmetic == Arithmetic::Divide {
                    require_nonzero(b, span, needs);
                }
            }
            _ => {}
        }
    }

    fn needs_of(&self, write: &walk::Write) -> Option<Condition> {
        let target = self.of(write.target).filter(|_| write.update != Update::Assign);
        let mut needs = Vec::from_iter(target.map(Condition::Fact));
        self.require(write.value, write.target.span, &mut needs);
        (!needs.is_empty()).then(|| write.whenever(Condition::And(needs)))
    }
}

/// How many instances of a function the level states, and how many there are.
fn coverage(domain: &Domain, level: &Level, fact: FactId) -> (usize, usize) {
    let entries = level.init.iter().filter(|entry| entry.fact == fact);
    let stated: Map<_, ()> = entries.map(|entry| (&entry.arguments, ())).collect();
    let members = level.members(domain);
    let sizes = domain.facts[fact.index()].parameters.iter().map(|ty| members[ty.index()].len());
    (stated.len(), sizes.fold(1, usize::saturating_mul))
}
