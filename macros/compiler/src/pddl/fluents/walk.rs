//! Visits the numeric parts of a PDDL domain.

use crate::model::{
    Arithmetic, Atom, Condition, Domain, Effect, Formula, Goal, Mentions, Number, Update, VariableId,
};

/// Calls `visit` on each comparison, with whether it stands under an even number of negations.
pub fn comparisons(condition: &mut Condition, positive: bool, visit: &mut dyn FnMut(&mut Condition, bool)) {
    match condition {
        Condition::Compare(..) => visit(condition, positive),
        Condition::Not(part) => comparisons(part, !positive, visit),
        Condition::Exists(_, body) | Condition::Forall(_, body) => comparisons(body, positive, visit),
        Condition::And(parts) | Condition::Or(parts) => {
            parts.iter_mut().for_each(|part| comparisons(part, positive, visit));
        }
        Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) => {}
    }
}

/// Calls `visit` on each effect at any depth, the inner ones first, and keeps those for which it is true.
pub fn retain_effects(effects: &mut Vec<Effect>, visit: &mut dyn FnMut(&mut Effect) -> bool) {
    effects.retain_mut(|effect| {
        if let Effect::If(_, body) | Effect::For(_, body) = effect {
            retain_effects(body, visit);
            if body.is_empty() {
                return false;
            }
        }
        visit(effect)
    });
}

/// As [`comparisons`], for every condition of a domain and of these goals.
pub fn all_comparisons<'g>(
    domain: &mut Domain,
    goals: impl Iterator<Item = &'g mut Goal>,
    visit: &mut dyn FnMut(&mut Condition, bool),
) {
    let mut within = |condition: &mut Condition| comparisons(condition, true, visit);
    for goal in goals {
        within(&mut goal.want);
        goal.script.iter_mut().for_each(|script| within(&mut script.pre));
    }
    domain.tasks.iter_mut().flat_map(|task| &mut task.methods).for_each(|method| within(&mut method.pre));
    for derivation in domain.facts.iter_mut().flat_map(|fact| &mut fact.derived) {
        if let Formula::Condition(body) = &mut derivation.body {
            within(body);
        }
    }
    for verb in &mut domain.verbs {
        within(&mut verb.pre);
        retain_effects(&mut verb.effects, &mut |effect| {
            if let Effect::If(condition, _) = effect {
                within(condition);
            }
            true
        });
    }
}

/// A change to a number, with the `forall` and `when` around it.
#[derive(Clone)]
pub struct Write<'e> {
    pub variables: Vec<VariableId>,
    pub conditions: Vec<&'e Condition>,
    pub target: &'e Atom,
    pub update: Update,
    pub value: &'e Number,
}

impl Write<'_> {
    /// What it adds to its target.
    pub fn change(&self) -> Number {
        let base = match self.update {
            Update::Increase => return self.value.clone(),
            Update::Decrease => (Number::Integer(0), self.value.clone()),
            Update::Assign => (self.value.clone(), Number::Fact(self.target.clone())),
        };
        Number::binary(Arithmetic::Subtract, base.0, base.1)
    }

    /// What its target comes to, if nothing else changes it.
    pub fn result(&self) -> Number {
        match self.update {
            Update::Assign => self.value.clone(),
            _ => Number::binary(Arithmetic::Add, Number::Fact(self.target.clone()), self.change()),
        }
    }

    /// That `need` holds each time that it fires.
    pub fn whenever(&self, need: Condition) -> Condition {
        if self.variables.is_empty() && self.conditions.is_empty() {
            return need;
        }
        let trigger = Condition::And(self.conditions.iter().copied().cloned().collect());
        Condition::Forall(self.variables.clone(), Box::new(Condition::Or(vec![trigger.negated(), need])))
    }
}

pub fn writes(effects: &[Effect]) -> Vec<Write<'_>> {
    let mut found = Vec::new();
    for effect in effects {
        match effect {
            Effect::Update(target, update, value) => found.push(Write {
                variables: Vec::new(),
                conditions: Vec::new(),
                target,
                update: *update,
                value,
            }),
            Effect::If(condition, body) => found.extend(writes(body).into_iter().map(|mut write| {
                write.conditions.push(condition);
                write
            })),
            Effect::For(variables, body) => found.extend(writes(body).into_iter().map(|mut write| {
                write.variables.extend(variables);
                write
            })),
            Effect::Set(..) | Effect::Assign(..) => {}
        }
    }
    found
}

pub fn all_writes(domain: &Domain) -> Vec<Write<'_>> {
    domain.verbs.iter().flat_map(|verb| writes(&verb.effects)).collect()
}

/// Adds the conditions of every `when`.
pub fn triggers<'e>(effects: &'e [Effect], mentions: &mut Mentions<'e>) {
    for effect in effects {
        if let Effect::If(condition, _) = effect {
            mentions.condition(condition);
        }
        if let Effect::If(_, body) | Effect::For(_, body) = effect {
            triggers(body, mentions);
        }
    }
}

/// What the conditions of a domain and of these goals read.
pub fn tests<'d>(domain: &'d Domain, goals: impl Iterator<Item = &'d Goal>) -> Mentions<'d> {
    let mut mentions = definitions(domain);
    for goal in goals {
        mentions.condition(&goal.want);
        goal.script.iter().for_each(|script| script.mention(&mut mentions));
    }
    domain.methods().for_each(|method| method.mention(&mut mentions));
    for verb in &domain.verbs {
        mentions.condition(&verb.pre);
        triggers(&verb.effects, &mut mentions);
    }
    mentions
}

/// The same, and what the amounts of effects read.
pub fn reads<'d>(domain: &'d Domain, goals: impl Iterator<Item = &'d Goal>) -> Mentions<'d> {
    let mut mentions = tests(domain, goals);
    all_writes(domain).iter().for_each(|write| mentions.number(write.value));
    mentions
}

/// For each fact, whether it is mentioned.
pub fn marks(domain: &Domain, mentions: &Mentions) -> Vec<bool> {
    let mut marks = vec![false; domain.facts.len()];
    mentions.atoms.iter().for_each(|atom| marks[atom.fact.index()] = true);
    marks
}

/// What the derived facts read.
pub fn definitions(domain: &Domain) -> Mentions<'_> {
    let mut mentions = Mentions::default();
    domain
        .facts
        .iter()
        .flat_map(|fact| &fact.derived)
        .for_each(|derivation| mentions.formula(&derivation.body));
    mentions
}

/// Every atom of a domain.
pub fn atoms(domain: &Domain) -> Vec<&Atom> {
    let mut atoms = reads(domain, [].iter()).atoms;
    let mut effects: Vec<_> = domain.verbs.iter().flat_map(|verb| &verb.effects).collect();
    while let Some(effect) = effects.pop() {
        match effect {
            Effect::Set(atom, _) | Effect::Assign(atom, _) | Effect::Update(atom, ..) => atoms.push(atom),
            Effect::If(_, body) | Effect::For(_, body) => effects.extend(body),
        }
    }
    atoms
}
