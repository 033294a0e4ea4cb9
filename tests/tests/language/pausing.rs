//! No slice of a grounding is long, whatever the level is large in.

use crate::{accept, file};
use bitplan_compiler::model::{Domain, Level, Name, Object, Span, TypeId};
use bitplan_compiler::{Limits, Pace, compile_at};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

fn slice_times(domain: &Domain, level: &Level) -> Vec<Duration> {
    let (pace, limits) = (Pace::new(), Limits::default());
    let mut work = compile_at(&pace, domain, level, &limits);
    let mut times = Vec::new();
    loop {
        let start = Instant::now();
        let poll = pace.grant(100_000).then(|| work.as_mut().poll(&mut Context::from_waker(Waker::noop())));
        times.push(start.elapsed());
        if let Some(Poll::Ready(tables)) = poll {
            tables.unwrap();
            return times;
        }
    }
}

/// The slices are the same in every run, so the least time of each over several runs leaves out a busy machine's noise.
fn assert_is_spread(items: &str, objects: usize) {
    let domain = accept(&file(&format!("type Town; {items}"))).domain;
    let town = |index| Object { name: Name::new(format!("t{index}"), Span::default()), ty: Some(TypeId(0)) };
    let level = Level { objects: (0..objects).map(town).collect(), ..Level::default() };
    let mut least = slice_times(&domain, &level);
    let total = |times: &[Duration]| times.iter().sum::<Duration>();
    let longest = |times: &[Duration]| times.iter().copied().max().unwrap();
    for run in 2..=20 {
        least = least.into_iter().zip(slice_times(&domain, &level)).map(|(a, b)| a.min(b)).collect();
        if run >= 3 && longest(&least) < total(&least) / 25 {
            return;
        }
    }
    panic!("a slice takes {:?} of {:?}", longest(&least), total(&least));
}

#[test]
fn many_bindings_of_one_method_are_spread_over_slices() {
    let items = "sensed mail(Town); verb post(town: Town) { effect: !mail(town); }
        task carry { method between(a: Town, b: Town) { pre: mail(a) || mail(b); do: post(a), post(b); } }
        goal round { do: carry; }";
    assert_is_spread(items, 100);
}

#[test]
fn many_recursive_tasks_are_spread_over_slices() {
    let items = "sensed near(Town); verb hail(town: Town) { effect: near(town); }
        task link(a: Town, b: Town) { method done { pre: near(a); } method turn { do: hail(b), link(b, a); } }
        goal join(a: Town, b: Town) { do: link(a, b); }";
    assert_is_spread(items, 60);
}

#[test]
fn a_recursive_fact_is_spread_over_slices() {
    let items = "sensed road(Town, Town); sensed port(Town); var rich;
        derived served(a: Town) = port(a) || any(|b: Town| road(b, a) && served(b));
        verb trade(town: Town) { pre: port(town); effect: rich; }";
    assert_is_spread(items, 70);
}
