//! Proves that there is no plan by a search of a far smaller task: the same with every place at hand.
//!
//! Who is one coin short of a meal is so wherever he goes. But the real task has each state of his purse once for each place
//! and each door that he may have opened. Without the position, the moves drop out, and so does all that only they need.
//!
//! To leave out a condition only makes a task easier, so the proof holds whichever are left out.

use super::{Solver, Verdict};
use crate::effort;
use crate::engine::mark;
use crate::engine::memory::{grown, stored, weigh};
use crate::list::List;
use crate::search::registry::{Arrival, StateId};
use crate::search::task::Task;
use crate::search::workspace::Workspace;
use bitplan_tables::{Effect, Input, Literal, Node, NodeId, OperatorId, TRUE};
use core::ops::Range;

/// How many of the last steps a new one is compared with. Operators that differ only in a place lie side by side.
const NEIGHBOURS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Need {
    Literal(Literal),
    Condition(NodeId),
}

/// An operator, with the stretch of [`Projection::needs`] that is left of its precondition.
#[derive(Clone, Debug)]
struct Step {
    operator: OperatorId,
    needs: Range<u32>,
}

stored!(Need = 8, Step = 12);

#[derive(Debug, Default)]
pub(in crate::search) struct Projection {
    /// The goal's come first.
    needs: List<Need>,
    goal: Range<u32>,
    steps: List<Step>,
    /// As a state: the bits that the goal and the steps read.
    mask: List<u64>,
    /// For each operator whether it has been looked at, and for each list of writers whether it is wanted.
    is_seen: List<bool>,
    is_wanted: List<bool>,
    /// Wanted lists that are yet to be looked at, and what is left of the one in hand.
    lists: List<u32>,
    writers: Range<u32>,
    /// Once all steps are known: the state that is being expanded, and its next step.
    cursor: Option<(StateId, usize)>,
    next: List<u64>,
}

weigh!(Projection: needs, steps, mask, is_seen, is_wanted, lists, next);

impl Solver for Projection {
    fn applies(task: &Task<'_>, workspace: &Workspace) -> bool {
        !workspace.best.is_plan
            && workspace.has_numbers
            && workspace.takes_shortcuts
            && !task.routes.spots.is_empty()
    }

    fn begin(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) {
        self.needs.clear();
        self.steps.clear();
        self.lists.clear();
        self.writers = 0..0;
        self.cursor = None;
        workspace.registry.clear();
        self.mask.reset(task.start.len(), 0);
        self.is_seen.reset(task.engine.operators.count() as usize, false);
        self.is_wanted.reset(task.indexes.writers.len() as usize, false);
        task.spend(effort::projection::BEGIN + (self.is_seen.len() + self.is_wanted.len()) / 16);
        if let Some((field, _)) = task.hindrance() {
            // No step is worth taking for what it does to this field, so its list counts as done.
            self.is_wanted[task.indexes.list_of_field(field) as usize] = true;
        }
        let target = task.target;
        for &literal in target.literals.iter().filter(|literal| !task.is_position(**literal)) {
            self.needs.push(Need::Literal(literal));
        }
        self.add_conjuncts(task, target.condition, &mut |_, _| true);
        self.goal = 0..self.needs.len() as u32;
        self.want_needs(task, self.goal.clone());
        target.bounds.iter().for_each(|bound| self.want(task, Input::Field(bound.field)));
    }

    fn demand(&self, task: &Task<'_>, workspace: &Workspace) -> usize {
        grown::<Need>(self.needs.len() + 64)
            + grown::<Step>(self.steps.len() + 64)
            + self.is_seen.len()
            + 9 * self.is_wanted.len()
            + workspace.registry.demand(task.start.len(), 64)
    }

    fn step(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, is_late: bool) -> Option<Verdict> {
        match self.cursor {
            _ if is_late => Some(Verdict::Done),
            None => self.collect(task, workspace),
            Some(cursor) => self.explore(task, workspace, cursor),
        }
    }
}

