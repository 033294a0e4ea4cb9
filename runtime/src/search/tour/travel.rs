//! Shortest ways between spots, found when they are first asked for and kept for the search.
//!
//! A row holds the distances from one spot. It is good for one *gate*: one setting of the facts that guard the edges.

use crate::effort;
use crate::engine::memory::{grown, stored, weigh};
use crate::engine::{Move, Tried};
use crate::list::List;
use crate::search::heuristic::Queue;
use crate::search::task::{Task, agree};
use bitplan_tables::{Literal, OperatorId, TRUE};
use core::ops::Range;

/// The distance to a spot that no way leads to.
pub(in crate::search) const FAR: u32 = u32::MAX;
const NONE: u32 = u32::MAX;
/// In place of an edge's cost: the game has not been asked, or does not allow it.
const PENDING: u32 = u32::MAX;
const CLOSED: u32 = u32::MAX - 1;

/// A row is not ready. The caller is to hand back control, and ask again once [`Travel::advance`] has finished it.
#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Later;

#[derive(Clone, Copy, Debug)]
struct Edge {
    to: u32,
    /// Or [`PENDING`] or [`CLOSED`].
    cost: u32,
    guard: u32,
    operator: OperatorId,
}

stored!(Edge = 16);

/// The distances from one spot. The default has none, and points at a first row that is all [`FAR`].
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::search) struct Row {
    /// Where its distances start.
    first: u32,
    /// Distances up to this are final.
    radius: u32,
    settled: u32,
}

/// The run of Dijkstra's algorithm that is filling a row.
#[derive(Clone, Copy, Debug)]
struct Filling {
    gate: u32,
    source: u32,
    target: u32,
    /// How many spots to settle at least.
    least: u32,
}

#[derive(Debug, Default)]
pub(in crate::search) struct Travel {
    spots: usize,
    words: usize,
    /// The bits that guards read, up to the last word that has one.
    gate_mask: List<u64>,
    /// For each gate, a state that has it.
    gates: List<u64>,
    /// For each gate and spot, its row.
    rows: List<Row>,
    /// For each row and spot: its distance, and the spot and the operator that it is reached by.
    distances: List<u32>,
    arrivals: List<(u32, OperatorId)>,
    /// For each spot twice, where its open edges lie once they have been read: all of them, and the relays.
    listed: List<Range<u32>>,
    edges: List<Edge>,
    queue: Queue,
    filling: Option<Filling>,
    /// In a complete graph, only the source's edges and each spot's few cheapest are followed.
    uses_relays: bool,
    has_guards: bool,
    has_one_gate: bool,
}

weigh!(Travel: gate_mask, gates, rows, distances, arrivals, listed, edges, queue);

impl Travel {
    pub fn begin(&mut self, task: &mut Task<'_>) {
        let routes = &task.routes;
        (self.spots, self.words) = (routes.spots.len() as usize, task.start.len());
        self.gate_mask.clear();
        self.gate_mask.extend((0..routes.gates.len() / 2).map(|index| routes.gates.word(index)));
        self.has_one_gate = self.gate_mask.is_empty();
        (self.uses_relays, self.has_guards) = (routes.is_complete != 0, routes.guards.len() > 1);
        self.listed.reset(2 * (self.spots + 1), NONE..NONE);
        self.edges.clear();
        self.forget_rows();
        task.spend(effort::travel::BEGIN + self.listed.len());
    }

    /// Makes every gate unknown.
    pub fn forget_rows(&mut self) {
        self.gates.clear();
        self.rows.clear();
        self.distances.reset(self.spots, FAR);
        self.arrivals.clear();
        self.filling = None;
    }

    pub fn is_crowded(&self, task: &Task<'_>) -> bool {
        self.has_guards
            && self.distances.len() + self.rows.len() + 8 * self.gates.len()
                > task.tuning.row_entries as usize
    }

    /// The memory that it may take with a few more rows.
    pub fn demand(&self) -> usize {
        let room = 4 * self.spots;
        3 * grown::<u32>(self.distances.len() + room)
            + 3 * grown::<u32>(self.rows.len() + room)
            + grown::<Edge>(self.edges.len() + room)
            + grown::<u64>(self.gates.len() + 8 * self.words)
            + 48 * self.spots
    }

