//! Goals that trees give an agent through `achieve`, and which of several it serves.
//!
//! It serves the first, and the others wait. A node is known by a hash of its tree and its place there. Two
//! instances of one tree share that hash, and are told apart by their goals. A tree can vanish without a word, so a
//! command that is not repeated lapses.

use super::decision::Standing;
use super::think::Findings;
use super::{Activity, Context, RawAgent, RawAim, SwitchCause};
use crate::Status;
use crate::level::RawInstance;
use alloc::vec::Vec;
use core::time::Duration;

/// A command lapses after this, or after two of its tree's frames if those are longer.
const PATIENCE: Duration = Duration::from_secs(1);

/// One tick of an `achieve`. Generated code's `Command` says what the fields mean.
pub(crate) struct RawCommand<'a> {
    pub node: u32,
    pub goal: &'a RawAim,
    pub is_resumed: bool,
    pub wait: Duration,
    pub frame_time: Duration,
}

/// The way into the code for commands. An agent names it when it takes one, so a game without `achieve` does not link it.
pub(super) struct Obedience {
    pub advance: fn(&mut Commands, Duration) -> bool,
    pub obey: fn(&mut RawAgent, &mut Context<'_>, &mut Findings) -> bool,
    note_answer: fn(&mut RawAgent),
}

impl Obedience {
    pub const LINKED: Self =
        Self { advance: Commands::advance, obey: RawAgent::obey, note_answer: RawAgent::note_answer };
}

#[derive(Clone, Default)]
pub(crate) struct Commands {
    /// Its goal is the agent's current one.
    pub served: Option<Served>,
    pub waiting: Vec<Waiting>,
}

#[derive(Clone)]
pub(crate) struct Served {
    /// `None` stands for any node. Saves of version 1 do not name it.
    pub node: Option<u32>,
    /// Until it lapses.
    pub left: Duration,
    pub answer: Answer,
    /// How long the goal has been blocked since the agent last had a plan for it.
    pub blocked_for: Duration,
}

#[derive(Clone)]
pub(crate) struct Waiting {
    pub node: u32,
    pub left: Duration,
    /// It has asked since the served node last did.
    pub has_asked: bool,
}

/// How the goal stood at the end of the last tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    Open,
    Met,
    Blocked,
    NoPlan,
}

/// Who makes the agent think.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Driver {
    /// The served node, as it ticks. If it falls silent the agent stands still, so the next takes over at once.
    Tree,
    Plugin,
}

impl Served {
    pub fn new(node: Option<u32>) -> Self {
        Self { node, left: PATIENCE, answer: Answer::Open, blocked_for: Duration::ZERO }
    }
}

impl Commands {
    pub fn clear(&mut self) {
        self.served = None;
        self.waiting.clear();
    }

    /// Lets time pass, and says whether the served command has lapsed.
    pub fn advance(&mut self, time: Duration) -> bool {
        // A command outlives the thought that follows it, however long that frame is.
        let is_over = |left: &mut Duration| core::mem::replace(left, left.saturating_sub(time)).is_zero();
        self.waiting.retain_mut(|waiting| !is_over(&mut waiting.left));
        self.served.take_if(|served| is_over(&mut served.left)).is_some()
    }

    /// Says whether the command is to be served now.
    fn admit(&mut self, command: &RawCommand<'_>, is_current_goal: bool, driver: Driver) -> bool {
        let RawCommand { node, is_resumed, .. } = *command;
        let left = PATIENCE.max(command.frame_time.saturating_mul(2));
        let is_waiting = is_resumed && self.waiting.iter().any(|waiting| waiting.node == node);
        let is_holder = |served: &&mut Served| {
            served.node.is_none_or(|own| own == node && (is_current_goal || is_resumed && !is_waiting))
        };
        if let Some(served) = self.served.as_mut().filter(is_holder) {
            if !is_current_goal || !is_resumed {
                *served = Served::new(None);
            }
            (served.node, served.left) = (Some(node), left);
        } else {
            // Nobody thinks while nodes only come and go, and yet a command that is silent must lapse.
            if driver == Driver::Tree && !is_resumed {
                self.advance(command.frame_time);
            }
            let unasked = self.waiting.iter().position(|waiting| waiting.node == node && !waiting.has_asked);
            let own = unasked.or_else(|| self.waiting.iter().position(|waiting| waiting.node == node));
            own.filter(|_| is_resumed).map(|index| self.waiting.remove(index));
            let is_silent = driver == Driver::Tree && is_waiting && unasked.is_none();
            if self.served.is_some() && !is_silent {
                self.waiting.push(Waiting { node, left, has_asked: true });
                return false;
            }
            self.served = Some(Served { left, ..Served::new(Some(node)) });
        }
        self.waiting.iter_mut().for_each(|waiting| waiting.has_asked = false);
        true
    }

