//! Records the goals that have no plan, why, and whose claims are in the way.

use super::format::Channel;
use super::subject::{Subject, Unanswered};
use super::tape::Pen;
use crate::agent::{RawAim, Record, Remark};
use crate::crowd::Rival;
use crate::level::RawInstance;
use crate::random::combine;
use crate::typed::raw::{raw, schema};
use crate::{Activity, Aim, AnsweredBy, Domain, Hindrance, Setback};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

/// How many goals without a plan are listed, and how many of those are explained.
const MOST_SETBACKS: usize = 12;
const MOST_EXPLAINED: usize = 3;
/// The least frames from one explanation of a goal to its next.
const REST_FRAMES: u64 = 30;

#[derive(Default)]
pub(super) struct Setbacks {
    notes: Vec<Note>,
}

struct Note {
    goal: RawAim,
    setback: Setback,
    /// The failure rests on facts that are still so.
    stands: bool,
    explanation: Option<Explanation>,
}

/// What `why_no_plan` said in one frame.
struct Explanation {
    frame: u64,
    /// `None` if there was a plan.
    lines: Option<String>,
    /// The action that claims were in the way of, if they were.
    claimed: Option<RawInstance>,
    /// A hash of the facts that bear on the goal, and the agent's count of searches.
    facts: u64,
    searches: u32,
    /// Those facts have changed, or those claims have ended.
    is_outdated: bool,
}

/// An explanation takes searches of its own, so a frame gets one. It goes to the goal that has had none for longest.
#[derive(Default)]
pub(super) struct Turns {
    is_used: bool,
    /// The earliest last explanation of those that were refused, in the last frame and in this one.
    earliest: Option<u64>,
    next_earliest: Option<u64>,
}

impl Turns {
    /// `last` is zero for a goal that has had no explanation.
    fn grants(&mut self, last: u64) -> bool {
        if !self.is_used && self.earliest.is_none_or(|earliest| last <= earliest) {
            self.is_used = true;
            return true;
        }
        self.next_earliest = Some(self.next_earliest.map_or(last, |earliest| earliest.min(last)));
        false
    }

    pub fn end_frame(&mut self) {
        *self = Self { earliest: self.next_earliest, ..Self::default() };
    }
}

impl Setbacks {
    /// A goal's setback, unless that may be over.
    pub fn standing(&self, goal: &RawAim) -> Option<Setback> {
        self.notes.iter().find(|note| note.goal == *goal && note.stands).map(|note| note.setback)
    }

    /// `setbacks` are all of the agent's. Says whether anything has changed.
    pub fn record<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        pen: &mut Pen<'_>,
        subject: &Subject<'_, D>,
        setbacks: &[(&Aim<D>, Setback)],
        turns: &mut Turns,
        hooks: &mut H,
    ) -> bool {
        let mut old = core::mem::take(&mut self.notes);
        let mut room = MOST_EXPLAINED;
        for &(goal, setback) in setbacks {
            let is_same = |note: &&mut Note| note.goal == goal.raw && note.setback == setback;
            let mut known = old.iter_mut().take(MOST_SETBACKS).find(is_same);
            let explanation = known.as_mut().and_then(|note| note.explanation.take());
            // Only a claim, a ban or a crew can change without a fact.
            let is_settled = !subject.has_new_facts && (setback == Setback::NotYet || !setback.is_blocked());
            let stands =
                known.is_some_and(|note| note.stands && is_settled) || stands(subject, goal, setback);
            let mut note = Note { goal: goal.raw.clone(), setback, stands, explanation };
            if room > 0 && self.notes.len() < MOST_SETBACKS && can_be_explained(setback) {
                room -= 1;
                note.explain(pen.frame(), subject, turns, hooks);
            } else {
                note.explanation = None;
            }
            self.notes.push(note);
        }
        self.write_holders(pen, subject);
        self.write(pen, subject)
    }

    fn write<D: Domain>(&self, pen: &mut Pen<'_>, subject: &Subject<'_, D>) -> bool {
        let (mut lines, mut ages) = (Vec::new(), Vec::new());
        for note in self.notes.iter().take(MOST_SETBACKS) {
            let goal = pen.text(Aim::<D>::from_ref(&note.goal).display(subject.level()));
            let headline = if note.stands {
                pen.text(note.setback)
            } else {
                pen.text(if note.setback == Setback::NotYet {
                    "it was too early, and has yet to look again"
                } else {
                    "it had no plan, and has yet to search again"
                })
            };
            lines.extend([goal, headline]);
            let Some(explanation) = &note.explanation else { continue };
            for line in explanation.lines.as_deref().unwrap_or("there is a plan that it may use").lines() {
                lines.extend([goal, pen.text(line)]);
            }
            let standing = if explanation.is_outdated { "outdated" } else { "current" };
            ages.extend([goal, pen.text(explanation.frame), pen.text(standing)]);
        }
        if self.notes.len() > MOST_SETBACKS {
            lines.extend([
                pen.text(format_args!("and {} more", self.notes.len() - MOST_SETBACKS)),
                pen.text(""),
            ]);
        }
        pen.set(Channel::Explained, &ages);
        pen.set(Channel::Setbacks, &lines)
    }

    fn write_holders<D: Domain>(&self, pen: &mut Pen<'_>, subject: &Subject<'_, D>) {
        let Some((crowd, slot)) = subject.crowd().filter(|_| D::HAS_CLAIMS) else { return };
        let mut texts = Vec::new();
        let mut add = |pen: &mut Pen<'_>, goal: u32, rivals: &[Rival]| {
            for [thing, holder] in subject.name_rivals(pen, rivals) {
                texts.extend([goal, thing, holder]);
            }
        };
        let next = subject.raw().executor().steps().first();
        if let Some(step) =
            next.filter(|_| subject.agent.activity() == Activity::Waiting && subject.is_in_level())
        {
            let no_goal = pen.text("");
            add(pen, no_goal, &crowd.rivals_for_places(slot, *step));
        }
        for note in &self.notes {
            if let Some(action) = note.explanation.as_ref().and_then(|one| one.claimed.as_ref()) {
                let goal = pen.text(Aim::<D>::from_ref(&note.goal).display(subject.level()));
                add(pen, goal, &rivals(subject, action));
            }
        }
        pen.set(Channel::Holders, &texts);
    }
}

