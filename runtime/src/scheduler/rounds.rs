//! Turns for thoughts, which are many and short.
//!
//! An agent that is turned away is owed one, unless it has had one in this round. Any other gets only what those who are
//! owed will leave. That needs no list of agents, so one that dies in the queue is never waited for.

/// In an agent's record of its turns: it is owed one. The other bits are the low ones of the frame in which it last had one.
const IS_OWED: u16 = 1 << 15;

pub(super) fn is_owed(served: u16) -> bool {
    served & IS_OWED != 0
}

#[derive(Debug, Default)]
pub(super) struct Rounds {
    /// The frame in which this round began.
    began: u32,
    /// How many were turned away in this frame although it was their turn.
    refused: u32,
    /// How many of the last frame's have yet to come.
    owed: u32,
    /// What a thought has taken lately.
    pub estimate: Estimate,
}

/// A moving average of instructions.
#[derive(Debug, Default)]
pub(super) struct Estimate(i64);

impl Estimate {
    pub fn get(&self) -> i64 {
        self.0
    }

    pub fn add(&mut self, effort: u64) {
        let effort = effort.min(u32::MAX.into()) as i64;
        self.0 = if self.0 == 0 { effort } else { self.0 + (effort - self.0) / 8 };
    }
}

impl Rounds {
    pub fn begin_frame(&mut self, frame: u32) {
        self.owed = core::mem::take(&mut self.refused);
        if self.owed == 0 {
            self.began = frame;
        }
    }

    /// Says whether an agent may think now. `served` is its record.
    pub fn admit(&mut self, available: i64, frame: u32, served: &mut u16) -> bool {
        let frames_ago = u32::from((frame as u16).wrapping_sub(*served) & !IS_OWED);
        let is_owed = is_owed(*served);
        self.owed = self.owed.saturating_sub(is_owed.into());
        let is_admitted = available > if is_owed { 0 } else { i64::from(self.owed) * self.estimate.get() };
        if is_admitted {
            *served = frame as u16 & !IS_OWED;
        } else if is_owed || !(1..=frame.wrapping_sub(self.began)).contains(&frames_ago) {
            (*served, self.refused) = (*served | IS_OWED, self.refused + 1);
        }
        is_admitted
    }
}
