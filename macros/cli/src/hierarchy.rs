//! A decomposition in the format of the International Planning Competition of 2020.

use bitplan::__private::tables::{Rows, Tables};
use bitplan::__private::{Entry, Visit, Walk};
use bitplan_compiler::model::{Domain, Level, Name, ObjectId};

/// The actions by number, then the root's subtasks, then each task with its method and subtasks.
pub fn competition_format(
    domain: &Domain,
    level: &Level,
    tables: Tables<'_>,
    outline: &[Entry],
) -> Vec<String> {
    let (hierarchy, actions) = (tables.hierarchy(), tables.operators().rows);
    let call = |name: &Name, rows: &Rows<'_>, row: u32| {
        rows.get(row)
            .1
            .fold(name.text.clone(), |text, id| text + " " + &level.object(domain, ObjectId(id)).name.text)
    };
    let (mut lines, mut tasks) = (vec![String::from("==>")], vec![String::from("root")]);
    let first_task = outline.iter().filter(|entry| matches!(entry, Entry::Action(_))).count();
    // For each open method, the line that lists its steps.
    let (mut walk, mut open) = (Walk::default(), Vec::<usize>::new());
    while let Some(visit) = walk.next(&hierarchy, outline) {
        let parent = open.last().copied().unwrap_or(0);
        match visit {
            Visit::Enter(method, _) => {
                let row = hierarchy.owner(method).0;
                // The compiler's helper tasks and the goal come after the domain's tasks.
                let Some(task) = domain.tasks.get(hierarchy.rows.get(row).0 as usize) else {
                    open.push(parent);
                    continue;
                };
                let (id, way) =
                    (first_task + tasks.len() - 1, &task.methods[hierarchy.binding(method).0 as usize].name);
                tasks[parent] += &format!(" {id}");
                open.push(tasks.len());
                tasks.push(format!("{id} {} -> {way}", call(&task.name, &hierarchy.rows, row)));
            }
            Visit::Action(operator) => {
                let (id, verb) = (lines.len() - 1, &domain.verbs[actions.get(operator.0).0 as usize]);
                tasks[parent] += &format!(" {id}");
                lines.push(format!("{id} {}", call(&verb.name, &actions, operator.0)));
            }
            Visit::Leave(_) => drop(open.pop()),
            Visit::Achieved(_) => {}
        }
    }
    lines.into_iter().chain(tasks).chain(["<==".into()]).collect()
}
