//! Thresholds at random, since none may bear on whether an answer is right.

use bitplan::__private::Tuning;
use fastrand::Rng;

/// Each threshold is left as it is, made tiny, or made several times as large.
pub fn random_tuning(rng: &mut Rng) -> Tuning {
    Tuning::default().map(|_, usual| match rng.u8(..6) {
        0 => rng.u32(..3),
        1 => usual / 4,
        2 => usual * 3,
        _ => usual,
    })
}