    /// Says whether it was the served node. If that cannot be told, the served one is left to lapse.
    fn withdraw(&mut self, node: u32) -> bool {
        match self.waiting.iter().position(|waiting| waiting.node == node) {
            Some(index) => {
                self.waiting.remove(index);
                false
            }
            None => self.served.take_if(|served| served.node.is_none_or(|own| own == node)).is_some(),
        }
    }
}

impl RawAgent {
    /// Whether a tree has set the goal, so that its own goals do not count.
    #[inline]
    pub fn is_commanded(&self) -> bool {
        self.extras.get().is_some_and(|extras| extras.commands.served.is_some())
    }

    /// The code for commands, while it serves one.
    #[inline]
    pub(super) fn obedience(&self) -> Option<&'static Obedience> {
        self.extras.get().filter(|extras| extras.commands.served.is_some())?.obedience
    }

    /// Drops the current goal, unless a tree has set it.
    pub fn drop_own_goal(&mut self) {
        if !self.is_commanded() {
            self.goals.drop_current();
        }
    }

    /// Takes the goal up, unless it serves another node. Says whether it did.
    pub fn take_command(&mut self, command: &RawCommand<'_>, driver: Driver) -> bool {
        let (was_commanded, is_current) = (self.is_commanded(), self.goals.is_current(command.goal));
        let extras = self.extras.make();
        extras.obedience = Some(&Obedience::LINKED);
        if !extras.commands.admit(command, is_current, driver) {
            return false;
        }
        if !is_current {
            // Its own goal goes on afterwards. An `achieve` always begins afresh.
            if let Some(scripts) = self.scripts() {
                if !was_commanded {
                    (scripts.suspend_script)(self, command.goal);
                }
                (scripts.forget_suspended)(self, &|goal| goal == command.goal);
            }
            self.goals.take_up(command.goal);
            self.break_plan(0);
            self.tell_switch(SwitchCause::Tree);
        }
        if !is_current || !was_commanded {
            self.decision.choice = Standing::Stale;
        }
        true
    }

    /// Ends a tick: notes how the goal of the served node stands.
    #[inline]
    pub fn answer_command(&mut self) {
        if let Some(rules) = self.obedience().filter(|_| !self.decision.choice.is_outdated()) {
            (rules.note_answer)(self);
        }
    }

    fn note_answer(&mut self) {
        let record = self.records().iter().find(|record| Some(&record.goal) == self.goal());
        let is_blocked = record.is_none_or(|record| record.setback.is_blocked());
        let (action, activity) = (self.action().map(|_| ()), self.activity());
        let Some(served) = &mut self.extras.make().commands.served else { return };
        served.answer = match (action, activity) {
            (None, Activity::Idle) => Answer::Met,
            (None, Activity::Stuck) if is_blocked => Answer::Blocked,
            (None, Activity::Stuck) => Answer::NoPlan,
            _ => Answer::Open,
        };
        if activity == Activity::Acting {
            served.blocked_for = Duration::ZERO;
        }
    }

    /// What the served node answers, by the last tick.
    pub fn command_status(&mut self, command: &RawCommand<'_>) -> Status {
        let Some(served) = &mut self.extras.make().commands.served else { return Status::Running };
        match served.answer {
            Answer::Open => Status::Running,
            Answer::Met => Status::Success,
            Answer::Blocked if served.blocked_for < command.wait => {
                served.blocked_for = served.blocked_for.saturating_add(command.frame_time);
                Status::Running
            }
            Answer::Blocked | Answer::NoPlan => Status::Failure,
        }
    }

    /// Ends a node's command, and gives the action that the game must cut short.
    pub fn withdraw_command(&mut self, node: u32) -> Option<RawInstance> {
        if self.extras.get_mut()?.commands.withdraw(node) { self.stand_down(SwitchCause::Tree) } else { None }
    }

    /// Ends the served command, which has run its course.
    pub fn finish_command(&mut self) -> Option<RawInstance> {
        self.extras.make().commands.served = None;
        self.stand_down(SwitchCause::Tree)
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::image;

    image!(enum Answer: Open, Met, Blocked, NoPlan);
    image!(Served: node, left, answer, blocked_for);
    image!(Waiting: node, left, has_asked);
    image!(Commands: served, waiting);
}
