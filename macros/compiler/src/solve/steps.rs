//! Operators run backward: what must hold before one, so that a cube holds after it.

use super::cubes::Cube;
use super::formulas::{Disjunction, Formulas};
use super::obstacle::{Obstacle, Refusal};
use alloc::{vec, vec::Vec};
use bitplan_tables::{Bits, Effect, Goals, Indexes, Literal, Node, OperatorId, Operators, TRUE, Tables};

/// The work of reading an operator.
const STEP_WORK: u64 = 400;

/// One operator.
#[derive(Default)]
pub(super) struct Step {
    /// Each way in which it can apply, with its cost then.
    pub cases: Vec<(Cube, u32)>,
    /// In 65,536ths.
    pub utility: i64,
    /// Each fact that it writes, with the new value unless that depends on the state.
    writes: Vec<(Bits, Option<Literal>)>,
}

/// What an operator does to a literal.
enum Outcome {
    Kept,
    Made,
    Undone,
    Conditional,
}

impl Step {
    fn outcome(&self, literal: Literal) -> Outcome {
        let writes = &self.writes[..];
        let bit = literal.bit();
        let mut index = 0;
        while index < writes.len() {
            let (bits, value) = writes[index];
            if bits.first <= bit && bit < bits.end {
                let Some(value) = value else { return Outcome::Conditional };
                let holds = if value.bit() == bit { value.0 == literal.0 } else { !literal.value() };
                return if holds { Outcome::Made } else { Outcome::Undone };
            }
            index += 1;
        }
        Outcome::Kept
    }
}

pub(super) struct Steps<'a> {
    pub formulas: Formulas<'a>,
    pub goals: Goals<'a>,
    pub has_clock: bool,
    /// For each literal, a mark that is clear between uses.
    pub marks: Vec<bool>,
    operators: Operators<'a>,
    indexes: Indexes<'a>,
    /// For each operator that has been read: what it does, and whether it can be run backward.
    steps: Vec<Option<(Step, Result<(), Obstacle>)>>,
    /// For each operator, the last call of `achievers` that has met it.
    stamps: Vec<u64>,
    stamp: u64,
}

impl<'a> Steps<'a> {
    pub fn new(tables: Tables<'a>) -> Self {
        let formulas = Formulas::new(tables);
        let operators = tables.operators();
        Self {
            marks: vec![false; 2 * formulas.variables.bit_count()],
            formulas,
            goals: tables.goals(),
            has_clock: tables.timing().field().is_some(),
            steps: operators.ids().map(|_| None).collect(),
            stamps: vec![0; operators.count() as usize],
            stamp: 0,
            operators,
            indexes: tables.indexes(),
        }
    }

    pub fn operator_count(&self) -> u32 {
        self.operators.count()
    }

    /// Visits the operators that may make a literal of the cube true, and undo none.
    pub fn achievers(
        &mut self,
        cube: &[Literal],
        mut visit: impl FnMut(OperatorId, &Step),
    ) -> Result<(), Refusal> {
        self.stamp += 1;
        for literal in cube {
            let writers = self.indexes.writers.get(self.indexes.list_of_literal(*literal));
            self.formulas.spend(15 + 5 * writers.len() as u64);
            for operator in writers {
                let operator = OperatorId(operator);
                if core::mem::replace(&mut self.stamps[operator.index()], self.stamp) == self.stamp {
                    continue;
                }
                if self.steps[operator.index()].is_none() {
                    let mut step = Step { writes: self.writes(operator), ..Step::default() };
                    let result = self.read_cases(operator, &mut step);
                    self.steps[operator.index()] = Some((step, result));
                }
                let Some((step, result)) = &self.steps[operator.index()] else { continue };
                self.formulas.spend((cube.len() * (1 + step.writes.len())) as u64);
                if !cube.iter().any(|literal| matches!(step.outcome(*literal), Outcome::Undone)) {
                    result.map_err(|obstacle| Refusal(obstacle, Some(operator)))?;
                    visit(operator, step);
                }
            }
        }
        Ok(())
    }

