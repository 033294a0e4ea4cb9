//! The methods that an agent is in, by name.

use super::LostKind;
use super::digest::record;
use super::names::{Namer, Resolver, Setting, name_of};
use crate::agent::{MethodsSnapshot, OpenMethod};
use alloc::{format, string::String, vec::Vec};
use bitplan_tables::Tables;
use bitplan_tables::model::{self, Goal, Method, Subtask};

record! {
    MethodsRecord {
        /// From the goal inward.
        path: Vec<OpenRecord>,
        rejections: Vec<Setting>,
        is_in_doubt: bool,
    }
}

record! {
    OpenRecord {
        task: String,
        method: String,
        binding: Vec<String>,
        /// The verb or task that it is at, and how many steps of that name come before. So a patch may add steps around it.
        step: String,
        repeats: u32,
        written: Vec<Setting>,
    }
}

/// The domain, and the level's own goal.
fn declarations(tables: Tables<'_>) -> (model::Domain, Option<Goal>) {
    (tables.domain(), model::decode(tables.names().problem))
}

/// The name of each step, and an empty one for the method's end.
fn step_names<'m>(domain: &'m model::Domain, method: &'m Method) -> impl Iterator<Item = &'m str> + Clone {
    let name = |step: &Subtask| match *step {
        Subtask::Verb(verb, ..) => domain.verbs[verb].name.text.as_str(),
        Subtask::Task(task, ..) => domain.tasks[task].name.text.as_str(),
        Subtask::Achieve(..) => "achieve",
    };
    method.steps.iter().map(name).chain([""])
}

impl MethodsRecord {
    pub fn new(namer: &Namer<'_>, snapshot: &MethodsSnapshot) -> Self {
        let tables = namer.tables;
        let (domain, goal) = declarations(tables);
        let open = |open: &OpenMethod| {
            let (task, methods) = domain.ways(goal.as_ref(), open.declaration as usize);
            let method = &methods[open.index as usize];
            let names = step_names(&domain, method);
            let step = names.clone().nth(open.done).unwrap_or_default();
            OpenRecord {
                task: task.text.clone(),
                method: method.name.text.clone(),
                binding: open.binding.iter().map(|id| name_of(tables, *id)).collect(),
                step: step.into(),
                repeats: names.take(open.done).filter(|name| *name == step).count() as u32,
                written: namer.settings(&open.written),
            }
        };
        Self {
            path: snapshot.path.iter().map(open).collect(),
            rejections: namer.settings(&snapshot.rejections),
            is_in_doubt: snapshot.is_in_doubt,
        }
    }
}

impl Resolver<'_> {
    /// The path ends before the first method that is lost.
    pub fn methods(&mut self, record: &MethodsRecord) -> MethodsSnapshot {
        let (domain, goal) = declarations(self.tables);
        let (tasks, goals) = (domain.tasks.len(), domain.goals.len() + goal.iter().len());
        let open = |(depth, record): (usize, &OpenRecord)| {
            let binding: Vec<_> = record.binding.iter().map(|name| Some(self.object(name)?.0)).collect();
            let binding = binding.into_iter().collect::<Option<_>>()?;
            let written = self.settings(&record.written);
            let find = || {
                let mut declarations = if depth == 0 { tasks..tasks + goals } else { 0..tasks };
                let declaration =
                    declarations.find(|index| domain.ways(goal.as_ref(), *index).0.text == record.task)?;
                let methods = domain.ways(goal.as_ref(), declaration).1;
                let index = methods.iter().position(|method| method.name.text == record.method)?;
                let mut namesakes =
                    step_names(&domain, &methods[index]).enumerate().filter(|(_, name)| *name == record.step);
                let done = namesakes.nth(record.repeats as usize)?.0;
                Some(OpenMethod {
                    declaration: declaration as u32,
                    index: index as u32,
                    binding,
                    done,
                    written,
                })
            };
            self.expect(find(), LostKind::Method, format!("{}: {}", record.task, record.method))
        };
        let path = record.path.iter().enumerate().map_while(open).collect();
        MethodsSnapshot {
            path,
            rejections: self.settings(&record.rejections),
            is_in_doubt: record.is_in_doubt,
        }
    }
}
