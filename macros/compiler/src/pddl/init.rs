//! A problem's `:init`.

use super::forms::{Form, Items};
use super::number::{TOTAL_COST, is_literal};
use super::ratio::Ratio;
use super::reader::Reader;
use crate::ground::Map;
use crate::model::{Assignment, FactId, Range, Value};
use crate::report::Diagnostic;

impl<'a> Reader<'a> {
    pub fn init(&mut self, entries: impl Iterator<Item = Form<'a>>) -> Vec<Assignment> {
        let mut init = Vec::new();
        for entry in entries {
            self.init_entry(entry, &mut init);
        }
        // Entries that only say "true" cannot disagree.
        if init.iter().any(|entry| !matches!(entry.value, Value::Bool(true))) {
            self.check_agreement(&init);
        }
        init
    }

    fn init_entry(&mut self, form: Form<'a>, init: &mut Vec<Assignment>) -> Option<()> {
        let assignment = match self.operator(form) {
            Some("and") => {
                form.items().skip(1).for_each(|entry| _ = self.init_entry(entry, init));
                return Some(());
            }
            Some("=") => {
                let (assignment, number) = self.init_equation(form)?;
                self.numbers.push(number);
                assignment
            }
            Some("not") => {
                let [fact] = self.operands(form, "(not (predicate ..))")?;
                self.init_fact(fact, false)?
            }
            Some("at") if form.items().nth(1).is_some_and(|time| time.text().parse::<f64>().is_ok()) => {
                let help = "state what holds at the start, and let actions change it";
                return self.faults.fail(
                    form.span(),
                    "timed initial literals (`at`) are not supported",
                    help,
                );
            }
            Some(word @ ("or" | "oneof" | "unknown" | "forall" | "exists" | "imply" | "when")) => {
                let message = format!("`{word}` cannot stand in `:init`");
                return self.faults.fail(form.span(), message, "list each fact that is true at the start");
            }
            _ => {
                if let Some((ty, object)) = self.type_atom(form) {
                    let is_fact = self.is_plain_fact(form);
                    if !is_fact || self.head_fact(form)?.range == Range::Bool {
                        self.named_object(object, Some(ty))?;
                    }
                    if !is_fact {
                        return Some(());
                    }
                }
                self.init_fact(form, true)?
            }
        };
        init.push(assignment);
        self.numbers.resize(init.len(), Ratio::ZERO);
        Some(())
    }

    /// Reads `(predicate argument ..)`, where an object-valued fact has its value last.
    fn init_fact(&mut self, form: Form<'a>, holds: bool) -> Option<Assignment> {
        let (fact, arguments) = self.predicate(form)?;
        if matches!(self.domain.facts[fact.index()].range, Range::Bool) {
            return self.assignment(form, fact, arguments, Some(Value::Bool(holds)));
        }
        if !holds {
            let message = format!("`not` does not say what {} holds", form.quoted());
            return self.faults.fail(form.span(), message, "name its value instead, or `none`");
        }
        let (arguments, value) = self.split_value(form, fact, arguments)?;
        let value = self.value(fact, value).map(|(value, _)| value);
        self.assignment(form, fact, arguments, value)
    }

    /// Reads `(= (function argument ..) value)`. Also gives the value as an exact number.
    fn init_equation(&mut self, form: Form<'a>) -> Option<(Assignment, Ratio)> {
        let [target, value] = self.operands(form, "(= (function ..) VALUE)")?;
        let name = target.split().map_or(target, |(head, _)| head);
        if !name.is_list() && self.as_function(name.text()).is_none() {
            if name.text() == TOTAL_COST {
                self.literal(value);
                return None;
            }
            if !self.is_rust() && is_literal(value.text()) {
                self.faults.ignore_function(name, self.functions.spellings());
                return None;
            }
        }
        let (fact, arguments) = self.function(target)?;
        let value = self.value(fact, value);
        Some((self.assignment(form, fact, arguments, value.map(|(value, _)| value))?, value?.1))
    }

    fn assignment(
        &mut self,
        form: Form<'a>,
        fact: FactId,
        arguments: Items<'a>,
        value: Option<Value>,
    ) -> Option<Assignment> {
        self.check_settable(form, fact)?;
        let arguments = self.arguments(form, fact, arguments, Self::named_object)?;
        Some(Assignment { fact, arguments, value: value?, span: form.span() })
    }

    /// A fraction's value is only its whole part, until the function is scaled.
    fn value(&mut self, fact: FactId, form: Form<'a>) -> Option<(Value, Ratio)> {
        let name = |reader: &Self| {
            super::spelling(&reader.domain, &reader.domain.facts[fact.index()].name).into_owned()
        };
        match self.domain.facts[fact.index()].range {
            Range::Object { optional: true, .. } if self.is_none(form) => {
                Some((Value::Object(None), Ratio::ZERO))
            }
            Range::Object { ty, .. } => {
                self.named_object(form, Some(ty)).map(|id| (Value::Object(Some(id)), Ratio::ZERO))
            }
            Range::Integer { min, max } => {
                let number = self.literal(form)?;
                let whole = i32::try_from(number.numerator / number.denominator).ok();
                let Some(whole) = whole.filter(|whole| (min..=max).contains(whole)) else {
                    let message = format!("{} is out of range for `{}`", form.text(), name(self));
                    return self.faults.fail(
                        form.span(),
                        message,
                        format!("give a value from {min} to {max}"),
                    );
                };
                Some((Value::Integer(whole), number))
            }
            Range::Bool => {
                let message = format!("`{}` is true or false, and holds no value", name(self));
                self.faults.fail(form.span(), message, "list it without `=` to make it true")
            }
        }
    }

    fn check_agreement(&mut self, init: &[Assignment]) {
        let mut seen = Map::default();
        for (entry, number) in init.iter().zip(&self.numbers) {
            let (first, known) = *seen.entry((entry.fact, &entry.arguments)).or_insert((entry, number));
            if (first.value, known) != (entry.value, number) {
                let name = super::spelling(&self.domain, &self.domain.facts[entry.fact.index()].name);
                let message = format!("`:init` gives `{name}` two different values");
                let error = Diagnostic::error(entry.span, message, "remove one of the two entries");
                self.faults.push(error.also(first.span, "first set here"));
            }
        }
    }
}
