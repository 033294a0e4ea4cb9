//! The movers, the edges between their places, and rough distances.
//!
//! A *mover* is a variable such as a hero's room, and each of its values is a *place*. Places are numbered through all movers.

use super::{NONE, Span};
use crate::effort;
use crate::engine::memory::{Stored, grown, stored, weigh};
use crate::engine::{self, Tried};
use crate::list::List;
use crate::search::task::Task;
use bitplan_tables::{Effect, Input, Literal, OperatorId, TRUE};

#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Mover {
    pub places: Span,
    /// The first of its moves that work from any place.
    anywhere: u32,
    /// Some move of it needs no other mover.
    pub is_free: bool,
    pub has_doors: bool,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::search) struct Place {
    pub literal: Literal,
    pub mover: u32,
    /// The first move that leads away.
    moves: u32,
    /// Those moves with their costs, once they have been asked for.
    edges: Option<Span>,
    /// Where its distances start, once they have been asked for.
    row: u32,
}

/// An operator that takes a mover to a place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub operator: OperatorId,
    /// [`NONE`] if it only switches the mode.
    pub to: u32,
    /// The next move from the same place.
    next: u32,
    /// It needs more than its place.
    pub is_guarded: bool,
    /// The first other mover that it needs.
    pub helper: u32,
    /// The recipe that lists what else it needs.
    pub door: u32,
    /// It changes more than its place.
    has_effects: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub operator: OperatorId,
    pub from: u32,
    pub to: u32,
    /// What it costs with all else as at the start, and the least that it can.
    pub cost: u32,
    pub least_cost: u32,
    pub door: u32,
    /// In any state it can be taken, costs the same and only moves.
    pub is_plain: bool,
}

stored!(Mover = 16, Place = 28, Move = 24, Edge = 28, f32 = 4);

#[derive(Debug, Default)]
pub(in crate::search) struct Map {
    pub movers: List<Mover>,
    pub places: List<Place>,
    /// A flag that says how the first mover travels, such as `driving`. An edge from a place to itself switches it.
    pub(super) mode: Option<Literal>,
    /// Some edge is left out, since the game has been asked for enough paths.
    pub is_cut_short: bool,
    /// For each bit of the state, its place.
    place_of_bit: List<u32>,
    /// A bit for each operator that is a move.
    is_move: List<u64>,
    pub(super) moves: List<Move>,
    pub(super) edges: List<Edge>,
    /// For each recipe that is a door, what it takes to open it at the start. Rough ways go round dear doors.
    pub(super) tolls: List<f32>,
    /// For each row and place, the distance and the last edge of the way. The places of other movers are at zero.
    distances: List<f32>,
    arrivals: List<u32>,
    /// For each row, the places that it reaches, each after the one that it is reached from.
    settled: List<u32>,
    /// While a row is filled: the distances with tolls, and the places that are reached but not settled.
    weighed: List<f32>,
    open: List<u32>,
    spare: List<u64>,
}

weigh!(Map: movers, places, place_of_bit, is_move, moves, edges, tolls, distances, arrivals, settled, weighed, open, spare);

impl Map {
    pub fn clear(&mut self) {
        self.movers.clear();
        self.places.clear();
        self.moves.clear();
        self.edges.clear();
        self.distances.clear();
        self.arrivals.clear();
        self.settled.clear();
        self.mode = None;
        self.is_cut_short = false;
    }

    /// Lists the movers that are in exactly one place at the start.
    pub(super) fn begin(&mut self, task: &mut Task<'_>) {
        self.place_of_bit.reset(64 * task.start.len(), NONE);
        self.is_move.reset(task.engine.operators.count().div_ceil(64) as usize, 0);
        for mover in 0..task.routes.movers.len() {
            let literals = task.routes.movers.get(mover).map(|bit| Literal::new(bit, true));
            if literals.clone().filter(|literal| literal.holds(task.start)).count() != 1 {
                continue;
            }
            let (first, mover) = (self.places.len(), self.movers.len() as u32);
            for literal in literals {
                self.place_of_bit[literal.bit() as usize] = self.places.len() as u32;
                self.places.push(Place { literal, mover, moves: NONE, edges: None, row: NONE });
            }
            let places = Span::since(first, &self.places);
            self.movers.push(Mover { places, anywhere: NONE, is_free: false, has_doors: false });
        }
        task.spend(effort::folded::PLACE * self.places.len() + self.place_of_bit.len() / 2);
    }

    /// The memory that it may take once every row is filled, with a state and some numbers for each place.
    pub fn demand(&self, task: &Task<'_>) -> usize {
        let (places, operators) =
            (task.routes.movers.items.len() as usize, task.engine.operators.count() as usize);
        let moves = if places == 0 { 0 } else { operators };
        let rows = places.saturating_mul(places).saturating_mul(2 * (Edge::BYTES + 12)).min(usize::MAX / 8);
        rows + grown::<Move>(moves)
            + grown::<Edge>(moves)
            + (places + 32) * (256 + 32 * task.start.len())
            + operators / 8
    }

