//! Plans as text: `(verb argument ..)`, `verb(argument, ..)` as the library prints it, or as FF and LPG do.

use super::faults::{Faults, suggestion, wrong_count};
use super::forms::{Form, Forms, Items};
use super::names::{Names, object_spelling, spelling};
use crate::model::{Domain, Level, Name, ObjectId, Span};

/// One step of a plan file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Where it was written.
    pub span: Span,
    /// The verb's index and its arguments, or why the step names no action of this level. Of verbs that share
    /// a name and an arity, it is the first.
    pub action: Result<(usize, Vec<ObjectId>), String>,
}

/// An action as a plan file writes it.
pub fn write_step(domain: &Domain, level: &Level, verb: usize, arguments: &[ObjectId]) -> String {
    let mut words = vec![spelling(domain, &domain.verbs[verb].name)];
    words.extend(arguments.iter().map(|id| object_spelling(domain, &level.object(domain, *id).name)));
    format!("({})", words.join(" "))
}

/// Finds a declared goal and its arguments in text such as `own(RedMullet)` or `(own red-mullet)`.
///
/// # Errors
///
/// Says why the text names no goal of this level.
pub fn find_goal(domain: &Domain, level: &Level, text: &str) -> Result<(usize, Vec<ObjectId>), String> {
    let mut names =
        Vocabulary::new(domain, level, "goal", domain.goals.iter().map(|goal| (&goal.name, goal.arity)));
    let (index, arguments) = names.call_in(text)?;
    for (id, parameter) in arguments.iter().zip(&domain.goals[index].variables) {
        let object = level.object(domain, *id);
        if !object.ty.is_some_and(|ty| domain.is_subtype(ty, parameter.ty)) {
            return Err(format!(
                "`{}` does not have the type `{}`",
                object.name,
                domain.types[parameter.ty.index()].name
            ));
        }
    }
    Ok((index, arguments))
}

/// Finds a verb and its arguments, as [`find_goal`] does a goal. The arguments' types are not checked.
///
/// # Errors
///
/// Says why the text names no action of this level.
pub fn find_action(domain: &Domain, level: &Level, text: &str) -> Result<(usize, Vec<ObjectId>), String> {
    Vocabulary::of_actions(domain, level).call_in(text)
}

pub(super) fn read(domain: &Domain, level: &Level, forms: &Forms, faults: &mut Faults) -> Option<Vec<Step>> {
    let mut names = Vocabulary::of_actions(domain, level);
    let mut steps = Vec::new();
    // Planners in Lisp put brackets around the whole plan too.
    let is_wrapper = |form: &Form| form.items().next().is_some_and(Form::is_list);
    let unwrapped =
        forms.top().flat_map(|form| if is_wrapper(&form) { form.items().collect() } else { vec![form] });
    let mut forms = unwrapped.filter(|form| !is_timing(form.text())).peekable();
    while let Some(form) = forms.next() {
        // The library writes `verb` or `verb(A, B)`.
        let list =
            forms.next_if(|next| !form.is_list() && next.is_list() && next.span().start == form.span().end);
        let call = if form.is_list() { form.split() } else { Some((form, list.unwrap_or(form).items())) };
        let is_step = |(verb, arguments): &(Form, Items)| {
            (form.is_list() || list.is_some() || names.heads.get(verb.text()).is_some())
                && !arguments.clone().any(Form::is_list)
        };
        let Some((verb, arguments)) = call.filter(is_step) else {
            faults.expected::<()>("a step", form, "write `(verb argument ..)`; a comment starts with `;`");
            continue;
        };
        let words = arguments.flat_map(|word| word.text().split(',')).filter(|word| !word.is_empty());
        let action = names.call(verb.text(), &words.collect::<Vec<_>>());
        steps.push(Step { span: Span { end: list.unwrap_or(form).span().end, ..form.span() }, action });
    }
    faults.unless_any(steps)
}

