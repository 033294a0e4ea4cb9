//! Runs errands in an imagined state, and unfolds them into operators.

mod real;

use super::travel::{FAR, Later, Travel};
use super::{ANYWHERE, Errand, VISIT};
use crate::effort;
use crate::engine::memory::{grown, stored, weigh};
use crate::engine::{Decoder, Reads, Write};
use crate::list::List;
use crate::search::path::Path;
use crate::search::task::Task;
use bitplan_tables::{Literal, OperatorId};

/// What a walker knows besides its state. The state's own position is written only when something reads it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::search) struct Mark {
    pub spot: u32,
    pub gate: u32,
    pub cost: u64,
}

/// What travel has to know of a decoded operator.
#[derive(Clone, Copy, Debug)]
struct Traits {
    /// Its checks can be made before setting off, and are all there is to it.
    is_simple: bool,
    /// Its checks depend on the way or on the position.
    checks_on_arrival: bool,
    /// It has no place of its own, but reads the position.
    is_pinned: bool,
    moves: bool,
    writes_gate: bool,
    /// The next of its variants once that is decoded, or [`NO_VARIANT`] or [`UNDECODED`].
    variant: u32,
    /// Its set of siblings, or zero.
    family: u32,
}

stored!(Mark = 16, Traits = 16);

const NO_VARIANT: u32 = u32::MAX;
const UNDECODED: u32 = u32::MAX - 1;

#[derive(Debug, Default)]
pub(in crate::search) struct Walker {
    pub state: List<u64>,
    pub mark: Mark,
    pub decoder: Decoder,
    pub travel: Travel,
    /// The bits of the position, up to its last word. Empty if the start is at no spot, so that moves are errands like any other.
    position: List<u64>,
    /// Those, and what travel deletes.
    travelled: List<u64>,
    pub has_side_effects: bool,
    traits: List<Traits>,
    goal: u32,
    pub goal_reads_position: bool,
    backup: List<u64>,
    writes: List<Write>,
    reads: List<u64>,
    way: List<OperatorId>,
    pub is_prepared: bool,
}

weigh!(Walker: state, decoder, travel, position, travelled, traits, backup, writes, reads, way);

impl Walker {
    /// Forgets the last search.
    pub fn clear(&mut self) {
        self.is_prepared = false;
    }

    /// The memory that it may take after one more slice.
    pub fn demand(&self) -> usize {
        if self.is_prepared {
            self.travel.demand() + self.decoder.demand() + grown::<Traits>(self.traits.len()) + 4096
        } else {
            0
        }
    }

    /// Sets up for this search, unless it has.
    pub fn prepare(&mut self, task: &mut Task<'_>) {
        if core::mem::replace(&mut self.is_prepared, true) {
            return;
        }
        let routes = &task.routes;
        let words = if routes.spot_of(task.start).is_some() { routes.end_word } else { 0 };
        self.position.clear();
        self.position.extend((0..words).map(|index| routes.position.word(index)));
        self.travelled.assign(&self.position);
        if words > 0 && !routes.lost.is_empty() {
            self.travelled.resize(task.start.len(), 0);
        }
        routes
            .lost
            .iter()
            .filter(|_| words > 0)
            .for_each(|literal| Literal(literal).negated().set(&mut self.travelled));
        self.has_side_effects = routes.has_effects != 0 || !routes.lost.is_empty();
        self.travel.begin(task);
        self.decoder.clear();
        self.traits.clear();
        self.goal = self.decoder.decode_goal(&mut task.engine, task.target);
        self.reads.reset(task.start.len(), 0);
        Reads(&mut task.engine, &mut self.reads).target(task.target);
        self.goal_reads_position = overlap(&self.reads, &self.position);
        self.traits.push(Traits {
            is_simple: false,
            checks_on_arrival: false,
            is_pinned: false,
            moves: false,
            writes_gate: false,
            variant: NO_VARIANT,
            family: 0,
        });
        task.spend(effort::walker::PREPARE);
    }

    /// Whether travel is folded away.
    #[inline]
    pub fn is_folded(&self) -> bool {
        !self.position.is_empty()
    }

    /// Starts in a state at no cost. Fails if travel is folded and the state is at no spot.
    pub fn begin(&mut self, task: &mut Task<'_>, state: &[u64]) -> bool {
        self.state.assign(state);
        self.mark = Mark::default();
        self.locate(task)
    }

    /// Reads the spot and the gate off the state.
    fn locate(&mut self, task: &mut Task<'_>) -> bool {
        if !self.is_folded() {
            return true;
        }
        task.spend(effort::walker::LOCATE);
        self.mark.gate = self.travel.gate(task, &self.state);
        task.routes.spot_of(&self.state).map(|spot| self.mark.spot = spot).is_some()
    }

