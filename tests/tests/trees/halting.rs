//! Every action that starts ends exactly once.

use crate::script::{FRAME, Script, ticks, tree};
use bitplan::Status;

#[test]
fn on_preemption_the_old_action_halts_before_the_new_one_starts() {
    let mut script = Script::default();
    let mut tree = tree!(s => priority {
        guard(s.alarm) { act(s.play("flee", "R"), start: s.note("start flee"), halt: s.note("halt flee")); }
        act(s.play("idle", "R"), start: s.note("start idle"), halt: s.note("halt idle"));
    });
    ticks!(tree, script, 1);
    assert_eq!(script.take_log(), "start idle, idle");
    script.alarm = true;
    ticks!(tree, script, 1);
    assert_eq!(script.take_log(), "halt idle, start flee, flee");
    script.alarm = false;
    ticks!(tree, script, 1);
    assert_eq!(script.take_log(), "halt flee, start idle, idle");
}

#[test]
fn a_failed_child_of_priority_waits_until_its_guard_has_been_false() {
    let mut script = Script::default();
    script.alarm = true;
    let mut tree = tree!(s => priority {
        guard(s.alarm) { act(s.play("flee", "F")); }
        act(s.play("idle", "R"), halt: s.note("halt"));
    });
    ticks!(tree, script, 3);
    assert_eq!(script.take_log(), "flee, idle, idle, idle");
    script.alarm = false;
    ticks!(tree, script, 1);
    script.alarm = true;
    ticks!(tree, script, 2);
    assert_eq!(script.take_log(), "idle, halt, flee, idle, idle");
}

#[test]
fn priority_goes_back_to_a_child_that_has_cooled_down() {
    let mut script = Script::default();
    script.alarm = true;
    let mut tree = tree!(s => priority {
        guard(s.alarm) { cooldown(FRAME * 3) { act(s.play("fire", "F")); } }
        act(s.play("chase", "R"));
    });
    ticks!(tree, script, 5);
    assert_eq!(script.take_log(), "fire, chase, chase, chase, fire, chase, chase");
}

#[test]
fn a_child_of_priority_that_is_always_ready_fails_once() {
    let mut script = Script::default();
    let mut tree = tree!(s => priority { act(s.play("try", "F")); act(s.play("idle", "RRS")); });
    assert_eq!(ticks!(tree, script, 4), "RRSR");
    assert_eq!(script.take_log(), "try, idle, idle, idle, try, idle");
}

#[test]
fn a_guard_that_preempts_is_evaluated_once() {
    let mut script = Script::default();
    let mut tree = tree!(s => priority {
        guard(s.play("look", "FS") == Status::Success) { act(s.play("flee", "R")); }
        act(s.play("idle", "R"));
    });
    ticks!(tree, script, 2);
    assert_eq!(script.take_log(), "look, idle, look, flee");
}

#[test]
fn an_idle_action_is_never_halted() {
    let mut script = Script::default();
    let mut tree = tree!(s => parallel_selector {
        act(s.play("done", "F"), halt: s.note("halt done"));
        forever { act(s.play("between rounds", "S"), halt: s.note("halt between rounds")); }
        act(s.play("winner", "S"), halt: s.note("halt winner"));
        act(s.play("unreached", "R"), halt: s.note("halt unreached"));
    });
    tree.halt(&mut script);
    assert_eq!(ticks!(tree, script, 1), "S");
    tree.halt(&mut script);
    assert_eq!(script.take_log(), "done, between rounds, winner");
}

#[test]
fn a_halt_passes_through_every_decorator() {
    let mut script = Script::default();
    let mut tree = tree!(s => guard(true) { invert { succeed { repeat(2) { retry(2) { until_fail { forever {
        limit(2) { timeout(FRAME * 9) { cooldown(FRAME) { utility { score(1.0) {
            act(s.play("work", "R"), halt: s.note("halt"));
        } } } } }
    } } } } } } });
    ticks!(tree, script, 1);
    assert!(tree.is_running());
    tree.halt(&mut script);
    tree.halt(&mut script);
    assert!(!tree.is_running());
    assert_eq!(script.take_log(), "work, halt");
}

#[test]
fn a_running_child_under_a_guard_keeps_its_state() {
    let mut script = Script::default();
    let mut tree = tree!(s => guard(!s.alarm) {
        sequence { act(s.play("first", "S")); act(s.play("second", "RRS"), start: s.note("start")); }
    });
    assert_eq!(ticks!(tree, script, 3), "RRS");
    assert_eq!(script.take_log(), "first, start, second, second, second");
}

#[test]
fn counts_reset_on_halt_but_limits_do_not() {
    let mut script = Script::default();
    let mut repeat = tree!(s => repeat(3) { act(()); });
    let mut limit = tree!(s => limit(1) { act(Status::Running); });
    assert_eq!(ticks!(repeat, script, 2) + &ticks!(limit, script, 2), "RRRR");
    repeat.halt(&mut script);
    limit.halt(&mut script);
    assert_eq!(ticks!(repeat, script, 3) + &ticks!(limit, script, 1), "RRSF");
}

#[test]
fn a_return_in_a_leaf_cannot_skip_the_bookkeeping() {
    let mut script = Script::default();
    let mut tree = tree!(s => sequence {
        check({ if !s.alarm { return true; } false });
        act(
            { if !s.alarm { return Status::Running; } Status::Success },
            start: { if !s.alarm { return; } s.note("late") },
            halt: s.note("halt"),
        );
    });
    assert_eq!(ticks!(tree, script, 2), "RR");
    tree.halt(&mut script);
    assert_eq!(script.take_log(), "halt");
}
