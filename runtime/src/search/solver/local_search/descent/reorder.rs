//! The changes to the order of a tour: or-opt, exchange and 2-opt.

use super::*;
use crate::effort;

impl Descent {
    fn list_cuts(&mut self, site: &mut Site<'_, '_>) {
        let (errands, window) = (&site.tour.errands, site.task.tuning.window as usize);
        self.cuts.clear();
        self.cuts.extend(
            (self.index..=errands.len())
                .filter(|at| errands.get(*at).is_none_or(|errand| errand.spot != ANYWHERE))
                .take(window + 1),
        );
        self.visits.clear();
        self.visits.extend(
            self.cuts
                .iter()
                .filter(|at| errands.get(**at).is_none_or(|errand| errand.spot != site.spot_before(**at))),
        );
        site.task.spend(
            effort::local_search::LIST_CUTS + effort::local_search::LIST_CUTS_PER_CUT * self.cuts.len(),
        );
    }

    pub(super) fn swap(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        if self.cursor == 0 {
            self.list_cuts(site);
        }
        let (first, end, segment) = (self.index, site.tour.errands.len(), site.task.tuning.segment as usize);
        while self.cursor + 2 < self.cuts.len() {
            if site.is_late() {
                return Ok(None);
            }
            let (length, middle) = (self.cursor + 1, self.cuts[self.cursor + 1]);
            if site.may_run(site.tour.errands[middle].slot, first, first..middle) {
                let opening =
                    site.link(first, middle)? - site.link(first, first)? - site.link(middle, middle)?;
                for &last in
                    self.cuts[length + 1..].iter().take(if length <= segment { usize::MAX } else { segment })
                {
                    if opening + site.link(last, first)? + site.link(middle, last)?
                        >= site.link(last, last)?
                    {
                        continue;
                    }
                    site.arrange([middle..last, first..middle, last..end]);
                    if site.attempt(first, Leniency::Strict)? {
                        return Ok(Some(true));
                    }
                    // A longer stretch would fail at the same errand.
                    if site.tour.first_short < last - middle {
                        break;
                    }
                }
            }
            self.cursor += 1;
        }
        Ok(Some(false))
    }

    pub(super) fn exchange(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        let end = site.tour.errands.len();
        while let (Some(&[first, gap]), Some(&[other, last])) = (
            self.visits.first_chunk(),
            self.visits.get(self.cursor + 2..).and_then(|rest| rest.first_chunk()),
        ) {
            if first != self.index {
                break;
            }
            if site.is_late() {
                return Ok(None);
            }
            let before = site.link(first, first)?
                + site.link(gap, gap)?
                + site.link(other, other)?
                + site.link(last, last)?;
            let after = site.link(first, other)?
                + site.link(last, gap)?
                + site.link(other, first)?
                + site.link(gap, last)?;
            if after < before && site.may_run(site.tour.errands[other].slot, first, first..other) {
                site.arrange([other..last, gap..other, first..gap, last..end]);
                if site.attempt(first, Leniency::Strict)? {
                    return Ok(Some(true));
                }
            }
            self.cursor += 1;
        }
        Ok(Some(false))
    }

    pub(super) fn reverse(&mut self, site: &mut Site<'_, '_>) -> Outcome {
        let (first, end) = (self.index, site.tour.errands.len());
        while let Some(&[other, last]) = self
            .visits
            .get(self.cursor + 3..)
            .and_then(|rest| rest.first_chunk())
            .filter(|_| self.visits[0] == first)
        {
            if site.is_late() {
                return Ok(None);
            }
            let before = site.link(first, first)? + site.link(last, last)?;
            if site.link(first, other)? + site.link(self.visits[1], last)? < before
                && site.may_run(site.tour.errands[other].slot, first, 0..0)
            {
                let visits = self.visits[..self.cursor + 5].windows(2).rev().map(|pair| pair[0]..pair[1]);
                site.arrange(visits.chain(once(last..end)));
                if site.attempt(first, Leniency::Strict)? {
                    return Ok(Some(true));
                }
            }
            self.cursor += 1;
        }
        Ok(Some(false))
    }
}
