//! What single nodes mean.

use crate::script::{FRAME, Script, ticks, tree};
use bitplan::Status;
use std::time::Duration;

/// Asserts the first statuses of a tree, and returns the log.
macro_rules! gives {
    ($wanted:literal, $($tree:tt)*) => {{
        let (mut script, mut tree) = (Script::default(), tree!($($tree)*));
        assert_eq!(ticks!(tree, script, $wanted.len()), $wanted);
        script.take_log()
    }};
}

#[test]
fn a_loop_over_an_instant_child_cannot_freeze_a_frame() {
    assert_eq!(gives!("RRR", s => forever { act(s.play("a", "SF")); }), "a, a, a");
    assert_eq!(gives!("RRS", s => until_fail { act(s.play("a", "SSF")); }), "a, a, a");
    assert_eq!(gives!("RR", s => repeat(18_446_744_073_709_551_615) { act(s.play("a", "S")); }), "a, a");
    assert_eq!(gives!("RR", s => retry(u128::MAX) { act(s.play("a", "F")); }), "a, a");
}

#[test]
fn finished_children_of_a_parallel_do_not_restart_and_it_works_a_second_time() {
    let log = gives!("RRSRRS", s => parallel_sequence { act(s.play("a", "S")); act(s.play("b", "RRS")); });
    assert_eq!(log, "a, b, b, b, a, b, b, b");
    let log = gives!("RFRF", s => parallel_selector { act(s.play("a", "RF")); act(s.play("b", "F")); });
    assert_eq!(log, "a, b, a, a, b, a");
}

#[test]
fn limit_counts_entries() {
    gives!("SSFF", s => limit(2) { act(true); });
    gives!("RRSF", s => limit(1) { act(s.play("a", "RRS")); });
    gives!("FF", s => limit(0) { act(true); });
}

#[test]
fn counts_outgrow_a_byte_and_two() {
    let mut script = Script::default();
    let mut repeat = tree!(s => repeat(65_536) { act(()); });
    assert_eq!(ticks!(repeat, script, 65_536).find('S'), Some(65_535));
    let mut limit = tree!(s => limit(256) { act(()); });
    assert_eq!(ticks!(limit, script, 600), "S".repeat(256) + &"F".repeat(344));
}

#[test]
fn a_computed_count_of_zero_runs_nothing() {
    const NONE: usize = 0;
    assert_eq!(gives!("S", s => repeat(NONE) { act(s.note("ran")); }), "");
    assert_eq!(gives!("F", s => retry(1 - 3) { act(s.note("ran")); }), "");
}

#[test]
fn time_counts_from_the_tick_of_entry() {
    gives!("RRSRRS", s => wait(FRAME * 2););
    gives!("RRS", s => sequence { wait(FRAME); wait(FRAME); });
    gives!("S", s => wait(Duration::ZERO););
    gives!("RRR", s => wait(Duration::MAX););
    let log = gives!("RRF", s => timeout(FRAME * 2) { act(s.play("a", "R"), halt: s.note("halt")); });
    assert_eq!(log, "a, a, halt");
}

#[test]
fn a_cooldown_runs_down_while_other_branches_run() {
    gives!("SFFSFF", s => cooldown(FRAME * 3) { act(()); });
    let log =
        gives!("RRRSR", s => sequence { cooldown(FRAME * 3) { act(s.note("shoot")); } wait(FRAME * 3); });
    assert_eq!(log, "shoot, shoot");
}

#[test]
fn the_longest_frame_time_does_not_overflow() {
    let mut tree = tree!(s => cooldown(FRAME) { wait(Duration::from_secs(1 << 30)); });
    let statuses = [(); 3].map(|()| tree.tick(&mut Script::default(), Duration::MAX));
    assert_eq!(statuses, [Status::Running, Status::Success, Status::Running]);
}

#[test]
fn utility_goes_from_the_highest_score_down_with_ties_in_order_and_nan_last() {
    let log = gives!("F", s => utility {
        score(f32::NAN) { act(s.play("nan", "F")); }
        score(-0.0) { act(s.play("first zero", "F")); }
        score(f32::NEG_INFINITY) { act(s.play("lowest", "F")); }
        score(0.0) { act(s.play("second zero", "F")); }
        score(2.0) { act(s.play("two", "F")); }
    });
    assert_eq!(log, "two, first zero, second zero, lowest, nan");
}
