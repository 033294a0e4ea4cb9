//! HDDL: tasks, methods and a problem's task network.

use super::faults::wrong_count;
use super::forms::{Form, Items};
use super::names::Names;
use super::reader::Reader;
use crate::model::{CompoundTask, Condition, Method, Name, Subtask, Term, TypeId};
use crate::report::Diagnostic;

/// A network's subtasks come under any of the first four, and the first two need no `:ordering`.
const KEYS: [&str; 10] = [
    ":ordered-subtasks",
    ":ordered-tasks",
    ":subtasks",
    ":tasks",
    ":ordering",
    ":order",
    ":constraints",
    ":parameters",
    ":task",
    ":precondition",
];

/// What a step can name: the actions, and then the tasks.
pub struct Callees<'a> {
    names: Names<'a>,
    verbs: usize,
}

impl<'a> Reader<'a> {
    pub fn callees(&self) -> Callees<'a> {
        let verbs = self.domain.verbs.iter().map(|verb| &verb.name);
        let names = Names::of(&self.domain, verbs.chain(self.domain.tasks.iter().map(|task| &task.name)));
        Callees { names: names.into_owned(), verbs: self.domain.verbs.len() }
    }

    pub fn declare_tasks(&mut self, tasks: impl Iterator<Item = Form<'a>>) {
        let mut callees = self.callees();
        for task in tasks {
            let Some((name, items)) = self.named_section(task, "the task's name") else { continue };
            if let Some(first) = callees.names.get(name.text()) {
                self.faults.duplicate("task or action", name, self.callee(&callees, first).0.span);
            } else if self.task_parameters(items).is_some() {
                callees.names.insert(name.text(), callees.verbs + self.domain.tasks.len());
                let parameters = std::mem::take(&mut self.variables);
                self.domain.to_mut().tasks.push(CompoundTask {
                    name: name.name(),
                    parameters,
                    methods: Vec::new(),
                    is_helper: false,
                });
            } else {
                self.faults.excuse("task or action", name.text());
            }
        }
    }

    fn task_parameters(&mut self, items: Items<'a>) -> Option<()> {
        let [parameters, precondition, effect] =
            self.parts(items, [":parameters", ":precondition", ":effect"], "a task")?;
        for (part, key, help) in [
            (precondition, ":precondition", "to require it, move it to the task's methods"),
            (effect, ":effect", "to bring it about, move it to an action"),
        ] {
            if let Some(part) = part.filter(|part| !conjuncts(Some(*part)).is_empty()) {
                let message = format!("a task's `{key}` is ignored, since its methods say what it does");
                self.faults.warn(Diagnostic::warning("ignored_part", part.span(), message, help));
            }
        }
        self.enter(parameters).map(drop)
    }

    fn named_section(&mut self, section: Form<'a>, what: &str) -> Option<(Form<'a>, Items<'a>)> {
        let mut items = section.items();
        items.next();
        let name = items.next().unwrap_or(section);
        self.new_name(name, what).map(|_| (name, items))
    }

    /// Begins a scope with these parameters, and gives what narrows their types.
    fn enter(&mut self, parameters: Option<Form<'a>>) -> Option<Vec<Condition>> {
        self.scope.clear();
        self.variables.clear();
        parameters.map_or(Some(Vec::new()), |list| Some(self.bind(list)?.1))
    }

    pub fn declare_methods(&mut self, methods: impl Iterator<Item = Form<'a>>) {
        let (callees, mut declared) = (self.callees(), crate::ground::Map::default());
        for method in methods {
            let Some((name, items)) = self.named_section(method, "the method's name") else { continue };
            if let Some((task, method)) = self.method(name, items, &callees) {
                match declared.insert((task, name.text()), name.span()) {
                    Some(first) => self.faults.duplicate("method", name, first),
                    None => self.domain.to_mut().tasks[task].methods.push(method),
                }
            }
        }
    }

    fn method(&mut self, name: Form<'a>, items: Items<'a>, callees: &Callees<'a>) -> Option<(usize, Method)> {
        let [a, b, c, d, ordering, order, constraints, parameters, task, precondition] =
            self.parts(items, KEYS, "a method")?;
        self.enter(parameters)?;
        let arity = self.variables.len();
        let head = match task.map(|task| (task, self.subtask(task, callees))) {
            Some((_, Some(Subtask::Task(task, head, _)))) => Some((task, head)),
            Some((form, Some(_))) => {
                let message = format!("{} is an action, and only a task has methods", form.quoted());
                self.faults.fail(
                    form.span(),
                    message,
                    "name a `:task` here, and the action among the subtasks",
                )
            }
            Some((_, None)) => None,
            None => {
                let message = format!("the method {} has no `:task`", name.quoted());
                self.faults.fail(name.span(), message, "say what it is for, as in `:task (deliver ?parcel)`")
            }
        };
        let conditions = [precondition, constraints].map(|part| part.map(|form| self.condition(form)));
        let steps = self.network([a, b, c, d], [ordering, order], callees);
        let pre = conditions.into_iter().flatten().collect::<Option<_>>()?;
        let (task, head) = head?;
        Some((task, Method { head, ..self.finish(name.name(), arity, pre, steps?) }))
    }

    /// A problem's `:htn`.
    pub fn root_network(&mut self, section: Form<'a>) -> Option<Method> {
        let (keyword, items) = section.split()?;
        let [a, b, c, d, ordering, order, constraints, parameters] =
            self.parts(items, std::array::from_fn(|index| KEYS[index]), "a task network")?;
        let mut pre = self.enter(parameters)?;
        let arity = self.variables.len();
        let constraints = constraints.map(|form| self.condition(form));
        let steps = self.network([a, b, c, d], [ordering, order], &self.callees());
        pre.extend(constraints.into_iter().collect::<Option<Vec<_>>>()?);
        Some(self.finish(Name::new("goal", keyword.span()), arity, pre, steps?))
    }

    fn finish(&mut self, name: Name, arity: usize, pre: Vec<Condition>, steps: Vec<Subtask>) -> Method {
        self.scope.clear();
        let (variables, pre) = (std::mem::take(&mut self.variables), Condition::And(pre));
        Method {
            name,
            variables,
            arity,
            implicit: Vec::new(),
            head: Vec::new(),
            pre,
            invariant: None,
            utility: None,
            steps,
        }
    }

    /// `lists` has what stands under each of the four keys for subtasks, and `orderings` under the two for their order.
    fn network(
        &mut self,
        lists: [Option<Form<'a>>; 4],
        orderings: [Option<Form<'a>>; 2],
        callees: &Callees<'a>,
    ) -> Option<Vec<Subtask>> {
        let mut given = lists.into_iter().enumerate().filter_map(|(key, list)| Some((key < 2, list?)));
        let (is_ordered, list) = given.next().unzip();
        if let Some((_, second)) = given.next() {
            return self.faults.fail(
                second.span(),
                "this is a second list of subtasks",
                "join the two into one",
            );
        }
        let entries: Vec<_> = conjuncts(list).into_iter().map(labelled).collect();
        let steps: Vec<_> = entries.iter().map(|(_, call)| self.subtask(*call, callees)).collect();
        let order =
            self.total_order(&entries, is_ordered.unwrap_or(true), &orderings.map(conjuncts).concat())?;
        order.into_iter().map(|index| steps[index].clone()).collect()
    }

    fn callee(&self, callees: &Callees<'a>, index: usize) -> (&Name, Vec<TypeId>) {
        let (name, parameters) = match self.domain.verbs.get(index) {
            Some(verb) => (&verb.name, &verb.variables[..verb.arity]),
            None => {
                let task = &self.domain.tasks[index - callees.verbs];
                (&task.name, &task.parameters[..])
            }
        };
        (name, parameters.iter().map(|parameter| parameter.ty).collect())
    }

    fn subtask(&mut self, form: Form<'a>, callees: &Callees<'a>) -> Option<Subtask> {
        let Some((head, written)) = form.split() else {
            return self.faults.expected(
                "a task",
                form,
                "write `(task argument ..)`, or `(label (task argument ..))`",
            );
        };
        let Some(index) = callees.names.get(head.text()) else {
            let help = "declare it with `(:task ..)` or `(:action ..)`";
            return self.faults.unknown("task or action", head, callees.names.spellings(), help);
        };
        let (name, types) = self.callee(callees, index);
        if written.clone().count() != types.len() {
            let shape: String = types.iter().map(|ty| format!(" <{}>", self.type_name(*ty))).collect();
            let message = wrong_count(head.text(), types.len(), written.count());
            let error = Diagnostic::error(form.span(), message, format!("write `({}{shape})`", head.text()));
            self.faults.push(error.also(name.span, "declared here"));
            return None;
        }
        let arguments: Vec<_> =
            written.zip(types).map(|(argument, ty)| self.argument(argument, ty)).collect();
        let arguments = arguments.into_iter().collect::<Option<_>>()?;
        Some(match index.checked_sub(callees.verbs) {
            Some(task) => Subtask::Task(task, arguments, form.span()),
            None => Subtask::Verb(index, arguments, form.span()),
        })
    }

    fn argument(&mut self, form: Form<'a>, ty: TypeId) -> Option<Term> {
        match self.term(form, Some(ty))? {
            term @ (Term::Variable(_) | Term::Object(_)) => Some(term),
            _ => self.faults.expected("an object or a variable", form, "name the object itself"),
        }
    }
}

/// The parts of `(and ..)`, at any depth. `()` has none.
fn conjuncts(form: Option<Form<'_>>) -> Vec<Form<'_>> {
    match form {
        Some(form) if form.head() == Some("and") => {
            form.items().skip(1).flat_map(|part| conjuncts(Some(part))).collect()
        }
        Some(form) if !form.is_list() || !form.items().is_empty() => vec![form],
        _ => Vec::new(),
    }
}

/// Splits `(label (task ..))`.
fn labelled(entry: Form<'_>) -> (Option<Form<'_>>, Form<'_>) {
    match entry.items().exactly() {
        Some([label, call]) if !label.is_list() && call.is_list() => (Some(label), call),
        _ => (None, entry),
    }
}
