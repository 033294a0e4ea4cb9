//! Ground actions as relaxed rules over nodes, factored verb by verb.

use super::factor::Table;
use super::relevance::Wanted;
use crate::Pace;
use crate::ground::{Actions, Interner, Nodes, Task};
use alloc::vec::Vec;
use bitplan_tables::{Effect, FieldId, Literal, Node, NodeId, TRUE};
use core::ops::Range;
use fixedbitset::FixedBitSet;

/// Something that an action brings about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Gain {
    Literal(Literal),
    /// The object-valued fact that starts at this bit has lost its value, whichever that was.
    Cleared(u32),
    /// A field, and its new value.
    Update(FieldId, NodeId),
}

#[derive(Clone, Default)]
pub(super) struct Rule {
    /// An id in [`Rules::outcomes`].
    pub outcome: u32,
    pub price: u32,
    /// Conditions, sorted.
    pub body: Vec<NodeId>,
    /// The actions that it stands for.
    pub members: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Rules {
    /// For each verb, its rules for any goal.
    tables: Vec<Table>,
    /// The actions that go straight from one place to another. They are not factored.
    hops: Vec<Rule>,
    /// Lists of three numbers for each effect: its condition, and the effect as [`Rules::effects`] reads it.
    outcomes: Interner,
    /// The disjunctions that factoring has made, which cost nothing to use again.
    helpers: FixedBitSet,
    /// The deletes that only a goal built at run time can ask for.
    unread: FixedBitSet,
    /// The actions whose outcomes leave those out.
    abridged: FixedBitSet,
    /// The actions that are edges of the map.
    edges: FixedBitSet,
}

/// In place of a field: the effect is a literal.
const NO_FIELD: u32 = u32::MAX;
/// In place of a field: the effect clears a fact.
const CLEARED: u32 = u32::MAX - 1;

impl Rules {
    pub async fn new(
        pace: &Pace,
        task: &mut Task,
        for_all: &Wanted,
        is_edge: &[u32],
        hops: &FixedBitSet,
    ) -> Self {
        let ends = &task.actions.rows.ends;
        let starts = [0].into_iter().chain(ends.iter().copied());
        let mut verbs: Vec<(usize, Range<u32>)> =
            starts.zip(ends).map(|(start, end)| start..*end).enumerate().collect();
        // The largest verbs gain most from helpers, which the smaller can then share.
        verbs.sort_by_key(|(_, actions)| core::cmp::Reverse(actions.len()));
        let unread = for_all.literals.zeroes().filter(|literal| !is_one_of_many(task, literal / 2)).collect();
        let abridged = FixedBitSet::with_capacity(task.actions.len() as usize);
        let edges = (0..is_edge.len()).filter(|action| is_edge[*action] != 0).collect();
        let mut rules = Self { unread, abridged, edges, ..Self::default() };
        for (verb, actions) in verbs {
            let mut table = rules.tabulate(pace, task, verb, actions, for_all, hops).await;
            table.factor(pace, &mut task.nodes, &mut rules.helpers).await;
            rules.tables.push(table);
        }
        rules
    }

    pub async fn discard(self, pace: &Pace) {
        pace.discard(self.hops).await;
    }

