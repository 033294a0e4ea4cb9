//! The type graph: `:types`, `either`, and which type fits which.

use super::forms::{Form, Items};
use super::names::spelling;
use super::reader::Reader;
use crate::model::{Name, Span, Type, TypeId};
use std::collections::BTreeSet;

/// `object`, in a domain read from PDDL.
pub const ROOT: TypeId = TypeId(0);

/// A type placed under another, and where.
type Edge = (TypeId, TypeId, Span);

impl<'a> Reader<'a> {
    pub fn declare_types(&mut self, bodies: impl Iterator<Item = Items<'a>>) {
        let mut edges = Vec::new();
        for group in bodies.flat_map(|body| self.groups(body)).collect::<Vec<_>>() {
            let children: Vec<_> = group
                .names
                .iter()
                .filter_map(|name| Some((self.declare_type(*name)?, name.span())))
                .collect();
            for name in group.ty.and_then(|ty| self.alternatives(ty)).unwrap_or_default() {
                let Some(parent) = self.declare_type(name).filter(|parent| *parent != ROOT) else { continue };
                edges.extend(children.iter().map(|(child, span)| (*child, parent, *span)));
            }
        }
        if let Some((_, _, span)) = edges.iter().find(|edge| edge.0 == ROOT) {
            let message = "`object` is above all types, so it cannot have a parent";
            self.faults.error(*span, message, "give this type another name");
        }
        edges.retain(|edge| edge.0 != ROOT);
        edges.sort_unstable();
        edges.dedup_by_key(|edge| (edge.0, edge.1));
        self.link_types(&edges);
    }

    fn declare_type(&mut self, form: Form<'a>) -> Option<TypeId> {
        let word = self.new_name(form, "a type's name")?;
        Some(self.types.get(word).map(TypeId::new).unwrap_or_else(|| {
            self.types.insert(word, self.domain.types.len());
            self.add_type(form.name(), vec![ROOT])
        }))
    }

    fn add_type(&mut self, name: Name, parents: Vec<TypeId>) -> TypeId {
        let types = &mut self.domain.to_mut().types;
        types.push(Type::open(name, parents));
        TypeId::new(types.len() - 1)
    }

    /// Gives each type its parents, by a walk that leaves out any edge that would close a cycle.
    fn link_types(&mut self, edges: &[Edge]) {
        let mut depths = vec![None; self.domain.types.len()];
        for ty in 1..depths.len() {
            if self.link_type(TypeId::new(ty), edges, &mut Vec::new(), &mut depths).is_none() {
                return;
            }
        }
    }

    /// Returns the length of the longest chain from `ty` upwards, or `None` past the limit.
    fn link_type(
        &mut self,
        ty: TypeId,
        edges: &[Edge],
        path: &mut Vec<TypeId>,
        depths: &mut [Option<usize>],
    ) -> Option<usize> {
        if let Some(depth) = depths[ty.index()] {
            return Some(depth);
        }
        path.push(ty);
        let (mut parents, mut depth) = (Vec::new(), 1);
        let own = edges[edges.partition_point(|edge| edge.0 < ty)..].iter().take_while(|edge| edge.0 == ty);
        for &(_, parent, span) in own {
            if let Some(start) = path.iter().position(|below| *below == parent) {
                self.type_cycle(&path[start..], span);
                continue;
            }
            if path.len() <= self.limits.nesting {
                depth = depth.max(1 + self.link_type(parent, edges, path, depths)?);
            }
            if depth.max(path.len()) > self.limits.nesting {
                let message = format!("types are nested past the limit of {}", self.limits.nesting);
                return self.faults.fail(span, message, "flatten the types, or raise the nesting limit");
            }
            parents.push(parent);
        }
        path.pop();
        if !parents.is_empty() {
            self.domain.to_mut().types[ty.index()].parents = parents;
        }
        depths[ty.index()] = Some(depth);
        Some(depth)
    }

