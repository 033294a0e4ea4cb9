//! A syntax tree to the model: names are looked up and types are checked.
//!
//! A part with an error is left out or replaced by something harmless, so that the rest can still be checked.

mod bounds;
mod claims;
mod constants;
mod declarations;
mod derived;
mod divisors;
mod effects;
mod formulas;
mod levels;
mod names;
mod numbers;
mod order;
mod paths;
mod pools;
mod tasks;
mod time;
mod types;

use super::{Extras, Module, Reference, tree};
use crate::model::{
    Condition, Domain, Goal, Name, Number, Object, ObjectId, Span, TypeId, Variable, VariableId, Verb,
};
use crate::report::{Diagnostic, Report};
use names::{Callable, Names, Table};

pub(super) fn module(tree: tree::Module, report: &mut Report) -> Module {
    let errors = report.diagnostics.len();
    let mut resolver = Resolver {
        domain: Domain { name: tree.name.clone(), ..Domain::default() },
        names: Names::new(&tree),
        level_objects: Vec::new(),
        variables: Vec::new(),
        scope: Vec::new(),
        in_utility: false,
        declares_clock: tree.facts.iter().any(|fact| fact.mutability == tree::Mutability::Clock)
            || tree.unread_names.iter().any(|word| word == "clock"),
        extras: Extras { derives: tree.derives.clone(), ..Extras::default() },
        numbers: numbers::Numbers::default(),
        pools: Vec::new(),
        divisors: Vec::new(),
        bounds: Vec::new(),
        nesting: tree.limits.nesting,
        providers_are_known: !tree.has_errors,
        report,
    };
    resolver.types(&tree.types);
    resolver.constants(&tree.constants);
    resolver.pools(&tree.types);
    resolver.facts(&tree.facts);
    tree.hooks.iter().for_each(|hook| resolver.hook(hook));
    resolver.bounds(&tree.hooks);
    resolver.derived_facts(&tree.derived);
    resolver.providers_are_known &= errors == resolver.report.diagnostics.len();
    resolver.rules(&tree);
    resolver.check_divisors();
    resolver.give_numbers_types();
    crate::pools::lower(&mut resolver.domain, &resolver.pools);
    resolver.domain.init = resolver.init(&tree.init);
    resolver.declare_bar();
    let levels = resolver.levels(&tree.levels);
    let goals = &resolver.domain.goals;
    let is_solved = |goal: &usize| {
        tree.solved.iter().any(|span| (span.start..span.end).contains(&goals[*goal].name.span.start))
    };
    Module {
        solved: (0..goals.len()).filter(is_solved).collect(),
        attributes: tree.attributes,
        visibility: tree.visibility,
        domain: resolver.domain,
        extras: resolver.extras,
        levels,
        declares_levels: !tree.levels.is_empty(),
        limits: tree.limits,
        allowed: tree.allowed,
        providers_are_known: resolver.providers_are_known,
    }
}

/// A method that returns `None` has reported why, unless the cause was reported earlier.
struct Resolver<'a> {
    domain: Domain,
    names: Names,
    /// Those of the level that is being read.
    level_objects: Vec<Object>,
    /// Those of the verb or goal that is being read.
    variables: Vec<Variable>,
    /// The variables that can be named here, innermost last.
    scope: Vec<VariableId>,
    in_utility: bool,
    /// Also where that declaration has an error.
    declares_clock: bool,
    extras: Extras,
    numbers: numbers::Numbers,
    pools: Vec<crate::pools::Slots>,
    /// They are checked last, where an error in one cannot cost the formula around it.
    divisors: Vec<divisors::Divisor>,
    /// Hooks, each with its lower bound.
    bounds: Vec<[crate::model::HookId; 2]>,
    nesting: usize,
    providers_are_known: bool,
    report: &'a mut Report,
}

