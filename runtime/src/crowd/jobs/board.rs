//! Which jobs are open, and who has each. A job is named by its row of the goals.

use super::{Barriers, Matcher, Surveyor};
use crate::agent::{NoHooks, RawAim, Schema, Scorer};
use crate::crowd::beliefs::Beliefs;
use crate::engine::{Engine, mark};
use crate::level::{Generations, goals_of};
use crate::sort::{sort, sort_and_dedup};
use alloc::{collections::VecDeque, vec, vec::Vec};
use bitplan_tables::{Input, Literal, NodeId, Tables};
use fixedbitset::FixedBitSet;

pub(crate) struct Board {
    pub postings: Postings,
    pub barriers: Barriers,
    pub(in crate::crowd) matcher: Matcher,
    pub(in crate::crowd) surveyor: Surveyor,
}

pub(crate) struct Postings {
    /// For each row that is a job, the goal, and which of its conditions are the same for every agent.
    jobs: Vec<Option<(RawAim, Common)>>,
    /// Who has each, or is awarded it.
    pub holders: Vec<Option<usize>>,
    /// The jobs that are still to be done as far as shared facts say, and those of them that nobody has.
    pending: FixedBitSet,
    pub open: FixedBitSet,
    /// A word of shared bits, a job, and the bits there that it reads. Sorted.
    readers: Vec<(u32, u32, u64)>,
    /// The latest jobs to have opened or changed, and how many there have ever been.
    news: VecDeque<u32>,
    pub revision: u64,
    /// No job has been looked at yet.
    is_new: bool,
    changed: Vec<u32>,
}

/// Whether each part reads nothing but shared facts.
#[derive(Clone, Copy)]
pub(super) struct Common {
    pub want: bool,
    pub trigger: bool,
    pub invariant: bool,
}

impl Common {
    pub const NONE: Self = Self { want: false, trigger: false, invariant: false };
}

impl Board {
    pub fn new(tables: Tables<'_>, schema: &Schema, beliefs: &Beliefs) -> Self {
        let (goals, own_mask) = (goals_of(tables), beliefs.own_mask());
        let rows = goals.rows.count() as usize;
        let mut postings = Postings {
            jobs: vec![None; rows],
            holders: vec![None; rows],
            pending: FixedBitSet::with_capacity(rows),
            open: FixedBitSet::with_capacity(rows),
            readers: Vec::new(),
            news: VecDeque::new(),
            revision: 0,
            is_new: rows > 0,
            changed: Vec::new(),
        };
        let (hooks, mut mask) = (&mut NoHooks, vec![0; own_mask.len()]);
        let mut own_reads = mask.clone();
        let engine = &mut Engine::new(tables, hooks, None);
        for row in (0..schema.goals).filter(|goal| schema.is_job(*goal)).flat_map(|goal| goals.rows.of(goal))
        {
            let window = engine.goal_window(row);
            let mut is_common = |literals: &mut dyn Iterator<Item = Literal>, node: Option<NodeId>| {
                let mut reads_hook = false;
                literals.for_each(|literal| mask[literal.word()] |= literal.mask());
                if let Some(node) = node {
                    engine.reads(node, &mut |expressions, input| {
                        reads_hook |= input == Input::Hook;
                        mark(expressions, input, &mut mask);
                    });
                }
                !postings.note_reads(row, &mut mask, own_mask, &mut own_reads) && !reads_hook
            };
            let common = Common {
                want: is_common(&mut goals.literals.get(row).map(Literal), Some(goals.condition.get(row)))
                    & is_common(&mut core::iter::empty(), Some(window)),
                trigger: is_common(&mut core::iter::empty(), goals.trigger(row)),
                invariant: is_common(&mut core::iter::empty(), goals.invariant(row)),
            };
            is_common(&mut core::iter::empty(), Some(goals.utility.get(row)));
            postings.jobs[row as usize] = Some((RawAim::OfLevel, common));
        }
        sort(&mut postings.readers);
        let barriers = Barriers::new(rows, own_mask, &own_reads);
        Self { postings, barriers, matcher: Matcher::default(), surveyor: Surveyor::default() }
    }
}

impl Postings {
    /// Notes that a job reads the bits of `mask`, and clears that. Adds a member's own to `own_reads`, and says whether there are any.
    fn note_reads(&mut self, row: u32, mask: &mut [u64], own_mask: &[u64], own_reads: &mut [u64]) -> bool {
        let mut reads_own = false;
        for (word, bits) in mask.iter_mut().enumerate().filter(|(_, bits)| **bits != 0) {
            let (bits, own) = (core::mem::take(bits), own_mask[word]);
            self.readers.extend((bits & !own != 0).then_some((word as u32, row, bits & !own)));
            own_reads[word] |= bits & own;
            reads_own |= bits & own != 0;
        }
        reads_own
    }

