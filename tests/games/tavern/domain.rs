// A cook serves orders from recipes that the level gives. The few plates must be cleared and washed.
bitplan::domain! {
    mod tavern;
    type Place;
    type Food;
    fixed distance(Place, Place): 0..=200;
    fixed pantry(Place, Food);
    fixed recipe(Food, Food, Food);
    fixed station(Place, Food);
    fixed table(Place);
    fixed sink(Place);
    fixed batch(Food): 0..=3;
    var at: Place;
    var held(Food): 0..=5;
    var ordered(Place, Food): 0..=60;
    var plates: 0..=3;
    var used(Place): 0..=3;
    var dirty: 0..=3;

    verb walk(from: Place, to: Place) {
        pre: at == from, from != to;
        effect: at = to;
        cost: distance(from, to);
    }
    verb fetch(food: Food, place: Place) {
        pre: at == place, pantry(place, food), held(food) < 3;
        effect: held(food) += 1;
        cost: 1;
    }
    verb cook(dish: Food, base: Food, extra: Food, place: Place) {
        pre: at == place, station(place, dish), recipe(dish, base, extra);
        pre: held(base) >= 1, held(extra) >= 1, held(dish) <= 2;
        effect: held(base) -= 1, held(extra) -= 1, held(dish) += batch(dish);
        cost: 5;
    }
    verb serve(dish: Food, place: Place) {
        pre: at == place, table(place), ordered(place, dish) >= 1, held(dish) >= 1, plates >= 1;
        effect: ordered(place, dish) -= 1, held(dish) -= 1, plates -= 1, used(place) += 1;
        cost: 1;
    }
    verb clear(place: Place) {
        pre: at == place, table(place), used(place) >= 1;
        effect: dirty += used(place), used(place) = 0;
        cost: 2;
    }
    verb wash(place: Place) {
        pre: at == place, sink(place), dirty >= 1;
        effect: dirty -= 1, plates += 1;
        cost: 2;
    }
}
