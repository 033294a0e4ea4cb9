//! Between tours and real states: folding a plan, unfolding an errand, and single steps for searches on states.

use super::*;

impl Walker {
    /// Whether the goal holds in a real state.
    #[inline]
    pub fn is_goal(&self, task: &mut Task<'_>, state: &[u64]) -> bool {
        self.decoder.applicable(&mut task.engine, self.goal, state)
            && (task.target.tests.is_empty() || task.reached(state))
    }

    /// Whether an operator whose literals hold applies in a real state. One with numbers is decoded, which is quicker.
    #[inline(always)]
    pub fn passes(&mut self, task: &mut Task<'_>, operator: OperatorId, state: &[u64]) -> bool {
        task.spend(50);
        if task.engine.operators.get(operator).plain_effects().is_some() {
            return task.engine.is_open(operator, state);
        }
        let slot = self.slot(task, operator);
        self.decoder.applicable(&mut task.engine, slot, state)
    }

    /// Writes the real state after an applicable operator, and returns its cost.
    #[inline(always)]
    pub fn advance(
        &mut self,
        task: &mut Task<'_>,
        operator: OperatorId,
        state: &[u64],
        next: &mut [u64],
    ) -> u32 {
        task.spend(130);
        let Some(slot) = self.decoder.find(operator) else {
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
        copy(&mut self.backup, &self.state);
        task.spend(200);
        if is_edge {
            task.engine.apply(operator, &self.backup, &mut self.state);
            let mut words =
                self.state.iter().zip(&self.backup).zip(self.position.iter().chain(core::iter::repeat(&0)));
            // A move that also made a flag true, such as `visited`, stays an errand.
            let bits = task.indexes.keyed.len() as usize;
            let gains = (is_plain || task.routes.has_effects != 0)
                && (0..bits.div_ceil(64)).any(|index| {
                    let flags = if bits < 64 * (index + 1) { (1 << (bits % 64)) - 1 } else { u64::MAX };
                    words
                        .next()
                        .is_some_and(|((after, before), position)| after & !before & !position & flags != 0)
                });
            if !gains {
                return Some(Errand { slot: VISIT, spot: ANYWHERE, count: 0 });
            }
            self.state.copy_from_slice(&self.backup);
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
                task.spend(260);
                if !task.engine.applicable(operator, &self.state) {
                    return Ok(false);
                }
                path.push(operator, task.engine.cost(operator, &self.state));
                copy(&mut self.backup, &self.state);
                task.engine.apply(operator, &self.backup, &mut self.state);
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
