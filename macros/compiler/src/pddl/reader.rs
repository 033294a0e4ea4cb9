//! What is known while a file is read, and the bits of grammar that every part uses.

use super::faults::Faults;
use super::forms::{Form, Items};
use super::names::Names;
use super::ratio::Ratio;
use super::types::ROOT;
use crate::Limits;
use crate::ground::Map;
use crate::model::{
    Domain, FactId, Name, Object, ObjectId, Origin, Range, Span, Type, TypeId, Variable, VariableId,
};
use std::borrow::Cow;
use std::collections::BTreeMap;

pub struct Reader<'a> {
    pub faults: Faults<'a>,
    pub limits: Limits,
    /// Owned while the domain itself is read.
    pub domain: Cow<'a, Domain>,
    pub types: Names<'a>,
    pub predicates: Names<'a>,
    /// The facts that hold numbers. One may have the name of a predicate.
    pub functions: Names<'a>,
    pub objects: Names<'a>,
    /// The objects that this file declares.
    pub new_objects: Vec<Object>,
    /// The objects that a domain names and this problem declares.
    pub lent: BTreeMap<ObjectId, Object>,
    /// For each new object, the types that its uses call for. Only untyped objects have any.
    pub demands: Vec<Vec<(TypeId, Span)>>,
    /// For each type, the sorted types at or above it, filled on demand.
    pub ancestors: Vec<Option<Vec<TypeId>>>,
    /// Whether two types can share an object, filled on demand.
    pub overlaps: Map<(TypeId, TypeId), bool>,
    /// Each `either` type with its sorted members.
    pub unions: Vec<(TypeId, Vec<TypeId>)>,
    /// The places of facts where the domain can put an object of another type.
    pub widened: Vec<(FactId, usize)>,
    /// For each entry of `:init`, the number that it gives. It is zero for one that gives none.
    pub numbers: Vec<Ratio>,
    /// The first subtask that this file leaves unordered.
    pub unordered: Span,
    /// The variables of the action or goal being read.
    pub variables: Vec<Variable>,
    /// Those that can be named here, the innermost last.
    pub scope: Vec<(&'a str, VariableId)>,
}

/// Names and the type written after them, as in `a b - room`.
pub struct Group<'a> {
    pub names: Vec<Form<'a>>,
    pub ty: Option<Form<'a>>,
}

impl<'a> Reader<'a> {
    pub fn for_new_domain(faults: Faults<'a>, limits: &Limits) -> Self {
        let root = Type::open(Name::new("object", Span::default()), Vec::new());
        let domain = Domain { types: vec![root], origin: Origin::Pddl, ..Domain::default() };
        let mut reader = Self::new(Cow::Owned(domain), faults, limits);
        reader.types.insert("object", ROOT.index());
        reader
    }

    pub fn for_domain(domain: &'a Domain, faults: Faults<'a>, limits: &Limits) -> Self {
        let (functions, predicates): (Vec<_>, Vec<_>) = (domain.facts.iter().enumerate())
            .map(|(index, fact)| (index, &fact.name))
            .partition(|(index, _)| matches!(domain.facts[*index].range, Range::Integer { .. }));
        Self {
            types: Names::of(domain, domain.types.iter().map(|ty| &ty.name)),
            predicates: Names::numbered(domain, predicates.into_iter()),
            functions: Names::numbered(domain, functions.into_iter()),
            objects: Names::of(domain, domain.objects.iter().map(|object| &object.name)),
            ..Self::new(Cow::Borrowed(domain), faults, limits)
        }
    }

    fn new(domain: Cow<'a, Domain>, faults: Faults<'a>, limits: &Limits) -> Self {
        Self {
            faults,
            limits: *limits,
            domain,
            types: Names::default(),
            predicates: Names::default(),
            functions: Names::default(),
            objects: Names::default(),
            new_objects: Vec::new(),
            lent: BTreeMap::new(),
            demands: Vec::new(),
            ancestors: Vec::new(),
            overlaps: Map::default(),
            unions: Vec::new(),
            widened: Vec::new(),
            numbers: Vec::new(),
            unordered: Span::default(),
            variables: Vec::new(),
            scope: Vec::new(),
        }
    }

