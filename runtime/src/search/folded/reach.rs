//! Where each mover can really go from one state: Dijkstra's algorithm with a state at each stop, so that fuel and doors count.
//!
//! A *stop* is a place, in the [mode](Map::mode) that the state has or in the other. So a way can be: walk to the truck, get in,
//! drive, get out, and walk the rest.

use super::NONE;
use super::map::{Edge, Map};
use crate::effort;
use crate::engine::memory::weigh;
use crate::list::List;
use crate::search::path::Path;
use crate::search::task::Task;
use crate::search::tour::Walker;

const FAR: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(in crate::search) struct Reach {
    origin: List<u64>,
    /// For each mover, whether its ways from there are known.
    is_explored: List<bool>,
    /// For each stop: its distance, the stop and the edge that it is reached by, and the state on arrival once it is settled.
    /// A place has the stops `2 * place` and, for the other mode, `2 * place + 1`.
    distances: List<u32>,
    arrivals: List<(u32, u32)>,
    states: List<u64>,
    open: List<u32>,
    way: List<u32>,
}

weigh!(Reach: origin, is_explored, distances, arrivals, states, open, way);

impl Reach {
    pub fn begin(&mut self, map: &Map, origin: &[u64]) {
        self.origin.assign(origin);
        self.is_explored.reset(map.movers.len(), false);
        self.distances.reset(2 * map.places.len(), FAR);
        self.arrivals.reset(2 * map.places.len(), (NONE, NONE));
        self.states.resize(2 * map.places.len() * origin.len(), 0);
    }

    /// The stop at a place, in a `mode` or else the nearer, and the cost of the way there.
    #[inline]
    pub fn find(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        map: &mut Map,
        to: u32,
        mode: Option<bool>,
    ) -> Option<(u32, u32)> {
        let place = map.places[to as usize];
        let switches = mode
            .zip(map.mode)
            .filter(|_| place.mover == 0)
            .map(|(wanted, flag)| wanted != flag.holds(&self.origin));
        if place.literal.holds(&self.origin) && switches != Some(true) {
            return Some((2 * to, 0));
        }
        if !self.is_explored[place.mover as usize] {
            self.explore(task, walker, map, place.mover as usize);
        }
        let [same, other] = [2 * to, 2 * to + 1].map(|stop| (stop, self.distances[stop as usize]));
        Some(if switches.unwrap_or(other.1 < same.1) { other } else { same })
            .filter(|(_, distance)| *distance != FAR)
    }

    /// Takes the way to a stop in `state`, where other movers may have gone first. Adds its steps to `path`.
    pub fn travel(
        &mut self,
        task: &mut Task<'_>,
        walker: &mut Walker,
        map: &Map,
        mut stop: u32,
        state: &mut [u64],
        path: &mut Path,
    ) -> Option<()> {
        self.way.clear();
        while let (before, edge) = self.arrivals[stop as usize]
            && before != NONE
        {
            self.way.push(edge);
            stop = before;
        }
        while let Some(index) = self.way.pop() {
            let edge = &map.edges[index as usize];
            map.places[edge.from as usize].literal.holds(state).then_some(())?;
            path.push(edge.operator, cost_of(task, walker, edge, state)?);
            take(task, walker, map, edge, state);
        }
        Some(())
    }

    #[inline(never)]
    fn explore(&mut self, task: &mut Task<'_>, walker: &mut Walker, map: &mut Map, mover: usize) {
        self.is_explored[mover] = true;
        let Some(source) = map.locate(mover, &self.origin) else { return };
        let (source, words) = (2 * source as usize, self.origin.len());
        self.distances[source] = 0;
        self.states[source * words..][..words].copy_from_slice(&self.origin);
        self.open.clear();
        self.relax(task, walker, map, source);
        // Where one can go straight to any place, that is taken to be the shortest way.
        if map.mode.is_none() && self.open.len() + 1 == map.movers[mover].places.len() {
            return;
        }
        while let Some((nearest, _)) =
            self.open.iter().enumerate().min_by_key(|(_, stop)| self.distances[**stop as usize])
        {
            let stop = self.open.swap_remove(nearest) as usize;
            let (before, edge) = self.arrivals[stop];
            self.states.copy_within(before as usize * words..(before as usize + 1) * words, stop * words);
            take(task, walker, map, &map.edges[edge as usize], &mut self.states[stop * words..][..words]);
            self.relax(task, walker, map, stop);
        }
    }

    fn relax(&mut self, task: &mut Task<'_>, walker: &mut Walker, map: &mut Map, from: usize) {
        let edges = map.edges_from(task, from as u32 / 2).range();
        task.spend(effort::folded::SETTLE + effort::folded::RELAX * (edges.len() + self.open.len()));
        let (here, state) =
            (self.distances[from], &self.states[from * self.origin.len()..][..self.origin.len()]);
        for (edge, index) in map.edges[edges.clone()].iter().zip(edges.start as u32..) {
            let to = 2 * edge.to as usize + ((from % 2) ^ usize::from(edge.to == edge.from));
            let known = &mut self.distances[to];
            if here.saturating_add(edge.least_cost) < *known
                && let Some(cost) = cost_of(task, walker, edge, state)
                && here.saturating_add(cost) < *known
            {
                if *known == FAR {
                    self.open.push(to as u32);
                }
                *known = here + cost;
                self.arrivals[to] = (from as u32, index);
            }
        }
    }
}

/// What an edge costs in a state that is at its start, if it can be taken.
#[inline]
fn cost_of(task: &mut Task<'_>, walker: &mut Walker, edge: &Edge, state: &[u64]) -> Option<u32> {
    if edge.is_plain {
        return Some(edge.cost);
    }
    let slot = walker.slot(task, edge.operator);
    task.spend(effort::folded::CHECK);
    let is_open = walker.decoder.applicable(&mut task.engine, slot, state);
    is_open.then(|| walker.decoder.cost(&mut task.engine, slot, state))
}

#[inline]
fn take(task: &mut Task<'_>, walker: &mut Walker, map: &Map, edge: &Edge, state: &mut [u64]) {
    task.spend(effort::folded::TAKE);
    if edge.is_plain {
        map.places[edge.from as usize].literal.negated().set(state);
        map.places[edge.to as usize].literal.set(state);
    } else {
        let slot = walker.slot(task, edge.operator);
        walker.decoder.apply(&mut task.engine, slot, state, 1);
    }
}