impl Resolver<'_> {
    fn fail<T>(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.report.push(Diagnostic::error(span, message, help));
        None
    }

    fn refer(&mut self, name: &Name, reference: Reference) {
        self.extras.references.push((name.span, reference));
    }

    fn type_name(&self, ty: TypeId) -> &Name {
        &self.domain.types[ty.index()].name
    }

    fn object(&self, id: ObjectId) -> &Object {
        let shared = &self.domain.objects;
        shared.get(id.index()).unwrap_or_else(|| &self.level_objects[id.index() - shared.len()])
    }

    fn rules(&mut self, tree: &tree::Module) {
        let (mut verbs, mut goals) = (Table::default(), Table::default());
        for rule in &tree.verbs {
            let verb = self.verb(rule);
            if verbs.declare("verb", &rule.name, (), self.report) {
                self.domain.verbs.push(verb);
            } else {
                self.providers_are_known = false;
            }
        }
        let steps = self.tasks(&tree.tasks);
        for rule in &tree.goals {
            let mut goal = self.goal(rule);
            goal.script =
                rule.steps.as_ref().map(|_| self.script(rule, &goal.variables[..goal.arity], &steps));
            if goals.declare("goal", &goal.name, (), self.report) {
                self.domain.goals.push(goal);
            }
        }
    }

    fn verb(&mut self, rule: &tree::Rule) -> Verb {
        self.bind(&rule.parameters, |resolver, parameters| {
            let (pre, invariant) = resolver.start_conditions(rule);
            let errors = resolver.report.diagnostics.len();
            let effects = resolver.effects(&rule.effects);
            let are_whole = errors == resolver.report.diagnostics.len();
            let takes = rule.takes.as_ref().and_then(|takes| resolver.takes(takes));
            let cost = rule.cost.as_ref().and_then(|cost| resolver.cost(cost));
            let cost = cost.or_else(|| takes.clone()).unwrap_or(Number::Integer(1));
            let crew = rule.crew.as_ref().and_then(|crew| resolver.crew(crew)).unwrap_or(0);
            let utility = rule.utility.as_ref().and_then(|utility| resolver.utility(utility));
            let claims = resolver.claims(&rule.claims, &effects, are_whole);
            Verb {
                name: rule.name.clone(),
                variables: std::mem::take(&mut resolver.variables),
                arity: parameters.len(),
                pre: Condition::And(pre),
                invariant,
                effects,
                cost,
                utility,
                claims,
                takes,
                crew,
            }
        })
    }

    /// All that a verb or method needs to start, and its `while:`, which is part of that.
    fn start_conditions(&mut self, rule: &tree::Rule) -> (Vec<Condition>, Option<Condition>) {
        let mut pre = self.conditions(&rule.conditions);
        let invariant = self.optional_clause(&rule.invariants);
        if let Some(Condition::And(parts)) = &invariant {
            pre.extend_from_slice(parts);
        }
        (pre, invariant)
    }

    fn optional_clause(&mut self, entries: &[tree::Expression]) -> Option<Condition> {
        (!entries.is_empty()).then(|| Condition::And(self.conditions(entries)))
    }

    /// All of a goal but its `do:`.
    fn goal(&mut self, rule: &tree::Rule) -> Goal {
        self.bind(&rule.parameters, |resolver, parameters| {
            let mut want = resolver.conditions(&rule.conditions);
            want.extend(resolver.conditions(&rule.kept));
            let trigger = resolver.optional_clause(&rule.triggers);
            let invariant = resolver.optional_clause(&rule.invariants);
            let utility = rule.utility.as_ref().and_then(|utility| resolver.utility(utility));
            let deadline = rule.deadline.as_ref().and_then(|deadline| resolver.deadline(deadline));
            let objective = resolver.objective(rule);
            Goal {
                name: rule.name.clone(),
                variables: std::mem::take(&mut resolver.variables),
                arity: parameters.len(),
                want: Condition::And(want),
                trigger,
                invariant,
                is_kept: !rule.kept.is_empty(),
                is_job: rule.is_job,
                script: None,
                utility,
                deadline,
                objective,
            }
        })
    }

    /// Runs `body` with new variables in scope.
    fn bind<T>(
        &mut self,
        parameters: &[tree::Parameter],
        body: impl FnOnce(&mut Self, Vec<VariableId>) -> T,
    ) -> T {
        let (first, outer) = (self.variables.len(), self.scope.len());
        let variables = self.parameters(parameters, false);
        self.variables.extend(variables);
        let ids: Vec<_> = (first..self.variables.len()).map(VariableId::new).collect();
        self.scope.extend(&ids);
        let result = body(self, ids);
        self.scope.truncate(outer);
        result
    }

    /// A parameter without a name of its own is named after its position.
    fn parameters(&mut self, parameters: &[tree::Parameter], of_hook: bool) -> Vec<Variable> {
        let mut seen = Table::default();
        let variable = |(index, parameter): (usize, &tree::Parameter)| {
            let name = (parameter.name.clone())
                .filter(|name| name.text != "_" && seen.declare("parameter", name, (), self.report))
                .unwrap_or_else(|| Name::new(format!("argument_{index}"), parameter.ty.span()));
            Variable { name, ty: self.parameter_type(&parameter.ty, of_hook) }
        };
        parameters.iter().enumerate().map(variable).collect()
    }

    /// The name and the parameter types.
    fn signature(&self, callable: Callable) -> (&Name, Vec<TypeId>) {
        match callable {
            Callable::Fact(id) => {
                let fact = &self.domain.facts[id.index()];
                (&fact.name, fact.parameters.clone())
            }
            Callable::Hook(id) => {
                let hook = &self.domain.hooks[id.index()];
                (&hook.name, hook.parameters.iter().map(|parameter| parameter.ty).collect())
            }
        }
    }
}