impl Projection {
    /// Finds the steps that bear on the goal, back from it.
    fn collect(&mut self, task: &mut Task<'_>, workspace: &mut Workspace) -> Option<Verdict> {
        let (writers, end) = (task.indexes.writers, task.slice_end());
        while task.engine.effort < end {
            task.spend(effort::projection::WRITER);
            if let Some(at) = self.writers.next() {
                let operator = OperatorId(writers.items.get(at));
                if !core::mem::replace(&mut self.is_seen[operator.index()], true)
                    && !self.add_step(task, operator)
                {
                    return Some(Verdict::Done);
                }
            } else if let Some(list) = self.lists.pop() {
                self.writers = writers.range(list);
            } else {
                workspace.registry.begin_with_dominance(task, &self.mask);
                self.next.assign(task.start);
                self.cursor = Some((0, 0));
                return self.is_goal(task, task.start).then_some(Verdict::Done);
            }
        }
        None
    }

    /// Says whether what the operator does can be told without the position.
    fn add_step(&mut self, task: &mut Task<'_>, id: OperatorId) -> bool {
        task.spend(effort::projection::PROJECT);
        let (operator, start) = (task.engine.operators.get(id), task.start);
        let (literals, condition, effects) = (operator.pre(), operator.condition(), operator.effects());
        let is_barred = |literal: Literal| !literal.holds(start) && task.achievers(literal).len() == 0;
        if literals.clone().any(is_barred) || !task.engine.allows(id) {
            return true;
        }
        // A way is taken to be open, and what holds now to go on holding, unless the step itself uses it up.
        let (first, is_edge) = (self.needs.len(), task.routes.is_edge(id));
        for literal in literals.filter(|literal| !is_edge && !task.is_position(*literal)) {
            if !literal.holds(start) || effects.clone().any(|effect| undoes(effect, literal)) {
                self.needs.push(Need::Literal(literal));
            }
        }
        self.add_conjuncts(task, condition, &mut |task, part| {
            matches!(task.engine.expressions.node(part), Node::Compare(..))
                || !is_edge && !task.engine.test(part, start)
        });
        let step = Step { operator: id, needs: first as u32..self.needs.len() as u32 };
        if self.steps.iter().rev().take(NEIGHBOURS).any(|other| self.are_alike(task, &step, other)) {
            self.needs.truncate(first);
            return true;
        }
        if !is_edge && !task.engine.is_open(id, start) {
            self.needs.truncate(first);
            return true;
        }
        self.want_needs(task, step.needs.clone());
        self.steps.push(step);
        effects.map(Effect::node).filter(|node| *node != TRUE).all(|node| {
            self.want_inputs(task, node);
            !reads_place(task, node, is_edge)
        })
    }

