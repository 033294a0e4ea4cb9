//! The Rust name of each item. Names that would be the same get a number, and are listed as collisions.

use super::spelling::{Case, identifier, spell};
use crate::model::{Domain, Level, Name, Span, Type, Variable};
use crate::report::Diagnostic;
use crate::syntax::Extras;
use proc_macro2::Ident;
use std::collections::BTreeMap;

/// Where rustc has each token of a macro's input. Empty outside a macro.
#[derive(Clone, Copy, Debug, Default)]
pub struct Places<'a>(pub &'a [proc_macro2::Span]);

impl Places<'_> {
    /// Puts a generated name where the user wrote it, so that an editor can go there and rename it.
    pub(super) fn locate(self, mut name: Ident, written: Span) -> Ident {
        if let Some(place) = self.0.get(written.start as usize).filter(|_| written.source != 0) {
            name.set_span(*place);
        }
        name
    }
}

/// Each list has one entry for each item of the model, in its order.
#[derive(Debug)]
pub struct Names {
    /// An error for each name that had to be changed. A `domain!` reports them; PDDL keeps the changed name.
    pub collisions: Vec<Diagnostic>,
    pub(super) marker: Ident,
    pub(super) verb_enum: Ident,
    pub(super) types: Vec<Ident>,
    /// Slots and numbers have none.
    pub(super) objects: Vec<Ident>,
    pub(super) constants: Vec<Ident>,
    pub(super) fact_functions: Vec<Ident>,
    pub(super) fact_variants: Vec<Ident>,
    pub(super) hooks: Vec<Signature>,
    pub(super) verbs: Vec<Signature>,
    pub(super) goals: Vec<Signature>,
    pub(super) levels: Vec<LevelNames>,
}

#[derive(Debug)]
pub(super) struct Signature {
    pub name: Ident,
    pub parameters: Vec<Ident>,
}

#[derive(Debug)]
pub(super) struct LevelNames {
    pub value: Ident,
    pub module: Ident,
    pub objects: Vec<Ident>,
}

/// Names every item of a domain and its levels.
pub fn names<'a>(
    domain: &'a Domain,
    extras: &'a Extras,
    levels: impl IntoIterator<Item = &'a Level>,
    places: Places<'a>,
) -> Names {
    let mut namer = Namer { collisions: Vec::new(), places };
    let mut type_scope = Scope::reserving(&["Fact", "Action", "Goal", "Hooks"]);
    let mut value_scope = Scope::reserving(&["LEVELS"]);
    let facts = || domain.declared_facts().iter().map(|fact| &fact.name);
    let objects = domain.listed_objects().iter().map(|object| &object.name);
    let hooks = domain.hooks.iter().map(|hook| (&hook.name, &hook.parameters[..]));
    let verbs = domain.verbs.iter().map(|verb| (&verb.name, &verb.variables[..verb.arity]));
    let goals = domain.goals.iter().map(|goal| (&goal.name, &goal.variables[..goal.arity]));
    Names {
        types: (domain.types.iter())
            .map(|ty| {
                if ty.numeric { identifier("i32") } else { namer.one(&mut type_scope, &ty.name, Case::Camel) }
            })
            .collect(),
        constants: namer.all(
            &mut value_scope,
            extras.constants.iter().map(|constant| &constant.name),
            Case::Screaming,
        ),
        marker: type_scope.claim("Domain".into(), None),
        verb_enum: type_scope.claim("Verb".into(), None),
        objects: namer.all(&mut Scope::reserving(&["ALL"]), objects, Case::Camel),
        fact_variants: namer.all(&mut Scope::default(), facts(), Case::Camel),
        fact_functions: namer.all(&mut value_scope, facts(), Case::Snake),
        hooks: namer.signatures(Scope::default(), hooks, Case::Snake),
        verbs: namer.signatures(Scope::reserving(&["ALL"]), verbs, Case::Camel),
        goals: namer.signatures(Scope::default(), goals, Case::Camel),
        levels: levels
            .into_iter()
            .map(|level| namer.level(level, &mut type_scope, &mut value_scope))
            .collect(),
        collisions: namer.collisions,
    }
}

/// Distinct names for parameters that have none of their own.
pub(super) fn parameter_names<'a>(types: impl Iterator<Item = &'a Type>) -> Vec<Ident> {
    let mut scope = Scope::default();
    types
        .map(|ty| {
            scope.claim(if ty.numeric { "number".into() } else { spell(&ty.name.text, Case::Snake) }, None)
        })
        .collect()
}

/// The Rust names that are taken, each with the declaration that took it.
#[derive(Default)]
struct Scope<'a>(BTreeMap<String, Option<&'a Name>>);

impl<'a> Scope<'a> {
    fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|name| (name.to_string(), None)).collect())
    }

    fn claim(&mut self, wanted: String, owner: Option<&'a Name>) -> Ident {
        let mut name = wanted.clone();
        let mut number = 1;
        while self.0.contains_key(&name) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        let claimed = identifier(&name);
        self.0.insert(name, owner);
        claimed
    }
}

#[derive(Default)]
struct Namer<'p> {
    collisions: Vec<Diagnostic>,
    places: Places<'p>,
}

impl Namer<'_> {
    fn one<'a>(&mut self, scope: &mut Scope<'a>, name: &'a Name, case: Case) -> Ident {
        let wanted = spell(&name.text, case);
        if let Some(first) = scope.0.get(&wanted) {
            self.collide(name, &wanted, *first);
        }
        self.places.locate(scope.claim(wanted, Some(name)), name.span)
    }

    fn collide(&mut self, name: &Name, rust: &str, first: Option<&Name>) {
        let is_reported = self.collisions.iter().any(|collision| collision.span == name.span);
        // The reader reports a name that is declared twice.
        if is_reported || first.is_some_and(|first| first.text == name.text) {
            return;
        }
        self.collisions.push(match first {
            Some(first) => {
                let message = format!("`{first}` and `{name}` are both `{rust}` in Rust");
                Diagnostic::error(name.span, message, "rename one of them")
                    .also(first.span, "the other is here")
            }
            None => {
                let message = format!("`{name}` collides with the generated `{rust}`");
                Diagnostic::error(name.span, message, "give it another name")
            }
        });
    }

    fn all<'a>(
        &mut self,
        scope: &mut Scope<'a>,
        names: impl Iterator<Item = &'a Name>,
        case: Case,
    ) -> Vec<Ident> {
        names.map(|name| self.one(scope, name, case)).collect()
    }

    fn signatures<'a>(
        &mut self,
        mut scope: Scope<'a>,
        declarations: impl Iterator<Item = (&'a Name, &'a [Variable])>,
        case: Case,
    ) -> Vec<Signature> {
        let signatures = declarations.map(|(name, parameters)| Signature {
            name: self.one(&mut scope, name, case),
            parameters: self.all(&mut Scope::default(), parameters.iter().map(|one| &one.name), Case::Snake),
        });
        signatures.collect()
    }

    fn level<'a>(&mut self, level: &'a Level, types: &mut Scope<'a>, values: &mut Scope<'a>) -> LevelNames {
        let objects = level.objects.iter().map(|object| &object.name);
        LevelNames {
            value: self.one(values, &level.name, Case::Screaming),
            module: self.one(types, &level.name, Case::Snake),
            objects: self.all(&mut Scope::default(), objects, Case::Screaming),
        }
    }
}
