bitplan::domain! {
    mod keeper;

    sensed in_tower; sensed on_jetty; sensed in_shed; sensed at_sea; sensed oilskin; sensed storm;
    sensed shed_key; sensed shed_open; sensed oil_can; sensed can_full; sensed wick; sensed matches;
    sensed lamp_filled; sensed lamp_trimmed; sensed lamp_lit; sensed lens_clean; sensed rag; sensed clockwork_wound;
    sensed oars; sensed boat_sound; sensed tar; sensed rope; sensed sailor_saved; sensed soaked; sensed stove_lit; sensed log_written;

    verb climb { effect: in_tower, !on_jetty, !in_shed; pre: !at_sea; cost: 4; }
    verb go_to_jetty { pre: !storm, !at_sea; effect: on_jetty, !in_tower, !in_shed; cost: 3; }
    verb brave_the_jetty { pre: oilskin, !at_sea; effect: on_jetty, !in_tower, !in_shed; cost: 5; }
    verb run_to_jetty { pre: !at_sea; effect: on_jetty, soaked, !matches, !in_tower, !in_shed; cost: 4; }
    verb enter_shed { pre: shed_open, !at_sea; effect: in_shed, !in_tower, !on_jetty; cost: 2; }
    verb take_key { pre: in_tower; effect: shed_key; }
    verb take_oilskin { pre: in_tower; effect: oilskin; }
    verb take_matches { pre: in_tower, !soaked; effect: matches; }
    verb unlock_shed { pre: on_jetty, shed_key; effect: shed_open; }
    verb break_into_shed { pre: on_jetty, oars; effect: shed_open, !oars; cost: 7; }
    verb take_can { pre: in_shed; effect: oil_can; }
    verb draw_oil { pre: in_shed, oil_can; effect: can_full; cost: 3; }
    verb take_rope { pre: in_shed; effect: rope; }
    verb take_oars { pre: in_shed; effect: oars; cost: 2; }
    verb take_rag { pre: in_shed; effect: rag; }
    verb twist_wick { pre: rag; effect: wick, !rag; cost: 2; }
    verb unpick_rope { pre: rope; effect: wick, !rope; cost: 5; }
    verb fill_lamp { pre: in_tower, can_full, !lamp_lit; effect: lamp_filled, !can_full, !lens_clean; cost: 2; }
    verb trim_lamp { pre: in_tower, wick, !lamp_lit; effect: lamp_trimmed, !wick; }
    verb light_lamp { pre: in_tower, lamp_filled, lamp_trimmed, matches; effect: lamp_lit, !matches; }
    verb douse_lamp { pre: in_tower; effect: !lamp_lit, !lamp_trimmed; }
    verb polish_lens { pre: in_tower, rag, !lamp_lit; effect: lens_clean, !rag; cost: 4; }
    verb wind { pre: in_tower; effect: clockwork_wound; cost: 3; }
    verb light_stove { pre: in_tower, matches; effect: stove_lit, !matches; cost: 2; }
    verb dry_off { pre: in_tower, stove_lit; effect: !soaked; cost: 3; }
    verb wait_to_dry { pre: in_tower; effect: !soaked; cost: 15; }
    verb melt_tar { pre: in_tower, stove_lit; effect: tar; cost: 3; }
    verb caulk { pre: on_jetty, tar; effect: boat_sound, !tar; cost: 6; }
    verb row_out { pre: on_jetty, oars, boat_sound, lamp_lit; effect: at_sea, !on_jetty; cost: 8; }
    verb throw_line { pre: at_sea, rope; effect: sailor_saved, !rope; cost: 2; }
    verb dive { pre: at_sea, !oilskin; effect: sailor_saved, soaked, !matches; cost: 9; }
    verb row_back { pre: at_sea, oars; effect: on_jetty, !at_sea; cost: 8; }
    verb write_log { pre: in_tower, !soaked; effect: log_written; cost: 2; }

    goal report { want: log_written; }
    goal shine { want: lamp_lit; }
    goal keep_watch { want: lamp_lit, lens_clean, clockwork_wound; }
    goal rescue { want: sailor_saved, in_tower; }
}
