//! Names and calls in formulas. A parameter hides an object, which hides a fact, which hides a built-in name.

use super::Resolver;
use super::formulas::{Typed, Wanted, constant};
use super::names::Callable;
use crate::model::{
    Arithmetic, Atom, Call, Condition, FactId, HookId, Name, Number, ObjectId, Range, Returns, Span, Term,
};
use crate::syntax::tree::{Expression, Path};

impl Resolver<'_> {
    pub(super) fn path(&mut self, path: &Path, span: Span, wanted: Wanted) -> Option<Typed> {
        let name = &path.name;
        if let Some(ty) = path.qualifier.as_ref().filter(|qualifier| qualifier.text != "Option") {
            return self.qualified_object(ty, path, span);
        }
        let arguments = path.arguments.as_deref().unwrap_or_default();
        let is_built_in = |callable: &Callable| {
            matches!(name.text.as_str(), "min" | "max")
                && arguments.len() > self.signature(*callable).1.len().max(1)
        };
        let callable = self.names.callables.get(&name.text).filter(|callable| !is_built_in(callable));
        let may_be_object = path.arguments.is_none() && (wanted == Wanted::MaybeObject || callable.is_none());
        if may_be_object && let Some(variable) = self.variable(name) {
            return Some(variable);
        }
        if self.names.ambiguous.contains(&name.text) {
            return None;
        }
        let object = self.names.objects.get(&name.text).filter(|_| may_be_object && name.text != "None");
        match (object, callable) {
            (Some(id), _) => self.named_object(id),
            (_, Some(Callable::Fact(id))) => self.fact_value(id, arguments, span),
            (_, Some(Callable::Hook(id))) => self.hook_value(id, arguments, span),
            _ => self.built_in(path, span, wanted),
        }
    }

    fn variable(&self, name: &Name) -> Option<Typed> {
        let id = *self.scope.iter().rfind(|id| self.variables[id.index()].name.text == name.text)?;
        Some(Typed::Object { term: Term::Variable(id), ty: self.variables[id.index()].ty, optional: false })
    }

    fn named_object(&self, id: ObjectId) -> Option<Typed> {
        Some(Typed::Object { term: Term::Object(id), ty: self.object(id).ty?, optional: false })
    }

    fn qualified_object(&mut self, ty: &Name, path: &Path, span: Span) -> Option<Typed> {
        let (id, name) = (self.ty(ty), &path.name);
        if self.names.types.get(&ty.text).is_none() || self.names.ambiguous.contains(&name.text) {
            return None;
        }
        let object = self.names.objects.get(&name.text).or_else(|| self.unknown(name, true))?;
        let actual = self.object(object).ty?;
        if self.fits(actual, id) && path.arguments.is_none() {
            return self.named_object(object);
        }
        let help = format!("write `{}::{name}`", self.type_name(actual));
        self.fail(span, format!("this is not an object of type `{ty}`"), help)
    }

    fn built_in(&mut self, path: &Path, span: Span, wanted: Wanted) -> Option<Typed> {
        let name = &path.name;
        match (name.text.as_str(), path.arguments.as_deref()) {
            ("true" | "false", None) => Some(Typed::Condition(constant(name.text == "true"))),
            ("None", None) => Some(Typed::None),
            ("Some", Some([inner])) => match self.typed(inner, Wanted::MaybeObject)? {
                object @ Typed::Object { optional: false, .. } => Some(object),
                found => self.mismatch(inner.span, "one definite object", &found, "remove the `Some(..)`"),
            },
            ("min", Some(operands @ [_, _, ..])) => self.arithmetic(Arithmetic::Min, operands),
            ("max", Some(operands @ [_, _, ..])) => self.arithmetic(Arithmetic::Max, operands),
            ("min" | "max", Some(_)) => self.fail(
                span,
                format!("`{name}` takes two or more numbers"),
                format!("write `{name}(a, b)`"),
            ),
            ("any" | "all", Some(_)) => self.fail(
                span,
                format!("`{name}` takes a closure"),
                format!("write `{name}(|x: Type| condition)`"),
            ),
            ("_", None) => {
                self.fail(span, "`_` cannot stand for an object", "write `any(|x: Type| ..)` and use `x`")
            }
            (_, None) => self.unknown(name, wanted == Wanted::MaybeObject),
            (_, Some(arguments)) => {
                self.unknown::<()>(name, false);
                self.check_alone(arguments)
            }
        }
    }

    /// Reports the errors in expressions whose place is itself in error.
    pub(super) fn check_alone<T>(&mut self, expressions: &[Expression]) -> Option<T> {
        expressions.iter().for_each(|expression| _ = self.typed(expression, Wanted::MaybeObject));
        None
    }

    /// The fact that an effect or a `sensed` line names.
    pub(super) fn fact_named(&mut self, name: &Name) -> Option<FactId> {
        let help = match self.names.callables.get(&name.text) {
            _ if self.names.ambiguous.contains(&name.text) => return None,
            Some(Callable::Fact(id)) => return Some(id),
            Some(Callable::Hook(_)) => {
                "only the game answers a hook; to set it, declare it with `var` or `sensed`"
            }
            None if self.variable(name).is_some() || self.names.objects.get(&name.text).is_some() => {
                "it stands for an object; set a fact about it, as in `location = to`"
            }
            None => return self.unknown(name, false),
        };
        self.fail(name.span, format!("`{name}` is not a fact, so it cannot be set"), help)
    }

    pub(super) fn atom(&mut self, fact: FactId, arguments: &[Expression], span: Span) -> Option<Atom> {
        Some(Atom { fact, arguments: self.arguments(Callable::Fact(fact), arguments, span)?, span })
    }

    fn fact_value(&mut self, id: FactId, arguments: &[Expression], span: Span) -> Option<Typed> {
        let atom = self.atom(id, arguments, span)?;
        Some(match self.domain.facts[id.index()].range {
            Range::Bool => Typed::Condition(Condition::Fact(atom)),
            Range::Integer { .. } => Typed::Number(Number::Fact(atom)),
            Range::Object { ty, optional } => Typed::Object { term: Term::Fact(atom), ty, optional },
        })
    }

    fn hook_value(&mut self, id: HookId, arguments: &[Expression], span: Span) -> Option<Typed> {
        let call = Call { hook: id, arguments: self.arguments(Callable::Hook(id), arguments, span)?, span };
        let hook = &self.domain.hooks[id.index()];
        match hook.returns {
            Returns::Bool(_) => Some(Typed::Condition(Condition::Hook(call))),
            Returns::Utility(_) if !self.in_utility => self.fail(
                span,
                format!("`{}` returns a `Utility`, which can stand only in `utility:`", hook.name),
                "declare the hook `-> Cost` for a whole number, or `-> bool` for a condition",
            ),
            _ => Some(Typed::Number(Number::Hook(call))),
        }
    }

    fn arguments(&mut self, callable: Callable, arguments: &[Expression], span: Span) -> Option<Vec<Term>> {
        let (name, types) = self.signature(callable);
        if types.len() != arguments.len() {
            let count = |count: usize| format!("{count} argument{}", if count == 1 { "" } else { "s" });
            let message = format!("`{name}` takes {}, but has {} here", count(types.len()), arguments.len());
            let names: Vec<&str> = types.iter().map(|ty| self.type_name(*ty).text.as_str()).collect();
            let help = match names.as_slice() {
                [] => format!("write just `{name}`"),
                _ => format!("it is declared as `{name}({})`", names.join(", ")),
            };
            self.fail::<()>(span, message, help);
            return self.check_alone(arguments);
        }
        let terms: Vec<_> =
            arguments.iter().zip(types).map(|(argument, ty)| self.term(argument, ty, false)).collect();
        terms.into_iter().collect()
    }
}
