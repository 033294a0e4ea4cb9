//! The context of the random trees: its answers are random, and it logs what it is asked to do.

use bitplan::Status;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::time::Duration;

pub struct World {
    pub seed: u64,
    pub frame: u64,
    pub log: Vec<(&'static str, u64)>,
}

impl World {
    // An answer depends on the node and the frame alone, so it does not matter how often it is asked for.
    fn draw(&self, id: u64, frames_unchanged: u64) -> Rng {
        Rng::with_seed(self.seed << 40 | id << 20 | ((self.frame + id) / frames_unchanged)).fork()
    }

    pub fn act(&mut self, id: u64) -> Status {
        let (status, entry) = match self.draw(id, 1).u8(..4) {
            0 => (Status::Success, "end"),
            1 => (Status::Failure, "end"),
            _ => (Status::Running, "run"),
        };
        self.log.push((entry, id));
        status
    }

    pub fn start(&mut self, id: u64) {
        self.log.push(("start", id));
    }

    pub fn halt(&mut self, id: u64) {
        self.log.push(("halt", id));
    }

    pub fn check(&self, id: u64) -> bool {
        self.draw(id, 1).bool()
    }

    pub fn is_over(&self, id: u64) -> bool {
        self.draw(id + 7, 1).u8(..5) == 0
    }

    /// A character that is at times gone.
    pub fn find(&mut self, id: u64) -> Option<&mut Self> {
        (self.draw(id, 1).u8(..6) != 0).then_some(self)
    }

    pub fn weight(&self, id: u64) -> f32 {
        [f32::NAN, -1.0, 0.0, 0.25, 1.0, 1.0, 3.0, f32::INFINITY][self.draw(id, 1).usize(..8)]
    }

    pub fn holds(&self, id: u64) -> bool {
        self.draw(id, 1 + id % 3).u8(..5) < 3
    }

    pub fn score(&self, id: u64) -> f32 {
        [f32::NAN, -f32::NAN, f32::NEG_INFINITY, -1.0, -0.0, 0.0, 0.5, f32::INFINITY]
            [self.draw(id, 1).usize(..8)]
    }

    pub fn duration(&self, id: u64) -> Duration {
        Duration::from_millis(self.draw(id, 1).u64(..6) * 10)
    }

    pub fn count(&self, id: u64) -> i32 {
        self.draw(id, 1).i32(-1..5)
    }

    /// Asserts that every start in the log has exactly one end, and that only started actions run.
    pub fn assert_balanced(&self) {
        // A subtree that is used twice shares its ids, so one id may be running several times.
        let ids: BTreeSet<u64> = self.log.iter().map(|entry| entry.1).collect();
        for id in ids {
            let mut running = 0;
            for (entry, _) in self.log.iter().filter(|entry| entry.1 == id) {
                assert!(*entry == "start" || running > 0, "{entry} of idle action {id}");
                running +=
                    i32::from(*entry == "start") - i32::from(matches!(*entry, "end" | "halt" | "abandon"));
            }
            assert_eq!(running, 0, "action {id} never ended");
        }
    }
}