    pub fn goal(&self, row: u32) -> Option<&RawAim> {
        self.jobs[row as usize].as_ref().map(|(goal, _)| goal)
    }

    #[inline]
    pub(super) fn common(&self, row: u32) -> Common {
        self.jobs[row as usize].as_ref().map_or(Common::NONE, |(_, common)| *common)
    }

    /// Looks again at the jobs that read a shared bit which has changed.
    pub fn refresh(
        &mut self,
        tables: Tables<'_>,
        schema: &Schema,
        generations: &Generations,
        beliefs: &Beliefs,
    ) {
        let mut changed = core::mem::take(&mut self.changed);
        if core::mem::take(&mut self.is_new) {
            changed.extend(0..self.jobs.len() as u32);
        }
        for word in beliefs.changed_words().iter().filter(|_| !self.readers.is_empty()) {
            let readers = &self.readers[self.readers.partition_point(|(other, ..)| other < word)..];
            let readers = readers.iter().take_while(|(other, ..)| other == word);
            changed.extend(
                readers
                    .filter(|(.., bits)| bits & beliefs.changes()[*word as usize] != 0)
                    .map(|(_, row, _)| *row),
            );
        }
        if !changed.is_empty() {
            sort_and_dedup(&mut changed);
            let (hooks, goals) = (&mut NoHooks, goals_of(tables));
            let engine = &mut Engine::new(tables, hooks, None);
            let scorer = &mut Scorer::new(engine, &goals, beliefs.shared(), None);
            for row in changed.drain(..) {
                let Some((goal, common)) = &mut self.jobs[row as usize] else { continue };
                *goal = RawAim::at(&goals, row, schema, generations);
                let is_over = common.invariant && !scorer.lasts(row)
                    || common.want && scorer.is_met(row)
                    || common.trigger && !scorer.is_triggered(row);
                self.pending.set(row as usize, !is_over);
                self.post(row, true);
            }
        }
        self.changed = changed;
    }

    fn post(&mut self, row: u32, is_news: bool) {
        let is_open = self.pending.contains(row as usize) && self.holders[row as usize].is_none();
        self.open.set(row as usize, is_open);
        if is_open && is_news {
            self.news.drain(..usize::from(self.news.len() >= self.jobs.len()));
            self.news.push_back(row);
            self.revision += 1;
        }
    }

    /// The jobs that have opened or changed since a revision. `None` if that is too long ago to tell.
    pub fn news_since(&self, revision: u64) -> Option<impl Iterator<Item = u32>> {
        let first = self.news.len().checked_sub(usize::try_from(self.revision - revision).ok()?)?;
        Some(self.news.range(first..).copied())
    }

    pub fn reserve(&mut self, row: u32, slot: usize) {
        self.holders[row as usize] = Some(slot);
        self.post(row, false);
    }

    /// Frees a job, unless another of the member's crew has it for all.
    pub fn let_go(&mut self, row: u32, slot: usize) {
        if self.holders[row as usize] == Some(slot) {
            self.release(row, true);
        }
    }

    pub fn release(&mut self, row: u32, is_news: bool) {
        self.holders[row as usize] = None;
        self.post(row, is_news);
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader};

    impl Board {
        pub fn write_image(&self, image: &mut Vec<u32>) {
            let Postings { pending, open, news, revision, is_new, holders, .. } = &self.postings;
            let holders: Vec<_> =
                holders.iter().enumerate().filter_map(|(row, holder)| Some((row, (*holder)?))).collect();
            holders.write(image);
            (pending.clone(), open.clone(), news.clone()).write(image);
            (*revision, *is_new).write(image);
            self.matcher.write(image);
            self.barriers.write_image(image);
        }

        /// Its jobs have been looked at.
        pub fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            let postings = &mut self.postings;
            postings.holders.fill(None);
            for (row, slot) in Vec::<(usize, usize)>::read(image)? {
                *postings.holders.get_mut(row)? = Some(slot);
            }
            (postings.pending, postings.open, postings.news) = Image::read(image)?;
            (postings.revision, postings.is_new) = Image::read(image)?;
            self.matcher = Image::read(image)?;
            self.barriers.read_image(image)
        }
    }
}
