//! Records how each goal stands.
//!
//! The log has the verdicts of the agent's last thought, and in a crowd the next may wait for many frames. So each verdict
//! is checked against the facts that the page shows beside it.

use super::format::Channel;
use super::setbacks::Setbacks;
use super::subject::Subject;
use super::tape::Pen;
use crate::agent::{NoHooks, Remark, Scorer, Stance, Watch};
use crate::engine::{Engine, Reads, Target};
use crate::level::Storage;
use crate::typed::raw::schema;
use crate::{Activity, Aim, Domain, Utility, Verdict, Weight};
use alloc::string::{String, ToString};
use alloc::{format, vec, vec::Vec};
use bitplan_tables::GoalKind;

#[derive(Default)]
pub(super) struct Verdicts {
    /// The log's count of changes when they were last written.
    weighings: u64,
    /// One rests on what other agents do, which changes no fact.
    rests_on_others: bool,
    was_commanded: bool,
    /// The facts that they were checked against, and the level that numbers those.
    watch: Watch,
    level: Option<Storage>,
}

impl Verdicts {
    pub fn record<D: Domain>(
        &mut self,
        pen: &mut Pen<'_>,
        subject: &Subject<'_, D>,
        setbacks: &Setbacks,
        has_news: bool,
    ) {
        let Some(log) = subject.agent.log() else { return };
        let is_commanded = subject.raw().is_commanded();
        let has_changed = self.weighings != log.weighings || self.was_commanded != is_commanded;
        let level = &subject.level().storage;
        let has_new_facts =
            self.level.as_ref() != Some(level) || self.watch.has_changed(&subject.state.words);
        if !(has_news || has_changed || has_new_facts || self.rests_on_others) {
            return;
        }
        self.weighings = log.weighings;
        self.rests_on_others = false;
        self.was_commanded = is_commanded;
        self.level = Some(level.clone());
        self.watch.set(&bits_read(subject, &log.weights), &subject.state.words);
        if is_commanded {
            return pen.show(Channel::Weights, ["a tree", "chooses its goal, so it weighs none"]);
        }
        let mut texts = Vec::new();
        for weight in &log.weights {
            texts.push(pen.text(weight.goal.display(subject.level())));
            texts.push(pen.text(self.check(subject, setbacks, weight)));
        }
        if log.omitted > 0 {
            texts.extend([pen.text(format_args!("and {} more", log.omitted)), pen.text("")]);
        }
        pen.set(Channel::Weights, &texts);
    }

    /// The verdict if it still holds, and otherwise what is so now.
    fn check<D: Domain>(
        &mut self,
        subject: &Subject<'_, D>,
        setbacks: &Setbacks,
        weight: &Weight<D>,
    ) -> String {
        let Weight { goal, verdict } = weight;
        if is_gone(subject, goal) {
            return "its object is gone".into();
        }
        let row = goal.raw.row(&subject.level().tables().goals(), &schema::<D>());
        if *verdict == Verdict::Taken {
            self.rests_on_others = true;
            let holder = subject.crowd().zip(row).map(|((crowd, _), row)| crowd.job_holders()[row as usize]);
            return if holder == Some(None) {
                "no other agent has it by now".into()
            } else {
                verdict.to_string()
            };
        }
        match remark(subject, goal, row).filter(|remark| !agrees(subject, *verdict, *remark, row)) {
            Some(Remark::Met) => return Verdict::Met.to_string(),
            Some(Remark::NotTriggered) => return Verdict::NotTriggered.to_string(),
            Some(Remark::Lapsed) => return Verdict::Lapsed.to_string(),
            Some(Remark::Kept) => return "its `keep:` holds by now; yet to be weighed".into(),
            Some(_) => return "counts by now; yet to be weighed".into(),
            None => {}
        }
        let (utility, text) = match *verdict {
            Verdict::Open(utility) | Verdict::Shelved(utility, _) => {
                (utility, self.with_setback(subject, setbacks, goal, utility))
            }
            Verdict::Kept(utility) | Verdict::RuledOut(utility) => (utility, verdict.to_string()),
            _ => return verdict.to_string(),
        };
        text + row.map_or("", |row| drift(subject, goal, row, utility))
    }

    /// The log keeps a goal's setback until the next search for it, though the agent may have dropped that long before.
    fn with_setback<D: Domain>(
        &mut self,
        subject: &Subject<'_, D>,
        setbacks: &Setbacks,
        goal: &Aim<D>,
        utility: Utility,
    ) -> String {
        if let Some(setback) = setbacks.standing(&goal.raw) {
            return Verdict::Shelved(utility, setback).to_string();
        }
        let agent = subject.agent;
        let is_passed_over = agent.activity() != Activity::Searching
            && agent.goal().is_none_or(|current| current != goal && utility > subject.raw().utility());
        if is_passed_over && D::HAS_CLAIMS {
            self.rests_on_others = true;
            if is_left_to_others(subject, goal) {
                return format!("{}, but what others have claimed will meet it", Verdict::Open(utility));
            }
        }
        Verdict::Open(utility).to_string()
    }
}