    /// Whether the domain came from `domain!`.
    pub fn is_rust(&self) -> bool {
        self.domain.origin == Origin::Rust
    }

    /// Whether the file being read is a problem, which cannot add to the domain.
    pub fn in_problem(&self) -> bool {
        matches!(self.domain, Cow::Borrowed(_))
    }

    /// The fact of this name where a predicate belongs. A function is found too, so that the error can say what it is.
    pub fn as_predicate(&self, word: &str) -> Option<usize> {
        self.predicates.get(word).or_else(|| self.functions.get(word))
    }

    /// The fact of this name where a function belongs.
    pub fn as_function(&self, word: &str) -> Option<usize> {
        self.functions.get(word).or_else(|| self.predicates.get(word))
    }

    /// The `N` forms after a keyword, whose right use is shown by `shape`.
    pub fn operands<const N: usize>(&mut self, form: Form<'a>, shape: &str) -> Option<[Form<'a>; N]> {
        let (head, rest) = form.split()?;
        rest.clone().exactly().or_else(|| {
            let message = super::faults::wrong_count(head.text(), N, rest.count());
            self.faults.fail(
                form.span(),
                message,
                format!("write `{shape}`; `(and ..)` joins several formulas"),
            )
        })
    }

    /// Checks the name in a declaration.
    pub fn new_name(&mut self, form: Form<'a>, what: &str) -> Option<&'a str> {
        let stray = |byte| matches!(byte, b',' | b'"' | b'[' | b']' | b'{' | b'}' | b'#' | b'\\' | b'|');
        let text = form.text();
        if form.is_list() || text.starts_with(['?', ':', '-']) || text.bytes().any(stray) {
            return self.faults.expected(what, form, "a name is made of letters, digits, `-` and `_`");
        }
        Some(text)
    }

    /// Splits a list such as `a b - room c` at its types.
    pub fn groups(&mut self, mut items: Items<'a>) -> Vec<Group<'a>> {
        let mut groups = Vec::new();
        let mut names = Vec::new();
        while let Some(item) = items.next() {
            if item.text() != "-" {
                names.push(item);
            } else if let Some(ty) = items.next() {
                groups.push(Group { names: std::mem::take(&mut names), ty: Some(ty) });
            } else {
                self.faults.error(item.span(), "no type follows this `-`", "name a type, or remove the dash");
            }
        }
        if !names.is_empty() {
            groups.push(Group { names, ty: None });
        }
        groups
    }

    /// As [`groups`](Self::groups), for a list of `?variables` that joins those in scope.
    pub fn variable_groups(&mut self, items: Items<'a>) -> Option<Vec<Group<'a>>> {
        let groups = self.groups(items);
        let mut count = self.scope.len();
        for name in groups.iter().flat_map(|group| &group.names) {
            if !name.starts_with(b'?') || name.text() == "?" {
                let help =
                    "start a variable with `?`, and put spaces around the dash before a type: `?x - room`";
                return self.faults.expected("a variable", *name, help);
            }
            count += 1;
            if count > self.limits.nesting {
                let message = format!("more than {} variables at once", self.limits.nesting);
                return self.faults.fail(name.span(), message, "use fewer, or raise the nesting limit");
            }
        }
        Some(groups)
    }

    /// Adds a variable that the text cannot name yet.
    pub fn new_variable(&mut self, name: Form<'a>, ty: TypeId) -> VariableId {
        self.variables
            .push(Variable { name: Name::new(name.text().trim_start_matches('?'), name.span()), ty });
        VariableId::new(self.variables.len() - 1)
    }
}
