//! Plans in the format of the International Planning Competition of 2020.
//!
//! ```text
//! ==>
//! 0 drive truck depot        each action, in order
//! root 1                     the problem's tasks
//! 1 fetch crate -> by-road 0    each task, with its method and subtasks
//! <==
//! ```

use super::faults::Faults;
use super::names::spelling;
use super::plan::{Step, Vocabulary};
use crate::ground::Map;
use crate::model::{Domain, Level, ObjectId, Span};

/// A plan as a tree. No node is listed by two others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decomposition {
    /// The actions, in order. They are the first nodes.
    pub steps: Vec<Step>,
    /// The nodes after those. The first is the root.
    pub tasks: Vec<Node>,
}

/// A task's index, its arguments, and its method's index.
pub type Call = (usize, Vec<ObjectId>, usize);

/// A task of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// Its line.
    pub span: Span,
    /// What it is, or why this level has none such. The root has `None`, and so has a wrapper.
    pub task: Option<Result<Call, String>>,
    /// The indexes of its subtasks' nodes.
    pub children: Vec<usize>,
}

pub(super) fn is_start(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').trim() == "==>"
}

/// The lines of the plan that are not blank, in lower case and without brackets or commas.
///
/// It ends at `<==`. Without one it ends where the planner's log goes on, at a line after `root` that has no ID.
fn lines(source: u32, text: &str) -> Vec<(Span, String)> {
    let mut end = 0;
    let placed = text.split_inclusive('\n').map(|line| {
        end += line.len();
        let start = end - line.len();
        (Span { source, start: start as u32, end: (start + line.trim_end().len()) as u32 }, line)
    });
    let mut lines = Vec::new();
    for (span, line) in placed.skip_while(|(_, line)| !is_start(line)).skip(1) {
        let words = line.split(';').next().unwrap_or_default().replace(['(', ')', '[', ']', ','], " ");
        match words.trim() {
            "" => {}
            words if words.starts_with("<==") => return lines,
            words => lines.push((span, words.to_lowercase())),
        }
    }
    let is_root = |words: &str| words.split_whitespace().next() == Some("root");
    let has_id = |words: &str| words.starts_with(|first: char| first.is_ascii_digit());
    if let Some(root) = lines.iter().position(|(_, words)| is_root(words)) {
        let tasks = lines[root + 1..].iter().take_while(|(_, words)| has_id(words)).count();
        lines.truncate(root + 1 + tasks);
    }
    lines
}

pub(super) fn read(
    domain: &Domain,
    level: &Level,
    source: u32,
    text: &str,
    faults: &mut Faults,
) -> Option<Decomposition> {
    let lines = lines(source, text);
    let lines: Vec<(Span, Vec<&str>)> =
        lines.iter().map(|(span, line)| (*span, line.split_whitespace().collect())).collect();
    let Some(root) = lines.iter().position(|(_, words)| words[0] == "root") else {
        let span = lines.last().map_or(Span { source, start: 0, end: 0 }, |line| line.0);
        return faults.fail(
            span,
            "the plan has no `root` line",
            "after the actions, list the problem's tasks: `root 4 5`",
        );
    };
    let mut ids = Map::default();
    for (index, (span, words)) in lines.iter().enumerate().filter(|(index, _)| *index != root) {
        let arrow = words.iter().position(|word| *word == "->");
        let (is_whole, shape) = match index < root {
            true => (words.len() > 1 && arrow.is_none(), "before `root`, write `ID action argument ..`"),
            false => (
                arrow.is_some_and(|arrow| arrow > 1 && arrow + 1 < words.len()),
                "after `root`, write `ID task argument .. -> method ID ..`",
            ),
        };
        if !is_whole || !words[0].bytes().all(|byte| byte.is_ascii_digit()) {
            faults.error(*span, "this line is neither an action nor a task in its place", shape);
        } else if ids.insert(words[0], index).is_some() {
            faults.error(
                *span,
                format!("the ID {} is given twice", words[0]),
                "give each line a number of its own",
            );
        }
    }
    faults.unless_any(())?;

    let mut verbs = Vocabulary::of_actions(domain, level);
    let step =
        |(span, words): &(Span, Vec<&str>)| Step { span: *span, action: verbs.call(words[1], &words[2..]) };
    let mut plan = Decomposition { steps: lines[..root].iter().map(step).collect(), tasks: Vec::new() };
    let declared = domain.tasks.iter().map(|task| (&task.name, task.parameters.len()));
    let (mut tasks, mut is_listed) =
        (Vocabulary::new(domain, level, "task", declared), vec![false; lines.len()]);
    for (index, (span, words)) in lines.iter().enumerate().skip(root) {
        let arrow = words.iter().position(|word| *word == "->").filter(|_| index != root);
        let task = arrow.map(|arrow| {
            let ((task, arguments), name) = (tasks.call(words[1], &words[2..arrow])?, words[arrow + 1]);
            let method =
                domain.tasks[task].methods.iter().position(|method| spelling(domain, &method.name) == name);
            Ok((task, arguments, method.ok_or_else(|| format!("`{}` has no method `{name}`", words[1]))?))
        });
        let child = |id: &&str| match ids.get(id) {
            Some(child) if !std::mem::replace(&mut is_listed[*child], true) => Some(*child),
            Some(_) => faults.fail(
                *span,
                format!("the ID {id} is a subtask twice"),
                "give each use a line of its own",
            ),
            None => {
                faults.fail(*span, format!("no line has the ID {id}"), "add its line, or take it out here")
            }
        };
        let children = words[arrow.map_or(1, |arrow| arrow + 2)..].iter().filter_map(child).collect();
        plan.tasks.push(Node { span: *span, task, children });
    }
    faults.unless_any(())?;
    // Some planners wrap the problem's tasks in one of their own.
    if let [only] = plan.tasks[0].children[..]
        && only > root
        && lines[only].1[1] == "__top"
    {
        plan.tasks[0].children = std::mem::take(&mut plan.tasks[only - root].children);
        plan.tasks[only - root].task = None;
    }
    Some(plan)
}
