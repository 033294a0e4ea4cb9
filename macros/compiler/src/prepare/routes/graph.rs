//! Finds the spots of a position, the edges between them, and the spots where each action can be done.

use super::position::Position;
use crate::Pace;
use crate::ground::{Interner, Map, Task};
use crate::prepare::operators::plain_cost;
use alloc::{vec, vec::Vec};
use bitplan_tables::{Effect, Input, Literal, Node, NodeId, OwnedLists, OwnedRoutes, TRUE, halves};
use fixedbitset::FixedBitSet;

/// A position with more spots than this for each of its bits is taken for something else.
const SPOTS_PER_BIT: usize = 4;
/// This many are allowed in any case, so that a rider and a horse can each be in any of thirty places.
const SPARE_SPOTS: usize = 1024;
/// How many spots may be tried against actions, for each action, before the position is given up.
const TRIES_PER_ACTION: usize = 32;
const SPARE_TRIES: usize = 1 << 16;
/// With fewer places than this, a complete graph needs no short cut in the relaxed task.
const FEWEST_HUBS: usize = 12;
/// The most deletes that travel may be taken to make as a whole.
const MOST_LOST: usize = 4;

/// What a node reads, as far as travel cares.
#[derive(Clone, Copy, Default, PartialEq)]
struct Reads {
    position: bool,
    other: bool,
    /// A number that moves change.
    fuel: bool,
}

struct Chart<'c> {
    pace: &'c Pace,
    task: &'c Task,
    position: &'c Position,
    reads: Vec<Reads>,
    spots: OwnedLists,
    /// For each bit, the spots that have it.
    with_bit: OwnedLists,
    tries_left: usize,
}

/// The routes and the hops, unless the position has too many spots.
pub(super) async fn chart(
    pace: &Pace,
    task: &mut Task,
    position: &Position,
) -> Option<(OwnedRoutes<'static>, FixedBitSet)> {
    let tries_left = TRIES_PER_ACTION * task.actions.len() as usize + SPARE_TRIES;
    let (spots, with_bit) = Default::default();
    let mut chart =
        Chart { pace, task, position, reads: reads(pace, task, position).await, spots, with_bit, tries_left };
    chart.find_spots().await?;
    let mut routes = OwnedRoutes { is_sole: position.is_sole.into(), ..OwnedRoutes::default() };
    chart.find_places(&mut routes).await?;
    let guards = chart.find_edges(&mut routes).await?;
    let hops = chart.find_hops(&mut routes);
    pace.spend(170 * routes.destinations.len()).await;
    let mut mask = vec![0; task.facts.words as usize];
    position.bits.ones().for_each(|bit| Literal::new(bit as u32, true).set(&mut mask));
    (routes.position, routes.spots) = (halves(&mask), chart.spots);
    write_guards(task, &guards, &mut routes);
    Some((routes, hops))
}

async fn reads(pace: &Pace, task: &Task, position: &Position) -> Vec<Reads> {
    let stores =
        position.moves.ones().flat_map(|action| task.actions.stores.get(action as u32).iter().step_by(2));
    let fuel: FixedBitSet = stores.map(|field| *field as usize).collect();
    let mut all: Vec<Reads> = Vec::with_capacity(task.nodes.len());
    for node in (0..task.nodes.len() as NodeId).map(|id| task.nodes.get(id)) {
        let inputs = node.inputs().map(|input| match input {
            Input::Literal(literal) if position.bits.contains(literal.bit() as usize) => {
                Reads { position: true, ..Reads::default() }
            }
            Input::Field(field) => Reads { position: false, other: true, fuel: fuel.contains(field.index()) },
            Input::Literal(_) | Input::Hook => Reads { other: true, ..Reads::default() },
        });
        let is_logic = matches!(node, Node::Literal(_) | Node::And(_) | Node::Or(_) | Node::Same(..));
        let children = task.nodes.children_of(node).filter_map(|child| all.get(child as usize).copied());
        all.push(inputs.chain(children).fold(Reads { other: !is_logic, ..Reads::default() }, |a, b| Reads {
            position: a.position | b.position,
            other: a.other | b.other,
            fuel: a.fuel | b.fuel,
        }));
        pace.spend(170 + 30 * node.inputs().count()).await;
    }
    all
}

