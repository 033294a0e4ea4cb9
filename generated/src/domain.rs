//! The verbs, their parameters and their order are those of the published domain, so a plan made here is valid
//! there. That keeps its pairs of opposite facts, such as `open` and `closed`, and two quirks: a character can
//! walk while in cover, and can never walk again after `turn_off_lights`.

bitplan::domain! {
    /// A character in a first-person shooter, who fights, hides and heals.
    pub mod simplefps;

    /// A room.
    type Area;
    /// Anything that the character can stand next to.
    type Point;
    /// A door between two areas.
    type Waypoint: Point;
    /// A light switch.
    type ControlBox: Point;
    /// A place to hide.
    type CoverPoint: Point;
    /// The enemy.
    type Player: Point;
    /// Anything that can be picked up.
    type Item: Point;
    type Gun: Item;
    type Ammo: Item;
    type Knife: Item;
    type Medikit: Item;
    type Keycard: Item;

    /// The door leads from the first area to the second.
    fixed connected(Area, Area, Waypoint);
    /// The card unlocks the door.
    fixed keycard(Keycard, Waypoint);
    /// The ammunition fits the gun.
    fixed ammo(Ammo, Gun);
    fixed has_nightvision(Gun);

    /// The point is in the area. The game may move the player anywhere.
    var point_of_interest(Point, Area);
    sensed point_of_interest(Player, Area);
    /// When false: {0} is locked.
    sensed open(Waypoint);
    sensed closed(Waypoint);
    sensed lighted(Area);
    sensed dark(Area);
    sensed player_wounded;
    sensed npc_injured;
    sensed npc_full_health;

    var npc_at(Area);
    var npc_close_to(Point);
    var npc_not_close_to_point;
    var npc_covered;
    var npc_uncovered;
    /// The character has seen the player.
    var npc_aware;
    var npc_unaware;
    var npc_holding(Item);
    var loaded(Gun);
    var unloaded(Gun);

    /// Go through a door before the player is found.
    verb moving_to_patrol(from: Area, to: Area, door: Waypoint) {
        pre: npc_unaware, npc_uncovered, npc_at(from), npc_close_to(door), open(door), connected(from, to, door);
        effect: !npc_at(from), npc_at(to), !npc_close_to(door), npc_not_close_to_point;
    }
    /// Go through a door after the player is found.
    verb moving_to_take_position(from: Area, to: Area, door: Waypoint) {
        pre: npc_aware, npc_uncovered, npc_at(from), npc_close_to(door), open(door), connected(from, to, door);
        effect: !npc_at(from), npc_at(to), !npc_close_to(door), npc_not_close_to_point;
    }
    /// Step into the open.
    verb move_away_from_point(area: Area, point: Point) {
        pre: npc_at(area), npc_close_to(point), point_of_interest(point, area);
        effect: !npc_close_to(point), npc_not_close_to_point;
    }
    /// Walk from the open to a point.
    verb move_to_point(area: Area, point: Point) {
        pre: npc_at(area), npc_not_close_to_point, point_of_interest(point, area);
        effect: !npc_not_close_to_point, npc_close_to(point);
    }
    /// Walk from one point to another.
    verb move_to_point_from_point(area: Area, point: Point, previous: Point) {
        pre: npc_at(area), npc_close_to(previous), point_of_interest(previous, area), point_of_interest(point, area);
        effect: !npc_close_to(previous), !npc_not_close_to_point, npc_close_to(point);
    }
    /// Unlock a door, which uses up the card.
    verb make_accessible(from: Area, to: Area, door: Waypoint, card: Keycard) {
        pre: npc_at(from), npc_close_to(door), connected(from, to, door), closed(door),
            npc_holding(card), keycard(card, door);
        effect: !closed(door), open(door), !npc_holding(card);
    }
    /// Hide.
    verb take_cover(area: Area, cover: CoverPoint) {
        pre: npc_uncovered, npc_at(area), npc_close_to(cover), point_of_interest(cover, area);
        effect: !npc_uncovered, npc_covered;
    }
    /// Leave cover, and step into the open.
    verb uncover(point: Point) {
        pre: npc_covered, npc_close_to(point);
        effect: !npc_covered, npc_uncovered, !npc_close_to(point), npc_not_close_to_point;
    }
    /// Pick up an item, which takes light.
    verb place_in_inventory(area: Area, item: Item) {
        pre: npc_uncovered, npc_at(area), lighted(area), npc_close_to(item), point_of_interest(item, area);
        effect: !point_of_interest(item, area), npc_holding(item), !npc_close_to(item), npc_not_close_to_point;
    }
    /// Load a gun, which uses up the ammunition.
    verb reload(gun: Gun, rounds: Ammo) {
        pre: npc_holding(gun), unloaded(gun), npc_holding(rounds), ammo(rounds, gun);
        effect: !unloaded(gun), loaded(gun), !npc_holding(rounds);
    }
    /// Stab the player.
    verb attack_melee(area: Area, knife: Knife, player: Player) {
        pre: npc_aware, npc_uncovered, npc_at(area), lighted(area), point_of_interest(player, area),
            npc_close_to(player), npc_holding(knife);
        effect: player_wounded;
    }
    /// Shoot the player in the light.
    verb attack_ranged(area: Area, gun: Gun, player: Player) {
        pre: npc_aware, npc_at(area), lighted(area), point_of_interest(player, area), npc_holding(gun), loaded(gun);
        effect: player_wounded, !loaded(gun), unloaded(gun);
    }
    /// Heal.
    verb use_medikit(medikit: Medikit) {
        pre: npc_injured, npc_holding(medikit);
        effect: !npc_injured, npc_full_health, !npc_holding(medikit);
    }
    /// Spot the player.
    verb make_contact(area: Area, player: Player) {
        pre: npc_unaware, npc_at(area), lighted(area), point_of_interest(player, area);
        effect: !npc_unaware, npc_aware;
    }
    /// Shoot the player in the dark, with night vision.
    verb sneak_kill(area: Area, gun: Gun, player: Player) {
        pre: npc_at(area), dark(area), point_of_interest(player, area),
            npc_holding(gun), loaded(gun), has_nightvision(gun);
        effect: player_wounded, !loaded(gun), unloaded(gun), !npc_unaware, npc_aware;
    }
    /// Light an area.
    verb turn_on_lights(area: Area, switch: ControlBox) {
        pre: npc_uncovered, npc_at(area), dark(area), npc_close_to(switch), point_of_interest(switch, area);
        effect: !dark(area), lighted(area);
    }
    /// Darken an area.
    verb turn_off_lights(area: Area, switch: ControlBox) {
        pre: npc_uncovered, npc_at(area), lighted(area), npc_close_to(switch);
        effect: !lighted(area), dark(area), !npc_close_to(switch);
    }

    /// Wound the player.
    goal g1 { want: player_wounded; }
    /// Be in cover.
    goal g2 { want: npc_covered; }
    /// Have full health.
    goal g3 { want: npc_full_health; }
    /// All three.
    goal g4 { want: player_wounded, npc_covered, npc_full_health; }
}
