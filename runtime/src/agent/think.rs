//! Chooses the goal to pursue.

use super::agenda::Candidate;
use super::claims::Ledger;
use super::referee::Overheard;
use super::replay::Replay;
use super::seek::Sought;
use super::{Activity, Agent, Aim, Claims};
use crate::engine::{Engine, Game, Reads, Target};
use crate::typed::hooks::TypedGame;
use crate::{AnsweredBy, Domain, Objective, PartialOrder, Planner, State};
use alloc::vec::Vec;
use bitplan_tables::{OperatorId, Tables};
use core::{cell::Cell, time::Duration};

/// The scratch memory for thinking. The planner holds it, so that agents stay small.
#[derive(Default)]
pub(crate) struct Desk {
    pub(super) ranking: Vec<Candidate>,
    /// The goal in hand.
    pub(super) target: Target,
    /// The bits that the choice of a goal has read.
    pub(super) mask: Vec<u64>,
    pub(super) spare_mask: Vec<u64>,
    /// The state that the running action will leave.
    pub(super) projected: Vec<u64>,
    /// The plan that a search has just found.
    pub(super) found: Vec<OperatorId>,
    pub(super) replay: Replay,
    pub(super) order: PartialOrder,
}

/// All that an agent is lent for one thought.
pub(super) struct Scene<'a> {
    pub tables: Tables<'a>,
    pub state: &'a [u64],
    pub game: &'a mut dyn Game,
    /// The decision rests on a hook, or is otherwise to be made again at the next tick.
    pub is_volatile: &'a Cell<bool>,
    pub planner: &'a mut Planner,
    pub ledger: &'a Ledger,
}

impl Scene<'_> {
    pub fn open(&mut self) -> (Engine<'_>, &mut Desk) {
        (Engine::new(self.tables, self.game, None), &mut self.planner.desk)
    }
}

/// What has become of the goals that were passed over.
#[derive(Default)]
struct Passed {
    /// One waits for a search, so no other may start one.
    is_waiting: bool,
    has_setback: bool,
}

impl<D: Domain> Agent<D> {
    /// Picks a goal, checks the plan against `state`, and searches if it must. `frame_time` is the time since
    /// the last call.
    ///
    /// It changes nothing that other agents see, so agents can think on several threads, with a planner for each.
    /// Call [`commit`](Self::commit) next.
    #[inline]
    pub fn think<H: ?Sized>(
        &mut self,
        state: &State<D>,
        planner: &mut Planner,
        hooks: &mut H,
        claims: &Claims<D>,
        frame_time: Duration,
    ) where
        D: AnsweredBy<H>,
    {
        if self.level.as_ref() != Some(&state.level) {
            self.relocate(&state.level);
        }
        if let Some(memory) = &mut self.memory {
            self.flags.is_settled &= !memory.advance(frame_time, &state.words, &claims.ledger, &self.badge);
        }
        if !self.flags.is_settled || self.watch.has_changed(&state.words) {
            let is_volatile = &Cell::new(false);
            let game = &mut Overheard { game: TypedGame::<D, H>::new(hooks), asked: is_volatile };
            let (tables, ledger) = (state.level.tables(), &claims.ledger);
            self.deliberate(&mut Scene { tables, state: &state.words, game, is_volatile, planner, ledger });
        }
        self.flags.is_checked = true;
    }

    fn deliberate(&mut self, scene: &mut Scene<'_>) {
        if self.is_committed() {
            self.abandon_search();
            return;
        }
        let (state, passed) = (scene.state, &mut Passed::default());
        let (mut engine, desk) = scene.open();
        desk.mask.clear();
        desk.mask.resize(state.len(), 0);
        let is_acting = match self.goal.clone().filter(|_| self.flags.on_errand) {
            Some(goal) => self.pursue(scene, &goal, passed),
            None => {
                self.rank(&mut engine, state, &mut desk.ranking, &mut desk.mask);
                self.pursue_best(scene, passed)
            }
        };
        self.conclude(is_acting, passed);
        self.settle(scene);
        self.flags.is_settled = !scene.is_volatile.get() && !passed.is_waiting;
    }

    fn pursue_best(&mut self, scene: &mut Scene<'_>, passed: &mut Passed) -> bool {
        let goals = scene.tables.goals();
        (0..scene.planner.desk.ranking.len()).any(|place| {
            let goal = self.agenda.goal(&goals, scene.planner.desk.ranking[place]);
            self.pursue(scene, &goal, passed)
        }) || {
            // The current goal may be one that is now ruled out.
            let is_ranked = scene.planner.desk.ranking.iter().any(Candidate::is_current);
            self.goal.take_if(|_| !is_ranked);
            false
        }
    }

    /// Says whether the agent has a valid plan for this goal, after a search if need be.
    fn pursue(&mut self, scene: &mut Scene<'_>, goal: &Aim<D>, passed: &mut Passed) -> bool {
        let is_current = self.goal.as_ref() == Some(goal);
        if self.is_met(scene, goal, is_current) {
            self.give_up(goal);
            return false;
        }
        if is_current && self.flags.has_plan {
            if self.check_plan(scene) {
                return true;
            }
            self.drop_plan();
        }
        if passed.is_waiting || self.is_resting(scene, goal) {
            passed.has_setback |= !passed.is_waiting;
            return false;
        }
        match self.seek(scene, goal) {
            Sought::Found => return true,
            Sought::Pending => passed.is_waiting = true,
            Sought::Shelved => {
                passed.has_setback = true;
                self.give_up(goal);
            }
        }
        false
    }

    /// Makes the goal the desk's target, and says whether there is nothing left to do for it.
    fn is_met(&self, scene: &mut Scene<'_>, goal: &Aim<D>, is_current: bool) -> bool {
        let state = scene.state;
        let (mut engine, desk) = scene.open();
        goal.wanted().aim(engine.tables, &mut desk.target);
        Reads(&mut engine, &mut desk.mask).target(&desk.target);
        // An action that has brought the goal about may finish.
        engine.reached(&desk.target, state)
            && !(is_current && self.feeds(&mut engine, &desk.target, &[], state, &mut desk.spare_mask))
    }

    /// Whether the goal is shelved. One that is due still waits for a search that is under way, which it would
    /// otherwise cut off again and again.
    fn is_resting(&self, scene: &Scene<'_>, goal: &Aim<D>) -> bool {
        let Some(shelved) = self.memory.as_ref().and_then(|memory| memory.shelved(goal)) else {
            return false;
        };
        let must_wait = self.sought.as_ref().is_some_and(|sought| sought != goal);
        if shelved.is_due && must_wait {
            scene.is_volatile.set(true);
        }
        !shelved.is_due || must_wait
    }

    fn give_up(&mut self, goal: &Aim<D>) {
        if self.goal.as_ref() == Some(goal) {
            self.goal.take_if(|_| !self.flags.on_errand);
            self.drop_plan();
        }
    }

    fn conclude(&mut self, is_acting: bool, passed: &Passed) {
        self.activity = match passed {
            _ if is_acting => Activity::Acting,
            Passed { is_waiting: true, .. } => Activity::Searching,
            Passed { has_setback: true, .. } => Activity::Stuck,
            _ => Activity::Idle,
        };
        if !is_acting {
            self.drop_plan();
        }
        // While a search is pending the running action goes on, since the new plan may begin with it.
        if !passed.is_waiting {
            self.abandon_search();
            if !is_acting {
                self.interrupt();
                self.goal.take_if(|_| !self.flags.on_errand);
            }
        }
    }
}