    pub fn gate_mask(&self) -> &[u64] {
        &self.gate_mask
    }

    /// The gate of a state.
    pub fn gate(&mut self, task: &mut Task<'_>, state: &[u64]) -> u32 {
        if self.has_one_gate && !self.gates.is_empty() {
            return 0;
        }
        let count = self.gates.len() / state.len();
        let known =
            self.gates.chunks_exact(state.len()).rposition(|other| agree(other, state, &self.gate_mask));
        task.spend(effort::travel::GATE + effort::travel::GATE_PER_KNOWN * (count - known.unwrap_or(0)));
        known.unwrap_or_else(|| {
            self.gates.extend_from_slice(state);
            self.rows.resize(self.rows.len() + self.spots, Row::default());
            count
        }) as u32
    }

    /// The cost of the shortest way, or [`FAR`].
    #[inline(always)]
    pub fn distance(&mut self, task: &mut Task<'_>, gate: u32, from: u32, to: u32) -> Result<u32, Later> {
        let row = self.row(gate, from);
        let distance = self.distances[row.first as usize + to as usize];
        if distance <= row.radius { Ok(distance) } else { self.fill(task, gate, from, to) }
    }

    /// What is known so far of the distances from a spot.
    #[inline(always)]
    pub fn row(&self, gate: u32, from: u32) -> Row {
        self.rows[gate as usize * self.spots + from as usize]
    }

    /// No way is shorter than this.
    #[inline(always)]
    pub fn at_least(&self, row: Row, to: u32) -> u32 {
        self.distances[row.first as usize + to as usize].min(row.radius)
    }

    /// Lists the operators of a way whose distance is known, last first.
    pub fn way(&self, gate: u32, from: u32, mut to: u32, operators: &mut List<OperatorId>) {
        operators.clear();
        while to != from {
            let (before, operator) = self.arrivals[self.row(gate, from).first as usize + to as usize];
            operators.push(operator);
            to = before;
        }
    }

    #[inline(never)]
    fn fill(&mut self, task: &mut Task<'_>, gate: u32, source: u32, target: u32) -> Result<u32, Later> {
        if source == target {
            return Ok(0);
        }
        let row = &mut self.rows[gate as usize * self.spots + source as usize];
        if row.first == 0 {
            row.first = self.distances.len() as u32;
            self.distances.resize(self.distances.len() + self.spots, FAR);
            self.arrivals.resize(self.distances.len(), Default::default());
        }
        // A row that has proved too short starts again, and goes four times as far.
        let (first, least) =
            (row.first, (4 * row.settled).max(if self.has_guards { 0 } else { task.tuning.row_spots }));
        self.start(task, Filling { gate, source, target, least });
        if self.advance(task) { Ok(self.distances[first as usize + target as usize]) } else { Err(Later) }
    }

    fn start(&mut self, task: &mut Task<'_>, filling: Filling) {
        let row = &mut self.rows[filling.gate as usize * self.spots + filling.source as usize];
        let distances = &mut self.distances[row.first as usize..][..self.spots];
        distances.fill(FAR);
        distances[filling.source as usize] = 0;
        (row.radius, row.settled) = (0, 0);
        self.queue.clear();
        self.queue.push(0, filling.source);
        self.filling = Some(filling);
        task.spend(effort::travel::START_ROW + self.spots);
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.filling.is_some()
    }

    /// Works on the row that was asked for, and says whether it is ready.
    pub fn advance(&mut self, task: &mut Task<'_>) -> bool {
        let Some(filling @ Filling { gate, source, target, least }) = self.filling else { return true };
        let row = gate as usize * self.spots + source as usize;
        let (first, end) = (self.rows[row].first as usize, task.slice_end());
        while let Some(distance) = self.queue.least() {
            if self.distances[first + target as usize] <= distance && self.rows[row].settled >= least {
                (self.rows[row].radius, self.filling) = (distance, None);
                return true;
            }
            while let Some(spot) = self.queue.pop_at(distance) {
                task.spend(effort::travel::SETTLE_SPOT);
                if self.distances[first + spot as usize] != distance {
                    continue;
                }
                self.rows[row].settled += 1;
                self.relax(task, gate, first, spot, spot, self.uses_relays && spot != source);
                if spot == source {
                    self.relax(task, gate, first, spot, self.spots as u32, false);
                }
                if self.uses_relays && task.routes.is_priced != 0 {
                    self.queue.clear();
                    self.rows[row].settled =
                        self.distances[first..][..self.spots].iter().filter(|way| **way != FAR).count()
                            as u32;
                    break;
                }
                if task.engine.effort >= end {
                    return false;
                }
            }
        }
        if self.uses_relays && self.distances[first + target as usize] == FAR {
            // The game has closed some edges, so the graph is not complete after all.
            self.uses_relays = false;
            self.start(task, filling);
            return false;
        }
        let is_whole = self.rows[row].settled as usize == self.spots || !self.uses_relays;
        (self.rows[row].radius, self.filling) = (if is_whole { FAR } else { FAR - 1 }, None);
        true
    }

