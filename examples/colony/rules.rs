//! What colonists can do and want, and what they make from what.

bitplan::domain! {
    pub mod colony;

    /// How many times the usual colonists and work there are.
    const SCALE: usize = 1;

    type Good = [
        Timber, Rock, Reed, Clay, Ore, Barley, Nuts, Eel,
        Board, Peg, Cord, Block, Mallet, Chisel, Hatchet, Spear, Char, Iron, Tile, Pot,
        Hinge, Mat, Thatch, Grist, Loaf, Stew, Frame, Door, Roof,
    ];
    /// What a building site may call for.
    type Part: Good = [Block, Tile, Mat, Frame, Door, Roof];
    type Craft = [Sawing, Masonry, Plaiting, Kiln, Forge, Hearth];
    type Place; type Node; type Recipe; type Station; type Bed;
    type Stack = pool(160 * SCALE);
    type Site = pool(300 * SCALE);

    fixed node_at(Node, Place);
    fixed bears(Node, Good);
    fixed won_with(Good, Good);
    fixed station_at(Station, Place);
    fixed made_at(Recipe, Station);
    fixed made_with(Recipe, Good);
    fixed takes(Recipe, Good): 0..=9;
    fixed gives(Recipe, Good): 0..=9;
    fixed duration(Recipe): 0..=20;
    fixed filling(Good): 0..=100;
    fixed bed_at(Bed, Place);
    fixed barn(Place);
    fixed pond(Place);

    sensed here: Place;
    sensed holds(Good): 0..=20;
    sensed hunger: 0..=100;
    sensed energy: 0..=100;
    sensed load: Option<Stack>;
    sensed on_fire;

    shared stock(Node): 0..=255;
    shared lies(Stack): Option<Place>;
    shared stored(Stack);
    shared stands(Site): Place;
    shared calls_for(Site): Part;
    shared built(Site);

    hook distance(from: Place, to: Place) -> Cost;
    hook stack_appeal(stack: Stack) -> Utility;
    hook site_appeal(site: Site) -> Utility;

    verb walk(to: Place) { pre: here != to; effect: here = to; cost: distance(here, to); }
    verb gather(node: Node, good: Good) {
        pre: node_at(node, here), bears(node, good), all(|tool: Good| !won_with(good, tool) || holds(tool) >= 1);
        claims: stock(node);
        effect: stock(node) -= 1, holds(good) += 1;
        cost: 3;
    }
    verb make(recipe: Recipe, station: Station) {
        pre: made_at(recipe, station), station_at(station, here), all(|tool: Good| !made_with(recipe, tool) || holds(tool) >= 1);
        claims: station;
        effect: for good in Good { holds(good) += gives(recipe, good) - takes(recipe, good) };
        cost: duration(recipe);
    }
    verb eat(food: Good) { pre: filling(food) > 0; effect: holds(food) -= 1, hunger = max(hunger - filling(food), 0); cost: 2; }
    verb sleep(bed: Bed) { pre: bed_at(bed, here); claims: bed; effect: energy = 100; cost: 40; }
    verb douse { pre: pond(here); effect: !on_fire; }
    verb lift(stack: Stack) { pre: lies(stack) == Some(here), load == None; effect: load = Some(stack), lies(stack) = None; cost: 2; }
    verb store(stack: Stack) { pre: load == Some(stack), barn(here); effect: load = None, stored(stack); cost: 2; }
    verb build(site: Site, part: Part) {
        pre: stands(site) == here, calls_for(site) == part, !built(site);
        effect: holds(part) -= 1, built(site);
        cost: 10;
    }

    goal survive { want: !on_fire; utility: 100; }
    goal dine { when: hunger >= 70; want: hunger <= 25; utility: hunger * 0.015; }
    goal rest { when: energy <= 25; want: energy >= 80; utility: (100 - energy) * 0.013; }
    job haul(stack: Stack) { when: lies(stack) != None && load == None || load == Some(stack); want: stored(stack); utility: stack_appeal(stack); }
    job raise(site: Site) { when: load == None; want: built(site); utility: site_appeal(site); }
}

use colony::Craft::{self, *};
use colony::Good::{self, *};
use colony::Part;

pub struct Recipe {
    pub craft: Craft,
    pub tool: Option<Good>,
    pub takes: &'static [(Good, i32)],
    pub gives: (Good, i32),
    pub duration: i32,
}

const fn recipe(
    gives: (Good, i32),
    craft: Craft,
    tool: Option<Good>,
    takes: &'static [(Good, i32)],
    duration: i32,
) -> Recipe {
    Recipe { craft, tool, takes, gives, duration }
}

pub const RECIPES: [Recipe; 21] = [
    recipe((Board, 3), Sawing, None, &[(Timber, 1)], 3),
    recipe((Peg, 4), Sawing, None, &[(Board, 1)], 2),
    recipe((Mallet, 1), Sawing, None, &[(Timber, 1), (Peg, 1)], 4),
    recipe((Spear, 1), Sawing, None, &[(Board, 1), (Cord, 1)], 4),
    recipe((Frame, 1), Sawing, Some(Mallet), &[(Board, 4), (Peg, 2)], 8),
    recipe((Door, 1), Sawing, Some(Mallet), &[(Board, 3), (Hinge, 2)], 8),
    recipe((Hatchet, 1), Masonry, None, &[(Rock, 2), (Board, 1)], 5),
    recipe((Chisel, 1), Masonry, None, &[(Rock, 1), (Peg, 1)], 3),
    recipe((Block, 1), Masonry, Some(Chisel), &[(Rock, 2)], 5),
    recipe((Grist, 1), Masonry, None, &[(Barley, 2)], 2),
    recipe((Cord, 1), Plaiting, None, &[(Reed, 2)], 2),
    recipe((Mat, 1), Plaiting, None, &[(Reed, 3), (Cord, 1)], 5),
    recipe((Thatch, 2), Plaiting, None, &[(Barley, 2), (Cord, 1)], 4),
    recipe((Roof, 1), Plaiting, None, &[(Thatch, 2), (Board, 2)], 7),
    recipe((Char, 2), Kiln, None, &[(Timber, 2)], 6),
    recipe((Tile, 2), Kiln, None, &[(Clay, 2), (Char, 1)], 6),
    recipe((Pot, 1), Kiln, None, &[(Clay, 1), (Char, 1)], 5),
    recipe((Iron, 1), Forge, None, &[(Ore, 2), (Char, 1)], 7),
    recipe((Hinge, 2), Forge, Some(Mallet), &[(Iron, 1)], 4),
    recipe((Loaf, 2), Hearth, None, &[(Grist, 1), (Timber, 1)], 4),
    recipe((Stew, 1), Hearth, Some(Pot), &[(Eel, 1), (Nuts, 1)], 4),
];

/// What grows or lies in the wild, each with the tool that it is won with. The common ones stand twice.
pub const RESOURCES: [(Good, Option<Good>); 11] = [
    (Timber, None),
    (Rock, None),
    (Reed, None),
    (Nuts, None),
    (Clay, None),
    (Ore, Some(Hatchet)),
    (Barley, None),
    (Eel, Some(Spear)),
    (Timber, None),
    (Nuts, None),
    (Reed, None),
];

pub const FOODS: [(Good, i32); 3] = [(Nuts, 18), (Loaf, 40), (Stew, 70)];

pub const BUILDINGS: [(&str, Part); 6] = [
    ("wall", Part::Block),
    ("floor", Part::Tile),
    ("cot", Part::Mat),
    ("barn frame", Part::Frame),
    ("roof", Part::Roof),
    ("gate", Part::Door),
];
