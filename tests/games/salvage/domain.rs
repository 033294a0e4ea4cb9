// A diver picks which finds to bring up from a flooded cave. Running out of air is a dead end.
bitplan::domain! {
    mod salvage;
    type Place;
    type Find;
    fixed road(Place, Place);
    fixed distance(Place, Place): 0..=200;
    fixed pocket(Place);
    fixed boat(Place);
    fixed weight(Find): 0..=6;
    fixed worth(Find): 0..=20;
    var at: Place;
    var lies(Find, Place);
    var air: 0..=40;
    var load: 0..=6;
    var haul: 0..=120;
    var banked: 0..=2000;

    verb swim(from: Place, to: Place) {
        pre: at == from, road(from, to), air >= distance(from, to);
        effect: at = to, air -= distance(from, to);
        cost: distance(from, to);
    }
    verb breathe(place: Place) {
        pre: at == place, pocket(place);
        effect: air = 40;
        cost: 5;
    }
    verb lift(find: Find, place: Place) {
        pre: at == place, lies(find, place), load + weight(find) <= 6, air >= 2;
        effect: !lies(find, place), load += weight(find), haul += worth(find), air -= 2;
        cost: 2;
    }
    verb stow(place: Place) {
        pre: at == place, boat(place), load >= 1;
        effect: banked += haul, haul = 0, load = 0;
        cost: 3;
    }
}
