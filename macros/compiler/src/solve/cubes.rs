//! Conjunctions of literals, which know that an object-valued fact has exactly one value.

use alloc::vec::Vec;
use bitplan_tables::{Bits, Facts, Literal};

/// Literals in order. Of one fact it has a value, or else some values that it lacks.
pub(super) type Cube = Vec<Literal>;

/// For each bit, all the bits of its fact.
pub(super) struct Variables(Vec<Bits>);

impl Variables {
    pub fn new(facts: &Facts<'_>) -> Self {
        let rows: Vec<u32> = facts.row_of_bit.iter().collect();
        let mut variables = Vec::with_capacity(rows.len());
        for bits in rows.chunk_by(u32::eq) {
            let first = variables.len() as u32;
            let end = first + bits.len() as u32;
            variables.resize(end as usize, Bits { first, end });
        }
        Self(variables)
    }

    pub fn bit_count(&self) -> usize {
        self.0.len()
    }

    /// The bits of a literal's fact.
    #[inline(always)]
    pub fn of(&self, literal: Literal) -> Bits {
        self.0[literal.bit() as usize]
    }

    /// Its literal, if all that a cube says is that an object-valued fact lacks one value.
    pub fn excluded_value(&self, cube: &[Literal]) -> Option<Literal> {
        let &[literal] = cube else { return None };
        let Bits { first, end } = self.of(literal);
        (!literal.value() && end - first > 1).then_some(literal)
    }

    /// The cube of these literals, unless they contradict each other.
    pub fn cube(&self, literals: impl Iterator<Item = Literal>) -> Option<Cube> {
        let mut literals: Vec<_> = literals.collect();
        literals.sort_unstable();
        literals.dedup();
        self.meet(&literals, &[])
    }

    /// The cube in which both lists hold, if there is one. Each is in order.
    ///
    /// This is the inner loop of a macro, which is not optimized, so it indexes slices and has no iterators.
    pub fn meet(&self, a: &[Literal], b: &[Literal]) -> Option<Cube> {
        let variables = &self.0[..];
        let mut cube = Vec::with_capacity(a.len() + b.len());
        let mut has_objects = false;
        let mut last = u32::MAX;
        let mut in_a = 0;
        let mut in_b = 0;
        while in_a < a.len() || in_b < b.len() {
            let literal = if in_b == b.len() || in_a < a.len() && a[in_a].0 <= b[in_b].0 {
                in_a += 1;
                a[in_a - 1]
            } else {
                in_b += 1;
                b[in_b - 1]
            };
            if literal.0 == last ^ 1 {
                return None;
            }
            if literal.0 != last {
                let bits = variables[literal.bit() as usize];
                has_objects |= bits.end - bits.first > 1;
                last = literal.0;
                cube.push(literal);
            }
        }
        if has_objects { self.reduce(&cube) } else { Some(cube) }
    }

    /// Among three places, `at == A, at != B` is `at == A`, and so is `at != B, at != C`.
    fn reduce(&self, literals: &[Literal]) -> Option<Cube> {
        let mut cube = Vec::with_capacity(literals.len());
        for group in literals.chunk_by(|a, b| self.of(*a).end > b.bit()) {
            let Bits { first, end } = self.of(group[0]);
            let values = (end - first) as usize;
            if values == 1 || group.len() == 1 && values > 2 {
                cube.push(group[0]);
                continue;
            }
            let mut held = group.iter().filter(|literal| literal.value());
            match (held.next(), held.next()) {
                (Some(_), Some(_)) => return None,
                (Some(value), None) => cube.push(*value),
                _ if group.len() + 1 < values => cube.extend_from_slice(group),
                _ => {
                    let left = (first..end).find(|bit| !group.contains(&Literal::new(*bit, false)))?;
                    cube.push(Literal::new(left, true));
                }
            }
        }
        Some(cube)
    }

    /// Sets the mark of each literal that holds wherever the cube does, and returns how many those are.
    pub fn mark_implied(&self, cube: &[Literal], marks: &mut [bool], mark: bool) -> u64 {
        let variables = &self.0[..];
        let mut count = 0;
        let mut index = 0;
        while index < cube.len() {
            let literal = cube[index];
            let Bits { first: mut other, end } = variables[literal.bit() as usize];
            marks[literal.0 as usize] = mark;
            while other < end && literal.value() {
                if other != literal.bit() {
                    marks[Literal::new(other, false).0 as usize] = mark;
                    count += 1;
                }
                other += 1;
            }
            index += 1;
        }
        count + cube.len() as u64
    }
}
