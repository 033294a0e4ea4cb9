//! Orders steps so that each finds the literals that it relies on.

use super::precedence::{Precedence, Supply};
use super::trace::Trace;

/// Links each needed literal to the earliest step after which it stays true, and keeps every step that
/// undoes it out of that stretch.
pub(super) fn protect(trace: &Trace, precedence: &mut Precedence) {
    for &(literal, consumer) in &trace.needs {
        let first = trace.writes.partition_point(|(bit, ..)| *bit < literal.bit());
        let writes = trace.writes[first..].iter().take_while(|(bit, ..)| *bit == literal.bit());
        let writers = |value| writes.clone().filter(move |write| write.2 == value).map(|(_, step, _)| *step);
        let undone = writers(!literal.value()).take_while(|step| *step < consumer).last();
        let from_start = undone.is_none() && literal.holds(trace.state(0));
        let provider = writers(literal.value()).find(|step| !from_start && Some(*step) > undone);
        if let Some(provider) = provider {
            precedence.link(provider, Supply::Literal(literal), consumer);
        }
        for threat in writers(!literal.value()) {
            match provider {
                Some(provider) if threat < provider => precedence.add(threat, provider),
                _ if threat > consumer => precedence.add(consumer, threat),
                _ => {}
            }
        }
    }
}
