//! The answer of an action or a tree to one tick.

/// How an action or a behavior tree stands after a tick.
///
/// ```
/// use bitplan::Status;
///
/// assert_eq!(Status::from(true), Status::Success);
/// assert_eq!(Status::from(false), Status::Failure);
/// assert_eq!(Status::from(()), Status::Success);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It has finished, and did what it set out to do.
    Success,
    /// It has finished without doing so.
    Failure,
    /// It needs another tick.
    Running,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

impl From<()> for Status {
    #[inline]
    fn from((): ()) -> Self {
        Self::Success
    }
}
