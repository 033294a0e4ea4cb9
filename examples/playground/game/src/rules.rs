//! What an NPC can do. The game is that of SimpleFPS, with distances: a cost of 1 is about a step.

bitplan::domain! {
    pub mod arena;

    type Area;
    type Door;
    /// Somewhere to stand.
    type Place;
    type Doorstep: Place;
    type Switch: Place;
    type Cover: Place;
    type Item: Place;
    type Gun: Item;
    type Ammo: Item;
    type Knife: Item;
    type Medikit: Item;
    type Keycard: Item;

    fixed area_of(Place): Area;
    /// It is zero unless the two places are in one area.
    fixed distance(Place, Place): 0..=99;
    fixed leads_to(Door, Area);
    /// Where one stands before and after going through the door into the area.
    fixed before(Door, Area): Place;
    fixed after(Door, Area): Place;
    fixed beside(Place, Door);
    fixed opens(Keycard, Door);
    fixed fits(Ammo, Gun);
    fixed night_vision(Gun);

    /// When true: {0} is locked.
    shared locked(Door);
    /// When false: {0} is dark.
    shared lit(Area);
    shared player_in: Area;
    sensed area: Area;
    sensed at: Place;
    sensed hurt;
    sensed in_cover;
    var holds(Item);
    var loaded(Gun);
    var player_wounded;

    verb walk(to: Place) { pre: distance(at, to) > 0; effect: at = to, !in_cover; cost: distance(at, to); }
    verb enter(room: Area, door: Door) {
        pre: leads_to(door, room), !locked(door), area == area_of(before(door, room)), at == before(door, room);
        effect: area = room, at = after(door, room);
        cost: 8;
    }
    verb unlock(door: Door, card: Keycard) {
        pre: opens(card, door), locked(door), holds(card), beside(at, door);
        effect: !locked(door), !holds(card);
        cost: 5;
    }
    verb switch_on(switch: Switch) { pre: area == area_of(switch), at == switch; effect: lit(area_of(switch)); cost: 5; }
    verb pick_up(item: Item) { pre: area == area_of(item), at == item, lit(area_of(item)); effect: holds(item); cost: 5; }
    verb reload(gun: Gun, rounds: Ammo) {
        pre: fits(rounds, gun), holds(gun), holds(rounds);
        effect: loaded(gun), !holds(rounds);
        cost: 5;
    }
    verb shoot(gun: Gun, room: Area) {
        pre: player_in == room, area == room, lit(room) || night_vision(gun), holds(gun), loaded(gun);
        effect: player_wounded, !loaded(gun);
        cost: 5;
    }
    verb stab(knife: Knife, room: Area) {
        pre: player_in == room, area == room, lit(room), holds(knife);
        effect: player_wounded, !in_cover;
        cost: 20;
    }
    verb hide(cover: Cover) { pre: area == area_of(cover), at == cover; effect: in_cover; cost: 5; }
    verb use_medikit(medikit: Medikit) { pre: hurt, holds(medikit); effect: !hurt, !holds(medikit); cost: 5; }

    goal wound_player { want: player_wounded; }
    goal take_cover { want: in_cover; }
    goal heal { want: !hurt; }
}
