//! Domains that each hold one difficulty, with goals that have a plan and goals that have none.

/// A name, a domain's items, and its goals.
const DOMAINS: &[(&str, &str, &[&str])] = &[
    (
        // The cheap way to undo a step also undoes its gain.
        "pump",
        "var primed; var water: 0..=6; init: primed;
         verb pump { pre: primed; effect: !primed, water += 1; }
         verb pour_back { effect: primed, water -= 1; }
         verb crank { effect: primed; cost: 3; }",
        &["water >= 2", "water == 6, primed"],
    ),
    (
        // The counters move together, so their difference never changes.
        "pulley",
        "var taut; var left: 0..=7; var right: 0..=7;
         verb haul { pre: !taut; effect: taut, left += 1, right += 1; }
         verb slip { pre: taut; effect: !taut, left -= 1, right -= 1; }
         verb tie { pre: taut; effect: !taut; cost: 4; }",
        &["left >= 5", "left >= 5, right <= 3"],
    ),
    (
        // A tool pays only when it is used often enough.
        "snow",
        "var shovel; var cleared: 0..=120;
         verb scoop { effect: cleared += 1; }
         verb fetch_shovel { effect: shovel; cost: 12; }
         verb dig { pre: shovel; effect: cleared = min(cleared + 10, 120); cost: 2; }",
        &["cleared >= 8", "cleared >= 30", "cleared >= 120"],
    ),
    (
        // Nothing makes wool.
        "loom",
        "var wool: 0..=9; var yarn: 0..=9; var cloth: 0..=9; var dye: 0..=20; init: wool = 7;
         verb spin { effect: wool -= 1, yarn += 1; }
         verb weave { effect: yarn -= 2, cloth += 1; cost: 2; }
         verb unpick { effect: cloth -= 1, yarn += 2; }
         verb boil { effect: dye += 1; }",
        &["cloth >= 3", "cloth >= 4", "cloth >= 4, dye >= 10"],
    ),
    (
        // The order of the stops decides the length of the way.
        "lamps",
        "type Post = [A, B, C, D, E, F, G]; fixed x(Post): 0..=30; var at: Post; var lit(Post);
         init: x(A) = 14, x(B) = 30, x(C) = 2, x(D) = 21, x(E) = 9, x(F) = 26, x(G) = 0;
         verb walk(to: Post) { pre: at != to; effect: at = to; cost: max(x(at) - x(to), x(to) - x(at)); }
         verb light { effect: lit(at); }",
        &["lit(B), lit(C), lit(D)", "all(|post: Post| lit(post))", "all(|post: Post| lit(post)), at == A"],
    ),
    (
        // Loads are limited, so trips repeat.
        "quarry",
        "type Place = [Yard, Bend, Pit]; fixed road(Place, Place); var at: Place;
         var load: 0..=4; var wall: 0..=60; init: road(Yard, Bend), road(Bend, Pit);
         verb drive(to: Place) { pre: road(at, to) || road(to, at); effect: at = to; cost: 3; }
         verb cut { pre: at == Pit; effect: load += 1; }
         verb tip { pre: at == Yard; effect: wall += load, load = 0; }",
        &["wall >= 3", "wall >= 13", "wall == 60"],
    ),
    (
        // Only exact amounts will do.
        "jugs",
        "var small: 0..=4; var large: 0..=10;
         verb fill { effect: small = 4; }
         verb drain { effect: large = 0; }
         verb pour { effect: large = min(large + small, 10), small = max(small + large - 10, 0); }",
        &["large == 6", "large == 7"],
    ),
    (
        // Air runs out, which a relaxed plan does not see.
        "dive",
        "var depth: 0..=8; var air: 0..=12; var pearls: 0..=5; var chest; init: air = 12;
         verb sink { effect: depth += 1, air -= 1; }
         verb rise { effect: depth -= 1, air -= 1; }
         verb breathe { pre: depth == 0; effect: air = 12; cost: 2; }
         verb pry { pre: depth == 4; effect: pearls += 1, air -= 2; }
         verb lift { pre: depth == 7; effect: chest; }",
        &["pearls >= 2, depth == 0", "pearls >= 5, depth == 0", "chest, depth == 0"],
    ),
    (
        // One coin opens either door.
        "toll",
        "var coin; var east; var west; var rope; var roof; init: coin;
         verb pay_east { pre: coin; effect: !coin, east; }
         verb pay_west { pre: coin; effect: !coin, west; }
         verb take_rope { pre: east; effect: rope; }
         verb climb { pre: rope; effect: roof; cost: 6; }
         verb stairs { pre: west; effect: roof; }",
        &["roof", "roof, rope", "east, west"],
    ),
];

/// Each goal's name in the ledger, and its domain as a Rust file.
pub fn all() -> impl Iterator<Item = (String, String)> {
    DOMAINS.iter().flat_map(|(name, items, goals)| {
        goals.iter().map(move |want| {
            let text = format!("bitplan::domain! {{ mod {name}; {items} goal g {{ want: {want}; }} }}");
            (format!("{name}: {want}"), text)
        })
    })
}
