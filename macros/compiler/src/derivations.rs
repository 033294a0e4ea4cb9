//! Finds the cycles among derived facts, and refuses those that have no least fixpoint.

use crate::model::{Atom, Condition, Domain, Formula, Number, Span};
use crate::report::Diagnostic;
use alloc::{format, vec, vec::Vec};

/// With derived facts written out, a formula may be this many times as deep as the nesting limit.
const DEPTH_FACTOR: usize = 4;

/// How a definition reads another derived fact.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Positive,
    Negated,
    InNumber,
}

/// What one definition reads.
#[derive(Default)]
struct Reads {
    derived: Vec<(usize, Use, Span)>,
    changing: bool,
    calls_hook: bool,
    height: usize,
}

struct Walk<'d>(&'d Domain, Reads);

impl Walk<'_> {
    fn atom(&mut self, atom: &Atom, how: Use) {
        if self.0.derivation(atom.fact).is_some() {
            self.1.derived.push((atom.fact.index(), how, atom.span));
        }
    }

    fn condition(&mut self, condition: &Condition, how: Use, depth: usize) {
        self.1.height = self.1.height.max(depth);
        match condition {
            Condition::Fact(atom) => self.atom(atom, how),
            Condition::Hook(_) | Condition::Same(..) => {}
            Condition::Compare(_, a, b, _) => {
                [a, b].into_iter().for_each(|side| self.number(side, depth + 1))
            }
            Condition::Not(part) if how == Use::InNumber => self.condition(part, how, depth + 1),
            Condition::Not(part) => self.condition(
                part,
                if how == Use::Negated { Use::Positive } else { Use::Negated },
                depth + 1,
            ),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().for_each(|part| self.condition(part, how, depth + 1))
            }
            Condition::Exists(_, body) | Condition::Forall(_, body) => self.condition(body, how, depth + 1),
        }
    }

    fn number(&mut self, number: &Number, depth: usize) {
        self.1.height = self.1.height.max(depth);
        match number {
            Number::Fact(atom) => self.atom(atom, Use::InNumber),
            Number::Integer(_) | Number::Real(_) | Number::Hook(_) | Number::Of(_) => {}
            Number::Binary(_, a, b) => [a, b].into_iter().for_each(|side| self.number(side, depth + 1)),
            Number::If(condition, a, b) => {
                self.condition(condition, Use::InNumber, depth + 1);
                [a, b].into_iter().for_each(|side| self.number(side, depth + 1));
            }
            Number::Sum(_, body) => self.number(body, depth + 1),
        }
    }
}

fn reads(domain: &Domain, fact: usize) -> Reads {
    let mut walk = Walk(domain, Reads::default());
    let Some(derivation) = &domain.facts[fact].derived else { return walk.1 };
    match &derivation.body {
        Formula::Condition(condition) => walk.condition(condition, Use::Positive, 1),
        Formula::Number(number) => walk.number(number, 1),
    }
    let mut mentions = crate::model::Mentions::default();
    mentions.formula(&derivation.body);
    let mut facts = mentions.atoms.iter().map(|atom| &domain.facts[atom.fact.index()]);
    Reads {
        changing: facts.any(|fact| !fact.fixed && fact.derived.is_none()),
        calls_hook: mentions.hooks,
        ..walk.1
    }
}

/// For each fact, whether its value rests on a hook, directly or through other derived facts.
pub fn resting_on_hooks(domain: &Domain) -> Vec<bool> {
    let reads: Vec<_> = (0..domain.facts.len()).map(|fact| reads(domain, fact)).collect();
    let mut rests = vec![false; reads.len()];
    for facts in components(&reads) {
        let asks =
            |fact: &usize| reads[*fact].calls_hook || reads[*fact].derived.iter().any(|used| rests[used.0]);
        if facts.iter().any(asks) {
            facts.iter().for_each(|fact| rests[*fact] = true);
        }
    }
    rests
}

/// Sets `cycle` and `fixed` of every derived fact. Returns an error for each cycle that passes through a negation
/// or a number, and where definitions are stacked too deep.
#[must_use]
pub fn stratify(domain: &mut Domain, nesting: usize) -> Vec<Diagnostic> {
    if domain.facts.iter().all(|fact| fact.derived.is_none()) {
        return Vec::new();
    }
    let reads: Vec<_> = (0..domain.facts.len()).map(|fact| reads(domain, fact)).collect();
    let mut components = components(&reads);
    components.retain(|facts| domain.facts[facts[0]].derived.is_some());
    let (mut depths, mut component_of, mut errors) =
        (vec![0; reads.len()], vec![None; reads.len()], Vec::new());
    for (facts, index) in components.iter().zip(0..) {
        facts.iter().for_each(|fact| component_of[*fact] = Some(index));
        let uses = facts.iter().flat_map(|fact| reads[*fact].derived.iter().map(move |used| (*fact, used)));
        let (inner, outer): (Vec<_>, Vec<_>) =
            uses.partition(|(_, used)| component_of[used.0] == Some(index));
        errors.extend(
            inner
                .iter()
                .find(|(_, used)| used.1 != Use::Positive)
                .map(|(fact, used)| bad_cycle(domain, *fact, used)),
        );
        let below = outer.iter().map(|(_, used)| depths[used.0]).max().unwrap_or(0);
        let (depth, most) = (
            below + facts.iter().map(|fact| reads[*fact].height).max().unwrap_or(0),
            DEPTH_FACTOR.saturating_mul(nesting),
        );
        if depth > most && below <= most {
            let name = &domain.facts[facts[0]].name;
            let message = format!(
                "with the derived facts in it written out, `{name}` is nested past the limit of {most}"
            );
            errors.push(Diagnostic::error(
                name.span,
                message,
                "define it in fewer stages, or raise the nesting limit",
            ));
        }
        let fixed = facts.iter().all(|fact| !reads[*fact].changing)
            && outer.iter().all(|(_, used)| domain.facts[used.0].fixed);
        for &index_of_fact in facts {
            let fact = &mut domain.facts[index_of_fact];
            (fact.fixed, depths[index_of_fact]) = (fixed, depth);
            fact.derived
                .iter_mut()
                .for_each(|derivation| derivation.cycle = (!inner.is_empty()).then_some(index));
        }
    }
    errors
}

fn bad_cycle(domain: &Domain, fact: usize, &(used, how, span): &(usize, Use, Span)) -> Diagnostic {
    let (name, other) = (&domain.facts[fact].name, &domain.facts[used].name);
    let (through, help) = match how {
        Use::Negated => (
            "the negation of",
            "such a cycle has no one meaning: let one of the two read plain facts instead",
        ),
        _ => (
            "a number that reads",
            "only conditions can be recursive: keep the number in a `var` that verbs update",
        ),
    };
    let error =
        Diagnostic::error(span, format!("`{name}` is defined through {through} `{other}`, in a cycle"), help);
    if fact == used {
        error
    } else {
        error.also(domain.facts[used].name.span, format!("`{other}` depends on `{name}`"))
    }
}

/// The strongly connected components, each after those that it reads: Kosaraju's two walks, without recursion.
fn components(reads: &[Reads]) -> Vec<Vec<usize>> {
    let mut graph = bitplan_tables::OwnedLists::default();
    reads.iter().for_each(|own| graph.push_all(own.derived.iter().map(|used| used.0 as u32)));
    let indexes = |component: &[u32]| component.iter().map(|fact| *fact as usize).collect();
    crate::graph::components(&graph).iter().map(indexes).collect()
}
