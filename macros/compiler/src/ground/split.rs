//! Parameter splitting: a parameter that only one subtask takes is chosen when that subtask's turn comes.
//!
//! A method with the subtasks `(paint a ?x) (paint b ?y)` has an instance for each pair. With a helper task for each
//! subtask, it has one, and each helper has one for each object. That changes the order in which bindings are tried, which
//! a `domain!` promises and HDDL does not.

use super::walk::{self, Depth};
use crate::model::{
    CompoundTask, Condition, Domain, Level, Mentions, Method, Name, Origin, Subtask, Term, VariableId,
};
use alloc::{format, vec, vec::Vec};

/// `None` if there is nothing to split.
pub(crate) fn split_parameters(domain: &Domain, level: &Level) -> Option<(Domain, Level)> {
    let script = level.goal.iter().flat_map(|goal| &goal.script);
    if domain.origin == Origin::Rust || domain.methods().chain(script).all(|method| owners(method).is_none())
    {
        return None;
    }
    let (mut domain, mut level, mut helpers) = (domain.clone(), level.clone(), Vec::new());
    let (first, script) = (domain.tasks.len(), level.goal.iter_mut().flat_map(|goal| &mut goal.script));
    for method in domain.tasks.iter_mut().flat_map(|task| &mut task.methods).chain(script) {
        if let Some(owners) = owners(method) {
            split(method, &owners, first, &mut helpers);
        }
    }
    domain.tasks.append(&mut helpers);
    Some((domain, level))
}

/// For each parameter, the subtask that alone uses it. `None` unless splitting would undo a product.
fn owners(method: &Method) -> Option<Vec<Option<usize>>> {
    let in_pre = Mentions::of(&method.pre).variables;
    let is_given = |id: &VariableId| method.head.contains(&Term::Variable(*id));
    let owner = |id: VariableId| {
        let mut users = method
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.arguments().contains(&Term::Variable(id)));
        // An action's parameters are joined with the rest, which prunes more than splitting saves.
        let first = users.next().filter(|(_, step)| step.task().is_some() && users.next().is_none())?;
        (!is_given(&id) && !in_pre.contains(&id)).then_some(first.0)
    };
    let owners: Vec<_> = (0..method.arity).map(VariableId::new).map(owner).collect();
    let first = *owners.iter().find(|owner| owner.is_some())?;
    let is_other =
        |(index, owner): (usize, &Option<usize>)| *owner != first && !is_given(&VariableId::new(index));
    owners.iter().enumerate().any(is_other).then_some(owners)
}

/// The first helper gets the index `first` among the tasks.
fn split(method: &mut Method, owners: &[Option<usize>], first: usize, helpers: &mut Vec<CompoundTask>) {
    for (place, step) in
        method.steps.iter_mut().enumerate().filter(|(place, _)| owners.contains(&Some(*place)))
    {
        let used = (0..owners.len())
            .filter(|index| step.arguments().contains(&Term::Variable(VariableId::new(*index))));
        let (given, own): (Vec<_>, Vec<_>) = used.partition(|index| owners[*index].is_none());
        let (order, span) = ([&given[..], &own].concat(), step.span());
        let variables: Vec<_> = order.iter().map(|index| method.variables[*index].clone()).collect();
        let term = |index: usize| Term::Variable(VariableId::new(index));
        let call = Subtask::Task(first + helpers.len(), given.iter().copied().map(term).collect(), span);
        let mut steps = vec![core::mem::replace(step, call)];
        arguments(&mut steps).for_each(|argument| renumber(argument, &order));
        let (name, parameters) =
            (Name::new(format!("{}#{}", method.name, place + 1), span), variables[..given.len()].to_vec());
        let (head, pre) = ((0..given.len()).map(term).collect(), Condition::And(Vec::new()));
        let only = Method {
            name: name.clone(),
            arity: order.len(),
            variables,
            implicit: Vec::new(),
            head,
            pre,
            invariant: None,
            utility: None,
            steps,
        };
        helpers.push(CompoundTask { name, parameters, methods: vec![only], is_helper: true });
    }
    // The parameters that are left move to the front.
    let mut order: Vec<usize> = (0..method.variables.len()).collect();
    order[..owners.len()].sort_by_key(|index| owners[*index].is_some());
    method.variables = order.iter().map(|index| method.variables[*index].clone()).collect();
    method.arity = owners.iter().filter(|owner| owner.is_none()).count();
    method.head.iter_mut().chain(arguments(&mut method.steps)).for_each(|term| renumber(term, &order));
    walk::condition(&mut method.pre, Depth::Whole, &mut |term| renumber(term, &order));
}

fn arguments(steps: &mut [Subtask]) -> impl Iterator<Item = &mut Term> {
    steps.iter_mut().flat_map(|step| match step {
        Subtask::Verb(_, arguments, _) | Subtask::Task(_, arguments, _) => &mut arguments[..],
        Subtask::Achieve(..) => &mut [],
    })
}

/// `order` lists the old numbers of the variables. In HDDL no fact stands as an argument.
fn renumber(term: &mut Term, order: &[usize]) {
    if let Term::Variable(id) = term {
        *id = order.iter().position(|old| *old == id.index()).map_or(*id, VariableId::new);
    }
}
