/// A leaf, a composite and a decorator of each family.
pub tree Patrol(npc: &mut Npc, frame_time: Duration) {
    priority {
        guard(npc.is_hurt) { cooldown(REST) { achieve(Goal::Heal); } }
        parallel_sequence {
            repeat(3) { act(npc.walk(frame_time), start: npc.stand(), halt: npc.stop()); }
            subtree(Idle, npc);
        }
    }
}

tree Idle(npc: &mut Npc) {
    random_selector { check(npc.is_bored); wait(PAUSE); }
}
