//! What fighters can do and want.

bitplan::domain! {
    pub mod front;

    /// How many times the usual fighters and supplies there are.
    const SCALE: usize = 1;

    type Zone; type Cover; type Depot;
    type Drop = pool(24 * SCALE);

    fixed borders(Zone, Zone);
    fixed overlooks(Zone, Zone);
    fixed cover_in(Cover): Zone;
    fixed depot_in(Depot): Zone;

    sensed at: Zone;
    #[claims]
    sensed behind: Option<Cover>;
    sensed foe_in: Zone;
    sensed foe_down;
    sensed rounds: 0..=3;
    sensed magazines: 0..=2;
    sensed has_bandage;
    sensed wounded;
    sensed grenade_near;

    shared supplies(Depot): 0..=255;
    shared lies(Drop): Option<Zone>;
    shared salvaged(Drop);

    hook drop_appeal(drop: Drop) -> Utility;

    verb run(to: Zone) { pre: borders(at, to); effect: at = to, behind = None; cost: 4; }
    verb take_cover(cover: Cover) { pre: cover_in(cover) == at; effect: behind = Some(cover); cost: 2; }
    verb shoot(zone: Zone) {
        while: foe_in == zone;
        pre: overlooks(at, zone), behind != None;
        effect: rounds -= 1, foe_down;
        cost: 10;
    }
    verb reload { pre: rounds == 0; effect: magazines -= 1, rounds = 3; cost: 5; }
    verb take_magazines(depot: Depot) {
        pre: depot_in(depot) == at;
        claims: supplies(depot);
        effect: supplies(depot) -= 1, magazines = 2;
        cost: 3;
    }
    verb take_bandage(depot: Depot) {
        pre: depot_in(depot) == at;
        claims: supplies(depot);
        effect: supplies(depot) -= 1, has_bandage;
        cost: 3;
    }
    verb bandage { pre: has_bandage, behind != None; effect: !has_bandage, !wounded; cost: 8; }
    verb dive { effect: !grenade_near, behind = None; cost: 3; }
    verb pick_up(drop: Drop) { pre: lies(drop) == Some(at); effect: salvaged(drop), magazines = 2, has_bandage; cost: 3; }

    goal survive { want: !grenade_near; utility: 100; }
    goal heal { want: !wounded; utility: 2; }
    goal attack { want: foe_down; utility: 1; }
    job salvage(drop: Drop) { want: salvaged(drop); utility: drop_appeal(drop); }
}
