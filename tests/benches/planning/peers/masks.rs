//! A small STRIPS task as bit masks, which is how one would write it by hand.

use crate::case::{Case, Terrain};
use bitplan::__private::Engine;
use bitplan_tables::{Literal, TRUE};

const MOST_FACTS: u32 = u32::BITS;

/// The bits in `mask` have the values in `bits`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub mask: u32,
    pub bits: u32,
}

pub struct Action {
    pub pre: Pattern,
    pub effect: Pattern,
    pub cost: u32,
}

pub struct Masks {
    pub facts: u32,
    pub start: u32,
    pub goal: Pattern,
    /// In the order of the tables' operators.
    pub actions: Vec<Action>,
}

impl Pattern {
    fn of(literals: impl Iterator<Item = Literal>) -> Self {
        literals.fold(Self::default(), |Self { mask, bits }, literal| Self {
            mask: mask | 1 << literal.bit(),
            bits: bits | u32::from(literal.value()) << literal.bit(),
        })
    }
}

impl Masks {
    pub fn of(case: &Case) -> Self {
        let tables = case.compiled.tables();
        let (operators, goals, facts) = (tables.operators(), tables.goals(), tables.facts().row_of_bit.len());
        let row = goals.rows.find(case.goal, &[]).next().expect("the goal can hold");
        let plain = operators.are_plain() && goals.condition.get(row) == TRUE;
        assert!(
            plain && facts <= MOST_FACTS,
            "a small domain is plain STRIPS with at most {MOST_FACTS} facts"
        );
        let action = |operator| Action {
            pre: Pattern::of(operators.get(operator).pre()),
            effect: Pattern::of(operators.get(operator).plain_effects().into_iter().flatten()),
            cost: Engine::new(tables, &mut Terrain, None).cost(operator, &case.state),
        };
        Self {
            facts,
            start: case.state[0] as u32,
            goal: Pattern::of(goals.literals.get(row).map(Literal)),
            actions: operators.ids().map(action).collect(),
        }
    }
}
