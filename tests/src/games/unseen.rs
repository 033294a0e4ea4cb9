//! The levels of the games that have had no part in tuning. A comment says why all of them have a plan.

use super::draft::{Draft, HOME};

/// A fire can be lit anywhere, and its warmth reaches home from any place.
pub fn winter(level: &mut Draft) {
    level.open_country();
    level.fact(format!("at {HOME}"));
    level.fact(format!("fire {HOME}"));
    for (predicate, every) in [("grove", 8), ("furrier", 12), ("snare", 4), ("fire", 6)] {
        level.scatter(predicate, every);
    }
    let wanted = level.spread_jobs(2..=3);
    level.each_place("wanted", &wanted);
    level.numbers(&[("warmth", 60), ("logs", 0), ("pelts", 0)]);
    level.want_none("wanted", &wanted);
}

/// The first spell is known, and meditation pays for it anywhere.
pub fn spellbook(level: &mut Draft) {
    let spells = [("spark", 1, 1), ("flare", 3, 2), ("dawn", 8, 4)];
    level.declare("spell", &spells.map(|(spell, ..)| spell));
    level.roads();
    for fact in [&format!("at {HOME}"), "known spark", "follows flare spark", "follows dawn flare"] {
        level.fact(fact);
    }
    for (spell, force, drain) in spells {
        let place = level.away();
        level.fact(format!("scroll {spell} {place}"));
        level.number(format!("force {spell}"), force);
        level.number(format!("drain {spell}"), drain);
    }
    level.scatter("spring", 6);
    level.scatter("crystal", 5);
    let curses = level.spread_jobs(8..=16);
    level.each_place("curse", &curses);
    level.numbers(&[("mana", 6), ("depth", 6)]);
    level.want_none("curse", &curses);
}

/// Flattery wins anybody in the end.
pub fn intrigue(level: &mut Draft) {
    let gifts = ["wine", "lace", "hawk"];
    let nobles: Vec<_> = (0..level.jobs + 2).map(|noble| format!("noble{noble}")).collect();
    level.declare("gift", &gifts);
    level.declare("noble", &nobles);
    level.open_country();
    level.fact(format!("at {HOME}"));
    level.scatter("lender", 10);
    for gift in gifts {
        let place = level.away();
        level.fact(format!("sold {gift} {place}"));
        level.number(format!("held {gift}"), 0);
    }
    let mut total = 0;
    for (index, noble) in nobles.iter().enumerate() {
        let (place, gift, weight, doubt) =
            (level.away(), level.one_of(&gifts), level.roll(1..=3), level.roll(3..=10));
        let friend = &nobles[(index + level.roll(1..=level.jobs + 1) as usize) % nobles.len()];
        level.fact(format!("lives {noble} {place}"));
        level.fact(format!("likes {noble} {gift}"));
        level.fact(format!("friend {noble} {friend}"));
        level.number(format!("weight {noble}"), weight);
        level.number(format!("doubt {noble}"), doubt);
        total += weight;
    }
    level.numbers(&[("purse", 6), ("votes", 0)]);
    level.want(format!(">= (votes) {}", (2 * total).div_ceil(3)));
}

/// Hay never runs out.
pub fn ranch(level: &mut Draft) {
    level.open_country();
    level.fact(format!("at {HOME}"));
    level.fact(format!("barn {HOME}"));
    level.scatter("meadow", 6);
    level.scatter("fair", 8);
    level.numbers(&[("goats", 1), ("hay", 2), ("milk", 0), ("cheese", 0)]);
    level.want(format!(">= (cheese) {}", 3 * level.jobs));
}

/// Every ford can be waded with one villager.
pub fn rescue(level: &mut Draft) {
    for road in level.roads() {
        if level.one_in(2) {
            level.both_ways("ford", road);
        }
    }
    level.fact(format!("at {HOME}"));
    level.fact(format!("camp {HOME}"));
    level.scatter("coil", 4);
    let stranded = level.spread_jobs(1..=3);
    level.each_place("stranded", &stranded);
    level.numbers(&[("party", 0), ("ropes", 0), ("saved", 0)]);
    level.want(format!(">= (saved) {}", stranded.iter().sum::<u32>()));
}
