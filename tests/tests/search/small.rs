//! Parameterless domains take a path of their own, which must agree with a plain Dijkstra.

use bitplan::__private::{DefaultHooks, Progress, Searcher, Settings};
use bitplan::Search;
use bitplan_compiler::{Limits, compile, pddl, report::Report};
use bitplan_tables::Tables;
use fastrand::Rng;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
struct Literals {
    mask: usize,
    bits: usize,
}

impl Literals {
    fn random(rng: &mut Rng, facts: usize, most: usize) -> Self {
        let mask = (0..most).fold(0, |mask, _| mask | 1 << rng.usize(..facts));
        Self { mask, bits: mask & (rng.usize(..) | rng.usize(..)) }
    }

    fn pddl(self) -> String {
        let literal = |fact: usize| {
            if self.bits >> fact & 1 == 1 { format!("(f{fact})") } else { format!("(not (f{fact}))") }
        };
        (0..16).filter(|fact| self.mask >> fact & 1 == 1).map(literal).collect()
    }
}

fn dijkstra(facts: usize, verbs: &[(Literals, Literals, u64)], goal: Literals) -> Option<u64> {
    let (mut open, mut closed) = (BTreeSet::from([(0, 0)]), vec![false; 1 << facts]);
    while let Some((cost, state)) = open.pop_first() {
        if state & goal.mask == goal.bits {
            return Some(cost);
        }
        if !std::mem::replace(&mut closed[state], true) {
            let usable = verbs.iter().filter(|(pre, ..)| state & pre.mask == pre.bits);
            open.extend(usable.map(|(_, effect, step)| (cost + step, state & !effect.mask | effect.bits)));
        }
    }
    None
}

#[test]
fn cheapest_agrees_with_dijkstra() {
    let (searcher, mut solved) = (&mut Searcher::default(), 0);
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let (facts, scale) = (rng.usize(3..15), [1, 1, 70, 1 << 26][rng.usize(..4)]);
        let verb =
            |_| (Literals::random(rng, facts, 2), Literals::random(rng, facts, 3), scale * rng.u64(..6));
        let verbs: Vec<_> = (0..8 + seed % 30).map(verb).collect();
        let goal = Literals::random(rng, facts, 6);
        let action = |(index, (pre, effect, cost)): (usize, &(Literals, Literals, u64))| {
            let (pre, effect) = (pre.pddl(), effect.pddl());
            format!(
                "(:action v{index} :precondition (and {pre}) :effect (and {effect} (increase (total-cost) {cost})))"
            )
        };
        let predicates: String = (0..facts).map(|fact| format!("(f{fact})")).collect();
        let actions: String = verbs.iter().enumerate().map(action).collect();
        let domain =
            format!("(define (domain d) (:predicates {predicates}) (:functions (total-cost)) {actions})");
        let problem = format!(
            "(define (problem p) (:domain d) (:init) (:goal (and {})) (:metric minimize (total-cost)))",
            goal.pddl()
        );

        let (limits, report) = (&Limits::default(), &mut Report::default());
        let domain = pddl::read_domain(1, &domain, limits, report).unwrap();
        let problem = pddl::read_problem(&domain, 2, &problem, limits, report).unwrap();
        let task = pddl::fit(&domain, vec![problem], pddl::Ranges::Tight, report).unwrap().tasks.remove(0);
        let bytes = compile(&task.domain, &task.level, limits).unwrap();
        let tables = Tables::new(&bytes);
        let state: Vec<_> = tables.facts().initial_state().collect();
        let settings = Settings { search: Search::Cheapest, ..Settings::default() };
        searcher.start(&state, settings).declare(&tables.goals(), tables.goals().rows.of(0).next());
        let found = searcher.run(tables, &mut DefaultHooks::new(tables), u64::MAX) == Progress::Found;
        assert_eq!(found.then(|| searcher.best().cost), dijkstra(facts, &verbs, goal), "seed {seed}");
        solved += usize::from(found);
    }
    assert!(solved > 100, "{solved}");
}
