//! How the clock may be read. A search must be able to tell when a condition will turn, without trying each minute.

use super::walk;
use crate::model::{Arithmetic, Condition, Domain, Effect, FactId, Formula, Mentions, Number, Span, Subtask};
use crate::report::{Diagnostic, Report};

const HOW_TO_COMPARE: &str = "compare it with a number that no verb changes, as in `minute >= opens(shop)`";

struct Checker<'a> {
    domain: &'a Domain,
    clock: FactId,
    /// For each fact: whether it is the clock or is derived from it, and the same for the facts that verbs change.
    is_timed: Vec<bool>,
    is_changed: Vec<bool>,
    /// The derived conditions that have been checked.
    is_checked: Vec<bool>,
    errors: Vec<Diagnostic>,
}

pub(super) fn errors(domain: &Domain, report: &mut Report) {
    let Some(clock) = domain.clock else { return };
    let mut is_changed = vec![false; domain.facts.len()];
    for verb in &domain.verbs {
        walk::changes(&verb.effects, &mut |atom, _| {
            is_changed[atom.fact.index()] = atom.fact != clock;
            if atom.fact == clock {
                let message =
                    format!("`{}` is the clock, so no verb can change it", domain.facts[clock.index()].name);
                report.push(Diagnostic::error(
                    atom.span,
                    message,
                    "say how long the verb takes, as in `takes: 5;`",
                ));
            }
        });
    }
    let is_timed = spread(domain, (0..domain.facts.len()).map(|fact| fact == clock.index()).collect());
    let (is_changed, is_checked) = (spread(domain, is_changed), vec![false; domain.facts.len()]);
    let mut checker = Checker { domain, clock, is_timed, is_changed, is_checked, errors: Vec::new() };
    checker.rules();
    checker.errors.sort_by_key(|error| error.span);
    // A verb without `cost:` has its `takes:` twice.
    checker.errors.dedup_by_key(|error| error.span);
    report.diagnostics.extend(checker.errors);
}

/// Adds the derived facts that read one of these.
fn spread(domain: &Domain, mut facts: Vec<bool>) -> Vec<bool> {
    let reads = |derivation: &Formula| {
        let mut mentions = Mentions::default();
        mentions.formula(derivation);
        mentions.atoms.iter().map(|atom| atom.fact.index()).collect::<Vec<_>>()
    };
    let derived: Vec<_> = (domain.facts.iter().enumerate())
        .filter_map(|(index, fact)| Some((index, reads(&fact.derived.as_ref()?.body))))
        .collect();
    while let Some((index, _)) =
        derived.iter().find(|(index, reads)| !facts[*index] && reads.iter().any(|read| facts[*read]))
    {
        facts[*index] = true;
    }
    facts
}

/// Where the formulas name one of these facts.
fn first_of(mentions: &Mentions<'_>, facts: &[bool]) -> Option<(Span, FactId)> {
    mentions.atoms.iter().find(|atom| facts[atom.fact.index()]).map(|atom| (atom.span, atom.fact))
}

