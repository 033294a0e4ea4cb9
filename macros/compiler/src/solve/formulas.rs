//! Ground conditions as disjunctions of cubes, and numbers as a value for each cube.

use super::cubes::{Cube, Variables};
use super::obstacle::Obstacle;
use crate::ground::Map;
use alloc::{vec, vec::Vec};
use bitplan_tables::{Expressions, Items, Literal, Node, NodeId, Pairing, Tables};

/// The most cubes of one formula.
const MOST_CUBES: usize = 1 << 14;
/// So many are made even if the work is spent, so that a list is not lost for its last few entries.
const FEW_CUBES: usize = 64;
/// The work of making a cube, besides that for each literal.
const CUBE_WORK: u64 = 20;

/// It holds where any of these does.
pub(super) type Disjunction = Vec<Cube>;
/// A number's value where each cube holds. Together they cover all states.
pub(super) type Cases = Vec<(Cube, i64)>;

pub(super) struct Formulas<'a> {
    pub variables: Variables,
    pub expressions: Expressions<'a>,
    known: Map<(NodeId, bool), Disjunction>,
    work_left: u64,
}

impl<'a> Formulas<'a> {
    pub fn new(tables: Tables<'a>) -> Self {
        Self {
            variables: Variables::new(&tables.facts()),
            expressions: tables.expressions(),
            known: Map::default(),
            work_left: 0,
        }
    }

    pub fn allow(&mut self, work: u64) {
        self.work_left = work;
    }

    pub fn spend(&mut self, work: u64) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    pub fn is_spent(&self) -> bool {
        self.work_left == 0
    }

    /// The cube in which both hold, if there is one.
    pub fn meet(&mut self, a: &[Literal], b: &[Literal]) -> Option<Cube> {
        self.spend(CUBE_WORK + 4 * (a.len() + b.len()) as u64);
        self.variables.meet(a, b)
    }

    /// Refuses to combine so many cubes with so many.
    fn check_size(&self, a: usize, b: usize) -> Result<(), Obstacle> {
        let pairs = a.saturating_mul(b);
        let fits = pairs <= FEW_CUBES || pairs <= MOST_CUBES && pairs as u64 * CUBE_WORK <= self.work_left;
        if fits { Ok(()) } else { Err(Obstacle::Size) }
    }

    pub fn and(&mut self, a: &[Cube], b: &[Cube]) -> Result<Disjunction, Obstacle> {
        self.check_size(a.len(), b.len())?;
        let mut cubes = Vec::new();
        for first in a {
            cubes.extend(b.iter().filter_map(|second| self.meet(first, second)));
        }
        cubes.sort_unstable();
        cubes.dedup();
        Ok(cubes)
    }

    /// Where a condition has this truth.
    pub fn condition(&mut self, id: NodeId, truth: bool) -> Result<Disjunction, Obstacle> {
        if let Some(known) = self.known.get(&(id, truth)) {
            let known = known.clone();
            self.spend(CUBE_WORK * (1 + known.len() as u64));
            return Ok(known);
        }
        let cubes = self.expand(id, truth)?;
        self.known.insert((id, truth), cubes.clone());
        Ok(cubes)
    }

    fn expand(&mut self, id: NodeId, truth: bool) -> Result<Disjunction, Obstacle> {
        match self.expressions.node(id) {
            Node::Literal(literal) => {
                let literal = if truth { literal } else { literal.negated() };
                Ok(self.meet(&[literal], &[]).into_iter().collect())
            }
            node @ (Node::And(list) | Node::Or(list)) => {
                let parts = self.expressions.children.get(list);
                if matches!(node, Node::And(_)) != truth {
                    return self.any(parts, truth);
                }
                let mut cubes = vec![Cube::new()];
                for part in parts {
                    let part = self.condition(part, truth)?;
                    cubes = self.and(&cubes, &part)?;
                }
                Ok(cubes)
            }
            Node::Same(pairing, holds) => Ok(self.sameness(pairing, holds == truth)),
            Node::Compare(comparison, a, b) => {
                let cases = self.combine(a, b, |a, b| comparison.holds(a, b).into())?;
                Ok(cases
                    .into_iter()
                    .filter(|(_, holds)| (*holds != 0) == truth)
                    .map(|(cube, _)| cube)
                    .collect())
            }
            Node::Answer(call, _) => Err(Obstacle::Hook(call)),
            Node::Allowed(utility) => Err(self.number(utility).err().unwrap_or(Obstacle::Utility)),
            Node::Derived(..) => Err(Obstacle::Recursion),
            Node::Integer(_)
            | Node::Real(_)
            | Node::Field(_)
            | Node::Cost(_)
            | Node::Utility(_)
            | Node::Binary(..)
            | Node::Choose(..) => unreachable!("the grounder puts no number where a condition belongs"),
        }
    }

