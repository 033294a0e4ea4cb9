//! Goal selection: the goals that an agent weighs, their order, and the one that it pursues.

use super::jobs::{JobView, as_job, is_job};
use super::lazy::Lazy;
use super::scales::Scales;
use super::{Agent, Aim};
use crate::scheduler::{Candidate, Remark};
use crate::typed::domain::instance_at;
use crate::typed::goal::{Wanted, level_goal};
use crate::{Domain, Objective, Utility};
use alloc::vec::Vec;
use bitplan_tables::Goals;

/// About how many instructions it takes to find a goal's row.
const LOOKUP_EFFORT: u64 = 500;

#[derive(Clone)]
pub(super) struct GoalSelector<D: Domain> {
    list: List<D>,
    scope: Scope,
    current: Option<Aim<D>>,
    /// The utility with which it took up the current goal, if that has a `when:`. Otherwise NaN.
    commitment: Utility,
    /// The current goal has a `do:`, and the agent's `methods` are its.
    pub is_under_way: bool,
}

/// Which goals count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Those of the level, and the listed ones.
    All,
    Listed,
}

/// The goals that the game gave. A single one, with its declared utility, takes no heap.
#[derive(Clone)]
enum List<D: Domain> {
    One(Aim<D>),
    Many(Lazy<Vec<Listed<D>>>),
}

#[derive(Clone)]
pub(crate) struct Listed<D: Domain> {
    pub goal: Aim<D>,
    /// It takes the place of the declared utility.
    pub utility: Option<Utility>,
}

pub(crate) struct GoalsSnapshot<D: Domain> {
    pub listed: Vec<Listed<D>>,
    pub scope: Scope,
    pub current: Option<Aim<D>>,
    pub commitment: Option<Utility>,
}

impl<D: Domain> From<Vec<Listed<D>>> for List<D> {
    fn from(listed: Vec<Listed<D>>) -> Self {
        match listed.as_slice() {
            [] => Self::Many(Lazy::new()),
            [Listed { goal, utility: None }] => Self::One(goal.clone()),
            _ => {
                let mut many = Lazy::new();
                *many.make() = listed;
                Self::Many(many)
            }
        }
    }
}

impl<D: Domain> GoalSelector<D> {
    pub fn new() -> Self {
        Self::restore(GoalsSnapshot {
            listed: Vec::new(),
            scope: Scope::All,
            current: None,
            commitment: None,
        })
    }

    #[cfg(feature = "serde")]
    pub fn snapshot(&self) -> GoalsSnapshot<D> {
        let commitment = (!self.commitment.is_nan()).then_some(self.commitment);
        GoalsSnapshot { listed: self.to_vec(), scope: self.scope, current: self.current.clone(), commitment }
    }

    pub fn restore(GoalsSnapshot { listed, scope, current, commitment }: GoalsSnapshot<D>) -> Self {
        let commitment = commitment.filter(|_| current.is_some()).unwrap_or(Utility::NAN);
        Self { list: listed.into(), scope, current, commitment, is_under_way: false }
    }

    pub fn current(&self) -> Option<&Aim<D>> {
        self.current.as_ref()
    }

    pub fn is_current(&self, goal: &Aim<D>) -> bool {
        self.current() == Some(goal)
    }

    pub fn take_up(&mut self, goal: &Aim<D>) {
        if !self.is_current(goal) {
            (self.current, self.commitment, self.is_under_way) = (Some(goal.clone()), Utility::NAN, false);
        }
    }

    /// Makes the current goal, which is this candidate, independent of its `when:`.
    pub fn commit_to(&mut self, candidate: Candidate) {
        if candidate.has_trigger && self.commitment.is_nan() {
            self.commitment = candidate.utility;
        }
    }

    pub fn drop_current(&mut self) {
        (self.current, self.commitment, self.is_under_way) = (None, Utility::NAN, false);
    }