impl Chart<'_> {
    fn is_position(&self, literal: u32) -> bool {
        self.position.bits[literal as usize / 2]
    }

    fn spend(&mut self, tries: usize) -> Option<()> {
        self.tries_left = self.tries_left.checked_sub(tries)?;
        Some(())
    }

    /// A bit of the position that an action needs set.
    fn key(&self, action: u32) -> Option<u32> {
        let needs = self.task.actions.needs.get(action).iter().filter(|literal| self.is_position(**literal));
        let bits = needs.map(|literal| Literal(*literal)).filter(|literal| literal.value()).map(Literal::bit);
        bits.min_by_key(|bit| if self.with_bit.is_empty() { 0 } else { self.with_bit.get(*bit).len() })
    }

    fn needs_hold(&self, action: u32, spot: &[u32]) -> bool {
        let needs = self.task.actions.needs.get(action).iter().filter(|literal| self.is_position(**literal));
        needs.map(|literal| Literal(*literal)).all(|literal| spot.contains(&literal.bit()) == literal.value())
    }

    /// Whether a condition that reads only the position holds at a spot.
    fn holds(&self, id: NodeId, spot: &[u32]) -> bool {
        let node = self.task.nodes.get(id);
        match node {
            Node::Literal(literal) => spot.contains(&literal.bit()) == literal.value(),
            Node::Same(pairing, holds) => {
                holds
                    == pairing
                        .literals(true)
                        .any(|pair| pair.iter().all(|literal| spot.contains(&literal.bit())))
            }
            Node::Or(_) => self.task.nodes.children_of(node).any(|part| self.holds(part, spot)),
            _ => self.task.nodes.children_of(node).all(|part| self.holds(part, spot)),
        }
    }

    /// Writes the position after an action, and says whether the action surely makes it so.
    fn after(&self, action: u32, spot: &[u32], next: &mut Vec<u32>) -> bool {
        next.clear();
        next.extend_from_slice(spot);
        let mut is_sure = true;
        self.task.actions.effects(action).for_each(|effect| match effect {
            Effect::Clear(when, bits) if self.position.bits[bits.first as usize] => {
                next.retain(|bit| !bits.contains(*bit));
                is_sure &= when == TRUE;
            }
            Effect::Set(when, literal) if self.is_position(literal.0) => {
                next.retain(|bit| *bit != literal.bit());
                next.extend(literal.value().then_some(literal.bit()));
                is_sure &= when == TRUE;
            }
            Effect::Clear(..) | Effect::Set(..) | Effect::Store(..) => {}
        });
        next.sort_unstable();
        is_sure
    }

    fn writes_position(&self, action: u32) -> bool {
        self.task.actions.sets.get(action).iter().any(|literal| self.is_position(*literal))
    }

    /// Every value of a single variable is a spot. Of several, only what actions lead to from the level's start is.
    async fn find_spots(&mut self) -> Option<()> {
        let (bits, actions) = (&self.position.bits, &self.task.actions);
        let is_set = |bit: &u32| self.task.facts.initial[*bit as usize / 32] >> (bit % 32) & 1 != 0;
        let start: Vec<u32> = bits.ones().map(|bit| bit as u32).filter(is_set).collect();
        let mut found = Interner::default();
        if self.position.is_single {
            bits.ones().for_each(|bit| _ = found.insert(&[bit as u32]));
            (start.len() <= 1).then_some(())?;
        } else {
            found.insert(&start);
            // An action is listed under the last bit that it needs, and those that need none after all bits.
            let last_need = |action| {
                let needs = actions.needs.get(action).iter().rev();
                needs
                    .copied()
                    .find(|literal| Literal(*literal).value() && self.is_position(*literal))
                    .map_or(bits.len() as u32, |literal| literal / 2)
            };
            let writers = (0..actions.len()).filter(|action| self.writes_position(*action));
            let keyed = OwnedLists::grouped(
                bits.len() + 1,
                &writers.map(|action| (last_need(action), action)).collect::<Vec<_>>(),
            );
            let (mut done, mut next, most) =
                (0, Vec::new(), SPARE_SPOTS.max(SPOTS_PER_BIT * bits.count_ones(..)));
            while done < found.len() {
                let spot = found.get(done).to_vec();
                for &action in spot.iter().chain([&(bits.len() as u32)]).flat_map(|bit| keyed.get(*bit)) {
                    self.spend(1)?;
                    self.pace.spend(250).await;
                    if self.needs_hold(action, &spot) && self.after(action, &spot, &mut next) {
                        found.insert(&next);
                    }
                }
                done += 1;
                (found.len() as usize <= most).then_some(())?;
            }
        }
        let mut sorted: Vec<&[u32]> = (0..found.len()).map(|spot| found.get(spot)).collect();
        sorted.sort_unstable();
        sorted.into_iter().for_each(|spot| _ = self.spots.push(spot));
        self.with_bit = self.spots.inverted(bits.len());
        Some(())
    }

    /// Spots that include all where a condition on the position holds, if few do.
    fn narrow(&self, id: NodeId) -> Option<Vec<u32>> {
        let node = self.task.nodes.get(id);
        let mut parts = self.task.nodes.children_of(node).map(|part| self.narrow(part));
        match node {
            Node::Literal(literal) => literal.value().then(|| self.with_bit.get(literal.bit()).to_vec()),
            Node::Same(pairing, true) => {
                Some(pairing.literals(true).flat_map(|[a, _]| self.with_bit.get(a.bit())).copied().collect())
            }
            Node::Or(_) => parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat()),
            _ => parts.find_map(|spots| spots),
        }
    }

    /// The parts of an action's condition that read the position and nothing else.
    fn local_conjuncts(&self, action: u32) -> Vec<NodeId> {
        let mut parts = Vec::new();
        self.task.nodes.conjuncts(self.task.actions.condition[action as usize], &mut parts);
        parts.retain(|part| self.reads[*part as usize] == Reads { position: true, ..Reads::default() });
        parts
    }

    async fn find_places(&mut self, routes: &mut OwnedRoutes<'_>) -> Option<()> {
        let (mut places, mut known) = (Interner::default(), Map::<(Vec<u32>, Vec<NodeId>), u32>::default());
        places.insert(&[]);
        let mut spots = Vec::new();
        for action in 0..self.task.actions.len() {
            self.pace.spend(700).await;
            let conjuncts = self.local_conjuncts(action);
            let needs = || {
                self.task
                    .actions
                    .needs
                    .get(action)
                    .iter()
                    .copied()
                    .filter(|literal| self.is_position(*literal))
            };
            let question = (!conjuncts.is_empty()).then(|| (needs().collect(), conjuncts.clone()));
            if let Some(place) = question.as_ref().and_then(|question| known.get(question)) {
                routes.place.push(*place);
                continue;
            }
            spots.clear();
            match self.key(action) {
                Some(bit) => spots.extend_from_slice(self.with_bit.get(bit)),
                None => {
                    spots.extend(conjuncts.iter().find_map(|part| self.narrow(*part)).into_iter().flatten());
                    spots.sort_unstable();
                    spots.dedup();
                }
            }
            self.spend(spots.len())?;
            spots.retain(|spot| {
                let spot = self.spots.get(*spot);
                self.needs_hold(action, spot) && conjuncts.iter().all(|part| self.holds(*part, spot))
            });
            let place = places.insert(&spots).0;
            known.extend(question.map(|question| (question, place)));
            routes.place.push(place);
        }
        (0..places.len()).for_each(|place| _ = routes.places.push(places.get(place)));
        Some(())
    }

    /// Whether an action makes something true besides the position.
    fn gains(&self, action: u32) -> bool {
        self.task.actions.effects(action).any(|effect| match effect {
            Effect::Set(_, literal) => literal.value() && !self.is_position(literal.0),
            Effect::Clear(..) | Effect::Store(..) => false,
        })
    }

    /// Lists the edges, and returns each guard as its conjuncts' count, those conjuncts and its literals.
    async fn find_edges(&mut self, routes: &mut OwnedRoutes<'_>) -> Option<Interner> {
        let (actions, anywhere) = (&self.task.actions, self.spots.len());
        let is_pure = |action| {
            actions.is_plain(action)
                && actions.sets.get(action).iter().all(|literal| self.is_position(*literal))
        };
        let moves = (0..actions.len()).filter(|action| {
            self.position.moves[*action as usize] || self.writes_position(*action) && is_pure(*action)
        });
        let mut moves: Vec<u32> = moves.collect();
        // Where plain moves lead everywhere, one that gains or spends something besides is an errand.
        let destinations = |moves: &mut dyn Iterator<Item = &u32>| {
            let sets = moves
                .flat_map(|action| actions.sets.get(*action))
                .filter(|literal| Literal(**literal).value() && self.is_position(**literal));
            sets.map(|literal| *literal as usize).collect::<FixedBitSet>().count_ones(..)
        };
        let is_plain = |action: &u32| !self.gains(*action) && actions.stores.get(*action).is_empty();
        let mut plain = Vec::new();
        self.pace.each(300, &moves, |action| plain.extend(Some(*action).filter(is_plain))).await;
        if 4 * destinations(&mut plain.iter()) >= 3 * destinations(&mut moves.iter()) {
            moves = plain;
        }
        self.pace.spend(150 * moves.len()).await;
        let cost = |action: &u32| plain_cost(self.task, actions.price[*action as usize]).unwrap_or(u32::MAX);
        self.pace.sort_by(&mut moves, 50, |a, b| cost(a).cmp(&cost(b))).await;
        let (mut guards, mut edges, mut next, mut guard) =
            (Interner::default(), Vec::new(), Vec::new(), Vec::new());
        guards.insert(&[0]);
        routes.is_edge = vec![0; actions.len() as usize];
        routes.is_priced = moves.first().is_some_and(|cheapest| cost(cheapest) == u32::MAX).into();
        let spot_ids: Vec<u32> = (0..anywhere).collect();
        for action in moves {
            self.pace.spend(900).await;
            self.list_guard(action, &mut guard, routes);
            let guard = guards.insert(&guard).0;
            let place = routes.places.get(routes.place[action as usize]);
            let is_unplaced = place.is_empty() && self.key(action).is_none();
            let sources = if !is_unplaced {
                place
            } else if self.position.is_single {
                &[anywhere]
            } else {
                &spot_ids[..]
            };
            self.spend(sources.len())?;
            for &from in sources {
                let spot = if from == anywhere { &[] } else { self.spots.get(from) };
                if self.after(action, spot, &mut next) {
                    routes.is_edge[action as usize] = 1;
                    let to = spot_ids.binary_search_by(|spot| self.spots.get(*spot).cmp(&next));
                    edges.extend(
                        to.ok().map(|to| (from, action, to as u32, guard)).filter(|edge| edge.2 != from),
                    );
                }
            }
        }
        self.pace.sort_by(&mut edges, 15, |a, b| a.0.cmp(&b.0)).await;
        routes.edges = OwnedLists::grouped(
            anywhere as usize + 1,
            &edges.iter().map(|edge| (edge.0, edge.1)).collect::<Vec<_>>(),
        );
        (routes.destinations, routes.guard) = edges.iter().map(|edge| (edge.2, edge.3)).unzip();
        self.pace.spend(60 * edges.len()).await;
        self.list_side_effects(routes).await;
        Some(guards)
    }

    /// What cannot be read once for a whole way is left out, and found by walking it.
    fn list_guard(&self, action: u32, guard: &mut Vec<u32>, routes: &mut OwnedRoutes<'_>) {
        guard.clear();
        guard.push(0);
        self.task.nodes.conjuncts(self.task.actions.condition[action as usize], guard);
        let mut index = 0;
        guard.retain(|part| {
            index += 1;
            let reads = self.reads[*part as usize];
            routes.has_effects |= u32::from(index > 1 && reads.other && (reads.fuel || reads.position));
            index == 1 || !reads.fuel && !reads.position
        });
        guard[0] = guard.len() as u32 - 1;
        guard.extend(
            self.task.actions.needs.get(action).iter().filter(|literal| !self.is_position(**literal)),
        );
    }

    async fn list_side_effects(&self, routes: &mut OwnedRoutes<'_>) {
        for action in (0..self.task.actions.len()).filter(|action| routes.is_edge[*action as usize] == 1) {
            self.task.actions.effects(action).for_each(|effect| match effect {
                Effect::Clear(_, bits) if self.position.bits[bits.first as usize] => {}
                Effect::Set(_, literal)
                    if self.is_position(literal.0) || routes.lost.contains(&literal.0) => {}
                Effect::Set(TRUE, literal) if !literal.value() && routes.lost.len() < MOST_LOST => {
                    routes.lost.push(literal.0)
                }
                Effect::Clear(..) | Effect::Set(..) | Effect::Store(..) => routes.has_effects = 1,
            });
            self.pace.spend(350).await;
            // A cost that changes with the state is only known on the way.
            let cost = self.task.actions.prices.get(self.task.actions.price[action as usize])[0];
            routes.has_effects |= u32::from(self.task.nodes.traits(cost).reads_state);
        }
    }

    /// Notes whether the graph is complete, and if so returns the edges that a relaxed task can treat as hops.
    fn find_hops(&self, routes: &mut OwnedRoutes<'_>) -> FixedBitSet {
        let count = self.spots.len() as usize;
        let reaches_all = |from: u32, start: &mut usize| {
            let range = *start..*start + routes.edges.get(from).len();
            *start = range.end;
            let open = range.filter(|edge| routes.guard[*edge] == 0);
            open.map(|edge| routes.destinations[edge] as usize).collect::<FixedBitSet>().count_ones(..) + 1
                == count
        };
        let mut start = 0;
        let is_complete = count >= FEWEST_HUBS && (0..count as u32).all(|from| reaches_all(from, &mut start));
        routes.is_complete = is_complete.into();
        let actions = &self.task.actions;
        let is_hop = |action: &&u32| {
            let mut needs = actions
                .needs
                .get(**action)
                .iter()
                .filter(|literal| Literal(**literal).value() || !self.is_position(**literal));
            needs.next().is_some_and(|literal| self.is_position(*literal))
                && needs.next().is_none()
                && actions.condition[**action as usize] == TRUE
        };
        let edges = routes.edges.items();
        // Moves of one price factor into 2n rules anyway.
        let varies =
            edges.iter().any(|action| actions.price[*action as usize] != actions.price[edges[0] as usize]);
        edges
            .iter()
            .filter(|_| is_complete && varies && self.position.is_single)
            .filter(is_hop)
            .map(|action| *action as usize)
            .collect()
    }
}

fn write_guards(task: &mut Task, guards: &Interner, routes: &mut OwnedRoutes<'_>) {
    let (mut gates, mut open) = (vec![0; task.facts.words as usize], Vec::new());
    for guard in (0..guards.len()).map(|guard| guards.get(guard)) {
        let (conjuncts, literals) = guard[1..].split_at(guard[0] as usize);
        literals.iter().for_each(|literal| Literal(literal & !1).set(&mut gates));
        open.extend_from_slice(conjuncts);
        routes.guards.push_all([task.nodes.and(conjuncts)].into_iter().chain(literals.iter().copied()));
    }
    let mut seen = FixedBitSet::with_capacity(task.nodes.len());
    while let Some(id) = open.pop() {
        let node = task.nodes.get(id);
        node.inputs().for_each(|input| match input {
            Input::Literal(literal) => gates[literal.word()] |= literal.mask(),
            Input::Field(field) => {
                let field = task.nodes.fields[field.index()];
                gates[field.word()] |= field.mask();
            }
            Input::Hook => {}
        });
        open.extend(task.nodes.children_of(node).filter(|child| !seen.put(*child as usize)));
    }
    routes.gates = halves(&gates[..gates.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1)]);
}