    /// The place that a literal's bit stands for.
    #[inline]
    pub fn place_of(&self, literal: Literal) -> u32 {
        self.place_of_bit[literal.bit() as usize]
    }

    #[inline]
    pub fn mover_of(&self, place: u32) -> u32 {
        self.places.get(place as usize).map_or(NONE, |place| place.mover)
    }

    #[inline]
    pub fn is_move(&self, operator: OperatorId) -> bool {
        self.is_move[operator.index() / 64] >> (operator.0 % 64) & 1 != 0
    }

    /// Where a mover is in a state.
    #[inline]
    pub fn locate(&self, mover: usize, state: &[u64]) -> Option<u32> {
        let mut places = self.movers[mover].places.range();
        places.find(|place| self.places[*place].literal.holds(state)).map(|place| place as u32)
    }

    /// Reads the moves that lead to a place.
    pub fn read_moves(&mut self, task: &mut Task<'_>, to: u32) {
        let Place { literal, mover, .. } = self.places[to as usize];
        for operator in task.achievers(literal) {
            task.spend(effort::folded::MOVE);
            let view = task.engine.operators.get(operator);
            let is_own = |literal: Literal| self.mover_of(self.place_of(literal)) == mover;
            let (mut has_effects, mut gains, mut stores, mut is_conditional) = (false, false, false, false);
            let mut note = |literal: Literal| {
                has_effects |= !is_own(literal);
                gains |= !is_own(literal) && literal.value();
            };
            match view.plain_effects() {
                Some(literals) => literals.for_each(note),
                None => view.effects().for_each(|effect| match effect {
                    Effect::Set(when, literal) => {
                        is_conditional |= when != TRUE;
                        note(literal);
                    }
                    Effect::Clear(_, bits) => note(Literal::new(bits.first, false)),
                    Effect::Store(..) => stores = true,
                }),
            }
            // To storm a town is a choice, and no way to get somewhere else.
            if gains && stores {
                continue;
            }
            let (mut from, mut helper, mut is_guarded) = (NONE, NONE, view.condition() != TRUE);
            for needed in view.pre() {
                if !is_own(needed) {
                    is_guarded = true;
                    if needed.value() {
                        helper = helper.min(self.mover_of(self.place_of(needed)));
                    }
                } else if needed.value() {
                    from = self.place_of(needed);
                } else {
                    is_guarded |= needed != literal.negated();
                }
            }
            let first = match self.places.get_mut(from as usize) {
                Some(place) => &mut place.moves,
                None => &mut self.movers[mover as usize].anywhere,
            };
            let next = core::mem::replace(first, self.moves.len() as u32);
            has_effects |= stores || is_conditional;
            self.moves.push(Move { operator, to, next, is_guarded, helper, door: NONE, has_effects });
            self.is_move[operator.index() / 64] |= 1 << (operator.0 % 64);
            self.movers[mover as usize].is_free |= helper == NONE;
            self.movers[mover as usize].has_doors |= is_guarded;
        }
    }

    /// Adds a step that switches the mode at a place of the first mover, or with [`NONE`] anywhere.
    pub(super) fn add_switch(&mut self, operator: OperatorId, place: u32) {
        let first = match self.places.get_mut(place as usize) {
            Some(place) => &mut place.moves,
            None => &mut self.movers[0].anywhere,
        };
        let next = core::mem::replace(first, self.moves.len() as u32);
        self.moves.push(Move {
            operator,
            to: NONE,
            next,
            is_guarded: true,
            helper: NONE,
            door: NONE,
            has_effects: true,
        });
    }

    /// The edges that lead away from a place. The game is asked for their costs the first time.
    #[inline]
    pub(super) fn edges_from(&mut self, task: &mut Task<'_>, from: u32) -> Span {
        self.places[from as usize].edges.unwrap_or_else(|| self.price_edges(task, from))
    }

    #[inline(never)]
    fn price_edges(&mut self, task: &mut Task<'_>, from: u32) -> Span {
        let (place, start) = (self.places[from as usize], self.edges.len());
        self.spare.assign(task.start);
        if let Some(at_start) = self.locate(place.mover as usize, task.start) {
            self.places[at_start as usize].literal.negated().set(&mut self.spare);
        }
        place.literal.set(&mut self.spare);
        for mut index in [place.moves, self.movers[place.mover as usize].anywhere] {
            while let Some(&Move { operator, to, next, is_guarded, door, has_effects, .. }) =
                self.moves.get(index as usize)
            {
                index = next;
                task.spend(effort::folded::EDGE);
                if to == from {
                    continue;
                }
                let cost = match task.engine.operators.get(operator).price().plain_cost() {
                    Some(cost) if !task.engine.is_restricted() && !task.engine.has_surcharges() => cost,
                    _ => match task
                        .engine
                        .try_move(engine::Move { operator, after: None, to_beat: None }, &self.spare)
                    {
                        Tried::Costs(cost) => cost,
                        tried => {
                            self.is_cut_short |= tried == Tried::Skipped;
                            continue;
                        }
                    },
                };
                let is_constant = self.has_constant_cost(task, operator, place.mover);
                let (least_cost, is_plain) =
                    (if is_constant { cost } else { 0 }, is_constant && !is_guarded && !has_effects);
                self.edges.push(Edge {
                    operator,
                    from,
                    to: if to == NONE { from } else { to },
                    cost,
                    least_cost,
                    door,
                    is_plain,
                });
            }
        }
        let edges = Span::since(start, &self.edges);
        self.places[from as usize].edges = Some(edges);
        edges
    }

