//! Runs a search in slices, so that it can show its progress and stop for the clock or for Ctrl-C.

use crate::output::unscaled;
use bitplan::__private::tables::Tables;
use bitplan::__private::{DefaultHooks, Progress, Quality, Searcher};
use bitplan_compiler::model::Domain;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Units of work between two looks at the clock.
const SLICE: u64 = 64;
/// A search that ends sooner is not worth the thread that waits for Ctrl-C.
const LISTEN_AFTER: Duration = Duration::from_millis(2);
const QUIET_START: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(200);
/// What shells report for a process that Ctrl-C ended.
const KILLED: i32 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Reads `30`, `1.5s`, `200ms` or `2m`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "ms" => Some(0.001),
        "" | "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    let seconds = number.trim().parse::<f64>().ok().zip(unit).map(|(count, unit)| count * unit);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "write seconds, as in 30 or 1.5, or a number with ms, s, m or h after it".into())
}

/// Why the command stopped a search that could have gone on.
#[derive(Clone, Copy, PartialEq)]
pub enum Halt {
    Time(Duration),
    Interrupt,
}

/// The clock and the terminal of one run of the command.
pub struct Session {
    began: Instant,
    time_limit: Option<Duration>,
    listening: bool,
    /// When to draw the line of progress next. Never, unless standard error is a terminal.
    next_draw: Option<Duration>,
    drawn: bool,
    pub halt: Option<Halt>,
}

impl Session {
    pub fn begin(time_limit: Option<Duration>) -> Self {
        let next_draw = std::io::stderr().is_terminal().then_some(QUIET_START);
        Self { began: Instant::now(), time_limit, listening: false, next_draw, drawn: false, halt: None }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Goes on with a search until it ends, has used `budget` units in all, or is halted.
    pub fn run(
        &mut self,
        searcher: &mut Searcher,
        tables: Tables<'_>,
        hooks: &mut DefaultHooks,
        budget: u64,
        domain: &Domain,
    ) -> Progress {
        loop {
            let progress = searcher.run(tables, hooks, SLICE.min(budget.saturating_sub(searcher.work())));
            if progress != Progress::Paused || searcher.work() >= budget || self.should_halt() {
                self.erase();
                return progress;
            }
            if self.next_draw.is_some_and(|due| self.elapsed() >= due) {
                self.draw(searcher, domain);
            }
        }
    }

    pub fn should_halt(&mut self) -> bool {
        let elapsed = self.elapsed();
        if elapsed >= LISTEN_AFTER && !std::mem::replace(&mut self.listening, true) {
            // If this fails, Ctrl-C ends the command as it ends any other. So does a second one.
            _ = ctrlc::set_handler(|| {
                if INTERRUPTED.swap(true, Ordering::Relaxed) {
                    std::process::exit(KILLED);
                }
            });
        }
        let late = self.time_limit.filter(|limit| elapsed >= *limit).map(Halt::Time);
        self.halt = self.halt.or(late).or(INTERRUPTED.load(Ordering::Relaxed).then_some(Halt::Interrupt));
        self.halt.is_some()
    }

    fn draw(&mut self, searcher: &Searcher, domain: &Domain) {
        let best = searcher.best();
        let found = match best.quality {
            Quality::Partial => "no plan yet".into(),
            _ => format!("best cost {}", unscaled(domain, best.cost)),
        };
        let (seconds, megabytes) = (self.elapsed().as_secs(), searcher.scratch_bytes() >> 20);
        _ = write!(
            std::io::stderr(),
            "\r\x1b[K{seconds} s, {} units, {megabytes} MiB, {found}; Ctrl-C stops",
            searcher.work()
        );
        (self.next_draw, self.drawn) = (Some(self.elapsed() + REDRAW), true);
    }

    fn erase(&mut self) {
        if std::mem::take(&mut self.drawn) {
            _ = write!(std::io::stderr(), "\r\x1b[K");
        }
    }
}