    async fn tabulate(
        &mut self,
        pace: &Pace,
        task: &mut Task,
        verb: usize,
        actions: Range<u32>,
        wanted: &Wanted,
        hops: &FixedBitSet,
    ) -> Table {
        let mut table = Table::new(&task.actions.shapes[verb], actions.len());
        let abridge = self.has_too_many_outcomes(task, actions.clone(), wanted);
        let (mut outcome, mut unguarded) = (Vec::new(), Vec::new());
        for action in actions {
            pace.spend(1100).await;
            outcome.clear();
            list_literals(task, action, &wanted.literals, &mut outcome);
            let clears = task.actions.clears.get(action).as_chunks().0.iter();
            outcome.extend(
                clears
                    .filter(|[_, first, _]| wanted.cleared[*first as usize])
                    .filter(|clear| takes_a_wanted_value(task, action, **clear, wanted))
                    .flat_map(|&[when, first, _]| [when, CLEARED, first]),
            );
            outcome.extend_from_slice(task.actions.updates.get(action));
            if abridge && !outcome.is_empty() {
                self.abridged.insert(action as usize);
            } else {
                list_literals(task, action, &self.unread, &mut outcome);
            }
            let price = task.actions.price[action as usize];
            let mut conjuncts = task.actions.conjuncts.get(action);
            // `at != to` holds for all places but one, so it would have every move give n facts.
            let is_implied = |conjunct: &NodeId| match task.nodes.get(*conjunct) {
                Node::Literal(literal) if !literal.value() => {
                    is_one_of_many(task, literal.bit() as usize)
                        && task.actions.sets.get(action).contains(&literal.negated().0)
                }
                _ => false,
            };
            if task.actions.prices.get(price)[1] != TRUE || conjuncts.iter().any(is_implied) {
                unguarded.clear();
                unguarded.extend(
                    conjuncts.iter().map(|conjunct| if is_implied(conjunct) { TRUE } else { *conjunct }),
                );
                if task.actions.prices.get(price)[1] != TRUE {
                    unguarded
                        .iter_mut()
                        .for_each(|conjunct| *conjunct = without_guard(&mut task.nodes, *conjunct));
                }
                conjuncts = &unguarded;
            }
            let asks_hook = |conjunct: &NodeId| task.nodes.traits(*conjunct).calls_hook;
            if self.edges.contains(action as usize) && conjuncts.iter().any(asks_hook) {
                unguarded =
                    conjuncts.iter().map(|conjunct| without_lengths(&mut task.nodes, *conjunct)).collect();
                conjuncts = &unguarded;
            }
            if outcome.is_empty() {
                continue;
            }
            if hops.contains(action as usize) {
                let from = task
                    .actions
                    .needs
                    .get(action)
                    .iter()
                    .map(|literal| Literal(*literal))
                    .filter(|literal| literal.value());
                let body = from.map(|literal| task.nodes.literal(literal)).collect();
                self.hops.push(Rule {
                    outcome: self.outcomes.insert(&outcome).0,
                    price,
                    body,
                    members: alloc::vec![action],
                });
            } else {
                table.push(
                    action,
                    self.outcomes.insert(&outcome).0,
                    price,
                    task.actions.bindings.get(action),
                    conjuncts,
                );
            }
        }
        table
    }

    /// Whether unread deletes would keep a verb from factoring, as "no longer at q" does "move to p from q".
    fn has_too_many_outcomes(&self, task: &Task, actions: Range<u32>, wanted: &Wanted) -> bool {
        if actions.len() < 64 {
            return false;
        }
        let mut set = FixedBitSet::with_capacity(wanted.literals.len());
        actions
            .clone()
            .flat_map(|action| task.actions.sets.get(action))
            .for_each(|literal| set.insert(*literal as usize));
        let (read, unread) = (set.intersection_count(&wanted.literals), set.intersection_count(&self.unread));
        actions.len().min(read.saturating_mul(unread)) > 2 * (read + unread)
    }

    /// The rules that give something wanted, with the hops apart.
    pub async fn select(
        &mut self,
        pace: &Pace,
        nodes: &mut Nodes,
        wanted: &Wanted,
    ) -> (Vec<Rule>, Vec<Rule>) {
        let mut narrowed = Vec::new();
        for outcome in (0..self.outcomes.len()).filter(|_| !wanted.any_goal) {
            let is_wanted = |[_, field, value]: &&[u32; 3]| match *field {
                NO_FIELD => wanted.literals[*value as usize],
                CLEARED => wanted.cleared[*value as usize],
                _ => wanted.fields[*field as usize],
            };
            let kept: Vec<u32> = self
                .outcomes
                .get(outcome)
                .as_chunks()
                .0
                .iter()
                .filter(is_wanted)
                .flatten()
                .copied()
                .collect();
            narrowed.push((!kept.is_empty()).then(|| self.outcomes.insert(&kept).0));
            pace.spend(500).await;
        }
        let mut rules = Vec::new();
        for table in &self.tables {
            if wanted.any_goal {
                table.list_rules(pace, nodes, &mut rules).await;
            } else {
                let mut table = table.with_outcomes(&narrowed);
                table.factor(pace, nodes, &mut self.helpers).await;
                table.list_rules(pace, nodes, &mut rules).await;
            }
        }
        let narrow = |hop: &Rule| {
            let outcome = if wanted.any_goal { hop.outcome } else { narrowed[hop.outcome as usize]? };
            Some(Rule { outcome, ..hop.clone() })
        };
        let mut hops = Vec::with_capacity(self.hops.len());
        pace.each(350, &self.hops, |hop| hops.extend(narrow(hop))).await;
        (rules, hops)
    }

