//! Turns for thoughts, which are many and short.
//!
//! An agent that has had one in this round gets another only from what those who still wait will leave. That needs no list
//! of agents, so one that dies in the queue is never waited for.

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

    /// Says whether an agent may think now. `served` is the low half of the frame in which it last did.
    pub fn admit(&mut self, available: i64, frame: u32, served: &mut u16) -> bool {
        let frames_ago = u32::from((frame as u16).wrapping_sub(*served));
        let is_due = !(1..=frame.wrapping_sub(self.began)).contains(&frames_ago);
        self.owed = self.owed.saturating_sub(is_due.into());
        let is_admitted = available > if is_due { 0 } else { i64::from(self.owed) * self.estimate.get() };
        if is_admitted {
            *served = frame as u16;
        }
        self.refused += u32::from(is_due && !is_admitted);
        is_admitted
    }
}
