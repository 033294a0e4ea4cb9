//! The root cause of an impossible goal in one line, for a player or a designer.
//!
//! A fact's doc comment can word it, with a line such as `When true: {0} is locked.` Otherwise its first sentence is a gloss.

use super::part::Part;
use super::possible::Possible;
use super::report::{Cause, Need, listed};
use alloc::format;
use alloc::string::{String, ToString};
use bitplan_tables::model::{Condition, Mentions, Value};
use bitplan_tables::replay::Instance;

const WHEN_TRUE: &str = "When true:";
const WHEN_FALSE: &str = "When false:";
const WHEN_UNMET: &str = "When unmet:";

fn is_wording(line: &str) -> bool {
    [WHEN_TRUE, WHEN_FALSE, WHEN_UNMET].iter().any(|heading| line.trim_start().starts_with(heading))
}

/// `parts` are those of the chain's needs, but for a conflict at its end.
pub(super) fn summarize<'m>(
    possible: &mut Possible<'_, 'm>,
    chain: &[Need],
    parts: &[Part<'m>],
    cause: &Cause,
) -> String {
    let facts = &possible.domain.facts;
    let is_fixed = |part: &Part<'_>| {
        Mentions::of(&part.condition).atoms.iter().all(|atom| facts[atom.fact.index()].fixed)
    };
    let is_worded = |part: &Part<'_>| {
        Mentions::of(&part.condition)
            .atoms
            .iter()
            .any(|atom| facts[atom.fact.index()].name.docs.lines().any(is_wording))
    };
    let (subject, rest) = match cause {
        Cause::Conflict => {
            let conditions = chain.last().into_iter().flat_map(|need| &need.conditions);
            return format!(
                "No plan makes {} hold together.",
                listed(conditions.map(|text| format!("`{text}`")))
            );
        }
        Cause::NoProvider => (None, "no action can change that".into()),
        // That no key fits a door matters only because the door is locked.
        Cause::Fixed => {
            let is_search = parts.last().is_some_and(|part| matches!(part.condition, Condition::Exists(..)));
            let changeable = parts.iter().rposition(|part| is_search && !is_fixed(part));
            (changeable, "nothing in this level can change that".into())
        }
        Cause::Hook => (None, "the game's hooks decide that".into()),
        Cause::Bounded { fact, least, most } => {
            (None, format!("no plan takes `{fact}` outside {least}..={most}"))
        }
        // Any need in a circle is as much to blame as the others.
        Cause::Circular => {
            (parts.iter().rposition(is_worded), "the way to change that goes in a circle".into())
        }
        Cause::Unreachable | Cause::NotInLevel | Cause::NoMethod(_) | Cause::Invariant => {
            (None, "no plan changes that".into())
        }
    };
    let subject = subject.unwrap_or(parts.len() - 1);
    format!("{}, and {rest}.", complaint(possible, &parts[subject], &chain[subject].conditions[0]))
}

/// How things stand where a need, whose text is given, is not met.
fn complaint<'m>(possible: &mut Possible<'_, 'm>, part: &Part<'m>, text: &str) -> String {
    let Some((instance, value)) = reading(possible, part) else { return format!("`{text}` is false") };
    let (replay, fact) = (possible.replay, &possible.domain.facts[instance.0.index()]);
    let (heading, shown) = match value {
        Value::Bool(true) => (WHEN_TRUE, "true".into()),
        Value::Bool(false) => (WHEN_FALSE, "false".into()),
        Value::Integer(value) => (WHEN_UNMET, fact.scale.undo(value.into()).to_string()),
        Value::Object(object) => (WHEN_UNMET, replay.show_object(object)),
    };
    let lines = || fact.name.docs.lines().map(str::trim);
    if let Some(template) = lines().find_map(|line| line.strip_prefix(heading)) {
        return fill(template.trim().trim_end_matches('.'), |key| match key {
            "value" => Some(shown.clone()),
            _ => Some(replay.show_object(Some(*instance.1.get(key.parse::<usize>().ok()?)?))),
        });
    }
    let first =
        lines().find(|line| !line.is_empty() && !is_wording(line)).and_then(|line| line.split(". ").next());
    let gloss =
        first.map(|sentence| format!(" (\"{}\")", sentence.trim_end_matches('.'))).unwrap_or_default();
    let state = format!("`{}`{gloss} is {shown}", replay.show_instance(&instance));
    if matches!(value, Value::Bool(_)) { state } else { format!("{state} where `{text}` is needed") }
}

/// The one instance that a part is about, with its present value.
fn reading<'m>(possible: &mut Possible<'_, 'm>, part: &Part<'m>) -> Option<(Instance, Value)> {
    if let Condition::Fact(atom) = &part.condition {
        let [Some(instance)] = &possible.instances(atom, &part.binding)?[..] else { return None };
        return Some((instance.clone(), Value::Bool(!part.wanted)));
    }
    let instance = possible.clause(part)?.instance;
    let value = possible.facts.get(possible.facts.slot(instance.0, &instance.1), possible.state);
    Some((instance, value))
}

/// Replaces each `{key}` that has a value, and leaves any other as it is written.
fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let start = pieces.next().unwrap_or_default().to_string();
    pieces.fold(start, |text, piece| {
        match piece.split_once('}').and_then(|(key, rest)| Some((value(key)?, rest))) {
            Some((value, rest)) => text + &value + rest,
            None => text + "{" + piece,
        }
    })
}
