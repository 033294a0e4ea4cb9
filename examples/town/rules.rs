//! What the people of the town can do and want.

bitplan::domain! {
    pub mod town;

    const DAY = 1440;
    const WORST = 100;

    type Place = [Gate, Square, Mill, Forge, Farm, Quay, Store, Barracks, Bakery, Market, Tavern, Inn, Hill, Lane, Row, Den];
    type Shop: Place = [Bakery, Market, Tavern];
    type Haunt: Place = [Square, Inn];
    type Seat = [Settle, Bench];
    type Role = [Worker, Porter, Guard, Sentry, Thief, Traveller];
    type Load = pool(8);

    clock minute: 0..DAY;
    derived is_night = minute >= 21 * 60 || minute < 5 * 60;

    fixed opens(Shop): 0..DAY;
    fixed shuts(Shop): 0..DAY;
    fixed price(Shop): 1..=9;
    derived is_open(shop: Shop) = minute >= opens(shop) && minute < shuts(shop);
    shared stock(Shop): 0..=200;
    shared stored(Load);
    shared last_seen: Option<Place>;

    sensed role: Role;
    sensed at: Place;
    sensed home: Place;
    sensed post: Place;
    /// When the shift begins and ends. For a traveller, when the coach leaves.
    sensed due: 0..DAY;
    sensed free_at: 0..DAY;
    sensed is_expected;
    sensed on_duty;
    sensed hunger: 0..=WORST;
    sensed tiredness: 0..=WORST;
    sensed loneliness: 0..=WORST;
    sensed thirsty;
    sensed coins: 0..=99;
    sensed meals: 0..=3;
    sensed has_loot;
    sensed has_stolen;

    hook walk(from: Place, to: Place) -> Cost;

    verb go(to: Place) { pre: to != at; effect: at = to; takes: walk(at, to); }
    verb buy(shop: Shop) {
        pre: at == shop, is_open(shop);
        claims: stock(shop);
        effect: stock(shop) -= 1, coins -= price(shop), meals += 1;
        takes: 2;
        cost: 2 + 3 * price(shop);
    }
    verb eat { effect: meals -= 1, hunger = max(hunger - 50, 0); takes: 10; }
    verb sleep { pre: at == home; claims: at; effect: tiredness = max(tiredness - 15, 0); takes: 60; }
    verb drink(seat: Seat) { pre: at == Tavern, is_open(Tavern); claims: seat; effect: coins -= 1, !thirsty; takes: 30; }
    verb talk(haunt: Haunt) { crew: 2; pre: at == haunt; effect: loneliness = 0; takes: 20; }
    verb report { pre: at == post; effect: on_duty; takes: 1; }
    verb toil { pre: at == post, on_duty; effect: coins = min(coins + 1, 99); takes: 30; }
    verb carry(load: Load) { crew: 2; pre: at == Quay; effect: stored(load), at = Store; takes: 2 * walk(Quay, Store); }
    verb search { while: last_seen == Some(at); effect: last_seen = None; takes: 5; }
    verb rob(shop: Shop) { pre: role == Thief, at == shop, !is_open(shop); claims: stock(shop); effect: stock(shop) -= 5, has_loot; takes: 15; }
    verb stash { pre: at == home, has_loot; effect: !has_loot, has_stolen, meals = 3; takes: 5; }

    goal dine { when: hunger >= 55; least: max(hunger, 20); utility: hunger * 0.6; }
    goal rest { when: tiredness >= 85 || tiredness >= 55 && is_night; want: tiredness <= 10; utility: 25 + tiredness * 0.2; }
    goal mingle { when: loneliness >= 50; want: loneliness == 0; utility: loneliness * 0.25; }
    goal carouse { when: !is_night; want: !thirsty; utility: 10; }
    goal provide { when: meals == 0; want: meals >= 2; utility: 15; }
    goal retire { when: is_night; want: at == home; utility: 5; }

    goal shift { while: is_expected, role != Traveller; want: on_duty; by: due; utility: 100; }
    goal earn { while: on_duty; most: coins; by: free_at; utility: 40; }
    job haul(load: Load) { while: on_duty, role == Porter; want: stored(load); utility: 90; }
    goal stand_guard { while: on_duty, role == Sentry; keep: at == post; utility: 95; }
    goal hunt { while: on_duty, role == Guard || role == Sentry; want: last_seen == None; utility: 90; }
    goal burgle { when: is_night, role == Thief; want: has_stolen; utility: 60; }
    goal depart { while: is_expected, role == Traveller; want: at == Gate; by: due; utility: 100; }

    init: opens(Bakery) = 6 * 60, shuts(Bakery) = 13 * 60, price(Bakery) = 2;
    init: opens(Market) = 9 * 60, shuts(Market) = 19 * 60, price(Market) = 3;
    init: opens(Tavern) = 12 * 60, shuts(Tavern) = 23 * 60, price(Tavern) = 4;
}

use town::Place::{self, *};
use town::Role::{self, *};

pub struct Trade {
    pub name: &'static str,
    pub people: usize,
    pub role: Role,
    pub post: Place,
    /// The hours at which the shift begins and ends.
    pub hours: [i32; 2],
}

const fn trade(name: &'static str, people: usize, role: Role, post: Place, hours: [i32; 2]) -> Trade {
    Trade { name, people, role, post, hours }
}

pub const TRADES: [Trade; 10] = [
    trade("Baker", 6, Worker, Bakery, [5, 13]),
    trade("Farmer", 18, Worker, Farm, [7, 15]),
    trade("Miller", 12, Worker, Mill, [8, 16]),
    trade("Smith", 10, Worker, Forge, [9, 17]),
    trade("Porter", 8, Porter, Quay, [8, 16]),
    trade("Tapster", 5, Worker, Tavern, [14, 22]),
    trade("Day guard", 5, Guard, Square, [7, 15]),
    trade("Night guard", 4, Guard, Barracks, [19, 3]),
    trade("Sentry", 1, Sentry, Gate, [15, 23]),
    trade("Thief", 1, Thief, Den, [0, 0]),
];

pub const TRAVELLERS: Trade = trade("Traveller", 3, Traveller, Gate, [9, 10]);
