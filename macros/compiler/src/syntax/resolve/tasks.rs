//! Tasks, their methods, and the steps of `do:`.

use super::Resolver;
use super::names::Table;
use super::numbers::Computed;
use crate::model::{
    CompoundTask, Condition, Method, Name, Range, Span, Subtask, Term, TypeId, Variable, VariableId,
};
use crate::report::Diagnostic;
use crate::syntax::tree::{self, Expression, Form, Rule};

const STEP_HELP: &str = "a step is a verb, a task or `achieve(conditions)`";

/// What a step can name.
#[derive(Clone, Copy)]
pub(super) enum Callee {
    Verb(usize),
    Task(usize),
}

impl Resolver<'_> {
    /// Declares the tasks, and gives the names that steps can use.
    pub(super) fn tasks(&mut self, tasks: &[tree::Task]) -> Table<Callee> {
        let mut callees = Table::default();
        for (index, verb) in self.domain.verbs.iter().enumerate() {
            callees.declare("verb", &verb.name, Callee::Verb(index), self.report);
        }
        let mut declared = Vec::new();
        for task in tasks {
            let parameters = self.parameters(&task.parameters, false);
            if callees.declare("verb or task", &task.name, Callee::Task(declared.len()), self.report) {
                self.domain.tasks.push(CompoundTask {
                    name: task.name.clone(),
                    parameters,
                    methods: Vec::new(),
                    is_helper: false,
                });
                declared.push(task);
            }
        }
        for (index, task) in declared.into_iter().enumerate() {
            let (outer, mut names) = (self.domain.tasks[index].parameters.clone(), Table::default());
            for rule in &task.methods {
                let method = self.method(rule, &outer, &callees);
                if names.declare("method", &rule.name, (), self.report) {
                    self.domain.tasks[index].methods.push(method);
                }
            }
        }
        callees
    }

    /// The `do:` of a goal with these parameters.
    pub(super) fn script(&mut self, goal: &Rule, parameters: &[Variable], callees: &Table<Callee>) -> Method {
        let bare = Rule { name: goal.name.clone(), ..Rule::default() };
        self.method_with(&bare, goal.steps.as_deref().unwrap_or_default(), parameters, callees)
    }

    fn method(&mut self, rule: &Rule, outer: &[Variable], callees: &Table<Callee>) -> Method {
        for name in rule.parameters.iter().flat_map(|parameter| &parameter.name) {
            if let Some(first) = outer.iter().find(|parameter| parameter.name.text == name.text) {
                let message = format!("the parameter `{name}` is the task's already");
                let help = "a method sees its task's parameters: remove this one, or rename it";
                self.report
                    .push(Diagnostic::error(name.span, message, help).also(first.name.span, "declared here"));
            }
        }
        self.method_with(rule, rule.steps.as_deref().unwrap_or_default(), outer, callees)
    }

    fn method_with(
        &mut self,
        rule: &Rule,
        steps: &[Expression],
        outer: &[Variable],
        callees: &Table<Callee>,
    ) -> Method {
        (self.variables, self.scope) = (outer.to_vec(), (0..outer.len()).map(VariableId::new).collect());
        let method = self.bind(&rule.parameters, |resolver, own| {
            let (mut pre, invariant) = resolver.start_conditions(rule);
            let utility = rule.utility.as_ref().and_then(|utility| resolver.utility(utility));
            let mut implicit = Computed::default();
            let steps = steps.iter().filter_map(|step| resolver.step(step, callees, &mut implicit)).collect();
            pre.append(&mut implicit.1);
            Method {
                name: rule.name.clone(),
                variables: std::mem::take(&mut resolver.variables),
                arity: outer.len() + own.len(),
                implicit: implicit.0,
                head: (0..outer.len()).map(|index| Term::Variable(VariableId::new(index))).collect(),
                pre: Condition::And(pre),
                invariant,
                utility,
                steps,
            }
        });
        self.scope.clear();
        method
    }

    fn step(
        &mut self,
        step: &Expression,
        callees: &Table<Callee>,
        implicit: &mut Computed,
    ) -> Option<Subtask> {
        let (Form::Path(path), span) = (&step.form, step.span) else {
            return self.fail(step.span, "expected a step, found a formula", STEP_HELP);
        };
        if path.qualifier.is_some() {
            return self.fail(span, "expected a step, found an object", STEP_HELP);
        }
        let (name, written) = (&path.name, path.arguments.as_deref().unwrap_or_default());
        let Some(callee) = callees.get(&name.text) else {
            return if name.text == "achieve" {
                self.hole(written, span)
            } else {
                self.unknown_step(name, callees)
            };
        };
        let parameters = match callee {
            Callee::Verb(index) => &self.domain.verbs[index].variables[..self.domain.verbs[index].arity],
            Callee::Task(index) => &self.domain.tasks[index].parameters,
        };
        let types: Vec<TypeId> = parameters.iter().map(|parameter| parameter.ty).collect();
        let (mut arguments, mut computed) = self.arguments_of(name, types, written, span)?;
        implicit.0.append(&mut computed.0);
        implicit.1.append(&mut computed.1);
        arguments.iter_mut().for_each(|argument| self.make_parameter(argument, implicit));
        Some(match callee {
            Callee::Verb(index) => Subtask::Verb(index, arguments, span),
            Callee::Task(index) => Subtask::Task(index, arguments, span),
        })
    }

    /// `walk(home)` is read as `walk(x)` for the one `x` that `home` holds where the task starts.
    fn make_parameter(&mut self, argument: &mut Term, implicit: &mut Computed) {
        let Term::Fact(atom) = argument else { return };
        let (fact, span) = (&self.domain.facts[atom.fact.index()], atom.span);
        let Range::Object { ty, .. } = fact.range else { return };
        let id = VariableId::new(self.variables.len());
        self.variables.push(Variable { name: Name::new(format!("the_{}", fact.name), span), ty });
        implicit.0.push(id);
        implicit.1.push(Condition::Same(
            std::mem::replace(argument, Term::Variable(id)),
            Term::Variable(id),
            span,
        ));
    }

    fn hole(&mut self, conditions: &[Expression], span: Span) -> Option<Subtask> {
        if conditions.is_empty() {
            return self.fail(
                span,
                "`achieve` wants nothing",
                "say what must hold, as in `achieve(at == Home)`",
            );
        }
        Some(Subtask::Achieve(Condition::And(self.conditions(conditions)), span))
    }

    fn unknown_step<T>(&mut self, name: &Name, callees: &Table<Callee>) -> Option<T> {
        if self.names.excused.contains(&name.text) {
            return None;
        }
        let help = match self.names.callables.get(&name.text) {
            Some(_) => format!(
                "`{name}` is a condition: write `achieve({name})` to bring it about, or test it in `pre:`"
            ),
            None => (self.suggestion(name, callees.names().chain(["achieve"])))
                .unwrap_or_else(|| format!("declare `{name}` with `verb` or `task`; {STEP_HELP}")),
        };
        self.fail(name.span, format!("unknown verb or task `{name}`"), help)
    }
}
