//! Holds the refuter's proofs against a search of all states, from random states and with random operators closed.

use super::{Closure, Counting, Refuter};
use crate::agent::{Evidence, NoHooks};
use crate::engine::{Engine, Target};
use crate::random::below;
use alloc::{collections::BTreeSet, vec, vec::Vec};
use bitplan_tables::OperatorId;
use camp::Place;

bitplan::domain! {
    mod camp;
    type Place = [Marsh, Yard, Wall];
    sensed at: Place;
    sensed foe_in: Place;
    sensed marsh: 0..=6;
    sensed reeds: 0..=6;
    sensed cords: 0..=1;
    sensed mats: 0..=2;
    sensed has_knife;
    sensed is_covered;
    var has_hit;
    var has_met;

    verb walk(to: Place) { pre: at != to; effect: at = to, !is_covered; }
    verb cut { pre: at == Marsh, has_knife; effect: marsh -= 1, reeds += 1; }
    verb twist { effect: reeds -= 2, cords += 1; }
    verb weave { pre: at == Yard; effect: reeds -= 2, cords -= 1, mats += 1; }
    verb trade { pre: mats >= 1 || cords >= 1; effect: has_knife; }
    verb duck(place: Place) { pre: at == place; effect: is_covered; }
    verb shoot { pre: at == Wall, is_covered; effect: has_hit; }
    verb greet { pre: at == foe_in; effect: has_met; }

    goal furnish { want: mats >= 2; }
    goal hoard { want: reeds > 4; }
    goal clear { want: marsh <= 1; }
    goal balance { want: reeds - marsh == 1; }
    goal arm { want: has_knife, at == Wall; }
    goal hit { want: has_hit; }
    goal meet { want: has_met; }
    goal either { want: mats >= 1 || has_hit; }
}

/// Sets about one fact in `odds` at random.
fn stir(state: &mut camp::State, seed: &mut u64, odds: usize) {
    for (key, values) in [(camp::marsh(), 7), (camp::reeds(), 7), (camp::cords(), 2), (camp::mats(), 2)] {
        if below(seed, odds) == 0 {
            state.set(key, below(seed, values) as i32).unwrap();
        }
    }
    for key in [camp::at(), camp::foe_in()] {
        if below(seed, odds) == 0 {
            state.set(key, Place::ALL[below(seed, 3)]).unwrap();
        }
    }
    for key in [camp::has_knife(), camp::is_covered()] {
        if below(seed, odds) == 0 {
            state.set(key, below(seed, 2) == 0).unwrap();
        }
    }
}

/// The rows of the goals that hold in some state which these operators lead to.
fn reachable_goals(engine: &mut Engine<'_>, start: &[u64], operators: &[OperatorId]) -> BTreeSet<u32> {
    let (goals, mut reached) = (engine.tables.goals(), BTreeSet::new());
    let (mut seen, mut open) = (BTreeSet::from([start.to_vec()]), vec![start.to_vec()]);
    while let Some(state) = open.pop() {
        reached.extend((0..goals.rows.count()).filter(|row| engine.goal_holds(&goals, *row, &state)));
        for &operator in operators {
            if engine.applicable(operator, &state) {
                let mut next = state.clone();
                engine.apply(operator, &state, &mut next);
                if seen.insert(next.clone()) {
                    open.push(next);
                }
            }
        }
    }
    reached
}

#[test]
fn a_refuted_goal_has_no_plan_wherever_the_evidence_holds() {
    let (level, hooks) = (&camp::DEFAULT, &mut NoHooks);
    let engine = &mut Engine::new(level.storage.tables(), hooks, None);
    let (goals, rows) = (engine.tables.goals(), engine.operators.rows);
    let all: Vec<OperatorId> = engine.operators.ids().collect();
    let (mut refuter, mut target, mut evidence) = (
        Refuter { counting: Some(&Counting::LINKED), ..Refuter::default() },
        Target::default(),
        Evidence::default(),
    );
    let (mut proofs, mut impossible, mut carried) = (vec![0; goals.rows.count() as usize], 0, 0);
    for case in 0..600 {
        let (mut state, seed) = (level.initial_state(), &mut (case + 1));
        stir(&mut state, seed, 1);
        let forbidden = below(seed, 16) as u32;
        let closure_of = |operator: &OperatorId| match below(seed, 6) {
            _ if rows.get(operator.0).0 == forbidden => Closure::Forbidden,
            0 => Closure::Closed,
            _ => Closure::Open,
        };
        let closures: Vec<Closure> = all.iter().map(closure_of).collect();
        let open: Vec<_> = all.iter().copied().filter(|id| closures[id.index()] == Closure::Open).collect();
        let reached = reachable_goals(engine, &state.words, &open);
        impossible += proofs.len() - reached.len();

        // One argument serves several goals, as in a survey of jobs.
        refuter.begin();
        refuter.is_hasty = case % 4 == 0;
        let mut refuted = BTreeSet::new();
        for row in 0..goals.rows.count() {
            target.declare(&goals, Some(row));
            if refuter.refutes(engine, &state.words, &target, &mut |_, id| closures[id.index()]) {
                refuted.insert(row);
                proofs[row as usize] += 1;
            }
        }
        assert!(refuted.is_disjoint(&reached), "case {case}: {refuted:?} against {reached:?} in {state:?}");

        // Only what the evidence names stays closed.
        refuter.conclude(engine, &state.words, &mut evidence);
        let is_open =
            |id: &OperatorId| !evidence.closed.contains(id) && !evidence.verbs.contains(&rows.get(id.0).0);
        let open: Vec<_> = all.iter().copied().filter(is_open).collect();
        for _ in (0..4).filter(|_| !refuted.is_empty()) {
            let mut other = state.clone();
            stir(&mut other, seed, 3);
            if evidence.holds_in(engine, &other.words) {
                let reached = reachable_goals(engine, &other.words, &open);
                assert!(
                    refuted.is_disjoint(&reached),
                    "case {case}: {refuted:?} against {reached:?} in {other:?}"
                );
                carried += usize::from(other.words != state.words);
            }
        }
    }
    assert!(proofs.iter().all(|count| *count > 0), "each goal is refuted somewhere: {proofs:?}");
    assert!(2 * proofs.iter().sum::<usize>() > impossible, "{proofs:?} of {impossible}");
    assert!(carried > 100, "proofs carry over to {carried} other states");
}
