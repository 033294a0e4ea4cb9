//! Between tours and real states: folding a plan, unfolding an errand, and single steps for searches on states.

use super::*;
use crate::effort;
use bitplan_tables::{Effect, TRUE};

impl Walker {
    /// Whether the goal holds in a real state.
    #[inline]
    pub fn is_goal(&self, task: &mut Task<'_>, state: &[u64]) -> bool {
        self.decoder.applicable(&mut task.engine, self.goal, state)
            && (task.target.tests.is_empty() || task.reached(state))
    }

    /// Whether an operator whose literals hold applies in a real state. With `DECODES`, one with numbers is decoded, which is quicker.
    #[inline(always)]
    pub fn passes<const DECODES: bool>(
        &mut self,
        task: &mut Task<'_>,
        operator: OperatorId,
        state: &[u64],
    ) -> bool {
        task.spend(effort::walker::TEST);
        if task.engine.operators.get(operator).plain_effects().is_some() {
            return task.engine.is_open(operator, state);
        }
        if !DECODES {
            return task.engine.passes(operator, state);
        }
        let slot = self.slot(task, operator);
        self.decoder.applicable(&mut task.engine, slot, state)
    }

    /// Writes the real state after an applicable operator, and returns its cost.
    #[inline(always)]
    pub fn advance<const DECODES: bool>(
        &mut self,
        task: &mut Task<'_>,
        operator: OperatorId,
        state: &[u64],
        next: &mut [u64],
    ) -> u32 {
        task.spend(effort::walker::ADVANCE);
        let Some(slot) = self.decoder.find(operator).filter(|_| DECODES) else {
            task.engine.apply(operator, state, next);
            return task.engine.cost(operator, state);
        };
        next.copy_from_slice(state);
        self.decoder.apply(&mut task.engine, slot, next, 1);
        self.decoder.cost(&mut task.engine, slot, state)
    }

    /// Takes a step of a real plan, and gives it as an errand unless it is only travel. `None` if it cannot be folded.
    pub fn fold(&mut self, task: &mut Task<'_>, operator: OperatorId) -> Option<Errand> {
        let is_edge = self.is_folded() && task.routes.is_edge(operator);
        let is_plain = task.engine.operators.get(operator).plain_effects().is_some();
        let (mut effects, has_effects) =
            (task.engine.operators.get(operator).effects(), task.routes.has_effects != 0);
        task.spend(effort::walker::FOLD);
        // A move that also makes a flag true, such as `visited`, stays an errand.
        let is_flag = |literal: Literal| {
            self.position.get(literal.word()).is_none_or(|word| word & literal.mask() == 0)
        };
        let gains = |effect| match effect {
            Effect::Set(when, literal)
                if literal.value() && is_flag(literal) && !literal.holds(&self.state) =>
            {
                when == TRUE || task.engine.test(when, &self.state)
            }
            Effect::Set(..) | Effect::Clear(..) | Effect::Store(..) => false,
        };
        if is_edge && !((is_plain || has_effects) && effects.any(gains)) {
            task.engine.advance(operator, &mut self.state, &mut self.writes);
            return Some(Errand { slot: VISIT, spot: ANYWHERE, count: 0 });
        }
        let slot = self.slot(task, operator);
        let mut place = task.routes.place_of(operator);
        let spot = match self.needs_spot(task, slot) {
            true if place.len() == 1 => place.next()?,
            true => task.routes.spot_of(&self.state)?,
            false => ANYWHERE,
        };
        self.decoder.apply(&mut task.engine, slot, &mut self.state, 1);
        Some(Errand { slot, spot, count: 1 })
    }

    /// Adds an errand's operators to a real path, with every condition checked. The state's position must be written.
    pub fn unfold(&mut self, task: &mut Task<'_>, errand: Errand, path: &mut Path) -> Result<bool, Later> {
        if self.distance(task, errand.spot)? == FAR {
            return Ok(false);
        }
        let (mut moves, mut writes_gate) = (false, false);
        if errand.spot != ANYWHERE {
            self.travel.way(self.mark.gate, self.mark.spot, errand.spot, &mut self.way);
            while let Some(operator) = self.way.pop() {
                task.spend(effort::walker::UNFOLD_MOVE);
                if !task.engine.applicable(operator, &self.state) {
                    return Ok(false);
                }
                path.push(operator, task.engine.cost(operator, &self.state));
                task.engine.advance(operator, &mut self.state, &mut self.writes);
            }
            (self.mark.spot, writes_gate) = (errand.spot, task.routes.has_effects != 0);
        }
        for _ in (0..errand.count).filter(|_| errand.slot != VISIT) {
            let Some(cost) = self.take(task, errand.slot) else { return Ok(false) };
            path.push(self.operator(errand.slot), cost);
            let traits = self.traits[errand.slot as usize];
            (moves, writes_gate) = (traits.moves, writes_gate || traits.writes_gate);
        }
        if writes_gate && self.is_folded() {
            self.mark.gate = self.travel.gate(task, &self.state);
        }
        Ok(!moves || self.locate(task))
    }
}
