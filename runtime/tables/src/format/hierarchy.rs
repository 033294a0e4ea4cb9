//! Ground tasks and methods.

use super::column::{Column, Items, partition_point};
use super::expressions::{NodeId, TRUE};
use super::ids::{MethodId, StepId, TaskId};
use super::layout::parts;
use super::lists::Lists;
use super::literal::Literal;
use super::records::Records;
use super::rows::Rows;
use core::ops::Range;

parts! {
    /// The tasks that goals can come to, each with the methods that can end. Only a level that has a goal with `do:` has it.
    Hierarchy / OwnedHierarchy {
        /// Tasks and their arguments. The goals are declarations after the tasks, with their `do:` as the only method.
        rows: Rows<'a>,
    }
    private {
        /// For each task, its first method and the one after its last.
        tasks: Records<'a, 2>,
        /// For each method, the parts of a [`GroundMethod`].
        methods: Records<'a, 6>,
        /// A literal that a method needs, and the next method that does not need it.
        needs: Records<'a, 2>,
        /// The steps of all methods, end to end.
        steps: Records<'a, 3>,
        /// For each method, its `while:`.
        invariants: Column<'a>,
        /// For each method, its utility.
        utilities: Column<'a>,
        /// For each method, its task.
        owners: Column<'a>,
        /// For each method: which of its task's declared methods it is, then an object for each parameter.
        bindings: Lists<'a>,
    }
}

/// What a search reads of a method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroundMethod {
    /// For [`Hierarchy::need`]: the literals of its `pre:`, and those that its steps need and cannot bring about.
    pub needs: Range<u32>,
    /// The rest of its `pre:`.
    pub condition: NodeId,
    /// Its `while:`, or else `TRUE`. The needs and the condition cover it where the method starts.
    pub invariant: NodeId,
    /// Its first step.
    pub first_step: StepId,
    /// Its utility, if its [run](Hierarchy::run) is to be ranked in play. Otherwise that is in order.
    pub utility: Option<NodeId>,
    /// The method after the last of its run.
    pub bindings_end: u32,
}

/// How a task's call may come round to the task again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recursion {
    /// The task is in no cycle.
    None,
    /// It is in a cycle, and the caller is not in that one.
    Enters,
    /// It is in a cycle with the caller.
    Within,
}

/// A step of a ground method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// An action: the operators from the first to before the second, of which at most one applies.
    Act(u32, u32),
    /// A task, with more steps after it.
    Call(TaskId, Recursion),
    /// A task as the last step.
    TailCall(TaskId, Recursion),
    /// A hole: a plan for this row of [`Goals`](super::Goals).
    Achieve(u32),
    /// No step of the author's: a literal that a later step needs, and that nothing from here on can bring about.
    Check(Literal),
    /// The end of the method.
    Return,
}

impl Step {
    /// The step as a record.
    pub fn encode(self) -> [u32; 3] {
        match self {
            Self::Act(first, end) => [0, first, end],
            Self::Call(task, recursion) => [1, task.0, recursion as u32],
            Self::TailCall(task, recursion) => [2, task.0, recursion as u32],
            Self::Achieve(row) => [3, row, 0],
            Self::Check(literal) => [4, literal.0, 0],
            Self::Return => [5, 0, 0],
        }
    }
}

impl GroundMethod {
    /// The method as a record, but for its invariant.
    pub fn encode(&self) -> [u32; 6] {
        // No utility is a condition.
        let utility = self.utility.unwrap_or(TRUE);
        [self.needs.start, self.needs.end, self.condition, self.first_step.0, utility, self.bindings_end]
    }
}

impl<'a> Hierarchy<'a> {
    /// A task's methods, in the order in which they are tried.
    #[inline(always)]
    pub fn methods_of(&self, task: TaskId) -> Range<u32> {
        let [first, end] = self.tasks.get(task.0);
        first..end
    }

    /// The method with this id.
    #[inline(always)]
    pub fn method(&self, id: MethodId) -> GroundMethod {
        let [first, end, condition, step, utility, bindings_end] = self.methods.get(id.0);
        let utility = (utility != TRUE).then_some(utility);
        let invariant = self.invariants.get(id.0);
        GroundMethod {
            needs: first..end,
            condition,
            invariant,
            first_step: StepId(step),
            utility,
            bindings_end,
        }
    }

    /// A literal that a method needs, and the method to go on with if it is false.
    #[inline(always)]
    pub fn need(&self, index: u32) -> (Literal, u32) {
        let [literal, next] = self.needs.get(index);
        (Literal(literal), next)
    }

    /// The step with this id.
    #[inline(always)]
    pub fn step(&self, id: StepId) -> Step {
        let [kind, a, b] = self.steps.get(id.0);
        let recursion = || match b {
            0 => Recursion::None,
            1 => Recursion::Enters,
            _ => Recursion::Within,
        };
        match kind {
            0 => Step::Act(a, b),
            1 => Step::Call(TaskId(a), recursion()),
            2 => Step::TailCall(TaskId(a), recursion()),
            3 => Step::Achieve(a),
            4 => Step::Check(Literal(a)),
            _ => Step::Return,
        }
    }

    /// The steps that the author wrote, and then the method's end.
    pub fn written_steps(&self, method: MethodId) -> impl Iterator<Item = StepId> {
        let first = self.method(method).first_step.0;
        let all = (first..)
            .map(StepId)
            .take_while(move |id| id.0 == first || self.step(StepId(id.0 - 1)) != Step::Return);
        all.filter(|id| !matches!(self.step(*id), Step::Check(_)))
    }

    /// The methods that make one choice with it: the bindings of its declaration, and of the neighbours of that, as far as each
    /// has a `utility:`.
    pub fn run(&self, method: MethodId) -> Range<u32> {
        self.written_before(method).end..self.method(method).bindings_end
    }

    /// Its utility, also where that is a constant. Without a `utility:` it is zero.
    pub fn utility(&self, method: MethodId) -> NodeId {
        self.utilities.get(method.0)
    }

    /// The methods of its task that were declared before its [run](Self::run).
    pub fn written_before(&self, method: MethodId) -> Range<u32> {
        let all = self.methods_of(self.owner(method));
        all.start..partition_point(all, |id| self.method(MethodId(id)).bindings_end <= method.0)
    }

    /// The task that a method is for.
    pub fn owner(&self, method: MethodId) -> TaskId {
        TaskId(self.owners.get(method.0))
    }

    /// Which of its task's declared methods it is, and the object of each parameter.
    pub fn binding(&self, method: MethodId) -> (u32, Items<'a>) {
        let mut items = self.bindings.get(method.0);
        (items.next().unwrap_or(0), items)
    }
}

impl OwnedHierarchy<'_> {
    /// The conditions and utilities of one method, for renumbering.
    pub fn nodes_mut(&mut self, method: usize) -> [&mut NodeId; 4] {
        let [_, _, condition, _, utility, _] = &mut self.methods[method];
        [condition, utility, &mut self.invariants[method], &mut self.utilities[method]]
    }
}
