//! Every threshold of the search, with what it was measured on.
//!
//! None bears on whether an answer is right, only on how soon it comes and how good a fast plan is. The property tests
//! set them at random to hold us to that.

/// About how many instructions the solvers count for a unit of work: what one took on the SimpleFPS levels of the first release.
pub(crate) const UNIT: u64 = 12_000;

macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        /// The thresholds of the search. "Games" are the game domains of the benchmark, and "IPC" the competition tasks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $($(#[$doc])* pub $name: u32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Tuning {
            /// Replaces each threshold, given its name and value.
            #[must_use]
            pub fn map(self, mut change: impl FnMut(&str, u32) -> u32) -> Self {
                Self { $($name: change(stringify!($name), self.$name),)* }
            }
        }
    };
}

tuning! {
    /// The instructions after which a solver hands back control. Half a unit keeps units even, on all suites.
    slice = 6000;
    /// The units that the search on masks gets where other solvers can take over. On games and random domains.
    small_units = 6;
    /// In a domain of flags, the units after which it trusts its estimate more, and again, until it has a plan. On domains of flags.
    mask_units = 48;
    /// With so many goals and so many rules in its table, h_add keeps to the cone of its goal. On a colony.
    cone_goals = 16;
    /// See above.
    cone_rules = 1024;
    /// There, a stock that is fewer than this above what a step needs gets its producers looked at. On a colony.
    cone_slack = 6;
    /// How many rounds of lookahead may pass without a better estimate. On SimpleFPS and IPC.
    lookahead_rounds = 4;
    /// The same for building a tour. On games.
    construction_rounds = 8;
    /// How many errands a round of that may take for each step of its relaxed plan, and for 16 more. On games.
    round_errands = 8;
    /// How often a relaxed plan may top up one quantity. On games and numeric IPC.
    supplies = 8;
    /// The percentage of a producer's uses that a higher rate is taken to come in time for. On games.
    payback_percent = 70;
    /// How many producers of a quantity are compared. Above what any game has.
    producers = 64;
    /// The units that A* gets on a task with numbers before greedy search does. On random domains of two counters.
    glance = 64;
    /// The units that greedy search gets before the search for mutexes. On IPC.
    patience = 512;
    /// How many turns the preferred operators get after each new best estimate. On IPC.
    boost = 1000;
    /// With more literals than this, a table of pairs outweighs the search that it is to spare. On large SimpleFPS.
    mutex_literals = 8192;
    /// The most rows of the state equation; it may have four times the columns. Above what any game has.
    equation_rows = 256;
    /// How many states A* evaluates before it asks whether landmark cuts pay. On games and IPC.
    trial_evaluations = 256;
    /// A search without cuts gets turns while more than this percentage of the states met are expanded. On games and IPC.
    unpruned_percent = 40;
    /// It then gets this many times the work of the search with cuts. On games and SimpleFPS.
    blind_share = 4;
    /// The most steps that one operator can replace. On SimpleFPS.
    replaced_steps = 4;
    /// The most steps that can be dropped as a detour. On SimpleFPS and IPC.
    detour_steps = 24;
    /// The most operators that are tried in place of some steps. On SimpleFPS.
    replacements = 256;
    /// Leaving out each step is quadratic, so longer plans go without. On IPC.
    longest_eliminated = 256;
    /// The most sweeps of action elimination. On IPC.
    sweeps = 16;
    /// Where all steps cost the same, a plan within this percentage of its estimate is left as it is. On SimpleFPS and IPC.
    good_percent = 150;
    /// Beyond this percentage it has probably gone the long way round, and gets a local search. On SimpleFPS and IPC.
    suspect_percent = 200;
    /// In a complete graph, how many of a spot's nearest neighbours a way may go on to. On games.
    relays = 3;
    /// How many spots a row of distances settles at least, if no edge has a guard. On games.
    row_spots = 256;
    /// How many entries the rows of distances may have before they are dropped. On games.
    row_entries = 1 << 16;
    /// How many errands away a descent looks. On games.
    window = 16;
    /// The most errands in the shorter of two stretches that change places. On games.
    segment = 5;
    /// How many siblings of an errand are tried. On games.
    siblings = 32;
    /// How many errands may be put off before a changed tour is given up. On games.
    owed = 4;
    /// The units that a descent gets, besides twice what the search has taken so far. On games.
    improvement_units = 64;
    /// The units that the cyclic search gets to improve a fast plan, times the square of its length. On games.
    choice_units = 4;
    /// It stops once the whole search has taken this many. On games.
    most_choice_units = 4000;
    /// How many sweeps it makes if none finds a cheaper plan. On games.
    cyclic_sweeps = 4;
    /// The percentage of its estimate that counts toward a state's rank there. On games.
    estimate_percent = 150;
    /// How many children of a state it makes at a time. On games.
    branches = 8;
    /// How many states in a row it may evaluate and put back. On games.
    deferrals = 2;
    /// How many children in a row a sweep may expand without leaving their contour. On games.
    stays = 2;
    /// At first, how many times A*'s work the local search of an anytime search gets. On games.
    anytime_share = 6;
    /// How many plans without the clock are tried against it. On a town.
    timetable_rounds = 4;
    /// The most searches that `Fast` makes for a goal with `most:` or `least:`. On a town.
    ascent_attempts = 8;
    /// The units that each but the first gets at least. On a town.
    ascent_units = 16;
    /// How many dead ends a decomposition meets before it tables calls outside cycles. On HDDL and games.
    untabled = 32;
}
