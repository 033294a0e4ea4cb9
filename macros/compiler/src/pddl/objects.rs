//! Objects: their declarations, their uses, and the types of those that a problem leaves untyped.

use super::faults::suggestion;
use super::forms::{Form, Items};
use super::names::spelling;
use super::reader::Reader;
use super::types::ROOT;
use crate::model::{Object, ObjectId, Span, TypeId};
use crate::report::Diagnostic;

impl<'a> Reader<'a> {
    /// Reads `:constants` or `:objects`.
    pub fn declare_objects(&mut self, body: Items<'a>) {
        for group in self.groups(body) {
            let written = group.ty.filter(|ty| ty.text() != "object" || self.types.get("object").is_some());
            let ty = written.map(|form| self.object_type(form));
            for name in group.names {
                let Some(word) = self.new_name(name, "an object's name") else { continue };
                if let Some(known) = self.objects.get(word) {
                    self.redeclare(ObjectId::new(known), name, ty);
                    continue;
                }
                self.objects.insert(word, self.domain.objects.len() + self.new_objects.len());
                let ty = ty.unwrap_or((!self.is_rust()).then_some(ROOT));
                self.new_objects.push(Object { name: name.name(), ty });
                self.demands.push(Vec::new());
            }
        }
    }

    fn object_type(&mut self, form: Form<'a>) -> Option<TypeId> {
        match self.named_types(form)?[..] {
            [only] => Some(only),
            _ => {
                let help = "declare a type that has both as parents, and give the object that type";
                self.faults.fail(form.span(), "an object cannot have an `either` type", help)
            }
        }
    }

    /// `ty` is `None` if no type is written, and `Some(None)` if an unknown one is.
    fn redeclare(&mut self, id: ObjectId, name: Form<'a>, ty: Option<Option<TypeId>>) {
        let Object { name: first, ty: known } = self.object(id).clone();
        let from_domain = id.index() < self.domain.objects.len();
        if from_domain && known.is_none() {
            self.lent.insert(id, Object { name: name.name(), ty: Some(ty.flatten().unwrap_or(ROOT)) });
            return;
        }
        let agrees = match (known, ty) {
            (Some(known), Some(Some(ty))) => known == ty || from_domain && self.fits(known, ty),
            (Some(known), None) => from_domain || known == ROOT && !self.is_rust(),
            (None, Some(Some(_))) => !self.is_rust(),
            _ => true,
        };
        if !agrees {
            let message = format!("the object `{}` is declared twice, with different types", name.text());
            let help = "remove or rename one of them; letter case does not tell names apart";
            self.faults
                .push(Diagnostic::error(name.span(), message, help).also(first.span, "first declared here"));
        } else if !from_domain {
            let message = format!("the object `{}` is declared twice", name.text());
            let warning = Diagnostic::warning("duplicate_object", name.span(), message, "remove one of them");
            self.faults.warn(warning.also(first.span, "first declared here"));
        }
    }

    pub fn object(&self, id: ObjectId) -> &Object {
        let shared = &self.domain.objects;
        if id.index() < shared.len() {
            self.lent.get(&id).unwrap_or(&shared[id.index()])
        } else {
            &self.new_objects[id.index() - shared.len()]
        }
    }

    /// The object that `form` names, in a place that calls for the type `wanted`.
    pub fn named_object(&mut self, form: Form<'a>, wanted: Option<TypeId>) -> Option<ObjectId> {
        let Some(index) = self.objects.get(form.text()) else { return self.borrow_object(form) };
        let id = ObjectId::new(index);
        match (self.object(id).ty, wanted) {
            (Some(ty), Some(wanted)) if !self.fits(ty, wanted) => {
                return self.wrong_type(form, ty, wanted, self.object(id).name.span);
            }
            (None, Some(wanted)) if index >= self.domain.objects.len() && self.is_rust() => {
                let demands = &mut self.demands[index - self.domain.objects.len()];
                if !demands.iter().any(|(known, _)| known.0 == wanted.0) {
                    demands.push((wanted, form.span()));
                }
            }
            _ => {}
        }
        Some(id)
    }

    /// Many domains name an object that only their problems declare. It has no type until then.
    fn borrow_object(&mut self, form: Form<'a>) -> Option<ObjectId> {
        let is_variable = self.scope.iter().any(|(word, _)| word[1..] == *form.text());
        let is_name = form.text().starts_with(char::is_alphabetic)
            && form.text().chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        if self.in_problem() || is_variable || !is_name {
            return self.not_an_object(form);
        }
        let message =
            format!("the domain names the object `{}`, which only a problem can now declare", form.text());
        self.faults.warn(Diagnostic::warning(
            "undeclared_constant",
            form.span(),
            message,
            "declare it under `:constants`",
        ));
        self.objects.insert(form.text(), self.new_objects.len());
        self.new_objects.push(Object { name: form.name(), ty: None });
        Some(ObjectId::new(self.new_objects.len() - 1))
    }

