//! Random tasks and methods over a random model.

use super::{Language, Maker, name};
use bitplan_compiler::model::*;

/// What the steps of a hierarchy may be, beyond verbs and later tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Nothing more.
    Acyclic,
    /// Any task, in any place.
    Recursive,
    /// Also `achieve`.
    WithHoles,
}

/// A model in which every goal has a `do:`. The same seed gives the same model.
pub fn random_hierarchy(seed: u64, language: Language, shape: Shape) -> (Domain, Level) {
    let mut maker = Maker::new(seed, language);
    maker.add_types();
    for _ in 0..maker.rng.usize(3..=5) {
        maker.add_fact();
    }
    maker.complete();
    for index in 0..maker.rng.usize(2..=5) {
        maker.parameters(1);
        let parameters = std::mem::take(&mut maker.variables);
        maker.domain.tasks.push(CompoundTask {
            name: name("task", index),
            parameters,
            methods: Vec::new(),
            is_helper: false,
        });
    }
    for task in 0..maker.domain.tasks.len() {
        for index in 0..maker.rng.usize(2..=4) {
            let outer = maker.domain.tasks[task].parameters.clone();
            let callable = if shape == Shape::Acyclic { task + 1 } else { 0 };
            let method = maker.method(name("method", index), &outer, callable, shape);
            maker.domain.tasks[task].methods.push(method);
        }
    }
    for index in 0..maker.domain.goals.len() {
        let Goal { name, variables, arity, .. } = maker.domain.goals[index].clone();
        let mut script = maker.bare_method(name, &variables[..arity]);
        script.steps = (0..maker.rng.usize(1..=3)).map(|_| maker.task_step(0)).collect();
        let keeps = maker.rng.usize(..=1);
        let goal = &mut maker.domain.goals[index];
        if let Condition::And(wants) = &mut goal.want {
            wants.truncate(keeps);
        }
        goal.script = Some(script);
    }
    (maker.domain, maker.level)
}

impl Maker {
    /// Brings the parameters into scope.
    fn bare_method(&mut self, name: Name, outer: &[Variable]) -> Method {
        self.scope.clear();
        self.variables.clear();
        let head = outer.iter().map(|parameter| Term::Variable(self.bind(parameter.ty))).collect();
        let (variables, pre) = (self.variables.clone(), Condition::And(Vec::new()));
        Method {
            name,
            variables,
            arity: outer.len(),
            implicit: Vec::new(),
            head,
            pre,
            utility: None,
            steps: Vec::new(),
        }
    }

    /// It may call the tasks from `callable` on.
    fn method(&mut self, name: Name, outer: &[Variable], callable: usize, shape: Shape) -> Method {
        let mut method = self.bare_method(name, outer);
        self.types(2).into_iter().for_each(|ty| _ = self.bind(ty));
        method.arity = self.variables.len();
        // As in HDDL, a method may be for some of its task's arguments alone.
        if self.one_in(6) {
            method.head = outer.iter().map(|parameter| self.term(parameter.ty, 0)).collect();
        }
        method.pre = Condition::And((0..self.rng.usize(..=1)).map(|_| self.condition(1)).collect());
        method.utility = self.utility();
        for _ in 0..self.rng.usize(..=3) {
            method.steps.push(match self.rng.u8(..6) {
                0 if shape == Shape::WithHoles => Subtask::Achieve(self.condition(0), Span::default()),
                0..=2 if callable < self.domain.tasks.len() => self.task_step(callable),
                _ => {
                    let verb = self.rng.usize(..self.domain.verbs.len());
                    let Verb { variables, arity, .. } = self.domain.verbs[verb].clone();
                    Subtask::Verb(verb, self.arguments(&variables[..arity]), Span::default())
                }
            });
        }
        Method { variables: std::mem::take(&mut self.variables), ..method }
    }

    fn task_step(&mut self, callable: usize) -> Subtask {
        let task = self.rng.usize(callable..self.domain.tasks.len());
        let parameters = self.domain.tasks[task].parameters.clone();
        Subtask::Task(task, self.arguments(&parameters), Span::default())
    }

    fn arguments(&mut self, parameters: &[Variable]) -> Vec<Term> {
        parameters.iter().map(|parameter| self.term(parameter.ty, 0)).collect()
    }
}
