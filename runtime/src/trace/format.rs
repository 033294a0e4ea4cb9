//! The text of a trace, which the recorder writes and the command reads.
//!
//! ```text
//! bitplan trace 2
//! segment                  Texts are numbered anew, and every channel is written again.
//! text Guard               Text 0.
//! text patrol              Text 1.
//! goal 0 1                 A channel, its track, and the texts of its value.
//! frame 0 16000 12 150     Ends a frame: its number, the microseconds so far, the units spent, and any budget.
//! end 5f0c6d1e9a3b7c42     A checksum of the lines between the first and this one.
//! ```

use crate::random::combine;

/// The first line, before the version.
pub const HEADING: &str = "bitplan trace ";
/// The version that this release writes. Version 1 lacks the channels `explained`, `holders`, `wait`, `jobs` and `work`.
pub const VERSION: u32 = 2;

macro_rules! channels {
    ($($(#[$doc:meta])* $variant:ident = $word:literal,)*) => {
        /// Something about a character that changes over time. Its value is a list of texts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Channel {
            $($(#[$doc])* $variant,)*
        }

        /// The word for each channel.
        pub const CHANNELS: &[&str] = &[$($word),*];
    };
}

channels! {
    Goal = "goal",
    /// A second text says that the action has just started.
    Action = "action",
    Activity = "activity",
    Plan = "plan",
    /// How many steps of the plan are done.
    Done = "done",
    /// The lines of a decomposition.
    Methods = "methods",
    /// Pairs of a goal and its verdict.
    Weights = "weights",
    /// Pairs of a goal that has no plan and a line about that.
    Setbacks = "setbacks",
    /// Triples of such a goal, the frame in which its further lines were found, and `current` or `outdated`.
    Explained = "explained",
    /// Triples of such a goal, the start of a sentence about a claim in its way, and the holder's name. The goal is empty
    /// for a step that waits, and the name for the game.
    Holders = "holders",
    /// A sentence on a wait for the clock or a crew, and the names that end it.
    Wait = "wait",
    /// For an agent with nothing to do, pairs of a word from `jobs.rs` and how many jobs stand so.
    Jobs = "jobs",
    /// The units that it spends in each frame, if any.
    Work = "work",
    /// The kind of an event and its sentence. Pairs of a claim and its holder may follow.
    Event = "event",
    /// Pairs of a fact and its value. They replace all earlier ones.
    Facts = "facts",
    /// The same, in addition to the earlier ones.
    Changes = "changes",
    /// The track that has its `shared` facts, in the next two channels.
    World = "world",
    SharedFacts = "shared-facts",
    SharedChanges = "shared-changes",
    /// A tree's name, and pairs of a depth and a label.
    Nodes = "nodes",
    /// A tree's name, and a letter for each node: `r`unning, `s`ucceeded, `f`ailed, `h`alted or `-`.
    Marks = "marks",
    /// How many frames ago the character was last recorded.
    Gone = "gone",
}

/// Adds a line to a checksum. Space at its end does not count, since editors trim it.
pub fn checksum(sum: u64, line: &str) -> u64 {
    let word = |bytes: &[u8]| bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
    line.trim_end().as_bytes().chunks(8).fold(combine(sum, 0), |sum, bytes| combine(sum, word(bytes)))
}
