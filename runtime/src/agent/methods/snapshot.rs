//! The open methods in terms that mean the same when tables are numbered anew.

use super::{Methods, Scripting, Suspended};
use crate::agent::{RawAgent, RawAim};
use crate::level::{Generations, RawInstance, slot_of};
use crate::search::Place;
use alloc::{vec, vec::Vec};
use bitplan_tables::model::{FactId, Value};
use bitplan_tables::{Facts, Hierarchy, MethodId, Step, Tables, TaskId};

/// The goals with `do:` that were interrupted, each with its utility then.
pub(crate) type SuspendedSnapshots = Vec<(RawAim, f32, MethodsSnapshot)>;

pub(crate) struct MethodsSnapshot {
    /// From the goal inward.
    pub path: Vec<OpenMethod>,
    /// What rejected methods read, as the plan expects it.
    pub rejections: Vec<(RawInstance, Value)>,
    pub is_in_doubt: bool,
}

pub(crate) struct OpenMethod {
    /// Its task's declaration, and its place there.
    pub declaration: u32,
    pub index: u32,
    pub binding: Vec<u32>,
    /// How many of its steps are done.
    pub done: usize,
    /// The facts that its actions have written. Their values do not matter.
    pub written: Vec<(RawInstance, Value)>,
}

impl RawAgent {
    pub(super) fn relocate_methods(&mut self, old: Tables<'_>, new: Tables<'_>) {
        let (current, suspended) = (self.snapshot_methods(old), self.snapshot_suspended(old));
        *self.extras.make().scripting.make() = Scripting::default();
        self.goals.is_under_way = false;
        self.restore_methods(current, suspended, new);
    }

    pub(in crate::agent) fn snapshot_methods(&self, tables: Tables<'_>) -> Option<MethodsSnapshot> {
        Some(self.methods()?.snapshot(tables, self.executor.ongoing().is_some(), &self.generations))
    }

    pub(in crate::agent) fn snapshot_suspended(&self, tables: Tables<'_>) -> SuspendedSnapshots {
        let suspended = self.scripting().into_iter().flat_map(|scripting| &scripting.suspended);
        suspended
            .map(|one| {
                (one.goal.clone(), one.utility, one.methods.snapshot(tables, false, &self.generations))
            })
            .collect()
    }

    /// The next thought searches from the open methods. Of a method that the tables lack, the task begins again.
    pub(in crate::agent) fn restore_methods(
        &mut self,
        current: Option<MethodsSnapshot>,
        suspended: SuspendedSnapshots,
        tables: Tables<'_>,
    ) {
        let goals = tables.goals();
        let script = |goal: &RawAim| {
            let row = match goal {
                RawAim::Declared(goal) => goal.rows(&goals.rows).next(),
                RawAim::OfLevel => goals.rows.count().checked_sub(1),
                RawAim::Built(_) => None,
            };
            goals.script(row?)
        };
        if let Some(task) = self.goal().and_then(script) {
            self.executor.drop_plan();
            let methods =
                current.map(|snapshot| Methods::restore(&snapshot, tables, task)).unwrap_or_default();
            self.goals.is_under_way = !methods.walk.path.is_empty();
            self.extras.make().scripting.make().methods = methods;
        }
        for (goal, utility, snapshot) in suspended {
            let methods = script(&goal).map(|task| Methods::restore(&snapshot, tables, task));
            if let Some(methods) = methods.filter(|methods| !methods.walk.path.is_empty()) {
                self.extras.make().scripting.make().suspended.push(Suspended { goal, utility, methods });
            }
        }
    }
}

impl Methods {
    fn snapshot(&self, tables: Tables<'_>, is_running: bool, generations: &Generations) -> MethodsSnapshot {
        let (mut methods, hierarchy, facts) = (self.clone(), tables.hierarchy(), tables.facts());
        methods.locate(&hierarchy, is_running);
        let settings = |mask: &[u64]| {
            let setting = |row| {
                let slot = slot_of(&facts, row);
                let is_marked = facts.bits(slot).masks().any(|(word, bits)| mask[word] & bits != 0);
                is_marked.then(|| {
                    (RawInstance::at(&facts.rows, row, generations), facts.get(slot, &methods.expected))
                })
            };
            (0..facts.rows.count()).filter_map(setting).collect()
        };
        let mut written = methods.written.chunks(methods.expected.len());
        let open = |place: &Place| {
            let (index, binding) = hierarchy.binding(place.method);
            OpenMethod {
                declaration: hierarchy.rows.get(hierarchy.owner(place.method).0).0,
                index,
                binding: binding.collect(),
                done: hierarchy.written_steps(place.method).take_while(|step| *step < place.step).count(),
                written: written.next().map(settings).unwrap_or_default(),
            }
        };
        MethodsSnapshot {
            path: methods.ahead.path.iter().map(open).collect(),
            rejections: settings(&methods.rejections),
            is_in_doubt: methods.is_in_doubt || !methods.hooked.is_empty(),
        }
    }

    fn restore(snapshot: &MethodsSnapshot, tables: Tables<'_>, script: TaskId) -> Self {
        let (hierarchy, facts) = (tables.hierarchy(), tables.facts());
        let mut methods = Self {
            expected: facts.initial_state().collect(),
            is_in_doubt: snapshot.is_in_doubt,
            ..Self::default()
        };
        let mut task = Some(script);
        for open in &snapshot.path {
            let Some(place) = task.and_then(|task| open.place_in(&hierarchy, task)) else { break };
            methods.walk.path.push(place);
            methods.written.extend(write_all(&facts, &open.written, &mut methods.expected.clone()));
            task = match hierarchy.step(place.step) {
                Step::Call(task, _) | Step::TailCall(task, _) => Some(task),
                Step::Act(..) | Step::Achieve(_) | Step::Check(_) | Step::Return => None,
            };
        }
        methods.rejections = write_all(&facts, &snapshot.rejections, &mut methods.expected);
        methods
    }
}

/// Gives facts these values in `state`, and gives a mask of their bits.
fn write_all(facts: &Facts<'_>, settings: &[(RawInstance, Value)], state: &mut [u64]) -> Vec<u64> {
    let mut mask = vec![0; state.len()];
    for (fact, value) in settings {
        let slot = facts.slot(FactId(fact.declaration), &fact.objects());
        if facts.set(slot, *value, state).is_ok() {
            facts.bits(slot).masks().for_each(|(word, bits)| mask[word] |= bits);
        }
    }
    mask
}

impl OpenMethod {
    fn place_in(&self, hierarchy: &Hierarchy<'_>, task: TaskId) -> Option<Place> {
        let mut methods = hierarchy.methods_of(task).map(MethodId);
        let method = methods.find(|id| {
            let (index, binding) = hierarchy.binding(*id);
            index == self.index && binding.eq(self.binding.iter().copied())
        })?;
        let step = hierarchy.written_steps(method).nth(self.done)?;
        (hierarchy.rows.get(task.0).0 == self.declaration).then_some(Place { method, step })
    }
}
