//! SplitMix64. Replays and saves depend on these exact numbers, so they come from no other crate.

const STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// Scrambles a number, one to one.
#[inline]
const fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ (value >> 31)
}

/// A hash of two numbers, in order.
pub(crate) const fn combine(first: u64, second: u64) -> u64 {
    mix(mix(first.wrapping_add(STEP)) ^ second)
}

#[cfg(any(feature = "load", feature = "serde"))]
pub(crate) fn hash_text(text: &str) -> u64 {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
    text.as_bytes().chunks(8).fold(0, |hash, bytes| combine(hash, word(bytes)))
}

/// The next number in `0..bound`. Its bias is under `bound` in 2^64.
#[inline]
pub(crate) fn below(seed: &mut u64, bound: usize) -> usize {
    ((u128::from(next(seed)) * bound as u128) >> 64) as usize
}

/// The next number in `0.0..1.0`.
#[inline]
pub(crate) fn fraction(seed: &mut u64) -> f64 {
    (next(seed) >> 11) as f64 / (1u64 << 53) as f64
}

#[inline]
fn next(seed: &mut u64) -> u64 {
    *seed = seed.wrapping_add(STEP);
    mix(*seed)
}
