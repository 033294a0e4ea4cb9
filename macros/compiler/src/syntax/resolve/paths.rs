//! Names and calls in formulas. A parameter hides an object, which hides a fact, which hides a built-in name.

use super::Resolver;
use super::formulas::{Typed, Wanted, constant};
use super::names::Callable;
use super::numbers::Computed;
use crate::model::{
    Arithmetic, Atom, Call, Condition, FactId, HookId, Name, Number, ObjectId, Range, Returns, Span, Term,
    TypeId, Value,
};
use crate::syntax::Reference;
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
        // A number may stand wherever a fact of the same name could.
        let is_meant = |variable: &Typed| {
            may_be_object || path.arguments.is_none() && matches!(variable, Typed::Number(_))
        };
        if let Some((declared, variable)) = self.variable(name).filter(|(_, variable)| is_meant(variable)) {
            self.refer(name, Reference::Variable(declared));
            return Some(variable);
        }
        if self.names.ambiguous.contains(&name.text) {
            return None;
        }
        let object = self.names.objects.get(&name.text).filter(|_| may_be_object && name.text != "None");
        if path.arguments.is_none()
            && object.is_none()
            && let Some(value) = self.named_constant(name)
        {
            return Some(Typed::Number(Number::Integer(value)));
        }
        match (object, callable) {
            (Some(id), _) => self.named_object(name, id),
            (_, Some(Callable::Fact(id))) => {
                self.refer(name, Reference::Fact(id));
                self.fact_value(id, arguments, span)
            }
            (_, Some(Callable::Hook(id))) => {
                self.refer(name, Reference::Hook(id));
                self.hook_value(id, arguments, span)
            }
            _ => self.built_in(path, span, wanted),
        }
    }

    /// Where the variable of this name was declared, and its value.
    fn variable(&self, name: &Name) -> Option<(Span, Typed)> {
        let id = *self.scope.iter().rfind(|id| self.variables[id.index()].name.text == name.text)?;
        let (term, ty) = (Term::Variable(id), self.variables[id.index()].ty);
        let value = match self.domain.types[ty.index()].numeric {
            true => Typed::Number(Number::Of(term)),
            false => Typed::Object { term, ty, optional: false },
        };
        Some((self.variables[id.index()].name.span, value))
    }

    fn named_object(&mut self, name: &Name, id: ObjectId) -> Option<Typed> {
        self.refer(name, Reference::Object(id));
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
            return self.named_object(name, object);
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
            ("any" | "all" | "sum" | "count", Some(_)) => self.fail(
                span,
                format!("`{name}` takes a closure"),
                format!(
                    "write `{name}(|x: Type| {})`",
                    if name.text == "sum" { "number" } else { "condition" }
                ),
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
            Some(Callable::Fact(id)) => {
                self.refer(name, Reference::Fact(id));
                return Some(id);
            }
            None if self.names.constants.get(&name.text).is_some() => {
                "it is a constant; declare a `var` with a range instead"
            }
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

    /// An atom whose arguments need no working out.
    pub(super) fn atom(&mut self, fact: FactId, arguments: &[Expression], span: Span) -> Option<Atom> {
        let (arguments, computed) = self.arguments(Callable::Fact(fact), arguments, span)?;
        if !computed.is_empty() {
            let help = "add a parameter with that range, and require in `pre:` that it equals the number";
            return self.fail(
                span,
                "here a number argument must be a constant, or a parameter within its range",
                help,
            );
        }
        Some(Atom { fact, arguments, span })
    }

    fn fact_value(&mut self, fact: FactId, arguments: &[Expression], span: Span) -> Option<Typed> {
        let range = self.domain.facts[fact.index()].range;
        if let Range::Object { ty, optional } = range {
            return Some(Typed::Object { term: Term::Fact(self.atom(fact, arguments, span)?), ty, optional });
        }
        let (arguments, computed) = self.arguments(Callable::Fact(fact), arguments, span)?;
        let atom = Atom { fact, arguments, span };
        Some(match range.unset(|_| None) {
            Value::Integer(unset) => Typed::Number(computed.number(Number::Fact(atom), unset.into())),
            _ => Typed::Condition(computed.condition(Condition::Fact(atom))),
        })
    }

    fn hook_value(&mut self, id: HookId, arguments: &[Expression], span: Span) -> Option<Typed> {
        let (arguments, computed) = self.arguments(Callable::Hook(id), arguments, span)?;
        let call = Call { hook: id, arguments, span };
        let hook = &self.domain.hooks[id.index()];
        match hook.returns {
            Returns::Bool(_) => Some(Typed::Condition(computed.condition(Condition::Hook(call)))),
            Returns::Utility(_) if !self.in_utility => self.fail(
                span,
                format!("`{}` returns a `Utility`, which can stand only in `utility:`", hook.name),
                "declare the hook `-> Cost` for a whole number, or `-> bool` for a condition",
            ),
            _ => Some(Typed::Number(computed.number(self.bounded(call), 0))),
        }
    }

    fn arguments(
        &mut self,
        callable: Callable,
        arguments: &[Expression],
        span: Span,
    ) -> Option<(Vec<Term>, Computed)> {
        let (name, types) = self.signature(callable);
        self.arguments_of(&name.clone(), types, arguments, span)
    }

    /// The arguments of a call to what is declared as `name(types)`.
    pub(super) fn arguments_of(
        &mut self,
        name: &Name,
        types: Vec<TypeId>,
        arguments: &[Expression],
        span: Span,
    ) -> Option<(Vec<Term>, Computed)> {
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
        let mut computed = Computed::default();
        let term = |(argument, ty)| match self.numbers.range(ty) {
            Some(range) => self.number_argument(argument, range, &mut computed),
            None => self.term(argument, ty, false),
        };
        let terms: Vec<_> = arguments.iter().zip(types).map(term).collect();
        Some((terms.into_iter().collect::<Option<_>>()?, computed))
    }
}
