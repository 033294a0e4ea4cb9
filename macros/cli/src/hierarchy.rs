//! A decomposition in the format of the International Planning Competition of 2020.

use bitplan::__private::tables::{Rows, Tables};
use bitplan::__private::{Entry, Visit, Walk};
use bitplan_compiler::model::{Domain, Level, Name, ObjectId};
use bitplan_compiler::pddl::{object_spelling, spelling};

/// The actions by number, then the root's subtasks, then each task with its method and subtasks.
pub fn competition_format(
    domain: &Domain,
    level: &Level,
    tables: Tables<'_>,
    outline: &[Entry],
) -> Vec<String> {
    let (hierarchy, actions) = (tables.hierarchy(), tables.operators().rows);
    let call = |name: &Name, rows: &Rows<'_>, row: u32| {
        let objects =
            rows.get(row).1.map(|id| object_spelling(domain, &level.object(domain, ObjectId(id)).name));
        objects.fold(spelling(domain, name).into_owned(), |text, object| text + " " + &object)
    };
    let (mut lines, mut tasks) = (vec![String::from("==>")], Vec::<String>::new());
    let first_task = outline.iter().filter(|entry| matches!(entry, Entry::Action(_))).count();
    let (mut walk, mut open) = (Walk::default(), Vec::<usize>::new());
    while let Some(visit) = walk.next(&hierarchy, outline) {
        let parent = open.last().copied();
        let id = match visit {
            Visit::Enter(method, _) => {
                let task = hierarchy.owner(method).0;
                let (name, methods) = domain.ways(level.goal.as_ref(), hierarchy.rows.get(task).0 as usize);
                let way = spelling(domain, &methods[hierarchy.binding(method).0 as usize].name);
                let id = (first_task + tasks.len()).saturating_sub(1);
                open.push(tasks.len());
                tasks.push(parent.map_or("root".into(), |_| {
                    format!("{id} {} -> {way}", call(name, &hierarchy.rows, task))
                }));
                id
            }
            Visit::Action(operator) => {
                let (id, verb) = (lines.len() - 1, &domain.verbs[actions.get(operator.0).0 as usize]);
                lines.push(format!("{id} {}", call(&verb.name, &actions, operator.0)));
                id
            }
            Visit::Leave(_) => {
                open.pop();
                continue;
            }
            Visit::Achieved(_) => continue,
        };
        parent.into_iter().for_each(|parent| tasks[parent] += &format!(" {id}"));
    }
    lines.into_iter().chain(tasks).chain(["<==".into()]).collect()
}
