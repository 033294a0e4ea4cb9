//! A soldier of a shooter: 11 tasks, 30 methods and 20 verbs.

use crate::by_hand::World;
use fastrand::Rng;

bitplan::domain! {
    pub mod trooper;
    type Foe = [Scout, Gunner, Sniper];
    sensed seen(Foe);
    sensed near(Foe);
    sensed grenade_near;
    sensed wounded;
    sensed has_medkit;
    sensed medic_near;
    sensed cover_near;
    sensed covered;
    sensed has_smoke;
    sensed has_grenade;
    sensed has_knife;
    sensed crate_near;
    sensed heard_noise;
    sensed has_radio;
    sensed dark;
    sensed has_torch;
    sensed loaded;
    sensed clips: 0..=3;
    var noticed;

    verb dive { effect: !grenade_near, !covered; }
    verb kick_back { pre: !wounded; effect: !grenade_near, noticed; }
    verb run_to_cover { pre: cover_near; effect: covered; }
    verb throw_smoke { pre: has_smoke; effect: !has_smoke, covered; }
    verb crawl { effect: cover_near; }
    verb bandage { pre: has_medkit, covered; effect: !has_medkit, !wounded; }
    verb call_medic { pre: has_radio; effect: medic_near, noticed; }
    verb be_treated { pre: medic_near; effect: !wounded; }
    verb reload { pre: clips > 0; effect: loaded, clips -= 1; }
    verb loot { pre: crate_near; effect: !crate_near, clips = 3, !covered; }
    verb sneak_up(foe: Foe) { pre: !noticed; effect: near(foe), !covered; }
    verb stab(foe: Foe) { pre: near(foe), has_knife; effect: !seen(foe); }
    verb lob(foe: Foe) { pre: has_grenade, !near(foe); effect: !has_grenade, !seen(foe), noticed; }
    verb aim(foe: Foe) { pre: !dark; }
    verb fire(foe: Foe) { pre: loaded; effect: !loaded, !seen(foe), noticed; }
    verb light_torch { pre: has_torch; effect: !dark, noticed; }
    verb look_around { effect: !heard_noise; }
    verb radio_in { pre: has_radio; }
    verb walk_back {}
    verb retreat {}

    task act {
        method survive { pre: grenade_near; do: escape_blast, recover; }
        method fight(foe: Foe) { pre: seen(foe); do: recover, engage(foe), report; }
        method flee(foe: Foe) { pre: seen(foe); do: retreat, report; }
        method search { pre: heard_noise; do: see, look_around, report; }
        method patrol { do: recover, arm, walk_back; }
        method wait {}
    }
    task escape_blast {
        method boldly { pre: !wounded; do: kick_back; }
        method away { do: dive, hide; }
    }
    task recover {
        method fit { pre: !wounded; }
        method alone { pre: has_medkit; do: hide, bandage; }
        method with_help { do: get_medic, be_treated; }
    }
    task get_medic {
        method here { pre: medic_near; }
        method by_radio { do: hide, call_medic; }
    }
    task hide {
        method hidden { pre: covered; }
        method behind_cover { pre: cover_near; do: run_to_cover; }
        method in_smoke { do: throw_smoke; }
        method slowly { do: crawl, run_to_cover; }
    }
    task engage(foe: Foe) {
        method silently { pre: has_knife; do: close_in(foe), stab(foe); }
        method by_rifle { do: arm, hide, shoot(foe); }
        method by_grenade { do: hide, lob(foe); }
    }
    task close_in(foe: Foe) {
        method there { pre: near(foe); }
        method unseen { do: sneak_up(foe); }
    }
    task shoot(foe: Foe) {
        method aimed { do: see, aim(foe), fire(foe); }
    }
    task arm {
        method armed { pre: loaded; }
        method from_belt { do: reload; }
        method from_crate { do: loot, reload; }
    }
    task see {
        method by_day { pre: !dark; }
        method by_torch { do: light_torch; }
    }
    task report {
        method by_radio { pre: has_radio; do: radio_in; }
        method in_person { do: walk_back; }
    }
    goal serve { do: act; }
}

/// One situation, for both planners.
pub fn random_state(rng: &mut Rng) -> (trooper::State, World) {
    let (mut state, mut world) =
        (trooper::DEFAULT.initial_state(), World { clips: rng.u8(..3), ..World::default() });
    state.set(trooper::clips(), i32::from(world.clips)).unwrap();
    for foe in crate::by_hand::FOES {
        (world.seen[foe as usize], world.near[foe as usize]) = (rng.u8(..3) == 0, rng.u8(..4) == 0);
        state.set(trooper::seen(foe), world.seen[foe as usize]).unwrap();
        state.set(trooper::near(foe), world.near[foe as usize]).unwrap();
    }
    macro_rules! flags {
        ($($name:ident: $odds:literal),*) => {$(
            world.$name = rng.u8(..$odds) == 0;
            state.set(trooper::$name(), world.$name).unwrap();
        )*};
    }
    flags!(grenade_near: 8, wounded: 2, has_medkit: 2, medic_near: 4, cover_near: 2, covered: 4, has_smoke: 3);
    flags!(has_grenade: 2, has_knife: 3, crate_near: 2, heard_noise: 2, has_radio: 2, dark: 3, has_torch: 2, loaded: 2);
    (state, world)
}
