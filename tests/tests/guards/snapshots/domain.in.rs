/// A little of everything that becomes Rust.
pub mod heist;

type Room = [Street, Vault];
type Item;
type Key: Item;

fixed opens(Key, Room);
sensed locked(Room);
var location: Room;
var held: Option<Item>;
var coins: 0..=9;

hook is_watched(room: Room) -> bool = false;
hook distance(room: Room) -> Cost;
hook greed() -> Utility = 1.0;

/// Walks in.
verb enter(room: Room) { pre: !locked(room), !is_watched(room); effect: location = room; cost: distance(room); }
verb take(item: Item) { effect: held = Some(item); }
verb unlock(room: Room, key: Key) { pre: held == Some(key), opens(key, room); effect: !locked(room); }
verb loot { pre: location == Vault; effect: coins += 1; }

goal rich { want: coins >= 3; utility: greed(); }
goal visit(room: Room) { want: location == room; }

level bank {
    objects: Key = [Brass];
    init: locked(Vault), opens(Brass, Vault);
}
