//! Crews: those who do one action together.
//!
//! Who has applied, and who is called, is kept by each agent. `muster` reads that from all of them, so no member can leave a
//! crew in any way without the others being told.

use super::RawCrowd;
use crate::Status;
use crate::agent::{Call, RawAim, crew_size};
use crate::effort;
use crate::engine::Game;
use crate::lazy::Lazy;
use crate::level::RawInstance;
use crate::sort::{sort, sort_by};
use alloc::vec::Vec;
use bitplan_tables::OperatorId;
use core::ops::Range;
use smallvec::SmallVec;

pub(crate) type Slots = SmallVec<[usize; 8]>;

/// Links this module. Only a domain with `crew:` names it.
pub(crate) struct Crews {
    muster: fn(&mut RawCrowd),
    list_crew: fn(&RawCrowd, usize) -> Slots,
    /// Starts the next step of a member who is called, and with it those of its crew. Says whether it has dealt with that.
    pub(super) start: fn(&mut RawCrowd, usize, &mut dyn super::Games) -> bool,
}

impl Crews {
    pub const LINKED: Self =
        Self { muster: RawCrowd::muster, list_crew: RawCrowd::list_crew, start: RawCrowd::start_together };
}

/// What the last muster has found.
#[derive(Default)]
pub(crate) struct Roster {
    /// Each crew's number with each of its members, sorted. The first of a crew leads it, and claims for all.
    members: Vec<(u32, usize)>,
    /// The others, each with its leader and the operators of their action.
    pub(super) followers: Vec<(usize, usize, Range<u32>)>,
    /// The applications of those who are in no crew, the best first.
    applicants: Vec<Applicant>,
}

#[derive(Clone)]
struct Applicant {
    slot: usize,
    /// The place among its applications, and the operators of that action.
    place: usize,
    operators: Range<u32>,
    utility: f32,
}

impl Roster {
    /// Whether anybody but this member has applied for an operator's action.
    pub(super) fn wants_hands(&self, slot: usize, operator: OperatorId) -> bool {
        self.applicants.iter().any(|other| other.slot != slot && other.operators.contains(&operator.0))
    }

    /// The leader of a member's crew, with the operators of their action, unless the member leads it or is in none.
    #[inline]
    pub(super) fn leader_of(&self, slot: usize) -> Option<(usize, &Range<u32>)> {
        self.followers
            .iter()
            .find(|(follower, ..)| *follower == slot)
            .map(|(_, leader, operators)| (*leader, operators))
    }

    fn crew(&self, number: u32) -> Slots {
        self.members.iter().filter(|(crew, _)| *crew == number).map(|(_, slot)| *slot).collect()
    }
}

impl RawCrowd {
    /// Musters if a member's turn has changed what it has applied for, or its place in a crew.
    pub(super) fn follow_crew_news(&mut self, slot: usize) {
        if let Some(crews) = self.crews.filter(|_| self.members[slot].agent.has_crew_news()) {
            (crews.muster)(self);
            let applicants = self.ledger.roster.applicants.len() as u64;
            self.budget.charge(
                effort::crowd::MUSTER_MEMBER * self.members.len() as u64
                    + effort::crowd::APPLICATION * applicants,
            );
        }
    }

    pub fn muster_crews(&mut self) {
        if let Some(crews) = self.crews {
            (crews.muster)(self);
        }
    }

    /// The members of the crew that a member is in, itself too. It is empty if it is in none.
    pub fn crew_of(&self, slot: usize) -> Slots {
        self.crews.map_or_else(Slots::new, |crews| (crews.list_crew)(self, slot))
    }

    fn list_crew(&self, slot: usize) -> Slots {
        let Some(call) = self.members[slot].agent.call() else { return Slots::new() };
        let mates = self
            .members
            .iter()
            .filter(|(_, other)| other.agent.call().is_some_and(|own| own.crew == call.crew));
        mates.map(|(id, _)| id.index()).collect()
    }

    pub fn size_of_crew(&self, action: &RawInstance) -> usize {
        let crews = self.level.tables().claims().crews;
        if crews.is_empty() { 0 } else { crews.get(action.declaration) as usize }
    }

