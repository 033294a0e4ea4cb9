//! The open methods in terms that mean the same when tables are numbered anew.

use super::Methods;
use crate::agent::Agent;
use crate::agent::decision::Standing;
use crate::agent::executor::literals;
use crate::search::Place;
use crate::typed::domain::fact_at;
use crate::{Domain, Objective, Value};
use alloc::{vec, vec::Vec};
use bitplan_tables::model::FactId;
use bitplan_tables::{Hierarchy, MethodId, Step, Tables, TaskId};

pub(crate) struct MethodsSnapshot<D: Domain> {
    /// From the goal inward.
    pub path: Vec<OpenMethod<D>>,
    /// What rejected methods read, as the plan expects it.
    pub rejections: Vec<(D::Fact, Value)>,
    pub is_in_doubt: bool,
}

pub(crate) struct OpenMethod<D: Domain> {
    /// Its task's declaration, and its place there.
    pub declaration: u32,
    pub index: u32,
    pub binding: Vec<u32>,
    /// How many of its steps are done.
    pub done: usize,
    /// The facts that its actions have written. Their values do not matter.
    pub written: Vec<(D::Fact, Value)>,
}

impl<D: Domain> Agent<D> {
    pub(in crate::agent) fn snapshot_methods(&self, tables: Tables<'_>) -> Option<MethodsSnapshot<D>> {
        let (mut methods, hierarchy, facts) = (self.methods()?.clone(), tables.hierarchy(), tables.facts());
        methods.locate(&hierarchy, self.executor.ongoing().is_some());
        let settings = |mask: &[u64]| {
            let setting = |row| {
                let slot = facts.slot_of_row(FactId(facts.rows.get(row).0), row);
                let is_marked = facts.bits(slot).masks().any(|(word, bits)| mask[word] & bits != 0);
                let fact = is_marked.then(|| fact_at::<D>(&facts.rows, row))??;
                Some((fact, Value::from_model(facts.get(slot, &methods.expected))))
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
        Some(MethodsSnapshot {
            path: methods.ahead.path.iter().map(open).collect(),
            rejections: settings(&methods.rejections),
            is_in_doubt: methods.is_in_doubt || !methods.hooked.is_empty(),
        })
    }

    /// The next thought searches from the open methods. Of a method that the tables lack, the task begins again.
    pub(in crate::agent) fn restore_methods(
        &mut self,
        snapshot: Option<MethodsSnapshot<D>>,
        tables: Tables<'_>,
    ) {
        let (goals, goal) = (tables.goals(), self.goals.current().filter(|_| D::DECOMPOSER.is_some()));
        let Some(script) = goal.and_then(|goal| goals.script(goal.wanted().row(&goals)?)) else {
            self.goals.is_under_way = false;
            return;
        };
        self.executor.drop_plan();
        (self.decision.choice, self.decision.plan) = (Standing::Stale, Standing::Stale);
        let (hierarchy, words) = (tables.hierarchy(), vec![0; tables.facts().words as usize]);
        let mut methods = Methods {
            rejections: words.clone(),
            expected: tables.facts().initial_state().collect(),
            ..Methods::default()
        };
        if let Some(MethodsSnapshot { path, rejections, is_in_doubt }) = snapshot {
            let mut task = Some(script);
            for open in &path {
                let Some(place) = task.and_then(|task| open.place_in(&hierarchy, task)) else { break };
                methods.walk.path.push(place);
                let mut written = words.clone();
                literals::<D>(tables, &open.written)
                    .into_iter()
                    .for_each(|literal| written[literal.word()] |= literal.mask());
                methods.written.extend(written);
                task = match hierarchy.step(place.step) {
                    Step::Call(task, _) | Step::TailCall(task, _) => Some(task),
                    Step::Act(..) | Step::Achieve(_) | Step::Check(_) | Step::Return => None,
                };
            }
            for literal in literals::<D>(tables, &rejections) {
                methods.rejections[literal.word()] |= literal.mask();
                literal.set(&mut methods.expected);
            }
            methods.is_in_doubt = is_in_doubt;
        }
        self.goals.is_under_way = !methods.walk.path.is_empty();
        *self.extras.make().methods.make() = methods;
    }
}

impl<D: Domain> OpenMethod<D> {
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
