//! Many characters in one world. The crowd owns their facts, their claims and their jobs, and decides who thinks when.
//!
//! Nothing here is generic over the domain.
//!
//! | Module | Does |
//! |---|---|
//! | `members`, `beliefs` | Who is in the crowd, and what each believes |
//! | `tick`, `turn`, `visit` | One frame, one member's turn in it, and what that is lent |
//! | `queue` | Who is next, and how much work is left |
//! | `claims`, `staking` | Places at objects and changes to shared numbers, and when they are entered |
//! | `jobs`, `awards` | Which jobs are open, who can do them, and who gets them |
//! | `crews` | Those who do one action together |
//! | `rivals` | Whose claims are in a member's way, for a recorder |
//! | `objects` | Pools, and moving to a level that is ground again |
//! | `rehearsal` | Searches that run ahead of their turn, on other threads |

mod awards;
mod beliefs;
mod claims;
mod crews;
mod jobs;
mod members;
mod objects;
mod queue;
#[cfg(feature = "std")]
mod rehearsal;
mod rivals;
mod staking;
mod tick;
mod turn;
mod visit;

pub(crate) use beliefs::{Beliefs, OwnFacts};
pub(crate) use claims::Claims;
pub(crate) use crews::Crews;
pub(crate) use jobs::Jobs;
pub use members::AgentId;
pub(crate) use members::{Member, RawRun};
pub(crate) use objects::Regrounding;
pub(crate) use queue::Budget;
#[cfg(feature = "std")]
pub(crate) use rehearsal::Workers;
pub(crate) use rivals::{Contested, Rival};
pub(crate) use visit::Games;

use crate::agent::{HookAnswers, Inquiry, RelevantBits, Schema, Scratch};
use crate::level::{Generations, Storage};
use crate::search::{Searcher, Settings, Strategy};
use alloc::{boxed::Box, vec::Vec};
use claims::{Ledger, Replay};
use jobs::{Board, Matcher, Surveyor};
use members::Members;
use queue::{Queue, Ticket};

pub(crate) struct RawCrowd {
    pub level: Storage,
    pub generations: Generations,
    pub schema: Schema,
    pub jobs: Option<&'static Jobs>,
    pub crews: Option<&'static Crews>,
    pub settings: Settings,
    pub members: Members,
    pub beliefs: Beliefs,
    pub ledger: Ledger,
    pub board: Board,
    matcher: Matcher,
    queue: Queue<Task>,
    pub budget: Budget,
    /// The places in the queue of the matcher's round and of the grounding.
    award: Option<Ticket>,
    grounding: Option<Ticket>,
    pub regrounding: Option<Box<dyn Regrounding>>,
    /// What this tick tells the game: halts (false) and starts.
    pub orders: Vec<(bool, RawRun)>,
    workspace: Workspace,
}

/// What waits in the queue. Members are named by their slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    /// A thought that may not search. It is cheap, and finds out how urgent a search is.
    Think(usize),
    /// A look at the jobs if one is due, and a thought that may search.
    Search(usize),
    /// The matcher's round.
    Award,
    Ground,
}

/// The memory of one search. A member keeps it while that is paused.
#[derive(Default)]
struct Desk {
    searcher: Searcher,
    inquiry: Inquiry,
}

/// Memory that is lent for one turn.
#[derive(Default)]
struct Workspace {
    scratch: Scratch,
    answers: HookAnswers,
    replay: Replay,
    surveyor: Surveyor,
    #[allow(clippy::vec_box, reason = "desks are large, and move between members and this list")]
    desks: Vec<Box<Desk>>,
    #[cfg(feature = "std")]
    rehearsals: rehearsal::Rehearsals,
}

impl RawCrowd {
    /// Its shared facts start as they are in `state`.
    pub fn new(level: &Storage, schema: Schema, state: &[u64], generations: &Generations) -> Self {
        let beliefs = Beliefs::new(level.tables(), &schema, state);
        let mut workspace = Workspace::default();
        workspace.scratch.relevant = RelevantBits::unpack(&level.tables().goals());
        Self {
            board: Board::new(level.tables(), &schema, &beliefs),
            ledger: Ledger::new(level.tables(), beliefs.own_mask()),
            beliefs,
            level: level.clone(),
            generations: generations.clone(),
            schema,
            jobs: None,
            crews: None,
            settings: Settings::new(Strategy::NONE),
            members: Members::default(),
            matcher: Matcher::default(),
            queue: Queue::default(),
            budget: Budget::default(),
            award: None,
            grounding: None,
            regrounding: None,
            orders: Vec::new(),
            workspace,
        }
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader};

    impl Image for Task {
        fn write(&self, image: &mut Vec<u32>) {
            match *self {
                Self::Think(slot) => (0u32, slot),
                Self::Search(slot) => (1, slot),
                Self::Award => (2, 0),
                Self::Ground => (3, 0),
            }
            .write(image);
        }

        fn read(image: &mut Reader<'_>) -> Option<Self> {
            let (kind, slot): (usize, usize) = Image::read(image)?;
            [Self::Think(slot), Self::Search(slot), Self::Award, Self::Ground].get(kind).copied()
        }
    }

    impl RawCrowd {
        /// All that it has worked out. The facts, the places and the budget are saved by name alone.
        pub fn write_image(&self, image: &mut Vec<u32>) {
            self.beliefs.write_image(image);
            self.ledger.write_image(image);
            self.board.write_image(image);
            self.matcher.write(image);
            self.queue.write(image);
            (self.award, self.grounding, self.budget.loan).write(image);
            self.members.iter().for_each(|(_, member)| member.write_image(image));
        }

        /// It must have the members, the facts and the tables that it was saved with.
        pub fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            self.board.postings.refresh(self.level.tables(), &self.schema, &self.generations, &self.beliefs);
            self.beliefs.read_image(image)?;
            self.ledger.read_image(image)?;
            self.board.read_image(image)?;
            self.matcher = Image::read(image)?;
            self.queue = Image::read(image)?;
            (self.award, self.grounding, self.budget.loan) = Image::read(image)?;
            self.members.iter_mut().try_for_each(|(_, member)| member.read_image(image))
        }
    }
}