    /// Adds the parts of a condition that do not read the position, and that `keeps` agrees to.
    fn add_conjuncts(
        &mut self,
        task: &mut Task<'_>,
        condition: NodeId,
        keeps: &mut dyn FnMut(&mut Task<'_>, NodeId) -> bool,
    ) {
        if let Node::And(list) = task.engine.expressions.node(condition) {
            task.engine.expressions.children.get(list).for_each(|part| self.add_conjuncts(task, part, keeps));
        } else if !reads_place(task, condition, false) && keeps(task, condition) {
            self.needs.push(Need::Condition(condition));
        }
    }

    fn are_alike(&self, task: &Task<'_>, a: &Step, b: &Step) -> bool {
        let stays = |effect: &Effect| match *effect {
            Effect::Set(_, literal) => !task.is_position(literal),
            Effect::Clear(_, bits) => !task.is_position(Literal::new(bits.first, true)),
            Effect::Store(..) => true,
        };
        let effects = |step: &Step| task.engine.operators.get(step.operator).effects().filter(stays);
        self.stretch(&a.needs) == self.stretch(&b.needs) && effects(a).eq(effects(b))
    }

    fn stretch(&self, needs: &Range<u32>) -> &[Need] {
        &self.needs[needs.start as usize..needs.end as usize]
    }

    fn want_needs(&mut self, task: &mut Task<'_>, needs: Range<u32>) {
        for index in needs {
            match self.needs[index as usize] {
                Need::Literal(literal) => self.want(task, Input::Literal(literal)),
                Need::Condition(node) => self.want_inputs(task, node),
            }
        }
    }

    /// A literal within an expression may be wanted either way.
    fn want_inputs(&mut self, task: &mut Task<'_>, node: NodeId) {
        let indexes = task.indexes;
        task.engine.reads(node, &mut |expressions, input| {
            mark(expressions, input, &mut self.mask);
            match input {
                Input::Literal(literal) => {
                    self.want_list(indexes.list_of_literal(literal));
                    self.want_list(indexes.list_of_literal(literal.negated()));
                }
                Input::Field(field) => self.want_list(indexes.list_of_field(field)),
                Input::Hook => {}
            }
        });
    }

    fn want(&mut self, task: &Task<'_>, input: Input) {
        mark(&task.engine.expressions, input, &mut self.mask);
        match input {
            Input::Literal(literal) => self.want_list(task.indexes.list_of_literal(literal)),
            Input::Field(field) => self.want_list(task.indexes.list_of_field(field)),
            Input::Hook => {}
        }
    }

    fn want_list(&mut self, list: u32) {
        if !core::mem::replace(&mut self.is_wanted[list as usize], true) {
            self.lists.push(list);
        }
    }

    /// Goes through the states in the order in which they were met.
    fn explore(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        (mut id, mut index): (StateId, usize),
    ) -> Option<Verdict> {
        let (registry, end) = (&mut workspace.registry, task.slice_end());
        let most = registry.len() + 64;
        while task.engine.effort < end && registry.len() < most {
            task.spend(effort::projection::TRY);
            if id as usize == registry.len() {
                return Some(Verdict::Proof);
            }
            let Some(step) = self.steps.get(index) else {
                id += 1;
                index = 0;
                continue;
            };
            index += 1;
            if self.hold(task, &step.needs, registry.state(id)) {
                task.spend(effort::projection::SUCCESSOR);
                task.engine.apply(step.operator, registry.state(id), &mut self.next);
                let (_, is_new) = registry.insert_undominated(task, &self.next, Arrival::default(), false);
                if is_new && self.is_goal(task, &self.next) {
                    return Some(Verdict::Done);
                }
            }
        }
        self.cursor = Some((id, index));
        None
    }

    fn hold(&self, task: &mut Task<'_>, needs: &Range<u32>, state: &[u64]) -> bool {
        self.stretch(needs).iter().all(|need| match *need {
            Need::Literal(literal) => literal.holds(state),
            Need::Condition(node) => task.engine.test(node, state),
        })
    }

    fn is_goal(&self, task: &mut Task<'_>, state: &[u64]) -> bool {
        let mut bounds = task.target.bounds.iter();
        bounds.all(|bound| bound.holds(task.engine.expressions.field(bound.field).get(state)))
            && self.hold(task, &self.goal, state)
    }
}

fn undoes(effect: Effect, literal: Literal) -> bool {
    match effect {
        Effect::Set(_, set) => set == literal.negated(),
        Effect::Clear(_, bits) => literal.value() && bits.contains(literal.bit()),
        Effect::Store(..) => false,
    }
}

/// Whether a node reads the position. In a move a hook counts as that, since it differs for each pair of places.
fn reads_place(task: &mut Task<'_>, node: NodeId, is_edge: bool) -> bool {
    let (position, mut reads) = (task.routes.position, false);
    task.engine.reads(node, &mut |_, input| {
        reads |= match input {
            Input::Literal(literal) => position.word(literal.word() as u32) & literal.mask() != 0,
            Input::Field(_) => false,
            Input::Hook => is_edge,
        }
    });
    reads
}