    /// Checks that the problem has declared each object that the domain borrows.
    pub fn check_borrowed(&mut self) {
        let missing =
            self.domain.objects.iter().enumerate().filter(|(index, object)| {
                object.ty.is_none() && !self.lent.contains_key(&ObjectId::new(*index))
            });
        for (_, Object { name, .. }) in missing {
            let others = self.objects.spellings().filter(|known| *known != name.text);
            let help = suggestion(&name.text, others).unwrap_or_else(|| {
                "declare it under `:constants`, or start it with `?` if it is a parameter".into()
            });
            self.faults.error(
                name.span,
                format!("unknown object `{name}`: neither the domain nor the problem declares it"),
                help,
            );
        }
    }

    fn not_an_object<T>(&mut self, form: Form<'a>) -> Option<T> {
        if form.is_list() || form.starts_with(b'?') || form.text() == "-" {
            return self.faults.expected("an object", form, "name an object here, without a type");
        }
        let help = if self.in_problem() {
            "declare it under `:objects`"
        } else {
            "declare it under `:constants`, or start it with `?` if it is a parameter"
        };
        let known = self.scope.iter().map(|(word, _)| *word).chain(self.objects.spellings());
        self.faults.unknown("object", form, known, help)
    }

    pub fn wrong_type<T>(&mut self, form: Form<'a>, ty: TypeId, wanted: TypeId, declared: Span) -> Option<T> {
        let (ty, wanted) = (self.type_name(ty), self.type_name(wanted));
        let message =
            format!("{} has the type `{ty}`, but this place takes the type `{wanted}`", form.quoted());
        let help = format!("check the order of the arguments, or declare it with the type `{wanted}`");
        self.faults.push(Diagnostic::error(form.span(), message, help).also(declared, "declared here"));
        None
    }

    /// Gives each untyped object the type that its uses call for. Only a `domain!` leaves any untyped.
    pub fn infer_types(&mut self) {
        for (index, demands) in std::mem::take(&mut self.demands).into_iter().enumerate() {
            if self.new_objects[index].ty.is_none() {
                self.new_objects[index].ty = self.infer_type(index, &demands);
            }
            if let Some(ty) = self.new_objects[index].ty {
                self.check_open(index, ty);
            }
        }
    }

    fn infer_type(&mut self, index: usize, demands: &[(TypeId, Span)]) -> Option<TypeId> {
        let narrowest =
            demands.iter().find(|(ty, _)| demands.iter().all(|(other, _)| self.fits(*ty, *other)));
        if let Some((ty, _)) = narrowest {
            return Some(*ty);
        }
        let name = self.new_objects[index].name.clone();
        let help = format!("give it a type, as in `{name} - TYPE`");
        if demands.is_empty() {
            let message = format!("nothing tells the type of `{name}`, so it is left out");
            self.faults.warn(Diagnostic::warning("untyped_object", name.span, message, help));
            return None;
        }
        let below = self.types_below(&demands.iter().map(|(ty, _)| *ty).collect::<Vec<_>>());
        let widest = below.iter().find(|ty| below.iter().all(|other| self.fits(*other, **ty)));
        if widest.is_none() {
            self.conflicting_uses(&name.text, demands, &help);
        }
        widest.copied()
    }

    fn conflicting_uses(&mut self, name: &str, demands: &[(TypeId, Span)], help: &str) {
        let mut pairs = (0..demands.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let unrelated = pairs.find(|&(earlier, later)| {
            !self.fits(demands[earlier].0, demands[later].0)
                && !self.fits(demands[later].0, demands[earlier].0)
        });
        let (earlier, later) = unrelated.unwrap_or_default();
        let (first, second) = (self.type_name(demands[earlier].0), self.type_name(demands[later].0));
        let message = format!("`{name}` is used both as `{first}` and as `{second}`");
        let error = Diagnostic::error(
            demands[later].1,
            message,
            format!("check the order of the arguments, or {help}"),
        );
        self.faults.push(error.also(demands[earlier].1, format!("used as `{first}` here")));
    }

    fn check_open(&mut self, index: usize, ty: TypeId) {
        self.above(ty);
        let above = self.ancestors[ty.index()].iter().flatten();
        let Some(closed) = above.copied().find(|ty| self.domain.types[ty.index()].closed) else { return };
        let name = &self.new_objects[index].name;
        let known = self.domain.objects.iter().map(|object| spelling(&self.domain, &object.name));
        let help = suggestion(&name.text, known)
            .unwrap_or_else(|| "add it to the type's list in the `domain!`, or leave the type open".into());
        let message =
            format!("`{name}` is not among the objects of the closed type `{}`", self.type_name(closed));
        self.faults.error(name.span, message, help);
    }
}