impl Checker<'_> {
    fn fail(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.errors.push(Diagnostic::error(span, message, help));
    }

    fn rules(&mut self) {
        let domain = self.domain;
        for verb in &domain.verbs {
            self.condition(&verb.pre);
            self.effects(&verb.effects);
            verb.takes.iter().chain([&verb.cost]).for_each(|number| self.value(number));
        }
        for goal in &domain.goals {
            self.condition(&goal.want);
            if let Some((span, _)) =
                goal.objective.as_ref().and_then(|number| self.timed(&Mentions::of_number(number)))
            {
                self.fail(
                    span,
                    "`most:` and `least:` cannot read the clock",
                    "write `by:` for the time that there is",
                );
            }
            let deadline = goal.deadline.as_ref().map(Mentions::of_number).unwrap_or_default();
            if let Some((span, fact)) = self.timed(&deadline).or(first_of(&deadline, &self.is_changed)) {
                let message = format!(
                    "`by:` cannot read `{}`, which changes within a plan",
                    domain.facts[fact.index()].name
                );
                self.fail(span, message, "write a time, or a `sensed` number that the game sets");
            }
        }
        for step in domain.methods().flat_map(|method| &method.steps) {
            if let Subtask::Achieve(condition, _) = step
                && let Some((span, _)) = self.timed(&Mentions::of(condition))
            {
                self.fail(
                    span,
                    "`achieve` cannot read the clock",
                    "a plan waits before a verb, so put this in a verb's `pre:`",
                );
            }
        }
        for (index, fact) in domain.facts.iter().enumerate() {
            if self.is_timed[index] && fact.derived.as_ref().is_some_and(|derived| derived.cycle.is_some()) {
                let message = format!("`{}` is recursive, so it cannot read the clock", fact.name);
                self.fail(
                    fact.name.span,
                    message,
                    "compare the clock beside it, in the condition that uses it",
                );
            }
        }
    }

    fn timed(&self, mentions: &Mentions<'_>) -> Option<(Span, FactId)> {
        first_of(mentions, &self.is_timed)
    }

    fn effects(&mut self, effects: &[Effect]) {
        for effect in effects {
            match effect {
                Effect::Set(..) | Effect::Assign(..) => {}
                Effect::Update(_, _, number) => self.value(number),
                Effect::If(condition, body) => {
                    self.condition(condition);
                    self.effects(body);
                }
                Effect::For(_, body) => self.effects(body),
            }
        }
    }

    /// A number that is stored or paid.
    fn value(&mut self, number: &Number) {
        if self.uses(number) > 0
            && let Some((span, _)) = self.timed(&Mentions::of_number(number))
        {
            let help = "compare it, as in `if minute < 360 { 9 } else { 5 }`, or have the game write the time into a `sensed` fact";
            self.fail(span, "a verb cannot use the time as an amount", help);
        }
    }

    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::Fact(atom) if self.is_timed[atom.fact.index()] => {
                if !std::mem::replace(&mut self.is_checked[atom.fact.index()], true)
                    && let Some(Formula::Condition(body)) =
                        self.domain.derivation(atom.fact).map(|own| &own.body)
                {
                    self.condition(body);
                }
            }
            Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) => {}
            Condition::Compare(_, a, b, span) => self.comparison(a, b, *span),
            Condition::Not(part) | Condition::Exists(_, part) | Condition::Forall(_, part) => {
                self.condition(part)
            }
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().for_each(|part| self.condition(part))
            }
        }
    }

    fn comparison(&mut self, a: &Number, b: &Number, span: Span) {
        match self.uses(a).saturating_add(self.uses(b)) {
            0 => {}
            1 => {
                if let Some(fact) = [a, b].into_iter().find_map(|side| self.changed_number(side)) {
                    let name = &self.domain.facts[fact.index()].name;
                    self.fail(
                        span,
                        format!("the clock is compared with `{name}`, which a verb changes"),
                        HOW_TO_COMPARE,
                    );
                }
            }
            _ => {
                let help = "name it once, outside `%`, `sum` and divisors; join several comparisons with `&&` or `||`";
                self.fail(span, "this comparison can turn again and again as the clock goes on", help);
            }
        }
    }

    /// A number in this one that verbs change. A fact that only picks an instance, as `at` does in `opens(at)`, is none.
    fn changed_number(&self, number: &Number) -> Option<FactId> {
        match number {
            Number::Fact(atom) => match self.domain.derivation(atom.fact).map(|own| &own.body) {
                Some(Formula::Number(body)) => self.changed_number(body),
                _ => self.is_changed[atom.fact.index()].then_some(atom.fact),
            },
            Number::Binary(_, a, b) | Number::If(_, a, b) => {
                self.changed_number(a).or(self.changed_number(b))
            }
            Number::Sum(_, body) => self.changed_number(body),
            Number::Integer(_) | Number::Real(_) | Number::Hook(_) | Number::Of(_) => None,
        }
    }

    /// How often a number has the time in it. With once, it only rises or only falls all day. Conditions in it are checked too.
    fn uses(&mut self, number: &Number) -> u32 {
        match number {
            Number::Fact(atom) if atom.fact == self.clock => 1,
            Number::Fact(atom) if self.is_timed[atom.fact.index()] => match self.domain.derivation(atom.fact)
            {
                Some(own) if let (None, Formula::Number(body)) = (own.cycle, &own.body) => self.uses(body),
                _ => 0,
            },
            Number::Fact(_) | Number::Integer(_) | Number::Real(_) | Number::Hook(_) | Number::Of(_) => 0,
            Number::Binary(arithmetic, a, b) => {
                let (a, b) = (self.uses(a), self.uses(b));
                let is_uneven =
                    *arithmetic == Arithmetic::Remainder || *arithmetic == Arithmetic::Divide && b > 0;
                a.saturating_add(b).saturating_mul(1 + u32::from(is_uneven))
            }
            Number::If(condition, a, b) => {
                self.condition(condition);
                let jumps = self.timed(&Mentions::of(condition)).is_some();
                self.uses(a).max(self.uses(b)).saturating_mul(1 + u32::from(jumps))
            }
            Number::Sum(_, body) => self.uses(body).saturating_mul(2),
        }
    }
}
