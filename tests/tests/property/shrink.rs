//! Makes a failing model small enough to read.

use bitplan_compiler::model::*;

type Model = (Domain, Level);

/// Removes parts, one at a time, for as long as the model still `fails`.
pub fn shrink(mut model: Model, fails: impl Fn(&Model) -> bool) -> Model {
    let mut place = 0;
    let mut shrunk = false;
    loop {
        let mut smaller = model.clone();
        if !Cut(place).model(&mut smaller) {
            return if shrunk { shrink(model, fails) } else { model };
        }
        if fails(&smaller) { (model, shrunk) = (smaller, true) } else { place += 1 }
    }
}

/// Passes over this many removable parts, and removes the next. Each method returns whether it did.
struct Cut(usize);

impl Cut {
    fn list<T>(&mut self, list: &mut Vec<T>) -> bool {
        let Some(later) = self.0.checked_sub(list.len()) else {
            list.remove(self.0);
            return true;
        };
        self.0 = later;
        false
    }

    fn reset<T: PartialEq>(&mut self, part: &mut T, plain: T) -> bool {
        let due = *part != plain && self.list(&mut vec![()]);
        if due {
            *part = plain;
        }
        due
    }

    fn model(&mut self, (domain, level): &mut Model) -> bool {
        // Steps name verbs by index.
        domain.tasks.is_empty() && self.list(&mut domain.verbs)
            || domain.tasks.iter_mut().any(|task| {
                self.list(&mut task.methods)
                    || task
                        .methods
                        .iter_mut()
                        .any(|method| self.list(&mut method.steps) || self.condition(&mut method.pre))
            })
            || self.list(&mut domain.goals)
            || self.list(&mut domain.init)
            || self.list(&mut level.init)
            || domain.facts.iter_mut().any(|fact| self.list(&mut fact.sensed))
            || domain
                .goals
                .iter_mut()
                .any(|goal| self.condition(&mut goal.want) || self.reset(&mut goal.utility, None))
            || domain.verbs.iter_mut().any(|verb| {
                self.condition(&mut verb.pre)
                    || self.effects(&mut verb.effects)
                    || self.reset(&mut verb.cost, Number::Integer(1))
                    || self.reset(&mut verb.utility, None)
            })
    }

    fn condition(&mut self, condition: &mut Condition) -> bool {
        match condition {
            Condition::And(parts) | Condition::Or(parts) => {
                self.list(parts) || parts.iter_mut().any(|part| self.condition(part))
            }
            Condition::Not(inner) | Condition::Exists(_, inner) | Condition::Forall(_, inner) => {
                self.condition(inner)
            }
            _ => false,
        }
    }

    fn effects(&mut self, effects: &mut Vec<Effect>) -> bool {
        self.list(effects)
            || effects.iter_mut().any(|effect| match effect {
                Effect::If(condition, body) => self.condition(condition) || self.effects(body),
                Effect::For(_, body) => self.effects(body),
                _ => false,
            })
    }
}

/// The model's debug text, one declaration a line, without its empty spans and docs.
pub fn describe((domain, level): &Model) -> String {
    let mut lines =
        vec![format!("{:?}", domain.types), format!("{:?}", level.all_objects(domain).collect::<Vec<_>>())];
    lines.extend(domain.facts.iter().map(|fact| format!("{fact:?}")));
    lines.extend(domain.hooks.iter().map(|hook| format!("{hook:?}")));
    lines.extend(domain.verbs.iter().map(|verb| format!("{verb:?}")));
    lines.extend(domain.tasks.iter().map(|task| format!("{task:?}")));
    lines.extend(domain.goals.iter().map(|goal| format!("{goal:?}")));
    lines.extend(domain.init.iter().chain(&level.init).map(|entry| format!("{entry:?}")));
    let span = format!("{:?}", Span::default());
    lines
        .join("\n")
        .replace(&format!(", span: {span}"), "")
        .replace(&format!(", {span}"), "")
        .replace(", docs: \"\"", "")
}
