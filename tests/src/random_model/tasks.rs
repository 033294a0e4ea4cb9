//! Random tasks and methods over a random model.

use super::{Language, Maker, Options, name};
use bitplan_compiler::model::*;
use bitplan_compiler::report::Report;
use bitplan_compiler::{Limits, syntax};
use fastrand::Rng;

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
    random_hierarchy_with(seed, language, shape, Options::default())
}

/// The same with some of what only agents and crowds use.
pub fn random_hierarchy_with(
    seed: u64,
    language: Language,
    shape: Shape,
    options: Options,
) -> (Domain, Level) {
    let mut maker = Maker { options, ..Maker::new(seed, language) };
    maker.add_types();
    for _ in 0..maker.rng.usize(3..=5) {
        maker.add_fact();
    }
    maker.complete();
    for index in 0..maker.rng.usize(2..=5) {
        // A caller may have no object of a pool to pass.
        let types = maker.types(1).into_iter().enumerate();
        let parameters = types.map(|(index, ty)| Variable { name: name("x", index), ty }).collect();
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
        goal.is_kept = false;
    }
    maker.into_model()
}

/// Tasks without parameters over verbs that scramble one number, which must end at one value. Nearly every decomposition
/// runs to its end and fails there, so the search meets the same calls again and again.
pub fn random_grammar(seed: u64, shape: Shape) -> (Domain, Level) {
    let rng = &mut Rng::with_seed(seed);
    let (count, modulus) = (rng.usize(2..=3), [7, 13, 23][rng.usize(..3)]);
    let mut text = format!("bitplan::domain! {{ mod grammar; sensed n: 0..{modulus}; verb v0 {{}}");
    for verb in 1..4 {
        let [shut, factor, addend] = [(); 3].map(|()| rng.u32(1..modulus));
        text += &format!(
            "verb v{verb} {{ pre: n != {shut}; effect: n = (n * {factor} + {addend}) % {modulus}; }}"
        );
    }
    for task in 0..count {
        let first = if shape == Shape::Acyclic { task + 1 } else { 0 };
        text += &format!("task t{task} {{");
        for method in 0..rng.usize(2..=3) {
            let length = rng.usize(..=2);
            let step = |_| match first < count && rng.u8(..5) < 2 {
                true => format!("t{},", rng.usize(first..count)),
                false => format!("v{},", rng.u8(..4)),
            };
            text += &format!("method m{method} {{ do: {}; }}", (0..length).map(step).collect::<String>());
        }
        text += "}";
    }
    for goal in 0..3 {
        let steps: String = (0..=goal).map(|_| format!("t{},", rng.usize(..2))).collect();
        text += &format!("goal g{goal} {{ do: {steps}; want: n == {}; }}", rng.u32(..modulus));
    }
    // The checks are left out, since a task that never ends is a case too.
    let report = &mut Report::default();
    let module = syntax::read_file(1, &(text + "}"), None, &Limits::default(), report);
    let mut module = module.filter(|_| !report.has_errors()).expect("the text is well formed");
    (module.domain, module.levels.remove(0))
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
            invariant: None,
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
        let pre: Vec<_> = (0..self.rng.usize(..=1)).map(|_| self.condition(1)).collect();
        method.invariant = self.invariant();
        method.pre = Condition::And(pre.into_iter().chain(method.invariant.clone()).collect());
        method.utility = self.utility();
        // Neighbours with a utility would be rare, and constant ones are ranked by the compiler.
        if self.language >= Language::Whole && method.utility.is_none() && self.rng.bool() {
            method.utility = Some(self.number(0));
        }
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
        let argument = |parameter: &Variable| {
            // No formula can name a slot, so a term of the pool's parent stands in, and may not fit.
            let is_pool = self.slots.iter().any(|slots| slots.ty == parameter.ty);
            self.term(
                if is_pool { self.domain.types[parameter.ty.index()].parents[0] } else { parameter.ty },
                0,
            )
        };
        parameters.iter().map(argument).collect()
    }
}
