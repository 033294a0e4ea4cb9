//! Spoils a tour on purpose, so that building it up again may find other means.

use super::tour::Tour;
use crate::effort;
use crate::random::{below, combine};
use crate::search::scratch::weigh;
use crate::search::task::Task;
use crate::search::tour::{ANYWHERE, Errand, VISIT};
use crate::search::workspace::Workspace;
use alloc::vec::Vec;
use bitplan_tables::OperatorId;

/// How many errands are looked at for a ban, and how many actions for one that can be added.
const DRAWS: usize = 12;
/// The most operators that are banned at once.
const MOST_BANNED: usize = 256;
/// The most perturbations that are remembered.
const MOST_TRIED: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    /// Does without an errand's verb: cook, and do not dine out.
    #[default]
    BanVerb,
    /// Does without its operator: the other key, the other door.
    BanOperator,
    /// Builds the tour anew from an errand on, with blurred distances.
    Restart,
    /// Takes out a few errands in a row.
    Remove,
    /// Ends the tour early with some action that can be done there, such as taking a tool.
    Invest,
}

/// The order in which they take turns, by what each saves for its work on games.
const KINDS: [Kind; 10] = {
    use Kind::*;
    [BanVerb, BanVerb, Invest, BanOperator, BanVerb, Remove, Invest, Restart, BanOperator, Invest]
};

#[derive(Debug, Default)]
pub(super) struct Perturbation {
    pub kind: Kind,
    turn: usize,
    seed: u64,
    /// A hash of each ban that has been tried lately.
    tried: Vec<u64>,
}

weigh!(Perturbation: tried);

impl Perturbation {
    pub fn begin(&mut self) {
        (self.turn, self.seed) = (0, 0);
        self.tried.clear();
    }

    /// Whether what is built next should take the places that the tour passes to be free.
    pub fn keeps_route(&self) -> bool {
        !matches!(self.kind, Kind::Restart | Kind::Invest)
    }

    /// Changes a replayed tour, and may ban some rules for the next build.
    pub fn apply(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, tour: &mut Tour) {
        let index = self.draw(task, workspace, tour);
        workspace.builder.seed =
            (self.kind == Kind::Restart || below(&mut self.seed, 2) == 0).then_some(self.seed);
        task.spend(
            effort::local_search::PERTURB + effort::local_search::PERTURB_PER_ERRAND * tour.errands.len(),
        );
        let first = match self.kind {
            Kind::BanVerb | Kind::BanOperator => self.ban(task, workspace, tour, index),
            Kind::Restart => {
                tour.errands.truncate(index);
                index
            }
            Kind::Remove => {
                let length = 1 + below(&mut self.seed, 4);
                tour.errands.drain(index..tour.errands.len().min(index + length));
                index
            }
            Kind::Invest => self.invest(task, workspace, tour),
        };
        // The builder adds the last walk again.
        while tour.errands.pop_if(|errand| errand.slot == VISIT).is_some() {}
        tour.invalidate(first.min(tour.errands.len()), task.start.len());
    }

    /// Chooses a kind and an errand. Bans go to the dearest errand that has not had one, since the most is saved there.
    fn draw(&mut self, task: &mut Task<'_>, workspace: &Workspace, tour: &Tour) -> usize {
        if self.tried.len() >= MOST_TRIED || self.turn.is_multiple_of(8 * KINDS.len()) {
            self.tried.clear();
        }
        loop {
            (self.kind, self.turn) = (KINDS[self.turn % KINDS.len()], self.turn + 1);
            if !matches!(self.kind, Kind::BanVerb | Kind::BanOperator) {
                return below(&mut self.seed, tour.errands.len());
            }
            let first = below(&mut self.seed, tour.errands.len().saturating_sub(DRAWS) + 1);
            let mut best = None;
            for (index, errand) in tour
                .errands
                .iter()
                .enumerate()
                .skip(first)
                .take(DRAWS)
                .filter(|(_, errand)| errand.slot != VISIT)
            {
                let operator = workspace.walker.operator(errand.slot).0;
                let key = if self.kind == Kind::BanVerb {
                    task.engine.operators.rows.get(operator).0
                } else {
                    operator
                };
                let hash = combine(self.kind as u64, key.into());
                let price = workspace.walker.decoder.operators[errand.slot as usize].cost.unwrap_or(1);
                // Its own cost counts several times, as the way there is often shared with other errands.
                let cost = tour.marks[index + 1].cost - tour.marks[index].cost
                    + 3 * u64::from(price) * u64::from(errand.count);
                best = best.max((!self.tried.contains(&hash)).then_some((cost, index, hash)));
                task.spend(effort::local_search::DRAW);
            }
            if let Some((_, index, hash)) = best {
                self.tried.push(hash);
                return index;
            }
        }
    }

    /// Takes out an errand's operator or verb, and keeps it out. Returns the first index that has changed.
    fn ban(
        &mut self,
        task: &mut Task<'_>,
        workspace: &mut Workspace,
        tour: &mut Tour,
        index: usize,
    ) -> usize {
        let (walker, slot) = (&workspace.walker, tour.errands[index].slot);
        if slot == VISIT {
            return index;
        }
        let (operator, rows) = (walker.operator(slot).0, task.engine.operators.rows);
        let verb = rows.of(rows.get(operator).0);
        let banned = if self.kind == Kind::BanVerb && verb.len() <= MOST_BANNED {
            verb
        } else {
            operator..operator + 1
        };
        task.spend(effort::local_search::BAN * banned.len());
        banned
            .clone()
            .filter_map(|operator| task.relaxed.rule_of(OperatorId(operator)))
            .for_each(|rule| workspace.guide.additive.ban(rule));
        let is_banned =
            |errand: &Errand| errand.slot != VISIT && banned.contains(&walker.operator(errand.slot).0);
        let first = tour.errands.iter().position(is_banned).unwrap_or(index);
        tour.errands.retain(|errand| !is_banned(errand));
        first
    }

    /// Returns where the tour now ends.
    fn invest(&mut self, task: &mut Task<'_>, workspace: &mut Workspace, tour: &mut Tour) -> usize {
        let (walker, words, seed) = (&mut workspace.walker, task.start.len(), &mut self.seed);
        for _ in 0..DRAWS {
            task.spend(effort::local_search::INVESTMENT);
            // Where the table serves many goals, most of its actions are for the others.
            let rule = match workspace.guide.additive.cone_rules() {
                Some(rules) => rules.get(below(seed, rules.len())).copied(),
                None => Some(below(seed, task.relaxed.actions as usize) as u32),
            };
            let Some(rule) = rule.filter(|rule| *rule < task.relaxed.actions) else { continue };
            let mut members = task.relaxed.members(rule);
            let is_errand = |operator: &OperatorId| !walker.is_folded() || !task.routes.is_edge(*operator);
            let Some(operator) = members.nth(below(seed, members.len())).filter(is_errand) else { continue };
            let slot = walker.slot(task, operator);
            let start = if below(seed, 2) == 0 { 0 } else { below(seed, tour.errands.len()) };
            let Some(index) = (start..tour.errands.len())
                .find(|index| walker.usable(task, slot, Some(tour.state(*index, words))).is_some())
            else {
                continue;
            };
            let mut place = task.routes.place_of(operator);
            let spot = if walker.is_folded() && place.len() > 0 {
                place.nth(below(seed, place.len()))
            } else {
                None
            };
            tour.errands.truncate(index);
            tour.errands.push(Errand { slot, spot: spot.unwrap_or(ANYWHERE), count: 1 });
            return index;
        }
        tour.errands.clear();
        0
    }
}