/// A mask of all that the verdicts on these goals can rest on.
fn bits_read<D: Domain>(subject: &Subject<'_, D>, weights: &[Weight<D>]) -> Vec<u64> {
    let mut mask = vec![0; subject.state.words.len()];
    let hooks = &mut NoHooks;
    let engine = &mut Engine::new(subject.level().tables(), hooks, None);
    for weight in weights {
        let target = target_of(subject, &weight.goal);
        Reads(engine, &mut mask).target(&target);
        if let Some(row) = target.row {
            let goals = engine.tables.goals();
            let mut scorer = Scorer::new(engine, &goals, &subject.state.words, Some(&mut mask));
            scorer.is_met(row);
            scorer.lasts(row);
            scorer.is_triggered(row);
            scorer.utility(row);
        }
    }
    mask
}

fn is_gone<D: Domain>(subject: &Subject<'_, D>, goal: &Aim<D>) -> bool {
    let is_removed = |object: u32| subject.crowd().is_some_and(|(crowd, _)| crowd.ledger.is_removed(object));
    !goal.raw.is_current(&subject.state.generations)
        || goal.raw.declared().is_some_and(|goal| goal.arguments.iter().any(|one| is_removed(one.object)))
}

fn target_of<D: Domain>(subject: &Subject<'_, D>, goal: &Aim<D>) -> Target {
    let mut target = Target::default();
    let tables = subject.level().tables();
    goal.raw.aim(tables, &tables.goals(), &schema::<D>(), &subject.state.generations, &mut target);
    target
}

/// How a goal stands by the facts, unless a hook has a say.
fn remark<D: Domain>(subject: &Subject<'_, D>, goal: &Aim<D>, row: Option<u32>) -> Option<Remark> {
    let Some(row) = row else {
        let target = target_of(subject, goal);
        let is_met = subject.by_facts(|scorer| scorer.engine.reached(&target, &subject.state.words))?;
        return is_met.then_some(Remark::Met);
    };
    // An agent is committed to its current goal, whatever `when:` says.
    let commitment = (subject.agent.goal() == Some(goal)).then_some(Some(0.0));
    subject.by_facts(|scorer| scorer.weigh(row, Some(0.0), commitment).0)
}

fn agrees<D: Domain>(subject: &Subject<'_, D>, verdict: Verdict, remark: Remark, row: Option<u32>) -> bool {
    // Only a search tells that a goal with `do:`, `most:` or `least:` is met.
    let goals = subject.level().tables().goals();
    let takes_search =
        || row.is_some_and(|row| goals.script(row).is_some() || goals.kind(row) == GoalKind::Most);
    match verdict {
        Verdict::Met => remark == Remark::Met || remark == Remark::None && takes_search(),
        Verdict::NotTriggered => remark == Remark::NotTriggered,
        Verdict::Lapsed => remark == Remark::Lapsed,
        Verdict::Kept(_) => remark == Remark::Kept,
        Verdict::RuledOut(_) => matches!(remark, Remark::None | Remark::Kept),
        Verdict::Open(_) | Verdict::Shelved(..) | Verdict::Taken => remark == Remark::None,
    }
}

/// Words for a utility that the facts no longer give.
fn drift<D: Domain>(subject: &Subject<'_, D>, goal: &Aim<D>, row: u32, weighed: Utility) -> &'static str {
    let is_given = subject.raw().listed().iter().any(|one| one.goal == goal.raw && one.utility.is_some());
    let is_committed =
        subject.agent.goal() == Some(goal) && subject.level().tables().goals().trigger(row).is_some();
    match subject.by_facts(|scorer| scorer.utility(row)).filter(|_| !is_given) {
        Some(now) if now < weighed && is_committed => " (it is committed)",
        Some(now) if now.to_bits() != weighed.to_bits() => " (by older facts)",
        _ => "",
    }
}

fn is_left_to_others<D: Domain>(subject: &Subject<'_, D>, goal: &Aim<D>) -> bool {
    let Some((crowd, slot)) = subject.crowd() else { return false };
    let target = target_of(subject, goal);
    target.script.is_none()
        && crowd.inspect(slot, &mut NoHooks, |context| {
            context.settle(Stance::MEEK);
            context.engine.reached(&target, &context.scratch.settled)
                && !context.engine.reached(&target, context.state)
        })
}