    /// Where some part has this truth.
    ///
    /// `at != A || key != A` is written as `at != A || at == A && key != A`. Since `at` has one value, such a clause for each of
    /// n places then multiplies out to n cubes, and not to 2ⁿ.
    fn any(&mut self, parts: Items<'_>, truth: bool) -> Result<Disjunction, Obstacle> {
        let mut cubes = Vec::new();
        for part in parts {
            let part = self.condition(part, truth)?;
            self.check_size(cubes.len() + part.len(), 1)?;
            cubes.extend(part);
        }
        let excluded = cubes.iter().filter_map(|cube| self.variables.excluded_value(cube)).min();
        let Some(excluded) = excluded else { return Ok(cubes) };
        let mut cubes = self.and(&cubes, &[vec![excluded.negated()]])?;
        cubes.push(vec![excluded]);
        Ok(cubes)
    }

    /// Two facts differ if the first has a common value that the second lacks, or has none of them.
    fn sameness(&mut self, pairing: Pairing, are_same: bool) -> Disjunction {
        self.spend(2 * CUBE_WORK * u64::from(pairing.count));
        let pairs = pairing.literals(true).map(|[a, b]| [a, if are_same { b } else { b.negated() }]);
        let mut cubes: Vec<_> = pairs.filter_map(|pair| self.variables.cube(pair.into_iter())).collect();
        if !are_same {
            cubes.extend(self.variables.cube(pairing.literals(false).map(|[a, _]| a)));
        }
        cubes
    }

    /// A whole number's values.
    pub fn number(&mut self, id: NodeId) -> Result<Cases, Obstacle> {
        self.spend(CUBE_WORK);
        match self.expressions.node(id) {
            Node::Integer(value) => Ok(vec![(Cube::new(), value)]),
            // Only a utility has one, and that is read only to find what is in its way.
            Node::Real(_) => Ok(vec![(Cube::new(), 0)]),
            Node::Field(field) => Err(Obstacle::Number(field)),
            Node::Cost(call) | Node::Utility(call) => Err(Obstacle::Hook(call)),
            Node::Binary(..) | Node::Choose(..) if self.is_spent() => Err(Obstacle::Size),
            Node::Binary(arithmetic, a, b) => self.combine(a, b, |a, b| arithmetic.integer(a, b)),
            Node::Choose(condition, a, b) => {
                let mut cases = Vec::new();
                for (truth, number) in [(true, a), (false, b)] {
                    let cubes = self.condition(condition, truth)?;
                    cases.extend(self.restrict(number, &cubes)?);
                }
                Ok(cases)
            }
            Node::Literal(_)
            | Node::And(_)
            | Node::Or(_)
            | Node::Same(..)
            | Node::Compare(..)
            | Node::Answer(..)
            | Node::Derived(..)
            | Node::Allowed(_) => unreachable!("the grounder puts no condition where a number belongs"),
        }
    }

    /// A number's values where one of `cubes` holds.
    pub fn restrict(&mut self, number: NodeId, cubes: &[Cube]) -> Result<Cases, Obstacle> {
        let values = self.number(number)?;
        self.check_size(values.len(), cubes.len())?;
        let mut cases = Vec::new();
        for (case, value) in values {
            cases.extend(cubes.iter().filter_map(|cube| Some((self.meet(cube, &case)?, value))));
        }
        Ok(cases)
    }

    fn combine(
        &mut self,
        a: NodeId,
        b: NodeId,
        operation: impl Fn(i64, i64) -> i64,
    ) -> Result<Cases, Obstacle> {
        let firsts = self.number(a)?;
        let seconds = self.number(b)?;
        self.check_size(firsts.len(), seconds.len())?;
        let mut cases = Vec::new();
        for (first, a) in &firsts {
            for (second, b) in &seconds {
                cases.extend(self.meet(first, second).map(|cube| (cube, operation(*a, *b))));
            }
        }
        Ok(cases)
    }
}
