//! One character: it chooses a goal, carries out a plan and recovers when the world changes.
//!
//! Nothing here is generic over the domain, so two domains in one game share this code.
//!
//! | Module | Does |
//! |---|---|
//! | `tick` | Sees what has changed, and starts the next action. This needs no budget. |
//! | `think` | One thought: ranks the goals, and makes sure of a plan for the best. |
//! | `goals`, `ranking` | Goal selection |
//! | `executor` | The running action and the steps after it, and whether they still work |
//! | `inquiry`, `seek` | A search, and what becomes of its result |
//! | `setbacks`, `evidence` | Goals that have no plan, and what that rests on |
//! | `keeping` | Goals with `keep:` |
//! | `backoff` | Bans on actions that have failed |
//! | `review` | When to look for a cheaper plan |
//! | `methods` | For a goal with `do:`, the methods that it is in |
//! | `commands` | The goal that a tree has set |
//! | `punctuality`, `teamwork` | When to set out by the clock, and its part in a crew |
//! | `relocate`, `snapshot` | Its move to another level, and into a save |
//! | `society` | What a thought asks of the crowd around it |

mod aim;
mod backoff;
mod commands;
mod context;
mod decision;
mod evidence;
mod executor;
mod goals;
mod inquiry;
mod keeping;
mod methods;
mod obstacle;
mod orders;
mod punctuality;
mod ranking;
mod relocate;
mod restrictions;
mod review;
mod rules;
mod seek;
mod setbacks;
mod signal;
#[cfg(feature = "serde")]
mod snapshot;
mod society;
mod teamwork;
mod think;
mod tick;
mod watch;

pub use aim::RawClause;
pub(crate) use aim::{Built, RawAim};
pub(crate) use commands::{Commands, Driver, RawCommand};
pub(crate) use context::{Context, HookAnswer, HookAnswers, Mandate, NoHooks, Scratch, TrackedGame};
pub(crate) use evidence::{Closure, Counting, Evidence, Refuter};
pub(crate) use executor::{Fate, Fault};
pub(crate) use goals::{Listed, Scope};
pub(crate) use inquiry::Inquiry;
pub(crate) use keeping::Keeping;
pub(crate) use methods::Scripts;
pub(crate) use obstacle::Obstacle;
pub(crate) use punctuality::Punctuality;
pub(crate) use ranking::{Candidate, Remark, Scorer, is_far_above};
pub(crate) use restrictions::{RestrictedGame, Restrictions};
pub(crate) use review::RelevantBits;
pub(crate) use rules::{Rules, Shuffler};
pub(crate) use setbacks::Record;
pub use setbacks::Setback;
pub use signal::SwitchCause;
pub(crate) use signal::{Observer, Signal};
pub(crate) use society::{Attempt, Course, Society, Stance};
pub(crate) use teamwork::{Call, Hiring, Teamwork, crew_size};
pub(crate) use think::Need;
pub(crate) use tick::Prompt;
pub(crate) use watch::{Watch, clear_mask, refill};
#[cfg(feature = "serde")]
pub(crate) use {
    backoff::Ban,
    commands::{Answer, Served, Waiting},
    methods::{MethodsSnapshot, OpenMethod},
    rules::DEFAULT_RULES,
    snapshot::{RunningSnapshot, Snapshot},
};

use crate::lazy::Lazy;
use crate::level::{Generations, RawInstance, Shared, Storage};
use crate::search::Settings;
use alloc::boxed::Box;
use backoff::Backoff;
use decision::Decision;
use executor::Executor;
use goals::GoalSelector;
use methods::Scripting;
use review::Review;
use setbacks::Setbacks;

/// What untyped code must know of a domain.
#[derive(Clone, Copy)]
pub(crate) struct Schema {
    /// How many goals it declares. A level's own goal comes after them.
    pub goals: u32,
    /// For each goal, whether it is a `job`. Empty if none is.
    pub jobs: &'static [bool],
    /// For each of the game's facts, whether it is `shared`. Empty if none is.
    pub shared: &'static [bool],
    pub scripts: Option<&'static Scripts>,
    pub counting: Option<&'static Counting>,
    pub keeping: Option<&'static Keeping>,
    pub punctuality: Option<&'static Punctuality>,
    pub teamwork: Option<&'static Teamwork>,
    /// Makes settings fit the domain.
    pub link: fn(Settings) -> Settings,
}

impl Schema {
    pub fn is_job(&self, declaration: u32) -> bool {
        self.jobs.get(declaration as usize) == Some(&true)
    }

