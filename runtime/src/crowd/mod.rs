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
use crate::lazy::Lazy;
use crate::level::{Generations, Storage, goals_of};
use crate::search::{Searcher, Settings, Strategy};
use alloc::{boxed::Box, vec::Vec};
use claims::{Ledger, Replay};
use jobs::Board;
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
    pub ledger: Lazy<Ledger>,
    /// Only a domain with jobs has one.
    pub board: Lazy<Board>,
    queue: Queue<Task>,
    pub budget: Budget,
    /// The places in the queue of the matcher's round and of the grounding.
    award: Option<Ticket>,
    grounding: Option<Ticket>,
    pub regrounding: Option<Box<dyn Regrounding>>,
    /// What this tick tells the game: halts (false) and starts.
    pub orders: Vec<(bool, RawRun)>,
    workspace: Lazy<Workspace>,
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
    replay: Lazy<Replay>,
    desks: Vec<Lazy<Desk>>,
    #[cfg(feature = "std")]
    rehearsals: Lazy<rehearsal::Rehearsals>,
}

impl Workspace {
    /// Takes back a desk, whose search is dropped.
    #[inline(never)]
    fn put_away(&mut self, mut desk: Lazy<Desk>) {
        desk.inquiry.abandon();
        self.desks.push(desk);
    }
}

impl RawCrowd {
    /// Its shared facts start as they are in `state`.
    pub fn new(level: &Storage, schema: Schema, state: &[u64], generations: &Generations) -> Self {
        let beliefs = Beliefs::new(level.tables(), &schema, state);
        Self {
            board: Lazy::NONE,
            ledger: Lazy::made(),
            beliefs,
            level: level.clone(),
            generations: generations.clone(),
            schema,
            jobs: None,
            crews: None,
            settings: Settings::new(Strategy::NONE),
            members: Members::default(),
            queue: Queue::default(),
            budget: Budget::default(),
            award: None,
            grounding: None,
            regrounding: None,
            orders: Vec::new(),
            workspace: Lazy::made(),
        }
    }

    /// Reads the level's tables, once its parts are linked.
    pub fn index(&mut self) {
        self.workspace.scratch.relevant = RelevantBits::unpack(&goals_of(self.level.tables()));
        if let Some(jobs) = self.jobs {
            (jobs.open_board)(self);
        }
        if let Some(claims) = self.ledger.claims {
            (claims.index)(&mut self.ledger, self.level.tables(), self.beliefs.own_mask());
        }
        self.ledger.has_changed = true;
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
            if let Some(board) = self.board.get() {
                board.write_image(image);
            }
            self.queue.write(image);
            (self.award, self.grounding, self.budget.loan).write(image);
            self.members.iter().for_each(|(_, member)| member.write_image(image));
        }

        /// It must have the members, the facts and the tables that it was saved with.
        pub fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            self.refresh_postings();
            self.beliefs.read_image(image)?;
            self.ledger.read_image(image)?;
            if let Some(board) = self.board.get_mut() {
                board.read_image(image)?;
            }
            self.queue = Image::read(image)?;
            (self.award, self.grounding, self.budget.loan) = Image::read(image)?;
            self.members.iter_mut().try_for_each(|(_, member)| member.read_image(image))
        }
    }
}
