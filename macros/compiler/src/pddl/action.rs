//! Actions: parameters, effects and costs.

use super::faults::suggestion;
use super::forms::{Form, Items};
use super::number::TOTAL_COST;
use super::reader::Reader;
use super::types::ROOT;
use crate::ground::Map;
use crate::model::{Arithmetic, Atom, Condition, Effect, Mentions, Number, Origin, Term, Update, Verb};
use crate::report::Diagnostic;

const KEYS: [&str; 3] = [":parameters", ":precondition", ":effect"];

impl<'a> Reader<'a> {
    pub fn declare_actions(&mut self, actions: impl Iterator<Item = Form<'a>>) {
        let mut declared = Map::default();
        for action in actions {
            let mut items = action.items();
            items.next();
            let name = items.next().unwrap_or(action);
            let Some(word) = self.new_name(name, "the action's name") else { continue };
            if let Some(first) = declared.insert(word, name.span()) {
                let message =
                    format!("the action `{word}` is declared twice, so a plan does not say which it means");
                let warning =
                    Diagnostic::warning("duplicate_action", name.span(), message, "rename one of them");
                self.faults.warn(warning.also(first, "first declared here"));
            }
            if let Some(verb) = self.action(name, items) {
                self.domain.to_mut().verbs.push(verb);
            } else {
                self.faults.excuse("task or action", word);
            }
        }
    }

    fn action(&mut self, name: Form<'a>, items: Items<'a>) -> Option<Verb> {
        let [parameters, precondition, effect] = self.parts(items, KEYS, "an action")?;
        self.scope.clear();
        self.variables.clear();
        if let Some(parameters) = parameters {
            self.bind(parameters)?;
        }
        let arity = self.variables.len();
        let pre = precondition.map_or(Some(Condition::And(Vec::new())), |form| self.condition(form));
        let mut effects = Vec::new();
        if let Some(effect) = effect {
            self.effect(effect, &mut effects);
        }
        let cost = Number::Integer(1);
        let variables = std::mem::take(&mut self.variables);
        Some(Verb {
            claims: Vec::new(),
            name: name.name(),
            variables,
            arity,
            pre: pre?,
            invariant: None,
            effects,
            cost,
            utility: None,
            takes: None,
            crew: 0,
        })
    }

    /// The form after each key, in what `owner` names with its article.
    pub fn parts<const N: usize>(
        &mut self,
        items: Items<'a>,
        keys: [&str; N],
        owner: &str,
    ) -> Option<[Option<Form<'a>>; N]> {
        let mut parts = [None::<Form>; N];
        let mut previous = None;
        let mut items = items.peekable();
        while let Some(key) = items.next() {
            let Some(index) = keys.iter().position(|known| *known == key.text()) else {
                return self.stray_part(key, previous, &keys, owner);
            };
            if let Some(first) = parts[index] {
                self.faults.duplicate("part", key, first.span());
            }
            parts[index] = items.next_if(|value| !value.starts_with(b':'));
            if parts[index].is_none() {
                self.faults.error(
                    key.span(),
                    format!("nothing follows {}", key.quoted()),
                    "write `()` for none",
                );
            }
            previous = Some(keys[index]);
        }
        Some(parts)
    }

    fn stray_part<T>(
        &mut self,
        form: Form<'a>,
        previous: Option<&str>,
        keys: &[&str],
        owner: &str,
    ) -> Option<T> {
        let kind = owner.split_once(' ').map_or(owner, |(_, kind)| kind);
        if form.head().is_some_and(|head| head.starts_with(':')) {
            let message = format!("{} starts inside {owner}", form.quoted());
            return self.faults.fail(form.span(), message, format!("close the {kind} above with a `)`"));
        }
        if let Some(key) = previous.filter(|_| form.is_list()) {
            let message = format!("{} stands after the end of the `{key}`", form.quoted());
            let help = "move it into the list before it; a `)` may have closed an `(and` too soon";
            return self.faults.fail(form.span(), message, help);
        }
        if form.text() == ":vars" {
            return self.faults.fail(
                form.span(),
                "`:vars` is not supported",
                "list them under `:parameters`",
            );
        }
        let help = suggestion(form.text(), keys).unwrap_or_else(|| format!("{owner} has no other parts"));
        let listed = match keys {
            [most @ .., last] if !most.is_empty() => format!("`{}` or `{last}`", most.join("`, `")),
            _ => format!("`{}`", keys.concat()),
        };
        self.faults.expected(&listed, form, help)
    }

