//! Hierarchical tasks: how a goal is to be reached.

use super::{Condition, Domain, Goal, Mentions, Name, Number, Span, Term, Variable, VariableId};
use alloc::vec::Vec;
use core::ops::Range;

/// Something that is done in one of several ways.
#[derive(Clone, Debug, PartialEq)]
pub struct CompoundTask {
    /// Its name.
    pub name: Name,
    /// Its parameters.
    pub parameters: Vec<Variable>,
    /// The ways, in the order in which they are written.
    pub methods: Vec<Method>,
    /// The compiler made it, to choose the arguments of one step.
    pub is_helper: bool,
}

/// One way to do a task, or the `do:` of a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Method {
    /// Its name, or its goal's.
    pub name: Name,
    /// The parameters, then one variable for each binding in the body. In a `domain!` the task's parameters come first.
    pub variables: Vec<Variable>,
    /// How many of the variables are parameters.
    pub arity: usize,
    /// Further parameters, which `pre` ties to the facts and sums that are written as arguments of steps.
    pub implicit: Vec<VariableId>,
    /// The arguments of the task or goal that it is for, as parameters and objects.
    pub head: Vec<Term>,
    /// What must hold where the task starts.
    pub pre: Condition,
    /// Its `while:`: the part of `pre` that must go on holding while an agent is in the method.
    pub invariant: Option<Condition>,
    /// Orders the bindings of its [run](Self::run), highest first. Minus infinity and NaN rule one out.
    pub utility: Option<Number>,
    /// The steps, in order.
    pub steps: Vec<Subtask>,
}

/// A step of a method. Its arguments are parameters and objects.
#[derive(Clone, Debug, PartialEq)]
pub enum Subtask {
    /// The verb with this index.
    Verb(usize, Vec<Term>, Span),
    /// The task with this index.
    Task(usize, Vec<Term>, Span),
    /// Whatever plan a search finds for this condition.
    Achieve(Condition, Span),
}

impl Subtask {
    /// Its arguments.
    pub fn arguments(&self) -> &[Term] {
        match self {
            Self::Verb(_, arguments, _) | Self::Task(_, arguments, _) => arguments,
            Self::Achieve(..) => &[],
        }
    }

    /// Where it was written.
    pub fn span(&self) -> Span {
        let (Self::Verb(.., span) | Self::Task(.., span) | Self::Achieve(_, span)) = self;
        *span
    }

    /// The index of the task that it is, if it is one.
    pub fn task(&self) -> Option<usize> {
        if let Self::Task(task, ..) = self { Some(*task) } else { None }
    }
}

impl Method {
    /// The methods that are tried together with the one at `index`: it and its neighbours, as far as each has a utility.
    pub fn run(methods: &[Self], index: usize) -> Range<usize> {
        let has_utility = |method: &&Self| method.utility.is_some();
        if methods[index].utility.is_none() {
            return index..index + 1;
        }
        let before = methods[..index].iter().rev().take_while(has_utility).count();
        index - before..index + methods[index..].iter().take_while(has_utility).count()
    }

    /// The variables that a binding gives objects to, in order.
    pub fn parameters(&self) -> impl Iterator<Item = VariableId> + Clone {
        (0..self.arity).map(VariableId::new).chain(self.implicit.iter().copied())
    }

    /// Adds all that it reads and names.
    pub fn mention<'m>(&'m self, mentions: &mut Mentions<'m>) {
        mentions.condition(&self.pre);
        self.utility.iter().for_each(|utility| mentions.number(utility));
        for step in &self.steps {
            match step {
                Subtask::Achieve(condition, _) => mentions.condition(condition),
                Subtask::Verb(..) | Subtask::Task(..) => mentions.terms(step.arguments()),
            }
        }
    }
}

impl Domain {
    /// The methods of all tasks, and the `do:` of each goal that has one.
    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        let scripts = self.goals.iter().flat_map(|goal| &goal.script);
        self.tasks.iter().flat_map(|task| &task.methods).chain(scripts)
    }

    /// The name and the methods of a declaration of the ground hierarchy: a task, or after those a goal.
    pub fn ways<'d>(&'d self, level_goal: Option<&'d Goal>, declaration: usize) -> (&'d Name, &'d [Method]) {
        let Some(index) = declaration.checked_sub(self.tasks.len()) else {
            return (&self.tasks[declaration].name, &self.tasks[declaration].methods);
        };
        let goal = self.goals.get(index).or(level_goal).expect("the declaration is a task or a goal");
        (&goal.name, goal.script.as_slice())
    }
}
