//! Plans as text: one `(verb argument ..)` a line.

use super::faults::{Faults, suggestion, wrong_count};
use super::forms::{Form, Forms};
use super::names::{Names, object_spelling, spelling};
use crate::model::{Domain, Level, Name, ObjectId, Span};

/// One step of a plan file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Where it was written.
    pub span: Span,
    /// The verb's index and its arguments, or why the step names no action of this level.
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
    for form in forms.top().filter(|form| !is_timing(form.text())) {
        let Some((verb, arguments)) = form.split().filter(|_| !form.items().any(Form::is_list)) else {
            faults.expected::<()>("a step", form, "write `(verb argument ..)`; a comment starts with `;`");
            continue;
        };
        let action = names.call(verb.text(), &arguments.map(Form::text).collect::<Vec<_>>());
        steps.push(Step { span: form.span(), action });
    }
    faults.unless_any(steps)
}

/// Many planners print `3: (step) [1]`.
fn is_timing(word: &str) -> bool {
    let number = word.strip_suffix(':').or_else(|| word.strip_prefix('[')?.strip_suffix(']'));
    number.is_some_and(|number| number.parse::<f64>().is_ok())
}

/// Verbs or goals, and the objects that they take.
struct Vocabulary<'a> {
    kind: &'static str,
    heads: Names<'a>,
    arities: Vec<usize>,
    objects: Names<'a>,
    /// Only the first unknown name gets a suggestion, since a replay stops there.
    suggest: bool,
}

impl<'a> Vocabulary<'a> {
    fn new(
        domain: &'a Domain,
        level: &'a Level,
        kind: &'static str,
        declared: impl Iterator<Item = (&'a Name, usize)>,
    ) -> Self {
        let (heads, arities): (Vec<_>, _) = declared.unzip();
        let objects = Names::of(domain, level.all_objects(domain).map(|object| &object.name));
        Self { kind, heads: Names::of(domain, heads), arities, objects, suggest: true }
    }

    fn of_actions(domain: &'a Domain, level: &'a Level) -> Self {
        Self::new(domain, level, "action", domain.verbs.iter().map(|verb| (&verb.name, verb.arity)))
    }

    fn call_in(&mut self, text: &str) -> Result<(usize, Vec<ObjectId>), String> {
        let text = text.to_lowercase();
        let mut words = text.split(['(', ')', ',', ' ']).filter(|word| !word.is_empty());
        self.call(words.next().unwrap_or_default(), &words.collect::<Vec<_>>())
    }

    fn call(&mut self, head: &str, arguments: &[&str]) -> Result<(usize, Vec<ObjectId>), String> {
        let index = find(&self.heads, self.kind, head, &mut self.suggest)?;
        if self.arities[index] != arguments.len() {
            return Err(wrong_count(head, self.arities[index], arguments.len()));
        }
        let objects = arguments.iter().map(|name| find(&self.objects, "object", name, &mut self.suggest));
        Ok((index, objects.map(|index| index.map(ObjectId::new)).collect::<Result<_, _>>()?))
    }
}

fn find(names: &Names, kind: &str, name: &str, suggest: &mut bool) -> Result<usize, String> {
    names.get(name).ok_or_else(|| {
        let hint = std::mem::take(suggest).then(|| suggestion(name, names.spellings())).flatten();
        format!("there is no {kind} `{name}`{}", hint.map(|hint| format!("; {hint}")).unwrap_or_default())
    })
}
