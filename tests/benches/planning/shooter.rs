//! A domain of the size that GOAP libraries are usually given: 12 facts and 14 verbs.

bitplan::domain! {
    pub mod shooter;

    var spotted;
    var flanking;
    var crouched;
    var has_rifle;
    var has_clip;
    var chambered;
    var has_grenade;
    var locker_open;
    var suppressed;
    var enemy_down;
    var has_bandage;
    var patched;

    verb scout { pre: !crouched; effect: spotted; cost: 2; }
    verb flank { pre: spotted, !crouched; effect: flanking; cost: 3; }
    verb crouch { pre: !crouched; effect: crouched; }
    verb stand { pre: crouched; effect: !crouched; }
    verb force_locker { pre: !crouched, !locker_open; effect: locker_open, !flanking; cost: 2; }
    verb take_rifle { pre: locker_open, !crouched; effect: has_rifle, !flanking; }
    verb take_grenade { pre: locker_open, !crouched; effect: has_grenade, !flanking; cost: 2; }
    verb scavenge { pre: !crouched; effect: has_clip, has_bandage, !spotted, !flanking; cost: 3; }
    verb chamber { pre: has_rifle, has_clip; effect: chambered, !has_clip; }
    verb suppress { pre: chambered, spotted; effect: suppressed, !chambered; }
    verb snipe { pre: chambered, flanking, crouched; effect: enemy_down, !chambered; }
    verb lob { pre: has_grenade, suppressed, spotted; effect: enemy_down, !has_grenade; cost: 2; }
    verb charge { pre: flanking, suppressed, !crouched; effect: enemy_down, !patched; cost: 4; }
    verb bandage { pre: has_bandage, crouched; effect: patched, !has_bandage; cost: 2; }

    goal win { want: enemy_down, patched, crouched; }
}
