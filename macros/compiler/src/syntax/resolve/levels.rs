//! Levels and `init:`.

use super::Resolver;
use super::names::Table;
use crate::model::{Assignment, Atom, Level, Name, ObjectId, Range, Term, Update, Value};
use crate::report::Diagnostic;
use crate::syntax::tree::{self, Change, Expression, Target};
use std::collections::BTreeMap;
use std::slice;

impl Resolver<'_> {
    pub(super) fn levels(&mut self, levels: &[tree::Level]) -> Vec<Level> {
        if levels.is_empty() {
            let default = Level { name: Name::new("default", self.domain.name.span), ..Level::default() };
            let lacks_objects = default
                .members(&self.domain)
                .iter()
                .zip(&self.domain.types)
                .any(|(objects, ty)| objects.is_empty() && !ty.numeric);
            return if lacks_objects { Vec::new() } else { vec![default] };
        }
        let (mut names, mut resolved) = (Table::default(), Vec::new());
        for level in levels {
            let level = self.level(level);
            if names.declare("level", &level.name, (), self.report) {
                resolved.push(level);
            } else {
                self.providers_are_known = false;
            }
        }
        resolved
    }

    fn level(&mut self, level: &tree::Level) -> Level {
        for (ty, objects) in &level.objects {
            let id = self.ty(ty);
            if self.domain.types[id.index()].closed {
                let message = format!("a level cannot add objects to `{ty}`, whose objects the domain lists");
                let help =
                    format!("add them to that list, or write `type {ty};` and list them all in each level");
                self.report.push(
                    Diagnostic::error(ty.span, message, help).also(self.type_name(id).span, "listed here"),
                );
            }
            for name in objects {
                let object = self.declare_object(name, id, self.domain.objects.len());
                self.level_objects.extend(object);
            }
        }
        let init = self.init(&level.init);
        let objects = std::mem::take(&mut self.level_objects);
        objects.iter().for_each(|object| self.names.objects.remove(&object.name.text));
        Level { name: level.name.clone(), objects, init, ..Level::default() }
    }

    pub(super) fn init(&mut self, entries: &[tree::Effect]) -> Vec<Assignment> {
        let mut init: Vec<Assignment> = Vec::new();
        let mut positions = BTreeMap::new();
        for entry in entries {
            let Some(assignment) = self.assignment(entry) else {
                self.providers_are_known = false;
                continue;
            };
            let position =
                *positions.entry((assignment.fact, assignment.arguments.clone())).or_insert(init.len());
            match init.get(position) {
                None => init.push(assignment),
                Some(first) if first.value == assignment.value => {}
                Some(first) => {
                    let name = &self.domain.facts[first.fact.index()].name;
                    let error = Diagnostic::error(
                        entry.span,
                        format!("`{name}` is given two values"),
                        "remove one of them",
                    );
                    self.report.push(error.also(first.span, "it is first set here"));
                    self.providers_are_known = false;
                }
            }
        }
        init
    }

    fn assignment(&mut self, entry: &tree::Effect) -> Option<Assignment> {
        let (target, atom, value) = match &entry.change {
            Change::Set(target, value) => (target, self.flag(target)?, Value::Bool(*value)),
            Change::Update(target, Update::Assign, value) => {
                let (atom, value) = self.initial_value(target, value)?;
                (target, atom, value)
            }
            _ => {
                let message = "`init:` only lists values: it has no `+=`, `-=`, `if` or `for`";
                return self.fail(entry.span, message, "write each entry as `f`, `!f` or `f = value`");
            }
        };
        let arguments = atom.arguments.iter().zip(&target.arguments);
        let arguments =
            arguments.map(|(term, written)| self.constant_object(term, written)?).collect::<Option<_>>()?;
        Some(Assignment { fact: atom.fact, arguments, value, span: entry.span })
    }

    fn initial_value(&mut self, target: &Target, written: &Expression) -> Option<(Atom, Value)> {
        let Some((atom, range)) = self.target(target) else {
            return self.check_alone(slice::from_ref(written));
        };
        let value = match range {
            Range::Bool => Value::Bool(self.bool_constant(written)?),
            Range::Object { ty, optional } => {
                let term = self.term(written, ty, optional)?;
                Value::Object(self.constant_object(&term, written)?)
            }
            Range::Integer { .. } => {
                let value = self.integer_constant(written)?;
                Value::Integer(self.within_range(&atom, value, written.span)?)
            }
        };
        Some((atom, value))
    }

    fn constant_object(&mut self, term: &Term, written: &Expression) -> Option<Option<ObjectId>> {
        match term {
            Term::Object(id) => Some(Some(*id)),
            Term::None => Some(None),
            _ => self.not_constant(written),
        }
    }
}