    #[inline]
    fn relax(
        &mut self,
        task: &mut Task<'_>,
        gate: u32,
        first: usize,
        spot: u32,
        list: u32,
        relays_only: bool,
    ) {
        let key = 2 * list as usize + usize::from(relays_only);
        if self.listed[key].start == NONE {
            self.listed[key] = self.read_edges(task, list, relays_only);
        }
        let edges = &mut self.edges[self.listed[key].start as usize..self.listed[key].end as usize];
        let (distances, words) = (&mut self.distances[first..][..self.spots], task.start.len());
        let here = distances[spot as usize];
        task.spend(effort::travel::RELAX + effort::travel::RELAX_PER_EDGE * edges.len());
        let state = &self.gates[gate as usize * words..][..words];
        for edge in edges {
            if edge.cost >= CLOSED {
                let known = distances[edge.to as usize];
                if edge.cost == CLOSED
                    || known <= here
                    || edge.guard != 0 && !is_open(task, edge.guard, state)
                {
                    continue;
                }
                let after = (here > 0).then(|| self.arrivals[first + spot as usize].1);
                let step =
                    Move { operator: edge.operator, after, to_beat: (known != FAR).then(|| known - here) };
                match task.engine.try_move(step, task.start) {
                    Tried::Costs(cost) => edge.cost = cost.min(CLOSED - 1),
                    Tried::Closed => edge.cost = CLOSED,
                    Tried::Skipped => {}
                }
                if edge.cost >= CLOSED {
                    continue;
                }
            }
            let distance = here.saturating_add(edge.cost).min(FAR - 1);
            if distance < distances[edge.to as usize] && (edge.guard == 0 || is_open(task, edge.guard, state))
            {
                distances[edge.to as usize] = distance;
                self.arrivals[first + edge.to as usize] = (spot, edge.operator);
                self.queue.push(distance, edge.to);
                task.spend(effort::travel::IMPROVE);
            }
        }
    }

    /// Reads a list's edges, once for the search.
    #[inline(never)]
    fn read_edges(&mut self, task: &mut Task<'_>, list: u32, relays_only: bool) -> Range<u32> {
        let start = self.edges.len() as u32;
        let all = task.routes.edges.range(list);
        let count = if relays_only { all.len().min(task.tuning.relays as usize) } else { all.len() };
        task.spend(effort::travel::READ_EDGES + effort::travel::READ_EDGES_PER_EDGE * count);
        for index in all.take(count) {
            let operator = OperatorId(task.routes.edges.items.get(index));
            let price = task.engine.operators.get(operator).price();
            let cost = match price.plain_cost() {
                Some(cost) => task
                    .engine
                    .allows(operator)
                    .then(|| cost.saturating_add(task.engine.surcharge(operator)).min(CLOSED - 1)),
                // What hooks price is taken to be the shortest way already.
                None => (!relays_only).then_some(PENDING),
            };
            let (to, guard) = (task.routes.destinations.get(index), task.routes.guard.get(index));
            self.edges.extend(cost.map(|cost| Edge { to, cost, guard, operator }));
        }
        start..self.edges.len() as u32
    }
}

#[inline]
fn is_open(task: &mut Task<'_>, guard: u32, state: &[u64]) -> bool {
    let mut parts = task.routes.guards.get(guard);
    let condition = parts.next().unwrap_or(TRUE);
    task.spend(effort::travel::GUARD);
    parts.all(|literal| Literal(literal).holds(state))
        && (condition == TRUE || task.engine.test(condition, state))
}
