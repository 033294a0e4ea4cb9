//! The domains that several tests share.

use bitplan::{Cost, Utility};

bitplan::domain! {
    pub mod home;
    type Tree = [Oak, Pine];
    sensed inside;
    sensed door_open;
    sensed apple;
    sensed has_apple;
    sensed fed;
    sensed rested;
    sensed rich;
    #[allow(unread_fact)]
    sensed raining;
    sensed wood: 0..=20;
    sensed coins: 0..=20;

    hook hunger() -> Utility = 0.5;
    hook weariness() -> Utility = 0.25;
    hook distance(tree: Tree) -> Cost = 1;
    hook bed_is_free() -> bool = true;

    verb open_door { pre: !door_open; effect: door_open; }
    verb walk_in { pre: door_open; effect: inside; }
    verb climb_in { effect: inside; cost: 5; }
    verb pick_up { pre: apple; effect: has_apple, !apple; }
    verb eat { pre: has_apple; effect: fed, !has_apple; }
    verb sleep { pre: inside, bed_is_free(); effect: rested; }
    verb chop(tree: Tree) { effect: wood += 5; cost: distance(tree); }
    verb sell { pre: wood >= 10; effect: wood -= 10, coins += 4; }

    goal shelter { want: inside; utility: 0.1; }
    goal dine { want: fed; utility: hunger(); }
    goal rest { want: rested; utility: weariness(); }
    goal wealth { want: rich; utility: 0.9; }
}

pub struct Senses {
    pub hunger: Utility,
    pub weariness: Utility,
    pub distances: [Cost; 2],
    pub bed_is_free: bool,
}

impl Default for Senses {
    fn default() -> Self {
        Self { hunger: 0.5, weariness: 0.25, distances: [2, 9], bed_is_free: true }
    }
}

impl home::Hooks for Senses {
    fn hunger(&mut self) -> Utility {
        self.hunger
    }

    fn weariness(&mut self) -> Utility {
        self.weariness
    }

    fn distance(&mut self, tree: home::Tree) -> Cost {
        self.distances[tree as usize]
    }

    fn bed_is_free(&mut self) -> bool {
        self.bed_is_free
    }
}

bitplan::domain! {
    pub mod keep;
    type Room;
    type Kit;
    fixed joins(Room, Room);
    fixed length(Room, Room): 0..=9;
    sensed location: Room;
    sensed locked(Room);
    sensed lies(Kit): Option<Room>;
    sensed has_key;
    sensed healed;
    fixed key_room: Room;

    verb walk(to: Room) {
        pre: joins(location, to), !locked(to);
        effect: location = to;
        cost: 1 + length(location, to);
    }
    verb take_key { pre: location == key_room, !has_key; effect: has_key; }
    verb unlock(room: Room) { pre: has_key, locked(room), joins(location, room); effect: !locked(room); }
    verb use_kit(kit: Kit) { pre: lies(kit) == location; effect: healed, lies(kit) = None; }

    goal visit(room: Room) { want: location == room; }
    goal heal { want: healed; utility: 1.0; }

    level castle {
        objects: Room = [Hall, Stairs, Attic, Vault, Yard], Kit = [Near, Far];
        init: location = Hall, key_room = Attic, lies(Near) = Stairs, lies(Far) = Attic,
            joins(Hall, Stairs), joins(Stairs, Hall), joins(Stairs, Attic), joins(Attic, Stairs),
            joins(Hall, Vault), joins(Vault, Hall), joins(Hall, Yard), joins(Yard, Hall),
            joins(Stairs, Yard), length(Stairs, Yard) = 9;
    }
    level hut {
        objects: Room = [Porch, Loft], Kit = [Spare];
        init: location = Porch, lies(Spare) = Loft, joins(Porch, Loft);
    }
}
