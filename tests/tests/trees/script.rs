//! A context whose actions follow scripts.

use bitplan::Status;
use std::collections::HashMap;
use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Script {
    pub alarm: bool,
    calls: HashMap<&'static str, usize>,
    log: Vec<String>,
}

impl Script {
    /// Answers with each letter of `results` in turn, over and over.
    pub fn play(&mut self, name: &'static str, results: &str) -> Status {
        self.note(name);
        let calls = self.calls.entry(name).or_default();
        *calls += 1;
        match results.as_bytes()[(*calls - 1) % results.len()] {
            b'S' => Status::Success,
            b'F' => Status::Failure,
            _ => Status::Running,
        }
    }

    pub fn note(&mut self, entry: &str) {
        self.log.push(entry.to_owned());
    }

    /// What has happened since the last call.
    pub fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).join(", ")
    }
}

pub fn letters(count: usize, mut tick: impl FnMut() -> Status) -> String {
    (0..count).map(|_| format!("{:?}", tick()).remove(0)).collect()
}

/// Declares a tree over a `Script` in place, and returns a new one.
macro_rules! tree {
    ($script:ident => $($root:tt)*) => {{
        bitplan::behavior! { tree Tested($script: &mut $crate::script::Script) { $($root)* } }
        Tested::new(0)
    }};
}

/// Ticks a tree some times, and returns the first letter of each status.
macro_rules! ticks {
    ($tree:expr, $script:expr, $count:expr) => {
        $crate::script::letters($count, || $tree.tick(&mut $script, $crate::script::FRAME))
    };
}

pub(crate) use {ticks, tree};
