//! The nodes that interrupt, keep time or refuse to be interrupted.

use crate::script::{FRAME, Script, ticks, tree};
use bitplan::Status;
use std::time::Duration;

fn alarmed() -> Script {
    let mut script = Script::default();
    script.alarm = true;
    script
}

#[test]
fn a_child_behind_a_cooldown_comes_back_and_the_running_one_is_halted_first() {
    let mut script = alarmed();
    let mut tree = tree!(s => reactive_selector {
        guard(s.alarm) { cooldown(3 * FRAME) { act(s.play("fire", "S")); } }
        act(s.play("chase", "R"), halt: s.note("stop"));
    });
    assert_eq!(ticks!(tree, script, 4), "SRRS");
    assert_eq!(script.take_log(), "fire, chase, chase, stop, fire");
}

#[test]
fn a_child_that_fails_though_ready_rests_but_one_whose_guard_fell_does_not() {
    let mut script = alarmed();
    let mut tree = tree!(s => reactive_selector {
        guard(s.alarm) { act(s.play("flee", "FRRR")); }
        act(Status::Running);
    });
    ticks!(tree, script, 100);
    assert_eq!(script.take_log(), "flee");
    for alarm in [true, false, true] {
        script.alarm = alarm;
        ticks!(tree, script, 1);
    }
    assert_eq!(script.take_log(), "flee, flee");
}

#[test]
fn an_inverted_check_is_ready_when_it_would_succeed() {
    let mut script = alarmed();
    let mut tree = tree!(s => reactive_selector {
        sequence { invert { check(s.alarm); } act(s.note("doze")); }
        act(Status::Running, halt: s.note("stop"));
    });
    assert_eq!(ticks!(tree, script, 3) + &script.take_log(), "RRR");
    script.alarm = false;
    assert_eq!(ticks!(tree, script, 1) + &script.take_log(), "Sstop, doze");
}

#[test]
fn a_guard_with_until_has_two_thresholds() {
    bitplan::behavior! { tree Flee(health: u32) { guard(health < 20, until: health > 60) { act(Status::Running); } } }
    let mut tree = Flee::new(0);
    let runs = [30, 19, 30, 60, 61, 30].map(|health| tree.tick(health, FRAME) == Status::Running);
    assert_eq!(runs, [false, true, true, true, false, false]);
}

#[test]
fn every_keeps_its_beat_at_any_frame_time_and_makes_up_for_no_hitch() {
    bitplan::behavior! { tree Drum(beats: &mut u32) { every(Duration::from_millis(250)) { act(*beats += 1); } } }
    for (frame, expected) in [(7, 280), (40, 280), (100, 280), (700, 100)] {
        let (mut tree, mut beats) = (Drum::new(0), 0);
        (0..70_000 / frame).for_each(|_| _ = tree.tick(&mut beats, Duration::from_millis(frame)));
        assert_eq!(beats, expected, "{frame} ms");
    }
}

#[test]
fn parallel_decides_as_soon_as_it_can() {
    let mut script = Script::default();
    let mut tree = tree!(s => parallel(2) {
        act(s.play("a", "SF"));
        act(s.play("b", "RSF"));
        act(s.play("c", "R"), halt: s.note("halt c"));
    });
    assert_eq!(ticks!(tree, script, 3), "RSF");
    assert_eq!(script.take_log(), "a, b, c, b, halt c, a, b");
}

#[test]
fn weights_give_the_chance_to_come_first() {
    bitplan::behavior! {
        tree Pick(counts: &mut [u32; 3]) {
            random_selector {
                weight(0) { act(counts[0] += 1); }
                weight(3) { act(counts[1] += 1); }
                weight(1.0) { act(counts[2] += 1); }
            }
        }
    }
    let (mut tree, mut counts) = (Pick::new(3), [0; 3]);
    (0..4_000).for_each(|_| _ = tree.tick(&mut counts, FRAME));
    assert!(counts[0] == 0 && counts[1].abs_diff(3_000) < 100, "{counts:?}");
}

#[test]
fn a_guard_waits_for_an_uninterruptible_subtree_and_a_halt_does_not() {
    bitplan::behavior! { tree Leap(s: &mut Script) { uninterruptible { act(s.play("leap", "RRS"), halt: s.note("fall")); } } }
    let mut script = Script::default();
    let mut tree = tree!(s => guard(!s.alarm) { forever { subtree(Leap, s); } });
    ticks!(tree, script, 1);
    script.alarm = true;
    assert_eq!(ticks!(tree, script, 3), "RRF");
    script.alarm = false;
    ticks!(tree, script, 1);
    tree.halt(&mut script);
    assert_eq!(script.take_log(), "leap, leap, leap, leap, fall");
}

#[test]
fn a_subtree_fails_when_its_character_is_gone_and_starts_afresh_with_the_next() {
    bitplan::behavior! {
        tree March(s: &mut Script) { sequence { act(s.note("salute")); act(Status::Running, halt: s.note("halt")); } }
        tree Lead(squad: &mut Vec<Script>) { subtree(March, squad.first_mut()); }
    }
    let (mut tree, mut squad) = (Lead::new(0), vec![Script::default()]);
    assert_eq!(tree.tick(&mut squad, FRAME), Status::Running);
    assert_eq!((tree.tick(&mut Vec::new(), FRAME), &tree), (Status::Failure, &Lead::new(0)));
    tree.tick(&mut squad, FRAME);
    tree.halt(&mut Vec::new());
    assert_eq!((squad[0].take_log().as_str(), tree), ("salute, salute", Lead::new(0)));
}

#[test]
fn a_context_is_still_coerced_and_inferred() {
    bitplan::behavior! {
        tree Wary(threat: Option<&dyn ToString>) { check(threat.is_none()); }
        tree Sum(numbers: &[u32]) { check(numbers.len() == 1); }
        tree Wide(number: u64) { check(number == 7); }
        tree Shown(shown: &impl ToString) { check(shown.to_string() == "7"); }
        tree All(numbers: &mut Vec<u32>) {
            sequence {
                subtree(Wary, None);
                invert { subtree(Wary, Some(&numbers[0])); }
                subtree(Sum, numbers);
                subtree(Sum, numbers.as_ref());
                subtree(Sum, numbers.clone().as_mut_slice());
                subtree(Wide, numbers[0].into());
                subtree(Shown, numbers.first().unwrap());
                subtree(Shown, numbers.first());
            }
        }
    }
    assert_eq!(All::new(0).tick(&mut vec![7], FRAME), Status::Success);
}