    /// Writes the position into the state.
    pub fn sync(&mut self, task: &mut Task<'_>) {
        if self.is_folded() {
            self.state.iter_mut().zip(&self.position).for_each(|(word, position)| *word &= !position);
            task.routes
                .spots
                .get(self.mark.spot)
                .for_each(|bit| Literal::new(bit, true).set(&mut self.state));
            task.spend(effort::walker::WRITE_POSITION);
        }
    }

    #[inline]
    pub fn reached(&mut self, task: &mut Task<'_>) -> bool {
        if self.goal_reads_position {
            self.sync(task);
        }
        task.spend(effort::walker::TEST_GOAL);
        self.decoder.applicable(&mut task.engine, self.goal, &self.state)
            && (task.target.tests.is_empty() || task.reached(&self.state))
    }

    /// The decoder's index of an operator.
    #[inline(always)]
    pub fn slot(&mut self, task: &mut Task<'_>, operator: OperatorId) -> u32 {
        self.decoder.find(operator).unwrap_or_else(|| self.decode(task, operator))
    }

    #[inline]
    pub fn operator(&self, slot: u32) -> OperatorId {
        self.decoder.operators[slot as usize].id
    }

    #[inline(never)]
    fn decode(&mut self, task: &mut Task<'_>, operator: OperatorId) -> u32 {
        let is_placed = self.is_folded() && task.routes.place_of(operator).len() > 0;
        let slot = self.decoder.decode(
            &mut task.engine,
            operator,
            task.start,
            if is_placed { &self.position } else { &[] },
        );
        let (checks_on_arrival, has_nodes) =
            (self.decoder.checks_any(slot, &self.travelled), self.decoder.has_nodes(slot));
        let mut is_pinned = !is_placed && self.decoder.checks_any(slot, &self.position);
        if has_nodes && !is_placed && self.is_folded() {
            self.reads.reset(task.start.len(), 0);
            Reads(&mut task.engine, &mut self.reads).operator(operator);
            is_pinned |= overlap(&self.reads, &self.position);
        }
        let moves = self.decoder.may_write(slot, &self.position);
        let writes_gate = self.is_folded() && self.decoder.may_write(slot, self.travel.gate_mask());
        let variant = if task.routes.next_variant(operator).is_some() { UNDECODED } else { NO_VARIANT };
        let is_simple = !checks_on_arrival && !has_nodes && !moves;
        self.traits.push(Traits {
            is_simple,
            checks_on_arrival,
            is_pinned,
            moves,
            writes_gate,
            variant,
            family: task.routes.family_of(operator),
        });
        task.spend(effort::walker::DECODE);
        slot
    }

    /// Whether two operators gain the same.
    #[inline]
    pub fn are_siblings(&self, a: u32, b: u32) -> bool {
        let family = self.traits[a as usize].family;
        a == b || family != 0 && family == self.traits[b as usize].family
    }

    /// Whether an operator has to be told where it is done.
    pub fn needs_spot(&self, task: &Task<'_>, slot: u32) -> bool {
        self.is_folded()
            && (self.traits[slot as usize].is_pinned || task.routes.place_of(self.operator(slot)).len() > 0)
    }

    /// The operator, or else its least surcharged variant, that may apply in `state` once the character is there.
    #[inline(always)]
    pub fn usable(&mut self, task: &mut Task<'_>, slot: u32, state: Option<&[u64]>) -> Option<u32> {
        let traits = &self.traits[slot as usize];
        task.spend(effort::walker::USABLE);
        if self.decoder.may_apply(slot, state.unwrap_or(&self.state)) || traits.checks_on_arrival {
            return Some(slot);
        }
        if traits.variant == NO_VARIANT { None } else { self.usable_variant(task, slot, state) }
    }

    fn usable_variant(&mut self, task: &mut Task<'_>, first: u32, state: Option<&[u64]>) -> Option<u32> {
        let mut slot = first;
        let mut best = None;
        loop {
            if self.traits[slot as usize].variant == UNDECODED {
                let Some(next) = task.routes.next_variant(self.operator(slot)) else { break };
                self.traits[slot as usize].variant = self.slot(task, next);
            }
            slot = self.traits[slot as usize].variant;
            if slot == first {
                break;
            }
            task.spend(effort::walker::USABLE_VARIANT);
            if self.decoder.may_apply(slot, state.unwrap_or(&self.state)) {
                let surcharge = task.engine.surcharge(self.operator(slot));
                if best.is_none_or(|(_, least)| surcharge < least) {
                    best = Some((slot, surcharge));
                }
                if surcharge == 0 {
                    break;
                }
            }
        }
        best.map(|(slot, _)| slot)
    }

    /// How far a spot is from here.
    #[inline(always)]
    pub fn distance(&mut self, task: &mut Task<'_>, spot: u32) -> Result<u32, Later> {
        if spot == ANYWHERE {
            Ok(0)
        } else {
            self.travel.distance(task, self.mark.gate, self.mark.spot, spot)
        }
    }

