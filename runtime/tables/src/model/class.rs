//! What kind of search a domain calls for. It follows from the declarations alone, so it holds for levels made in play.

use super::{Condition, Domain, Effect, FactId, Formula, Level, Mentions, Number, Range, Verb};

/// The most flags and verbs of a domain of [flags](Class::Flags): a state is one word, and a set of verbs two.
pub const MOST_FLAGS: usize = 64;
/// See [`MOST_FLAGS`].
pub const MOST_FLAG_VERBS: usize = 128;

/// The kinds of domain. Each needs more code than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Classic GOAP: a few flags, and verbs that need and set some. Nothing has parameters.
    Flags,
    /// The same with hooks, which may close and price verbs, with derived facts that no verb or goal reads, or with any `while:` on a goal.
    HookedFlags,
    /// Any conditions and objects, but no numbers, and all actions have one cost.
    Uniform,
    /// Costs differ, so routes and orders matter.
    Costs,
    /// Numbers change.
    Numbers,
}

impl Domain {
    /// Whether a goal of the domain or of these levels has a `do:`. An HDDL problem's may name actions alone.
    pub fn has_scripts<'l>(&self, levels: impl Iterator<Item = &'l Level>) -> bool {
        !self.tasks.is_empty()
            || self.goals.iter().any(|goal| goal.script.is_some())
            || levels.flat_map(|level| &level.goal).any(|goal| goal.script.is_some())
    }

    /// Its kind. Of the levels that are known, only their own goals are read.
    pub fn class<'l>(&self, levels: impl Iterator<Item = &'l Level> + Clone) -> Class {
        let mut wants = self.goals.iter().map(|goal| &goal.want);
        let mut level_wants = levels.clone().flat_map(|level| &level.goal).map(|goal| &goal.want);
        if self.has_numbers() {
            Class::Numbers
        } else if self.has_only_flags()
            && !self.has_scripts(levels)
            && wants.all(|want| self.is_conjunction(want))
            && level_wants.all(|want| self.is_conjunction(want))
        {
            let is_plain = self.hooks.is_empty()
                && self
                    .goals
                    .iter()
                    .flat_map(|goal| &goal.invariant)
                    .all(|invariant| self.is_conjunction(invariant))
                && self.facts.iter().all(|fact| fact.derived.is_none());
            if is_plain { Class::Flags } else { Class::HookedFlags }
        } else if self.has_one_cost() && self.clock.is_none() {
            Class::Uniform
        } else {
            Class::Costs
        }
    }

    fn has_numbers(&self) -> bool {
        let counts = |condition: &Condition| self.has_comparison(condition);
        let has_counts = self.verbs.iter().any(|verb| counts(&verb.pre))
            || self.goals.iter().any(|goal| counts(&goal.want))
            || self.facts.iter().flat_map(|fact| &fact.derived).any(|derived| match &derived.body {
                Formula::Condition(condition) => counts(condition),
                Formula::Number(_) => false,
            });
        let clock = self.clock.map(FactId::index);
        let mut facts = self.facts.iter().enumerate().filter(|(index, _)| clock != Some(*index));
        has_counts || facts.any(|(_, fact)| !fact.fixed && matches!(fact.range, Range::Integer { .. }))
    }

    /// Whether it compares numbers that depend on the state, such as a count of flags.
    fn has_comparison(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Compare(_, a, b, _) => {
                [a, b]
                    .into_iter()
                    .any(|number| matches!(number, Number::Sum(..) | Number::If(..) | Number::Binary(..)))
                    && self.reads_state(&Mentions::of(condition))
            }
            Condition::Not(part) | Condition::Exists(_, part) | Condition::Forall(_, part) => {
                self.has_comparison(part)
            }
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().any(|part| self.has_comparison(part))
            }
            Condition::Fact(_) | Condition::Hook(_) | Condition::Same(..) => false,
        }
    }

    fn reads_state(&self, mentions: &Mentions<'_>) -> bool {
        mentions.atoms.iter().any(|atom| !self.facts[atom.fact.index()].fixed)
    }

    fn has_only_flags(&self) -> bool {
        let mut stored = self.facts.iter().filter(|fact| !fact.fixed && fact.derived.is_none());
        let is_plain = |verb: &Verb| {
            verb.variables.is_empty()
                && verb.utility.is_none()
                && self.is_conjunction(&verb.pre)
                && verb.effects.iter().all(|effect| matches!(effect, Effect::Set(..)))
                && !self.reads_state(&Mentions::of_number(&verb.cost))
        };
        stored.clone().count() <= MOST_FLAGS
            && stored.all(|fact| fact.parameters.is_empty() && fact.range == Range::Bool)
            && self.verbs.len() <= MOST_FLAG_VERBS
            && self.verbs.iter().all(is_plain)
    }

    /// Whether it is some flags or their opposites, and parts that are the same in every state.
    fn is_conjunction(&self, condition: &Condition) -> bool {
        let is_flag =
            |part: &Condition| matches!(part, Condition::Fact(atom) if self.derivation(atom.fact).is_none());
        match condition {
            Condition::And(parts) => parts.iter().all(|part| self.is_conjunction(part)),
            Condition::Not(part) if is_flag(part) => true,
            _ => is_flag(condition) || !self.reads_state(&Mentions::of(condition)),
        }
    }

    fn has_one_cost(&self) -> bool {
        self.verbs.iter().all(|verb| {
            matches!(verb.cost, Number::Integer(_))
                && verb.cost == self.verbs[0].cost
                && verb.utility.is_none()
                && !Mentions::of(&verb.pre).hooks
        })
    }
}