    /// The facts past the game's own say which objects of pools exist, and all characters share those.
    pub fn is_shared(&self, declaration: u32, pools: &bitplan_tables::Pools<'_>) -> bool {
        self.shared.get(declaration as usize) == Some(&true)
            || pools.fact.iter().any(|fact| fact == declaration)
    }
}

#[derive(Clone, Default)]
pub(crate) struct RawAgent {
    /// The level that operators and bits are numbered by.
    level: Option<Storage>,
    /// What was in the slots of pools when it last looked.
    generations: Generations,
    rules: Option<Shared<Rules>>,
    goals: GoalSelector,
    executor: Executor,
    decision: Decision,
    review: Review,
    searches: u32,
    extras: Lazy<Extras>,
}

/// The parts that an agent can do without for long, so that a plain one stays small.
#[derive(Clone, Default)]
struct Extras {
    backoff: Backoff,
    setbacks: Setbacks,
    commands: Commands,
    obedience: Option<&'static commands::Obedience>,
    scripting: Lazy<Scripting>,
    scripts: Option<&'static Scripts>,
    /// How long its plan was to wait for the clock, when that was last worked out.
    expected_wait: Option<i64>,
    crewing: Lazy<teamwork::Crewing>,
    /// The objects that the game had claimed for it in a save of version 2. The crowd that it joins claims them.
    #[cfg(feature = "serde")]
    game_claims: alloc::vec::Vec<u32>,
    observer: Option<Box<dyn Observer>>,
    /// The observer has yet to hear how the goals stand.
    is_observer_new: bool,
}

#[cfg(feature = "serde")]
impl Extras {
    /// A save may hold any of the parts that an agent otherwise names when it first needs them.
    fn link_all(&mut self) {
        self.scripts = Some(&Scripts::LINKED);
        self.obedience = Some(&commands::Obedience::LINKED);
    }
}

/// What an [`Agent`](crate::Agent) was doing when it last thought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// Every goal is met or ruled out.
    #[default]
    Idle,
    /// It has no plan yet: it waits for its turn in a [`Crowd`](crate::Crowd).
    Searching,
    /// It carries out a plan.
    Acting,
    /// No unmet goal has a plan. [`Agent::setbacks`](crate::Agent::setbacks) lists them.
    Stuck,
    /// It has a plan, which waits for the clock, for the rest of a crew, or for an object that another agent has claimed.
    Waiting,
}

impl RawAgent {
    pub fn level(&self) -> Option<&Storage> {
        self.level.as_ref()
    }

    pub fn generations(&self) -> &Generations {
        &self.generations
    }

    pub fn goal(&self) -> Option<&RawAim> {
        self.goals.current()
    }

    /// What its goal was worth when it was last weighed.
    pub fn utility(&self) -> f32 {
        self.goals.utility.unwrap_or(0.0)
    }

    #[inline]
    pub fn action(&self) -> Option<&RawInstance> {
        self.executor.action()
    }

    pub fn executor(&self) -> &Executor {
        &self.executor
    }

    /// Another action has ended that was to change a number by so much.
    pub fn discount(&mut self, field: bitplan_tables::Field, other: i64, state: &[u64]) {
        self.executor.discount(field, other, state);
    }

    pub fn activity(&self) -> Activity {
        self.decision.activity
    }

    pub fn searches(&self) -> u32 {
        self.searches
    }

    #[cfg(feature = "serde")]
    pub fn take_game_claims(&mut self) -> alloc::vec::Vec<u32> {
        self.extras.get_mut().map(|extras| core::mem::take(&mut extras.game_claims)).unwrap_or_default()
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader, image};
    use alloc::vec::Vec;

    image!(enum Activity: Idle, Searching, Acting, Stuck, Waiting);
    image!(Extras: backoff, setbacks, commands, scripting, expected_wait, crewing, game_claims; obedience, scripts, observer, is_observer_new);

    impl RawAgent {
        /// All but its level, its rules and its log.
        pub fn write_image(&self, image: &mut Vec<u32>) {
            self.goals.write(image);
            self.executor.write(image);
            self.decision.write(image);
            self.review.write(image);
            self.searches.write(image);
            self.extras.write(image);
        }

        /// It is left as it was if the numbers are no image of an agent.
        pub fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            *self = Self {
                goals: Image::read(image)?,
                executor: Image::read(image)?,
                decision: Image::read(image)?,
                review: Image::read(image)?,
                searches: Image::read(image)?,
                extras: Image::read(image)?,
                level: self.level.clone(),
                generations: self.generations.clone(),
                rules: self.rules.clone(),
            };
            if let Some(extras) = self.extras.get_mut() {
                extras.link_all();
            }
            self.follow_pools(&self.generations.clone(), false);
            Some(())
        }
    }
}
