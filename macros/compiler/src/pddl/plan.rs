//! Plans as text: one `(verb argument ..)` a line.

use super::faults::{Faults, suggestion, wrong_count};
use super::forms::{Form, Forms, Items};
use super::names::{Names, object_spelling, spelling};
use crate::model::{Domain, Level, ObjectId, Span};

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

pub(super) fn read(domain: &Domain, level: &Level, forms: &Forms, faults: &mut Faults) -> Option<Vec<Step>> {
    let verbs = Names::of(domain, domain.verbs.iter().map(|verb| &verb.name));
    let objects = Names::of(domain, level.all_objects(domain).map(|object| &object.name));
    let mut names = Vocabulary { domain, verbs, objects, suggest: true };
    let mut steps = Vec::new();
    for form in forms.top().filter(|form| !is_timing(form.text())) {
        match form.split().filter(|(_, arguments)| !arguments.clone().any(Form::is_list)) {
            Some((verb, arguments)) => {
                steps.push(Step { span: form.span(), action: names.action(verb, arguments) })
            }
            None => {
                _ = faults.expected::<()>(
                    "a step",
                    form,
                    "write `(verb argument ..)`; a comment starts with `;`",
                )
            }
        }
    }
    faults.unless_any(steps)
}

/// Many planners print `3: (step) [1]`.
fn is_timing(word: &str) -> bool {
    let number = word.strip_suffix(':').or_else(|| word.strip_prefix('[')?.strip_suffix(']'));
    number.is_some_and(|number| number.parse::<f64>().is_ok())
}

struct Vocabulary<'a> {
    domain: &'a Domain,
    verbs: Names<'a>,
    objects: Names<'a>,
    /// Only the first unknown name gets a suggestion, since a replay stops there.
    suggest: bool,
}

impl Vocabulary<'_> {
    fn action(&mut self, verb: Form, arguments: Items) -> Result<(usize, Vec<ObjectId>), String> {
        let index = find(&self.verbs, "action", verb, &mut self.suggest)?;
        let (wanted, given) = (self.domain.verbs[index].arity, arguments.clone().count());
        if wanted != given {
            return Err(wrong_count(verb.text(), wanted, given));
        }
        let arguments =
            arguments.map(|name| find(&self.objects, "object", name, &mut self.suggest).map(ObjectId::new));
        Ok((index, arguments.collect::<Result<_, _>>()?))
    }
}

fn find(names: &Names, kind: &str, name: Form, suggest: &mut bool) -> Result<usize, String> {
    names.get(name.text()).ok_or_else(|| {
        let hint = std::mem::take(suggest).then(|| suggestion(name.text(), names.spellings())).flatten();
        format!(
            "there is no {kind} `{}`{}",
            name.text(),
            hint.map(|hint| format!("; {hint}")).unwrap_or_default()
        )
    })
}