    /// Ends for all what has ended for one, fills or breaks up the crews that have lost a member, and forms new ones.
    fn muster(&mut self) {
        self.adopt_strays();
        self.read_roster();
        let mut numbers: SmallVec<[u32; 16]> =
            self.ledger.roster.members.iter().map(|(crew, _)| *crew).collect();
        numbers.dedup();
        numbers.iter().for_each(|number| self.review_crew(*number));
        let (mut number, mut place) = (numbers.last().map_or(0, |last| last.wrapping_add(1)), 0);
        while let Some(applicant) = self.ledger.roster.applicants.get(place).cloned() {
            let size = crew_size(self.level.tables(), OperatorId(applicant.operators.start)) as usize;
            if self.enlist(number, &applicant.operators, size, &[]) {
                number = number.wrapping_add(1);
            } else {
                place += 1;
            }
        }
        let mut has_news = false;
        for (_, member) in self.members.iter_mut() {
            has_news |= member.agent.take_crew_news();
        }
        self.ledger.has_changed |= has_news;
        self.read_roster();
        for place in 0..self.ledger.roster.members.len() {
            self.note_job(self.ledger.roster.members[place].1);
        }
    }

    /// After a load by name or a new grounding, members may be in an action without knowing of each other.
    fn adopt_strays(&mut self) {
        for slot in 0..self.members.slots() {
            let Some(agent) = self.members.at(slot).map(|member| &member.agent) else { continue };
            let stray = agent.executor().ongoing().zip(agent.goal()).filter(|_| agent.call().is_none());
            let Some((action, goal)) = stray.map(|(action, goal)| (action.clone(), goal.clone())) else {
                continue;
            };
            let size = self.size_of_crew(&action);
            if size == 0 {
                continue;
            }
            let calls = || self.members.iter().filter_map(|(_, member)| member.agent.call());
            let has_room = |call: &&Call| {
                call.action == action
                    && call.has_started
                    && calls().filter(|other| other.crew == call.crew).count() < size
            };
            let next = calls().map(|call| call.crew.wrapping_add(1)).max().unwrap_or(0);
            let crew = calls().find(has_room).map_or(next, |call| call.crew);
            self.members[slot].agent.join_crew(Call { crew, goal, action, has_started: true, success: None });
        }
    }

    fn read_roster(&mut self) {
        let (Roster { members, followers, applicants }, rows) =
            (&mut self.ledger.roster, self.level.tables().operators().rows);
        members.clear();
        followers.clear();
        applicants.clear();
        for (id, member) in self.members.iter() {
            let (Some(crewing), slot) = (member.agent.crewing(), id.index()) else { continue };
            if let Some(call) = &crewing.call {
                members.push((call.crew, slot));
            } else if !member.is_paused && !member.agent.is_committed() {
                let applications = crewing.applications.iter().enumerate();
                applicants.extend(
                    applications.filter(|(_, own)| own.action.is_current(&self.generations)).map(
                        |(place, own)| Applicant {
                            slot,
                            place,
                            operators: own.action.rows(&rows),
                            utility: own.utility,
                        },
                    ),
                );
            }
        }
        sort(members);
        sort_by(applicants, |a, b| {
            b.utility.total_cmp(&a.utility).then((a.slot, a.place).cmp(&(b.slot, b.place))).is_lt()
        });
        for crew in members.chunk_by(|a, b| a.0 == b.0) {
            let operators = self.members[crew[0].1].agent.call().map_or(0..0, |call| call.action.rows(&rows));
            followers.extend(crew[1..].iter().map(|(_, slot)| (*slot, crew[0].1, operators.clone())));
        }
    }

    fn review_crew(&mut self, number: u32) {
        let mut crew = self.ledger.roster.crew(number);
        let calls = crew.iter().filter_map(|slot| self.members[*slot].agent.call());
        let (has_started, success) =
            (calls.clone().any(|call| call.has_started), calls.clone().find_map(|call| call.success));
        let Some(action) = calls.clone().next().map(|call| call.action.clone()) else { return };
        let size = self.size_of_crew(&action);
        if let Some(success) = success {
            return self.end_together(&crew, &action, success.into());
        }
        if has_started {
            let goes_on = |slot: &usize| self.members[*slot].agent.executor().ongoing() == Some(&action);
            if crew.len() == size && crew.iter().all(goes_on) {
                return;
            }
        } else {
            while let Some(place) = crew.iter().position(|slot| self.members[*slot].is_paused) {
                self.dismiss(crew.remove(place));
            }
            let operators = action.rows(&self.level.tables().operators().rows);
            if crew.len() == size || !crew.is_empty() && self.enlist(number, &operators, size, &crew) {
                return;
            }
        }
        crew.iter().for_each(|slot| self.dismiss(*slot));
    }

    fn dismiss(&mut self, slot: usize) {
        self.members[slot].agent.dismiss();
        self.look_over(slot);
    }

