//! Preconditions and goals.

use super::faults::wrong_count;
use super::forms::{Form, Items};
use super::reader::Reader;
use super::types::ROOT;
use crate::model::{Atom, Comparison, Condition, FactId, Mentions, Range, Span, Term, TypeId, VariableId};
use crate::report::Diagnostic;

impl<'a> Reader<'a> {
    /// The word that `form` starts with, unless it is a declared predicate applied to plain arguments.
    pub fn operator(&self, form: Form<'a>) -> Option<&'a str> {
        let (head, mut rest) = form.split()?;
        (self.as_predicate(head.text()).is_none() || rest.any(Form::is_list)).then(|| head.text())
    }

    pub fn condition(&mut self, form: Form<'a>) -> Option<Condition> {
        if form.is_list() && form.items().is_empty() {
            return Some(Condition::And(Vec::new()));
        }
        match self.operator(form) {
            Some("and") => self.conditions(form).map(Condition::And),
            Some("or") => self.conditions(form).map(Condition::Or),
            Some("not") => {
                let [inner] = self.operands(form, "(not CONDITION)")?;
                self.condition(inner).map(Condition::negated)
            }
            Some("imply") => {
                let [premise, conclusion] = self.operands(form, "(imply IF THEN)")?;
                let (premise, conclusion) = (self.condition(premise), self.condition(conclusion));
                Some(Condition::Or(vec![premise?.negated(), conclusion?]))
            }
            Some(word @ ("exists" | "forall")) => self.quantified(form, word),
            Some("=") => self.equality(form),
            Some("<") => self.comparison(form, Comparison::Less),
            Some("<=") => self.comparison(form, Comparison::AtMost),
            Some(">=") => self.comparison(form, Comparison::AtLeast),
            Some(">") => self.comparison(form, Comparison::Greater),
            Some("sortof") if self.predicates.get("sortof").is_none() => self.sort_test(form),
            Some("preference") => self.faults.fail(
                form.span(),
                "preferences are not supported",
                "make it a plain condition, or remove it",
            ),
            Some(word @ ("when" | "increase" | "decrease" | "assign" | "scale-up" | "scale-down")) => {
                let message = format!("`{word}` is an effect, and cannot stand in a condition");
                self.faults.fail(
                    form.span(),
                    message,
                    "move it to the `:effect`; for if-then, write `(imply IF THEN)`",
                )
            }
            _ => self.fact_condition(form),
        }
    }

    fn conditions(&mut self, form: Form<'a>) -> Option<Vec<Condition>> {
        let parts: Vec<_> = form.items().skip(1).map(|part| self.condition(part)).collect();
        parts.into_iter().collect()
    }

    fn quantified(&mut self, form: Form<'a>, word: &str) -> Option<Condition> {
        let [variables, body] = self.operands(form, &format!("({word} (?x - type) CONDITION)"))?;
        let outer = self.scope.len();
        let bound = self.bind(variables);
        let body = bound.as_ref().and_then(|_| self.condition(body));
        self.scope.truncate(outer);
        let ((variables, mut guards), body) = (bound?, body?);
        let body = match (guards.is_empty(), word) {
            (true, _) => body,
            (false, "forall") => Condition::Or(vec![Condition::And(guards).negated(), body]),
            (false, _) => {
                guards.push(body);
                Condition::And(guards)
            }
        };
        Some(if word == "forall" { Condition::Forall } else { Condition::Exists }(variables, Box::new(body)))
    }

    /// Brings a list of variables into scope. A problem cannot add an `either` type to its domain, so there
    /// such a variable gets a wider type and a guard that narrows it.
    pub fn bind(&mut self, list: Form<'a>) -> Option<(Vec<VariableId>, Vec<Condition>)> {
        if !list.is_list() {
            return self.faults.expected("a list of variables", list, "write `(?x - type ..)`");
        }
        let outer = self.scope.len();
        let (mut variables, mut guards) = (Vec::new(), Vec::new());
        for group in self.variable_groups(list.items())? {
            let (ty, members) = if self.in_problem() {
                self.goal_variable_type(group.ty, list)?
            } else {
                (self.variable_type(group.ty), Vec::new())
            };
            for name in group.names {
                if let Some((_, first)) = self.scope[outer..].iter().find(|(word, _)| *word == name.text()) {
                    self.faults.duplicate("variable", name, self.variables[first.index()].name.span);
                }
                let variable = self.new_variable(name, ty);
                self.scope.push((name.text(), variable));
                variables.push(variable);
                if members.len() > 1 {
                    let tests = members.iter().map(|ty| self.has_type(Term::Variable(variable), *ty, name));
                    guards.push(Condition::Or(tests.collect()));
                }
            }
        }
        Some((variables, guards))
    }

    /// The narrowest type above all that `written` names, and those.
    fn goal_variable_type(
        &mut self,
        written: Option<Form<'a>>,
        list: Form<'a>,
    ) -> Option<(TypeId, Vec<TypeId>)> {
        let members = match written {
            Some(form) => self.named_types(form)?,
            None if self.is_rust() => Vec::new(),
            None => vec![ROOT],
        };
        let above = members.first().map(|ty| self.domain.ancestors(*ty)).unwrap_or_default();
        match above.into_iter().find(|wide| members.iter().all(|ty| self.fits(*ty, *wide))) {
            Some(ty) => Some((ty, members)),
            None => {
                let message = "a `domain!` has no type that holds all objects";
                self.faults.fail(list.span(), message, "give each variable one type, as in `(?x - room)`")
            }
        }
    }

    pub fn has_type(&mut self, term: Term, ty: TypeId, place: Form<'a>) -> Condition {
        let member = self.new_variable(place, ty);
        self.variables[member.index()].name.text = format!("some_{}", member.index());
        Condition::Exists(vec![member], Box::new(Condition::Same(term, Term::Variable(member), place.span())))
    }

    /// HDDL's `(sortof ?x - type)`.
    fn sort_test(&mut self, form: Form<'a>) -> Option<Condition> {
        let Some([_, argument, _, ty]) = form.items().exactly().filter(|[_, _, dash, _]| dash.text() == "-")
        else {
            return self.faults.expected("`(sortof ?x - type)`", form, "give one variable and its type");
        };
        let (term, types) = (self.term(argument, None)?, self.named_types(ty)?);
        Some(Condition::Or(types.into_iter().map(|ty| self.has_type(term.clone(), ty, argument)).collect()))
    }

    fn equality(&mut self, form: Form<'a>) -> Option<Condition> {
        let [left, right] = self.operands(form, "(= A B)")?;
        if self.is_number(left) || self.is_number(right) {
            return self.comparison(form, Comparison::Equal);
        }
        let (left, right) =
            (self.term(left, self.value_type(right)), self.term(right, self.value_type(left)));
        Some(Condition::Same(left?, right?, form.span()))
    }

    fn comparison(&mut self, form: Form<'a>, comparison: Comparison) -> Option<Condition> {
        let [left, right] = self.operands(form, "(>= A B)")?;
        let (left, right) = (self.number(left), self.number(right));
        let condition = Condition::Compare(comparison, left?, right?, form.span());
        self.note_wider_arguments(&Mentions::of(&condition).atoms);
        Some(condition)
    }

    fn fact_condition(&mut self, form: Form<'a>) -> Option<Condition> {
        if let Some((ty, argument)) = self.type_atom(form).filter(|_| !self.is_plain_fact(form)) {
            let term = self.term(argument, None)?;
            return Some(self.has_type(term, ty, argument));
        }
        let (fact, arguments) = self.predicate(form)?;
        let Range::Object { ty, .. } = self.domain.facts[fact.index()].range else {
            return self.atom(form, fact, arguments).map(Condition::Fact);
        };
        let (arguments, value) = self.split_value(form, fact, arguments)?;
        let (atom, value) = (self.atom(form, fact, arguments), self.term(value, Some(ty)));
        Some(Condition::Same(Term::Fact(atom?), value?, form.span()))
    }

    /// Reads `(gun rifle)` where a `domain!` has a type `Gun`.
    pub fn type_atom(&self, form: Form<'a>) -> Option<(TypeId, Form<'a>)> {
        let (head, mut rest) = form.split().filter(|_| self.is_rust())?;
        let argument = rest.next().filter(|_| rest.is_empty())?;
        Some((TypeId::new(self.types.get(head.text())?), argument))
    }

    /// Whether a form with one argument also reads as a fact.
    pub fn is_plain_fact(&self, form: Form<'a>) -> bool {
        self.head_fact(form).is_some_and(|fact| {
            matches!((fact.range, fact.parameters.len()), (Range::Bool, 1) | (Range::Object { .. }, 0))
        })
    }

    /// The fact in `(predicate argument ..)`, which is not a number.
    pub fn predicate(&mut self, form: Form<'a>) -> Option<(FactId, Items<'a>)> {
        let Some((head, arguments)) = form.split() else {
            return self.faults.expected(
                "a fact",
                form,
                "write `(predicate argument ..)`, or `(and ..)` for several",
            );
        };
        let Some(index) = self.as_predicate(head.text()) else {
            let rust = self.is_rust();
            if !rust && self.types.get(head.text()).is_some() {
                let message = format!("unknown predicate `{}`: it is a type", head.text());
                let help =
                    format!("declare the argument with `- {}`, or declare a predicate too", head.text());
                return self.faults.fail(head.span(), message, help);
            }
            let help = if rust { "declare it in the `domain!`" } else { "declare it under `:predicates`" };
            let known = self.predicates.spellings().chain(self.types.spellings().take(if rust {
                usize::MAX
            } else {
                0
            }));
            return self.faults.unknown("predicate", head, known, help);
        };
        if matches!(self.domain.facts[index].range, Range::Integer { .. }) {
            let message = format!("`{}` is a number, not true or false", head.text());
            return self.faults.fail(
                form.span(),
                message,
                format!("compare it or change it, as in `(= ({} ..) NUMBER)`", head.text()),
            );
        }
        Some((FactId::new(index), arguments))
    }

    /// Takes the value off the end of `(location hall)`.
    pub fn split_value(
        &mut self,
        form: Form<'a>,
        fact: FactId,
        arguments: Items<'a>,
    ) -> Option<(Items<'a>, Form<'a>)> {
        self.check_count(form.span(), fact, arguments.clone().count(), 1)?;
        arguments.split_last()
    }

    pub fn check_count(&mut self, span: Span, fact: FactId, given: usize, extra: usize) -> Option<()> {
        let fact = &self.domain.facts[fact.index()];
        if given == fact.parameters.len() + extra {
            return Some(());
        }
        let name = super::spelling(&self.domain, &fact.name);
        let mut shape: String =
            fact.parameters.iter().map(|ty| format!(" <{}>", self.type_name(*ty))).collect();
        shape += &" <value>".repeat(extra);
        let message = wrong_count(&name, fact.parameters.len() + extra, given);
        let error = Diagnostic::error(span, message, format!("write `({name}{shape})`"));
        self.faults.push(error.also(fact.name.span, "declared here"));
        None
    }

    pub fn atom(&mut self, form: Form<'a>, fact: FactId, arguments: Items<'a>) -> Option<Atom> {
        let arguments = self.arguments(form, fact, arguments, Self::term)?;
        Some(Atom { fact, arguments, span: form.span() })
    }

    /// Reads each of a fact's arguments with `read`.
    pub fn arguments<T>(
        &mut self,
        form: Form<'a>,
        fact: FactId,
        arguments: Items<'a>,
        read: fn(&mut Self, Form<'a>, Option<TypeId>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let count = arguments.clone().count();
        self.check_count(form.span(), fact, count, 0)?;
        let mut found = Vec::with_capacity(count);
        for (place, argument) in arguments.enumerate() {
            let wanted = self.domain.facts[fact.index()].parameters[place];
            if let Some(argument) = read(self, argument, Some(wanted)) {
                found.push(argument);
            }
        }
        (found.len() == count).then_some(found)
    }

    pub fn term(&mut self, form: Form<'a>, wanted: Option<TypeId>) -> Option<Term> {
        let (term, ty, declared) = if let Some(ty) = self.value_type(form) {
            let (fact, arguments) = self.predicate(form)?;
            (Term::Fact(self.atom(form, fact, arguments)?), ty, self.domain.facts[fact.index()].name.span)
        } else if form.starts_with(b'?') {
            let id = self.named_variable(form)?;
            let variable = &self.variables[id.index()];
            (Term::Variable(id), variable.ty, variable.name.span)
        } else if self.is_none(form) {
            return Some(Term::None);
        } else {
            return self.named_object(form, wanted).map(Term::Object);
        };
        match wanted {
            Some(wanted) if !self.overlap(ty, wanted) => self.wrong_type(form, ty, wanted, declared),
            _ => Some(term),
        }
    }

    fn named_variable(&mut self, form: Form<'a>) -> Option<VariableId> {
        let found = self.scope.iter().rfind(|(word, _)| *word == form.text()).map(|(_, id)| *id);
        found.or_else(|| {
            let help = super::faults::suggestion(form.text(), self.scope.iter().map(|(word, _)| word))
                .unwrap_or_else(|| {
                    "list it under `:parameters`, or bind it with `exists` or `forall`".into()
                });
            self.faults.fail(form.span(), format!("unknown variable `{}`", form.text()), help)
        })
    }

    /// Whether `form` stands for Rust's `None`.
    pub fn is_none(&self, form: Form<'a>) -> bool {
        self.is_rust() && form.text() == "none" && self.objects.get("none").is_none()
    }

    /// The type of object that `(fact ..)` holds, if it holds one.
    fn value_type(&self, form: Form<'a>) -> Option<TypeId> {
        match self.head_fact(form)?.range {
            Range::Object { ty, .. } => Some(ty),
            _ => None,
        }
    }

    pub fn head_fact(&self, form: Form<'a>) -> Option<&crate::model::Fact> {
        Some(&self.domain.facts[self.as_predicate(form.head()?)?])
    }
}
