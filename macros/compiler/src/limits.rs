//! How large an input may be.

/// Sizes past which input is refused. Each can be raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one input file.
    pub file_size: usize,
    /// Depth of brackets and of formulas.
    pub nesting: usize,
    /// Ground actions, goals and fact instances in one level, each.
    pub ground_size: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_size: 64 << 20, nesting: 128, ground_size: 1_000_000 }
    }
}