impl Note {
    /// Checks its explanation, and makes a new one if that is due and the frame has room.
    fn explain<D: AnsweredBy<H>, H: ?Sized>(
        &mut self,
        frame: u64,
        subject: &Subject<'_, D>,
        turns: &mut Turns,
        hooks: &mut H,
    ) {
        let (goal, searches) = (Aim::<D>::from_ref(&self.goal), subject.agent.searches());
        let is_due = self.explanation.as_mut().is_none_or(|old| {
            old.is_outdated |= subject.has_new_facts && old.facts != hash_facts(subject, goal);
            old.is_outdated |= old.claimed.as_ref().is_some_and(|action| rivals(subject, action).is_empty());
            old.is_outdated |= !self.stands;
            // A search that fails again may have had other answers from hooks.
            (old.is_outdated || old.searches != searches) && frame >= old.frame + REST_FRAMES
        });
        if is_due && self.stands && turns.grants(self.explanation.as_ref().map_or(0, |old| old.frame + 1)) {
            let hindrance = subject.why_no_plan(goal, hooks);
            let claimed = match &hindrance {
                Some(Hindrance::Claimed(action)) => Some(raw(*action)),
                _ => None,
            };
            self.explanation = Some(Explanation {
                frame,
                lines: hindrance.map(|hindrance| hindrance.display(subject.level()).to_string()),
                claimed: claimed.filter(|action| !rivals(subject, action).is_empty()),
                facts: hash_facts(subject, goal),
                searches,
                is_outdated: false,
            });
        }
        if self.explanation.as_ref().is_some_and(|one| one.lines.is_none() && !one.is_outdated) {
            self.stands = false;
        }
    }
}

/// Of a search that was cut off or a plan that is early, `why_no_plan` could tell no more.
fn can_be_explained(setback: Setback) -> bool {
    matches!(
        setback,
        Setback::Impossible
            | Setback::Inconclusive
            | Setback::Claimed
            | Setback::Banned
            | Setback::Kept
            | Setback::NoCrew
    )
}

/// Whether what a failure rests on is still so. The agent finds that out only in its next thought.
fn stands<D: Domain>(subject: &Subject<'_, D>, goal: &Aim<D>, setback: Setback) -> bool {
    let row = goal.raw.row(&subject.level().tables().goals(), &schema::<D>());
    // A job that is beyond it has no record, and was checked just now.
    let Some(record) = subject.raw().record(&goal.raw, row) else { return true };
    if !subject.is_in_level() {
        return false;
    }
    if !setback.is_blocked() {
        let holds = subject.by_facts(|scorer| record.evidence.holds_in(scorer.engine, &subject.state.words));
        return holds != Some(false);
    }
    let binds = |row: &u32| subject.by_facts(|scorer| scorer.weigh(*row, Some(0.0), None).0 == Remark::Kept);
    if record.kept.iter().any(|row| binds(row) == Some(false)) {
        return false;
    }
    let Some((crowd, slot)) = subject.crowd() else { return true };
    // Outside a thought there is no ranking in which to find the kept goals.
    let record = Record { kept: Vec::new(), ..record.clone() };
    let mut game = Unanswered::default();
    crowd.inspect(slot, &mut game, |context| subject.raw().still_stands(context, &record, record.utility))
        || game.was_asked
}

fn hash_facts<D: Domain>(subject: &Subject<'_, D>, goal: &Aim<D>) -> u64 {
    let relevant =
        subject.level().tables().goals().relevant(goal.raw.declared().map(|goal| goal.declaration));
    relevant.zip(subject.state.words.iter()).fold(0, |hash, (mask, word)| combine(hash, mask & word))
}

fn rivals<D: Domain>(subject: &Subject<'_, D>, action: &RawInstance) -> Vec<Rival> {
    let Some((crowd, slot)) = subject.crowd() else { return Vec::new() };
    let mut rivals = Vec::new();
    for operator in subject.operators(action) {
        rivals.extend(crowd.rivals_for_places(slot, operator));
        rivals.extend(crowd.rivals_for_numbers(slot, operator));
    }
    rivals
}
