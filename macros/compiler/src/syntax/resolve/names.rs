//! Namespaces, and what to say about a name that is missing from them.

use super::Resolver;
use crate::model::{FactId, HookId, Name, ObjectId, Span, TypeId};
use crate::report::{Diagnostic, Report, nearest};
use crate::syntax::tree;
use std::collections::{BTreeMap, BTreeSet};

/// Looking for a spelling reads every name, so a flood of errors goes without.
const MOST_SUGGESTIONS: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum Callable {
    Fact(FactId),
    Hook(HookId),
}

/// One namespace.
pub(super) struct Table<T>(BTreeMap<String, (T, Span)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Copy> Table<T> {
    /// Adds a name, or reports that it is taken and returns false.
    pub(super) fn declare(&mut self, kind: &str, name: &Name, value: T, report: &mut Report) -> bool {
        if let Some(&(_, other)) = self.0.get(&name.text) {
            let message = format!("the {kind} `{name}` is declared twice");
            let error = Diagnostic::error(other.max(name.span), message, "rename or remove one of them");
            report.push(error.also(other.min(name.span), format!("`{name}` is first declared here")));
            return false;
        }
        self.0.insert(name.text.clone(), (value, name.span));
        true
    }

    pub(super) fn get(&self, name: &str) -> Option<T> {
        self.0.get(name).map(|(value, _)| *value)
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

#[derive(Default)]
pub(super) struct Names {
    pub types: Table<TypeId>,
    pub objects: Table<ObjectId>,
    pub callables: Table<Callable>,
    pub constants: Table<usize>,
    /// Stand-ins for types that are unknown. They agree with every type.
    pub unknown_types: BTreeMap<String, TypeId>,
    /// Types were nested too deep, and have lost their parents.
    pub types_are_cut: bool,
    /// Names whose declaration is broken. A use of one is not another error.
    pub excused: BTreeSet<String>,
    /// Names declared twice. Which of the two a use means cannot be known.
    pub ambiguous: BTreeSet<String>,
    /// What the names that no formula can use are, and what to do about it.
    elsewhere: BTreeMap<String, String>,
}

impl Names {
    pub(super) fn new(tree: &tree::Module) -> Self {
        let mut elsewhere = BTreeMap::new();
        let mut note =
            |name: &Name, what: &str| elsewhere.insert(name.text.clone(), format!("`{name}` is {what}"));
        for rule in tree.verbs.iter().chain(&tree.goals) {
            note(&rule.name, "a verb or goal, which cannot be used here; use the facts that it is about");
        }
        for task in &tree.tasks {
            note(&task.name, "a task, which can stand only in `do:`");
        }
        for name in tree.facts.iter().map(|fact| &fact.name).chain(tree.derived.iter().map(|fact| &fact.name))
        {
            note(name, "a fact, and only a constant can stand here");
        }
        for ty in &tree.types {
            note(&ty.name, "a type; name one of its objects, or a parameter of that type");
        }
        for level in &tree.levels {
            let what =
                format!("an object of the level `{}` alone; to share it, list it in its `type`", level.name);
            level.objects.iter().flat_map(|(_, objects)| objects).for_each(|object| _ = note(object, &what));
        }
        Self { excused: tree.unread_names.iter().cloned().collect(), elsewhere, ..Self::default() }
    }
}

impl Resolver<'_> {
    pub(super) fn suggestion<'a>(
        &self,
        name: &Name,
        candidates: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        // Any single letter is one edit from any other.
        let candidates = candidates.filter(|known| known.len() > 1 || known.eq_ignore_ascii_case(&name.text));
        let meant =
            (self.report.diagnostics.len() < MOST_SUGGESTIONS).then(|| nearest(&name.text, candidates))??;
        Some(format!("did you mean `{meant}`?"))
    }

    /// Reports a name that is no variable, object, fact or hook.
    pub(super) fn unknown<T>(&mut self, name: &Name, may_be_object: bool) -> Option<T> {
        if self.names.excused.contains(&name.text) {
            return None;
        }
        let variables = self.scope.iter().map(|id| self.variables[id.index()].name.text.as_str());
        let objects = variables.chain(self.names.objects.names()).chain(["None"]).filter(|_| may_be_object);
        let suggestion = self.suggestion(
            name,
            objects.chain(self.names.callables.names()).chain(self.names.constants.names()),
        );
        let help =
            suggestion.or_else(|| self.names.elsewhere.get(&name.text).cloned()).unwrap_or_else(|| {
                match (may_be_object, name.text.starts_with(char::is_uppercase)) {
                    (true, true) => format!("list `{name}` among the objects of its type"),
                    (true, false) => format!("declare `{name}` as a parameter or as a fact"),
                    (false, true) => {
                        format!("a domain cannot see Rust's constants: declare `const {name} = ..;` in it, which Rust sees too")
                    }
                    (false, false) => format!("declare `{name}` with `var`, `sensed`, `fixed` or `hook`"),
                }
            });
        let kind = if may_be_object { "name" } else { "fact" };
        self.fail(name.span, format!("unknown {kind} `{name}`"), help)
    }
}