    fn end_together(&mut self, crew: &[usize], action: &RawInstance, status: Status) {
        for &slot in crew {
            let member = &mut self.members[slot];
            if member.agent.executor().ongoing() == Some(action) {
                member.owed_halt = Some((action.clone(), member.agent.executor().starts()));
                member.agent.report(status);
            }
            member.agent.leave_crew();
            if member.seeker.held.is_some_and(|job| self.board.postings.holders[job as usize] != Some(slot)) {
                member.agent.hand_job_over();
            }
            member.is_touched = true;
        }
    }

    /// Has a member's claims and job worked out again, and queues its thought.
    fn look_over(&mut self, slot: usize) {
        let member = &mut self.members[slot];
        member.is_touched = true;
        member.rehearsed = Lazy::NONE;
        member.agent.set_staked(false);
        self.note_job(slot);
        self.schedule(slot);
    }

    /// Brings a crew up to its size with the best applicants for its action, or calls nobody. Says which.
    fn enlist(&mut self, number: u32, operators: &Range<u32>, size: usize, crew: &[usize]) -> bool {
        let mut chosen: SmallVec<[(usize, Call); 4]> = SmallVec::new();
        for applicant in
            self.ledger.roster.applicants.iter().filter(|applicant| applicant.operators == *operators)
        {
            let Some(own) =
                self.members[applicant.slot].agent.crewing().map(|own| &own.applications[applicant.place])
            else {
                continue;
            };
            let holder = self.job_of(&own.goal).and_then(|job| self.board.postings.holders[job as usize]);
            let is_ours =
                |slot: usize| crew.contains(&slot) || chosen.iter().any(|(other, _)| *other == slot);
            let is_taken = holder.is_some_and(|holder| holder != applicant.slot && !is_ours(holder));
            if crew.len() + chosen.len() < size && !is_taken && !is_ours(applicant.slot) {
                let (goal, action) = (own.goal.clone(), own.action.clone());
                chosen.push((
                    applicant.slot,
                    Call { crew: number, goal, action, has_started: false, success: None },
                ));
            }
        }
        if size == 0 || crew.len() + chosen.len() < size {
            return false;
        }
        for (slot, call) in chosen {
            self.ledger.roster.applicants.retain(|applicant| applicant.slot != slot);
            self.stand_back(slot);
            let job =
                self.job_of(&call.goal).filter(|job| self.board.postings.holders[*job as usize].is_none());
            if let Some(job) = job {
                self.members[slot].seeker.awarded = Some(job);
                self.board.postings.reserve(job, slot);
            }
            self.members[slot].agent.join_crew(call);
            self.look_over(slot);
        }
        crew.iter().for_each(|slot| self.members[*slot].agent.set_staked(false));
        true
    }

    /// The row of a goal, if it is a job.
    pub(super) fn job_of(&self, goal: &RawAim) -> Option<u32> {
        let job = goal.declared().filter(|goal| self.schema.is_job(goal.declaration))?;
        job.rows(&self.level.tables().goals().rows).next()
    }

    fn start_together(&mut self, slot: usize, games: &mut dyn super::Games) -> bool {
        let level = self.level.clone();
        let (tables, agent) = (level.tables(), &mut self.members[slot].agent);
        let Some(step) = agent.crewed_step(tables) else { return false };
        if !agent.is_aboard(tables) {
            // Nobody sets out without a crew, so it must apply first.
            agent.break_plan(0);
            agent.await_turn();
            return true;
        }
        let is_next = agent.executor().steps().first() == Some(&step);
        let crew = agent.call().map_or(Slots::new(), |call| self.ledger.roster.crew(call.crew));
        let is_full = crew.len() == crew_size(tables, step) as usize
            && crew.iter().all(|mate| self.members[*mate].agent.is_aboard(tables));
        if is_full && !is_next {
            return false;
        }
        let is_there = |mate: &usize| {
            let agent = &self.members[*mate].agent;
            agent.executor().has_next()
                && agent.executor().steps().first().copied() == agent.crewed_step(tables)
        };
        if !is_full || !crew.iter().all(is_there) {
            self.members[slot].agent.wait_for_crew();
            return true;
        }
        // The leader comes last, since only it takes places.
        let mut all = |work: fn(&mut Self, usize, &mut dyn Game) -> bool| {
            crew.iter().rev().all(|mate| {
                let mut goes_on = false;
                self.with_game(*mate, games, &mut |crowd, game| goes_on = work(crowd, *mate, game));
                goes_on
            })
        };
        if all(Self::may_start) {
            all(|crowd, slot, game| {
                crowd.begin_step(slot, game);
                true
            });
        } else if self.members[slot].agent.executor().has_next() {
            self.members[slot].agent.wait_for_crew();
        }
        true
    }
}