    /// The deletes that a rule's outcome leaves out. Crediting the rule with all its members' is still a relaxation.
    pub fn left_out<'r>(&'r self, actions: &'r Actions, rule: &'r Rule) -> impl Iterator<Item = Literal> {
        let abridged = rule.members.iter().filter(|action| self.abridged[**action as usize]);
        let literals = abridged.flat_map(|action| actions.effects(*action)).filter_map(literal_of);
        literals.filter(|literal| self.unread.contains(literal.0 as usize))
    }

    /// An outcome's effects, each with its condition.
    pub fn effects(&self, outcome: u32) -> impl Iterator<Item = (NodeId, Gain)> {
        self.outcomes.get(outcome).as_chunks().0.iter().map(|&[condition, field, value]| {
            let gain = match field {
                NO_FIELD => Gain::Literal(Literal(value)),
                CLEARED => Gain::Cleared(value),
                _ => Gain::Update(FieldId(field), value),
            };
            (condition, gain)
        })
    }
}

#[inline]
fn literal_of(effect: Effect) -> Option<Literal> {
    match effect {
        Effect::Set(_, literal) => Some(literal),
        Effect::Clear(..) | Effect::Store(..) => None,
    }
}

#[inline]
fn list_literals(task: &Task, action: u32, kept: &FixedBitSet, outcome: &mut Vec<u32>) {
    task.actions.effects(action).for_each(|effect| {
        if let Some(literal) = literal_of(effect).filter(|literal| kept.contains(literal.0 as usize)) {
            outcome.extend_from_slice(&[effect.node(), NO_FIELD, literal.0]);
        }
    });
}

/// Whether clearing a fact can make a wanted literal true. `cover = None` does nothing for `cover != None`.
fn takes_a_wanted_value(task: &Task, action: u32, [when, first, end]: [u32; 3], wanted: &Wanted) -> bool {
    let mut values = (first..end).map(|bit| Literal::new(bit, true));
    when != TRUE
        || values.any(|value| {
            wanted.literals[value.negated().0 as usize] && !task.actions.sets.get(action).contains(&value.0)
        })
}

/// Whether a bit is one value of an object-valued fact. Every other value clears it: too many rules to keep.
fn is_one_of_many(task: &Task, bit: usize) -> bool {
    let rows = &task.facts.row_of_bit;
    [bit.wrapping_sub(1), bit + 1].into_iter().any(|beside| rows.get(beside) == Some(&rows[bit]))
}

/// A guard belongs to the price, so that its hooks are asked only when a search comes to the rule.
fn without_guard(nodes: &mut Nodes, conjunct: NodeId) -> NodeId {
    let mut parts = Vec::new();
    nodes.conjuncts(conjunct, &mut parts);
    parts.retain(|part| nodes.traits(*part).reads_state);
    nodes.and(&parts)
}

/// Leaves out a move's comparisons with hooks, such as `fuel >= travel(at, to)`. Each would be a number of its own that
/// every move changes, and each estimate would ask the game for all of them.
fn without_lengths(nodes: &mut Nodes, conjunct: NodeId) -> NodeId {
    let mut parts = Vec::new();
    nodes.conjuncts(conjunct, &mut parts);
    parts.retain(|part| !(nodes.traits(*part).calls_hook && matches!(nodes.get(*part), Node::Compare(..))));
    nodes.and(&parts)
}
