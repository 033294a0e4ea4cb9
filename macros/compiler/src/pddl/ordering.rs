//! HDDL's `:ordering`. Subtasks that it leaves unordered keep the order in which they are written.

use super::forms::Form;
use super::names::Names;
use super::reader::Reader;
use crate::model::Span;
use crate::report::Diagnostic;
use std::collections::BTreeSet;

/// A subtask's label, if it has one, and its call.
type Labelled<'a> = (Option<Form<'a>>, Form<'a>);

impl<'a> Reader<'a> {
    /// The indexes of the subtasks in their order. `is_ordered` says that each comes before the next.
    pub fn total_order(
        &mut self,
        entries: &[Labelled<'a>],
        is_ordered: bool,
        constraints: &[Form<'a>],
    ) -> Option<Vec<usize>> {
        let mut labels = Names::default();
        for (index, label) in
            entries.iter().enumerate().filter_map(|(index, (label, _))| Some((index, (*label)?)))
        {
            if let Some(first) = labels.get(label.text()) {
                self.faults.duplicate("label", label, entries[first].1.span());
                return None;
            }
            labels.insert(label.text(), index);
        }
        let stated: Vec<_> = constraints.iter().map(|form| self.precedence(*form, &labels)).collect();
        let implied = (1..entries.len()).filter(|_| is_ordered).map(|index| Some([index - 1, index]));
        let (mut later, mut waits) = (vec![Vec::new(); entries.len()], vec![0; entries.len()]);
        for edge in stated.into_iter().chain(implied) {
            let [first, second] = edge?;
            later[first].push(second);
            waits[second] += 1;
        }
        let mut ready: BTreeSet<usize> = (0..entries.len()).filter(|index| waits[*index] == 0).collect();
        let mut order = Vec::new();
        let mut first_choice = None;
        while let Some(next) = ready.pop_first() {
            first_choice = first_choice.or(ready.first().map(|other| (next, *other)));
            order.push(next);
            for &index in &later[next] {
                waits[index] -= 1;
                ready.extend((waits[index] == 0).then_some(index));
            }
        }
        if order.len() < entries.len() {
            let help = "remove one of the constraints that form the cycle";
            return self.faults.fail(constraints[0].span(), "this `:ordering` goes in a circle", help);
        }
        if let Some((first, second)) = first_choice {
            self.note_unordered(entries[first].1, entries[second].1);
        }
        Some(order)
    }

    /// `(< a b)`, or the older `(a < b)`.
    fn precedence(&mut self, form: Form<'a>, labels: &Names<'a>) -> Option<[usize; 2]> {
        let pair = match form.items().exactly() {
            Some([sign, a, b] | [a, sign, b]) if sign.text() == "<" => [a, b],
            _ => {
                return self.faults.expected(
                    "`(< FIRST SECOND)`",
                    form,
                    "order two subtasks by their labels",
                );
            }
        };
        let [first, second] = pair.map(|label| {
            let help = "label the subtask, as in `(first (task ..))`";
            labels.get(label.text()).or_else(|| self.faults.unknown("label", label, labels.spellings(), help))
        });
        Some([first?, second?])
    }

    fn note_unordered(&mut self, first: Form<'a>, second: Form<'a>) {
        let message = format!(
            "nothing orders {} and {}; only their written order is tried, so a plan may be missed",
            first.quoted(),
            second.quoted()
        );
        let help =
            "write `:ordered-subtasks`, or label the two and add `(< FIRST SECOND)` to the `:ordering`";
        let warning = Diagnostic::warning("unordered_subtasks", second.span(), message, help);
        self.faults.warn(warning.also(first.span(), "the other is here"));
        if self.unordered == Span::default() {
            self.unordered = second.span();
        }
    }
}