    fn effect(&mut self, form: Form<'a>, effects: &mut Vec<Effect>) -> Option<()> {
        if form.is_list() && form.items().is_empty() {
            return Some(());
        }
        match self.operator(form) {
            Some("and") => {
                for part in form.items().skip(1) {
                    self.effect(part, effects);
                }
            }
            Some("not") => {
                let [atom] = self.operands(form, "(not (predicate ..))")?;
                effects.push(self.change(atom, false)?);
            }
            Some("when") => {
                let [condition, body] = self.operands(form, "(when CONDITION EFFECT)")?;
                let (condition, body) = (self.condition(condition), self.inner_effects(body));
                effects.push(Effect::If(condition?, body));
            }
            Some("forall") => {
                let [variables, body] = self.operands(form, "(forall (?x - type) EFFECT)")?;
                let outer = self.scope.len();
                let (variables, _) = self.bind(variables)?;
                effects.push(Effect::For(variables, self.inner_effects(body)));
                self.scope.truncate(outer);
            }
            Some(word @ ("increase" | "decrease" | "assign" | "scale-up" | "scale-down")) => {
                effects.push(self.update(form, word)?)
            }
            _ => effects.push(self.change(form, true)?),
        }
        Some(())
    }

    fn inner_effects(&mut self, form: Form<'a>) -> Vec<Effect> {
        let mut effects = Vec::new();
        self.effect(form, &mut effects);
        effects
    }

    fn change(&mut self, form: Form<'a>, value: bool) -> Option<Effect> {
        match self.operator(form) {
            Some(word @ ("oneof" | "probabilistic")) => {
                let message = format!("nondeterministic effects (`{word}`) are not supported");
                return self.faults.fail(
                    form.span(),
                    message,
                    "plan for the likeliest outcome, and plan again if it fails",
                );
            }
            Some(word @ ("and" | "or" | "not" | "imply" | "exists" | "forall" | "when" | "=")) => {
                let help = "an effect is a fact, `(not FACT)`, `(and ..)`, `(when ..)` or `(forall ..)`";
                return self.faults.fail(
                    form.span(),
                    format!("`{word}` cannot stand here in an effect"),
                    help,
                );
            }
            _ => {}
        }
        let (fact, arguments) = self.predicate(form)?;
        self.check_settable(form, fact)?;
        let atom = self.atom(form, fact, arguments)?;
        Some(Effect::Set(self.target(atom), value))
    }

    /// Notes that an effect changes this atom.
    fn target(&mut self, atom: Atom) -> Atom {
        self.note_wider_arguments(&[&atom]);
        self.domain.to_mut().facts[atom.fact.index()].fixed = false;
        atom
    }

    /// A variable may have a wider type than the fact declares. Planners then set the fact anyway, and a function
    /// has no value for the other objects.
    pub fn note_wider_arguments(&mut self, atoms: &[&Atom]) {
        for atom in atoms {
            for (place, argument) in atom.arguments.iter().enumerate() {
                let declared = self.domain.facts[atom.fact.index()].parameters[place];
                if let Term::Variable(variable) = argument
                    && !self.fits(self.variables[variable.index()].ty, declared)
                {
                    self.widened.push((atom.fact, place));
                }
            }
        }
    }

    /// Lets any object stand in the places where the domain puts one of another type.
    pub fn widen_facts(&mut self) {
        for (fact, place) in std::mem::take(&mut self.widened) {
            self.domain.to_mut().facts[fact.index()].parameters[place] = ROOT;
        }
    }

    fn update(&mut self, form: Form<'a>, word: &str) -> Option<Effect> {
        let [target, amount] = self.operands(form, &format!("({word} (function ..) AMOUNT)"))?;
        let (atom, amount) = (self.fluent(target), self.number(amount));
        let (atom, amount) = (self.target(Atom { span: form.span(), ..atom? }), amount?);
        if self.domain.facts[atom.fact.index()].name.text == TOTAL_COST {
            self.domain.to_mut().origin = Origin::PddlWithCosts;
        } else {
            self.note_wider_arguments(&Mentions::of_number(&amount).atoms);
        }
        let old = Number::Fact(atom.clone());
        let (update, value) = match word {
            "increase" => (Update::Increase, amount),
            "decrease" => (Update::Decrease, amount),
            "assign" => (Update::Assign, amount),
            "scale-up" => (Update::Assign, Number::binary(Arithmetic::Multiply, old, amount)),
            _ => (Update::Assign, self.quotient(form, old, amount)?),
        };
        Some(Effect::Update(atom, update, value))
    }
}