    fn writes(&mut self, operator: OperatorId) -> Vec<(Bits, Option<Literal>)> {
        self.formulas.spend(STEP_WORK);
        let mut writes: Vec<(Bits, Option<Literal>)> = Vec::new();
        for effect in self.operators.get(operator).effects() {
            let literal = match effect {
                Effect::Set(_, literal) => literal,
                Effect::Clear(_, bits) => Literal::new(bits.first, false),
                // A number bears on a plan only through what reads it.
                Effect::Store(..) => continue,
            };
            self.formulas.spend(20 + writes.len() as u64);
            let bits = self.formulas.variables.of(literal);
            let value = (effect.node() == TRUE).then_some(literal);
            match writes.iter_mut().find(|(written, _)| *written == bits) {
                // An object-valued fact loses its other values, and gains one.
                Some((_, old)) => *old = old.zip(value).map(|(old, new)| if new.value() { new } else { old }),
                None => writes.push((bits, value)),
            }
        }
        writes
    }

    fn read_cases(&mut self, id: OperatorId, step: &mut Step) -> Result<(), Obstacle> {
        let operator = self.operators.get(id);
        let price = operator.price();
        let mut cubes: Disjunction = self.formulas.variables.cube(operator.pre()).into_iter().collect();
        for condition in [price.guard(), operator.condition()] {
            let part = self.formulas.condition(condition, true)?;
            cubes = self.formulas.and(&cubes, &part)?;
        }
        let cases = self.formulas.restrict(price.cost(), &cubes)?.into_iter();
        step.cases = cases.map(|(cube, cost)| (cube, cost.clamp(0, u32::MAX.into()) as u32)).collect();
        step.utility = match self.formulas.expressions.node(price.utility()) {
            Node::Integer(utility) => utility.saturating_mul(1 << 16),
            Node::Real(bits) => (f32::from_bits(bits) * 65536.0) as i64,
            _ => return Err(Obstacle::Utility),
        };
        Ok(())
    }

    /// Where one case of an operator that [`achievers`](Self::achievers) gave leads to the cube.
    pub fn regress(
        &mut self,
        cube: &[Literal],
        operator: OperatorId,
        case: usize,
    ) -> Result<Disjunction, Obstacle> {
        let Some((step, _)) = &self.steps[operator.index()] else { unreachable!("`achievers` has read it") };
        let mut kept = Vec::with_capacity(cube.len());
        let mut conditional = Vec::new();
        for literal in cube {
            match step.outcome(*literal) {
                Outcome::Kept => kept.push(*literal),
                Outcome::Conditional => conditional.push(*literal),
                Outcome::Made | Outcome::Undone => {}
            }
        }
        self.formulas.spend(40 + (cube.len() * (3 + step.writes.len())) as u64);
        let Some(before) = self.formulas.meet(&kept, &step.cases[case].0) else { return Ok(Vec::new()) };
        let mut cubes = vec![before];
        for literal in conditional {
            let part = self.regress_conditional(literal, operator)?;
            cubes = self.formulas.and(&cubes, &part)?;
        }
        Ok(cubes)
    }

    /// After `if c { lit }`, `lit` holds where `c || lit` did, and `!lit` where `!c && !lit` did. Later effects win.
    fn regress_conditional(
        &mut self,
        literal: Literal,
        operator: OperatorId,
    ) -> Result<Disjunction, Obstacle> {
        let mut cubes = vec![vec![literal]];
        for effect in self.operators.get(operator).effects() {
            self.formulas.spend(20);
            let value = match effect {
                Effect::Set(_, set) if set.bit() == literal.bit() => set.value(),
                Effect::Clear(_, bits) if bits.contains(literal.bit()) => false,
                Effect::Set(..) | Effect::Clear(..) | Effect::Store(..) => continue,
            };
            if value == literal.value() {
                cubes.extend(self.formulas.condition(effect.node(), true)?);
            } else {
                let spared = self.formulas.condition(effect.node(), false)?;
                cubes = self.formulas.and(&cubes, &spared)?;
            }
        }
        Ok(cubes)
    }
}
