//! Finds for each function an interval that holds its starting values and that no action leads out of.
//!
//! Where there is none within `i32`, the end of `i32` stands in, and the function is marked `unbounded`.

use super::linear::{Floor, INFINITE, interval};
use super::overflow::Excess;
use super::{Ranges, Task, clashes, walk};
use crate::model::{Arithmetic, Comparison, Condition, Domain, FactId, Number, Range, Update, Value, Verb};
use crate::pddl::Problem;
use bitplan_tables::Interval;

/// A bound that has moved this often is taken to move to zero, or else for ever. Later rounds take back what they can.
const MOST_MOVES: u32 = 3;
const LIMITS: [i64; 2] = [i32::MIN as i64, i32::MAX as i64];

pub fn is_infinite(bound: i64) -> bool {
    !(-INFINITE..=INFINITE).contains(&bound)
}

/// What the problems give each fact at the start.
pub struct Starts {
    /// Zero for a fact that they leave out.
    pub exact: Vec<Interval>,
    stated: Vec<bool>,
}

impl Starts {
    pub fn of(domain: &Domain, problems: &[Problem]) -> Self {
        let (mut exact, mut stated) =
            (vec![Interval::exactly(0); domain.facts.len()], vec![false; domain.facts.len()]);
        for entry in problems.iter().flat_map(|problem| &problem.level.init) {
            let Value::Integer(value) = entry.value else { continue };
            let (fact, value) = (entry.fact.index(), Interval::exactly(value.into()));
            exact[fact] =
                if std::mem::replace(&mut stated[fact], true) { exact[fact].union(value) } else { value };
        }
        Self { exact, stated }
    }

    pub fn is_stated(&self, fact: FactId) -> bool {
        self.stated[fact.index()]
    }

    fn roomy(&self) -> Vec<Interval> {
        let widen =
            |start: &Interval| Interval { low: if start.low < 0 { LIMITS[0] } else { 0 }, high: LIMITS[1] };
        self.exact.iter().map(widen).collect()
    }
}

/// One write as it pushes its fluent one way. For the way up everything is negated, so that all are floors.
struct Push<'d> {
    verb: &'d Verb,
    write: walk::Write<'d>,
    fact: usize,
    up: bool,
    new: Floor,
    change: Floor,
    /// Rounds of a `forall` may add up on one instance.
    repeats: bool,
    /// The verb's other pushes that may add to this one.
    partners: Vec<usize>,
}

impl Push<'_> {
    /// The most that it moves its fluent, as a number that is zero or less.
    fn step(&self, bounds: &[Interval]) -> i64 {
        match self.change.value(bounds) {
            ..0 if self.repeats => i64::MIN,
            change => change.min(0),
        }
    }
}

struct Pushes<'d>(Vec<Push<'d>>);

impl<'d> Pushes<'d> {
    fn of(domain: &'d Domain) -> Self {
        let mut pushes = Vec::new();
        for verb in &domain.verbs {
            let writes = walk::writes(&verb.effects);
            for up in [false, true] {
                let first = pushes.len();
                for (index, write) in writes.iter().enumerate() {
                    let guards = [&write.conditions[..], &[&verb.pre]].concat();
                    let floor = |number| {
                        let signed = Number::binary(
                            Arithmetic::Multiply,
                            Number::Integer(if up { -1 } else { 1 }),
                            number,
                        );
                        Floor::new(&signed, &guards)
                    };
                    let adds = write.update != Update::Assign;
                    let meets = |other: &usize| {
                        *other != index
                            && adds
                            && writes[*other].update != Update::Assign
                            && clashes::may_meet(write, &writes[*other], &verb.pre)
                    };
                    pushes.push(Push {
                        verb,
                        write: write.clone(),
                        fact: write.target.fact.index(),
                        up,
                        new: floor(write.result()),
                        change: floor(write.change()),
                        repeats: adds && clashes::repeats(write),
                        partners: (0..writes.len()).filter(meets).map(|other| first + other).collect(),
                    });
                }
            }
        }
        Self(pushes)
    }

    /// How far a push can take its fluent and how large a step that can be, unless it never moves it that way.
    fn reach(&self, push: &Push, bounds: &[Interval]) -> Option<(i64, i64)> {
        let own = Some(push.step(bounds)).filter(|step| *step < 0)?;
        let others = self.partners_step(push, bounds);
        let new = if push.repeats { i64::MIN } else { push.new.value(bounds).saturating_add(others) };
        let new = if new < -INFINITE || is_infinite(others) { i64::MIN } else { new };
        Some((if push.up { new.saturating_neg() } else { new }, own.saturating_add(others).saturating_neg()))
    }

    fn partners_step(&self, push: &Push, bounds: &[Interval]) -> i64 {
        push.partners.iter().map(|other| self.0[*other].step(bounds)).fold(0, i64::saturating_add)
    }