/// Many planners print `3: (step) [1]`, and LPG `[D:1.0; C:1.0]`, whose end reads as a comment.
fn is_timing(word: &str) -> bool {
    let duration =
        || word.strip_prefix("[d:").or_else(|| word.strip_prefix('[')).map(|rest| rest.trim_end_matches(']'));
    word.strip_suffix(':').or_else(duration).is_some_and(|number| number.parse::<f64>().is_ok())
}

/// FF prints `step 0: PICK BALL` and then `1: DROP BALL`, amid its log. If that is what `text` holds, this
/// puts brackets around the steps and blanks the rest, with every word where it was.
pub(super) fn from_ff(text: &str) -> Option<String> {
    let (mut plan, mut is_ff) = (String::new(), false);
    for line in text.split('\n') {
        let step = line.split_once(':').filter(|(label, words)| {
            let number = label.trim_start_matches('\u{feff}').trim().trim_start_matches("step").trim();
            number.parse::<f64>().is_ok()
                && words.trim().starts_with(char::is_alphabetic)
                && !words.contains('(')
        });
        is_ff |= step.is_some();
        match step.filter(|(_, words)| words.trim() != "REACH-GOAL") {
            // The closing bracket takes the place of the line's end, or of a comment.
            Some((label, words)) => {
                let kept = words.split([';', '[']).next().unwrap_or_default();
                plan +=
                    &format!("{}({kept}){}", " ".repeat(label.len()), " ".repeat(words.len() - kept.len()));
            }
            None if line.trim_start().starts_with('(') => return None,
            None => plan += &" ".repeat(line.len() + 1),
        }
    }
    is_ff.then_some(plan)
}

/// Verbs or goals, and the objects that they take.
pub(super) struct Vocabulary<'a> {
    kind: &'static str,
    heads: Names<'a>,
    /// The name and the arity of each.
    declared: Vec<(&'a Name, usize)>,
    objects: Names<'a>,
    level: &'a Level,
    /// Only the first unknown name gets a suggestion, since a replay stops there.
    suggest: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn new(
        domain: &'a Domain,
        level: &'a Level,
        kind: &'static str,
        declared: impl Iterator<Item = (&'a Name, usize)>,
    ) -> Self {
        let declared: Vec<_> = declared.collect();
        let heads = Names::of(domain, declared.iter().map(|(name, _)| *name));
        let objects = Names::of(domain, level.all_objects(domain).map(|object| &object.name));
        Self { kind, heads, declared, objects, level, suggest: true }
    }

    pub fn of_actions(domain: &'a Domain, level: &'a Level) -> Self {
        Self::new(domain, level, "action", domain.verbs.iter().map(|verb| (&verb.name, verb.arity)))
    }

    fn call_in(&mut self, text: &str) -> Result<(usize, Vec<ObjectId>), String> {
        let text = text.to_lowercase();
        let mut words = text.split(['(', ')', ',', ' ']).filter(|word| !word.is_empty());
        self.call(words.next().unwrap_or_default(), &words.collect::<Vec<_>>())
    }

    pub fn call(&mut self, head: &str, arguments: &[&str]) -> Result<(usize, Vec<ObjectId>), String> {
        let (name, arity) = self.declared[find(&self.heads, self.kind, head, &mut self.suggest)?];
        // PDDL actions may share a name.
        let fits = |(other, arity): &(&Name, usize)| other.text == name.text && *arity == arguments.len();
        let index =
            self.declared.iter().position(fits).ok_or_else(|| wrong_count(head, arity, arguments.len()))?;
        let objects = arguments.iter().map(|name| find(&self.objects, "object", name, &mut self.suggest));
        Ok((
            index,
            objects.map(|index| index.map(|index| self.level.id_at(index))).collect::<Result<_, _>>()?,
        ))
    }
}

fn find(names: &Names, kind: &str, name: &str, suggest: &mut bool) -> Result<usize, String> {
    names.get(name).ok_or_else(|| {
        let hint = std::mem::take(suggest).then(|| suggestion(name, names.spellings())).flatten();
        format!("there is no {kind} `{name}`{}", hint.map(|hint| format!("; {hint}")).unwrap_or_default())
    })
}