    /// Whether a move's cost reads no more of the state than its own mover.
    fn has_constant_cost(&self, task: &mut Task<'_>, operator: OperatorId, mover: u32) -> bool {
        let price = task.engine.operators.get(operator).price();
        let (mut is_constant, cost) = (true, price.cost());
        if price.plain_cost().is_none() {
            task.engine.reads(cost, &mut |_, input| {
                is_constant &= match input {
                    Input::Literal(literal) => self.mover_of(self.place_of(literal)) == mover,
                    Input::Field(_) => false,
                    Input::Hook => true,
                }
            });
        }
        is_constant
    }

    /// Makes sure that the distances from a place are known.
    #[inline]
    pub(super) fn survey(&mut self, task: &mut Task<'_>, from: u32) {
        if self.places[from as usize].row == NONE {
            self.fill_row(task, from);
        }
    }

    /// The distances from a place that has been surveyed, as if every door could be opened.
    #[inline(always)]
    pub(super) fn row(&self, from: u32) -> &[f32] {
        &self.distances[self.places[from as usize].row as usize..][..self.places.len()]
    }

    /// The distance between two places. It is zero if either is none, or there is no way.
    #[inline(always)]
    pub(super) fn between(&self, from: u32, to: u32) -> f32 {
        match self.places.get(from as usize).filter(|_| to != NONE) {
            Some(from) if let way @ ..f32::INFINITY = self.distances[(from.row + to) as usize] => way,
            _ => 0.0,
        }
    }

    /// The edges of all such ways from a place, each after the one before it.
    #[inline]
    pub(super) fn tree(&self, from: u32) -> impl Iterator<Item = &Edge> {
        let row = self.places[from as usize].row as usize;
        let places = self.settled[row..][..self.places.len()].iter().take_while(|place| **place != NONE);
        places.map(move |place| &self.edges[self.arrivals[row + *place as usize] as usize])
    }

    /// The edges of one such way, last first.
    #[inline]
    pub(super) fn way(&self, from: u32, to: u32) -> impl Iterator<Item = &Edge> {
        let arrivals = &self.arrivals[self.places[from as usize].row as usize..];
        let into = move |place: u32| self.edges.get(arrivals[place as usize] as usize);
        core::iter::successors(into(to), move |edge| into(edge.from))
    }

    /// Dijkstra's algorithm. A place with a doorless edge to every other is taken to have no shorter ways.
    #[inline(never)]
    fn fill_row(&mut self, task: &mut Task<'_>, source: u32) {
        let (row, count) = (self.distances.len(), self.places.len());
        let own = self.movers[self.mover_of(source) as usize].places.range();
        self.places[source as usize].row = row as u32;
        self.distances.resize(row + count, 0.0);
        self.arrivals.resize(row + count, NONE);
        self.distances[row..][own.clone()].fill(f32::INFINITY);
        self.weighed.reset(count, f32::INFINITY);
        self.distances[row + source as usize] = 0.0;
        self.weighed[source as usize] = 0.0;
        self.open.clear();
        let mut from = source;
        loop {
            let edges = self.edges_from(task, from).range();
            task.spend(effort::folded::SETTLE + effort::folded::RELAX * (edges.len() + self.open.len()));
            let mut has_tolls = false;
            for (edge, index) in self.edges[edges.clone()].iter().zip(edges.start as u32..) {
                let (to, toll) =
                    (edge.to as usize, self.tolls.get(edge.door as usize).copied().unwrap_or(0.0));
                let weighed = self.weighed[from as usize] + edge.cost as f32 + toll;
                if weighed < self.weighed[to] {
                    if self.weighed[to].is_infinite() {
                        self.open.push(edge.to);
                    }
                    has_tolls |= toll > 0.0;
                    self.weighed[to] = weighed;
                    self.distances[row + to] = self.distances[row + from as usize] + edge.cost as f32;
                    self.arrivals[row + to] = index;
                }
            }
            let weight = |index: &usize| self.weighed[self.open[*index] as usize].to_bits();
            match (0..self.open.len()).min_by_key(weight) {
                Some(_) if from == source && !has_tolls && self.open.len() + 1 == own.len() => break,
                Some(nearest) => from = self.open.swap_remove(nearest),
                None => break,
            }
            self.settled.push(from);
        }
        self.settled.extend_from_slice(&self.open);
        self.settled.resize(row + count, NONE);
    }
}
