//! Declarations, the starting state and the two files.

use super::{Exporter, MOST_ROWS, Numbers, form, names, product};
use crate::model::{Fact, ObjectId, Range, TypeId, Value};
use std::collections::BTreeMap;

impl Exporter<'_> {
    /// Whether an optional fact can stand as an argument of this type.
    fn admits_none(&self, wide: TypeId) -> bool {
        let fits = |fact: &Fact| matches!(fact.range, Range::Object { ty, optional: true } if self.domain.is_subtype(ty, wide));
        self.domain.facts.iter().any(fits)
    }

    /// Declares each fact and writes its starting values.
    pub(super) fn facts(&mut self) {
        let mut values = vec![BTreeMap::new(); self.domain.facts.len()];
        for entry in self.domain.init.iter().chain(&self.level.init) {
            values[entry.fact.index()]
                .insert(entry.arguments.iter().copied().map(Some).collect(), entry.value);
        }
        for (index, (fact, mut values)) in self.domain.facts.iter().zip(values).enumerate() {
            if fact.derived.is_some() && fact.range != Range::Bool {
                continue;
            }
            self.declare_fact(index);
            self.fill_unset(fact, &mut values);
            for (arguments, value) in values {
                let mut objects: Vec<String> =
                    arguments.into_iter().map(|argument| self.object(argument)).collect();
                match value {
                    Value::Bool(false) => continue,
                    Value::Bool(true) => {}
                    Value::Object(object) => objects.push(self.object(object)),
                    Value::Integer(value) if self.style == Numbers::Fluents => {
                        self.init.push(format!("(= {} {value})", form(&self.names.facts[index], &objects)));
                        continue;
                    }
                    Value::Integer(value) => objects.push(self.number_object(value.into())),
                }
                self.init.push(form(&self.names.facts[index], &objects));
            }
        }
    }

    fn declare_fact(&mut self, index: usize) {
        let fact = &self.domain.facts[index];
        let ty = |ty: &TypeId| if self.admits_none(*ty) { "object" } else { &self.names.types[ty.index()] };
        let is_fluent = self.style == Numbers::Fluents && matches!(fact.range, Range::Integer { .. });
        let types = fact
            .parameters
            .iter()
            .map(ty)
            .chain((fact.range != Range::Bool && !is_fluent).then(|| self.value_type(fact.range)));
        let parameters: Vec<String> =
            types.zip(1..).map(|(ty, number)| format!("?x{number} - {ty}")).collect();
        let declaration = form(&self.names.facts[index], &parameters);
        if is_fluent {
            self.functions.push(declaration + " - number")
        } else {
            self.predicates.push(declaration)
        }
    }

    /// Every instance that holds a value needs one atom.
    fn fill_unset(&mut self, fact: &Fact, values: &mut BTreeMap<Vec<Option<ObjectId>>, Value>) {
        if fact.range == Range::Bool {
            return;
        }
        let choice = |ty: &TypeId| {
            self.members[ty.index()]
                .iter()
                .copied()
                .map(Some)
                .chain(self.admits_none(*ty).then_some(None))
                .collect()
        };
        let Some(instances) = product(&fact.parameters.iter().map(choice).collect::<Vec<_>>()) else {
            let what = format!("`{}`, which has over {MOST_ROWS} instances", fact.name);
            return self.refuse(fact.name.span, &what, "export a smaller level");
        };
        let unset = fact.range.unset(|ty| self.members[ty.index()].first().copied());
        instances.into_iter().for_each(|arguments| _ = values.entry(arguments).or_insert(unset));
    }

    fn object(&self, object: Option<ObjectId>) -> String {
        object.map_or("none".into(), |id| self.names.objects[id.index()].clone())
    }

    fn typed_objects(&self) -> impl Iterator<Item = Option<String>> {
        let objects = self.level.all_objects(self.domain).zip(&self.names.objects);
        objects.map(|(object, name)| Some(format!("{name} - {}", self.names.types[object.ty?.index()])))
    }

    /// How many of the objects the domain's file declares.
    fn constants(&self) -> usize {
        if self.names_level_objects.get() { self.names.objects.len() } else { self.domain.objects.len() }
    }

    pub(super) fn domain_text(&mut self, actions: &[String]) -> String {
        let mut types = Vec::from_iter((!self.numbers.is_empty()).then(|| "amount - object".to_owned()));
        for (index, ty) in self.domain.types.iter().enumerate().filter(|(_, ty)| !ty.numeric) {
            if ty.parents.len() > 1 {
                self.refuse(
                    ty.name.span,
                    &format!("`{}`, which has several parent types", ty.name),
                    "keep one parent",
                );
            }
            let parent = ty.parents.first().map_or("object", |parent| &self.names.types[parent.index()]);
            types.push(format!("{} - {parent}", self.names.types[index]));
        }
        let has_none = (0..self.domain.types.len()).any(|ty| self.admits_none(TypeId::new(ty)));
        let constants = (self.typed_objects().take(self.constants()).flatten())
            .chain(has_none.then(|| "none - object".into()))
            .chain(self.numbers.iter().map(|value| names::number(*value) + " - amount"));
        let functions = ["(total-cost) - number".to_owned()].into_iter().chain(self.functions.clone());
        let sections = [
            section(":types", types),
            section(":constants", constants),
            section(":predicates", self.predicates.clone()),
            section(":functions", functions),
        ];
        let actions: String = actions.iter().map(|action| format!("\n  {action}")).collect();
        let name = &self.names.domain;
        let fluents = if self.style == Numbers::Fluents { " :numeric-fluents" } else { "" };
        let derived = if actions.contains("(:derived") { " :derived-predicates" } else { "" };
        format!(
            "(define (domain {name})\n  (:requirements :adl :action-costs{fluents}{derived}){}{actions})\n",
            sections.concat()
        )
    }

    pub(super) fn problem_text(&self, goal: &str) -> String {
        let objects = section(":objects", self.typed_objects().skip(self.constants()).flatten());
        let init = section(":init", ["(= (total-cost) 0)".to_owned()].into_iter().chain(self.init.clone()));
        let (name, domain) = (&self.names.level, &self.names.domain);
        format!(
            "(define (problem {name})\n  (:domain {domain}){objects}{init}\n  (:goal {goal})\n  (:metric minimize (total-cost)))\n"
        )
    }
}

/// One entry a line, or nothing if there is none.
fn section(name: &str, entries: impl IntoIterator<Item = String>) -> String {
    let lines: String = entries.into_iter().map(|entry| format!("\n    {entry}")).collect();
    if lines.is_empty() { lines } else { format!("\n  ({name}{lines})") }
}
