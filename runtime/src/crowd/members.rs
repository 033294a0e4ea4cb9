//! Who is in a crowd.

use super::beliefs::OwnFacts;
use super::jobs::Seeker;
use super::queue::Ticket;
use super::{Desk, RawCrowd};
use crate::agent::{HookAnswer, NoHooks, RawAgent};
use crate::lazy::Lazy;
use crate::level::RawInstance;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Names one agent of a [`Crowd`](crate::Crowd). Once that is despawned, its id never means another.
///
/// Ids outlive a [save](crate::Crowd::save), and with the feature `serde` a game can save them too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AgentId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl AgentId {
    /// A small number that no other agent of the crowd has now, fit to index a `Vec` of the game's characters.
    ///
    /// Until an agent is despawned, these count up from zero.
    pub const fn index(self) -> usize {
        self.slot as usize
    }
}

/// One start of an action.
#[derive(Clone)]
pub(crate) struct RawRun {
    pub agent: AgentId,
    pub action: RawInstance,
    pub number: u32,
}

#[derive(Default)]
pub(crate) struct Member {
    pub agent: RawAgent,
    pub own: OwnFacts,
    pub(super) seeker: Seeker,
    /// Its places in the queue.
    pub(super) thought: Option<Ticket>,
    pub(super) search: Option<Ticket>,
    /// Its last thought has left a search to do.
    pub(super) needs_search: bool,
    /// What hooks told its last thought, if another with the same answers would change nothing. Otherwise it is empty.
    pub(super) answers: Vec<HookAnswer>,
    /// Its next search, which has run ahead of its turn.
    pub(super) rehearsed: Lazy<Desk>,
    /// Its paused search, and the units that this has had since it last let others go first.
    pub(super) desk: Lazy<Desk>,
    pub(super) streak: u64,
    /// Its search was dropped, since too many long ones were paused. It begins again when one of those ends.
    pub(super) awaits_desk: bool,
    /// An action that a tree has cut short, and the number of its start. The next tick gives the order.
    pub owed_halt: Option<(RawInstance, u32)>,
    /// It has come over to a new level, and its next thought is only to get its bearings.
    pub(super) is_newcomer: bool,
    /// It has been reached from outside, so the next tick looks it over.
    pub is_touched: bool,
    /// Its claims have been worked out in this tick, and so in the present state.
    pub(super) is_freshly_staked: bool,
    /// Time does not pass for it, and it keeps its action and its claims.
    pub is_paused: bool,
    /// About how many instructions its turns have taken in the last tick.
    pub effort: u64,
}

#[derive(Default)]
pub(crate) struct Members {
    /// Each slot's generation, and who is in it.
    slots: Vec<(u32, Option<Member>)>,
    /// The empty slots. The last is used first.
    vacancies: Vec<u32>,
    count: usize,
}

impl Members {
    pub fn len(&self) -> usize {
        self.count
    }

    /// One more than the highest slot.
    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    pub fn id(&self, slot: usize) -> AgentId {
        AgentId { slot: slot as u32, generation: self.slots[slot].0 }
    }

