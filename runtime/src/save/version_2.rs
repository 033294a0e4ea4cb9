//! The parts of an agent's save that version 2 wrote. They are read for the checksum, and for what cannot be worked out again:
//! the claims that the game had made for the agent, and its setbacks. Other claims follow from its plan and its facts.

use super::digest::record;
use super::goal::NamedGoal;
use super::names::Named;
use alloc::{string::String, vec::Vec};
use core::time::Duration;

record! {
    #[derive(Default)]
    ClaimsRecord {
        for_plan: Vec<String>,
        for_facts: Vec<String>,
        for_game: Vec<String>,
        amounts: Vec<AmountRecord>,
    }
}

record! {
    AmountRecord {
        object: String,
        fact: Named,
        amount: u32,
        stage: u8,
    }
}

record! {
    ConclusionsRecord {
        /// A hash of the tables.
        tables: u64,
        running: Option<u32>,
        steps: Vec<u32>,
        writes: Vec<u32>,
        watch: Vec<u32>,
        starts_to_pruning: u32,
        choice: u8,
        plan: u8,
        shelf: Vec<ShelvedRecord>,
        review_watch: Vec<u32>,
        #[serde(with = "super::wide")]
        review_left: Duration,
        review_has_news: bool,
        jobs: Option<JobsRecord>,
    }
}

record! {
    JobsRecord {
        /// The row of the job that it bids for.
        bid: Option<u32>,
        utility: u32,
        is_announced: bool,
        cursor: Option<u32>,
        ticks_to_glance: u8,
        wants_survey: bool,
    }
}

record! {
    ShelvedRecord {
        goal: NamedGoal,
        setback: Option<u8>,
        is_due: bool,
        is_met: bool,
        #[serde(default, with = "super::wide")]
        left: Option<Duration>,
        watch: Vec<u32>,
        bans: u32,
        lacks_amounts: bool,
        claimed: Vec<u32>,
    }
}
