//! Each game's levels. A comment says why all of them have a plan.

use super::draft::{Draft, HOME, LONGEST_ROAD};

/// A full tank goes from home to any port and back. A job's six units earn 48 or more, and two loads burn 20.
pub fn freighter(level: &mut Draft) {
    let cargoes = ["ice", "ore", "silk"];
    level.declare("cargo", &cargoes);
    level.open_country();
    level.fact(format!("at {HOME}"));
    level.fact(format!("depot {HOME}"));
    level.scatter("depot", 5);
    level.scatter("shipyard", 8);
    level.numbers(&[("fuel", 50), ("credits", 60), ("space", 4)]);
    let mut demand = vec![[0; 3]; level.places().len()];
    let sources = cargoes.map(|_| [level.away(), level.away()]);
    for _ in 0..level.jobs {
        let cargo = level.one_of(&[0, 1, 2]);
        let mut ports = level.places();
        ports.retain(|port| !sources[cargo].contains(port));
        demand[level.one_of(&ports).0][cargo] += 6;
    }
    for (index, cargo) in cargoes.into_iter().enumerate() {
        level.number(format!("hold {cargo}"), 0);
        for port in level.places() {
            let (wanted, mut price) = (demand[port.0][index], 0);
            if sources[index].contains(&port) {
                level.fact(format!("sells {port} {cargo}"));
                price = level.roll(5..=10);
            } else if wanted > 0 {
                level.fact(format!("buys {port} {cargo}"));
                price = level.roll(18..=22);
            }
            level.number(format!("price {port} {cargo}"), price);
            level.number(format!("demand {port} {cargo}"), wanted);
        }
    }
    level.want(format!(">= (credits) {}", 60 + 25 * level.jobs));
}

/// Every crop gives more than the seed for the next.
pub fn farm(level: &mut Draft) {
    level.open_country();
    level.fact(format!("at {HOME}"));
    level.scatter("well", 6);
    level.scatter("shed", 12);
    level.scatter("mill", 12);
    level.scatter("fallow", 3);
    for (fluent, range) in [("crop", 3..=6), ("dryness", 1..=3), ("thirst", 0..=0)] {
        let values: Vec<_> = level.places().iter().map(|_| level.roll(range.clone())).collect();
        level.each_place(fluent, &values);
    }
    level.numbers(&[("can", 0), ("seeds", 1), ("sheaves", 0), ("flour", 0)]);
    level.want(format!(">= (flour) {}", 2 * level.jobs));
}

/// Home has a hydrant and no fire, and any tree can be heaved aside.
pub fn wildfire(level: &mut Draft) {
    for road in level.roads() {
        if level.one_in(4) {
            level.both_ways("blocked", road);
        }
    }
    level.fact(format!("at {HOME}"));
    level.fact(format!("hydrant {HOME}"));
    for (predicate, every) in [("hydrant", 12), ("pond", 5), ("lodge", 12), ("canister", 6)] {
        level.scatter(predicate, every);
    }
    let heat = level.spread_jobs(3..=7);
    level.each_place("heat", &heat);
    level.numbers(&[("water", 0), ("foam", 0)]);
    level.want_none("heat", &heat);
}

/// From the last pocket of air on the way from the boat, one breath reaches a find, lifts it and returns.
pub fn salvage(level: &mut Draft) {
    level.fact(format!("at {HOME}"));
    level.fact(format!("boat {HOME}"));
    level.fact(format!("pocket {HOME}"));
    let mut since_air = vec![0; level.places().len()];
    for road in level.roads().into_iter().filter(|road| !road.shortcut) {
        match since_air[road.from.0] + road.length {
            near @ ..LONGEST_ROAD => since_air[road.to.0] = near,
            _ => level.fact(format!("pocket {}", road.to)),
        }
    }
    let finds: Vec<_> = (0..2 * level.jobs).map(|find| format!("find{find}")).collect();
    level.declare("find", &finds);
    let mut total = 0;
    for find in finds {
        let (place, weight, worth) = (level.away(), level.roll(1..=4), level.roll(4..=20));
        level.fact(format!("lies {find} {place}"));
        level.number(format!("weight {find}"), weight);
        level.number(format!("worth {find}"), worth);
        total += worth;
    }
    level.numbers(&[("air", 2 * LONGEST_ROAD), ("load", 0), ("haul", 0), ("banked", 0)]);
    level.want(format!(">= (banked) {}", 2 * total / 3));
}

/// Home is a town, and taxes never run out.
pub fn conquest(level: &mut Draft) {
    level.roads();
    for predicate in ["at", "owned", "town"] {
        level.fact(format!("{predicate} {HOME}"));
    }
    level.scatter("town", 5);
    let mut garrisons = level.spread_jobs(2..=6);
    for place in level.places().split_off(1) {
        match garrisons[place.0] {
            0 => garrisons[place.0] = level.roll(0..=2),
            _ => level.want(format!("owned {place}")),
        }
    }
    level.each_place("garrison", &garrisons);
    level.numbers(&[("gold", 8), ("income", 4), ("troops", 1), ("tents", 4)]);
}

