//! `claims:` on a verb, and `#[claims]` on a fact.

use super::Resolver;
use super::formulas::{Typed, Wanted};
use crate::model::{
    Atom, Claim, Condition, Effect, FactId, Mentions, Number, Range, Span, Term, VariableId, encode,
};
use crate::syntax::tree::Expression;

const WHAT_TO_CLAIM: &str = "claim an object, as in `claims: bed;`, or a `shared` number that the verb changes, as in `claims: stock(shelf);`";

/// An effect that changes a fact, with the variables of the `for` loops around it.
struct Change<'e> {
    effect: &'e Effect,
    loops: Vec<VariableId>,
}

fn collect_changes<'e>(effects: &'e [Effect], loops: &[VariableId], found: &mut Vec<Change<'e>>) {
    for effect in effects {
        match effect {
            Effect::If(_, body) => collect_changes(body, loops, found),
            Effect::For(variables, body) => collect_changes(body, &[loops, variables].concat(), found),
            Effect::Set(..) | Effect::Assign(..) | Effect::Update(..) => {
                found.push(Change { effect, loops: loops.to_vec() });
            }
        }
    }
}

impl Change<'_> {
    fn varies(&self, term: &Term) -> bool {
        let mut mentions = Mentions::default();
        mentions.terms([term]);
        mentions.variables.iter().any(|variable| self.loops.contains(variable))
    }

    /// Whether it changes this number: it is written alike, but for arguments that a loop runs through.
    fn updates(&self, number: &Atom) -> bool {
        let Effect::Update(target, ..) = self.effect else { return false };
        let mut arguments = target.arguments.iter().zip(&number.arguments);
        target.fact == number.fact
            && arguments.all(|(own, claimed)| self.varies(own) || encode(own) == encode(claimed))
    }
}

impl Resolver<'_> {
    /// `span` is that of the fact's `#[claims]`, if it has one.
    pub(super) fn mark_claims(&mut self, id: FactId, span: Option<Span>) -> Option<()> {
        let span = span?;
        let fact = &mut self.domain.facts[id.index()];
        let (fault, help) = match fact.range {
            Range::Bool | Range::Integer { .. } => (
                "holds no object",
                "let it hold one, as in `sensed behind: Option<Cover>;`; to claim a number, name it in a verb's `claims:`",
            ),
            _ if fact.shared => (
                "is `shared`, and so no one character's",
                "declare it `sensed` or `var`, or remove `#[claims]`",
            ),
            _ if fact.fixed => (
                "is `fixed`, and so the same for all characters",
                "declare it `sensed` or `var`, or remove `#[claims]`",
            ),
            Range::Object { .. } => {
                fact.claims = true;
                return Some(());
            }
        };
        let message = format!("`#[claims]` cannot stand on `{}`, which {fault}", fact.name);
        self.fail(span, message, help)
    }

    /// What a verb says that it claims, and then the objects that it puts into `#[claims]` facts.
    ///
    /// `are_whole` says that none of its effects was left out for an error.
    pub(super) fn claims(
        &mut self,
        written: &[Expression],
        effects: &[Effect],
        are_whole: bool,
    ) -> Vec<Claim> {
        let mut changes = Vec::new();
        collect_changes(effects, &[], &mut changes);
        let mut claims: Vec<Claim> =
            written.iter().filter_map(|entry| self.claim(entry, &changes, are_whole)).collect();
        claims.extend(changes.iter().filter_map(|change| self.implied_claim(change)));
        claims
    }

    fn implied_claim(&mut self, change: &Change<'_>) -> Option<Claim> {
        let Effect::Assign(atom, object) = change.effect else { return None };
        let fact = &self.domain.facts[atom.fact.index()];
        if !fact.claims || *object == Term::None {
            return None;
        }
        if change.varies(object) {
            let message =
                format!("`{}` has `#[claims]`, so a `for` cannot choose the object that it gets", fact.name);
            return self.fail(atom.span, message, "make that object a parameter of the verb");
        }
        Some(Claim::Place(object.clone()))
    }

    fn claim(&mut self, entry: &Expression, changes: &[Change<'_>], are_whole: bool) -> Option<Claim> {
        let what = match self.typed(entry, Wanted::MaybeObject)? {
            Typed::Object { term, .. } => return Some(Claim::Place(term)),
            Typed::Number(Number::Fact(atom)) | Typed::Condition(Condition::Fact(atom))
                if self.domain.derivation(atom.fact).is_some() =>
            {
                "a derived fact"
            }
            Typed::Number(Number::Fact(atom)) => return self.number_claim(atom, changes, are_whole),
            Typed::Number(Number::Hook(_)) | Typed::Condition(Condition::Hook(_)) => "the answer of a hook",
            Typed::Number(Number::Of(_)) => "a whole-number parameter",
            Typed::Number(_) => "a number that is worked out",
            Typed::Condition(Condition::Fact(_)) => "a true-or-false fact",
            Typed::Condition(_) => "a condition",
            Typed::None => "`None`",
        };
        self.fail(entry.span, format!("a verb cannot claim {what}"), WHAT_TO_CLAIM)
    }

    fn number_claim(&mut self, atom: Atom, changes: &[Change<'_>], are_whole: bool) -> Option<Claim> {
        let fact = &self.domain.facts[atom.fact.index()];
        if !fact.shared {
            let message = format!("`{}` is not `shared`, so no other character can change it", fact.name);
            return self.fail(atom.span, message, "declare it `shared`, or remove this claim");
        }
        if changes.iter().any(|change| change.updates(&atom)) {
            return Some(Claim::Number(atom));
        }
        if !are_whole {
            return None;
        }
        let which = if atom.arguments.is_empty() { "" } else { "this instance of " };
        let message =
            format!("this verb does not change {which}`{}`, so there is no change to claim", fact.name);
        self.fail(
            atom.span,
            message,
            "write the number as an `effect:` of this verb does, or remove this claim",
        )
    }
}
