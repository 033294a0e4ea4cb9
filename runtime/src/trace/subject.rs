//! The agent that is being recorded, alone or in a crowd.

use super::tape::Pen;
use crate::agent::{RawAgent, Scorer};
use crate::crowd::{Contested, RawCrowd, Rival};
use crate::engine::{Engine, Game};
use crate::level::RawInstance;
use crate::typed::show::show_value;
use crate::typed::state::facts_under;
use crate::{Agent, AgentId, Aim, AnsweredBy, Crowd, Domain, Hindrance, Level, Setback, State, Value};
use alloc::{string::String, vec::Vec};
use bitplan_tables::{Items, OperatorId};

/// How many claims are named for one reason.
const MOST_RIVALS: usize = 8;

pub(super) struct Subject<'a, D: Domain> {
    pub agent: &'a Agent<D>,
    pub state: &'a State<D>,
    pub membership: Option<Membership<'a, D>>,
    /// A fact has changed since the last frame.
    pub has_new_facts: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Membership<'a, D: Domain> {
    pub crowd: &'a Crowd<D>,
    pub id: AgentId,
    /// The name of each member, by its index.
    pub names: &'a [String],
}

/// Stands in for the game, and notes that it was asked.
#[derive(Default)]
pub(super) struct Unanswered {
    pub was_asked: bool,
}

impl Game for Unanswered {
    fn condition(&mut self, _: u32, _: Items<'_>) -> bool {
        self.was_asked = true;
        true
    }

    fn cost(&mut self, _: u32, _: Items<'_>) -> u32 {
        self.was_asked = true;
        1
    }

    fn utility(&mut self, _: u32, _: Items<'_>) -> f32 {
        self.was_asked = true;
        0.0
    }
}

impl<'a, D: Domain> Subject<'a, D> {
    pub fn level(&self) -> &'a Level<D> {
        self.state.level()
    }

    pub fn raw(&self) -> &'a RawAgent {
        &self.agent.raw
    }

    /// Whether its steps and records are numbered by this level. An agent follows to a new one only in its next tick.
    pub fn is_in_level(&self) -> bool {
        self.raw().level() == Some(&self.level().storage)
    }

    /// Its crowd, and its slot there.
    pub fn crowd(&self) -> Option<(&'a RawCrowd, usize)> {
        self.membership.as_ref().map(|member| (&member.crowd.raw, member.id.index()))
    }

    /// Answers a question from the facts alone, and is `None` if that takes a hook. A hook can be a die, so to ask it in
    /// every frame would change the play.
    pub fn by_facts<R>(&self, question: impl FnOnce(&mut Scorer<'_, '_>) -> R) -> Option<R> {
        let mut game = Unanswered::default();
        let engine = &mut Engine::new(self.level().tables(), &mut game, None);
        let answer =
            question(&mut Scorer::new(engine, &self.level().tables().goals(), &self.state.words, None));
        (!game.was_asked).then_some(answer)
    }

    pub fn setbacks(&self) -> Vec<(&'a Aim<D>, Setback)> {
        match &self.membership {
            Some(member) => member.crowd.agent(member.id).setbacks().collect(),
            None => self.agent.setbacks().collect(),
        }
    }

    pub fn why_no_plan<H: ?Sized>(&self, goal: &Aim<D>, hooks: &mut H) -> Option<Hindrance<D>>
    where
        D: AnsweredBy<H>,
    {
        match &self.membership {
            Some(member) => member.crowd.why_no_plan(member.id, goal, hooks),
            None => self.agent.why_no_plan(self.state, goal, hooks),
        }
    }

    pub fn operators(&self, action: &RawInstance) -> impl Iterator<Item = OperatorId> + use<D> {
        action.rows(&self.level().tables().operators().rows).map(OperatorId)
    }

    /// Writes claims as pairs of the start of a sentence and a holder's name. The game's name is empty.
    pub fn name_rivals(&self, pen: &mut Pen<'_>, rivals: &[Rival]) -> Vec<[u32; 2]> {
        let Some(member) = &self.membership else { return Vec::new() };
        let mut pairs = Vec::new();
        for rival in rivals {
            let holder = rival.holder.map_or("", |id| &member.names[id.index()]);
            let pair = [self.name_thing(pen, rival.thing), pen.text(holder)];
            if !pairs.contains(&pair) {
                pairs.push(pair);
            }
            if pairs.len() == MOST_RIVALS {
                break;
            }
        }
        pairs
    }

    fn name_thing(&self, pen: &mut Pen<'_>, thing: Contested) -> u32 {
        let tables = self.level().tables();
        match thing {
            Contested::Object(object) => {
                let object = Value::Object(Some(self.state.generations.current(object).into()));
                pen.text(format_args!("{} is held by", show_value(tables, object)))
            }
            Contested::Number(field) => {
                let field = tables.expressions().field(field);
                let mask = core::iter::repeat_n(0, field.word()).chain([field.mask()]);
                match facts_under::<D>(tables, &self.state.words, mask).next() {
                    Some((fact, _)) => {
                        pen.text(format_args!("a change to {} is claimed by", self.level().display(fact)))
                    }
                    None => pen.text("a change to a number is claimed by"),
                }
            }
        }
    }
}