    fn type_cycle(&mut self, cycle: &[TypeId], span: Span) {
        let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|ty| self.type_name(*ty)).collect();
        let message =
            format!("the type `{}` is its own parent, in the cycle `{}`", names[0], names.join(" - "));
        self.faults.error(
            span,
            message,
            "a dash applies to every name before it; list the parent on its own",
        );
    }

    /// The names in `(either a b)`, or the one name that stands alone.
    fn alternatives(&mut self, form: Form<'a>) -> Option<Vec<Form<'a>>> {
        match form.split() {
            Some((head, rest)) if head.text() == "either" && !rest.is_empty() => Some(rest.collect()),
            _ if !form.is_list() => Some(vec![form]),
            _ => self.faults.expected("a type", form, "write a type's name, or `(either a b)`"),
        }
    }

    /// The declared types that `form` names, sorted.
    pub fn named_types(&mut self, form: Form<'a>) -> Option<Vec<TypeId>> {
        let found: Vec<_> = self.alternatives(form)?.into_iter().map(|name| self.named_type(name)).collect();
        Some(found.into_iter().collect::<Option<BTreeSet<_>>>()?.into_iter().collect())
    }

    fn named_type(&mut self, name: Form<'a>) -> Option<TypeId> {
        if name.is_list() {
            return self.faults.expected("a type's name", name, "list all the types in one `(either ..)`");
        }
        let help = if self.is_rust() { "declare it in the `domain!`" } else { "declare it under `:types`" };
        let found = self.types.get(name.text()).map(TypeId::new);
        found.or_else(|| self.faults.unknown("type", name, self.types.spellings(), help))
    }

    /// The type of a domain's variable. After an error it is `object`, which causes no further errors.
    pub fn variable_type(&mut self, form: Option<Form<'a>>) -> TypeId {
        form.and_then(|form| Some((self.named_types(form)?, form.span())))
            .map_or(ROOT, |(members, span)| self.union(&members, span))
    }

    /// The type that holds the objects of all `members` and no others.
    fn union(&mut self, members: &[TypeId], span: Span) -> TypeId {
        let mut widest = members.to_vec();
        widest.retain(|ty| !members.iter().any(|other| other != ty && self.fits(*ty, *other)));
        if let [only] = widest[..] {
            return only;
        }
        if let Some((known, _)) = self.unions.iter().find(|(_, known)| *known == widest) {
            return *known;
        }
        let mut parents = self.above(widest[0]).to_vec();
        parents.retain(|parent| widest.iter().all(|member| self.fits(*member, *parent)));
        let names: Vec<_> = widest.iter().map(|ty| self.type_name(*ty)).collect();
        let union = self.add_type(Name::new(format!("either-{}", names.join("-or-")), span), parents);
        let mut children = widest.clone();
        for (other, members) in self.unions.clone() {
            if members.iter().all(|member| widest.iter().any(|wide| self.fits(*member, *wide))) {
                children.push(other);
            }
        }
        for child in children {
            self.domain.to_mut().types[child.index()].parents.push(union);
        }
        self.unions.push((union, widest));
        self.ancestors.clear();
        self.overlaps.clear();
        union
    }

    /// `ty` and the types above it, sorted.
    pub fn above(&mut self, ty: TypeId) -> &[TypeId] {
        if self.ancestors.len() <= ty.index() {
            self.ancestors.resize(self.domain.types.len(), None);
        }
        self.ancestors[ty.index()].get_or_insert_with(|| {
            let mut found = self.domain.ancestors(ty);
            found.sort_unstable();
            found
        })
    }

    /// Whether every `narrow` is a `wide`.
    pub fn fits(&mut self, narrow: TypeId, wide: TypeId) -> bool {
        narrow.0 == wide.0 || self.above(narrow).binary_search(&wide).is_ok()
    }

    /// Whether an object can have both types.
    pub fn overlap(&mut self, a: TypeId, b: TypeId) -> bool {
        if self.fits(a, b) || self.fits(b, a) {
            return true;
        }
        self.overlaps.get(&(a, b)).copied().unwrap_or_else(|| {
            let shared = !self.types_below(&[a, b]).is_empty();
            self.overlaps.insert((a, b), shared);
            shared
        })
    }

    /// The types that fit all of `wide`.
    pub fn types_below(&mut self, wide: &[TypeId]) -> Vec<TypeId> {
        let all = (0..self.domain.types.len()).map(TypeId::new);
        all.filter(|ty| wide.iter().all(|wide| self.fits(*ty, *wide))).collect()
    }

    pub fn type_name(&self, ty: TypeId) -> String {
        spelling(&self.domain, &self.domain.types[ty.index()].name).into_owned()
    }
}
