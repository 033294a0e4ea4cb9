//! Records which nodes of a tree run, and how the others last ended.

use super::format::Channel;
use super::tape::Pen;
use crate::tree::__private::{Shape, outline};
use crate::tree::{Event, EventKind};
use alloc::{string::String, vec::Vec};

pub(super) struct Marks {
    shape: &'static Shape,
    segment: u64,
    /// By id, how each node has last ended since the root started.
    endings: Vec<Option<EventKind>>,
    written: String,
}

impl Marks {
    /// Those of a character's tree of this type.
    pub fn of<'a>(all: &'a mut Vec<Self>, shape: &'static Shape) -> &'a mut Self {
        let place = all.iter().position(|marks| marks.shape.is_like(shape)).unwrap_or_else(|| {
            all.push(Self { shape, segment: 0, endings: Vec::new(), written: String::new() });
            all.len() - 1
        });
        &mut all[place]
    }

    pub fn begin_tick(&mut self, state: &[u8]) {
        if outline(self.shape, state).next().is_some_and(|root| !root.is_running) {
            self.endings.clear();
        }
    }

    pub fn observe(&mut self, event: Event) {
        self.endings.resize(self.endings.len().max(event.id + 1), None);
        self.endings[event.id] = Some(event.kind);
    }

    pub fn record(&mut self, pen: &mut Pen<'_>, state: &[u8]) {
        let (name, is_fresh) = (self.shape.name, pen.is_fresh(&mut self.segment));
        if is_fresh {
            let mut texts = pen.texts([name]);
            texts.extend(
                outline(self.shape, state).flat_map(|node| [pen.text(node.depth), pen.text(node.label)]),
            );
            pen.put(Channel::Nodes, &texts);
        }
        let letters =
            outline(self.shape, state).map(|node| match self.endings.get(node.id).copied().flatten() {
                _ if node.is_running => 'r',
                Some(EventKind::Succeeded) => 's',
                Some(EventKind::Failed) => 'f',
                Some(EventKind::Halted) => 'h',
                Some(EventKind::Started) | None => '-',
            });
        let letters: String = letters.collect();
        if is_fresh || letters != self.written {
            let texts = pen.texts([name, &letters]);
            pen.put(Channel::Marks, &texts);
            self.written = letters;
        }
    }
}