    #[inline]
    pub fn get(&self, id: AgentId) -> Option<&Member> {
        self.slots.get(id.index()).filter(|(generation, _)| *generation == id.generation)?.1.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut Member> {
        self.slots.get_mut(id.index()).filter(|(generation, _)| *generation == id.generation)?.1.as_mut()
    }

    #[inline]
    pub fn at(&mut self, slot: usize) -> Option<&mut Member> {
        self.slots.get_mut(slot)?.1.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &Member)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|((generation, member), slot)| {
            Some((AgentId { slot, generation: *generation }, member.as_ref()?))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (usize, &mut Member)> {
        self.slots.iter_mut().enumerate().filter_map(|(slot, (_, member))| Some((slot, member.as_mut()?)))
    }

    fn insert(&mut self, member: Member) -> AgentId {
        let slot = self.vacancies.pop().map_or(self.slots.len(), |slot| slot as usize);
        if slot == self.slots.len() {
            self.slots.push((0, None));
        }
        self.slots[slot].1 = Some(member);
        self.count += 1;
        self.id(slot)
    }

    fn remove(&mut self, id: AgentId) -> Option<Member> {
        self.get(id)?;
        let (generation, member) = &mut self.slots[id.index()];
        // A slot that has used up its generations stays empty.
        if let Some(next) = generation.checked_add(1) {
            *generation = next;
            self.vacancies.push(id.slot);
        }
        self.count -= 1;
        member.take()
    }

    /// Has the next members take the lowest empty slots, in whatever order those were left.
    pub fn sort_vacancies(&mut self) {
        crate::sort::sort(&mut self.vacancies);
        self.vacancies.reverse();
    }

    /// Each slot's generation, and the order in which the empty ones are used.
    #[cfg(feature = "serde")]
    pub fn layout(&self) -> (Vec<u32>, Vec<u32>) {
        (self.slots.iter().map(|(generation, _)| *generation).collect(), self.vacancies.clone())
    }

    /// Makes empty slots, which the next members take in the order of `first`.
    #[cfg(feature = "serde")]
    pub fn lay_out(
        &mut self,
        generations: &[u32],
        vacancies: &[u32],
        first: impl DoubleEndedIterator<Item = u32>,
    ) {
        self.slots = generations.iter().map(|generation| (*generation, None)).collect();
        self.vacancies = vacancies.iter().copied().chain(first.rev()).collect();
    }
}

#[cold]
fn vacant() -> ! {
    unreachable!("only members are named by their slots")
}

impl Index<usize> for Members {
    type Output = Member;

    #[inline]
    fn index(&self, slot: usize) -> &Member {
        self.slots.get(slot).and_then(|(_, member)| member.as_ref()).unwrap_or_else(|| vacant())
    }
}

impl IndexMut<usize> for Members {
    #[inline]
    fn index_mut(&mut self, slot: usize) -> &mut Member {
        self.at(slot).unwrap_or_else(|| vacant())
    }
}

impl RawCrowd {
    /// Only the own bits of `state` are read. An agent that is under way gets its claims and its job at once.
    pub fn spawn(&mut self, agent: RawAgent, state: &[u64]) -> AgentId {
        let id = self.members.insert(Member { own: self.beliefs.own_part(state), ..Member::default() });
        self.replace_agent(id, agent);
        id
    }

    /// Gives a member another agent, and gives the old one.
    pub fn replace_agent(&mut self, id: AgentId, mut agent: RawAgent) -> RawAgent {
        agent.move_into(&self.level);
        agent.follow_pools(&self.generations, true);
        agent.set_staked(false);
        #[cfg(feature = "serde")]
        for object in agent.take_game_claims() {
            self.ledger.stand_at(object);
        }
        let member = &mut self.members[id.index()];
        member.seeker.is_owed = true;
        member.is_touched = true;
        member.answers.clear();
        let is_under_way = agent.executor().operators().next().is_some() || agent.goal().is_some();
        let old = core::mem::replace(&mut member.agent, agent);
        self.note_job(id.index());
        if is_under_way || self.ledger.watches_facts() {
            // The game's hooks are not at hand, so the next tick prices these claims again.
            self.stake(id.index(), &mut NoHooks);
            self.members[id.index()].agent.set_staked(false);
        }
        old
    }

    pub fn despawn(&mut self, id: AgentId) -> Option<RawAgent> {
        self.members.get(id)?;
        self.stand_back(id.index());
        if let Some(job) = self.members[id.index()].seeker.held {
            self.board.postings.let_go(job, id.index());
        }
        if let Some(claims) = self.ledger.claims {
            (claims.withdraw)(&mut self.ledger, id.index());
        }
        self.members.remove(id).map(|member| member.agent)
    }

    /// Takes a member out of the queue and the matcher, and drops its paused search.
    pub(super) fn stand_back(&mut self, slot: usize) {
        let member = &mut self.members[slot];
        self.queue.withdraw(&mut member.thought);
        self.queue.withdraw(&mut member.search);
        member.streak = 0;
        member.answers.clear();
        member.awaits_desk = false;
        if let Some(desk) = member.desk.take() {
            self.workspace.put_away(desk);
        }
        if let Some(jobs) = self.jobs {
            (jobs.retract)(self, slot);
        }
    }

    pub fn set_paused(&mut self, id: AgentId, is_paused: bool) {
        let Some(member) = self.members.get_mut(id).filter(|member| member.is_paused != is_paused) else {
            return;
        };
        member.is_paused = is_paused;
        member.is_touched = true;
        member.own.has_changed = true;
        member.seeker.is_owed = true;
        member.agent.reconsider_goals();
        self.stand_back(id.index());
        self.note_job(id.index());
    }

    pub fn run(&self, id: AgentId) -> Option<RawRun> {
        let agent = &self.members.get(id)?.agent;
        Some(RawRun { agent: id, action: agent.action()?.clone(), number: agent.executor().starts() })
    }
}

#[cfg(feature = "serde")]
mod images {
    use super::*;
    use crate::image::{Image, Reader};

    impl Member {
        pub(in crate::crowd) fn write_image(&self, image: &mut Vec<u32>) {
            self.agent.write_image(image);
            self.seeker.write(image);
            self.answers.write(image);
            (self.thought, self.search, self.is_newcomer).write(image);
            (self.own.has_changed, self.is_touched, self.needs_search).write(image);
        }

        pub(in crate::crowd) fn read_image(&mut self, image: &mut Reader<'_>) -> Option<()> {
            self.agent.read_image(image)?;
            self.seeker = Image::read(image)?;
            self.answers = Image::read(image)?;
            (self.thought, self.search, self.is_newcomer) = Image::read(image)?;
            (self.own.has_changed, self.is_touched, self.needs_search) = Image::read(image)?;
            Some(())
        }
    }
}