    /// Goes to an errand's spot and does as much of it as can be done, which is what it returns.
    ///
    /// If that is nothing, or the answer has to wait, nothing changes.
    #[inline(never)]
    pub fn run(&mut self, task: &mut Task<'_>, errand: Errand) -> Result<Errand, Later> {
        let slot = if errand.slot == VISIT { Some(VISIT) } else { self.usable(task, errand.slot, None) };
        let Some(slot) = slot else { return Ok(Errand { count: 0, ..errand }) };
        let distance = self.distance(task, errand.spot)?;
        let travels = errand.spot != ANYWHERE && errand.spot != self.mark.spot;
        let count = match self.traits.get(slot as usize) {
            _ if distance == FAR => 0,
            Some(Traits { is_simple: true, .. }) if !travels || !self.has_side_effects => {
                self.mark.spot = if travels { errand.spot } else { self.mark.spot };
                self.mark.cost += u64::from(distance);
                self.repeat(task, slot, errand.count)
            }
            _ => self.run_with_care(task, Errand { slot, ..errand }, distance),
        };
        Ok(Errand { slot, count, ..errand })
    }

    /// Runs an errand that may fail after the character has set off.
    #[inline(never)]
    fn run_with_care(&mut self, task: &mut Task<'_>, errand: Errand, distance: u32) -> u32 {
        let mark = self.mark;
        self.backup.assign(&self.state);
        task.spend(effort::walker::RUN_WITH_CARE);
        let traits = self.traits.get(errand.slot as usize).copied();
        let count = match traits {
            _ if errand.spot != ANYWHERE
                && errand.spot != mark.spot
                && !self.go(task, errand.spot, distance) =>
            {
                0
            }
            None => (errand.spot != mark.spot).into(),
            Some(Traits { is_simple, moves, .. }) => {
                if !is_simple {
                    self.sync(task);
                }
                let applies = self.decoder.applies_here(&mut task.engine, errand.slot, &self.state);
                let count = if applies {
                    self.repeat(
                        task,
                        errand.slot,
                        if moves && errand.spot != ANYWHERE { 1 } else { errand.count },
                    )
                } else {
                    0
                };
                if moves && count > 0 && !self.locate(task) { 0 } else { count }
            }
        };
        if count == 0 {
            self.state.copy_from_slice(&self.backup);
            self.mark = mark;
        }
        count
    }

    fn go(&mut self, task: &mut Task<'_>, spot: u32, distance: u32) -> bool {
        if task.routes.has_effects == 0 {
            task.routes.lost.iter().for_each(|literal| Literal(literal).set(&mut self.state));
            (self.mark.spot, self.mark.cost) = (spot, self.mark.cost + u64::from(distance));
            return true;
        }
        self.travel.way(self.mark.gate, self.mark.spot, spot, &mut self.way);
        self.sync(task);
        let mut writes_gate = false;
        while let Some(operator) = self.way.pop() {
            let slot = self.slot(task, operator);
            let Some(cost) = self.take(task, slot) else { return false };
            self.mark.cost += u64::from(cost);
            writes_gate |= self.traits[slot as usize].writes_gate;
        }
        self.mark.spot = spot;
        if writes_gate {
            self.mark.gate = self.travel.gate(task, &self.state);
        }
        true
    }

    /// Takes one step in a state whose position is written, if the engine allows it. Returns its cost.
    #[inline]
    fn take(&mut self, task: &mut Task<'_>, slot: u32) -> Option<u32> {
        task.spend(effort::walker::TAKE);
        self.decoder.applicable(&mut task.engine, slot, &self.state).then_some(())?;
        let cost = self.decoder.cost(&mut task.engine, slot, &self.state);
        self.decoder.apply(&mut task.engine, slot, &mut self.state, 1);
        Some(cost)
    }

    /// Uses an operator that applies here up to `most` times, and returns how many.
    #[inline(always)]
    fn repeat(&mut self, task: &mut Task<'_>, slot: u32, most: u32) -> u32 {
        let is_linear = self.decoder.operators[slot as usize].is_linear;
        let mut count = 0;
        loop {
            let uses = if most > 1 && is_linear { self.decoder.uses(slot, &self.state, most) } else { 1 };
            self.mark.cost +=
                u64::from(self.decoder.cost(&mut task.engine, slot, &self.state)) * u64::from(uses);
            self.decoder.apply(&mut task.engine, slot, &mut self.state, uses);
            task.spend(if uses > 1 { effort::walker::MANY_USES } else { effort::walker::ONE_USE });
            count += uses;
            if count >= most || is_linear || !self.decoder.applies_here(&mut task.engine, slot, &self.state) {
                break;
            }
        }
        if self.traits[slot as usize].writes_gate {
            self.mark.gate = self.travel.gate(task, &self.state);
        }
        count
    }
}

fn overlap(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}
