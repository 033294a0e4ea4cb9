//! Reads the text of a trace, and sorts it by track and channel for the page.

use bitplan::__private::trace::{CHANNELS, HEADING, VERSION, checksum};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};

const RECORD_AGAIN: &str = "copy the file again, or have the game write it again";

pub struct Fault {
    pub line: usize,
    pub cause: String,
    pub fix: &'static str,
}

#[derive(Default)]
pub struct Trace<'a> {
    version: u32,
    texts: Vec<&'a str>,
    numbers: HashMap<&'a str, u32>,
    /// For each text of this segment, its place in `texts`.
    segment: Vec<u32>,
    /// Each has its number, its time, the units spent, and any budget.
    frames: Vec<Vec<u64>>,
    /// By name, in the order of arrival. An entry is the index of a frame, and then texts.
    tracks: BTreeMap<u32, BTreeMap<&'a str, Vec<Vec<u32>>>>,
}

pub fn read(text: &str) -> Result<Trace<'_>, Fault> {
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let mut lines = text.lines().map(str::trim_end).zip(1..);
    let version = read_version(lines.next().map_or("", |(line, _)| line))?;
    let last = text.lines().count();
    let fault = |line, cause: &str| Fault { line, cause: cause.into(), fix: RECORD_AGAIN };
    let expected =
        text.lines().next_back().and_then(|line| line.strip_prefix("end ")).filter(|sum| sum.len() == 16);
    let expected =
        expected.ok_or_else(|| fault(last, "the trace is cut short: it stops before its `end` line"))?;
    let (mut trace, mut sum) = (Trace { version, ..Trace::default() }, 0);
    for (line, number) in lines.take(last - 2) {
        trace
            .take(line)
            .ok_or_else(|| fault(number, "the trace is damaged: no recorder writes this line"))?;
        sum = checksum(sum, line);
    }
    if expected != format!("{sum:016x}") {
        return Err(fault(last, "the trace is damaged: its lines do not fit this checksum"));
    }
    if trace.frames.is_empty() {
        return Err(Fault {
            line: last,
            cause: "the trace has no frames".into(),
            fix: "call `Recorder::end_frame` after each frame",
        });
    }
    Ok(trace)
}

fn read_version(line: &str) -> Result<u32, Fault> {
    let (cause, fix) = match line.strip_prefix(HEADING).and_then(|version| version.parse::<u32>().ok()) {
        Some(version @ 1..=VERSION) => return Ok(version),
        Some(other) => (
            format!("the trace has version {other}, and this command reads versions 1 to {VERSION}"),
            "use the command of the release that the game was built with",
        ),
        None if HEADING.starts_with(line) => {
            ("the trace is empty, or cut short in its first line".into(), RECORD_AGAIN)
        }
        None => (
            format!("this is no trace in UTF-8, which would begin with `{HEADING}{VERSION}`"),
            "write one with `std::fs::write(path, recorder.to_string())`",
        ),
    };
    Err(Fault { line: 1, cause, fix })
}

impl<'a> Trace<'a> {
    fn take(&mut self, line: &'a str) -> Option<()> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let numbers = || rest.split(' ').map(|number| number.parse::<u64>().ok());
        match word {
            "segment" => self.segment.clear(),
            "text" => {
                let number = *self.numbers.entry(rest).or_insert_with(|| {
                    self.texts.push(rest);
                    self.texts.len() as u32 - 1
                });
                self.segment.push(number);
            }
            "frame" => {
                let frame =
                    numbers().collect::<Option<Vec<_>>>().filter(|frame| matches!(frame.len(), 3 | 4))?;
                let follows = self.frames.last().is_none_or(|last| last[0].checked_add(1) == Some(frame[0]));
                self.frames.push(follows.then_some(frame)?);
            }
            _ => {
                let texts = numbers().map(|number| self.segment.get(usize::try_from(number?).ok()?).copied());
                let mut entry = texts.collect::<Option<Vec<_>>>().filter(|_| CHANNELS.contains(&word))?;
                let track = std::mem::replace(entry.first_mut()?, self.frames.len() as u32);
                self.tracks.entry(track).or_default().entry(word).or_default().push(entry);
            }
        }
        Some(())
    }

    pub fn into_json(self, title: &str) -> Value {
        let tracks =
            self.tracks.into_iter().map(|(name, channels)| json!({ "name": name, "channels": channels }));
        json!({
            "title": title,
            "version": self.version,
            "texts": self.texts,
            "frames": self.frames,
            "tracks": Value::from_iter(tracks),
        })
    }
}
