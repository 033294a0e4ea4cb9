//! Guesses which bits say where the character is. A wrong guess makes plans no worse than no guess.

use crate::Pace;
use crate::ground::Task;
use alloc::{vec, vec::Vec};
use bitplan_tables::{Literal, OwnedLists};
use fixedbitset::FixedBitSet;

/// How many flags that moves both read and write may join the position.
const MOST_FLAGS: usize = 4;

/// How many times as much an action counts that only moves a variable, or only needs it.
const PURE_WEIGHT: u32 = 8;

/// A variable with fewer values than this is a switch, and no mover.
const FEWEST_PLACES: usize = 3;
/// The most movers that are listed.
const MOST_MOVERS: usize = 16;

pub(super) struct Position {
    pub bits: FixedBitSet,
    /// It is a single variable, of which one bit is set at a time.
    pub is_single: bool,
    /// Nearly all actions that move anything move it.
    pub is_sole: bool,
    /// The actions that pass one of its variables from one value to another.
    pub moves: FixedBitSet,
}

/// Sets of bits of which one is set at a time, each known by one of its bits.
struct Variables(Vec<u32>);

impl Variables {
    fn of(&mut self, mut bit: u32) -> u32 {
        while self.0[bit as usize] != bit {
            self.0[bit as usize] = self.0[self.0[bit as usize] as usize];
            bit = self.0[bit as usize];
        }
        bit
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.of(a), self.of(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

fn set_bits(literals: &[u32]) -> impl Iterator<Item = u32> {
    literals.iter().map(|literal| Literal(*literal)).filter(|literal| literal.value()).map(Literal::bit)
}

/// The likeliest position with the variables that moves tie to it, such as a room and a point in it; then without.
///
/// It also lists the `movers`.
pub(super) async fn candidates(pace: &Pace, task: &Task, movers: &mut OwnedLists) -> Vec<Position> {
    let (actions, count) = (&task.actions, task.facts.row_of_bit.len());
    let (variable, moves) = find_moves(pace, task).await;
    // The position is the variable that the most actions need or move. A move that also gives something else, as lifting a
    // crate does, says far less.
    let weight = |action: u32, moved: u32| {
        if set_bits(actions.sets.get(action)).all(|bit| variable[bit as usize] == moved) {
            PURE_WEIGHT
        } else {
            1
        }
    };
    let mut score = vec![0u32; count];
    moves.iter().for_each(|(action, moved)| score[*moved as usize] += weight(*action, *moved));
    let all_moves: u32 = score.iter().sum();
    pace.spend(10 * count + 60 * moves.len()).await;
    for action in 0..actions.len() {
        for read in set_bits(actions.needs.get(action)).map(|bit| variable[bit as usize]) {
            let is_moved = set_bits(actions.sets.get(action)).any(|bit| variable[bit as usize] == read);
            let score = &mut score[read as usize];
            *score += u32::from(*score > 0) * if is_moved { weight(action, read) } else { PURE_WEIGHT };
        }
        pace.spend(120).await;
    }
    pace.spend(30 * count).await;
    // To put a thing down spends the holding of it, so that makes no mover of the thing.
    let spends = |action: u32, moved: u32| {
        let mut needed = set_bits(actions.needs.get(action)).filter(|bit| variable[*bit as usize] != moved);
        needed.any(|bit| actions.sets.get(action).contains(&Literal::new(bit, false).0))
    };
    let pure = moves
        .iter()
        .filter(|&&(action, moved)| weight(action, moved) == PURE_WEIGHT && !spends(action, moved));
    list_movers(&variable, pure.map(|(_, moved)| *moved as usize).collect(), &score, movers);
    pace.spend(60 * count + 150 * moves.len()).await;
    let Some(main) =
        (0..count as u32).rev().max_by_key(|bit| score[*bit as usize]).filter(|bit| score[*bit as usize] > 0)
    else {
        return Vec::new();
    };
    let (mut read_by_main, mut reads_main) =
        (FixedBitSet::with_capacity(count), FixedBitSet::with_capacity(count));
    for &(action, moved) in &moves {
        pace.spend(80).await;
        for read in set_bits(actions.needs.get(action)).map(|bit| variable[bit as usize]) {
            if moved == main {
                read_by_main.insert(read as usize);
            } else if read == main {
                reads_main.insert(moved as usize);
            }
        }
    }
    let position = |is_part: &dyn Fn(u32) -> bool| {
        let mut bits: FixedBitSet = (0..count).filter(|bit| is_part(variable[*bit])).collect();
        let own = moves.iter().filter(|(_, moved)| is_part(*moved));
        let own_moves: u32 = own.clone().map(|(action, moved)| weight(*action, *moved)).sum();
        let mut moves: FixedBitSet = own.map(|(action, _)| *action as usize).collect();
        bits.grow(count);
        moves.grow(actions.len() as usize);
        Position { bits, is_single: true, is_sole: 4 * own_moves >= 3 * all_moves, moves }
    };
    let effort = 30 * count + 120 * moves.len();
    let alone = position(&|part| part == main);
    pace.spend(effort).await;
    let mut tied = position(&|part| part == main || read_by_main[part as usize] && reads_main[part as usize]);
    pace.spend(effort).await;
    add_flags(task, &mut tied);
    pace.spend(80 * actions.len() as usize).await;
    tied.is_single = false;
    if tied.bits == alone.bits { vec![alone] } else { vec![tied, alone] }
}

/// Lists the bits of each variable that some action does nothing but move, the best `score` first.
fn list_movers(variable: &[u32], is_moved: FixedBitSet, score: &[u32], movers: &mut OwnedLists) {
    let bits = (0..).zip(variable).filter(|(_, moved)| is_moved.contains(**moved as usize));
    let bits: Vec<_> = bits.map(|(bit, moved)| (*moved, bit)).collect();
    let bits = OwnedLists::grouped(variable.len(), &bits);
    let mut ranked: Vec<u32> = is_moved.ones().map(|moved| moved as u32).collect();
    ranked.retain(|moved| bits.get(*moved).len() >= FEWEST_PLACES);
    ranked.sort_by_key(|moved| core::cmp::Reverse(score[*moved as usize]));
    for moved in ranked.into_iter().take(MOST_MOVERS) {
        movers.push(bits.get(moved));
    }
}

/// Each bit's variable, and each action that moves a variable with that variable.
///
/// The bits of an object-valued fact are one variable. So are flags of one declaration that actions pass a token
/// between, as `!at(from), at(to)` does.
async fn find_moves(pace: &Pace, task: &Task) -> (Vec<u32>, Vec<(u32, u32)>) {
    let (actions, rows) = (&task.actions, &task.facts.row_of_bit);
    let mut variables = Variables((0..rows.len() as u32).collect());
    let mut is_choice = FixedBitSet::with_capacity(rows.len());
    for bit in (1..rows.len()).filter(|bit| rows[bit - 1] == rows[*bit]) {
        variables.join(bit as u32 - 1, bit as u32);
        is_choice.insert_range(bit - 1..bit + 1);
        pace.spend(90).await;
    }
    let declaration = |bit: u32| task.facts.rows.ends.partition_point(|end| *end <= rows[bit as usize]);
    let mut moves = Vec::new();
    for action in 0..actions.len() {
        pace.spend(140).await;
        let sets = actions.sets.get(action);
        for to in set_bits(sets) {
            let is_left = |from: &u32| {
                sets.contains(&Literal::new(*from, false).0) && declaration(*from) == declaration(to)
            };
            if is_choice[to as usize] {
                moves.push((action, to));
            } else if let Some(from) = set_bits(actions.needs.get(action)).find(is_left) {
                variables.join(from, to);
                moves.push((action, to));
            }
        }
    }
    let variable: Vec<u32> = (0..rows.len() as u32).map(|bit| variables.of(bit)).collect();
    moves.iter_mut().for_each(|(_, bit)| *bit = variable[*bit as usize]);
    pace.spend(30 * rows.len()).await;
    (variable, moves)
}

/// A flag that travel both changes and depends on cannot be read once for a whole way.
fn add_flags(task: &Task, position: &mut Position) {
    let (actions, count) = (&task.actions, position.bits.len());
    let (mut read, mut written) = (FixedBitSet::with_capacity(count), FixedBitSet::with_capacity(count));
    let bits = |literals: &'_ [u32], set: &mut FixedBitSet| {
        literals.iter().for_each(|literal| set.insert(*literal as usize / 2))
    };
    for action in 0..actions.len() {
        let sets = actions.sets.get(action);
        if position.moves[action as usize]
            || sets.len() <= 2 && set_bits(sets).any(|bit| position.bits[bit as usize])
        {
            bits(actions.needs.get(action), &mut read);
            bits(sets, &mut written);
        }
    }
    read.intersect_with(&written);
    read.difference_with(&position.bits);
    if read.count_ones(..) <= MOST_FLAGS {
        position.bits.union_with(&read);
    }
}
