//! The task as a player sees it: stocks, recipes that turn some into others, and places where that can be done.
//!
//! A *folded step* takes each mover to where a recipe needs it, and runs that recipe's operator some times in a row. A plan of a
//! hundred operators is then some twenty choices. All of this only guides, since each operator is checked before it is applied.
//!
//! | Part | Holds |
//! |---|---|
//! | [`Model`] | The stocks and recipes that bear on the goal, read off the operators |
//! | [`Map`] | The movers, their edges, and how far it is between two places |
//! | [`Estimator`] | The estimate: a bill of materials, with the travel that it takes |
//! | [`Reach`] | Where each mover can really go from one state, and by which way |

mod bill;
mod estimator;
mod map;
mod model;
mod prices;
mod reach;

pub(super) use estimator::Estimator;
pub(super) use map::Map;
pub(super) use model::{Model, Role};
use prices::Prices;
pub(super) use reach::Reach;

/// In place of the index of a stock, a recipe, a place or an edge.
pub(super) const NONE: u32 = u32::MAX;

/// A stretch of a list.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// What has been added to a list since it had this length.
    fn since<T>(start: usize, list: &[T]) -> Self {
        Self { start: start as u32, end: list.len() as u32 }
    }

    #[inline(always)]
    pub fn of<T>(self, list: &[T]) -> &[T] {
        &list[self.range()]
    }

    #[inline(always)]
    pub fn range(self) -> core::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The larger of two numbers. `f32::max` takes three times the instructions, since it minds NaN.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
