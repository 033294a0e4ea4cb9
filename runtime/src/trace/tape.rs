//! The bounded buffer. It is a queue of segments that each stand alone, so that the oldest can be dropped.

use super::format::{CHANNELS, Channel, HEADING, VERSION, checksum};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::{borrow::ToOwned, boxed::Box, string::String, vec::Vec};
use core::fmt::{self, Display, Write};
use core::time::Duration;

/// How many segments a full tape has.
const SEGMENTS: usize = 8;
/// About how many bytes a text takes in the map, besides its letters.
const TEXT_BYTES: usize = 56;
/// A frame with this many bytes more than the capacity is ended unasked.
const FRAME_SLACK: usize = 16 << 20;

pub(super) struct Tape {
    capacity: usize,
    closed: VecDeque<Box<str>>,
    open: String,
    /// The open segment's number, counted from one.
    segment: u64,
    /// Its length after its first frame, which writes everything, and after its last.
    first_frame: usize,
    ended: usize,
    texts: BTreeMap<Box<str>, u32>,
    text_bytes: usize,
    /// The text in hand.
    text: String,
    frame: u64,
    clock: Duration,
}

/// The values that one track has written into one segment.
#[derive(Default)]
pub(super) struct Written {
    segment: u64,
    name: u32,
    values: Vec<(Channel, Vec<u32>)>,
}

/// Writes on one track.
pub(super) struct Pen<'a> {
    tape: &'a mut Tape,
    written: &'a mut Written,
}

impl Tape {
    pub fn new(capacity: usize) -> Self {
        let (closed, open, texts, text, clock) = Default::default();
        Self {
            capacity,
            closed,
            open,
            segment: 1,
            first_frame: 0,
            ended: 0,
            texts,
            text_bytes: 0,
            text,
            frame: 0,
            clock,
        }
    }

    pub fn frame(&self) -> u64 {
        self.frame
    }

    pub fn is_frame_overlong(&self) -> bool {
        self.open.len() - self.ended > self.capacity.saturating_add(FRAME_SLACK)
    }

    fn number(&mut self, text: &dyn Display) -> u32 {
        self.text.clear();
        _ = write!(self.text, "{text}");
        if self.text.contains(char::is_control) {
            self.text = self.text.replace(char::is_control, " ");
        }
        let (text, number) = (self.text.trim_end(), self.texts.len() as u32);
        self.texts.get(text).copied().unwrap_or_else(|| {
            self.texts.insert(text.into(), number);
            self.text_bytes += TEXT_BYTES + text.len();
            _ = writeln!(self.open, "text {text}");
            number
        })
    }

    pub fn end_frame(&mut self, frame_time: Duration, spent: u64, budget: Option<u64>) {
        self.clock = self.clock.saturating_add(frame_time);
        let microseconds = u64::try_from(self.clock.as_micros()).unwrap_or(u64::MAX);
        _ = write!(self.open, "frame {} {microseconds} {spent}", self.frame);
        _ = budget.map(|budget| write!(self.open, " {budget}"));
        self.open.push('\n');
        (self.frame, self.ended) = (self.frame + 1, self.open.len());
        if self.first_frame == 0 {
            self.first_frame = self.ended;
        }
        // A segment that is mostly its first frame would waste the tape.
        if self.ended + self.text_bytes >= self.capacity / SEGMENTS && self.ended >= 2 * self.first_frame {
            self.closed.push_back(self.open.as_str().into());
            self.open.clear();
            self.texts.clear();
            (self.segment, self.first_frame, self.ended, self.text_bytes) = (self.segment + 1, 0, 0, 0);
        }
        let size = |tape: &Self| {
            tape.closed.iter().map(|closed| closed.len()).sum::<usize>()
                + tape.open.capacity()
                + tape.text_bytes
        };
        while self.closed.len() > usize::from(self.ended == 0) && size(self) > self.capacity {
            self.closed.pop_front();
        }
    }
}

impl Display for Tape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}{VERSION}")?;
        let mut sum = 0;
        for segment in self.closed.iter().map(|closed| &**closed).chain([&self.open[..self.ended]]) {
            sum = ["segment"].into_iter().chain(segment.lines()).fold(sum, checksum);
            write!(f, "segment\n{segment}")?;
        }
        writeln!(f, "end {sum:016x}")
    }
}

impl<'a> Pen<'a> {
    pub fn new(tape: &'a mut Tape, name: &str, written: &'a mut Written) -> Self {
        if written.segment != tape.segment {
            *written = Written { segment: tape.segment, name: tape.number(&name), values: Vec::new() };
        }
        Self { tape, written }
    }

    pub fn frame(&self) -> u64 {
        self.tape.frame
    }

    /// Says whether a new segment has begun since `seen`, so that all is to be written again.
    pub fn is_fresh(&self, seen: &mut u64) -> bool {
        core::mem::replace(seen, self.tape.segment) != self.tape.segment
    }

    /// The number of a text, which holds for this segment.
    pub fn text(&mut self, text: impl Display) -> u32 {
        self.tape.number(&text)
    }

    pub fn texts(&mut self, texts: impl IntoIterator<Item: Display>) -> Vec<u32> {
        texts.into_iter().map(|text| self.text(text)).collect()
    }

    pub fn put(&mut self, channel: Channel, texts: &[u32]) {
        self.tape.open.push_str(CHANNELS[channel as usize]);
        [self.written.name].iter().chain(texts).for_each(|text| _ = write!(self.tape.open, " {text}"));
        self.tape.open.push('\n');
    }

    /// Writes a value unless the channel has it already, and says whether it has written.
    pub fn set(&mut self, channel: Channel, texts: &[u32]) -> bool {
        match self.written.values.iter_mut().find(|(other, _)| *other == channel) {
            Some((_, last)) if last == texts => return false,
            Some((_, last)) => texts.clone_into(last),
            None => self.written.values.push((channel, texts.to_vec())),
        }
        self.put(channel, texts);
        true
    }

    pub fn show(&mut self, channel: Channel, texts: impl IntoIterator<Item: Display>) {
        let texts = self.texts(texts);
        self.set(channel, &texts);
    }
}