    /// Each goal with the utility that the game gave it.
    fn listed(&self) -> impl Iterator<Item = (&Aim<D>, Option<Utility>)> {
        let (one, many) = match &self.list {
            List::One(goal) => (Some((goal, None)), None),
            List::Many(many) => (None, many.get()),
        };
        one.into_iter().chain(many.into_iter().flatten().map(|entry| (&entry.goal, entry.utility)))
    }

    fn to_vec(&self) -> Vec<Listed<D>> {
        self.listed().map(|(goal, utility)| Listed { goal: goal.clone(), utility }).collect()
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Vec<Listed<D>>)) {
        if let List::Many(many) = &mut self.list
            && let Some(listed) = many.get_mut()
        {
            return edit(listed);
        }
        let mut listed = self.to_vec();
        edit(&mut listed);
        self.list = listed.into();
    }

    /// Says whether that changed anything, as do `add` and `remove`.
    fn set<G: Objective<D>>(&mut self, goals: impl IntoIterator<Item = G>) -> bool {
        let mut goals = goals.into_iter().peekable();
        let same = self
            .listed()
            .take_while(|(own, utility)| utility.is_none() && goals.next_if(|goal| own.is(goal)).is_some())
            .count();
        if self.scope == Scope::Listed && same == self.listed().count() && goals.peek().is_none() {
            return false;
        }
        self.edit(|listed| {
            listed.truncate(same);
            listed.extend(goals.map(|goal| Listed { goal: Aim::new(goal.wanted()), utility: None }));
        });
        self.scope = Scope::Listed;
        true
    }

    fn add(&mut self, goal: impl Objective<D>, utility: Option<Utility>) -> bool {
        let mut has_changed = true;
        self.edit(|listed| match listed.iter_mut().find(|entry| entry.goal.is(&goal)) {
            Some(entry) => has_changed = core::mem::replace(&mut entry.utility, utility) != utility,
            None => listed.push(Listed { goal: Aim::new(goal.wanted()), utility }),
        });
        has_changed
    }

    fn remove(&mut self, goal: impl Objective<D>) -> bool {
        let is_listed = self.listed().any(|(own, _)| own.is(&goal));
        if is_listed {
            self.edit(|listed| listed.retain(|entry| !entry.goal.is(&goal)));
        }
        is_listed
    }

    pub fn goal_of(&self, goals: &Goals<'_>, candidate: Candidate) -> Aim<D> {
        match candidate.index.checked_sub(goals.rows.count()) {
            Some(index) => match &self.list {
                List::One(goal) => goal.clone(),
                List::Many(many) => many.get().map_or(&[][..], Vec::as_slice)[index as usize].goal.clone(),
            },
            None if level_goal::<D>(goals).is_some_and(|own| goals.rows.of(own).start <= candidate.index) => {
                Aim::new(Wanted::OfLevel)
            }
            None => Aim::new(Wanted::Declared(instance_at(&goals.rows, candidate.index))),
        }
    }

    /// Whether it weighs the level's goals, and not only the listed ones.
    pub fn weighs_all(&self) -> bool {
        self.scope == Scope::All
    }

    pub fn lists(&self, goal: D::Goal) -> bool {
        self.listed().any(|(listed, _)| listed.declared() == Some(goal))
    }

    /// How many goals it may weigh.
    pub fn count(&self, goals: &Goals<'_>) -> usize {
        goals.rows.count() as usize + self.listed().count()
    }

    /// Weighs the goals. The current one counts even if it is met, and this says whether it is.
    ///
    /// Where jobs are shared out, it lists of the level's jobs only its own.
    pub fn rank(
        &self,
        scales: &mut Scales<'_, '_>,
        jobs: Option<&JobView<'_, D>>,
        ranking: &mut Vec<Candidate>,
    ) -> bool {
        let (goals, commitment) = (scales.goals, (!self.commitment.is_nan()).then_some(self.commitment));
        let mut is_current_met = false;
        let mut weigh = |row: Option<u32>, given: Option<Utility>, is_current: bool, index: u32| {
            let is_met = row.is_some_and(|row| scales.is_met(row));
            is_current_met |= is_met && is_current;
            let mut remark = if is_met { Remark::Met } else { Remark::None };
            let utility = match (row, commitment.filter(|_| is_current)) {
                _ if is_met && !is_current => Utility::NEG_INFINITY,
                (Some(row), None) if !scales.is_triggered(row) => {
                    remark = if is_met { remark } else { Remark::NotTriggered };
                    Utility::NEG_INFINITY
                }
                (_, commitment) => {
                    let utility = given.unwrap_or_else(|| row.map_or(0.0, |row| scales.utility(row)));
                    // Only the game can rule out a goal that the agent is committed to.
                    let floor =
                        commitment.filter(|_| given.is_none_or(|given| given > Utility::NEG_INFINITY));
                    floor.map_or(utility, |floor| utility.max(floor))
                }
            };
            let has_trigger = row.is_some_and(|row| goals.trigger(row).is_some());
            Candidate { utility, is_current, has_trigger, is_free_job: false, remark, index }
        };
        if self.scope == Scope::All {
            let current = self.current.as_ref().and_then(|goal| goal.wanted().row(&goals));
            let own_job = jobs.and_then(|jobs| Wanted::<D>::Declared(jobs.own?).row(&goals));
            for declaration in 0..goals.rows.ends.len() {
                let mut rows = goals.rows.of(declaration);
                let uncounted = jobs
                    .filter(|_| is_job::<D>(declaration))
                    .map(|jobs| (jobs.hook_reads, jobs.hook_reads.get()));
                if uncounted.is_some() {
                    rows = own_job.filter(|row| rows.contains(row)).map_or(0..0, |row| row..row + 1);
                }
                ranking.extend(rows.map(|row| weigh(Some(row), None, current == Some(row), row)));
                uncounted.into_iter().for_each(|(reads, before)| reads.set(before));
            }
        }
        let (declared, mut lists_taken_job) = (ranking.len(), false);
        for ((goal, utility), index) in self.listed().zip(goals.rows.count()..) {
            let row = goal.wanted().row(&goals);
            if let Some(Ok(place)) =
                row.map(|row| ranking[..declared].binary_search_by_key(&row, |one| one.index))
            {
                ranking[place].rule_out(Remark::Replaced);
            }
            let (mut candidate, job) = (weigh(row, utility, self.is_current(goal), index), as_job(goal));
            if let Some((jobs, job)) = jobs.zip(job).filter(|(jobs, job)| jobs.own != Some(*job))
                && candidate.counts()
                && candidate.utility <= jobs.price(job)
            {
                lists_taken_job = true;
                candidate.rule_out(Remark::Taken);
            }
            ranking.push(candidate);
        }
        scales.waits_for_job = lists_taken_job;
        scales.engine.effort += LOOKUP_EFFORT * (ranking.len() - declared + 1) as u64;
        is_current_met
    }
}

impl<D: Domain> Agent<D> {
    /// Weighs only these goals, by their declared utilities. Of equals, the earlier comes first.
    #[must_use]
    pub fn with_goals<G: Objective<D>>(mut self, goals: impl IntoIterator<Item = G>) -> Self {
        self.set_goals(goals);
        self
    }

    /// As [`with_goals`](Self::with_goals). A plan for a goal that stays is kept.
    pub fn set_goals<G: Objective<D>>(&mut self, goals: impl IntoIterator<Item = G>) {
        if self.goals.set(goals) {
            self.decision.invalidate();
        }
    }

    /// Weighs a goal of any kind with this utility, in place of any that it had. Minus infinity rules it out.
    pub fn add_goal(&mut self, goal: impl Objective<D>, utility: Utility) {
        if self.goals.add(goal, Some(utility)) {
            self.decision.invalidate();
        }
    }

    /// Takes back a goal that [`add_goal`](Self::add_goal) or [`set_goals`](Self::set_goals) gave.
    pub fn remove_goal(&mut self, goal: impl Objective<D>) {
        if self.goals.remove(goal) {
            self.decision.invalidate();
        }
    }
}
