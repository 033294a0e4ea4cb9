//! Random orders are uniform and reproducible.

use std::collections::HashMap;
use std::time::Duration;

bitplan::behavior! {
    tree Shuffle(order: &mut String) {
        random_sequence { act(order.push('a')); act(order.push('b')); act(order.push('c')); act(order.push('d')); }
    }

    tree Twice(orders: &mut [String; 2]) {
        sequence { subtree(Shuffle, &mut orders[0]); subtree(Shuffle, &mut orders[1]); }
    }
}

fn next_order(tree: &mut Shuffle) -> String {
    let mut order = String::new();
    tree.tick(&mut order, Duration::ZERO);
    order
}

/// Pearson's test, with a bound five standard deviations above the mean.
fn assert_uniform(outcomes: usize, mut draw: impl FnMut(u64) -> String) {
    let mut counts = HashMap::new();
    (0..outcomes as u64 * 100).for_each(|round| *counts.entry(draw(round)).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), outcomes);
    let statistic: f64 = counts.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum();
    let freedom = outcomes as f64 - 1.0;
    assert!(statistic < freedom + 5.0 * (2.0 * freedom).sqrt(), "chi-squared is {statistic}");
}

#[test]
fn orders_are_uniform_over_neighboring_seeds() {
    assert_uniform(24, |seed| next_order(&mut Shuffle::new(seed)));
}

#[test]
fn each_entry_is_independent_of_the_last() {
    let mut tree = Shuffle::new(0);
    assert_uniform(24 * 24, |_| next_order(&mut tree) + &next_order(&mut tree));
}

#[test]
fn two_uses_of_a_subtree_are_independent() {
    assert_uniform(24 * 24, |seed| {
        let mut orders = Default::default();
        Twice::new(seed).tick(&mut orders, Duration::ZERO);
        orders.concat()
    });
}

#[test]
fn a_seed_gives_the_same_orders_everywhere() {
    let mut tree = Shuffle::new(2024);
    assert_eq!([(); 4].map(|()| next_order(&mut tree)), ["cdab", "badc", "dcab", "bcad"]);
}