    /// The starts, and whatever one action can make of a state within `bounds`.
    fn image(&self, starts: &[Interval], bounds: &[Interval]) -> Vec<Interval> {
        let mut image = starts.to_vec();
        for push in &self.0 {
            let (Some((reach, _)), old) = (self.reach(push, bounds), &mut image[push.fact]) else { continue };
            if push.up { old.high = old.high.max(reach) } else { old.low = old.low.min(reach) }
        }
        image
    }

    fn fixpoint(&self, starts: &[Interval]) -> Vec<Interval> {
        let (mut bounds, mut moves) = (starts.to_vec(), vec![0; starts.len()]);
        let mut grew = !self.0.is_empty();
        while std::mem::take(&mut grew) {
            for (fact, new) in self.image(starts, &bounds).into_iter().enumerate() {
                let (old, wide) = (bounds[fact], moves[fact] >= MOST_MOVES);
                let far_low = if new.low >= 0 { 0 } else { i64::MIN };
                let far_high = if new.high <= 0 { 0 } else { i64::MAX };
                let low = if wide && new.low < old.low { far_low } else { new.low };
                let high = if wide && new.high > old.high { far_high } else { new.high };
                bounds[fact] = old.union(Interval { low, high });
                moves[fact] += u32::from(bounds[fact] != old);
                grew |= bounds[fact] != old;
            }
        }
        for _ in 0..starts.len() {
            let narrower = self.image(starts, &bounds);
            if std::mem::replace(&mut bounds, narrower) == bounds {
                break;
            }
        }
        bounds
    }

    /// The ways to cross the limit that stands in for one bound of a fact.
    fn excesses(
        &self,
        fact: usize,
        up: bool,
        start: Interval,
        bounds: &[Interval],
        unit_costs: bool,
    ) -> Vec<Excess> {
        let sign = if up { 1 } else { -1 };
        let limit = LIMITS[usize::from(up)];
        let (mut foot, mut stride, mut price) = (sign * if up { start.high } else { start.low }, 1, i64::MAX);
        let mut crossings = Vec::new();
        for push in self.0.iter().filter(|push| (push.fact, push.up) == (fact, up)) {
            match self.reach(push, bounds) {
                Some((reach, _)) if reach.saturating_mul(sign) <= sign * limit => {
                    foot = foot.max(reach.saturating_mul(sign))
                }
                Some((_, step)) => {
                    crossings.push(Excess::step(push.verb, self.stays_within(push, limit, bounds)));
                    stride = stride.max(step);
                    price =
                        price.min(if unit_costs { 1 } else { interval(&push.verb.cost, bounds).low.max(0) });
                }
                None => {}
            }
        }
        let steps = (sign * limit - foot) / stride + 1;
        let least_cost = steps.saturating_mul(price) as u64;
        let excess = |step| Excess { fact: FactId::new(fact), is_too_fine: false, step, least_cost };
        crossings.into_iter().map(excess).collect()
    }

    /// What shows that a push does not cross the limit, whatever its partners add.
    fn stays_within(&self, push: &Push, limit: i64, bounds: &[Interval]) -> Condition {
        let others = self.partners_step(push, bounds);
        if push.repeats || is_infinite(others) {
            return push.write.whenever(Condition::Or(Vec::new()));
        }
        let (comparison, limit) = if push.up {
            (Comparison::AtMost, limit + others)
        } else {
            (Comparison::AtLeast, limit - others)
        };
        let span = push.write.target.span;
        push.write.whenever(Condition::Compare(comparison, push.write.result(), Number::Integer(limit), span))
    }
}

/// Bounds on each fact in every state that plans reach from `starts`.
pub fn bounds(domain: &Domain, starts: &[Interval]) -> Vec<Interval> {
    Pushes::of(domain).fixpoint(starts)
}

/// Sets the range of every function, and returns the ways past the ends that had to be made up.
pub fn infer(Task { domain, level, .. }: &mut Task, starts: &Starts, ranges: Ranges) -> Vec<Excess> {
    let roomy = starts.roomy();
    let starts = if ranges == Ranges::Tight { &starts.exact } else { &roomy };
    let pushes = Pushes::of(domain);
    let bounds = pushes.fixpoint(starts);
    let sides = (0..bounds.len()).flat_map(|fact| [(fact, false), (fact, true)]);
    let open = sides
        .filter(|&(fact, up)| if up { bounds[fact].high > LIMITS[1] } else { bounds[fact].low < LIMITS[0] });
    let excesses: Vec<_> = open
        .flat_map(|(fact, up)| pushes.excesses(fact, up, starts[fact], &bounds, level.unit_costs))
        .collect();
    for (index, fact) in domain.facts.iter_mut().enumerate().filter(|(_, fact)| fact.range != Range::Bool) {
        let Interval { low, high } = if fact.fixed { roomy[index] } else { bounds[index] };
        fact.range = Range::Integer { min: low.max(LIMITS[0]) as i32, max: high.min(LIMITS[1]) as i32 };
    }
    excesses.iter().for_each(|excess| domain.facts[excess.fact.index()].unbounded = true);
    excesses
}