/// Dressings never run out.
pub fn medics(level: &mut Draft) {
    level.open_country();
    level.declare("medic", &["doctor", "orderly"]);
    level.fact("surgeon doctor");
    for (medic, place) in [("doctor", HOME), ("orderly", level.away())] {
        level.fact(format!("at {medic} {place}"));
    }
    level.numbers(&[("dressings doctor", 0), ("dressings orderly", 2)]);
    level.fact(format!("tent {HOME}"));
    level.scatter("supplies", 6);
    let soldiers: Vec<_> = (0..level.jobs).map(|soldier| format!("soldier{soldier}")).collect();
    level.declare("soldier", &soldiers);
    for soldier in soldiers {
        let (place, wounds) = (level.away(), level.one_of(&[1, 2, 2, 3, 6, 9]));
        level.fact(format!("lies {soldier} {place}"));
        level.number(format!("wounds {soldier}"), wounds);
        level.want(format!("<= (wounds {soldier}) 0"));
    }
}

/// Pantries never run out, and every plate can be washed.
pub fn tavern(level: &mut Draft) {
    let staples = ["grain", "milk", "meat", "roots"];
    let recipes = [
        ("dough", "grain", "milk"),
        ("stew", "meat", "roots"),
        ("pie", "dough", "meat"),
        ("tart", "dough", "roots"),
    ];
    let foods = [staples, recipes.map(|(dish, ..)| dish)].concat();
    level.declare("food", &foods);
    level.open_country();
    level.fact(format!("at {HOME}"));
    level.scatter("sink", 10);
    for staple in staples {
        let place = level.away();
        level.fact(format!("pantry {place} {staple}"));
    }
    for (dish, base, extra) in recipes {
        level.fact(format!("recipe {dish} {base} {extra}"));
        let (place, batch) = (level.away(), level.roll(1..=3));
        level.fact(format!("station {place} {dish}"));
        level.fact(format!("station {HOME} {dish}"));
        level.number(format!("batch {dish}"), batch);
    }
    let tables = level.scatter("table", 4);
    let orders: Vec<_> =
        (0..level.jobs).map(|_| (level.one_of(&tables), level.one_of(&["stew", "pie", "tart"]))).collect();
    for food in foods {
        level.number(format!("held {food}"), 0);
        for table in &tables {
            let count = orders.iter().filter(|order| **order == (*table, food)).count() as u32;
            level.number(format!("ordered {table} {food}"), count);
            if count > 0 {
                level.want(format!("<= (ordered {table} {food}) 0"));
            }
        }
    }
    level.each_place("used", &vec![0; level.places().len()]);
    level.numbers(&[("plates", 2), ("dirty", 0)]);
}

/// Any lock can be forced, noise always fades, and a shutter that cannot be avoided has a fuse box before it.
pub fn heist(level: &mut Draft) {
    let mut fuse_boxes = level.scatter("fuse-box", 3);
    level.fact(format!("fuse-box {HOME}"));
    fuse_boxes.push(HOME);
    for road in level.roads() {
        if (road.shortcut || fuse_boxes.contains(&road.from)) && level.one_in(2) {
            let shutter = level.one_of(&["opens-with-power", "shuts-with-power"]);
            level.both_ways(shutter, road);
        }
    }
    level.fact(format!("at {HOME}"));
    level.fact("power");
    level.scatter("locked", 2);
    level.scatter("closet", 4);
    let gems = level.spread_jobs(2..=4);
    level.each_place("gems", &gems);
    level.numbers(&[("bag", 0), ("picks", 1), ("noise", 0)]);
    level.want(format!(">= (bag) {}", (3 * gems.iter().sum::<u32>()).div_ceil(4)));
    level.want(format!("at {HOME}"));
}

/// Every road can be walked, and busking pays for candles.
pub fn pilgrim(level: &mut Draft) {
    for road in level.roads() {
        if level.one_in(4) {
            level.both_ways("steep", road);
        }
    }
    let stable = level.away();
    level.fact(format!("horse {stable}"));
    for predicate in ["at", "waystone", "harbor"] {
        level.fact(format!("{predicate} {HOME}"));
    }
    for (predicate, every) in [("harbor", 6), ("waystone", 12), ("village", 6)] {
        level.scatter(predicate, every);
    }
    let vows = level.spread_jobs(1..=2);
    level.each_place("vows", &vows);
    level.numbers(&[("coins", 4), ("candles", 1), ("mana", 1)]);
    level.want_none("vows", &vows);
    level.want(format!("at {HOME}"));
}
