//! Types and their objects.

use super::Resolver;
use crate::model::{Name, Object, ObjectId, Span, Type, TypeId};
use crate::report::Diagnostic;
use crate::syntax::{Reference, tree};
use std::collections::BTreeSet;

impl Resolver<'_> {
    pub(super) fn types(&mut self, declarations: &[tree::Type]) {
        let ids: Vec<TypeId> =
            declarations.iter().map(|declaration| self.declare_type(declaration)).collect();
        for (declaration, &id) in declarations.iter().zip(&ids) {
            declaration.parents.iter().for_each(|parent| self.add_parent(id, parent));
        }
        self.limit_depth();
        self.listed_objects(declarations, &ids);
        for (_, &id) in declarations.iter().zip(&ids).filter(|(declaration, _)| declaration.is_open) {
            for wide in self.domain.ancestors(id) {
                self.domain.types[wide.index()].closed = false;
            }
        }
    }

    /// A type's own list comes before those of its subtypes, so that its first object is the one it lists first.
    fn listed_objects(&mut self, declarations: &[tree::Type], ids: &[TypeId]) {
        let mut lists = vec![Vec::new(); self.domain.types.len()];
        for (declaration, id) in declarations.iter().zip(ids) {
            lists[id.index()].extend(declaration.objects.iter().flatten());
        }
        for &id in ids {
            for ty in self.domain.ancestors(id).into_iter().rev() {
                for name in std::mem::take(&mut lists[ty.index()]) {
                    let object = self.declare_object(name, ty, 0);
                    self.domain.objects.extend(object);
                }
            }
        }
    }

    fn declare_type(&mut self, declaration: &tree::Type) -> TypeId {
        let name = &declaration.name;
        if !declaration.is_open && declaration.objects.as_ref().is_some_and(Vec::is_empty) {
            let help = format!("list some, or write `type {name};` so that levels supply them");
            self.fail::<()>(name.span, format!("the type `{name}` lists no objects"), help);
        }
        let id = TypeId::new(self.domain.types.len());
        if self.names.types.declare("type", name, id, self.report) {
            let closed = declaration.objects.as_ref().is_some_and(|objects| !objects.is_empty());
            self.domain.types.push(Type { closed, ..Type::open(name.clone(), Vec::new()) });
            self.extras.type_derives.push((id, declaration.derives.clone()));
        }
        self.names.types.get(&name.text).unwrap_or(id)
    }

    /// Types that are declared from the bottom up pass the limit only once all have their parents.
    fn limit_depth(&mut self) {
        for ty in (0..self.domain.types.len()).map(TypeId::new) {
            if self.ancestors_within_limit(ty).is_none() {
                return self.too_deep(self.type_name(ty).span);
            }
        }
    }

    fn ancestors_within_limit(&self, ty: TypeId) -> Option<BTreeSet<TypeId>> {
        let (mut all, mut layer) = (BTreeSet::from([ty]), vec![ty]);
        for _ in 0..self.nesting {
            layer = layer
                .iter()
                .flat_map(|ty| &self.domain.types[ty.index()].parents)
                .copied()
                .filter(|ty| all.insert(*ty))
                .collect();
            if layer.is_empty() {
                return Some(all);
            }
        }
        None
    }

    /// Cuts every type loose, and lets each agree with all others, so that nothing follows from this error.
    fn too_deep(&mut self, span: Span) {
        let message = format!("types are nested past the limit of {}", self.nesting);
        self.fail::<()>(span, message, "flatten the types, or write `#[limits(nesting = ..)]` above `mod`");
        for (index, ty) in self.domain.types.iter_mut().enumerate() {
            ty.parents.clear();
            self.names.unknown_types.insert(ty.name.text.clone(), TypeId::new(index));
        }
        self.names.types_are_cut = true;
    }

    fn add_parent(&mut self, child: TypeId, name: &Name) {
        let parent = self.ty(name);
        if self.names.types_are_cut {
            return;
        }
        let Some(above) = self.ancestors_within_limit(parent) else { return self.too_deep(name.span) };
        if above.contains(&child) {
            let message = format!("the type `{}` is a subtype of itself", self.type_name(child));
            let mut error =
                Diagnostic::error(name.span, message, format!("break the cycle: remove `: {name}`"));
            if parent != child {
                let note = format!("`{name}` is already a subtype of `{}`", self.type_name(child));
                error = error.also(self.type_name(parent).span, note);
            }
            self.report.push(error);
            // What was meant to be below what is unknown, so neither may cause a mismatch.
            self.names.unknown_types.insert(self.type_name(child).text.clone(), child);
        } else if !self.domain.types[child.index()].parents.contains(&parent) {
            self.domain.types[child.index()].parents.push(parent);
        }
    }

    /// Gives the object if it is new. Those from the index `first_own` on may be listed again, for a subtype.
    pub(super) fn declare_object(&mut self, name: &Name, ty: TypeId, first_own: usize) -> Option<Object> {
        let known = self.names.objects.get(&name.text);
        let other = known.and_then(|id| self.object(id).ty).filter(|other| *other != ty);
        if let Some((id, other)) = known.zip(other).filter(|(id, _)| id.index() >= first_own) {
            self.list_again(id, name, [other, ty]);
            return None;
        }
        let id = ObjectId::new(self.domain.objects.len() + self.level_objects.len());
        if !self.names.objects.declare("object", name, id, self.report) {
            self.names.ambiguous.insert(name.text.clone());
            return None;
        }
        Some(Object { name: name.clone(), ty: Some(ty) })
    }

    /// An object that both a type and its subtype list has the subtype.
    fn list_again(&mut self, id: ObjectId, name: &Name, [first, second]: [TypeId; 2]) {
        if self.domain.is_subtype(second, first) {
            let shared = &mut self.domain.objects;
            match id.index().checked_sub(shared.len()) {
                Some(index) => self.level_objects[index].ty = Some(second),
                None => shared[id.index()].ty = Some(second),
            }
        } else if !self.domain.is_subtype(first, second) {
            let (first, second) = (self.type_name(first), self.type_name(second));
            let help = format!(
                "all types share one set of names, so rename one; for one object of both types, list it in \
                 `type Both: {first} + {second}`"
            );
            let error = Diagnostic::error(name.span, format!("the object `{name}` is declared twice"), help);
            self.report
                .push(error.also(self.object(id).name.span, format!("`{name}` is first declared here")));
            self.names.ambiguous.insert(name.text.clone());
        }
    }

    /// The type with this name. An unknown one is reported and gets a stand-in.
    pub(super) fn ty(&mut self, name: &Name) -> TypeId {
        if let Some(id) = self.names.types.get(&name.text) {
            self.refer(name, Reference::Type(id));
            return id;
        }
        if !self.names.excused.contains(&name.text) {
            let help = match name.text.as_str() {
                "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" | "f32" | "f64"
                | "int" => {
                    "give a number its range, as in `var ammo: 0..=99;` or `verb take(n: 1..=5)`; only a hook takes `i32`"
                        .into()
                }
                _ if self.names.objects.get(&name.text).is_some() => {
                    format!("`{name}` is an object; name its type")
                }
                _ => (self.suggestion(name, self.names.types.names())).unwrap_or_else(|| {
                    format!("declare it in the domain: `type {name} = [..];` or `type {name};`")
                }),
            };
            self.fail::<()>(name.span, format!("unknown type `{name}`"), help);
        }
        self.stand_in(name)
    }

    /// A type that agrees with every other.
    pub(super) fn stand_in(&mut self, name: &Name) -> TypeId {
        *self.names.unknown_types.entry(name.text.clone()).or_insert_with(|| {
            self.domain.types.push(Type::open(name.clone(), Vec::new()));
            TypeId::new(self.domain.types.len() - 1)
        })
    }

    /// Whether every `narrow` is a `wide`, or an earlier error leaves that open.
    pub(super) fn fits(&self, narrow: TypeId, wide: TypeId) -> bool {
        self.domain.is_subtype(narrow, wide)
            || self.is_unknown(wide)
            || self.domain.ancestors(narrow).into_iter().any(|ty| self.is_unknown(ty))
    }

    pub(super) fn is_unknown(&self, ty: TypeId) -> bool {
        self.names.unknown_types.contains_key(&self.type_name(ty).text)
    }

    /// Whether one object can have both types.
    pub(super) fn overlap(&self, a: TypeId, b: TypeId) -> bool {
        let is_below_both = |ty| self.domain.is_subtype(ty, a) && self.domain.is_subtype(ty, b);
        self.fits(a, b) || self.fits(b, a) || (0..self.domain.types.len()).map(TypeId::new).any(is_below_both)
    }
}
