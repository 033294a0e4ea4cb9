//! Small random `domain!` texts of flags, counters and places with distances.
//!
//! A text depends on its shape and seed alone. The ledger of plan costs is keyed by them, so add a
//! [`Shape`] rather than change what a seed gives.

use fastrand::Rng;
use std::ops::RangeInclusive;

/// How many of each thing a domain has.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// True-or-false facts.
    pub flags: usize,
    /// Numbers, each with 4 to 10 values.
    pub counters: usize,
    /// Places to walk between. Zero leaves walking out.
    pub places: usize,
    /// Verbs other than walking.
    pub verbs: usize,
}

impl Shape {
    /// Only flags: at most 256 states.
    pub const FLAGS: Self = Self { flags: 8, counters: 0, places: 0, verbs: 14 };
    /// Two flags and two counters: at most 400 states.
    pub const COUNTERS: Self = Self { flags: 2, counters: 2, places: 0, verbs: 6 };
    /// Flags on a map: at most 384 states.
    pub const ROUTES: Self = Self { flags: 6, counters: 0, places: 6, verbs: 11 };
    /// Counters on a map: at most 16,000 states.
    pub const ECONOMY: Self = Self { flags: 2, counters: 3, places: 4, verbs: 9 };

    /// A Rust file with one domain, one level and one goal, which may have no plan.
    pub fn text(self, seed: u64) -> String {
        let mut rng = Rng::with_seed(seed);
        let tops = (0..self.counters).map(|_| rng.u32(3..=9)).collect();
        Writer { shape: self, rng, tops }.domain()
    }
}

struct Writer {
    shape: Shape,
    rng: Rng,
    /// Each counter's highest value.
    tops: Vec<u32>,
}

impl Writer {
    fn domain(&mut self) -> String {
        let mut items: Vec<_> = (0..self.shape.flags).map(|flag| format!("var f{flag};")).collect();
        items
            .extend(self.tops.iter().enumerate().map(|(counter, top)| format!("var n{counter}: 0..={top};")));
        if self.shape.places > 0 {
            items.extend(self.map());
        }
        items.extend((0..self.shape.verbs).map(|verb| self.verb(verb)));
        items.push(self.goal());
        for counter in 0..self.shape.counters {
            if self.one_in(3) {
                items.push(format!("init: n{counter} = {};", self.rng.u32(1..=2)));
            }
        }
        let allow = "#[allow(impossible_goal, unreachable_goal, unusable_verb, unread_fact)]";
        format!("bitplan::domain! {{\n    {allow}\n    mod random;\n    {}\n}}\n", items.join("\n    "))
    }

    /// Places on a grid. Either all are joined, or they form a tree with a few more roads, some behind gates.
    fn map(&mut self) -> Vec<String> {
        let places = self.shape.places;
        let spots: Vec<_> = (0..places).map(|_| (self.rng.u32(..10), self.rng.u32(..10))).collect();
        let names: Vec<_> = (0..places).map(|place| format!("P{place}")).collect();
        let mut items = vec![
            format!("type Place = [{}];", names.join(", ")),
            "fixed miles(Place, Place): 0..=19;".into(),
            "fixed gated(Place, Place);".into(),
            "var at: Place;".into(),
            "verb go(to: Place) { pre: miles(at, to) > 0, !gated(at, to) || f0; effect: at = to; \
             cost: miles(at, to); }"
                .into(),
        ];
        let complete = self.one_in(2);
        for a in 1..places {
            let parent = self.below(a);
            for b in 0..a {
                if complete || b == parent || self.one_in(4) {
                    let miles = 1 + spots[a].0.abs_diff(spots[b].0) + spots[a].1.abs_diff(spots[b].1);
                    items.push(format!("init: miles(P{a}, P{b}) = {miles}, miles(P{b}, P{a}) = {miles};"));
                    if !complete && self.one_in(5) {
                        items.push(format!("init: gated(P{a}, P{b}), gated(P{b}, P{a});"));
                    }
                }
            }
        }
        items
    }

    /// Verbs take turns to provide each flag and counter, so that most goals have a plan.
    fn verb(&mut self, verb: usize) -> String {
        let Shape { flags, counters, places, .. } = self.shape;
        let provided = verb % (flags + counters);
        let (mut pre, mut effects) = (Vec::new(), Vec::new());
        if places > 0 && !self.one_in(5) {
            pre.push(format!("at == P{}", self.below(places)));
        }
        for flag in 0..flags {
            if flag == provided {
                effects.push(format!("f{flag}"));
                continue;
            }
            match self.below(6 + 3 * flags) {
                0 | 1 => pre.push(format!("f{flag}")),
                2 => pre.push(format!("!f{flag}")),
                3 | 4 => {
                    pre.push(format!("f{flag}"));
                    effects.push(format!("!f{flag}"));
                }
                5 => effects.push(format!("!f{flag}")),
                6 => effects.push(format!("f{flag}")),
                _ => {}
            }
        }
        for counter in 0..counters {
            let (top, amount) = (self.tops[counter], self.amount());
            if flags + counter == provided {
                let clamped = format!("n{counter} = min(n{counter} + {amount}, {top})");
                effects.push(if self.one_in(5) { clamped } else { format!("n{counter} += {amount}") });
                continue;
            }
            match self.below(6 + 3 * counters) {
                0..=2 => effects.push(format!("n{counter} -= {amount}")),
                3 => effects.push(format!("n{counter} += {amount}")),
                4 => pre.push(format!("n{counter} >= {amount}")),
                5 if self.one_in(2) => effects.push(format!("n{counter} = 0")),
                5 => pre.push(format!("n{counter} < {amount}")),
                _ => {}
            }
        }
        let pre = if pre.is_empty() { String::new() } else { format!("pre: {}; ", pre.join(", ")) };
        format!("verb v{verb} {{ {pre}effect: {}; cost: {}; }}", effects.join(", "), self.rng.u32(1..=5))
    }

    fn goal(&mut self) -> String {
        let Shape { flags, counters, places, .. } = self.shape;
        let mut wants = Vec::new();
        for counter in self.some(counters, 1..=2) {
            let comparison = if self.one_in(4) { "==" } else { ">=" };
            wants.push(format!("n{counter} {comparison} {}", self.rng.u32(3..=self.tops[counter])));
        }
        let wanted_flags = if counters == 0 { 3..=5 } else { 0..=1 };
        wants.extend(self.some(flags, wanted_flags).iter().map(|flag| format!("f{flag}")));
        if places > 0 && self.one_in(2) {
            wants.push(format!("at == P{}", self.below(places)));
        }
        format!("goal g {{ want: {}; }}", wants.join(", "))
    }

    /// Different numbers below `limit`.
    fn some(&mut self, limit: usize, count: RangeInclusive<u32>) -> Vec<usize> {
        let mut left: Vec<_> = (0..limit).collect();
        let count = limit.min(self.rng.u32(count) as usize);
        (0..count).map(|_| left.swap_remove(self.below(left.len()))).collect()
    }

    fn amount(&mut self) -> u32 {
        [1, 1, 1, 2, 2, 3][self.below(6)]
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// Draws 32 bits, so that a seed means the same on every platform.
    fn below(&mut self, limit: usize) -> usize {
        self.rng.u32(..limit as u32) as usize
    }
}
